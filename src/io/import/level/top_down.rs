//! An editor's map seen from above, as free and blocked cells.

use glam::DVec2;

use super::shapes::EditorMap;
use crate::base::geom::bounds;
use crate::io::import::raster::check_pixels;
use crate::values::error::{Error, Result};
use crate::values::scene::{Occupancy, Placement};
use crate::worlds::platformer::level::{Material, Polygon};

/// A shape must reach this far into a cell to block it, which is further than rounding moves one.
const SLIVER: f64 = 1e-6;
/// Where shapes do not follow a grid, a tile is about this many cells across.
const CELLS_PER_TILE: u32 = 16;
/// The most cells that may be visited, counting each once for every shape whose box covers it.
const MAX_WORK: f64 = 1e10;

/// Every cell that a solid or a hazard reaches into is blocked, and so is all that lies between levels.
pub fn occupancy(map: &EditorMap, cell: Option<f64>, notes: &mut Vec<String>) -> Result<Occupancy> {
    let blocks = |material| matches!(material, Material::Solid | Material::Hazard);
    // A level keeps y up.
    let flip = |point: DVec2| point.with_y(-point.y);
    let polygons = map.level.polygons.iter().filter(|polygon| blocks(polygon.material));
    let mut polygons: Vec<Polygon> = polygons
        .map(|it| Polygon { corners: it.corners.iter().copied().map(flip).collect(), ..*it })
        .collect();
    let lines = map.level.segments.iter().filter(|segment| blocks(segment.material));
    polygons
        .extend(lines.map(|line| Polygon { corners: line.ends.map(flip).into(), material: line.material }));

    let [low, high] = bounds(map.extents.iter().flatten().copied());
    if !(high - low).cmpgt(DVec2::ZERO).all() {
        return Err(Error::invalid("the map has no width or no height"));
    }
    let cell = cell.unwrap_or_else(|| {
        let cell = choose_cell(map, &polygons, low);
        notes.push(format!(
            "Positions are in the map's pixels, and a cell is {cell} of them; --cell sets it."
        ));
        cell
    });
    // A part of a cell at the far edges is left out, so that no floor lies outside the map.
    let size = ((high - low) / cell + SLIVER).as_uvec2().into();
    check_pixels(size).map_err(|cause| Error::invalid(format!("with --cell {cell}, {cause}")))?;
    let in_cells = |point: DVec2| (point - low) / cell;
    polygons
        .iter_mut()
        .flat_map(|polygon| &mut polygon.corners)
        .for_each(|corner| *corner = in_cells(*corner));
    let extents: Vec<[DVec2; 2]> = map.extents.iter().map(|extent| extent.map(in_cells)).collect();
    check_work(size, &extents, &polygons)?;

    let mut canvas = CellCanvas { size, free: vec![false; size[0] as usize * size[1] as usize] };
    // Levels may meet part of the way through a cell, so the cell's middle decides.
    for [low, high] in extents.iter().map(|extent| extent.map(DVec2::round)) {
        canvas.rows(low.y, high.y).for_each(|row| canvas.paint(row, [low.x, high.x], true));
    }
    polygons.iter().for_each(|polygon| canvas.block(polygon));
    Occupancy::new(size, canvas.free, Some(Placement { cell, origin: low, yaw: 0.0, y_is_down: true }))
}

/// The largest cell that fits every tile and box exactly, unless that is finer than slanted shapes get.
fn choose_cell(map: &EditorMap, polygons: &[Polygon], origin: DVec2) -> f64 {
    fn common_divisor(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { common_divisor(b, a % b) }
    }
    let fine = (map.tile_sides.iter().min().unwrap_or(&1) / CELLS_PER_TILE).max(1);
    let is_boxy =
        |polygon: &Polygon| polygon.corners.len() > 2 && polygon.sides().all(|[a, b]| a.cmpeq(b).any());
    let points = map.extents.iter().flatten().chain(polygons.iter().flat_map(|polygon| &polygon.corners));
    let sides = map.tile_sides.iter().map(|&side| f64::from(side));
    let mut lengths = points.flat_map(|&point| (point - origin).abs().to_array()).chain(sides);
    let exact = lengths.try_fold(0, |divisor, length| {
        (length.fract() == 0.0).then(|| common_divisor(divisor, length as u64))
    });
    exact.filter(|_| polygons.iter().all(is_boxy)).unwrap_or(0).max(fine.into()) as f64
}

fn check_work([columns, rows]: [u32; 2], extents: &[[DVec2; 2]], polygons: &[Polygon]) -> Result<()> {
    let cost = |[low, high]: [DVec2; 2], sides: usize| {
        let span = (high - low + 1.0).clamp(DVec2::ZERO, DVec2::new(columns.into(), rows.into()));
        span.y * (span.x + 4.0 * sides as f64)
    };
    let shapes = polygons.iter().map(|it| cost(bounds(it.corners.iter().copied()), it.corners.len()));
    if shapes.chain(extents.iter().map(|&extent| cost(extent, 0))).sum::<f64>() > MAX_WORK {
        return Err(Error::invalid(format!(
            "the shapes cover more than the limit of {MAX_WORK:e} cells; use a larger --cell"
        )));
    }
    Ok(())
}

struct CellCanvas {
    size: [u32; 2],
    free: Vec<bool>,
}

/// The cells that an interval reaches into, of a count.
fn cells_within([low, high]: [f64; 2], count: u32) -> std::ops::Range<usize> {
    let [start, end] =
        [(low + SLIVER).floor(), (high - SLIVER).ceil()].map(|at| (at as usize).min(count as usize));
    start..end.max(start)
}

impl CellCanvas {
    fn rows(&self, low: f64, high: f64) -> std::ops::Range<usize> {
        cells_within([low, high], self.size[1])
    }

    fn paint(&mut self, row: usize, span: [f64; 2], is_free: bool) {
        self.free[row * self.size[0] as usize..][cells_within(span, self.size[0])].fill(is_free);
    }

    fn block(&mut self, polygon: &Polygon) {
        let [low, high] = bounds(polygon.corners.iter().copied());
        for row in self.rows(low.y, high.y) {
            let mut crossings: Vec<f64> = polygon.crossings(row as f64 + 0.5).collect();
            crossings.sort_unstable_by(f64::total_cmp);
            crossings.as_chunks().0.iter().for_each(|&span| self.paint(row, span, false));
        }
        // A line along the side of a cell reaches into none, so it is moved into the next.
        let is_line = polygon.corners.len() == 2 || low.cmpeq(high).any();
        for [a, b] in polygon.sides() {
            let nudge = DVec2::select(
                a.cmpeq(b),
                DVec2::splat(if is_line { 4.0 * SLIVER } else { 0.0 }),
                DVec2::ZERO,
            );
            self.block_side([a + nudge, b + nudge]);
        }
    }

    fn block_side(&mut self, [a, b]: [DVec2; 2]) {
        let (low, high) = (a.min(b), a.max(b));
        for row in self.rows(low.y, high.y) {
            let x_at = |y: f64| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y)).clamp(0.0, 1.0);
            let [one, other] = if a.y == b.y { [a.x, b.x] } else { [row as f64, row as f64 + 1.0].map(x_at) };
            self.paint(row, [one.min(other), one.max(other)], false);
        }
    }
}
