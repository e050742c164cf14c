//! Clips a triangle to each column that it touches, so that nothing falls between cells.

use std::ops::Range;

use super::{Triangle, UNITS_PER_CELL};

const CELL: i32 = UNITS_PER_CELL as i32;

/// The cells that an interval enters. One with no length on a boundary belongs to the cell after it.
pub fn cells_covering(low: i32, high: i32, count: u32) -> Range<u32> {
    let [first, last] = [low, (high - 1).max(low)].map(|units| units as u32 / UNITS_PER_CELL);
    first.min(count)..(last + 1).min(count)
}

/// The value `part / whole` of the way from `from` to `to`, rounded towards `from`.
fn blend(from: i32, to: i32, part: i32, whole: i32) -> i32 {
    from + (i64::from(to - from) * i64::from(part) / i64::from(whole)) as i32
}

/// Calls `emit` with each column that the triangle touches in a row, and its lowest and highest point there.
pub fn rasterise(triangle: &Triangle, row: u32, columns: u32, mut emit: impl FnMut(u32, u32, u32)) {
    let outline = slice(triangle, row as i32 * CELL);
    let xs = outline.map(|[x, _]| x);
    let cells =
        cells_covering(xs.into_iter().fold(i32::MAX, i32::min), xs.into_iter().fold(0, i32::max), columns);
    let level = outline[0][1];
    if outline.iter().all(|&[_, z]| z == level) {
        return cells.for_each(|column| emit(column, level as u32, level as u32));
    }
    let edges: [_; 5] = std::array::from_fn(|index| {
        let (p, q) = (outline[index], outline[(index + 1) % 5]);
        if p[0] <= q[0] { (p, q) } else { (q, p) }
    });
    for column in cells {
        let (west, east) = (column as i32 * CELL, (column as i32 + 1) * CELL);
        let (mut low, mut high) = (i32::MAX, 0);
        for &([x0, z0], [x1, z1]) in edges.iter().filter(|(p, q)| p[0] <= east && q[0] >= west) {
            let entry = if x0 < west { blend(z0, z1, west - x0, x1 - x0) } else { z0 };
            let exit = if x1 > east { blend(z0, z1, east - x0, x1 - x0) } else { z1 };
            (low, high) = (low.min(entry).min(exit), high.max(entry).max(exit));
        }
        emit(column, low as u32, high as u32);
    }
}

/// The (x, z) outline of the part of a triangle in the row that starts at `south`. Corners may repeat.
fn slice(triangle: &Triangle, south: i32) -> [[i32; 2]; 5] {
    let [a, b, c] = triangle.vertices;
    let side_view = |[x, _, z]: [i32; 3]| [x, z];
    if a[1] == c[1] {
        return [a, c, b, b, b].map(side_view);
    }
    let cut =
        |p: [i32; 3], q: [i32; 3], y: i32| [0, 2].map(|axis| blend(p[axis], q[axis], y - p[1], q[1] - p[1]));
    let short_side = |y: i32| match y.cmp(&b[1]) {
        std::cmp::Ordering::Less => cut(a, b, y),
        std::cmp::Ordering::Equal => side_view(b),
        std::cmp::Ordering::Greater => cut(b, c, y),
    };
    let (low, high) = (south.max(a[1]), (south + CELL).min(c[1]));
    [cut(a, c, low), cut(a, c, high), short_side(high), short_side(b[1].clamp(low, high)), short_side(low)]
}
