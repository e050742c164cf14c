//! The stretches of a path in which an agent cannot stand up.

use glam::DVec3;

use crate::base::geom::{Stroke, bounds, padded};
use crate::route::live::Live;
use crate::values::point::Point;

/// Stretches this few cells apart are one.
const LEAST_GAP: f64 = 1e-3;

/// Where each stretch of a line starts and ends in which a disc is partly under a low ceiling.
pub fn stretches(live: &Live, line: &[DVec3], radius: f64) -> Vec<[Point; 2]> {
    let (ceilings, step, mut found) =
        (&live.costs.fixtures.ceilings, live.setting.step, Vec::<[DVec3; 2]>::new());
    if ceilings.is_empty() {
        return Vec::new();
    }
    // An agent that goes round a ceiling just touches it.
    let reach = (radius - LEAST_GAP).max(0.0);
    for leg in line.windows(2) {
        let (stroke, mut ranges) = (Stroke::between(leg[0].truncate(), leg[1].truncate()), Vec::new());
        let at = |along: f64| leg[0].lerp(leg[1], along / stroke.length.max(f64::MIN_POSITIVE));
        for (_, cut) in ceilings.meeting(padded(bounds([leg[0].truncate(), leg[1].truncate()]), reach)) {
            // A ceiling's band stops a third of its thickness short of the next storey.
            let slack = step.min(0.3 * (cut.band.high - cut.band.low));
            let near = cut.ring.segments().filter_map(|side| stroke.range_near(side, reach.max(1e-9)));
            let near: Vec<[f64; 2]> =
                near.map(|range| range.map(|along| along.clamp(0.0, stroke.length))).collect();
            let mut places: Vec<f64> = near.iter().flatten().copied().chain([0.0, stroke.length]).collect();
            places.sort_by(f64::total_cmp);
            let is_under = |&[from, to]: &[f64; 2]| {
                let (middle, height) = (from.midpoint(to), at(from.midpoint(to)).z);
                let is_beside = near.iter().any(|range| (range[0]..=range[1]).contains(&middle));
                to > from
                    && (is_beside || cut.ring.contains(stroke.at(middle)))
                    && cut.band.meets([height - slack, height + slack])
            };
            ranges.extend(places.windows(2).map(|pair| [pair[0], pair[1]]).filter(is_under));
        }
        ranges.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut reached = f64::NEG_INFINITY;
        for [from, to] in ranges {
            match found.last_mut() {
                _ if to <= reached => continue,
                Some(last) if from <= reached || last[1].distance(at(from)) <= LEAST_GAP => last[1] = at(to),
                _ => found.push([at(from), at(to)]),
            }
            reached = to;
        }
    }
    found.retain(|[from, to]| from.distance(*to) > LEAST_GAP);
    found.into_iter().map(|ends| ends.map(|end| live.setting.frame.to_world(end))).collect()
}
