//! Stage 2: links between neighbouring floors. Every side without one is a border.

use rayon::prelude::*;

use super::heightfield::{Floor, Row};
use super::{ACROSS, Body, NORTH, SOUTH, Volume};

/// In place of a link.
pub const BORDER: u8 = u8::MAX;

/// A floor, by its column and its index in its row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub x: u32,
    pub y: u32,
    pub index: u32,
}

/// Floors and the links between them.
pub struct Linked {
    pub size: [u32; 2],
    pub rows: Vec<Row>,
    /// For each floor and side, which of the next column's floors it leads to, counting from the bottom.
    pub links: Vec<Vec<[u8; 4]>>,
}

impl Linked {
    pub fn links(&self, cell: Cell) -> [u8; 4] {
        self.links[cell.y as usize][cell.index as usize]
    }

    pub fn height(&self, cell: Cell) -> u32 {
        self.rows[cell.y as usize].floors[cell.index as usize].height
    }

    pub fn across(&self, cell: Cell, side: usize) -> Option<Cell> {
        let storey = Some(self.links(cell)[side]).filter(|&storey| storey != BORDER)?;
        let (x, y) =
            (cell.x.wrapping_add_signed(ACROSS[side][0]), cell.y.wrapping_add_signed(ACROSS[side][1]));
        Some(Cell { x, y, index: self.rows[y as usize].starts[x as usize] + u32::from(storey) })
    }

    /// Visits a row's floors in order.
    #[inline]
    pub fn for_each_in_row(&self, y: u32, mut visit: impl FnMut(Cell, [u8; 4])) {
        let links = &self.links[y as usize];
        for (x, bounds) in (0..).zip(self.rows[y as usize].starts.windows(2)) {
            (bounds[0]..bounds[1]).for_each(|index| visit(Cell { x, y, index }, links[index as usize]));
        }
    }

    /// The floors round the site where a border starts, counter-clockwise, each with its corner that lies there.
    pub fn fan(&self, cell: Cell, border: usize) -> impl Iterator<Item = (Cell, usize)> + '_ {
        std::iter::successors(Some((cell, border)), |&(cell, corner)| {
            Some((self.across(cell, (corner + 3) % 4)?, (corner + 1) % 4))
        })
    }

    /// The border that starts at a floor's corner, unless the corner is surrounded by floor.
    pub fn border_at(&self, mut cell: Cell, mut corner: usize) -> Option<(Cell, usize)> {
        for _ in 0..4 {
            let Some(next) = self.across(cell, corner) else { return Some((cell, corner)) };
            (cell, corner) = (next, (corner + 3) % 4);
        }
        None
    }
}

pub fn borders(volume: &Volume, rows: Vec<Row>) -> Linked {
    let links = (0..volume.size[1]).into_par_iter().map(|y| link_row(volume, &rows, y)).collect();
    let mut linked = Linked { size: volume.size, rows, links };
    cut_spirals(&mut linked);
    linked
}

fn link_row(volume: &Volume, rows: &[Row], y: u32) -> Vec<[u8; 4]> {
    let row = &rows[y as usize];
    let [south, north] = [y.wrapping_sub(1), y + 1].map(|y| rows.get(y as usize));
    let mut links = Vec::with_capacity(row.floors.len());
    for x in 0..volume.size[0] {
        for &floor in row.column(x) {
            let to = |row: Option<&Row>, x: u32| {
                row.filter(|_| x < volume.size[0])
                    .map_or(BORDER, |row| link(floor, row.column(x), volume.body))
            };
            links.push([to(south, x), to(Some(row), x + 1), to(north, x), to(Some(row), x.wrapping_sub(1))]);
        }
    }
    links
}

/// At most one floor of a column qualifies, because the headroom is more than the climb.
fn link(from: Floor, column: &[Floor], body: Body) -> u8 {
    let joins = |to: &Floor| {
        from.height.abs_diff(to.height) <= body.climb
            && from.ceiling.min(to.ceiling) >= from.height.max(to.height) + body.headroom
    };
    column.iter().position(joins).map_or(BORDER, |storey| storey as u8)
}

/// Where floors wind more than once round a single corner, cuts the links east of it.
/// Every site then has at most a full circle of floor, so a direction from it names one storey.
fn cut_spirals(linked: &mut Linked) {
    let cuts_in_row = |y: u32| {
        let mut cuts = Vec::new();
        linked.for_each_in_row(y, |cell, links| {
            for border in (0..4).filter(|&side| links[side] == BORDER) {
                if linked.fan(cell, border).nth(4).is_some() {
                    cuts.extend(
                        linked
                            .fan(cell, border)
                            .filter(|&(_, corner)| corner == SOUTH || corner == NORTH + 1),
                    );
                }
            }
        });
        cuts
    };
    let cuts: Vec<(Cell, usize)> = (0..linked.size[1]).into_par_iter().flat_map_iter(cuts_in_row).collect();
    for (cell, corner) in cuts {
        linked.links[cell.y as usize][cell.index as usize][if corner == SOUTH { SOUTH } else { NORTH }] =
            BORDER;
    }
}
