//! Stage 5: the maximal discs, each as the triangle of the three sites that it touches.
//!
//! These are the Delaunay triangles of the sites. With ties broken by position there is only one
//! such tiling, so every way of reaching it gives the same bytes.

mod axis;
mod cavity;
mod delaunay;
mod rows;

use glam::I64Vec2;

pub use self::axis::from_axis;
pub use self::rows::from_rows;

/// Triangles in their one canonical order, as a gate mesh takes them.
#[derive(Debug, PartialEq)]
pub struct Discs {
    pub origins: Vec<u32>,
    pub twins: Vec<u32>,
}

/// Positive if `d` is inside the circle through the counter-clockwise `a`, `b`, `c`; zero if on it.
/// Positions have 15 bits, so each term has at most 61.
#[inline]
fn in_circle([a, b, c]: [I64Vec2; 3], d: I64Vec2) -> i64 {
    let [a, b, c] = [a - d, b - d, c - d];
    a.length_squared() * b.perp_dot(c)
        + b.length_squared() * c.perp_dot(a)
        + c.length_squared() * a.perp_dot(b)
}
