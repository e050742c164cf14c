//! A planned mesh, with or without shapes cut out of it.

use std::sync::Arc;

use glam::DVec2;

use super::changes::unique_number;
use crate::base::box_tree::BoxTree;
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
    /// The cuts, kept only where there are jumps or drops for them to block.
    pub by_position: Option<Arc<BoxTree<PlacedCut>>>,
    state: u64,
}

#[derive(Clone)]
pub struct PlacedCut(pub Arc<Cut>);

impl PartialEq for PlacedCut {
    fn eq(&self, other: &Self) -> bool {
        self.0.number == other.0.number
    }
}

impl LiveMesh {
    pub fn new(base: Arc<PlannedMesh>) -> Self {
        Self { base, carved: None, cuts: 0, by_position: None, state: unique_number() }
    }

    /// It differs whenever the triangles may.
    pub fn state(&self) -> u64 {
        self.state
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
            self.state = unique_number();
            if let Some(tree) = self.by_position.as_mut().map(Arc::make_mut) {
                for (list, is_present) in [(removed, false), (added, true)] {
                    list.iter().for_each(|cut| tree.set(cut.ring.bounds, PlacedCut(cut.clone()), is_present));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::NONE;
    use crate::mesh::GateMesh;
    use crate::mesh::carve::{HeightBand, Ring};

    struct LevelGround;

    impl Relief for LevelGround {
        fn heights_in(&self, _: &mut Scratch, _: Spot, _: [DVec2; 2]) -> [f64; 2] {
            [0.0; 2]
        }

        fn heights_along(&self, _: &mut Scratch, _: Spot, _: &[DVec2]) -> [f64; 2] {
            [0.0; 2]
        }
    }

    #[test]
    fn a_hundred_thousand_changes_leave_memory_level() {
        let square = |low: DVec2, side: f64| {
            [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| low + corner * side)
        };
        let floor = GateMesh::new(
            square(DVec2::ZERO, 100.0).into(),
            vec![0, 1, 2, 0, 2, 3],
            vec![NONE, NONE, 3, 2, NONE, NONE],
        );
        let mut mesh = LiveMesh::new(PlannedMesh::new(floor.unwrap(), &mut Default::default()).into());
        let mut random = fastrand::Rng::with_seed(1);
        let mut cut = |number: u64| {
            let ring = Ring::new(&square(DVec2::new(random.f64(), random.f64()) * 130.0 - 20.0, 10.0));
            [Arc::new(Cut { number, ring, band: HeightBand::ALL, sheet: None })]
        };
        mesh.change(
            &LevelGround,
            [
                &[],
                &[Arc::new(Cut {
                    ring: Ring::new(&square(DVec2::splat(40.0), 20.0)),
                    ..Cut::clone(&cut(0)[0])
                })],
            ],
        );
        for cut in (1..=50_000).map(cut) {
            mesh.change(&LevelGround, [&[], &cut]);
            mesh.change(&LevelGround, [&cut, &[]]);
        }
        let Planner { mesh, rooms, .. } = mesh.planner();
        let slots = [mesh.sites.len(), mesh.triangle_count(), rooms.rooms.len(), rooms.ports.len()];
        assert!(slots.into_iter().all(|count| count < 100), "{slots:?}");
    }
}
