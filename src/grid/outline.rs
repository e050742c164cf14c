//! The compact result of the grid stages: sites along the borders, and the floors as runs.

use bytemuck::{Pod, Zeroable};
use glam::IVec2;

use super::borders::{FloorCell, LinkedFloors, sides};
use super::{CORNERS, HeightStep, MAX_HEIGHT, WEST};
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
    /// The height of its border's floor; above that a bit for each corner `n` that a floor has here, and [`CRAMPED`].
    pub packed: u32,
}

/// Marks a site with a floor round it that another stretch of border touches too.
pub const CRAMPED: u32 = MAX_HEIGHT << 4;

impl Site {
    #[inline]
    pub fn at(&self) -> IVec2 {
        self.position.map(i32::from).into()
    }

    pub fn height(&self) -> u32 {
        self.packed % MAX_HEIGHT
    }

    /// The floors round it: 1 at an inner corner, 2 along a straight wall, 3 at an outer corner, 4 at a wall's tip.
    pub fn floors(&self) -> u32 {
        // Counts four bits by table, since not every processor has an instruction for it.
        (0x4332_3221_3221_2110_u64 >> (self.packed % CRAMPED / MAX_HEIGHT * 4)) as u32 % 16
    }

    pub fn is_cramped(&self) -> bool {
        self.packed & CRAMPED != 0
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
    /// The site that starts the wall at its western end.
    pub west_site: u32,
}

/// Everything is in the order of the floors that it starts at: by row, column and height.
#[derive(Debug, PartialEq)]
pub struct Outline {
    pub sites: Vec<Site>,
    /// For each site, the run of the floor that has its corner `n` there, or [`NONE`].
    pub fans: Vec<[u32; 4]>,
    pub runs: Vec<Run>,
    /// Each run's steps, from west to east. The first is at its start.
    pub steps: Groups<HeightStep>,
}

/// Memory that [`outline`] reuses.
#[derive(Default)]
pub struct OutlineScratch {
    numbers: Vec<u32>,
    /// For each floor, how many separate stretches of border touch it.
    stretches: Vec<u8>,
    /// Each site with each floor round it.
    touches: Vec<[u32; 2]>,
}

/// Only notches need the sites that are [`CRAMPED`].
pub fn outline(linked: &mut LinkedFloors, marks_cramped: bool, scratch: &mut OutlineScratch) -> Outline {
    loop {
        // Spirals are rare, so they are looked for only once one has been met.
        match without_spirals(linked, marks_cramped, scratch) {
            Some(outline) => return outline,
            None => linked.cut_spirals(),
        }
    }
}

fn without_spirals(
    linked: &LinkedFloors,
    marks_cramped: bool,
    scratch: &mut OutlineScratch,
) -> Option<Outline> {
    let OutlineScratch { numbers, stretches, touches } = scratch;
    stretches.resize(linked.heights.len().max(stretches.len()), 0);
    touches.clear();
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
    let (mut sites, mut fans): (Vec<Site>, _) =
        (Vec::with_capacity(count as usize), Vec::with_capacity(count as usize));
    for (cell, borders) in edge_cells {
        let (y, height) = (linked.runs[cell.run as usize].y, linked.heights[linked.index(cell)]);
        for border in sides(borders) {
            let (mut fan, mut packed) = ([NONE; 4], height);
            for (cell, corner) in linked.fan(cell, border) {
                if std::mem::replace(&mut fan[corner], cell.run) != NONE {
                    stretches.clear();
                    return None;
                }
                packed |= MAX_HEIGHT << corner;
                if marks_cramped {
                    // A stretch has one more site than it has borders.
                    stretches[linked.index(cell)] += u8::from(corner != border);
                    touches.push([sites.len() as u32, linked.index(cell) as u32]);
                }
            }
            fans.push(fan);
            sites.push(Site {
                position: [cell.x + CORNERS[border][0], y + CORNERS[border][1]].map(|value| value as u16),
                next: linked.border_at(cell, (border + 1) % 4).map_or(NONE, number),
                packed,
            });
        }
    }
    for &[site, floor] in &*touches {
        sites[site as usize].packed |= if stretches[floor as usize] > 1 { CRAMPED } else { 0 };
    }
    touches.iter().for_each(|&[_, floor]| stretches[floor as usize] = 0);
    let runs = (0..).zip(&linked.runs).map(|(run, strip)| Run {
        start: [strip.start as u16, strip.y as u16],
        end: strip.end,
        west_site: number((FloorCell { run, x: strip.start }, WEST)),
    });
    Some(Outline { sites, fans, runs: runs.collect(), steps: steps(linked) })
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

pub fn steps(linked: &LinkedFloors) -> Groups<HeightStep> {
    let (mut starts, mut steps) = (vec![0], Vec::new());
    for run in &linked.runs {
        if let Some(height) = run.level() {
            steps.push(HeightStep { x: run.start as u16, height });
            starts.push(steps.len() as u32);
            continue;
        }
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
