//! Where a partial path ends.

use glam::DVec2;

use super::Planner;
use crate::base::geom::closest_in_triangle;
use crate::mesh::{Scratch, Spot, fits};

impl Planner<'_> {
    /// The spot nearest a point that an agent can get to, given how far above the point each spot is.
    ///
    /// It is under the point, or else touches a wall. Then it is near where the agent would touch
    /// a site of some triangle in reach, if it moved there from that triangle's disc.
    pub fn nearest_in_reach(
        &self,
        scratch: &mut Scratch,
        start: Spot,
        goal: DVec2,
        radius: f64,
        rise: impl Fn(Spot) -> f64,
    ) -> Spot {
        let mesh = self.mesh;
        let gap = |spot: Spot| (spot.position - goal).extend(rise(spot)).length();
        let closest =
            |triangle: u32| Spot { triangle, position: closest_in_triangle(mesh.corners(triangle), goal) };
        let region = mesh.region(scratch, start.triangle, |gate| fits(radius, mesh.width(gate)));
        let mut triangles: Vec<Spot> = region.into_iter().map(closest).collect();
        triangles.sort_by_key(|spot| spot.position.distance_squared(goal).to_bits());
        let mut best = start;
        for closest in triangles {
            if closest.position.distance(goal) - radius >= gap(best) {
                break;
            }
            if gap(closest) - 2.0 * radius >= gap(best) {
                continue;
            }
            let (centre, _) = mesh.disc(closest.triangle);
            let touching = mesh.corners(closest.triangle).map(|site| {
                let middle = mesh.middle(closest.triangle);
                mesh.walk(scratch, middle, site.move_towards(centre, radius), 0.0).unwrap_or(middle)
            });
            for entry in touching.into_iter().chain([closest]) {
                if entry.position.distance(goal) - 2.0 * radius < gap(best)
                    && let Some(found) = mesh.snap_beside(scratch, entry, goal, radius)
                    && gap(found) < gap(best)
                    && self.connects([start.triangle, found.triangle], radius)
                {
                    best = found;
                }
            }
        }
        best
    }
}
