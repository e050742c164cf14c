//! A map's geometry as queries use it: the baked map, with feet on its walls.

use glam::{DVec2, DVec3};

use super::baked::BakedMap;
use super::ground::{Ground, in_cells};
use super::recipe::Recipe;
use super::solids::Solids;
use crate::base::NONE;
use crate::base::groups::Groups;
use crate::grid::MAX_HEIGHT;
use crate::grid::outline::{Run, Site};
use crate::mesh::delaunay::{Ties, flip_all};
use crate::mesh::editor::MeshEditor;
use crate::mesh::feet::add_feet;
use crate::mesh::{GateMesh, Scratch, Spot, TriMesh, edges_of};
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;

/// A position this far from a wall, in cells, is plainly in one of the cells on its floor's side.
pub const INSIDE: f64 = 1e-3;

#[derive(Debug)]
pub struct Layout {
    pub frame: Frame,
    /// In cells. The corners come first among its sites, and then the feet.
    pub mesh: GateMesh,
    /// The height of the floor beside each corner, in units.
    pub corner_heights: Vec<u32>,
    /// For each foot, the corner that its wall starts at.
    foot_corners: Vec<u32>,
    /// The feet in order of corner, and then along the wall.
    feet: Vec<u32>,
    /// The distance given to straighten the walls by, in cells, or 0.
    pub tolerance: f64,
    pub ground: Ground,
    pub solids: Solids,
    /// A map from format 1 has none.
    pub recipe: Option<Recipe>,
}

impl Layout {
    pub fn new(
        BakedMap { frame, mesh, heights, tolerance, ground, solids, recipe }: BakedMap,
    ) -> Result<Self, &'static str> {
        let (mesh, mut foot_corners) = (GateMesh::new(mesh.sites, mesh.origins, mesh.twins)?, Vec::new());
        let mesh = add_feet(mesh, |corner| foot_corners.push(corner));
        foot_corners.shrink_to_fit();
        let mut feet: Vec<u32> = (heights.len() as u32..mesh.sites.len() as u32).collect();
        feet.sort_unstable_by_key(|&foot| {
            let corner = foot_corners[foot as usize - heights.len()];
            (corner, mesh.site(corner).distance_squared(mesh.site(foot)).to_bits())
        });
        Ok(Self {
            frame,
            mesh,
            corner_heights: heights,
            foot_corners,
            feet,
            tolerance,
            ground,
            solids,
            recipe,
        })
    }

    pub fn is_flat(&self) -> bool {
        self.frame.axes.is_flat()
    }

    pub fn is_from_mesh(&self) -> bool {
        !self.solids.triangles.is_empty()
    }

    /// The walls without their feet. Each corner has its height, but not the floors round it.
    pub fn corners(&self) -> Vec<Site> {
        let corner = |(corner, &height): (u32, &u32)| {
            let mut next = self.mesh.target(self.mesh.walls[corner as usize]);
            while next as usize >= self.corner_heights.len() {
                next = self.mesh.target(self.mesh.walls[next as usize]);
            }
            Site { position: self.mesh.site(corner).as_u16vec2().into(), next, packed: height % MAX_HEIGHT }
        };
        (0..).zip(&self.corner_heights).map(corner).collect()
    }

    /// The corner at which the whole wall that a site lies on starts.
    pub fn corner_of(&self, site: u32) -> u32 {
        (site as usize).checked_sub(self.corner_heights.len()).map_or(site, |foot| self.foot_corners[foot])
    }

    /// The piece of a corner's wall that starts at the last of its sites to pass a test. The corner itself always does.
    pub fn piece_of_wall(&self, corner: u32, is_passed: impl Fn(DVec2) -> bool) -> u32 {
        let first = self.mesh.walls[corner as usize];
        let next = self.mesh.target(first);
        if self.corner_of(next) != corner || !is_passed(self.mesh.site(next)) {
            return first;
        }
        let is_before = |&foot: &u32| {
            self.corner_of(foot) < corner
                || (self.corner_of(foot) == corner && is_passed(self.mesh.site(foot)))
        };
        self.mesh.walls[self.feet[self.feet.partition_point(is_before).max(1) - 1] as usize]
    }

    /// A position just inside the triangle on a site's wall.
    fn beside(&self, site: u32) -> DVec2 {
        self.mesh
            .site(site)
            .move_towards(self.mesh.middle(self.mesh.walls[site as usize] / 3).position, INSIDE)
    }

    /// The height of the floor at a position that is near a height, in units.
    fn height_near(&self, position: DVec2, near: u32) -> u32 {
        let floors = self.ground.floors_in(position.floor().as_ivec2()).map(|(_, height)| height);
        floors.min_by_key(|height| height.abs_diff(near)).unwrap_or(near)
    }

    /// The height of the floor beside a site, in units.
    pub fn site_height(&self, site: u32) -> u32 {
        let corner = self.corner_of(site);
        let height = self.corner_heights[corner as usize];
        if site == corner {
            return height;
        }
        let [from, to] = [corner, site].map(|site| self.beside(site));
        self.ground.follow([from, to], self.height_near(from, height), |_, _| ())
    }

    /// A site with its height, in cells.
    pub fn site_position(&self, site: u32) -> DVec3 {
        self.mesh.site(site).extend(in_cells(self.site_height(site)))
    }

    /// The height of the floor at a spot, in units.
    pub fn height_at(&self, Spot { triangle, position }: Spot) -> u32 {
        let sites = edges_of(triangle).map(|edge| self.mesh.origin(edge));
        let cells_to_follow = |&site: &u32| {
            let (at, corner) = (self.mesh.site(site), self.mesh.site(self.corner_of(site)));
            (corner.distance(at) + at.distance(position)).to_bits()
        };
        let site = sites.into_iter().min_by_key(cells_to_follow).unwrap_or(sites[0]);
        let inside = self.mesh.site(site).move_towards(self.mesh.middle(triangle).position, INSIDE);
        self.ground.follow([inside, position], self.height_near(inside, self.site_height(site)), |_, _| ())
    }

    /// The mesh as it was baked, with only the corners that `keeps` accepts, and each old corner's new number.
    pub fn without_feet(&self, keeps: impl Fn(u32) -> bool) -> (TriMesh, Vec<u32>) {
        let mut editor = MeshEditor::of(&self.mesh, Ties::Break);
        // Only a file that was tampered with can have a foot that will not go, and it is then rounded to a corner.
        editor.remove_sites_from(self.corner_heights.len() as u32);
        flip_all(&mut editor.mesh, Ties::Break);
        MeshEditor::new(editor.finish(self.mesh.sites.len()), Ties::Break)
            .in_order(|site| keeps(self.corner_of(site)))
    }

    /// The height of each corner that has a new number, in that order.
    pub fn heights_by(&self, names: &[u32]) -> Vec<u32> {
        let mut heights = vec![0; names.iter().filter(|&&name| name != NONE).count()];
        for (site, &name) in (0..).zip(names).filter(|(_, name)| **name != NONE) {
            heights[name as usize] = self.site_height(site);
        }
        heights
    }

    /// The same layout with only the islands that some triangles are on.
    pub fn keep_islands_of(self, scratch: &mut Scratch, triangles: &[u32]) -> Result<Self> {
        let mut kept = vec![false; self.mesh.triangle_count()];
        for &triangle in triangles {
            if kept[triangle as usize] {
                continue;
            }
            self.mesh
                .region(scratch, triangle, |_| true)
                .into_iter()
                .for_each(|triangle| kept[triangle as usize] = true);
        }
        let (mesh, names) = self.without_feet(|corner| kept[self.mesh.walls[corner as usize] as usize / 3]);
        let Ground { size, climb, headroom, runs, steps, .. } = &self.ground;
        let renamed =
            (0..).zip(runs).map(|(id, &run)| (id, Run { west_site: names[run.west_site as usize], ..run }));
        let (ids, runs): (Vec<u32>, Vec<Run>) = renamed.filter(|(_, run)| run.west_site != NONE).unzip();
        let steps =
            (0..).zip(&ids).flat_map(|(name, &run)| steps.get(run).iter().map(move |&step| (name, step)));
        let ground = Ground::new(*size, [*climb, *headroom], runs, Groups::new(ids.len(), steps));
        let (heights, tolerance) = (self.heights_by(&names), self.tolerance);
        Self::new(BakedMap {
            frame: self.frame,
            mesh,
            heights,
            tolerance,
            ground,
            solids: self.solids,
            recipe: self.recipe,
        })
        .map_err(Error::invalid)
    }
}
