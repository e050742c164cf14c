//! Paths through a map.

use super::Map;
use super::locate::MapPlace;
use crate::mesh::Scratch;
use crate::route::terrain::{self, Terrain};
use crate::values::error::QueryError;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::{Query, Route};
use crate::values::store::Kind;

impl Map {
    /// A path between two points, or why there is none.
    ///
    /// An end where the agent does not fit first moves to the nearest place where it does, never through a wall.
    pub fn path(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Path, QueryError> {
        self.path_between([from.into(), to.into()], query)
    }

    fn path_between(&self, ends: [Point; 2], query: &Query) -> Result<Path, QueryError> {
        query.check_route(Kind::Corridors)?;
        let plan = |scratch: &mut Scratch, ends: [MapPlace; 2]| {
            let (planner, ends, radius) = (self.planner(), ends.map(|end| end.spot), self.radius(query));
            let line = match query.route {
                Route::Centre => return self.centre_line(scratch, ends, radius),
                route => planner.taut_line(scratch, ends, radius, route)?,
            };
            Some(planner.widen(scratch, ends, line, radius, self.frame().to_cells(query.preferred_clearance)))
        };
        terrain::path(self.terrain(query)?, ends, query, plan, |_, _, _| ())
    }
}
