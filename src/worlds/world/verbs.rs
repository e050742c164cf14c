//! The methods that are the same for several kinds of world.

use rayon::prelude::*;

use super::World;
use crate::route::terrain;
use crate::values::cone::Cone;
use crate::values::error::{QueryError, Result};
use crate::values::path::{Hit, Path, WallSegment};
use crate::values::point::Point;
use crate::values::query::Query;
use crate::values::store;
use crate::worlds::areas::Areas;
use crate::worlds::corridor::Map;
use crate::worlds::navmesh::Navmesh;
use crate::worlds::platformer::Platformer;
use crate::worlds::surface::Surface;

macro_rules! files_and_batches {
    ($($kind:ty),*) => {$(
        impl $kind {
            /// Reads a `.nav` file. This needs no GPU.
            pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self> {
                store::load(path.as_ref(), Self::from_bytes)
            }

            /// Writes [`to_bytes`](Self::to_bytes) as a `.nav` file. If that fails, any file already there is left whole.
            pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
                store::write_whole(path.as_ref(), &self.to_bytes())
            }

            /// Answers many queries across rayon's threads, in order. Each is a start, a goal and a query.
            pub fn paths<P: Copy + Into<Point> + Sync>(&self, queries: &[(P, P, Query)]) -> Vec<Result<Path, QueryError>> {
                queries.par_iter().map(|(from, to, query)| self.path(*from, *to, query)).collect()
            }
        }
    )*};
}

files_and_batches!(World, Map, Navmesh, Areas, Platformer, Surface);

macro_rules! notes {
    ($($kind:ty),*) => {$(
        impl $kind {
            /// What its build assumed, chose or left out, as sentences for the user. A loaded world has none.
            pub fn notes(&self) -> &[String] {
                &self.notes
            }
        }
    )*};
}

notes!(Map, Navmesh, Areas, Platformer, Surface);

macro_rules! probes {
    ($($kind:ty),*) => {$(
        impl $kind {
            /// Where a [`path`](Self::path) from this point would start: the nearest place where the agent fits,
            /// within the query's snap distance.
            pub fn nearest(&self, point: impl Into<Point>, query: &Query) -> Result<Point, QueryError> {
                terrain::nearest(self.terrain(query)?, point.into(), query)
            }

            /// Moves the agent over the floor in a straight line in plan view, and returns what stops it, if anything.
            ///
            /// Ending above or below the goal, on another storey, is a hit with a vertical normal.
            pub fn trace(&self, from: impl Into<Point>, to: impl Into<Point>, query: &Query) -> Result<Option<Hit>, QueryError> {
                terrain::trace(self.terrain(query)?, [from.into(), to.into()], query)
            }

            /// Traces a fan of rays as long as `from → to`, across 0 to 360 degrees centred on it.
            pub fn trace_cone(&self, from: impl Into<Point>, to: impl Into<Point>, degrees: f64, query: &Query) -> Result<Cone, QueryError> {
                terrain::trace_cone(self.terrain(query)?, [from.into(), to.into()], degrees, query)
            }

            /// A uniformly random point that the agent can reach from `from`, at most `within` from it in plan view.
            ///
            /// `within` is in world units and may be infinite. The same seed gives the same point.
            pub fn random_point(&self, from: impl Into<Point>, within: f64, seed: u64, query: &Query) -> Result<Point, QueryError> {
                terrain::random_point(self.terrain(query)?, from.into(), within, seed, query)
            }

            /// The distance from a point to the nearest wall or drop, in world units. Off the floor it is 0.
            pub fn clearance(&self, point: impl Into<Point>) -> Result<f64, QueryError> {
                match self.terrain(&Query::new()) {
                    Err(QueryError::StartOffMap) => Ok(0.0),
                    open => terrain::clearance(open?, point.into()),
                }
            }

            /// The walls and drops that face an agent from at most `within` away in plan view, nearest first.
            ///
            /// They are found by spreading over the floor from where [`nearest`](Self::nearest) puts the agent,
            /// so those of the room next door and of other storeys are left out, unless the way there is as near.
            pub fn walls_near(&self, point: impl Into<Point>, within: f64, query: &Query) -> Result<Vec<WallSegment>, QueryError> {
                terrain::walls_near(self.terrain(query)?, point.into(), within, query)
            }

            /// Whether an agent at this position can still follow the rest of a path, which may be from before a change.
            pub fn holds(&self, path: &Path, position: impl Into<Point>, query: &Query) -> Result<bool, QueryError> {
                terrain::holds(self.terrain(query)?, path, position.into(), query)
            }

            /// The point for an agent at this position to head straight for, to follow a path. At the end it is the goal.
            ///
            /// It keeps nearly all of the path's own clearance, and an agent that has been pushed off is led back.
            /// If it sees no nearby part of the path, or the segment that it is on has been blocked, the error is
            /// [`QueryError::Unreachable`], and it needs a new one.
            pub fn steer(&self, path: &Path, position: impl Into<Point>, query: &Query) -> Result<Point, QueryError> {
                terrain::steer(self.terrain(query)?, path, position.into(), query)
            }

            /// Moves the agent towards a point in plan view, sliding along whatever it meets, and returns where it ends.
            ///
            /// It keeps its radius all the way, and stays on the ground. If it does not fit at the start, it is snapped first.
            pub fn slide(&self, from: impl Into<Point>, to: impl Into<Point>, query: &Query) -> Result<Point, QueryError> {
                terrain::slide(self.terrain(query)?, [from.into(), to.into()], query)
            }
        }
    )*};
}

probes!(Map, Navmesh, Areas);
