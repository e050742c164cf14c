//! What the commands need of a world, with a file for each kind.

pub mod areas;
mod corridors;
mod islands;
pub mod navmesh;
pub mod platformer;
pub mod surface;

use std::path::Path as File;

use clearway::{Cone, Graph, Hit, Path, Point, Query, QueryError, Sketch, View};

use crate::info::Info;
use crate::output::{Failure, Outcome, Output};

pub trait World {
    /// How many numbers a point has.
    fn dimensions(&self) -> usize;

    /// The size of its finest detail, which decides how many digits are printed.
    fn grain(&self) -> f64;

    /// Whether its answers list moves, even when there are none to make.
    fn has_moves(&self) -> bool {
        false
    }

    fn paths(&self, queries: &[(Point, Point, Query)]) -> Vec<Result<Path, QueryError>>;

    fn trace(&self, from: Point, to: Point, query: &Query) -> Result<Option<Hit>, QueryError>;

    fn trace_cone(
        &self,
        _from: Point,
        _to: Point,
        _degrees: f64,
        _query: &Query,
    ) -> Result<Cone, QueryError> {
        Err(QueryError::Invalid("--cone needs corridors, a navmesh or areas"))
    }

    /// Whether its answers list gates, even when there are none to cross.
    fn has_gates(&self) -> bool {
        false
    }

    fn set_open(&mut self, _names: &[String], _is_open: bool) -> Outcome {
        Err(Failure::Usage("--close and --open need areas or a navmesh".into()))
    }

    fn set_weight(&mut self, _name: &str, _weight: f64) -> Outcome {
        Err(Failure::Usage("--weight needs a navmesh".into()))
    }

    fn sketch(&self, view: &View) -> clearway::Result<Sketch>;

    fn graph(&self) -> Graph;

    fn describe(&self, request: &Info, output: &mut Output) -> Outcome;
}

/// The grain of a world that has no cells.
fn grain_within([low, high]: [Point; 2]) -> f64 {
    low.distance(high) / 4000.0
}

pub fn load(file: &File) -> Outcome<Box<dyn World>> {
    match clearway::World::load(file)? {
        clearway::World::Corridors(map) => Ok(Box::new(map)),
        clearway::World::Navmesh(navmesh) => Ok(Box::new(navmesh)),
        clearway::World::Areas(areas) => Ok(Box::new(areas)),
        clearway::World::Platformer(world) => Ok(Box::new(world)),
        clearway::World::Surface(world) => Ok(Box::new(world)),
        _ => Err(Failure::Usage(format!("{}: this command cannot use that kind of world", file.display()))),
    }
}
