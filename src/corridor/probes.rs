//! The queries that need no search.

use glam::DVec3;

use super::Map;
use super::ground::in_cells;
use crate::cone::{self, Cone};
use crate::error::QueryError;
use crate::gate::Scratch;
use crate::path::Hit;
use crate::point::Point;
use crate::query::{Query, check_range};

impl Map {
    /// The nearest point where the agent fits, within the query's snap distance and never through a wall.
    pub fn nearest(&self, point: impl Into<Point>, query: &Query) -> Result<Point, QueryError> {
        let (point, agent) = (point.into(), self.agent(query)?);
        Scratch::with(|scratch| self.start(scratch, point, agent)).map(|place| self.point_used(point, place))
    }

    /// The distance from a point to the nearest wall or drop, in world units. Off the floor it is 0.
    pub fn clearance(&self, point: impl Into<Point>) -> Result<f64, QueryError> {
        let (layout, point) = (&self.layout, self.layout.frame.to_grid(point.into())?);
        Ok(Scratch::with(|scratch| {
            let place = layout
                .locate(scratch, point, 0.0, layout.leash(0.0, None))
                .filter(|place| place.spot.position == point.truncate());
            let wall = place.and_then(|place| layout.mesh.nearest_wall(scratch, place.spot, f64::INFINITY));
            wall.map_or(0.0, |(_, distance)| distance * self.cell_size())
        }))
    }

    /// Moves the agent over the ground in a straight line in plan view, and returns what stops it, if anything.
    ///
    /// Ending above or below the goal, on another storey, is a hit with a vertical normal.
    pub fn trace(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Option<Hit>, QueryError> {
        let (layout, from, agent) = (&self.layout, from.into(), self.agent(query)?);
        let target = layout.frame.to_grid(to.into())?;
        let (start, stop) = Scratch::with(|scratch| {
            let start = self.start(scratch, from, agent)?;
            Ok((start, layout.mesh.trace(scratch, start.spot, target.truncate(), agent.radius)))
        })?;
        let end = stop.as_ref().map_or(target.truncate(), |stop| stop.position);
        let height = self
            .level_at(start.spot.triangle)
            .unwrap_or_else(|| layout.ground.follow([start.spot.position, end], start.height, |_, _| ()));
        let normal = match (stop, layout.nearest_height(target)) {
            (Some(stop), _) => stop.normal.extend(0.0),
            (None, Some(storey)) if storey != height => {
                DVec3::Z * (in_cells(height) - in_cells(storey)).signum()
            }
            (None, _) => return Ok(None),
        };
        Ok(Some(Hit {
            point: layout.frame.to_world(end.extend(in_cells(height))),
            normal: layout.frame.direction_to_world(normal),
            distance: start.spot.position.distance(end) * self.cell_size(),
        }))
    }

    /// Traces a fan of rays as long as `from → to`, across 0 to 360 degrees centred on it.
    pub fn trace_cone(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        degrees: f64,
        query: &Query,
    ) -> Result<Cone, QueryError> {
        let from = from.into();
        let ends = [self.nearest(from, query)?, to.into()];
        cone::sweep(self.layout.frame.axes, ends, degrees, |end| self.trace(from, end, query))
    }

    /// A uniformly random point that the agent can reach from `from`, at most `within` from it in plan view.
    ///
    /// `within` is in world units and may be infinite. The same seed gives the same point.
    pub fn random_point(
        &self,
        from: impl Into<Point>,
        within: f64,
        seed: u64,
        query: &Query,
    ) -> Result<Point, QueryError> {
        check_range(within)?;
        let (from, agent) = (from.into(), self.agent(query)?);
        let spot = Scratch::with(|scratch| {
            let start = self.start(scratch, from, agent)?;
            Ok(self.layout.mesh.random_spot(
                scratch,
                start.spot,
                agent.radius,
                within / self.cell_size(),
                seed,
            ))
        })?;
        Ok(self.point_in_disc(spot.triangle, spot.position))
    }
}
