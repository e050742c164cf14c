//! The compact result of the field stages: sites along the borders, and the floors as runs.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::borders::{BORDER, Cell, Linked};
use super::{CORNERS, EAST, WEST};
use crate::search::NONE;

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
    /// The height of its border's floor.
    pub height: u32,
    /// The run of the floor that has its corner `n` here, or [`NONE`].
    pub runs: [u32; 4],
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

/// Where a run takes a new height. Every run starts with one.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Level {
    pub run: u32,
    pub x: u32,
    pub height: u32,
}

/// Everything is in the order of the floors that it starts at: by row, column and height.
#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub sites: Vec<Site>,
    pub runs: Vec<Run>,
    pub levels: Vec<Level>,
}

/// One row's share of the outline, numbered from the start of the row.
struct RowOutline {
    /// Each site's floor and border.
    borders: Vec<(Cell, usize)>,
    runs: Vec<Run>,
    levels: Vec<Level>,
    /// For each floor, its first site and its run.
    numbers: Vec<[u32; 2]>,
}

pub fn outline(linked: &Linked) -> Outline {
    let rows: Vec<RowOutline> = (0..linked.size[1]).into_par_iter().map(|y| outline_row(linked, y)).collect();
    let mut firsts = vec![[0, 0]];
    for row in &rows {
        let [site, run] = firsts[firsts.len() - 1];
        firsts.push([site + row.borders.len() as u32, run + row.runs.len() as u32]);
    }
    let number = |cell: Cell, kind: usize| {
        firsts[cell.y as usize][kind] + rows[cell.y as usize].numbers[cell.index as usize][kind]
    };
    let site = |&(cell, border): &(Cell, usize)| {
        let mut runs = [NONE; 4];
        linked.fan(cell, border).for_each(|(cell, corner)| runs[corner] = number(cell, 1));
        let next = linked.border_at(cell, (border + 1) % 4);
        Site {
            position: [cell.x + CORNERS[border][0], cell.y + CORNERS[border][1]].map(|value| value as u16),
            next: next
                .map_or(NONE, |(cell, side)| number(cell, 0) + borders_before(linked.links(cell), side)),
            height: linked.height(cell),
            runs,
        }
    };
    let mut outline = Outline {
        sites: rows.par_iter().flat_map_iter(|row| row.borders.iter().map(site)).collect(),
        ..Outline::default()
    };
    for (row, &[first_site, first_run]) in rows.iter().zip(&firsts) {
        outline.runs.extend(row.runs.iter().map(|&run| Run { west_site: first_site + run.west_site, ..run }));
        outline.levels.extend(row.levels.iter().map(|&level| Level { run: first_run + level.run, ..level }));
    }
    outline
}

pub fn borders_before(links: [u8; 4], side: usize) -> u32 {
    links[..side].iter().filter(|&&link| link == BORDER).count() as u32
}

fn outline_row(linked: &Linked, y: u32) -> RowOutline {
    let floors = &linked.rows[y as usize];
    let numbers = Vec::with_capacity(floors.floors.len());
    let mut row = RowOutline { borders: Vec::new(), runs: Vec::new(), levels: Vec::new(), numbers };
    linked.for_each_in_row(y, |cell, links| {
        let (first_site, height) = (row.borders.len() as u32, floors.floors[cell.index as usize].height);
        let west = (links[WEST] != BORDER)
            .then(|| floors.starts[cell.x as usize - 1] as usize + usize::from(links[WEST]));
        let run = west.map_or(row.runs.len() as u32, |west| row.numbers[west][1]);
        row.numbers.push([first_site, run]);
        if west.is_none_or(|west| floors.floors[west].height != height) {
            row.levels.push(Level { run, x: cell.x, height });
        }
        if !links.contains(&BORDER) {
            return;
        }
        row.borders.extend((0..4).filter(|&side| links[side] == BORDER).map(|side| (cell, side)));
        if west.is_none() {
            row.runs.push(Run {
                start: [cell.x as u16, y as u16],
                end: 0,
                west_site: first_site + borders_before(links, WEST),
            });
        }
        if links[EAST] == BORDER {
            row.runs[run as usize].end = cell.x + 1;
        }
    });
    row
}
