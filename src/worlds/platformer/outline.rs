//! A level's segments, welded, put in one order and gathered into groups.

use glam::DVec2;
use petgraph::unionfind::UnionFind;

use super::boxes::Boxes;
use super::level::{Level, Material, Segment};
use super::options::PlatformerOptions;
use crate::base::geom::{distance_to_segment, orient_exactly};
use crate::values::error::{Error, Result};

/// The most pairs of segments that may lie within a body of each other.
const MAX_CROWDING: usize = 100_000_000;

pub struct WeldedLevel {
    /// Each runs left to right, or upwards.
    pub segments: Vec<Segment>,
    /// Each segment's group.
    pub groups: Vec<u32>,
    pub spacing: f64,
    /// Points closer than this are one point.
    pub weld: f64,
}

impl WeldedLevel {
    pub fn new(level: &Level, options: &PlatformerOptions) -> Result<Self> {
        let mut segments: Vec<Segment> = level.outline().filter(|it| it.ends[0] != it.ends[1]).collect();
        let mut lengths: Vec<f64> = segments.iter().map(|it| it.ends[0].distance(it.ends[1])).collect();
        if lengths.is_empty() {
            return Err(Error::invalid("the level has no segments"));
        }
        let typical = *lengths.select_nth_unstable_by(segments.len() / 2, f64::total_cmp).1;
        let spacing = options.spacing_for(typical);
        let ends = segments.iter().flat_map(|segment| segment.ends);
        let magnitude = ends.map(|end| end.abs().max_element()).fold(1e-9, f64::max);
        let weld = (typical.min(spacing) * 1e-5).max(magnitude * 1e-11);

        (0..2).for_each(|axis| weld_axis(&mut segments, axis, weld));
        segments.retain(|segment| segment.ends[0] != segment.ends[1]);
        for Segment { ends, .. } in &mut segments {
            if ends[1].to_array() < ends[0].to_array() {
                ends.reverse();
            }
        }
        let key = |it: &Segment| (it.material, it.ends.map(|end| end.to_array()));
        segments.sort_unstable_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        segments.dedup();
        let groups = find_groups(&segments, weld, options.body)?;
        Ok(Self { segments, groups, spacing, weld })
    }
}

/// Makes nearly equal coordinates equal, so that rounding in a file leaves no lip to trip on.
fn weld_axis(segments: &mut [Segment], axis: usize, weld: f64) {
    let mut values: Vec<&mut f64> =
        segments.iter_mut().flat_map(|segment| &mut segment.ends).map(|end| &mut end[axis]).collect();
    values.sort_unstable_by(|a, b| a.total_cmp(b));
    let mut kept = f64::NEG_INFINITY;
    for value in values {
        if *value - kept > weld {
            kept = *value;
        }
        *value = kept;
    }
}

/// Surfaces that touch share a group, and each ladder has its own. Hazards are in none, and count as 0.
fn find_groups(segments: &[Segment], weld: f64, body: DVec2) -> Result<Vec<u32>> {
    let boxes = Boxes::new((0..).zip(segments.iter().map(|segment| segment.ends)));
    let is_surface = |segment: &Segment| matches!(segment.material, Material::Solid | Material::OneWay);
    let mut sets = UnionFind::<u32>::new(segments.len());
    let mut crowding = 0;
    for (index, segment) in (0..).zip(segments) {
        let [a, b] = segment.ends;
        for other in boxes.near([a.min(b) - body, a.max(b) + body], weld) {
            crowding += 1;
            let near = &segments[other as usize];
            if other < index
                && is_surface(segment)
                && is_surface(near)
                && touch(segment.ends, near.ends, weld)
            {
                sets.union(index, other);
            }
        }
        if crowding > MAX_CROWDING {
            return Err(Error::invalid(format!(
                "over {MAX_CROWDING} pairs of segments lie within a body of each other; \
                 simplify the level or check --body"
            )));
        }
    }
    let (mut numbers, mut next) = (vec![None; segments.len()], 0..);
    let number = |(index, segment): (u32, &Segment)| match segment.material {
        Material::Hazard => 0,
        _ => *numbers[sets.find_mut(index) as usize].get_or_insert_with(|| next.next().unwrap_or(0)),
    };
    Ok((0..).zip(segments).map(number).collect())
}

fn touch(one: [DVec2; 2], other: [DVec2; 2], weld: f64) -> bool {
    let straddles =
        |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| orient_exactly(a, b, c) * orient_exactly(a, b, d) < 0.0;
    let ends_on =
        |ends: [DVec2; 2], segment| ends.iter().any(|&end| distance_to_segment(end, segment) <= weld);
    ends_on(one, other) || ends_on(other, one) || (straddles(one, other) && straddles(other, one))
}
