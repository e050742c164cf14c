//! Lays a plan-view polyline over the ground, smoothly rather than cell by cell.

use glam::{DVec2, DVec3};

use super::ground::{Ground, in_cells};
use crate::base::profile::simplify;

/// The polyline strays from the cells' heights by at most this share of the climb.
const TOLERANCE_IN_CLIMBS: f64 = 0.5;

/// Gives heights, in cells, to a polyline that starts on a floor of the given height.
pub fn drape(ground: &Ground, line: &[DVec2], mut height: u32) -> Vec<DVec3> {
    let tolerance = in_cells(ground.climb.max(1)) * TOLERANCE_IN_CLIMBS;
    let mut draped = vec![line[0].extend(in_cells(height))];
    // The share of the way along a segment, and the height there.
    let mut profile = Vec::new();
    for segment in line.windows(2) {
        let (from, to) = (segment[0], segment[1]);
        profile.clear();
        profile.push(DVec2::new(0.0, in_cells(height)));
        height = ground
            .follow([from, to], height, |share, height| profile.push(DVec2::new(share, in_cells(height))));
        profile.truncate((profile.len() - 1).max(1));
        profile.push(DVec2::new(1.0, in_cells(height)));
        simplify(&profile, tolerance, |sample| draped.push(from.lerp(to, sample.x).extend(sample.y)));
    }
    draped
}
