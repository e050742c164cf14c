//! Adds floor that a mesh's own faces do not give: over steep faces no taller than a step, and across cracks.
//!
//! A steep face is a step where some straight line across it joins two floors without rising or falling more than
//! the step. That goes by the surface and not by how it is cut into triangles, so a tall slope of low faces stays a wall.

use std::f64::consts::{FRAC_PI_4, SQRT_2};

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::section::{SurfaceCut, TopFace, TopFaces};
use crate::base::geom::clip_to_side;
use crate::grid::{AgentLimits, MAX_HEIGHT, Triangle, UNITS_PER_CELL};

const CELL: f64 = UNITS_PER_CELL as f64;
/// Faces this near, in units, carry on from one another.
const SEAM: f64 = 4.0;

/// `crack` is the widest to close, in units.
pub fn patches(triangles: &[Triangle], size: [u32; 2], agent: AgentLimits, crack: f64) -> Vec<Triangle> {
    let faces: Vec<TopFace> = triangles.par_iter().filter_map(TopFace::of).collect();
    if crack == 0.0 && faces.iter().all(|face| face.is_walkable) {
        return Vec::new();
    }
    let patcher =
        Patcher { faces: TopFaces::new(&faces), step: agent.step.into(), reach: widest_step(agent), crack };
    let steep = faces.par_iter().filter(|face| !face.is_walkable);
    let mut polygons: Vec<Vec<DVec3>> = steep.flat_map_iter(|face| patcher.steps_on(face)).collect();
    if crack > 0.0 {
        polygons
            .par_extend(open_edges(&faces).into_par_iter().flat_map_iter(|edge| patcher.cracks_along(edge)));
    }
    let far_corner = (DVec2::from(size.map(f64::from)) * CELL).extend(f64::from(MAX_HEIGHT - 1));
    let on_grid = |corner: DVec3| corner.round().clamp(DVec3::Z, far_corner).as_ivec3().to_array();
    let fans = polygons
        .iter()
        .flat_map(|polygon| (2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]));
    fans.map(|corners| Triangle::new(corners.map(on_grid), true)).collect()
}

/// Down one side of a gutter and up the other, on a slant.
fn widest_step(agent: AgentLimits) -> f64 {
    f64::from(agent.step) * (2.0 * SQRT_2 * CELL / f64::from(agent.rise)).min(8.0)
}

/// How far from a face its patches lie, and the faces that decide them, in units.
pub fn reach_of_patches(agent: AgentLimits, crack: f64) -> f64 {
    widest_step(agent).max(crack * SQRT_2) + 2.0 * SEAM
}

struct Patcher<'a> {
    faces: TopFaces<'a>,
    step: f64,
    /// The widest that a step can be.
    reach: f64,
    crack: f64,
}

impl Patcher<'_> {
    /// The parts of a steep face that are steps. It is tried in strips that run up its slope.
    fn steps_on(&self, face: &TopFace) -> Vec<Vec<DVec3>> {
        let Some(uphill) = face.gradient.try_normalize() else { return Vec::new() };
        let across = |corner: DVec3| uphill.perp_dot(corner.truncate());
        let [first, last] =
            [f64::min, f64::max].map(|pick| face.corners.map(across).into_iter().reduce(pick).unwrap_or(0.0));
        let count = ((last - first) / (self.step / 2.0).max(CELL)).ceil().max(1.0);
        let side = |strip: f64| first + (last - first) * strip / count;
        let step_in =
            |strip: u32| self.foot_of_step(face, uphill.perp() * side(f64::from(strip) + 0.5), uphill);
        let strips: Vec<(f64, Option<f64>)> =
            (0..count as u32).map(|strip| (strip.into(), step_in(strip))).collect();
        let part = |strips: &[(f64, Option<f64>)]| {
            let ([from, to], foot) =
                ([strips[0].0, strips[strips.len() - 1].0 + 1.0].map(side), strips[0].1?);
            let strip =
                clip_to_side(&clip_to_side(&face.corners, |corner| across(corner) - from), |corner| {
                    to - across(corner)
                });
            Some(clip_to_side(&strip, |corner| corner.z - foot))
        };
        strips.chunk_by(|a, b| a.1 == b.1).filter_map(part).collect()
    }

    /// If the line up a face through `origin` ends in a step, the height that it is one from. That is 0 for all of it.
    fn foot_of_step(&self, face: &TopFace, origin: DVec2, uphill: DVec2) -> Option<f64> {
        let [foot, top] = face.cut(origin, uphill)?.ends;
        // The rest of a taller face may be below the ground.
        let start = top.lerp(foot, (self.step / 8.0 / (top.y - foot.y)).min(0.5));
        let from = (origin + uphill * start.x).extend(start.y);
        // Where grooves between tiles cross, only a slanting line reaches two floors.
        for turn in [0.0, FRAC_PI_4, -FRAC_PI_4] {
            let (direction, mut heights) = (DVec2::from_angle(turn).rotate(uphill), [start.y, top.y]);
            if [direction, -direction]
                .into_iter()
                .all(|direction| self.reaches_floor(from, direction, &mut heights))
            {
                return Some(if top.y - foot.y <= self.step { 0.0 } else { heights[0] });
            }
            if heights[1] - heights[0] > self.step {
                break;
            }
        }
        None
    }

    /// Follows the surface to a walkable face, widening the range of heights met, unless that passes the step.
    fn reaches_floor(&self, from: DVec3, direction: DVec2, [low, high]: &mut [f64; 2]) -> bool {
        let (cuts, mut at) =
            (self.faces.cuts(from, direction, [self.reach, self.step]), DVec2::new(0.0, from.z));
        while at.x <= self.reach {
            let carries_on = |cut: &&SurfaceCut| {
                cut.ends[0].x <= at.x + SEAM
                    && cut.ends[1].x > at.x
                    && (cut.height_at(at.x) - at.y).abs() <= self.step
            };
            let higher = |a: &&SurfaceCut, b: &&SurfaceCut| {
                a.height_at(at.x + SEAM).total_cmp(&b.height_at(at.x + SEAM))
            };
            let Some(cut) = cuts.iter().filter(carries_on).max_by(higher) else { return false };
            // A steep face ends early where it goes under a floor.
            let goes_under = |floor: &SurfaceCut| {
                let [first, last] = [floor.ends[0].x.max(at.x), floor.ends[1].x.min(cut.ends[1].x)];
                let [before, after] =
                    [first, last].map(|distance| floor.height_at(distance) - cut.height_at(distance));
                let distance = first + (last - first) * (before / (before - after)).clamp(0.0, 1.0);
                let distance = if before >= 0.0 { first } else { distance };
                (floor.is_walkable && first < last && before <= self.step && after > 0.0 && distance > at.x)
                    .then_some(distance)
            };
            let end = if cut.is_walkable {
                at.x
            } else {
                cuts.iter().filter_map(goes_under).fold(cut.ends[1].x, f64::min)
            };
            let [entry, exit] = [at.x, end].map(|distance| cut.height_at(distance));
            (*low, *high) = (low.min(entry).min(exit), high.max(entry).max(exit));
            if *high - *low > self.step || cut.is_walkable {
                return *high - *low <= self.step;
            }
            at = DVec2::new(end, exit);
        }
        false
    }

    /// The nearest floor in one direction from a floor's edge, if it is within a step and this far.
    fn floor_beyond(&self, from: DVec3, direction: DVec2, reach: f64) -> Option<DVec2> {
        let cuts = self.faces.cuts(from, direction, [reach + SEAM, self.step]).into_iter();
        let starts = cuts
            .filter(|cut| cut.is_walkable && cut.ends[1].x > SEAM)
            .map(|cut| DVec2::new(cut.ends[0].x, cut.height_at(0.0)));
        starts.filter(|start| (start.y - from.z).abs() <= self.step).min_by(|a, b| a.x.total_cmp(&b.x))
    }

    /// Covers the cracks on the right of an edge, a short stretch at a time.
    fn cracks_along(&self, [from, to]: [DVec3; 2]) -> Vec<Vec<DVec3>> {
        let (length, along) = ((to - from).truncate().length(), (to - from).truncate().normalize());
        let (count, outward) = ((length / self.crack.max(CELL)).ceil(), -along.perp());
        let crack_at = |share: f64| {
            let middle = from.lerp(to, share);
            self.floor_beyond(middle, outward, self.crack)
                .filter(|far| far.x > SEAM)
                .map(|far| (outward * far.x).extend(far.y - middle.z))
        };
        // Where four tiles meet, the cover carries on across the other crack.
        let overhang = |end: DVec3, onward: DVec2| {
            let far = self.floor_beyond(end, (outward + onward) / SQRT_2, self.crack * SQRT_2);
            end + (onward * far.map_or(0.0, |far| far.x.max(0.0) / SQRT_2)).extend(0.0)
        };
        let cover = |stretch: f64| {
            let across = crack_at((stretch + 0.5) / count)?;
            let start = if stretch == 0.0 { overhang(from, -along) } else { from.lerp(to, stretch / count) };
            let end = if stretch + 1.0 == count {
                overhang(to, along)
            } else {
                from.lerp(to, (stretch + 1.0) / count)
            };
            Some(vec![start, end, end + across, start + across])
        };
        (0..count as u32).map(f64::from).filter_map(cover).collect()
    }
}

/// The edges of walkable faces that no other shares, each with its face on its left.
fn open_edges(faces: &[TopFace]) -> Vec<[DVec3; 2]> {
    let sides = |face: &TopFace| {
        let [a, b, c] = face.corners;
        if (b - a).cross(c - a).z > 0.0 { [[a, b], [b, c], [c, a]] } else { [[b, a], [c, b], [a, c]] }
    };
    let key = |edge: &[DVec3; 2]| edge.map(|end| end.as_ivec3().to_array());
    let mut edges: Vec<[DVec3; 2]> = faces.iter().filter(|face| face.is_walkable).flat_map(sides).collect();
    edges.par_sort_unstable_by_key(key);
    edges
        .iter()
        .filter(|&&[from, to]| edges.binary_search_by_key(&key(&[to, from]), key).is_err())
        .copied()
        .collect()
}
