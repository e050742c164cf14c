//! Lays a plan-view polyline over the ground, smoothly rather than cell by cell.

use glam::{DVec2, DVec3};

use super::ground::{Ground, in_cells};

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

/// Visits the samples after the first that keep the rest within a vertical tolerance (Douglas and Peucker, 1973).
fn simplify(profile: &[DVec2], tolerance: f64, mut keep: impl FnMut(DVec2)) {
    let (mut start, mut ends) = (0, vec![profile.len() - 1]);
    while let Some(&end) = ends.last() {
        let (first, span) = (profile[start], profile[end] - profile[start]);
        let slope = if span.x > 0.0 { span.y / span.x } else { 0.0 };
        let error = |index: usize| (profile[index].y - first.y - (profile[index].x - first.x) * slope).abs();
        match (start + 1..end).max_by_key(|&index| error(index).to_bits()) {
            Some(worst) if error(worst) > tolerance => ends.push(worst),
            _ => {
                keep(profile[end]);
                start = end;
                ends.pop();
            }
        }
    }
}
