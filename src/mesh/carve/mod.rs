//! Cuts shapes out of a gate mesh and puts them back, touching only the triangles near them (Kallmann, 2014).
//!
//! An [`Overlay`] keeps the whole floor, with edges along every outline and a list of the shapes that cover each
//! triangle. A [`CarvedMesh`] keeps the uncovered triangles, in the same slots, as a gate mesh with feet.

mod conform;
mod cover;
mod cutter;
mod dissolve;
mod open;
mod overlay;
mod ring;
mod sheets;
mod snap_out;

pub use self::cover::{Cut, HeightBand, Relief};
pub use self::cutter::distinct;
pub use self::open::CarvedMesh;
pub use self::overlay::Overlay;
pub use self::ring::{Ring, WELD};
pub use self::sheets::TriangleTree;
