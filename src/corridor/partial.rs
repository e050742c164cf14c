//! Where a partial path ends.

use glam::DVec3;

use super::Map;
use super::ground::in_cells;
use super::locate::Place;
use crate::gate::{Scratch, Spot, fits};
use crate::geom::closest_in_triangle;

impl Map {
    /// The place nearest a point that an agent can get to.
    ///
    /// It is under the point, or else touches a wall. Then it is near where the agent would touch
    /// a site of some triangle in reach, if it moved there from that triangle's disc.
    pub(super) fn nearest_in_reach(
        &self,
        scratch: &mut Scratch,
        start: Place,
        target: DVec3,
        radius: f64,
    ) -> Place {
        let (layout, mesh, goal) = (&self.layout, &self.layout.mesh, target.truncate());
        let place = |spot: Spot| Place { spot, height: self.height_in_disc(spot.triangle, spot.position) };
        let rise = |height: u32| if layout.is_flat() { 0.0 } else { in_cells(height) - target.z };
        let gap = |place: Place| (place.spot.position - goal).extend(rise(place.height)).length();
        let closest =
            |triangle: u32| Spot { triangle, position: closest_in_triangle(mesh.corners(triangle), goal) };
        let region = mesh.region(scratch, start.spot.triangle, |gate| fits(radius, mesh.width(gate)));
        let mut triangles: Vec<Spot> = region.into_iter().map(closest).collect();
        triangles.sort_by_key(|spot| spot.position.distance_squared(goal).to_bits());
        let mut best = start;
        for closest in triangles {
            if closest.position.distance(goal) - radius >= gap(best) {
                break;
            }
            if gap(place(closest)) - 2.0 * radius >= gap(best) {
                continue;
            }
            let (centre, _) = layout.disc(closest.triangle);
            let touching = mesh.corners(closest.triangle).map(|site| {
                layout.spot_in_disc(scratch, closest.triangle, site.move_towards(centre, radius))
            });
            for entry in touching.into_iter().chain([closest]) {
                if entry.position.distance(goal) - 2.0 * radius < gap(best)
                    && let Some(found) = mesh.snap_beside(scratch, entry, goal, radius).map(place)
                    && gap(found) < gap(best)
                    && self.connects([start.spot.triangle, found.spot.triangle], radius)
                {
                    best = found;
                }
            }
        }
        best
    }
}
