//! A map's heights, run-length encoded row by row.

use std::ops::Range;

use glam::{DVec2, IVec2};

use crate::base::groups::Groups;
use crate::grid::HeightStep;
use crate::grid::UNITS_PER_CELL;
use crate::grid::outline::Run;

/// A height in units, in cells.
pub fn in_cells(height: u32) -> f64 {
    f64::from(height) / f64::from(UNITS_PER_CELL)
}

#[derive(Clone, Debug)]
pub struct Ground {
    pub size: [u32; 2],
    /// The greatest difference between linked floors, in units.
    pub climb: u32,
    /// The gap above every floor, in units.
    pub headroom: u32,
    /// In order of row and then of first column.
    pub runs: Vec<Run>,
    /// Each run's steps, from west to east. The first is at its start.
    pub steps: Groups<HeightStep>,
    first_runs: Vec<u32>,
    /// The furthest east that each run, or any before it in its row, extends.
    extents: Vec<u16>,
}

impl Ground {
    pub fn new(
        size: [u32; 2],
        [climb, headroom]: [u32; 2],
        runs: Vec<Run>,
        steps: Groups<HeightStep>,
    ) -> Self {
        let first_runs =
            (0..=size[1]).map(|y| runs.partition_point(|run| u32::from(run.start[1]) < y) as u32).collect();
        let mut extents = Vec::with_capacity(runs.len());
        for row in runs.chunk_by(|a, b| a.start[1] == b.start[1]) {
            extents.extend(row.iter().scan(0, |extent, run| {
                *extent = (run.end as u16).max(*extent);
                Some(*extent)
            }));
        }
        Self { size, climb, headroom, runs, steps, first_runs, extents }
    }

    /// The runs of some rows of the grid.
    pub fn runs_in(&self, rows: Range<u32>) -> Range<u32> {
        self.first_runs[rows.start as usize]..self.first_runs[rows.end as usize]
    }

    /// The lowest and highest floors.
    pub fn height_range(&self) -> [u32; 2] {
        let heights = self.steps.items().iter().map(|step| step.height);
        heights.fold([u32::MAX, 0], |[low, high], height| [low.min(height), high.max(height)])
    }

    pub fn has_floors_of(&self, other: &Self) -> bool {
        let cells = |run: &Run| (run.start, run.end);
        self.steps == other.steps && self.runs.iter().map(cells).eq(other.runs.iter().map(cells))
    }

    /// The runs of a row that have a floor in some of these columns.
    pub fn runs_across(&self, y: i32, columns: Range<i32>) -> impl Iterator<Item = u32> + '_ {
        let row = self
            .first_runs
            .get(y as u32 as usize..)
            .and_then(|rest| rest.get(..2))
            .map_or(0..0, |bounds| bounds[0]..bounds[1]);
        let started = self.runs[row.start as usize..row.end as usize]
            .partition_point(|run| i32::from(run.start[0]) < columns.end);
        let within_extent = move |&run: &u32| i32::from(self.extents[run as usize]) > columns.start;
        (row.start..row.start + started as u32)
            .rev()
            .take_while(within_extent)
            .filter(move |&run| self.runs[run as usize].end as i32 > columns.start)
    }

    pub fn height_in(&self, run: u32, x: i32) -> u32 {
        let steps = self.steps.get(run);
        steps[steps.partition_point(|step| i32::from(step.x) <= x).max(1) - 1].height
    }

    /// The run and height of each floor in a column.
    pub fn floors_in(&self, cell: IVec2) -> impl Iterator<Item = (u32, u32)> + '_ {
        self.runs_across(cell.y, cell.x..cell.x.saturating_add(1))
            .map(move |run| (run, self.height_in(run, cell.x)))
    }

    /// The run and height of the only floor in a column that a neighbour at some height can lead to.
    pub fn floor_near(&self, cell: IVec2, height: u32) -> Option<(u32, u32)> {
        // Any floor above the linked one is at least the headroom higher, which is more than the climb.
        let near = self.floors_in(cell).filter(|(_, next)| next.abs_diff(height) <= self.climb);
        near.max_by_key(|&(_, next)| next)
    }

    /// The stretches of a run that have one height.
    pub fn levels_of(&self, run: u32) -> impl Iterator<Item = (Range<i32>, u32)> + '_ {
        let steps = self.steps.get(run);
        let ends = steps[1..].iter().map(|step| u32::from(step.x)).chain([self.runs[run as usize].end]);
        steps.iter().zip(ends).map(|(step, end)| (i32::from(step.x)..end as i32, step.height))
    }

    /// Walks a segment that crosses no wall from a floor of the given height, and returns the last floor's.
    /// `visit` gets each later cell's height, and the share of the way at which the walk is midway through it.
    pub fn follow(&self, [from, to]: [DVec2; 2], mut height: u32, mut visit: impl FnMut(f64, u32)) -> u32 {
        let (mut cell, last) = (from.floor().as_ivec2(), to.floor().as_ivec2());
        let (span, step) = (to - from, (last - cell).signum());
        let exit = |cell: IVec2, axis: usize| match step[axis] {
            _ if cell[axis] == last[axis] => f64::INFINITY,
            step => (f64::from(cell[axis] + step.max(0)) - from[axis]) / span[axis],
        };
        while cell != last {
            let axis = usize::from(exit(cell, 1) < exit(cell, 0));
            let entered = exit(cell, axis);
            cell[axis] += step[axis];
            height = self.floor_near(cell, height).map_or(height, |(_, next)| next);
            visit(entered.midpoint(exit(cell, 0).min(exit(cell, 1)).min(1.0)), height);
        }
        height
    }
}
