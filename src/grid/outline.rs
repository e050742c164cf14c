//! The compact result of the grid stages: sites along the borders, and the floors as runs.

use bytemuck::{Pod, Zeroable};

use super::borders::{FloorCell, LinkedFloors, sides};
use super::{CORNERS, MAX_HEIGHT, WEST};
use crate::base::NONE;
use crate::base::groups::Groups;

/// A cell corner on a border, together with the fan of linked floors round it.
/// The top and the foot of a cliff are different sites.
///
/// Exactly one border starts at each site, and sites are numbered in the order of those borders.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Site {
    pub position: [u16; 2],
    /// The site at the other end of its border.
    pub next: u32,
    /// The height of its border's floor, and above that a bit for each corner `n` that a floor has here.
    pub packed: u32,
}

impl Site {
    pub fn height(&self) -> u32 {
        self.packed % MAX_HEIGHT
    }

    pub fn has_floor(&self, corner: usize) -> bool {
        self.packed & (MAX_HEIGHT << corner) != 0
    }
}

/// Floors linked from west to east, from one border to the next.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Run {
    /// The column and row of its first floor.
    pub start: [u16; 2],
    /// The column after its last floor.
    pub end: u32,
    /// The site where its western border starts.
    pub west_site: u32,
}

/// The column at which a run takes a height. Files hold these as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, packed(2))]
pub struct HeightStep {
    pub x: u16,
    pub height: u32,
}

/// Everything is in the order of the floors that it starts at: by row, column and height.
#[derive(Debug, PartialEq)]
pub struct Outline {
    pub sites: Vec<Site>,
    /// For each site, the run of the floor that has its corner `n` there, or [`NONE`].
    /// A GPU bake reads these back only when it needs them.
    pub fans: Vec<[u32; 4]>,
    pub runs: Vec<Run>,
    /// Each run's steps, from west to east. The first is at its start.
    pub steps: Groups<HeightStep>,
}

/// `numbers` is scratch memory.
pub fn outline(linked: &LinkedFloors, numbers: &mut Vec<u32>) -> Outline {
    let edge_cells = edge_cells(linked);
    // Each such floor's first site, above the bits of its borders.
    numbers.resize(linked.heights.len().max(numbers.len()), 0);
    let mut count = 0;
    for &(cell, borders) in &edge_cells {
        numbers[linked.index(cell)] = count << 4 | u32::from(borders);
        count += borders.count_ones();
    }
    let number = |(cell, side): (FloorCell, usize)| {
        let number = numbers[linked.index(cell)];
        (number >> 4) + (number % (1 << side)).count_ones()
    };
    let (mut sites, mut fans) = (Vec::with_capacity(count as usize), Vec::with_capacity(count as usize));
    for (cell, borders) in edge_cells {
        let (y, height) = (linked.runs[cell.run as usize].y, linked.heights[linked.index(cell)]);
        for border in sides(borders) {
            let (mut fan, mut packed) = ([NONE; 4], height);
            for (cell, corner) in linked.fan(cell, border) {
                fan[corner] = cell.run;
                packed |= MAX_HEIGHT << corner;
            }
            fans.push(fan);
            sites.push(Site {
                position: [cell.x + CORNERS[border][0], y + CORNERS[border][1]].map(|value| value as u16),
                next: linked.border_at(cell, (border + 1) % 4).map_or(NONE, number),
                packed,
            });
        }
    }
    let runs = (0..).zip(&linked.runs).map(|(run, strip)| Run {
        start: [strip.start as u16, strip.y as u16],
        end: strip.end,
        west_site: number((FloorCell { run, x: strip.start }, WEST)),
    });
    Outline { sites, fans, runs: runs.collect(), steps: steps(linked) }
}

/// The floors that have borders, by row, column and height.
fn edge_cells(linked: &LinkedFloors) -> Vec<(FloorCell, u8)> {
    let (mut cells, mut first) = (Vec::new(), 0);
    for row in linked.runs.chunk_by(|a, b| a.y == b.y) {
        let (start, end) = (cells.len(), first + row.len() as u32);
        (first..end)
            .for_each(|run| linked.for_each_edge_cell(run, |cell, borders| cells.push((cell, borders))));
        if row.windows(2).any(|pair| pair[0].end > pair[1].start) {
            cells[start..].sort_by(|(a, _), (b, _)| {
                a.x.cmp(&b.x)
                    .then_with(|| linked.heights[linked.index(*a)].cmp(&linked.heights[linked.index(*b)]))
            });
        }
        first = end;
    }
    cells
}

fn steps(linked: &LinkedFloors) -> Groups<HeightStep> {
    let (mut starts, mut steps) = (vec![0], Vec::new());
    for run in &linked.runs {
        let mut level = NONE;
        for (x, &height) in (run.start..).zip(&linked.heights[run.indices()]) {
            if std::mem::replace(&mut level, height) != height {
                steps.push(HeightStep { x: x as u16, height });
            }
        }
        starts.push(steps.len() as u32);
    }
    Groups::from_parts(starts, steps)
}
