//! What the commands print about a world, with a file for each kind.

pub mod areas;
mod corridors;
mod islands;
pub mod navmesh;
pub mod platformer;
pub mod surface;

use clearway::{Point, World};

use crate::info::Info;
use crate::output::{Failure, Outcome, Output};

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

pub fn describe(world: &World, request: &Info, output: &mut Output) -> Outcome {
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
