//! Lays a plan-view polyline over the ground, smoothly rather than cell by cell.

use glam::{DVec2, DVec3};

use super::ground::{Ground, in_cells};
use crate::base::profile::simplify;

/// On smooth ground the polyline strays this far from the cells' heights, in cells.
const SMOOTH_TOLERANCE: f64 = 0.6;
/// On stairs it strays this share of the climb, so that it need not trace each tread.
const STAIR_TOLERANCE: f64 = 0.5;
/// A rise between two cells that stands out this far from those beside it, in cells, is a riser.
const RISER: f64 = 1.0;

/// Gives heights, in cells, to a polyline that starts on a floor of the given height.
pub fn drape(ground: &Ground, line: &[DVec2], mut height: u32) -> Vec<DVec3> {
    let on_stairs = in_cells(ground.climb.max(1)) * STAIR_TOLERANCE;
    let (tread, mut tolerances) = (2 * in_cells(ground.climb) as usize, Vec::new());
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
        tolerances.clear();
        tolerances.resize(profile.len(), on_stairs.min(SMOOTH_TOLERANCE));
        for (index, samples) in profile.windows(4).enumerate() {
            let [before, rise, after] = [0, 1, 2].map(|nth| (samples[nth + 1].y - samples[nth].y).abs());
            if rise > RISER + 2.0 * before.max(after) {
                tolerances[index.saturating_sub(tread)..(index + 4 + tread).min(profile.len())]
                    .fill(on_stairs);
            }
        }
        simplify(
            &profile,
            |index| tolerances[index],
            |sample| draped.push(from.lerp(to, sample.x).extend(sample.y)),
        );
    }
    draped
}
