//! Paths through a map, and the room at a point.

use super::Map;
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
        terrain::path(self.terrain(query)?, ends, query, |scratch, ends| {
            let (planner, ends, radius) = (self.planner(), ends.map(|end| end.spot), self.radius(query));
            let line = match query.route {
                Route::Centre => return self.centre_line(scratch, ends, radius),
                route => planner.taut_line(scratch, ends, radius, route)?,
            };
            Some(planner.widen(scratch, ends, line, radius, self.frame().to_cells(query.preferred_clearance)))
        })
    }

    /// The distance from a point to the nearest wall or drop, in world units. Off the floor it is 0.
    pub fn clearance(&self, point: impl Into<Point>) -> Result<f64, QueryError> {
        let (layout, point) = (&self.layout, self.layout.frame.to_grid(point.into())?);
        Ok(Scratch::with(|scratch| {
            let place = layout
                .locate(scratch, point, 0.0, layout.snap_limit(0.0, None))
                .filter(|place| place.spot.position == point.truncate());
            let wall = place.and_then(|place| layout.mesh.nearest_wall(scratch, place.spot, f64::INFINITY));
            wall.map_or(0.0, |(_, distance)| distance * self.cell_size())
        }))
    }
}
