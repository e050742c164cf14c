//! The grid stages on the CPU: from a scene to the outline of its floors.
//!
//! All of it is integer arithmetic that the shaders of the same names repeat exactly.
//!
//! A cell's corners are numbered counter-clockwise from its lowest x and y, and side `n` runs from
//! corner `n` to the next. So the sides are south, east, north, west.

pub mod bands;
pub mod borders;
pub mod driver;
#[cfg(all(test, feature = "__gpu"))]
pub mod flood;
pub mod heightfield;
pub mod outline;
pub mod quantiser;
mod raster;
pub mod straighten;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::values::error::Error;

/// Positions and heights are whole multiples of this fraction of a cell.
pub const UNITS_PER_CELL: u32 = 256;
/// The greatest height, in units. The shaders' division is exact up to here.
pub const MAX_HEIGHT: u32 = 1 << 24;
/// The most floors in one column: a link names a floor in one byte.
pub const MAX_STOREYS: usize = 255;
/// How many pixels a heightmap's steep face is followed each way, to see whether it is only a step.
pub const WIDEST_STEP: u32 = 32;
/// Heights start at 1, so that 0 can mean none.
pub const NO_FLOOR: u32 = 0;

pub const SOUTH: usize = 0;
pub const EAST: usize = 1;
pub const NORTH: usize = 2;
pub const WEST: usize = 3;
/// Each corner's offset from corner 0.
pub const CORNERS: [[u32; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];

/// A scene on the grid.
#[derive(Clone)]
pub struct Volume {
    pub size: [u32; 2],
    pub agent: AgentLimits,
    /// Shared between re-bakes, which upload it only once.
    pub shape: Arc<VolumeShape>,
    /// The tops of the obstacles.
    pub obstacle_tops: Vec<Triangle>,
    /// Whether staircases of cells become straight walls.
    pub fills_notches: bool,
}

/// What the agent can get over and under, in units.
#[derive(Clone, Copy, Debug)]
pub struct AgentLimits {
    /// The gap that it needs above a floor. Always more than `climb`.
    pub headroom: u32,
    /// The tallest obstacle that it walks over.
    pub step: u32,
    /// The most that walkable ground rises across one cell.
    pub rise: u32,
    /// The greatest difference between linked floors: the step or the rise.
    pub climb: u32,
}

impl AgentLimits {
    /// How many pixels of a steep face can be looked at before it is known to be taller than the step.
    #[cfg(feature = "__gpu")]
    pub fn widest_step(self) -> u32 {
        (self.step * 10 / (self.rise * 7).max(1) + 1).min(WIDEST_STEP)
    }
}

pub enum VolumeShape {
    Triangles(Vec<Triangle>),
    /// One height per column.
    Terrain(Vec<u32>),
    /// Terrain that only the GPU holds.
    #[cfg(feature = "__gpu")]
    Captured,
}

impl VolumeShape {
    pub fn triangles(&self) -> &[Triangle] {
        if let Self::Triangles(triangles) = self { triangles } else { &[] }
    }

    pub fn terrain(&self) -> &[u32] {
        if let Self::Terrain(heights) = self { heights } else { &[] }
    }

    pub fn is_mesh(&self) -> bool {
        matches!(self, Self::Triangles(_))
    }
}

/// A triangle inside the grid, in units, with its vertices in order of y.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Triangle {
    pub vertices: [[i32; 3]; 3],
    /// 1 if it is gentle enough to walk on.
    pub walkable: u32,
    /// It is solid down to this height, if that is below it.
    pub base: u32,
}

impl Triangle {
    /// A surface with nothing under it.
    pub fn new(mut vertices: [[i32; 3]; 3], walkable: bool) -> Self {
        vertices.sort_by_key(|vertex| vertex[1]);
        Self { vertices, walkable: walkable.into(), base: MAX_HEIGHT }
    }

    /// In cells, in plan view.
    pub fn area(&self) -> f64 {
        let [a, b, c] = self.vertices.map(|[x, y, _]| glam::IVec2::new(x, y).as_dvec2());
        (b - a).perp_dot(c - a).abs() / f64::from(2 * UNITS_PER_CELL * UNITS_PER_CELL)
    }

    /// The first cell that it touches along a plan axis, and the one after the last.
    pub fn cells(&self, axis: usize, size: [u32; 2]) -> Range<u32> {
        let [a, b, c] = self.vertices.map(|vertex| vertex[axis]);
        raster::cells_covering(a.min(b).min(c), a.max(b).max(c), size[axis])
    }
}

/// The column at which a run takes a height. Files hold these as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, packed(2))]
pub struct HeightStep {
    pub x: u16,
    pub height: u32,
}

pub fn too_many_storeys() -> Error {
    Error::invalid(format!(
        "more than {MAX_STOREYS} floors lie above one another; raise --height or set --bounds"
    ))
}
