//! Paths and islands on a navmesh.

use super::Navmesh;
use crate::mesh::Scratch;
use crate::route::terrain::Terrain;
use crate::values::error::QueryError;
use crate::values::path::{Island, Path};
use crate::values::point::Point;
use crate::values::query::{Query, Route};
use crate::values::store::Kind;
use crate::worlds::floor::{LiveFloor, PathEnds};

impl Navmesh {
    /// A path that follows the surface between two points, or why there is none.
    ///
    /// The radius is kept from the mesh's edges and from closed faces. Where weights differ, every route
    /// is the cheapest path.
    /// By default an end may move the radius and 0.5 in plan view, and 2 up or down.
    pub fn path(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Path, QueryError> {
        query.check_route(Kind::Navmesh)?;
        let plan = |scratch: &mut Scratch, path_ends: PathEnds| match query.route {
            Route::Centre => {
                path_ends.floor.planner().line_by_middles(scratch, path_ends.spots(), path_ends.radius, 0.0)
            }
            route => path_ends.taut(scratch, route).map(|line| path_ends.finish(scratch, line)),
        };
        self.floor.path([from.into(), to.into()], query, plan, |_, _, _| ())
    }

    pub(crate) fn terrain(&self, query: &Query) -> Result<&LiveFloor, QueryError> {
        self.floor.terrain(query)
    }

    /// The stretches of open floor that an agent of this radius can stand on but not walk between, largest first.
    pub fn islands(&self, radius: f64) -> Result<Vec<Island>, QueryError> {
        self.floor.islands(radius)
    }
}
