//! Positions as callers give and receive them.

use std::fmt;
use std::ops::Deref;

use glam::DVec3;

/// A position in the world's own axes and units, with two or three components.
///
/// It converts from and to plain arrays of `f32` or `f64`, and reads as a slice: `point[0]`.
#[derive(Clone, Copy, PartialEq)]
pub struct Point {
    components: [f64; 3],
    len: u8,
}

impl Point {
    pub(crate) fn vector(self) -> DVec3 {
        self.components.into()
    }

    /// The straight-line distance to another point.
    pub fn distance(self, other: impl Into<Self>) -> f64 {
        self.vector().distance(other.into().vector())
    }
}

impl Deref for Point {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.components[..usize::from(self.len)]
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(formatter)
    }
}

macro_rules! array_conversions {
    ($($float:ty, $len:literal;)*) => {$(
        impl From<[$float; $len]> for Point {
            fn from(array: [$float; $len]) -> Self {
                let components = std::array::from_fn(|axis| array.get(axis).map_or(0.0, |&v| v.into()));
                Self { components, len: $len }
            }
        }

        impl From<Point> for [$float; $len] {
            fn from(point: Point) -> Self {
                std::array::from_fn(|axis| point.components[axis] as $float)
            }
        }
    )*};
}

array_conversions! { f32, 2; f32, 3; f64, 2; f64, 3; }
