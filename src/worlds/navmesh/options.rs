//! The options for importing a navmesh.

use crate::values::error::Result;
use crate::values::frame::Up;
use crate::values::range::{ABOVE_ZERO, ZERO_OR_MORE, check_ranges};

/// How to read a mesh as a navmesh. Distances are in world units, and the defaults suit a scene in metres.
#[derive(Clone, Debug)]
#[must_use]
pub struct NavmeshOptions {
    pub(super) weld: Option<f64>,
    pub(super) step: Option<f64>,
    pub(super) up: Up,
    pub(super) scale: f64,
}

impl Default for NavmeshOptions {
    fn default() -> Self {
        Self { weld: None, step: None, up: Up::Y, scale: 1.0 }
    }
}

impl NavmeshOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Vertices this near each other, or another face's edge, are joined: 0 or more.
    /// The default is 0.001, or a ten-thousandth of the mesh's size if that is less.
    pub fn weld(self, distance: f64) -> Self {
        Self { weld: Some(distance), ..self }
    }

    /// Joins edges that meet in plan view and differ in height by at most this: 0 or more.
    /// By default they are joined only across an upright face, such as a stair's riser, up to 0.5 high.
    pub fn step(self, step: f64) -> Self {
        Self { step: Some(step), ..self }
    }

    /// The axis that points up. The default is Y.
    pub fn up(self, up: Up) -> Self {
        Self { up, ..self }
    }

    /// Multiplies the mesh's coordinates: more than 0. Every other distance is in the units that result.
    pub fn scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_ranges(&[
            ("--weld", self.weld, ZERO_OR_MORE),
            ("--step", self.step, ZERO_OR_MORE),
            ("--scale", Some(self.scale), ABOVE_ZERO),
        ])
    }
}
