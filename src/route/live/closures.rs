//! The walls that a filter makes: closed zones, and ceilings that its agent cannot pass under.

use std::sync::Arc;

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::changes::unique_number;
use super::costs::Costs;
use super::fixtures::PatchTag;
use super::setting::SAME_HEIGHT;
use crate::mesh::carve::{Cut, Ring};

impl Costs {
    /// The cuts of the level's closed patches, which edits do not change.
    pub(super) fn closed_patches(&self) -> Vec<Arc<Cut>> {
        if self.filter.closed.is_empty() {
            return Vec::new();
        }
        let mut patches = self.patches(&|kind| self.closes(None, kind));
        patches.retain(|(_, patch)| matches!(patch.tag, PatchTag::Kind(_)));
        patches.sort_by_key(|patch| patch.0);
        patches.dedup_by_key(|patch| patch.0);
        patches.iter().map(|(number, patch)| patch.cut(*number)).collect()
    }

    pub(super) fn ceilings_below(&self, height: f64) -> impl Iterator<Item = Arc<Cut>> {
        self.fixtures
            .ceilings
            .iter()
            .filter(move |ceiling| ceiling.0 < height - SAME_HEIGHT)
            .map(|ceiling| ceiling.1.clone())
    }

    /// What is left of some closed patches and of the closed zones, once open zones that came later are laid over them.
    pub(super) fn closed_cuts(&self, patches: &[Arc<Cut>]) -> Vec<Arc<Cut>> {
        if self.filter.closed.is_empty() {
            return Vec::new();
        }
        let zones = self.zones.zones.iter().filter(|zone| self.closes(Some(&zone.id), &zone.kind));
        let closed = patches.iter().map(|cut| (cut, 0)).chain(zones.map(|zone| (&zone.cut, zone.order)));
        closed.flat_map(|(cut, order)| self.uncovered(cut, order)).collect()
    }

    fn uncovered(&self, cut: &Arc<Cut>, order: u64) -> Vec<Arc<Cut>> {
        let later = self.zones.zones.meeting(cut.ring.bounds).filter(|zone| {
            zone.order > order
                && !self.closes(Some(&zone.id), &zone.kind)
                && cut.band.meets([zone.cut.band.low, zone.cut.band.high])
        });
        let mut later: Vec<_> = later.collect();
        later.sort_unstable_by_key(|zone| zone.order);
        later.into_iter().fold(vec![cut.clone()], |parts, zone| {
            parts.iter().flat_map(|part| without(part, &zone.cut)).collect()
        })
    }
}

/// The parts of one cut that are beside, below and above another.
fn without(cut: &Cut, other: &Cut) -> Vec<Arc<Cut>> {
    let outline = |cut: &Cut| cut.ring.corners().map(<[f64; 2]>::from).collect::<Vec<_>>();
    let (mut below, mut above) = (cut.band, cut.band);
    (below.high, below.top, above.low) =
        (other.band.low.min(below.high), other.band.low.min(below.top), other.band.high.max(above.low));
    let mut parts = Vec::new();
    for (rule, band) in [
        (OverlayRule::Difference, cut.band),
        (OverlayRule::Intersect, below),
        (OverlayRule::Intersect, above),
    ] {
        if band.low < band.high {
            for loops in outline(cut).overlay(&outline(other), rule, FillRule::EvenOdd) {
                // Each hole is joined to the outside by a slit of no width.
                let corners =
                    loops.iter().flat_map(|corners| corners.iter().chain([&corners[0], &loops[0][0]]));
                let ring =
                    Ring::new(&corners.copied().map(DVec2::from).collect::<Vec<_>>()).within(cut.ring.bounds);
                parts.push(Cut { number: unique_number(), ring, band, sheet: None }.into());
            }
        }
    }
    parts
}
