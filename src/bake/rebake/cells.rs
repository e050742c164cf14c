//! A box of whole cells.

use std::ops::Range;

use glam::{DVec2, IVec2};

use crate::base::geom::bounds;
use crate::grid::UNITS_PER_CELL;
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;
use crate::values::point::Point;

/// The cells between two of the grid's corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellBox {
    pub low: IVec2,
    pub high: IVec2,
}

impl CellBox {
    pub fn of_grid(size: [u32; 2]) -> Self {
        Self { low: IVec2::ZERO, high: size.map(|side| side as i32).into() }
    }

    pub fn between(one: IVec2, other: IVec2) -> Self {
        Self { low: one.min(other), high: one.max(other) }
    }

    /// The cells that a caller's box covers, on the grid or off it.
    ///
    /// A mesh's wall can stand on the box's far side, and is then in the cell beyond.
    pub fn covering(corners: [Point; 2], frame: Frame, is_mesh: bool) -> Result<Self> {
        const UNITS: f64 = UNITS_PER_CELL as f64;
        /// Beyond any grid, and far from overflowing.
        const FAR: f64 = 1e6;
        let in_plan = |corner: Point| match corner.vector() {
            vector if !vector.is_finite() => Err(Error::invalid("the box's corners must be finite")),
            vector if corner.len() == 2 => Ok(vector.truncate()),
            _ => Ok(frame.axes.read(corner)?.truncate()),
        };
        let (one, other) = (in_plan(corners[0])?, in_plan(corners[1])?);
        let on_grid = |corner: DVec2| {
            let offset = (corner - frame.origin.truncate()) / frame.cell;
            let turned = (frame.heading * DVec2::new(1.0, -1.0))
                .rotate(offset.clamp(DVec2::splat(-FAR), DVec2::splat(FAR)));
            (turned * UNITS).round() / UNITS
        };
        let [low, high] = bounds([one, one.with_x(other.x), other, other.with_x(one.x)].map(on_grid));
        let high = if is_mesh { high.floor() + 1.0 } else { high.ceil().max(low.floor() + 1.0) };
        Ok(Self { low: low.floor().as_ivec2(), high: high.as_ivec2() })
    }

    pub fn grown(self, cells: i32) -> Self {
        Self { low: self.low - cells, high: self.high + cells }
    }

    pub fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn is_empty(self) -> bool {
        self.low.cmpge(self.high).any()
    }

    /// Whether the two share at least a corner.
    pub fn meets(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    /// It must be on the grid, as for [`rows`](Self::rows).
    pub fn columns(self) -> Range<u32> {
        self.low.x as u32..self.high.x as u32
    }

    pub fn rows(self) -> Range<u32> {
        self.low.y as u32..self.high.y as u32
    }
}
