//! The sites that a taut path can bend round.

use glam::DVec2;

use super::GateMesh;
use super::arc::STRAIGHT;

/// A wall that juts out by less than this is straight but for rounding.
const LEAST_JUT: f64 = 1e-10;

/// A site where the wall turns away from the floor.
#[derive(Clone, Copy)]
pub struct Corner {
    /// The directions of its two walls.
    walls: [DVec2; 2],
    /// The direction that points furthest from both.
    pub outward: DVec2,
}

impl Corner {
    /// Whether a disc that touches the corner from this direction is clear of the corner's own walls.
    /// It may lean towards them by `leeway` radians.
    pub fn faces(&self, direction: DVec2, leeway: f64) -> bool {
        self.walls.iter().all(|wall| wall.dot(direction) <= STRAIGHT + leeway)
    }
}

impl GateMesh {
    pub fn corner(&self, site: u32) -> Option<Corner> {
        let [ahead, behind] = [self.spokes(site).next()?, self.spokes(site).last()?];
        // At the tip of a wall of no thickness, only the floor behind the site tells it from a sharp nook.
        let juts_out = if ahead.dot(behind) > 0.0 {
            self.spokes(site).any(|spoke| spoke.dot(ahead) < 0.0)
        } else {
            behind.perp_dot(ahead) > LEAST_JUT * ahead.distance(behind)
        };
        juts_out.then(|| {
            let walls @ [ahead, behind] = [ahead, behind].map(DVec2::normalize);
            Corner { walls, outward: ((ahead - behind).perp() - ahead - behind).normalize() }
        })
    }
}
