//! Adds and removes sites on the walls of a Delaunay mesh, and keeps it Delaunay.

use glam::DVec2;

use super::delaunay::{Ties, flip, flip_pending};
use super::{GateMesh, TriMesh, edges_of, next_edge, previous_edge};
use crate::base::NONE;
use crate::base::geom::orient;

pub struct MeshEditor {
    /// A removed triangle stays, with [`NONE`] for its sites and twins.
    pub mesh: TriMesh,
    /// The wall that starts at each site, or [`NONE`] once the site is removed.
    walls: Vec<u32>,
    ties: Ties,
    pending: Vec<u32>,
}

impl MeshEditor {
    /// Every site must lie on exactly one wall.
    pub fn new(mesh: TriMesh, ties: Ties) -> Self {
        let mut walls = vec![NONE; mesh.sites.len()];
        for wall in mesh.edges().filter(|&edge| mesh.twin(edge).is_none()) {
            walls[mesh.origin(wall) as usize] = wall;
        }
        Self { mesh, walls, ties, pending: Vec::new() }
    }

    pub fn of(mesh: &GateMesh, ties: Ties) -> Self {
        Self { mesh: mesh.unpaged(), walls: mesh.walls.to_vec(), ties, pending: Vec::new() }
    }

    /// No site may have been removed.
    pub fn into_gate_mesh(self) -> GateMesh {
        GateMesh { tri_mesh: self.mesh.into(), walls: self.walls.into() }
    }

    pub fn wall(&self, site: u32) -> u32 {
        self.walls[site as usize]
    }

    /// The site at the other end of a site's wall.
    pub fn next(&self, site: u32) -> u32 {
        self.mesh.target(self.wall(site))
    }

    pub fn fan(&self, site: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(self.wall(site)), |&edge| self.mesh.twin(previous_edge(edge)))
    }

    fn restore_delaunay(&mut self) {
        flip_pending(&mut self.mesh, &mut self.walls, &mut self.pending, self.ties, NONE);
    }

    /// Puts a new site on the wall that starts at another. Declines if a triangle would be flat.
    pub fn split_wall(&mut self, site: u32, position: DVec2) -> Option<u32> {
        let (wall, mesh) = (self.wall(site), &mut self.mesh);
        let (after, apex, [from, to]) = (next_edge(wall), mesh.origin(previous_edge(wall)), mesh.ends(wall));
        if orient(from, position, mesh.site(apex)) <= 0.0 || orient(position, to, mesh.site(apex)) <= 0.0 {
            return None;
        }
        // The wall keeps its first part, and a new triangle takes the rest.
        let (new, first, end) = (mesh.sites.len() as u32, mesh.origins.len() as u32, mesh.origin(after));
        let outside = mesh.twins[after as usize];
        mesh.sites.push(position);
        mesh.origins.extend([new, end, apex]);
        mesh.twins.extend([NONE; 3]);
        mesh.origins[after as usize] = new;
        mesh.join(first + 1, outside);
        mesh.join(first + 2, after);
        self.walls.push(first);
        if outside == NONE {
            self.walls[end as usize] = first + 1;
        }
        self.pending.extend([first + 1, previous_edge(wall)]);
        self.restore_delaunay();
        Some(new)
    }

    /// Replaces a site's two walls by one, giving up any floor between. They must not jut into the floor.
    /// Declines if the new wall would meet another, or leave no floor.
    pub fn remove_site(&mut self, site: u32) -> bool {
        let mesh = &self.mesh;
        let last = self.fan(site).last().unwrap_or(NONE);
        let before = mesh.origin(previous_edge(last));
        let (from, to) = (mesh.site(before), mesh.site(self.next(site)));
        let is_beyond = |spoke: u32| orient(from, to, mesh.site(mesh.target(spoke))) > 0.0;
        let is_last_triangle = last == self.wall(site) && mesh.twin(next_edge(last)).is_none();
        if is_last_triangle || !self.fan(site).skip(1).all(is_beyond) {
            return false;
        }
        self.flip_spokes_away(site);
        let ear = self.wall(site);
        let Some(wall) = self.mesh.twin(next_edge(ear)).filter(|_| self.fan(site).count() == 1) else {
            self.pending.extend(self.fan(site).collect::<Vec<_>>());
            self.restore_delaunay();
            return false;
        };
        (self.mesh.twins[wall as usize], self.walls[before as usize], self.walls[site as usize]) =
            (NONE, wall, NONE);
        for edge in edges_of(ear / 3) {
            (self.mesh.origins[edge as usize], self.mesh.twins[edge as usize]) = (NONE, NONE);
        }
        self.restore_delaunay();
        true
    }

    /// Removes every site from `first` on, each of which lies on a straight wall. Says whether all went.
    pub fn remove_sites_from(&mut self, first: u32) -> bool {
        // In order along a wall, each would inherit all the gates of those before it.
        let mut sites: Vec<u32> = (first..self.walls.len() as u32).collect();
        sites.sort_by_key(|site| site.trailing_zeros());
        sites.into_iter().all(|site| self.remove_site(site))
    }

    /// The mesh without its removed triangles, once only this many sites are left, all at the start.
    pub fn finish(mut self, sites: usize) -> TriMesh {
        let is_left: Vec<bool> = self.mesh.origins.iter().step_by(3).map(|&site| site != NONE).collect();
        self.mesh.sites.truncate(sites);
        self.mesh.keeping(|triangle| is_left[triangle as usize])
    }

    /// Flips each gate out of a site whose far end is a convex corner of the site's fan.
    fn flip_spokes_away(&mut self, site: u32) {
        let mut spoke = self.wall(site);
        while let Some(gate) = self.mesh.twin(previous_edge(spoke)) {
            let at = |edge: u32| self.mesh.site(self.mesh.origin(edge));
            if orient(at(next_edge(spoke)), at(next_edge(gate)), at(previous_edge(gate))) <= 0.0 {
                spoke = gate;
                continue;
            }
            // The spoke's triangle grows to take the gate's place, and the gate's is cut off.
            flip(&mut self.mesh, &mut self.walls, gate);
            self.pending.extend(edges_of(gate / 3));
            spoke = self.mesh.twin(spoke).map_or(spoke, next_edge);
        }
    }

    /// The loops of walls that `keeps` accepts, in an order that does not depend on how the mesh was built.
    ///
    /// Sites go loop by loop. Triangles go by their lowest site, and then counter-clockwise round it.
    /// Also returns each old site's new number, or [`NONE`].
    pub fn in_order(&self, keeps: impl Fn(u32) -> bool) -> (TriMesh, Vec<u32>) {
        let (mesh, mut names, mut sites) = (&self.mesh, vec![NONE; self.walls.len()], Vec::new());
        for mut site in (0..self.walls.len() as u32).filter(|&site| self.wall(site) != NONE && keeps(site)) {
            while names[site as usize] == NONE {
                names[site as usize] = sites.len() as u32;
                sites.push(site);
                site = self.next(site);
            }
        }
        let name = |edge: u32| names[mesh.origin(edge) as usize];
        let (mut edges, mut places) =
            (Vec::with_capacity(mesh.origins.len()), vec![NONE; mesh.origins.len()]);
        for first in sites.iter().flat_map(|&site| self.fan(site)) {
            if name(first) < name(next_edge(first)).min(name(previous_edge(first))) {
                for edge in [first, next_edge(first), previous_edge(first)] {
                    places[edge as usize] = edges.len() as u32;
                    edges.push(edge);
                }
            }
        }
        let ordered = TriMesh {
            sites: sites.iter().map(|&site| mesh.site(site)).collect(),
            origins: edges.iter().map(|&edge| name(edge)).collect(),
            twins: edges
                .iter()
                .map(|&edge| mesh.twin(edge).map_or(NONE, |twin| places[twin as usize]))
                .collect(),
        };
        (ordered, names)
    }
}
