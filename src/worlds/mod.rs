//! The five kinds of world, and what serves any of them. No kind imports another.

pub mod areas;
pub mod corridor;
mod floor;
pub mod navmesh;
pub mod platformer;
pub mod surface;
pub mod worker;
pub mod world;
