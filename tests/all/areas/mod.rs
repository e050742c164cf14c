//! Areas joined by gates.

mod cli;
mod lattice;
mod random;
mod scenes;
