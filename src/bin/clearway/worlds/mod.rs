//! What the commands need of a world, with a file for each kind.

mod corridors;
pub mod platformer;

use std::path::Path as File;

use clearway::{Graph, Hit, Path, Point, Query, QueryError, Sketch, View};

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

    fn sketch(&self, view: &View) -> clearway::Result<Sketch>;

    fn graph(&self) -> Graph;

    fn describe(&self, request: &Info, output: &mut Output) -> Outcome;
}

pub fn load(file: &File) -> Outcome<Box<dyn World>> {
    match clearway::World::load(file)? {
        clearway::World::Corridors(map) => Ok(Box::new(map)),
        clearway::World::Platformer(world) => Ok(Box::new(world)),
        _ => Err(Failure::Usage(format!("{}: this command cannot use that kind of world", file.display()))),
    }
}
