//! A uniformly random spot that a disc can reach.

use glam::DVec2;

use super::{GateMesh, Scratch, Spot, fits};
use crate::base::geom::{clip_to_box, distance_to_segment, orient};

/// Enough to find a legal share of the floor as small as one part in a thousand.
const ATTEMPTS: u32 = 10_000;

impl GateMesh {
    /// A spot that a disc can reach from `from` without straying further than `within`.
    /// An agent that is wedged in gets its own spot back.
    pub fn random_spot(
        &self,
        scratch: &mut Scratch,
        from: Spot,
        radius: f64,
        within: f64,
        seed: u64,
    ) -> Spot {
        let passes = |gate| {
            fits(radius, self.width(gate)) && distance_to_segment(from.position, self.ends(gate)) <= within
        };
        let [low, high] = [-within, within].map(|shift| (from.position + shift).extend(0.0));
        // Each piece with the area up to and including it.
        let mut pieces: Vec<(f64, u32, [DVec2; 3])> = Vec::new();
        let mut area = 0.0;
        for triangle in self.region(scratch, from.triangle, passes) {
            let corners = self.corners(triangle);
            if corners.iter().all(|corner| (*corner - from.position).abs().max_element() <= within) {
                area += 2.0 * self.area(triangle);
                pieces.push((area, triangle, corners));
                continue;
            }
            let polygon =
                clip_to_box(self.corners(triangle).map(|corner| corner.extend(0.0)).to_vec(), low, high);
            for index in 2..polygon.len() {
                let [a, b, c] = [0, index - 1, index].map(|index| polygon[index].truncate());
                area += orient(a, b, c).abs();
                pieces.push((area, triangle, [a, b, c]));
            }
        }
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..ATTEMPTS {
            let chosen = random.f64() * area;
            let Some(&(_, triangle, [a, b, c])) =
                pieces.get(pieces.partition_point(|piece| piece.0 < chosen))
            else {
                break;
            };
            let spot = Spot { triangle, position: a.lerp(b.lerp(c, random.f64()), random.f64().sqrt()) };
            if spot.position.distance(from.position) <= within && self.has_room(scratch, spot, radius) {
                return spot;
            }
        }
        from
    }
}
