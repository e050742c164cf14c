//! Areas joined by gates.

mod cli;
mod holes;
mod lattice;
mod random;
mod scenes;
