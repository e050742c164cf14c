//! One agent on one floor: what it pays where, and which links it can take.

use std::cell::LazyCell;

use glam::{DVec2, DVec3};

use crate::base::geom::{Stroke, bounds, padded};
use crate::mesh::{Scratch, Spot};
use crate::route::live::{Costs, OffMeshLink};
use crate::route::planner::Planner;

/// The places along a ledge that are tried in turn.
const LEDGE_SHARES: [f64; 5] = [0.5, 0.25, 0.75, 0.0, 1.0];
/// An end of a flight may snap by this many cells, and this share of the radius.
const LEDGE_SNAP: [f64; 2] = [2.0, 0.25];

/// Distances are in cells.
pub struct Traveller<'a> {
    pub planner: Planner<'a>,
    pub costs: &'a Costs,
    pub radius: f64,
    /// The furthest that a link's end snaps.
    pub snap: f64,
    pub height_at: &'a dyn Fn(Spot) -> f64,
    pub locate: &'a dyn Fn(&mut Scratch, DVec3) -> Option<Spot>,
}

impl Traveller<'_> {
    /// The weight at a position on an island. If that depended on its height, also the size of a zone that made it so.
    pub(super) fn weight_at(
        &self,
        island: u32,
        position: DVec2,
        height: impl FnOnce() -> f64,
    ) -> (f64, Option<f64>) {
        let (height, mut size) = (LazyCell::new(height), None);
        for layer in self.costs.layers() {
            let mut top = None;
            for zone in layer.zones.meeting([position; 2]) {
                let (ring, band) = (&zone.cut.ring, zone.cut.band);
                if top.is_some_and(|(order, _)| order > zone.order) || !ring.contains(position) {
                    continue;
                }
                if band.high.is_finite() && !zone.whole_on.contains(&island) {
                    size = Some(ring.bounds[0].distance(ring.bounds[1]));
                    if !band.holds([*height; 2]) {
                        continue;
                    }
                }
                top = Some((zone.order, zone));
            }
            if let Some((_, zone)) = top {
                return (self.costs.zone_weight(zone), size);
            }
        }
        (1.0, size)
    }

    pub(super) fn borders_meeting(&self, within: [DVec2; 2]) -> impl Iterator<Item = [DVec2; 2]> {
        self.costs.layers().into_iter().flat_map(move |layer| layer.borders.meeting(within)).copied()
    }

    pub(super) fn has_zones_in(&self, within: [DVec2; 2]) -> bool {
        self.costs.layers().into_iter().any(|layer| layer.zones.meeting(within).next().is_some())
    }

    /// Where the agent leaves the floor by a link and where it comes back, if it can.
    pub fn link_ends(&self, scratch: &mut Scratch, link: &OffMeshLink) -> Option<[Spot; 2]> {
        let shares = &LEDGE_SHARES[..if link.is_ledge() { LEDGE_SHARES.len() } else { 1 }];
        self.costs.link_weight(link).filter(|_| link.takes(self.radius))?;
        shares.iter().find_map(|&share| self.link_ends_at(scratch, link, share))
    }

    pub(super) fn link_ends_at(
        &self,
        scratch: &mut Scratch,
        link: &OffMeshLink,
        share: f64,
    ) -> Option<[Spot; 2]> {
        let ends @ [from, to] = link.ends(share, self.radius);
        let limit = if link.is_ledge() { LEDGE_SNAP[0] + LEDGE_SNAP[1] * self.radius } else { f64::INFINITY };
        let mut locate = |end: DVec3| {
            (self.locate)(scratch, end).filter(|spot| spot.position.distance(end.truncate()) <= limit)
        };
        let spots = [locate(from)?, locate(to)?];
        (!link.is_ledge()
            || self.is_air_clear(spots.map(|spot| spot.position), bounds(ends).map(|corner| corner.z)))
        .then_some(spots)
    }

    /// Whether a flight between two heights misses every obstacle.
    pub fn is_air_clear(&self, [from, to]: [DVec2; 2], heights: [f64; 2]) -> bool {
        let (flight, reach) = (Stroke::between(from, to), self.radius * (1.0 - 1e-6));
        !self.costs.obstacles.meeting(padded(bounds([from, to]), reach)).any(|obstacle| {
            let (ring, band) = (&obstacle.0.ring, obstacle.0.band);
            band.meets(heights)
                && (ring.contains(from)
                    || ring.segments().any(|side| flight.touches(side.map(|end| flight.local(end)), reach)))
        })
    }

    pub(super) fn link_cost(&self, link: &OffMeshLink, [from, to]: [Spot; 2]) -> f64 {
        let [start, end] = link.anchors();
        let flown = || (to.position - from.position).extend(end.z - start.z).length();
        self.costs.link_weight(link).unwrap_or(f64::INFINITY) * link.cost.unwrap_or_else(flown)
    }

    /// How far from where it starts on the grid a link may be entered.
    pub(super) fn link_reach(&self) -> f64 {
        self.snap + self.radius
    }
}
