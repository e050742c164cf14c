//! The stretches in one room across which the weight changes, and what a straight walk over them costs.

use glam::DVec2;
use smallvec::SmallVec;

use crate::base::geom::{Stroke, bounds, boxes_meet, clip_range, padded};
use crate::mesh::Spot;
use crate::route::cheapest::cells::{ROUNDING, THIN};
use crate::route::cheapest::traveller::Traveller;

/// A room with more borders than this near it, or more pieces of them in it, is left to the search over windows.
const MOST_NEAR: usize = 512;

/// Part of a zone's outline that no other crosses.
#[derive(Clone, Copy)]
pub struct ZoneBorder {
    pub line: Stroke,
    /// On its left and on its right.
    pub weights: [f64; 2],
}

/// The distances along a line between which it is in each of some triangles.
pub type TriangleRanges = SmallVec<[(u32, [f64; 2]); 8]>;

/// Each of a room's borders with its way through the room's triangles, unless there are too many.
pub fn borders_in(
    traveller: &Traveller,
    triangles: &[u32],
    within: [DVec2; 2],
) -> Option<Vec<(ZoneBorder, TriangleRanges)>> {
    let near: Vec<_> = traveller.borders_meeting(within).take(MOST_NEAR + 1).collect();
    if near.is_empty() || near.len() > MOST_NEAR {
        return near.is_empty().then(Vec::new);
    }
    let shape = |&triangle: &u32| {
        let corners = traveller.planner.mesh.corners(triangle);
        (triangle, corners, bounds(corners))
    };
    let shapes: Vec<_> = triangles.iter().map(shape).collect();
    let pass = |ends: [DVec2; 2]| {
        let (line, within) = (Stroke::between(ends[0], ends[1]), padded(bounds(ends), ROUNDING));
        let met = shapes.iter().filter(|shape| boxes_meet(shape.2, within));
        let passage: TriangleRanges =
            met.filter_map(|shape| Some((shape.0, range_in(&line, shape.1)?))).collect();
        (!passage.is_empty()).then_some((line, passage))
    };
    let (outlines, mut borders): (Vec<_>, _) = (near.into_iter().filter_map(pass).collect(), Vec::new());
    for (line, passage) in &outlines {
        let mut cuts: SmallVec<[f64; 8]> =
            outlines.iter().filter_map(|other| meeting(line, &other.0)).collect();
        cuts.extend([0.0, line.length]);
        cuts.sort_unstable_by(f64::total_cmp);
        borders
            .extend(cuts.windows(2).filter_map(|cuts| part_of(traveller, line, passage, [cuts[0], cuts[1]])));
        (borders.len() <= MOST_NEAR).then_some(())?;
    }
    Some(borders)
}

/// A line along a triangle's side is in it.
fn range_in(line: &Stroke, [a, b, c]: [DVec2; 3]) -> Option<[f64; 2]> {
    let [from, to] = [[a, b], [b, c], [c, a]].into_iter().fold([0.0, line.length], |range, [start, end]| {
        let side = end - start;
        let slack = 1e-9 * side.abs().max_element();
        clip_range(range, side.perp_dot(line.from - start) + slack, side.perp_dot(line.direction))
    });
    (to - from > ROUNDING).then_some([from, to])
}

/// Where another line crosses one, or ends on it.
fn meeting(line: &Stroke, other: &Stroke) -> Option<f64> {
    let [p, q] = [other.from, other.at(other.length)].map(|end| line.local(end));
    let is_across = p.y.min(q.y) <= THIN && p.y.max(q.y) >= -THIN && (p.y - q.y).abs() > THIN;
    let along = p.x + (q.x - p.x) * (p.y / (p.y - q.y)).clamp(0.0, 1.0);
    (is_across && along > 0.0 && along < line.length).then_some(along)
}

/// A range of an outline, if it is in the room and has different weights on its sides.
fn part_of(
    traveller: &Traveller,
    line: &Stroke,
    whole: &TriangleRanges,
    [from, to]: [f64; 2],
) -> Option<(ZoneBorder, TriangleRanges)> {
    let clipped =
        whole.iter().map(|&(triangle, [low, high])| (triangle, [low.max(from) - from, high.min(to) - from]));
    let passage: TriangleRanges = clipped.filter(|(_, [low, high])| high - low > ROUNDING).collect();
    let &(triangle, [low, high]) = passage.iter().max_by_key(|(_, [low, high])| (high - low).to_bits())?;
    let line = Stroke { from: line.at(from), length: to - from, ..*line };
    let spot = Spot { triangle, position: line.at(low.midpoint(high)) };
    let weights = [THIN, -THIN].map(|aside| traveller.weight_near(spot, line.direction.perp() * aside).0);
    (weights[0] != weights[1]).then_some((ZoneBorder { line, weights }, passage))
}

/// The cost of a straight walk as far as the last border that it crosses, the length left, and the weight there if it crossed any.
#[inline]
pub fn cross(borders: &[ZoneBorder], [from, to]: [DVec2; 2]) -> (f64, f64, Option<f64>) {
    let (length, mut crossings) = (from.distance(to), SmallVec::<[(f64, [f64; 2]); 8]>::new());
    for ZoneBorder { line, weights: [left, right] } in borders {
        let [p, q] = [from, to].map(|end| line.direction.perp_dot(end - line.from));
        if (p > 0.0) != (q > 0.0) {
            let share = p / (p - q);
            if (0.0..=line.length).contains(&line.direction.dot(from.lerp(to, share) - line.from)) {
                let index = crossings.partition_point(|other| other.0 < share);
                crossings.insert(index, (share, if p > 0.0 { [*left, *right] } else { [*right, *left] }));
            }
        }
    }
    let (mut cost, mut passed) = (0.0, 0.0);
    for &(share, [before, _]) in &crossings {
        cost += (share - std::mem::replace(&mut passed, share)) * before;
    }
    (cost * length, (1.0 - passed) * length, crossings.last().map(|crossing| crossing.1[1]))
}
