//! Stage 6: the Delaunay triangles of the walls' corners.
//!
//! With ties broken by position there is only one such triangulation, so every way of reaching it gives the same bytes.

mod axis;
mod cavity;
mod loops;
mod sweep;

pub use self::axis::from_axis;
pub use self::loops::WallLoops;
pub use self::sweep::from_walls;
