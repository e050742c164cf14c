//! The walls round a spot, for callers that ask every frame and so must not allocate.

use glam::DVec2;

use super::{GateMesh, Scratch, Spot, edges_of};
use crate::base::geom::closest_on_segment;

impl GateMesh {
    /// Gives the ends of each wall within a distance, and its squared distance, by way of gates that are as near.
    pub fn for_walls_within(
        &self,
        scratch: &mut Scratch,
        spot: Spot,
        distance: f64,
        mut visit: impl FnMut([DVec2; 2], f64),
    ) {
        let (reached, mut index) = (&mut scratch.reached, 0);
        reached.restart(self, spot.triangle);
        while let Some(&(triangle, ..)) = reached.met.get(index) {
            let corners = self.corners(triangle);
            for (side, edge) in edges_of(triangle).into_iter().enumerate() {
                let ends = [corners[side], corners[(side + 1) % 3]];
                let squared = closest_on_segment(spot.position, ends).distance_squared(spot.position);
                match self.twin(edge) {
                    _ if squared > distance * distance => {}
                    Some(_) => reached.cross(self, edge, index),
                    None => visit(ends, squared),
                }
            }
            index += 1;
        }
    }
}
