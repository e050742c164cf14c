//! Gives a floor another filter. The last few are kept, and catch up with edits when they are next used.

use std::sync::{Arc, Mutex, PoisonError};

use super::Live;
use super::costs::DerivedCosts;
use super::mesh::LiveMesh;
use super::setting::SAME_HEIGHT;
use crate::mesh::carve::{Cut, HeightBand, Relief};
use crate::values::error::{Error, Result};
use crate::values::filter::Filter;

/// How many filters a world and its clones keep prepared.
const KEPT: usize = 32;

/// The cuts that a filter makes.
#[derive(Clone, Default)]
pub struct Closures {
    /// The level's closed patches, whole.
    patches: Arc<[Arc<Cut>]>,
    ceilings: Arc<[Arc<Cut>]>,
    /// What is closed of those patches, and of zones.
    zones: Arc<[Arc<Cut>]>,
}

#[derive(Clone)]
pub struct PreparedFilter {
    filter: Arc<Filter>,
    /// Of the world as it was.
    stamp: u64,
    weights: Arc<std::collections::BTreeMap<String, f64>>,
    mesh: LiveMesh,
    /// Every cut in that mesh.
    cuts: Arc<[Arc<Cut>]>,
    closures: Closures,
    derived: DerivedCosts,
}

/// The latest is last. A change to the level itself starts a new list.
pub type PreparedFilters = Arc<Mutex<Vec<PreparedFilter>>>;

impl Live {
    pub fn set_filter(&mut self, relief: &dyn Relief, filter: &Filter) -> Result<()> {
        filter.check()?;
        let tallest = self.setting.headroom * self.setting.frame.cell;
        // A bake rounds its height up, and a navmesh knows no ceilings.
        if let Some(height) =
            filter.agent_height.filter(|&height| height > tallest + SAME_HEIGHT * self.setting.frame.cell)
            && self.costs.faces.is_none()
            && !self.setting.frame.axes.is_flat()
        {
            return Err(Error::invalid(format!(
                "the map was baked for agents up to {tallest:.3} tall, not {height}"
            )));
        }
        if *self.costs.filter == *filter {
            return Ok(());
        }
        let (shared, stamp) = (self.prepared.clone(), self.ledger.log.stamp());
        let list = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let known = list().iter().rfind(|known| *known.filter == *filter).cloned();
        let prepared = match known {
            Some(known) if known.stamp == stamp => known,
            known => self.prepare(relief, filter, known),
        };
        let mut list = list();
        list.retain(|known| known.filter != prepared.filter);
        if list.len() == KEPT {
            list.remove(0);
        }
        list.push(prepared.clone());
        drop(list);
        PreparedFilter {
            filter: self.costs.filter,
            mesh: self.mesh,
            closures: self.closures,
            derived: self.costs.derived,
            ..
        } = prepared;
        Ok(())
    }

    /// Starts from what was prepared for the same filter earlier, if anything was.
    fn prepare(
        &self,
        relief: &dyn Relief,
        filter: &Filter,
        earlier: Option<PreparedFilter>,
    ) -> PreparedFilter {
        let mut live = self.clone();
        live.costs.filter = filter.clone().into();
        live.costs.derived = earlier.as_ref().map(|earlier| earlier.derived.afresh()).unwrap_or_default();
        if let Some(earlier) =
            earlier.as_ref().filter(|earlier| Arc::ptr_eq(&earlier.weights, &self.costs.weights))
        {
            live.costs.derived.patches = earlier.derived.patches.clone();
        }
        live.closures =
            earlier.as_ref().map_or_else(|| live.level_closures(), |earlier| earlier.closures.clone());
        live.closures.zones = live.costs.closed_cuts(&live.closures.patches).into();
        let (cuts, (mut mesh, old)) = (
            live.all_cuts(),
            earlier
                .map_or_else(|| (self.mesh.clone(), self.all_cuts()), |earlier| (earlier.mesh, earlier.cuts)),
        );
        // Filters that close nothing share the world's own mesh.
        if live.cuts_as_unfiltered() && self.cuts_as_unfiltered() {
            mesh = self.mesh.clone();
        } else {
            replace(&mut mesh, relief, [&old, &cuts]);
        }
        live.costs.summary();
        let (Self { costs, closures, .. }, stamp) = (live, self.ledger.log.stamp());
        PreparedFilter {
            filter: costs.filter,
            stamp,
            weights: costs.weights,
            mesh,
            cuts,
            closures,
            derived: costs.derived,
        }
    }

    fn cuts_as_unfiltered(&self) -> bool {
        self.closures.zones.is_empty() && self.costs.filter.agent_height.is_none()
    }

    fn agent_height(&self) -> f64 {
        self.costs
            .filter
            .agent_height
            .map_or(self.setting.headroom, |height| self.setting.frame.to_cells(height))
    }

    /// Those that do not depend on any edit.
    pub(super) fn level_closures(&self) -> Closures {
        Closures {
            patches: self.costs.closed_patches().into(),
            ceilings: self.costs.ceilings_below(self.agent_height()).collect(),
            zones: Arc::default(),
        }
    }

    /// An obstacle's cut for the filter's agent, which may pass under what others cannot.
    pub(super) fn fitted(&self, cut: &Arc<Cut>) -> Arc<Cut> {
        let low = cut.band.low + self.setting.headroom - self.agent_height();
        if self.costs.filter.agent_height.is_none() || low.max(cut.band.low) < self.setting.extent[0].z {
            return cut.clone();
        }
        Cut { band: HeightBand { low, ..cut.band }, ..Cut::clone(cut) }.into()
    }

    pub(super) fn all_cuts(&self) -> Arc<[Arc<Cut>]> {
        let others =
            self.shut.values().chain(self.closures.ceilings.iter()).chain(self.closures.zones.iter());
        self.ledger.obstacle_cuts().map(|cut| self.fitted(cut)).chain(others.cloned()).collect()
    }

    /// Brings the mesh up to date with the zones.
    pub(super) fn close_zones(&mut self, relief: &dyn Relief) {
        let cuts = self.costs.closed_cuts(&self.closures.patches).into();
        let old = std::mem::replace(&mut self.closures.zones, cuts);
        replace(&mut self.mesh, relief, [&old, &self.closures.zones]);
    }
}

/// Changes a mesh that has the first list of cuts to have the second.
fn replace(mesh: &mut LiveMesh, relief: &dyn Relief, lists: [&[Arc<Cut>]; 2]) {
    let key = |cut: &Arc<Cut>| (cut.number, cut.band.low.to_bits());
    let [removed, added] = [0, 1].map(|list| {
        let others: rustc_hash::FxHashSet<_> = lists[1 - list].iter().map(key).collect();
        lists[list].iter().filter(|cut| !others.contains(&key(cut))).cloned().collect::<Vec<_>>()
    });
    mesh.change(relief, [&removed, &added]);
}
