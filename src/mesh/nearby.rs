//! The walls round a spot, for callers that ask every frame and so must not allocate.

use std::ops::ControlFlow;

use glam::DVec2;

use super::{GateMesh, Scratch, Spot};
use crate::base::geom::Stroke;

impl GateMesh {
    /// Gives the ends of each wall within a distance, by way of gates that are as near.
    pub fn for_walls_within(
        &self,
        scratch: &mut Scratch,
        spot: Spot,
        distance: f64,
        mut visit: impl FnMut([DVec2; 2]),
    ) {
        let standing = Stroke { from: spot.position, direction: DVec2::X, length: 0.0 };
        let _ = self.sweep::<()>(&mut scratch.reached, spot.triangle, &standing, distance, |wall| {
            visit(self.ends(wall));
            ControlFlow::Continue(())
        });
    }
}
