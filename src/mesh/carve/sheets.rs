//! Finds the stretches of floor in a box, on every storey.

use glam::{DVec2, DVec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::cutter::Cutter;
use crate::base::geom::{bounds, boxes_meet, clip_to_box, segment_meets_box};
use crate::mesh::{GateMesh, Scratch, Spot};

/// Triangles with near numbers are near each other, so sharing boxes makes the tree much quicker to build.
const GROUP: u32 = 8;

/// The boxes round a mesh's triangles.
#[derive(Debug)]
pub struct TriangleTree(RTree<GeomWithData<Rectangle<[f64; 2]>, u32>>);

impl TriangleTree {
    pub fn new(mesh: &GateMesh) -> Self {
        let boxed = |first: u32| {
            let [low, high] = bounds(group(mesh, first).flat_map(|triangle| mesh.corners(triangle)));
            GeomWithData::new(Rectangle::from_corners(low.into(), high.into()), first)
        };
        Self(RTree::bulk_load(mesh.triangles().step_by(GROUP as usize).map(boxed).collect()))
    }

    /// A spot in each *sheet*: a stretch of floor that is joined up inside the box.
    pub fn sheets(
        &self,
        mesh: &GateMesh,
        scratch: &mut Scratch,
        within @ [low, high]: [DVec2; 2],
    ) -> Vec<Spot> {
        let mut spots = Vec::new();
        scratch.marks.restart(mesh.triangle_count());
        let groups = self.0.locate_in_envelope_intersecting(&AABB::from_corners(low.into(), high.into()));
        for triangle in groups.flat_map(|boxed| group(mesh, boxed.data)) {
            if scratch.marks.contains(triangle) || !boxes_meet(bounds(mesh.corners(triangle)), within) {
                continue;
            }
            let corners = mesh.corners(triangle).map(|corner| corner.extend(0.0));
            let part = clip_to_box(corners.into(), low.extend(0.0), high.extend(0.0));
            if part.len() >= 3 {
                let sheet = mesh.region(scratch, triangle, |gate| segment_meets_box(mesh.ends(gate), within));
                sheet.into_iter().for_each(|triangle| _ = scratch.marks.insert(triangle));
                spots.push(Spot {
                    triangle,
                    position: part.iter().sum::<DVec3>().truncate() / part.len() as f64,
                });
            }
        }
        spots
    }
}

fn group(mesh: &GateMesh, first: u32) -> std::ops::Range<u32> {
    first..(first + GROUP).min(mesh.triangle_count() as u32)
}

impl Cutter<'_> {
    /// The overlay's triangles on the sheet that a spot of the base is in.
    pub fn sheet(&mut self, spot: Spot, within: [DVec2; 2]) -> Vec<u32> {
        let (mesh, start) = (&self.overlay.mesh, self.overlay.spot_over(self.scratch, spot));
        mesh.region(self.scratch, start.triangle, |gate| segment_meets_box(mesh.ends(gate), within))
    }
}
