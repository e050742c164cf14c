//! Changes to a baked map.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::Map;
use super::ground::in_cells;
use super::layout::Layout;
use crate::base::geom::range_of;
use crate::mesh::carve::Relief;
use crate::mesh::{Scratch, Spot};
use crate::route::live::Live;
use crate::route::planner::planned::PlannedMesh;
use crate::values::edit::Change;
use crate::values::progress::Stages;

/// A map as it was baked.
struct BakedFloor<'a> {
    layout: &'a Layout,
    planned: Arc<PlannedMesh>,
    levels: &'a [Option<u32>],
}

impl Map {
    pub(crate) fn change<T>(&mut self, change: impl FnOnce(&mut Live, &dyn Relief) -> T) -> T {
        let (planned, stamp) = (self.live.mesh.base.clone(), self.live.mesh.state());
        let baked = BakedFloor { layout: &self.layout, planned, levels: &self.levels };
        let result = change(&mut self.live, &baked);
        if self.live.mesh.state() != stamp {
            self.medial = Arc::default();
        }
        result
    }

    /// Swaps in a layout that differs in some boxes on the grid, and puts the edits on it.
    pub(crate) fn replace_layout(&mut self, layout: Layout, touched: &[[DVec3; 2]]) -> Change {
        let old = std::mem::replace(self, Self::new(layout, &mut Stages::default()));
        (self.report, self.notes) = (old.report, old.notes);
        self.change(|live, relief| {
            let new = std::mem::replace(live, old.live);
            live.rebase(relief, (new.mesh.base, new.setting), touched)
        })
    }
}

impl BakedFloor<'_> {
    fn level_at(&self, spot: Spot) -> Option<[f64; 2]> {
        self.levels[self.planned.rooms.island_of(spot.triangle) as usize].map(|level| [in_cells(level); 2])
    }
}

impl Relief for BakedFloor<'_> {
    fn heights_in(&self, _: &mut Scratch, sheet: Spot, within: [DVec2; 2]) -> [f64; 2] {
        let (Layout { mesh, ground, .. }, rooms) = (self.layout, &self.planned.rooms);
        let [low, high] =
            within.map(|corner| corner.clamp(DVec2::ZERO, ground.size.map(f64::from).into()).as_ivec2());
        let is_on_island = |&run: &u32| {
            rooms.island_of(mesh.walls[ground.runs[run as usize].west_site as usize] / 3)
                == rooms.island_of(sheet.triangle)
        };
        let runs =
            (low.y..=high.y).flat_map(|y| ground.runs_across(y, low.x..high.x + 1)).filter(is_on_island);
        let heights = runs.flat_map(|run| {
            let steps = ground.steps.get(run);
            let first = steps.partition_point(|step| i32::from(step.x) <= low.x).max(1) - 1;
            steps[first..]
                .iter()
                .take_while(move |step| i32::from(step.x) <= high.x)
                .map(|step| in_cells(step.height))
        });
        self.level_at(sheet).unwrap_or_else(|| range_of(heights))
    }

    fn heights_along(&self, _: &mut Scratch, from: Spot, line: &[DVec2]) -> [f64; 2] {
        self.level_at(from).unwrap_or_else(|| {
            let (mut at, mut height) = (from.position, self.layout.height_at(from));
            let mut range = [height; 2];
            for &next in line {
                let widen = |_, height: u32| range = [range[0].min(height), range[1].max(height)];
                height = self.layout.ground.follow([std::mem::replace(&mut at, next), next], height, widen);
            }
            range.map(in_cells)
        })
    }
}
