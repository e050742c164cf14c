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

/// The lowest and highest points of one triangle in the columns of one row.
#[derive(Default)]
pub struct Profile(Vec<[i32; 2]>);

impl Profile {
    /// Calls `emit` with each column that the triangle touches in a row, and its lowest and highest point there.
    #[inline]
    pub fn rasterise(
        &mut self,
        triangle: &Triangle,
        row: u32,
        columns: u32,
        mut emit: impl FnMut(u32, u32, u32),
    ) {
        let [[.., a], [.., b], [.., c]] = triangle.vertices;
        let (a, b, c) = (a as u32, b as u32, c as u32);
        let outline = slice(triangle, row as i32 * CELL);
        let xs = outline.map(|[x, _]| x);
        let cells = cells_covering(
            xs.into_iter().fold(i32::MAX, i32::min),
            xs.into_iter().fold(0, i32::max),
            columns,
        );
        if a == b && b == c {
            return cells.for_each(|column| emit(column, a.min(triangle.base), a));
        }
        self.0.clear();
        self.0.resize(cells.len(), [triangle.base as i32, 0]);
        for index in 0..5 {
            let (p, q) = (outline[index], outline[(index + 1) % 5]);
            self.include(p, cells.start);
            self.include_crossings(if p[0] <= q[0] { [p, q] } else { [q, p] }, cells.start);
        }
        cells.zip(&self.0).for_each(|(column, &[low, high])| emit(column, low as u32, high as u32));
    }

    /// Widens the range of the column at an offset from the first, if the triangle covers it.
    #[inline]
    fn widen(&mut self, offset: i32, z: i32) {
        if let Some([low, high]) = self.0.get_mut(offset as usize) {
            (*low, *high) = (z.min(*low), z.max(*high));
        }
    }

    /// A corner on a boundary counts for the columns on both sides.
    fn include(&mut self, [x, z]: [i32; 2], first: u32) {
        self.widen(x / CELL - first as i32, z);
        self.widen((x - 1).div_euclid(CELL) - first as i32, z);
    }

    /// Includes the points where an edge crosses from column to column: `blend`'s values, with no division each.
    fn include_crossings(&mut self, [[x0, z0], [x1, z1]]: [[i32; 2]; 2], first: u32) {
        let boundaries = x0 / CELL + 1..(x1 + CELL - 1) / CELL;
        if boundaries.is_empty() {
            return;
        }
        let (whole, sign) = (i64::from(x1 - x0), i64::from((z1 - z0).signum()));
        let divide = |part: i32| {
            let product = i64::from((z1 - z0).abs()) * i64::from(part);
            (product / whole, product % whole)
        };
        let ((mut risen, mut remainder), (rise, excess)) =
            (divide(boundaries.start * CELL - x0), divide(CELL));
        let mut crossing = || {
            let (z, carry) = (z0 + (sign * risen) as i32, i64::from(remainder + excess >= whole));
            (risen, remainder) = (risen + rise + carry, remainder + excess - carry * whole);
            z
        };
        let (first, mut entry) = (boundaries.start - first as i32, crossing());
        let last = first + boundaries.len() as i32 - 1;
        self.widen(first - 1, entry);
        for [low, high] in self.0.iter_mut().take(last as usize).skip(first as usize) {
            let exit = crossing();
            (*low, *high, entry) = (entry.min(exit).min(*low), entry.max(exit).max(*high), exit);
        }
        self.widen(last, entry);
    }
}

/// The (x, z) outline of the part of a triangle in the row that starts at `south`. Corners may repeat.
fn slice(triangle: &Triangle, south: i32) -> [[i32; 2]; 5] {
    let [a, b, c] = triangle.vertices;
    let side_view = |[x, _, z]: [i32; 3]| [x, z];
    if a[1] == c[1] {
        return [a, c, b, b, b].map(side_view);
    }
    let cut = |p: [i32; 3], q: [i32; 3], y: i32| {
        let along = |axis: usize| {
            if p[axis] == q[axis] { p[axis] } else { blend(p[axis], q[axis], y - p[1], q[1] - p[1]) }
        };
        [along(0), along(2)]
    };
    let short_side = |y: i32| match y.cmp(&b[1]) {
        std::cmp::Ordering::Less => cut(a, b, y),
        std::cmp::Ordering::Equal => side_view(b),
        std::cmp::Ordering::Greater => cut(b, c, y),
    };
    let (low, high) = (south.max(a[1]), (south + CELL).min(c[1]));
    let (upper, lower) = (short_side(high), short_side(low));
    let bend = if b[1] <= low {
        lower
    } else if b[1] >= high {
        upper
    } else {
        side_view(b)
    };
    [cut(a, c, low), cut(a, c, high), upper, bend, lower]
}
