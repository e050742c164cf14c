//! Validated input to a bake: a triangle mesh, a heightmap or an occupancy grid.

use glam::{DVec2, DVec3};

use crate::values::error::{Error, Result};
use crate::values::obstacle::Obstacle;
use crate::values::range::{ABOVE_ZERO, check_ranges};

/// The most cells along one side of a map. It keeps the integer geometry exact.
pub(crate) const MAX_SIDE: u32 = 32_767;

/// A level in memory, checked and ready to bake.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) shape: Shape,
    pub(crate) notes: Vec<String>,
    pub(crate) obstacles: Vec<Obstacle>,
    pub(crate) speed_masks: Vec<SpeedMask>,
    /// If it came from a file, the flags that changed how that was read.
    pub(crate) reading: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Mesh(Mesh),
    Heightmap(Heightmap),
    Occupancy(Occupancy),
}

/// Triangles with finite vertices and indices in range, in the input's own axes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    pub parts: Vec<Part>,
}

/// A run of triangles that a file gives a name to. A triangle may have several, and a name many runs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub name: String,
    pub triangles: std::ops::Range<u32>,
}

/// One height per pixel, row by row. NaN means no floor.
#[derive(Clone, Debug)]
pub(crate) struct Heightmap {
    pub size: [u32; 2],
    pub heights: Vec<f32>,
    /// The heights are fractions of an image's value range, so they have no unit of their own.
    pub normalised: bool,
    /// A pixel's width and height on the ground, where its file says.
    pub pixel: Option<[f64; 2]>,
}

/// One flag per cell, row by row in order of rising y.
#[derive(Clone, Debug)]
pub(crate) struct Occupancy {
    pub size: [u32; 2],
    pub free: Vec<bool>,
    /// Set for maps that carry their own frame.
    pub placement: Option<Placement>,
}

/// A grid of speed limits that lies over a map.
#[derive(Clone, Debug)]
pub(crate) struct SpeedMask {
    pub columns: u32,
    pub placement: Placement,
    /// From 1 to 100 per cent, row by row in order of rising y.
    pub limits: Vec<u8>,
}

/// Where a map lies in its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub cell: f64,
    /// The outer corner of cell (0, 0).
    pub origin: DVec2,
    pub yaw: f64,
    /// As in a map editor. A robot's y axis points up the page.
    pub y_is_down: bool,
}

impl Scene {
    /// A triangle soup. Winding does not matter, and the triangles need not share vertices.
    pub fn mesh<F: Copy + Into<f64>>(vertices: &[[F; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
        let vertices = vertices.iter().map(|vertex| DVec3::from(vertex.map(Into::into))).collect();
        Ok(Shape::Mesh(Mesh::new(vertices, triangles.to_vec())?).into())
    }

    /// Terrain: `columns × rows` heights in world units, row by row. NaN means no floor.
    pub fn heightmap(columns: u32, rows: u32, heights: Vec<f32>) -> Result<Self> {
        Ok(Shape::Heightmap(Heightmap::new([columns, rows], heights, false)?).into())
    }

    /// A flat plan: `columns × rows` cells, row by row, true where an agent may stand.
    pub fn occupancy(columns: u32, rows: u32, free: Vec<bool>) -> Result<Self> {
        Ok(Shape::Occupancy(Occupancy::new([columns, rows], free, None)?).into())
    }

    /// Puts a flat plan in a robot's frame, as a ROS map is. Its rows are in order of rising y, which pictures show running up.
    ///
    /// `cell` is a cell's side, in place of the bake's. `origin` is the outer corner of the first cell,
    /// and `yaw` turns the plan about it, in radians from x towards y.
    pub fn placed(mut self, cell: f64, origin: [f64; 2], yaw: f64) -> Result<Self> {
        let Shape::Occupancy(plan) = &mut self.shape else {
            return Err(Error::invalid("only a flat plan can be placed"));
        };
        check_ranges(&[
            ("--cell", Some(cell), ABOVE_ZERO),
            ("the origin's x", Some(origin[0]), -1e12..=1e12),
            ("the origin's y", Some(origin[1]), -1e12..=1e12),
            ("the yaw", Some(yaw), -1e6..=1e6),
        ])?;
        plan.placement = Some(Placement { cell, origin: origin.into(), yaw, y_is_down: false });
        Ok(self)
    }

    /// What a reader assumed or left out, as sentences for the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Adds an obstacle. Any part of it beyond the scene's own extent is left out.
    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<()> {
        obstacle.check()?;
        self.obstacles.push(obstacle);
        Ok(())
    }
}

impl From<Shape> for Scene {
    fn from(shape: Shape) -> Self {
        Self { shape, notes: Vec::new(), obstacles: Vec::new(), speed_masks: Vec::new(), reading: None }
    }
}

impl Mesh {
    pub fn new(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        if triangles.is_empty() {
            return Err(Error::invalid("the mesh has no triangles"));
        }
        if let Some(index) = vertices.iter().position(|vertex| !vertex.is_finite()) {
            return Err(Error::invalid(format!("vertex {index} is not finite: {}", vertices[index])));
        }
        for (index, triangle) in triangles.iter().enumerate() {
            if let Some(vertex) = triangle.iter().find(|&&vertex| vertex as usize >= vertices.len()) {
                let count = vertices.len();
                return Err(Error::invalid(format!("triangle {index} uses vertex {vertex} of {count}")));
            }
        }
        Ok(Self { vertices, triangles, parts: Vec::new() })
    }
}

impl Heightmap {
    pub fn new(size: [u32; 2], heights: Vec<f32>, normalised: bool) -> Result<Self> {
        check_grid(size, heights.len())?;
        if let Some(index) = heights.iter().position(|height| height.is_infinite()) {
            let (column, row) = (index as u32 % size[0], index as u32 / size[0]);
            return Err(Error::invalid(format!("the height at column {column}, row {row} is infinite")));
        }
        Ok(Self { size, heights, normalised, pixel: None })
    }
}

impl Occupancy {
    pub fn new(size: [u32; 2], free: Vec<bool>, placement: Option<Placement>) -> Result<Self> {
        check_grid(size, free.len())?;
        Ok(Self { size, free, placement })
    }
}

/// Readers call this on a header, before they take the memory.
pub(crate) fn check_size([columns, rows]: [u32; 2]) -> Result<()> {
    if !(1..=MAX_SIDE).contains(&columns) || !(1..=MAX_SIDE).contains(&rows) {
        return Err(Error::invalid(format!(
            "the grid is {columns}×{rows}; each side must be 1 to {MAX_SIDE}"
        )));
    }
    Ok(())
}

fn check_grid([columns, rows]: [u32; 2], values: usize) -> Result<()> {
    check_size([columns, rows])?;
    let needed = columns as usize * rows as usize;
    if values != needed {
        return Err(Error::invalid(format!("a {columns}×{rows} grid needs {needed} values, not {values}")));
    }
    Ok(())
}
