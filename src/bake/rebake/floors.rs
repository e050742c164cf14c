//! Replaces the floors in a box, and joins them to the old floors round it.
//!
//! The box is linked together with a ring of the old floors, one cell wide. Each run that reaches the ring then carries on as
//! the old run there did.

use std::ops::Range;

use glam::IVec2;
use rayon::prelude::*;

use super::cells::CellBox;
use crate::base::NONE;
use crate::base::groups::Groups;
use crate::grid::HeightStep;
use crate::grid::bands::{ROWS_PER_BAND, for_each_row};
use crate::grid::borders::LinkedFloors;
use crate::grid::heightfield::{Heightfield, SpanTop};
use crate::grid::outline::{Run, steps};
use crate::grid::{MAX_STOREYS, Triangle, Volume};
use crate::values::error::Result;
use crate::worlds::corridor::cuts::Parting;
use crate::worlds::corridor::ground::Ground;

type SteppedRun = (Run, Vec<HeightStep>);

/// The whole map's new ground, and the cuts beside the box's cells. A run with a new western end has [`NONE`] for its wall.
pub fn splice_floors(old: &Ground, volume: &Volume, cells: CellBox) -> Result<(Ground, Vec<Parting>)> {
    let (splice, ringed) =
        (FloorSplice { old, volume, cells }, cells.grown(1).within(CellBox::of_grid(old.size)));
    let overlap = |one: Range<u32>, other: Range<u32>| one.start < other.end && other.start < one.end;
    let triangles = volume.shape.triangles().iter().chain(&volume.obstacle_tops);
    let near: Vec<&Triangle> =
        triangles.filter(|triangle| overlap(triangle.cells(0, old.size), ringed.columns())).collect();
    let band = |first: u32| {
        let rows = first.saturating_sub(1)..ringed.rows().end.min(first + ROWS_PER_BAND);
        let touching = near.iter().filter(|triangle| overlap(triangle.cells(1, old.size), rows.clone()));
        splice.band(first, rows.clone(), touching.copied().collect())
    };
    let firsts = (cells.rows().start..ringed.rows().end).into_par_iter().step_by(ROWS_PER_BAND as usize);
    let (runs, cuts): (Vec<_>, Vec<_>) = firsts.map(band).collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let (ground, mut cuts) = (splice.with_rows(runs.into_iter().flatten()), cuts.concat());
    cuts.retain(|&[y, x, height]| ground.floor_near(IVec2::new(x as i32, y as i32 - 1), height).is_some());
    Ok((ground, cuts))
}

struct FloorSplice<'a> {
    old: &'a Ground,
    volume: &'a Volume,
    cells: CellBox,
}

impl FloorSplice<'_> {
    /// The runs of the rows from `first` on, and their floors in the box's columns that do not lead south.
    fn band(
        &self,
        first: u32,
        rows: Range<u32>,
        triangles: Vec<&Triangle>,
    ) -> Result<(Vec<SteppedRun>, Vec<Parting>)> {
        let (mut linked, mut layers) = (LinkedFloors::default(), Vec::new());
        for_each_row(self.volume, rows.clone(), triangles, &mut Heightfield::default(), |y, scene| {
            self.mix_row(y, scene, &mut layers);
            linked.add_row(y, &layers, self.volume.agent);
        })?;
        let (steps, mut runs, mut cuts) = (steps(&linked), Vec::new(), Vec::new());
        for (id, run) in (0..).zip(&linked.runs).filter(|(_, run)| run.y >= first) {
            let unlinked = linked.southern_borders(id).filter(|(x, _)| self.cells.columns().contains(x));
            cuts.extend(unlinked.map(|(x, height)| [run.y, x, height]));
            if self.cells.rows().contains(&run.y) {
                let run = Run { start: [run.start as u16, run.y as u16], end: run.end, west_site: NONE };
                runs.push(self.graft(run, steps.get(id)));
            }
        }
        let columns = self.cells.columns();
        for id in self.old.runs_in(first..rows.end.min(self.cells.rows().end)) {
            let run = self.old.runs[id as usize];
            if run.end < columns.start || u32::from(run.start[0]) > columns.end {
                runs.push((run, self.old.steps.get(id).to_vec()));
            }
        }
        runs.sort_unstable_by_key(|(run, steps)| (run.start[1], run.start[0], steps[0].height));
        Ok((runs, cuts))
    }

    /// One row's floors: the scene's in the box, and the old ones in the ring.
    fn mix_row(&self, y: u32, scene: &[Vec<SpanTop>], layers: &mut Vec<Vec<SpanTop>>) {
        layers.iter_mut().for_each(Vec::clear);
        layers.resize(layers.len().max(scene.len()), Vec::new());
        let Range { start, end } = self.cells.columns();
        if !self.cells.rows().contains(&y) {
            return (start..end).for_each(|x| self.add_old_column([x, y], scene, layers));
        }
        start.checked_sub(1).into_iter().for_each(|x| self.add_old_column([x, y], scene, layers));
        for (layer, floors) in layers.iter_mut().zip(scene) {
            let clipped = floors.iter().map(|&floor| SpanTop {
                x: floor.x.max(start),
                end: floor.end.min(end),
                ..floor
            });
            layer.extend(clipped.filter(|floor| floor.x < floor.end));
        }
        self.add_old_column([end, y], scene, layers);
    }

    /// The map keeps no ceilings, so each floor takes the scene's where the scene has the same floor.
    fn add_old_column(&self, [x, y]: [u32; 2], scene: &[Vec<SpanTop>], layers: &mut Vec<Vec<SpanTop>>) {
        let floors = self.old.floors_in(IVec2::new(x as i32, y as i32));
        let mut heights: Vec<u32> = floors.map(|(_, height)| height).take(MAX_STOREYS).collect();
        heights.sort_unstable();
        layers.resize(layers.len().max(heights.len()), Vec::new());
        let mut above = NONE;
        for (layer, &height) in layers.iter_mut().zip(heights.iter().rev()) {
            let column =
                scene.iter().filter_map(|floors| floors.get(floors.partition_point(|floor| floor.end <= x)));
            let same = column.filter(|floor| floor.x <= x && floor.height == height);
            let ceiling = same.fold(above, |lowest, floor| lowest.min(floor.ceiling));
            layer.push(SpanTop { x, end: x + 1, height, ceiling });
            above = height;
        }
    }

    /// Extends a run at each end that is in the ring.
    fn graft(&self, mut run: Run, steps: &[HeightStep]) -> SteppedRun {
        let old_run = |x: u32, height: u32| {
            let mut floors = self.old.floors_in(IVec2::new(x as i32, run.start[1].into()));
            let (id, _) = floors.find(|&(_, old)| old == height && !self.cells.columns().contains(&x))?;
            let steps = self.old.steps.get(id);
            Some((
                self.old.runs[id as usize],
                steps.split_at(steps.partition_point(|step| u32::from(step.x) <= x)),
            ))
        };
        let west = old_run(run.start[0].into(), steps[0].height)
            .filter(|_| i32::from(run.start[0]) < self.cells.low.x);
        let east = old_run(run.end - 1, steps[steps.len() - 1].height)
            .filter(|_| run.end > self.cells.columns().end);
        let (mut head, mut tail) = (&steps[..1], &[][..]);
        if let Some((old, (early, _))) = west {
            (run.start, run.west_site, head) = (old.start, old.west_site, early);
        }
        if let Some((old, (_, late))) = east {
            (run.end, tail) = (old.end, late);
        }
        (run, [head, &steps[1..], tail].concat())
    }

    /// The old ground with these runs in the box's rows.
    fn with_rows(&self, rows: impl Iterator<Item = SteppedRun>) -> Ground {
        let (old, replaced) = (self.old, self.old.runs_in(self.cells.rows()));
        let (new, steps): (Vec<Run>, Vec<Vec<HeightStep>>) = rows.unzip();
        let runs = [&old.runs[..replaced.start as usize], &new, &old.runs[replaced.end as usize..]].concat();
        let steps: Groups<HeightStep> = old.steps.replacing(replaced, &steps);
        Ground::new(old.size, [old.climb, old.headroom], runs, steps)
    }
}
