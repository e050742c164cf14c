//! Where a partial path ends.

use glam::DVec3;

use super::Map;
use super::ground::in_cells;
use super::locate::Place;
use crate::gate::{Scratch, Spot, fits};
use crate::geom::closest_in_triangle;

impl Map {
    /// The place nearest a point that an agent can get to.
    pub(super) fn nearest_in_reach(
        &self,
        scratch: &mut Scratch,
        start: Place,
        target: DVec3,
        radius: f64,
    ) -> Place {
        let (layout, mesh) = (&self.layout, &self.layout.mesh);
        let rise = |height: u32| if layout.is_flat() { 0.0 } else { in_cells(height) - target.z };
        let gap =
            |place: Place| (place.spot.position - target.truncate()).extend(rise(place.height)).length();
        let entry = |triangle: u32| {
            let position = closest_in_triangle(mesh.corners(triangle), target.truncate());
            (position.distance(target.truncate()), Spot { triangle, position })
        };
        let region = mesh.region(scratch, start.spot.triangle, |gate| fits(radius, mesh.width(gate)));
        let mut entries: Vec<(f64, Spot)> = region.into_iter().map(entry).collect();
        entries.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = start;
        for (least, entry) in entries {
            if least >= gap(best) {
                break;
            }
            let place =
                |spot: Spot| Place { spot, height: self.height_in_disc(spot.triangle, spot.position) };
            if gap(place(entry)) >= gap(best) + radius {
                continue;
            }
            let found = mesh.snap_beside(scratch, entry, target.truncate(), radius).map(place);
            best = found
                .filter(|&found| {
                    gap(found) < gap(best)
                        && self.connects([start.spot.triangle, found.spot.triangle], radius)
                })
                .unwrap_or(best);
        }
        best
    }
}
