//! Stage 2: links between neighbouring floors. Every side without one is a border.
//!
//! Floors are kept run by run, so links to the east and west need no memory and those between
//! rows are found by comparing slices.

use std::ops::Range;

use super::heightfield::SpanTop;
use super::{AgentLimits, EAST, MAX_HEIGHT, NORTH, SOUTH, WEST};
use crate::base::NONE;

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
}

impl RunCells {
    fn new(y: u32, columns: Range<u32>, offset: u32) -> Self {
        Self { y, start: columns.start, end: columns.end, offset, heights: [0, MAX_HEIGHT] }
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
    /// The run of each floor of the row being added.
    owners: Vec<u32>,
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

    /// Adds the row north of the last one, given by column and then from the bottom up.
    pub fn add_row(&mut self, y: u32, floors: &[SpanTop], agent: AgentLimits) {
        let (first_run, first_floor) = (self.runs.len(), self.heights.len());
        if floors.windows(2).all(|pair| pair[0].x != pair[1].x) {
            self.add_single_storey(y, floors, agent);
        } else {
            self.add_storeys(y, floors, agent);
        }
        self.souths.resize(first_floor + floors.len(), NONE);
        self.norths.resize(first_floor + floors.len(), NONE);
        let row = first_run as u32..self.runs.len() as u32;
        let south = std::mem::replace(&mut self.last_row, row.clone());
        self.link_rows([south, row], agent);
    }

    fn add_single_storey(&mut self, y: u32, floors: &[SpanTop], agent: AgentLimits) {
        let mut offset = self.heights.len() as u32;
        for run in floors
            .chunk_by(|a, b| a.x + 1 == b.x && joins([a.height, a.ceiling], [b.height, b.ceiling], agent))
        {
            self.runs.push(RunCells::new(y, run[0].x..run[0].x + run.len() as u32, offset));
            offset += run.len() as u32;
        }
        self.heights.extend(floors.iter().map(|floor| floor.height));
        self.ceilings.extend(floors.iter().map(|floor| floor.ceiling));
    }

    fn add_storeys(&mut self, y: u32, floors: &[SpanTop], agent: AgentLimits) {
        let first_run = self.runs.len();
        self.owners.clear();
        let mut west = 0;
        for (index, floor) in floors.iter().enumerate() {
            let leads_here = |other: &SpanTop| {
                other.x + 1 == floor.x
                    && joins([other.height, other.ceiling], [floor.height, floor.ceiling], agent)
            };
            // Most floors follow on from the one after the last floor's own.
            let joined = if leads_here(&floors[west]) {
                Some(west)
            } else {
                let near = floors[..index].iter().rev().take_while(|other| other.x + 1 >= floor.x);
                near.zip((0..index).rev()).find(|(other, _)| leads_here(other)).map(|(_, other)| other)
            };
            west = joined.map_or(west, |other| other + 1);
            let run = joined.map_or(self.runs.len() as u32, |other| self.owners[other]);
            match self.runs.get_mut(run as usize) {
                Some(run) => run.end += 1,
                None => self.runs.push(RunCells::new(y, floor.x..floor.x + 1, 0)),
            }
            self.owners.push(run);
        }
        let mut offset = self.heights.len() as u32;
        for run in &mut self.runs[first_run..] {
            run.offset = offset;
            offset += run.end - run.start;
        }
        self.heights.resize(offset as usize, 0);
        self.ceilings.resize(offset as usize, 0);
        for (floor, &run) in floors.iter().zip(&self.owners) {
            let index = self.runs[run as usize].index(floor.x);
            (self.heights[index], self.ceilings[index]) = (floor.height, floor.ceiling);
        }
        for run in &mut self.runs[first_run..] {
            let heights = self.heights[run.indices()].iter().copied();
            run.heights = [heights.clone().fold(MAX_HEIGHT, u32::min), heights.fold(0, u32::max)];
        }
    }

    /// Sweeps two rows of runs from west to east, linking each pair that overlaps.
    fn link_rows(&mut self, mut rows: [Range<u32>; 2], agent: AgentLimits) {
        let mut open: [Vec<u32>; 2] = Default::default();
        loop {
            let starts =
                rows.clone().map(|mut row| row.next().map_or(NONE, |run| self.runs[run as usize].start));
            let row = usize::from(starts[1] < starts[0]);
            let Some(run) = rows[row].next() else { return };
            open[1 - row].retain(|&other| self.runs[other as usize].end > starts[row]);
            open[1 - row].iter().for_each(|&other| self.link_runs(run.min(other), run.max(other), agent));
            open[row].push(run);
        }
    }

    fn link_runs(&mut self, south: u32, north: u32, agent: AgentLimits) {
        let [below, above] = [south, north].map(|run| self.runs[run as usize]);
        if below.heights[0] > above.heights[1] + agent.climb
            || above.heights[0] > below.heights[1] + agent.climb
        {
            return;
        }
        let (start, end) = (below.start.max(above.start), below.end.min(above.end));
        let [below, above] = [below, above].map(|run| run.index(start)..run.index(end));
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
        let links = self.souths[strip.indices()].iter().zip(&self.norths[strip.indices()]);
        for (x, (&south, &north)) in (strip.start..).zip(links) {
            if south == NONE || north == NONE || x == strip.start || x + 1 == strip.end {
                let bit = |is_border: bool, side: usize| u8::from(is_border) << side;
                let along = bit(south == NONE, SOUTH) | bit(north == NONE, NORTH);
                visit(
                    FloorCell { run, x },
                    along | bit(x + 1 == strip.end, EAST) | bit(x == strip.start, WEST),
                );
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
        // That takes two floors in one column.
        if self.runs.windows(2).all(|pair| pair[0].y != pair[1].y || pair[0].end <= pair[1].start) {
            return;
        }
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
