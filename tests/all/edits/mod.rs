//! Obstacles on worlds that are in use.

pub mod cases;
pub mod random;
mod snapshots;
