//! Zones, filters and links.

mod cases;
mod lattice;
mod links;
mod random;
mod tables;
