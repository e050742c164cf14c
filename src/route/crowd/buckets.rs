//! Finds the bodies near a position: a grid that wraps round, filled by a counting sort at each step.
//!
//! Each size of body has its own grid, so that one giant does not make everyone look far.

use std::ops::ControlFlow;

use glam::DVec2;

use super::body::Body;

/// A bucket's side, in the radii of its grid's largest body.
const SIDE: f64 = 6.0;
/// Each grid takes radii this many powers of two apart.
const OCTAVES: u32 = 2;

#[derive(Default)]
pub struct Buckets {
    grids: Vec<SizeGrid>,
}

#[derive(Default)]
struct SizeGrid {
    size: u32,
    count: usize,
    largest: f64,
    per_cell: f64,
    /// The grid has two to this power columns, and as many rows.
    bits: u32,
    /// Where each bucket starts in `bodies`, row by row, and where the last ends.
    starts: Vec<u32>,
    bodies: Vec<Body>,
}

impl Buckets {
    pub fn fill(&mut self, bodies: &[Body], more: &[Body]) {
        let present = || bodies.iter().chain(more).filter(|body| body.is_present());
        let smallest = present().map(|body| body.radius.to_bits()).min().unwrap_or_default();
        // The bits of a float go up by this much each time that it doubles.
        let size_of = |body: &Body| (body.radius.to_bits() - smallest) / (OCTAVES << 23);
        self.grids.iter_mut().for_each(|grid| (grid.count, grid.largest) = (0, 0.0));
        for body in present() {
            let size = size_of(body);
            let index = self.grids.iter().position(|grid| grid.size == size).unwrap_or_else(|| {
                self.grids.push(SizeGrid { size, ..SizeGrid::default() });
                self.grids.len() - 1
            });
            let grid = &mut self.grids[index];
            (grid.count, grid.largest) = (grid.count + 1, grid.largest.max(body.radius.into()));
        }
        self.grids.retain(|grid| grid.count > 0);
        for grid in &mut self.grids {
            let size = grid.size;
            grid.fill(present().filter(|body| size_of(body) == size));
        }
    }

    /// Visits each body whose edge is within `reach` of a position in plan view, with its squared distance.
    #[inline]
    pub fn visit<'a>(
        &'a self,
        position: DVec2,
        reach: f64,
        mut visit: impl FnMut(&'a Body, f64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for grid in &self.grids {
            let (low, high) = (
                grid.bucket(position - (reach + grid.largest)),
                grid.bucket(position + (reach + grid.largest)),
            );
            let side = 1 << grid.bits;
            let [columns, rows] = [0, 1].map(|axis| (high[axis] - low[axis] + 1).min(side) as usize);
            let (first, side) = ((low[0] & (side - 1)) as usize, side as usize);
            let wrapped = (first + columns).saturating_sub(side);
            for row in 0..rows {
                let starts = &grid.starts[grid.index([0, low[1] + row as i64])..];
                for [from, to] in [[first, first + columns - wrapped], [0, wrapped]]
                    .into_iter()
                    .take(1 + usize::from(wrapped > 0))
                {
                    for body in &grid.bodies[starts[from] as usize..starts[to] as usize] {
                        let (squared, limit) =
                            (body.position.distance_squared(position), reach + f64::from(body.radius));
                        if squared < limit * limit {
                            visit(body, squared)?;
                        }
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}

impl SizeGrid {
    fn fill<'a>(&mut self, bodies: impl Iterator<Item = &'a Body> + Clone) {
        self.per_cell = 1.0 / (SIDE * self.largest);
        self.bits = (2 * self.count).next_power_of_two().ilog2().div_ceil(2);
        self.starts.clear();
        self.starts.resize((1 << (2 * self.bits)) + 1, 0);
        for body in bodies.clone() {
            let index = self.index(self.bucket(body.position));
            self.starts[index] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.bodies.resize(self.count, Body::default());
        for body in bodies {
            let index = self.index(self.bucket(body.position));
            self.starts[index] -= 1;
            self.bodies[self.starts[index] as usize] = *body;
        }
    }

    /// Casting rounds towards zero, which only makes the buckets there wider.
    #[inline]
    fn bucket(&self, position: DVec2) -> [i64; 2] {
        (position * self.per_cell).to_array().map(|along| i64::from(along as i32))
    }

    #[inline]
    fn index(&self, bucket: [i64; 2]) -> usize {
        let [column, row] = bucket.map(|along| along as usize & ((1 << self.bits) - 1));
        row << self.bits | column
    }
}
