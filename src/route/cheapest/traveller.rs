//! One agent on one floor: what it pays where.

use std::cell::LazyCell;

use glam::{DVec2, DVec3};

use crate::base::box_tree::BoxTree;
use crate::mesh::{Scratch, Spot};
use crate::route::live::{Costs, OffMeshLink, PlacedCut};
use crate::route::planner::Planner;

/// Distances are in cells.
#[derive(Clone, Copy)]
pub struct Traveller<'a> {
    pub planner: Planner<'a>,
    pub costs: &'a Costs,
    /// What may be in the way of a jump or a drop.
    pub cuts: Option<&'a BoxTree<PlacedCut>>,
    pub radius: f64,
    /// How much further than the radius a link's end snaps.
    pub snap: f64,
    pub height_at: &'a dyn Fn(Spot) -> f64,
    /// Finds a link's end for an agent of some radius.
    pub locate: &'a dyn Fn(&mut Scratch, DVec3, f64) -> Option<Spot>,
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
                if zone.depends_on_height(island) {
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

    /// As [`Self::weight_at`], a hair from a spot and at its height.
    pub(super) fn weight_near(&self, spot: Spot, offset: DVec2) -> (f64, Option<f64>) {
        self.weight_at(self.planner.rooms.island_of(spot.triangle), spot.position + offset, || {
            (self.height_at)(spot)
        })
    }

    /// Whether a zone in a box may cover only some heights of an island. Nothing if there is no zone.
    pub(super) fn may_have_shores(&self, island: u32, within: [DVec2; 2]) -> Option<bool> {
        let mut verdict = None;
        for layer in self.costs.layers() {
            for zone in layer.zones.meeting(within) {
                if *verdict.insert(zone.depends_on_height(island)) {
                    return verdict;
                }
            }
        }
        verdict
    }

    pub(super) fn borders_meeting(&self, within: [DVec2; 2]) -> impl Iterator<Item = [DVec2; 2]> {
        self.costs.layers().into_iter().flat_map(move |layer| layer.borders.meeting(within)).copied()
    }

    pub(super) fn has_zones_in(&self, within: [DVec2; 2]) -> bool {
        self.costs.layers().into_iter().any(|layer| layer.zones.meeting(within).next().is_some())
    }

    pub(super) fn link_cost(&self, link: &OffMeshLink, [from, to]: [Spot; 2]) -> f64 {
        let [start, end] = link.anchors();
        let flown = || (to.position - from.position).extend(end.z - start.z).length();
        self.costs.link_weight(link).unwrap_or(f64::INFINITY) * link.cost.unwrap_or_else(flown)
    }

    /// How far from where it starts on the grid a link may be entered.
    pub(super) fn link_reach(&self) -> f64 {
        self.snap + 2.0 * self.radius
    }
}
