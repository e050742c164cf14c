//! Stage 5: the maximal discs, each as the triangle of the three sites that it touches.
//!
//! These are the Delaunay triangles of the sites. With ties broken by position there is only one
//! such tiling, so every way of reaching it gives the same bytes.

#[cfg(feature = "wgpu-31")]
mod axis;
#[cfg(feature = "wgpu-31")]
mod cavity;
mod delaunay;
mod rows;

use glam::I64Vec2;

#[cfg(feature = "wgpu-31")]
pub use self::axis::from_axis;
pub use self::rows::from_rows;

/// Triangles in their one canonical order, as a gate mesh takes them.
#[derive(Debug, PartialEq)]
pub struct Discs {
    pub origins: Vec<u32>,
    pub twins: Vec<u32>,
}

/// Positive if `d` is inside the circle through the counter-clockwise `a`, `b`, `c`; zero if on it.
fn in_circle([a, b, c]: [I64Vec2; 3], d: I64Vec2) -> i128 {
    let [a, b, c] = [a - d, b - d, c - d];
    let term =
        |p: I64Vec2, q: I64Vec2, r: I64Vec2| i128::from(p.length_squared()) * i128::from(q.perp_dot(r));
    term(a, b, c) + term(b, c, a) + term(c, a, b)
}
