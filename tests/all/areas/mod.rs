//! Areas joined by gates.

mod cli;
mod random;
mod scenes;
