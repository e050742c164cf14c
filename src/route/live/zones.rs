//! Zones on the grid, found by position.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::box_tree::BoxTree;
use crate::base::geom::{TOLERANCE, bounds, distance_to_segment};
use crate::mesh::carve::Cut;

#[derive(Debug)]
pub struct Zone {
    /// Empty for a patch of the level.
    pub id: String,
    pub kind: Arc<str>,
    /// That of a navmesh's face, which has no kind.
    pub weight: Option<f64>,
    /// Of two that overlap, the greater counts.
    pub order: u64,
    pub cut: Arc<Cut>,
    /// The islands whose every floor inside its outline is at its heights.
    pub whole_on: SmallVec<[u32; 4]>,
}

impl Zone {
    pub fn depends_on_height(&self, island: u32) -> bool {
        self.cut.band.high.is_finite() && !self.whole_on.contains(&island)
    }
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        self.order == other.order
    }
}

#[derive(Clone, Debug, Default)]
pub struct ZoneLayer {
    pub zones: BoxTree<Arc<Zone>>,
    /// The segments across which the weight may change.
    pub borders: BoxTree<[DVec2; 2]>,
}

impl ZoneLayer {
    /// Zones that are alike and side by side have no border between them, so a search does not see a level's triangles.
    pub fn merged(zones: Vec<Arc<Zone>>) -> Self {
        let mut sides: Vec<([DVec2; 2], &Zone)> = Vec::new();
        for zone in &zones {
            sides.extend(
                zone.cut
                    .ring
                    .segments()
                    .map(|[a, b]| (if a.to_array() < b.to_array() { [a, b] } else { [b, a] }, &**zone)),
            );
        }
        sides.sort_by(|(one, _), (other, _)| {
            one.map(Into::<[f64; 2]>::into)
                .partial_cmp(&other.map(Into::into))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        let is_seam = |sides: &[([DVec2; 2], &Zone)]| {
            let joins = |[a, b]: [&Zone; 2]| {
                a.kind == b.kind
                    && a.weight == b.weight
                    && a.cut.band.meets([b.cut.band.low, b.cut.band.high])
            };
            let is_on_left = |(side, zone): &([DVec2; 2], &Zone)| {
                zone.cut.ring.contains(
                    side[0].midpoint(side[1]) + (side[1] - side[0]).normalize().perp() * 10.0 * TOLERANCE,
                )
            };
            sides.len() > 1
                && sides.iter().all(|one| {
                    sides.iter().any(|other| joins([one.1, other.1]) && is_on_left(one) != is_on_left(other))
                })
        };
        let borders = join_in_line(
            sides.chunk_by(|a, b| a.0 == b.0).filter(|sides| !is_seam(sides)).map(|sides| sides[0].0),
        );
        Self {
            borders: borders.into_iter().map(|border| (bounds(border), border)).collect(),
            zones: zones.into_iter().map(|zone| (zone.cut.ring.bounds, zone)).collect(),
        }
    }

    pub fn set(&mut self, zone: &Arc<Zone>, is_present: bool) {
        self.zones.set(zone.cut.ring.bounds, zone.clone(), is_present);
        zone.cut.ring.segments().for_each(|border| self.borders.set(bounds(border), border, is_present));
    }
}

/// Joins segments that continue each other. They are in order, and each has its lesser end first.
fn join_in_line(segments: impl Iterator<Item = [DVec2; 2]>) -> Vec<[DVec2; 2]> {
    let (mut joined, mut ending_at) =
        (Vec::<[DVec2; 2]>::new(), FxHashMap::<[u64; 2], SmallVec<[usize; 2]>>::default());
    let key = |point: DVec2| point.to_array().map(f64::to_bits);
    for [from, to] in segments {
        let continues = |&index: &usize| {
            joined[index][1] == from && distance_to_segment(from, [joined[index][0], to]) <= TOLERANCE / 100.0
        };
        let index =
            ending_at.get(&key(from)).into_iter().flatten().copied().find(continues).unwrap_or(joined.len());
        match joined.get_mut(index) {
            Some(segment) => segment[1] = to,
            None => joined.push([from, to]),
        }
        ending_at.entry(key(to)).or_default().push(index);
    }
    joined
}
