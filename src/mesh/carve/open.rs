//! Keeps the uncovered part of an overlay as a gate mesh.

use std::sync::Arc;

use super::cover::{Cut, Relief};
use super::cutter::{Cutter, distinct};
use super::overlay::Overlay;
use super::sheets::TriangleTree;
use crate::base::NONE;
use crate::base::geom::{Stroke, TOLERANCE, distance_to_segment};
use crate::base::paged::Paged;
use crate::mesh::feet::missing_feet;
use crate::mesh::{GateMesh, Scratch, edges_of, next_edge, previous_edge};

/// A floor with shapes cut out of it.
#[derive(Clone, Debug)]
pub struct CarvedMesh {
    pub overlay: Overlay,
    pub open: GateMesh,
    /// Where shapes touch at a point, each stretch of floor there needs a site of its own. This lists them from the first.
    copies: Paged<u32>,
}

/// Brings the open mesh up to date with a cutter's changes.
struct Mirror<'a> {
    cutter: Cutter<'a>,
    open: &'a mut GateMesh,
    copies: &'a mut Paged<u32>,
    changed: Vec<u32>,
}

impl CarvedMesh {
    pub fn new(base: Arc<GateMesh>) -> Self {
        let (open, copies) = (GateMesh::clone(&base), Paged::filled(NONE, base.sites.len()));
        Self { overlay: Overlay::new(base), open, copies }
    }

    /// Returns, in order, the slots of the open mesh that have changed in any way, and their neighbours.
    pub fn change(
        &mut self,
        scratch: &mut Scratch,
        (tree, relief): (&TriangleTree, &dyn Relief),
        [removed, added]: [&[Arc<Cut>]; 2],
    ) -> Vec<u32> {
        let mut cutter = Cutter::new(&mut self.overlay, scratch);
        removed.iter().for_each(|cut| cutter.remove(tree, cut));
        added.iter().for_each(|cut| cutter.add(tree, relief, cut));
        let mut mirror =
            Mirror { cutter, open: &mut self.open, copies: &mut self.copies, changed: Vec::new() };
        mirror.copy_from(0);
        let start = mirror.cutter.touched.len();
        mirror.add_feet();
        mirror.copy_from(start);
        distinct(mirror.changed)
    }
}

impl Mirror<'_> {
    /// Copies the triangles touched since `start`.
    fn copy_from(&mut self, start: usize) {
        let (overlay, open) = (&*self.cutter.overlay, &mut self.open.tri_mesh);
        open.origins.grow(overlay.mesh.origins.len(), NONE);
        open.twins.grow(overlay.mesh.origins.len(), NONE);
        for triangle in distinct(self.cutter.touched[start..].to_vec()) {
            let is_open = overlay.mesh.is_filled(triangle) && !overlay.is_covered(triangle);
            self.changed.push(triangle);
            for edge in edges_of(triangle) {
                let twin = overlay.mesh.twin(edge).filter(|twin| !overlay.is_covered(twin / 3));
                let is_joined = is_open && !overlay.is_slit(edge);
                open.origins[edge as usize] = NONE;
                open.twins[edge as usize] = twin.filter(|_| is_joined).unwrap_or(NONE);
                if let Some(twin) = twin {
                    open.twins[twin as usize] = if is_joined { edge } else { NONE };
                    self.changed.push(twin / 3);
                }
            }
        }
        for site in std::mem::take(&mut self.cutter.dropped) {
            self.make_room();
            self.release(site);
        }
        self.cutter.sites_since(start).into_iter().for_each(|site| self.copy_site(site));
    }

    fn make_room(&mut self) {
        let count = self.cutter.overlay.mesh.sites.len();
        self.open.tri_mesh.sites.grow(count, Default::default());
        self.open.walls.grow(count, NONE);
        self.copies.grow(count, NONE);
    }

    /// Frees a site and the copies after it.
    fn release(&mut self, mut site: u32) {
        while site != NONE {
            self.open.walls[site as usize] = NONE;
            self.cutter.overlay.spare_sites.push(site);
            site = std::mem::replace(&mut self.copies[site as usize], NONE);
        }
    }

    /// Gives each open stretch of a site's fan its own copy of the site.
    fn copy_site(&mut self, site: u32) {
        self.make_room();
        let overlay = &*self.cutter.overlay;
        let (position, home, mut walls) = (overlay.mesh.site(site), overlay.home(site), overlay.fan(site));
        walls.retain(|edge| !overlay.is_covered(*edge / 3));
        if let Some(&shortest) = walls.iter().min_by_key(|&&edge| overlay.mesh.squared_width(edge).to_bits())
            && walls.iter().all(|&edge| self.open.twin(edge).is_some())
        {
            debug_assert!(false, "a site in the open would not dissolve");
            // Queries need every site on a wall, and a slit is the least that gives it one.
            self.slit(shortest);
            return self.copy_site(site);
        }
        walls.retain(|edge| self.open.twin(*edge).is_none());
        self.open.walls[site as usize] = NONE;
        let mut copy = site;
        for (index, wall) in walls.into_iter().enumerate() {
            if index > 0 {
                if self.copies[copy as usize] == NONE {
                    let new = self.cutter.new_site(position, home);
                    self.make_room();
                    self.copies[copy as usize] = new;
                }
                copy = self.copies[copy as usize];
            }
            (self.open.tri_mesh.sites[copy as usize], self.open.walls[copy as usize]) = (position, wall);
            let mut next = Some(wall);
            while let Some(edge) = next {
                if self.open.origin(edge) != copy {
                    self.open.tri_mesh.origins[edge as usize] = copy;
                    self.changed.push(edge / 3);
                    self.changed.extend(self.open.gates(edge / 3).map(|gate| self.open.beyond(gate)));
                }
                next = self.open.twin(previous_edge(edge));
            }
        }
        if self.copies[copy as usize] != NONE {
            let unused = std::mem::replace(&mut self.copies[copy as usize], NONE);
            self.release(unused);
        }
    }

    fn slit(&mut self, gate: u32) {
        for edge in [gate, self.open.twins[gate as usize]] {
            self.open.tri_mesh.twins[edge as usize] = NONE;
            self.changed.push(edge / 3);
        }
        self.copy_site(self.cutter.overlay.mesh.target(gate));
    }

    fn add_feet(&mut self) {
        let corners = self.corners_to_check();
        let (open, mesh) = (&*self.open, &self.cutter.overlay.mesh);
        let feet = missing_feet(open, &mut self.cutter.scratch.marks, &corners);
        let ends = |on_wall: &[(u32, f64)]| {
            let wall = open.walls[on_wall[0].0 as usize];
            [mesh.origin(wall), mesh.target(wall)]
        };
        let walls: Vec<_> =
            feet.chunk_by(|a, b| a.0 == b.0).map(|on_wall| (ends(on_wall), on_wall)).collect();
        for ([mut from, to], on_wall) in walls {
            let stroke =
                Stroke::between(self.cutter.overlay.mesh.site(from), self.cutter.overlay.mesh.site(to));
            for &(_, along) in on_wall {
                let overlay = &*self.cutter.overlay;
                let wall = overlay.fan(from).into_iter().find(|&edge| overlay.mesh.target(edge) == to);
                from = wall.and_then(|wall| self.cutter.split_edge(wall, stroke.at(along))).unwrap_or(from);
                self.cutter.restore_delaunay();
            }
        }
    }

    /// The sites that may lack a foot. Each triangle between a corner and its foot has the foot inside its circle.
    fn corners_to_check(&mut self) -> Vec<u32> {
        let (open, marks) = (&*self.open, &mut self.cutter.scratch.marks);
        marks.restart(open.triangle_count());
        let mut triangles = self.changed.clone();
        triangles.retain(|&triangle| open.is_filled(triangle) && marks.insert(triangle));
        let (mut index, mut pending) = (0, Vec::new());
        while let Some(&triangle) = triangles.get(index) {
            for gate in open.gates(triangle) {
                let beyond = open.beyond(gate);
                if !marks.contains(beyond) && circle_meets_wall(open, gate, &mut pending) {
                    marks.insert(beyond);
                    triangles.push(beyond);
                }
            }
            index += 1;
        }
        distinct(triangles.into_iter().flat_map(edges_of).map(|edge| open.origin(edge)).collect())
    }
}

/// Whether the circle of the triangle beyond a gate meets a wall on this side of it.
fn circle_meets_wall(mesh: &GateMesh, gate: u32, pending: &mut Vec<u32>) -> bool {
    let (centre, radius) = mesh.disc(mesh.beyond(gate));
    pending.clear();
    pending.push(gate);
    // No site is inside the circle, so the edges that cut it form a tree. The bound is for rounding.
    for _ in 0..mesh.triangle_count() {
        let Some(entry) = pending.pop() else { return false };
        for edge in [next_edge(entry), previous_edge(entry)] {
            if distance_to_segment(centre, mesh.ends(edge)) < radius - TOLERANCE {
                let Some(twin) = mesh.twin(edge) else { return true };
                pending.push(twin);
            }
        }
    }
    true
}
