//! Queries over a gate mesh, shared by maps, navmeshes and areas.

pub mod crowd;
pub mod cheapest;
pub mod live;
pub mod planner;
pub mod terrain;
