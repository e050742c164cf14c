//! Obstacles on worlds that are in use.

mod cases;
pub mod random;
mod snapshots;
