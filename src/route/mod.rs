//! Queries over a gate mesh, shared by maps, navmeshes and areas.

pub mod cheapest;
pub mod crowd;
pub mod live;
pub mod planner;
pub mod terrain;
