//! Stage 1: the solid spans in each column, and the floors on top of them.

use rayon::prelude::*;

use super::raster::rasterise;
use super::{Body, MAX_STOREYS, Matter, NO_FLOOR, Triangle, Volume, too_many_storeys};
use crate::error::Result;
use crate::search::NONE;

/// The rows that one task rasterises.
const ROWS_PER_TASK: u32 = 16;

/// The walkable top of a span, and the underside of the next span up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floor {
    pub height: u32,
    pub ceiling: u32,
}

/// The floors of one row of columns, by column and then from the bottom up.
pub struct Row {
    /// Where each column's floors start, and where the last one's end.
    pub starts: Vec<u32>,
    pub floors: Vec<Floor>,
}

impl Row {
    fn new(columns: u32, mut fill: impl FnMut(u32, &mut Vec<Floor>)) -> Self {
        let mut row = Self {
            starts: Vec::with_capacity(columns as usize + 1),
            floors: Vec::with_capacity(columns as usize),
        };
        row.starts.push(0);
        for column in 0..columns {
            fill(column, &mut row.floors);
            row.starts.push(row.floors.len() as u32);
        }
        row
    }

    pub fn column(&self, x: u32) -> &[Floor] {
        &self.floors[self.starts[x as usize] as usize..self.starts[x as usize + 1] as usize]
    }
}

pub fn heightfield(volume: &Volume) -> Result<Vec<Row>> {
    let rows: Vec<Row> = match &volume.matter {
        Matter::Terrain(heights) => {
            (0..volume.size[1]).into_par_iter().map(|y| terrain_row(volume, heights, y)).collect()
        }
        Matter::Triangles(triangles) => mesh_rows(volume, triangles),
    };
    let overfull = |row: &Row| row.starts.windows(2).any(|pair| (pair[1] - pair[0]) as usize > MAX_STOREYS);
    if rows.par_iter().any(overfull) { Err(too_many_storeys()) } else { Ok(rows) }
}

fn terrain_row(volume: &Volume, heights: &[u32], y: u32) -> Row {
    let [columns, rows] = volume.size;
    let at = |x: u32, y: u32| {
        if x < columns && y < rows { heights[y as usize * columns as usize + x as usize] } else { NO_FLOOR }
    };
    Row::new(columns, |x, floors| {
        let height = at(x, y);
        if height == NO_FLOOR {
            return;
        }
        let along_x = gradient(at(x.wrapping_sub(1), y), height, at(x + 1, y));
        let along_y = gradient(at(x, y.wrapping_sub(1)), height, at(x, y + 1));
        if along_x * along_x + along_y * along_y <= volume.body.rise * volume.body.rise {
            floors.push(Floor { height, ceiling: NONE });
        }
    })
}

/// The lesser rise on either side of a cell, so that the brink and the foot of a cliff are both flat.
fn gradient(before: u32, here: u32, after: u32) -> u32 {
    let steady = before != NO_FLOOR && after != NO_FLOOR && (before < here) == (here < after);
    if steady { before.abs_diff(here).min(here.abs_diff(after)).min(1 << 15) } else { 0 }
}

fn mesh_rows<'a>(volume: &Volume, triangles: &'a [Triangle]) -> Vec<Row> {
    let [columns, rows] = volume.size;
    let mut tasks: Vec<Vec<&Triangle>> = vec![Vec::new(); rows.div_ceil(ROWS_PER_TASK) as usize];
    for triangle in triangles {
        let covered = triangle.cells(1, volume.size);
        for task in covered.start / ROWS_PER_TASK..covered.end.div_ceil(ROWS_PER_TASK) {
            tasks[task as usize].push(triangle);
        }
    }
    let rasterise_task = |(task, triangles): (usize, Vec<&'a Triangle>)| {
        let first = task as u32 * ROWS_PER_TASK;
        let mut spans = Spans { lowest: Vec::new(), pool: Vec::new(), body: volume.body };
        (first..rows.min(first + ROWS_PER_TASK)).map(move |y| {
            spans.restart(columns);
            for triangle in triangles.iter().filter(|triangle| triangle.cells(1, volume.size).contains(&y)) {
                rasterise(triangle, y, columns, |x, low, high| {
                    spans.add(x, Span { low, high, tread: high * triangle.walkable, above: NONE });
                });
            }
            Row::new(columns, |x, floors| spans.list_floors(x, floors))
        })
    };
    tasks.into_par_iter().enumerate().flat_map_iter(rasterise_task).collect()
}

/// Solid matter, together with any gaps in it that are too low to stand in.
#[derive(Clone, Copy)]
struct Span {
    low: u32,
    high: u32,
    /// The highest walkable surface in it.
    tread: u32,
    above: u32,
}

/// One row's spans, as a sorted list per column.
struct Spans {
    lowest: Vec<u32>,
    pool: Vec<Span>,
    body: Body,
}

impl Spans {
    fn restart(&mut self, columns: u32) {
        self.lowest.clear();
        self.lowest.resize(columns as usize, NONE);
        self.pool.clear();
    }

    fn add(&mut self, x: u32, mut span: Span) {
        let (mut below, mut next, mut slot) = (NONE, self.lowest[x as usize], self.pool.len());
        while let Some(&other) = self.pool.get(next as usize) {
            if other.low >= span.high + self.body.headroom {
                break;
            }
            if span.low >= other.high + self.body.headroom {
                below = next;
            } else {
                span = Span {
                    low: span.low.min(other.low),
                    high: span.high.max(other.high),
                    tread: span.tread.max(other.tread),
                    ..span
                };
                slot = next as usize;
            }
            next = other.above;
        }
        span.above = next;
        match self.pool.get_mut(slot) {
            Some(merged) => *merged = span,
            None => self.pool.push(span),
        }
        match self.pool.get_mut(below as usize) {
            Some(below) => below.above = slot as u32,
            None => self.lowest[x as usize] = slot as u32,
        }
    }

    fn list_floors(&self, x: u32, floors: &mut Vec<Floor>) {
        let mut next = self.pool.get(self.lowest[x as usize] as usize);
        while let Some(span) = next {
            next = self.pool.get(span.above as usize);
            if span.tread != NO_FLOOR && span.high - span.tread <= self.body.step {
                floors.push(Floor { height: span.high, ceiling: next.map_or(NONE, |above| above.low) });
            }
        }
    }
}
