//! Thins out the heights along a segment. A sample is a share of the way along, and the height there.

use glam::DVec2;

/// Visits the samples after the first that keep the rest each within its vertical tolerance (Douglas and Peucker, 1973).
pub fn simplify(profile: &[DVec2], tolerance: impl Fn(usize) -> f64, mut keep: impl FnMut(DVec2)) {
    let (mut start, mut ends) = (0, vec![profile.len() - 1]);
    while let Some(&end) = ends.last() {
        let (first, span) = (profile[start], profile[end] - profile[start]);
        let slope = if span.x > 0.0 { span.y / span.x } else { 0.0 };
        let error = |index: usize| {
            (profile[index].y - first.y - (profile[index].x - first.x) * slope).abs() / tolerance(index)
        };
        match (start + 1..end).max_by_key(|&index| error(index).to_bits()) {
            Some(worst) if error(worst) > 1.0 => ends.push(worst),
            _ => {
                keep(profile[end]);
                start = end;
                ends.pop();
            }
        }
    }
}
