//! Where an agent can enter a link, and which parts of a ledge obstacles and closed zones leave open.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::traveller::Traveller;
use crate::base::geom::{Stroke, bounds, padded, range_of};
use crate::mesh::carve::Ring;
use crate::mesh::{Scratch, Spot};
use crate::route::live::OffMeshLink;

/// The places along an open part of a ledge that are tried in turn.
const LEDGE_SHARES: [f64; 5] = [0.5, 0.25, 0.75, 0.0, 1.0];
/// An end of a flight may snap by this many cells, and this share of the radius.
const LEDGE_SNAP: [f64; 2] = [2.0, 0.25];

/// A link that an agent can take.
pub struct Entrance {
    pub link: Arc<OffMeshLink>,
    pub ends: [Spot; 2],
    pub cost: f64,
}

impl Traveller<'_> {
    pub(super) fn entrances(&self, scratch: &mut Scratch, link: &Arc<OffMeshLink>) -> Vec<Entrance> {
        let entrance = |ends| Entrance { link: link.clone(), ends, cost: self.link_cost(link, ends) };
        self.link_ends(scratch, link).into_iter().map(entrance).collect()
    }

    /// Where the agent leaves the floor by a link and where it comes back. A ledge has a pair for each open part.
    pub(super) fn link_ends(&self, scratch: &mut Scratch, link: &OffMeshLink) -> SmallVec<[[Spot; 2]; 2]> {
        if self.costs.link_weight(link).is_none() || !link.takes(self.radius) {
            return SmallVec::new();
        }
        if !link.is_ledge() {
            return self.link_ends_at(scratch, link, 0.0).into_iter().collect();
        }
        let enter = |[low, high]: [f64; 2]| {
            LEDGE_SHARES.iter().find_map(|share| self.link_ends_at(scratch, link, low + (high - low) * share))
        };
        self.open_parts(link).into_iter().filter_map(enter).collect()
    }

    pub(super) fn link_ends_at(
        &self,
        scratch: &mut Scratch,
        link: &OffMeshLink,
        share: f64,
    ) -> Option<[Spot; 2]> {
        let [from, to] = link.ends(share, self.radius);
        let limit = if link.is_ledge() { LEDGE_SNAP[0] + LEDGE_SNAP[1] * self.radius } else { f64::INFINITY };
        let mut locate = |end: DVec3| {
            (self.locate)(scratch, end, self.radius)
                .filter(|spot| spot.position.distance(end.truncate()) <= limit)
        };
        let spots = [locate(from)?, locate(to)?];
        let flown = [spots[0].position.extend(from.z), spots[1].position.extend(to.z)];
        (!link.is_ledge() || self.is_air_clear(link, flown)).then_some(spots)
    }

    /// Whether a flight from a ledge misses every obstacle and closed zone.
    pub fn is_air_clear(&self, link: &OffMeshLink, ends: [DVec3; 2]) -> bool {
        !self.hazards(link, [ends; 2]).any(|(ring, exposed)| {
            let [from, to] = exposed.map(|end| ends[end].truncate());
            let flight = Stroke::between(from, to);
            ring.contains(from)
                || ring
                    .segments()
                    .any(|side| flight.touches(side.map(|end| flight.local(end)), self.breadth()))
        })
    }

    /// The ranges of shares along a ledge in which no flight touches an outline. One may be wholly inside a shape.
    pub(super) fn open_parts(&self, link: &OffMeshLink) -> SmallVec<[[f64; 2]; 2]> {
        let flights @ [first, last] = [0.0, 1.0].map(|share| link.ends(share, self.radius));
        let rails = [0, 1].map(|end| Stroke::between(first[end].truncate(), last[end].truncate()));
        let mut blocked = Vec::new();
        for (ring, exposed) in self.hazards(link, flights) {
            let rails = exposed.map(|end| &rails[end]);
            blocked.extend(ring.segments().filter_map(|side| shares_touching(rails, side, self.breadth())));
        }
        blocked.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut open, mut from) = (SmallVec::new(), 0.0);
        for [low, high] in blocked.into_iter().chain([[1.0, f64::INFINITY]]) {
            open.extend((low.min(1.0) > from).then_some([from, low.min(1.0)]));
            from = high.max(from);
        }
        open
    }

    /// An agent may just touch what it passes.
    fn breadth(&self) -> f64 {
        self.radius * (1.0 - 1e-6)
    }

    /// The outlines near the flights between two, each with the ends between which the body is at its heights.
    /// The body crosses at the higher end's height, and rises or falls at the lower end.
    fn hazards(
        &self,
        link: &OffMeshLink,
        flights: [[DVec3; 2]; 2],
    ) -> impl Iterator<Item = (&Ring, [usize; 2])> {
        let [low, high] = bounds(flights.into_iter().flatten());
        let heights = [0, 1].map(|end| range_of(flights.map(|flight| flight[end].z)));
        let lower = usize::from(heights[1][0] < heights[0][0]);
        let crossing = [heights[1 - lower][0], high.z + link.arc()];
        let within = padded([low.truncate(), high.truncate()], self.radius);
        self.cuts.into_iter().flat_map(move |cuts| cuts.meeting(within)).filter_map(move |cut| {
            let (ring, band) = (&cut.0.ring, cut.0.band);
            if band.meets(crossing) {
                return Some((ring, [0, 1]));
            }
            band.meets([low.z, high.z]).then_some((ring, [lower; 2]))
        })
    }
}

/// The shares along two rails for which a disc that goes straight from one to the other touches a segment.
fn shares_touching(rails: [&Stroke; 2], segment: [DVec2; 2], radius: f64) -> Option<[f64; 2]> {
    let as_shares =
        |rail: &Stroke, range: [f64; 2]| range.map(|along| along / rail.length.max(f64::MIN_POSITIVE));
    let at_ends = rails.map(|rail| Some(as_shares(rail, rail.range_near(segment, radius)?)));
    let on_the_way = segment.map(|corner| {
        let [from, to] = rails.map(|rail| rail.local(corner));
        let (share, aside) = (from.y / (from.y - to.y), [-radius, radius]);
        let [start, end] =
            [(rails[0], from), (rails[1], to)].map(|(rail, at)| as_shares(rail, aside.map(|by| at.x + by)));
        (from.y * to.y < 0.0).then(|| [0, 1].map(|side| start[side] + (end[side] - start[side]) * share))
    });
    at_ends.into_iter().chain(on_the_way).flatten().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
