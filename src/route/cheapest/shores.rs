//! Finds *shores*: the borders where a floor rises out of a zone or sinks into one, which no outline shows.

use glam::DVec2;
use smallvec::SmallVec;

use crate::base::geom::{bounds, orient};

/// A straight shore is drawn this many grid cells into the cheaper side, because a map's heights are in steps.
const MARGIN: f64 = 0.75;
/// A shore is found to within this many grid cells.
const PRECISION: f64 = 0.05;

/// The size in grid cells below which a zone's heights are not looked into.
pub fn finest(zone_size: f64) -> f64 {
    (zone_size / 32.0).clamp(2.0, 8.0)
}

/// The last place on the way from one to another that is like the first.
pub fn last_alike([mut near, mut far]: [f64; 2], mut is_alike: impl FnMut(f64) -> bool) -> f64 {
    let halvings = ((far - near).abs() / PRECISION).log2().ceil() as u32;
    for _ in 0..halvings {
        let middle = near.midpoint(far);
        *(if is_alike(middle) { &mut near } else { &mut far }) = middle;
    }
    near
}

/// What a cell that no outline crosses weighs.
pub enum CellWeights {
    Even(f64),
    /// With the weights on its left and on its right.
    Shore([DVec2; 2], [f64; 2]),
    /// It must be halved.
    Uneven,
}

/// `weigh` gives what `Traveller::weight_at` does. The corners are counter-clockwise.
pub fn survey(corners: &[DVec2], weigh: impl Fn(DVec2) -> (f64, Option<f64>)) -> CellWeights {
    let (middle, [low, high]) =
        (corners.iter().sum::<DVec2>() / corners.len() as f64, bounds(corners.iter().copied()));
    let ((weight, zone_size), size, at) =
        (weigh(middle), (high - low).max_element(), |position| weigh(position).0);
    let Some(zone_size) = zone_size else { return CellWeights::Even(weight) };
    let inset = |corner: DVec2| corner.move_towards(middle, (0.05 * corner.distance(middle)).min(MARGIN));
    let samples: SmallVec<[(DVec2, f64); 6]> =
        corners.iter().map(|&corner| inset(corner)).map(|point| (point, at(point))).collect();
    let [cheap, dear] =
        [f64::min, f64::max].map(|pick| samples.iter().map(|sample| sample.1).fold(weight, pick));
    if cheap == dear || size <= 2.0 {
        return CellWeights::Even(weight);
    }
    match straight_shore(corners, &samples, [cheap, dear], at) {
        Some(line) => CellWeights::Shore(line, [cheap, dear]),
        None if size > finest(zone_size) => CellWeights::Uneven,
        None => CellWeights::Even(dear),
    }
}

/// The line with the cheap side on its left, if the weight changes just twice round the cell and once between.
fn straight_shore(
    corners: &[DVec2],
    samples: &[(DVec2, f64)],
    [cheap, dear]: [f64; 2],
    at: impl Fn(DVec2) -> f64,
) -> Option<[DVec2; 2]> {
    let (mut ends, mut changes) = ([DVec2::ZERO; 2], 0);
    for (&from, &to) in samples.iter().zip(samples.iter().cycle().skip(1)).filter(|(from, to)| from.1 != to.1)
    {
        let (is_leaving, [near, far]) = if from.1 < to.1 { (true, [from, to]) } else { (false, [to, from]) };
        let is_cheap = |along: f64| at(near.0.move_towards(far.0, along)) == cheap;
        let along = last_alike([0.0, near.0.distance(far.0)], is_cheap);
        ends[usize::from(!is_leaving)] = near.0.move_towards(far.0, along);
        changes += if [near.1, far.1] == [cheap, dear] { 1 } else { 3 };
    }
    let aside = (ends[1] - ends[0]).try_normalize().filter(|_| changes == 2)?.perp() * MARGIN;
    let sides = || corners.iter().zip(corners.iter().cycle().skip(1));
    let agrees = |(point, weight): (DVec2, f64)| {
        sides().any(|(&from, &to)| orient(from, to, point) <= 0.0) || at(point) == weight
    };
    let checks = [0.25, 0.5, 0.75].map(|share| ends[0].lerp(ends[1], share));
    (checks.into_iter().flat_map(|point| [(point + aside, cheap), (point - 2.0 * aside, dear)]))
        .all(agrees)
        .then(|| ends.map(|end| end + aside))
}
