//! Stage 2: links between neighbouring floors. Every side without one is a border.
//!
//! Floors are kept run by run, so links to the east and west need no memory and those between
//! rows are found by comparing slices.

use std::ops::Range;

use super::heightfield::SpanTop;
use super::{AgentLimits, EAST, HeightStep, NORTH, SOUTH, WEST};
use crate::base::NONE;
use crate::values::error::Result;
use crate::values::store::damaged;

/// A floor, by its run and its column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloorCell {
    pub run: u32,
    pub x: u32,
}

/// A run's row and columns, and where its floors are kept.
#[derive(Clone, Copy, Debug)]
pub struct RunCells {
    pub y: u32,
    pub start: u32,
    pub end: u32,
    offset: u32,
    /// Bounds on its floors' heights, which tell most storeys apart at once.
    heights: [u32; 2],
    /// The lowest of its ceilings.
    ceiling: u32,
}

impl RunCells {
    /// Its one height, if it has only one.
    pub fn level(&self) -> Option<u32> {
        (self.heights[0] == self.heights[1]).then_some(self.heights[0])
    }

    #[inline]
    fn index(&self, x: u32) -> usize {
        (self.offset + (x - self.start)) as usize
    }

    pub fn indices(&self) -> Range<usize> {
        self.index(self.start)..self.index(self.end)
    }
}

/// Some rows of floors and the links between them.
#[derive(Default)]
pub struct LinkedFloors {
    /// By row, first column and height.
    pub runs: Vec<RunCells>,
    pub heights: Vec<u32>,
    ceilings: Vec<u32>,
    /// The run that each floor leads to, or [`NONE`].
    souths: Vec<u32>,
    norths: Vec<u32>,
    last_row: Range<u32>,
    pieces: Vec<RunPiece>,
    /// Places in `pieces`, in order of their eastern ends.
    by_end: Vec<u32>,
}

/// Part of a run that stays in one layer of its row.
#[derive(Clone, Copy)]
struct RunPiece {
    layer: u32,
    /// Where its floors start and end in the layer.
    places: [u32; 2],
    columns: [u32; 2],
    next: u32,
    is_first: bool,
}

impl RunPiece {
    fn floors<'a>(&self, layers: &'a [Vec<SpanTop>]) -> &'a [SpanTop] {
        &layers[self.layer as usize][self.places[0] as usize..self.places[1] as usize]
    }
}

#[inline]
fn leads_east(west: &SpanTop, east: &SpanTop, agent: AgentLimits) -> bool {
    (west.end == east.x) & joins([west.height, west.ceiling], [east.height, east.ceiling], agent)
}

/// At most one floor of a column qualifies, because the headroom is more than the climb.
#[inline]
fn joins([height, ceiling]: [u32; 2], [other, other_ceiling]: [u32; 2], agent: AgentLimits) -> bool {
    (height.abs_diff(other) <= agent.climb)
        & (ceiling.min(other_ceiling) >= height.max(other) + agent.headroom)
}

impl LinkedFloors {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.last_row = 0..0;
        [&mut self.heights, &mut self.ceilings, &mut self.souths, &mut self.norths]
            .into_iter()
            .for_each(Vec::clear);
    }

    /// Adds the row north of the last one, given as layers from the top down.
    pub fn add_row(&mut self, y: u32, layers: &[Vec<SpanTop>], agent: AgentLimits) {
        let first_run = self.runs.len();
        self.chain_pieces(layers, agent);
        for first in self.pieces.iter().filter(|piece| piece.is_first) {
            let (offset, start, mut heights, mut ceiling) =
                (self.heights.len(), first.columns[0], [u32::MAX, 0], NONE);
            for piece in std::iter::successors(Some(first), |piece| self.pieces.get(piece.next as usize)) {
                let (floors, cells) = (piece.floors(layers), offset + (piece.columns[1] - start) as usize);
                self.heights.resize(cells, floors[0].height);
                self.ceilings.resize(cells, floors[0].ceiling);
                heights = floors
                    .iter()
                    .fold(heights, |[low, high], floor| [low.min(floor.height), high.max(floor.height)]);
                ceiling = floors.iter().fold(ceiling, |lowest, floor| lowest.min(floor.ceiling));
                for floor in &floors[1..] {
                    for index in (floor.x..floor.end).map(|x| offset + (x - start) as usize) {
                        (self.heights[index], self.ceilings[index]) = (floor.height, floor.ceiling);
                    }
                }
            }
            let end = start + (self.heights.len() - offset) as u32;
            self.runs.push(RunCells { y, start, end, offset: offset as u32, heights, ceiling });
        }
        self.link_new_row(first_run, agent);
    }

    /// Adds the row north of the last one from a map's runs: in order, each one's columns and its steps from there on.
    ///
    /// Ceilings are not known, so floors are linked wherever their heights allow.
    pub fn add_runs(
        &mut self,
        y: u32,
        runs: &[(Range<u32>, &[HeightStep])],
        agent: AgentLimits,
    ) -> Result<()> {
        let first_run = self.runs.len();
        for &(Range { start, end }, steps) in runs {
            let (offset, mut heights) = (self.heights.len(), [u32::MAX, 0]);
            let ends = steps[1..].iter().map(|step| u32::from(step.x)).take_while(|&x| x < end).chain([end]);
            for (step, end) in steps.iter().zip(ends) {
                self.heights.resize(offset + (end - start) as usize, step.height);
                heights = [heights[0].min(step.height), heights[1].max(step.height)];
            }
            self.runs.push(RunCells { y, start, end, offset: offset as u32, heights, ceiling: NONE });
        }
        self.ceilings.resize(self.heights.len(), NONE);
        for one in first_run..self.runs.len() {
            let end = self.runs[one].end;
            let overlapping = self.runs[one + 1..].partition_point(|other| other.start < end);
            (one + 1..=one + overlapping).try_for_each(|other| self.stack([one, other], agent))?;
        }
        self.link_new_row(first_run, agent);
        Ok(())
    }

    /// Where two runs of a row overlap, makes the upper the ceiling of the lower, so that no floor can lead to both.
    fn stack(&mut self, ids: [usize; 2], agent: AgentLimits) -> Result<()> {
        let runs @ [one, other] = ids.map(|run| self.runs[run]);
        let gap = one.heights[0].max(other.heights[0]).saturating_sub(one.heights[1].min(other.heights[1]));
        for x in (other.start..one.end.min(other.end)).take_while(|_| gap < agent.climb + agent.headroom) {
            let heights = runs.map(|run| self.heights[run.index(x)]);
            if heights[0].abs_diff(heights[1]) < agent.headroom {
                return Err(damaged("two of its floors leave no room between them"));
            }
            let lower = usize::from(heights[1] < heights[0]);
            for ceiling in [&mut self.ceilings[runs[lower].index(x)], &mut self.runs[ids[lower]].ceiling] {
                *ceiling = heights[1 - lower].min(*ceiling);
            }
        }
        Ok(())
    }

    /// Parts a floor of the last row from the one to its south.
    pub fn cut_south(&mut self, x: u32, height: u32) {
        let row = &self.runs[self.last_row.start as usize..];
        let started = row[..row.partition_point(|run| run.start <= x)].iter().rev();
        let mut floors = started.filter(|run| run.end > x).map(|run| run.index(x));
        let Some(floor) = floors.find(|&floor| self.heights[floor] == height) else { return };
        if let Some(south) = self.runs.get(std::mem::replace(&mut self.souths[floor], NONE) as usize) {
            self.norths[south.index(x)] = NONE;
        }
    }

    /// The column and height of each floor of a run that does not lead south.
    pub fn southern_borders(&self, run: u32) -> impl Iterator<Item = (u32, u32)> + '_ {
        let run = self.runs[run as usize];
        let unlinked = (run.start..).zip(run.indices()).filter(|&(_, floor)| self.souths[floor] == NONE);
        unlinked.map(|(x, floor)| (x, self.heights[floor]))
    }

    fn link_new_row(&mut self, first_run: usize, agent: AgentLimits) {
        self.souths.resize(self.heights.len(), NONE);
        self.norths.resize(self.heights.len(), NONE);
        let row = first_run as u32..self.runs.len() as u32;
        let south = std::mem::replace(&mut self.last_row, row.clone());
        self.link_rows([south, row], agent);
    }

    /// Cuts each layer into pieces, in order of column and height, and links those that carry on in another layer.
    fn chain_pieces(&mut self, layers: &[Vec<SpanTop>], agent: AgentLimits) {
        let Self { pieces, by_end, .. } = self;
        pieces.clear();
        for (layer, floors) in layers.iter().enumerate().rev() {
            let mut offset = 0;
            for floors in floors.chunk_by(|west, east| leads_east(west, east, agent)) {
                let (columns, places) =
                    ([floors[0].x, floors[floors.len() - 1].end], [offset, offset + floors.len() as u32]);
                pieces.push(RunPiece { layer: layer as u32, places, columns, next: NONE, is_first: true });
                offset += floors.len() as u32;
            }
        }
        if layers.len() < 2 {
            return;
        }
        pieces.sort_by_key(|piece| piece.columns[0]);
        by_end.clear();
        by_end.extend(0..pieces.len() as u32);
        by_end.sort_unstable_by_key(|&piece| {
            pieces[piece as usize].columns[1] << 8 | (255 - pieces[piece as usize].layer)
        });
        let mut east = 0;
        for &west in &*by_end {
            let Some(last) = pieces[west as usize].floors(layers).last() else { continue };
            let first = |piece: &RunPiece| piece.floors(layers)[0];
            let is_passed = |first: SpanTop| (first.x, first.height + agent.climb) < (last.end, last.height);
            east += pieces[east..].iter().take_while(|piece| is_passed(first(piece))).count();
            let near = pieces[east..].iter().take(2).position(|piece| leads_east(last, &first(piece), agent));
            if let Some(next) = near.map(|skipped| east + skipped) {
                (pieces[west as usize].next, pieces[next].is_first) = (next as u32, false);
            }
        }
    }

    /// Sweeps two rows of runs from west to east, linking each pair that overlaps.
    fn link_rows(&mut self, mut rows: [Range<u32>; 2], agent: AgentLimits) {
        // Each row's runs so far by their lowest floors, and the greatest rise within any of them.
        let (mut open, mut rises): ([Vec<u32>; 2], [u32; 2]) = Default::default();
        loop {
            let starts =
                rows.clone().map(|mut row| row.next().map_or(NONE, |run| self.runs[run as usize].start));
            let row = usize::from(starts[1] < starts[0]);
            let Some(run) = rows[row].next() else { return };
            let ([low, high], others) = (self.runs[run as usize].heights, &mut open[1 - row]);
            let lowest = |runs: &[RunCells], run: u32| runs[run as usize].heights[0];
            let mut index = others.partition_point(|&other| lowest(&self.runs, other) <= high + agent.climb);
            while index > 0 && lowest(&self.runs, others[index - 1]) + rises[1 - row] + agent.climb >= low {
                index -= 1;
                match others[index] {
                    other if self.runs[other as usize].end <= starts[row] => _ = others.remove(index),
                    other => self.link_runs(run.min(other), run.max(other), agent),
                }
            }
            rises[row] = rises[row].max(high - low);
            let place = open[row].partition_point(|&other| lowest(&self.runs, other) <= low);
            open[row].insert(place, run);
        }
    }

    fn link_runs(&mut self, south: u32, north: u32, agent: AgentLimits) {
        let (below, above) = (self.runs[south as usize], self.runs[north as usize]);
        if below.heights[0] > above.heights[1] + agent.climb
            || above.heights[0] > below.heights[1] + agent.climb
        {
            return;
        }
        let (start, end) = (below.start.max(above.start), below.end.min(above.end));
        if start >= end {
            return;
        }
        if let Some((low, high)) = below
            .level()
            .zip(above.level())
            .filter(|&(low, high)| below.ceiling.min(above.ceiling) >= low.max(high) + agent.headroom)
        {
            if low.abs_diff(high) <= agent.climb {
                self.norths[below.index(start)..below.index(end)].fill(north);
                self.souths[above.index(start)..above.index(end)].fill(south);
            }
            return;
        }
        let (below, above) = (below.index(start)..below.index(end), above.index(start)..above.index(end));
        let floors = |part: Range<usize>| self.heights[part.clone()].iter().zip(&self.ceilings[part]);
        let links = self.norths[below.clone()].iter_mut().zip(&mut self.souths[above.clone()]);
        for ((to_north, to_south), (a, b)) in links.zip(floors(below).zip(floors(above))) {
            let joined = joins([*a.0, *a.1], [*b.0, *b.1], agent);
            *to_north = if joined { north } else { *to_north };
            *to_south = if joined { south } else { *to_south };
        }
    }

    #[inline]
    pub fn index(&self, cell: FloorCell) -> usize {
        self.runs[cell.run as usize].index(cell.x)
    }

    #[inline]
    pub fn across(&self, cell: FloorCell, side: usize) -> Option<FloorCell> {
        let run = &self.runs[cell.run as usize];
        let in_run = |run: u32| (run != NONE).then_some(FloorCell { run, ..cell });
        match side {
            SOUTH => in_run(self.souths[run.index(cell.x)]),
            NORTH => in_run(self.norths[run.index(cell.x)]),
            EAST => (cell.x + 1 < run.end).then_some(FloorCell { x: cell.x + 1, ..cell }),
            _ => (cell.x > run.start).then(|| FloorCell { x: cell.x - 1, ..cell }),
        }
    }

    /// Visits each floor of a run that has a border, with a bit for each side that is one.
    #[inline]
    pub fn for_each_edge_cell(&self, run: u32, mut visit: impl FnMut(FloorCell, u8)) {
        let strip = self.runs[run as usize];
        let (souths, norths) =
            (self.souths[strip.indices()].chunks(8), self.norths[strip.indices()].chunks(8));
        for (first, (souths, norths)) in (strip.start..).step_by(8).zip(souths.zip(norths)) {
            // Only a missing link has the top bit, so eight floors are passed over at once.
            let is_inside = souths.iter().chain(norths).fold(0, |bits, link| bits | link) >> 31 == 0;
            if is_inside && first != strip.start && first + 8 < strip.end {
                continue;
            }
            for (x, (&south, &north)) in (first..).zip(souths.iter().zip(norths)) {
                let bit = |is_border: bool, side: usize| u8::from(is_border) << side;
                let along = bit(south == NONE, SOUTH) | bit(north == NONE, NORTH);
                let borders = along | bit(x + 1 == strip.end, EAST) | bit(x == strip.start, WEST);
                if borders != 0 {
                    visit(FloorCell { run, x }, borders);
                }
            }
        }
    }

    /// The floors round the site where a border starts, counter-clockwise, each with its corner that lies there.
    #[inline]
    pub fn fan(&self, cell: FloorCell, border: usize) -> impl Iterator<Item = (FloorCell, usize)> + '_ {
        std::iter::successors(Some((cell, border)), |&(cell, corner)| {
            Some((self.across(cell, (corner + 3) % 4)?, (corner + 1) % 4))
        })
    }

    /// The border that starts at a floor's corner, unless the corner is surrounded by floor.
    #[inline]
    pub fn border_at(&self, mut cell: FloorCell, mut corner: usize) -> Option<(FloorCell, usize)> {
        for _ in 0..4 {
            let Some(next) = self.across(cell, corner) else { return Some((cell, corner)) };
            (cell, corner) = (next, (corner + 3) % 4);
        }
        None
    }

    /// Where floors wind more than once round a single corner, cuts the links east of it.
    /// Every site then has at most a full circle of floor, so a direction from it names one storey.
    pub fn cut_spirals(&mut self) {
        let mut cuts = Vec::new();
        for run in 0..self.runs.len() as u32 {
            self.for_each_edge_cell(run, |cell, borders| {
                // A fan starts at a border and must get past the side before it.
                let open = borders & !(borders << 1 | borders >> 3);
                for border in sides(open).filter(|&border| self.fan(cell, border).nth(4).is_some()) {
                    cuts.extend(self.fan(cell, border).map(|(cell, corner)| (self.index(cell), corner)));
                }
            });
        }
        for (index, corner) in cuts {
            match corner {
                0 => self.souths[index] = NONE,
                3 => self.norths[index] = NONE,
                _ => (),
            }
        }
    }
}

/// The sides whose bits are set.
#[inline]
pub fn sides(borders: u8) -> impl Iterator<Item = usize> {
    (0..4).filter(move |side| borders >> side & 1 == 1)
}
