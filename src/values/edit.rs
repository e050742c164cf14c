//! Changes to a live world.

use crate::values::point::Point;

/// What a change touched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The least and greatest corners of the box round it, unless nothing changed.
    pub bounds: Option<[Point; 2]>,
}
