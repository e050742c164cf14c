//! A planned mesh, with or without shapes cut out of it.

use std::sync::Arc;

use glam::DVec2;

use crate::mesh::carve::{Cut, Relief};
use crate::mesh::{Scratch, Spot};
use crate::route::planner::Planner;
use crate::route::planner::planned::{CarvedPlan, PlannedMesh};

/// A clone shares everything. The next change then copies the lists of pages, and the pages that it writes to.
#[derive(Clone)]
pub struct LiveMesh {
    pub base: Arc<PlannedMesh>,
    /// Kept when its last cut goes, so that the next one finds its pages ready.
    carved: Option<Arc<CarvedPlan>>,
    cuts: usize,
}

impl LiveMesh {
    pub fn new(base: Arc<PlannedMesh>) -> Self {
        Self { base, carved: None, cuts: 0 }
    }

    fn carved(&self) -> Option<&CarvedPlan> {
        self.carved.as_deref().filter(|_| self.cuts > 0)
    }

    #[inline]
    pub fn planner(&self) -> Planner<'_> {
        self.carved().map_or_else(|| self.base.planner(), |carved| carved.planner(&self.base))
    }

    /// The spot nearest `target`, at most `limit` from it, where a disc fits. `entry` is a spot of the base near it.
    pub fn snap(
        &self,
        scratch: &mut Scratch,
        entry: Spot,
        target: DVec2,
        radius: f64,
        limit: f64,
    ) -> Option<Spot> {
        match self.carved() {
            Some(carved) => carved.mesh.snap(scratch, entry, target, radius, limit),
            None => self.base.mesh.snap(scratch, entry, target, radius, limit),
        }
    }

    /// Puts back the first list of cuts, and makes the second.
    pub fn change(&mut self, relief: &dyn Relief, cuts @ [removed, added]: [&[Arc<Cut>]; 2]) {
        if removed.len() + added.len() > 0 {
            let carved = Arc::make_mut(self.carved.get_or_insert_with(|| CarvedPlan::new(&self.base).into()));
            Scratch::with(|scratch| carved.change(scratch, &self.base, relief, cuts));
            self.cuts = self.cuts + added.len() - removed.len();
        }
    }
}
