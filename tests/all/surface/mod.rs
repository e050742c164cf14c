//! The surface world.

mod cases;
mod levels;
mod reference;
