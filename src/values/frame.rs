//! The map between a world's own coordinates and the grid that it is baked on.
//!
//! Grid coordinates are in cells: x and y in plan, z up.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::values::error::QueryError;
use crate::values::point::Point;

/// The axis that points up in a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As in glTF, Bevy, Godot and Unity.
    #[default]
    Y,
    /// As in Blender, ROS and Unreal.
    Z,
}

/// What a point's components mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axes {
    /// Two components, with y down the page as in an image.
    FlatYDown,
    /// Two components, with y up the page.
    FlatYUp,
    /// Three components.
    Solid(Up),
}

impl Axes {
    pub fn is_flat(self) -> bool {
        !matches!(self, Self::Solid(_))
    }

    pub fn dimensions(self) -> usize {
        if self.is_flat() { 2 } else { 3 }
    }

    /// Swaps components so that z is up. Doing it again swaps them back.
    pub fn upright(self, vector: DVec3) -> DVec3 {
        if self == Self::Solid(Up::Y) { vector.xzy() } else { vector }
    }

    /// An upright vector as the caller writes it.
    pub fn point(self, upright: DVec3) -> Point {
        let [x, y, z] = self.upright(upright).to_array();
        if self.is_flat() { [x, y].into() } else { [x, y, z].into() }
    }

    /// A caller's point, upright.
    pub fn read(self, point: Point) -> Result<DVec3, QueryError> {
        let vector = point.vector();
        match (point.len(), self.dimensions()) {
            _ if !vector.is_finite() => Err(QueryError::invalid("a point's numbers must be finite")),
            (2, 3) => Err(QueryError::invalid("this world has heights, so a point needs three numbers")),
            (3, 2) => Err(QueryError::invalid("this world is flat, so a point needs two numbers")),
            _ => Ok(self.upright(vector)),
        }
    }

    /// Whether the plan's second axis runs down the page when the world is seen from above.
    #[cfg(any(feature = "draw", feature = "__gpu"))]
    pub fn runs_down_the_page(self) -> bool {
        matches!(self, Self::FlatYDown | Self::Solid(Up::Y))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub axes: Axes,
    /// Where the grid's origin is in the upright world.
    pub origin: DVec3,
    /// A cell's side in world units.
    pub cell: f64,
    /// The direction of the grid's x axis in the world's plan.
    pub heading: DVec2,
}

impl Frame {
    pub fn to_grid(self, point: Point) -> Result<DVec3, QueryError> {
        /// Keeps squared distances finite. A point this far out is off any map.
        const FAR: f64 = 1e12;
        let offset =
            ((self.axes.read(point)? - self.origin) / self.cell).clamp(DVec3::splat(-FAR), DVec3::splat(FAR));
        Ok(offset.rotated(DVec2::new(self.heading.x, -self.heading.y)))
    }

    /// A distance in cells.
    pub fn to_cells(self, distance: f64) -> f64 {
        /// No agent or snap is larger than this, which is more than any map.
        const LARGEST: f64 = 1e6;
        (distance / self.cell).min(LARGEST)
    }

    /// A grid position in the upright world.
    pub fn to_upright(self, grid: DVec3) -> DVec3 {
        self.origin + grid.rotated(self.heading) * self.cell
    }

    pub fn to_world(self, grid: DVec3) -> Point {
        self.axes.point(self.to_upright(grid))
    }

    pub fn direction_to_world(self, grid: DVec3) -> Point {
        self.axes.point(grid.rotated(self.heading))
    }
}

trait Yaw {
    fn rotated(self, heading: DVec2) -> Self;
}

impl Yaw for DVec3 {
    fn rotated(self, heading: DVec2) -> Self {
        heading.rotate(self.truncate()).extend(self.z)
    }
}
