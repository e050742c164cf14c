//! What the commands print about a world, with a file for each kind.

pub mod areas;
pub mod contents;
mod corridors;
mod islands;
pub mod navmesh;
pub mod platformer;
pub mod surface;

use clap::Args;
use clearway::{Point, World};

use crate::output::{Failure, Outcome, Output};
use crate::values::{distance, range};

/// What `info` should list, and how.
#[derive(Args)]
pub struct InfoFlags {
    /// List the islands of an agent this size, and the gaps that it cannot pass
    #[arg(long, value_name = "R", default_value_t = 0.0, value_parser = distance)]
    pub radius: f64,
    /// List only what lies between two heights
    #[arg(long, value_name = "LOW,HIGH", value_parser = range, allow_hyphen_values = true)]
    pub heights: Option<[f64; 2]>,
    /// For areas, also print the cost between every two gates, and the gate to take next
    #[arg(long)]
    pub matrix: bool,
    /// Print the description as JSON
    #[arg(long)]
    pub json: bool,
}

/// The size of a world's finest detail, which decides how many digits are printed.
pub fn grain(world: &World) -> f64 {
    match world {
        World::Corridors(map) => map.cell_size(),
        World::Platformer(platformer) => platformer.spacing(),
        World::Surface(surface) => surface.spacing(),
        _ => grain_within(world.bounds()),
    }
}

/// The grain of a world that has no cells.
pub fn grain_within([low, high]: [Point; 2]) -> f64 {
    low.distance(high) / 4000.0
}

pub fn describe(world: &World, request: &InfoFlags, output: &mut Output) -> Outcome {
    match world {
        World::Areas(areas) => areas::describe(areas, request, output),
        _ if request.matrix => Err(Failure::Usage("--matrix: only areas have a gate matrix".into())),
        World::Corridors(map) => corridors::describe(map, request, output),
        World::Navmesh(navmesh) => navmesh::describe(navmesh, request, output),
        World::Platformer(platformer) => platformer::describe(platformer, request, output),
        World::Surface(surface) => surface::describe(surface, request, output),
        _ => Err(Failure::Usage("this command cannot describe that kind of world".into())),
    }
}
