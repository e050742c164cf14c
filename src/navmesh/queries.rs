//! What a navmesh can be asked.

use glam::DVec2;

use super::Navmesh;
use super::weighted::Weighted;
use crate::cone::Cone;
use crate::error::QueryError;
use crate::floor::Trip;
use crate::gate::{Scratch, Spot};
use crate::path::{Hit, Island, Path};
use crate::point::Point;
use crate::query::{ONLY_AREAS_ARE_DIRECT, Query, Route};

impl Navmesh {
    /// A path that follows the surface between two points, or why there is none.
    ///
    /// The radius is kept from the mesh's edges and from closed faces. Where weights differ, every route
    /// looks for the cheapest path and keeps no preferred clearance, and [`Route::Exact`] looks more closely.
    pub fn path(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Path, QueryError> {
        if query.route == Route::Direct {
            return Err(ONLY_AREAS_ARE_DIRECT);
        }
        self.floor.path([from.into(), to.into()], query, |scratch, trip| {
            let [least, most] = self.weight_range;
            match query.route {
                route if least < most => {
                    Weighted { trip, weights: &self.weights, least }.line(scratch, route)
                }
                Route::Centre => centre_line(scratch, trip),
                route => trip.taut(scratch, route).map(|line| trip.finish(scratch, line)),
            }
        })
    }

    /// The nearest point where the agent fits. By default it may be the radius and 0.5 away in plan view,
    /// and 2 above or below.
    pub fn nearest(&self, point: impl Into<Point>, query: &Query) -> Result<Point, QueryError> {
        self.floor.nearest(point.into(), query)
    }

    /// Moves the agent over the surface in a straight line in plan view, and returns what stops it, if anything.
    ///
    /// Ending above or below the goal, on another storey, is a hit with a vertical normal.
    pub fn trace(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Option<Hit>, QueryError> {
        self.floor.trace(from.into(), to.into(), query)
    }

    /// Traces a fan of rays as long as `from → to`, across 0 to 360 degrees centred on it.
    pub fn trace_cone(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        degrees: f64,
        query: &Query,
    ) -> Result<Cone, QueryError> {
        self.floor.trace_cone(from.into(), to.into(), degrees, query)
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
        self.floor.random_point(from.into(), within, seed, query)
    }

    /// The stretches of open floor that an agent of this radius can stand on but not walk between, largest first.
    pub fn islands(&self, radius: f64) -> Result<Vec<Island>, QueryError> {
        self.floor.islands(radius)
    }
}

/// Goes through the middle of each wall-to-wall gate of the short route.
fn centre_line(scratch: &mut Scratch, trip: Trip) -> Option<Vec<DVec2>> {
    let (planner, [start, goal]) = (trip.walkable.planner(), trip.spots());
    let sleeve = planner.short_sleeve(scratch, [start, goal], trip.radius)?;
    let middle = |&gate: &u32| Spot {
        triangle: gate / 3,
        position: planner.mesh.ends(gate).into_iter().sum::<DVec2>() / 2.0,
    };
    let has_room = |&stop: &Spot| planner.mesh.has_room(scratch, stop, trip.radius);
    let stops: Vec<Spot> = sleeve.iter().map(middle).filter(has_room).chain([goal]).collect();
    planner.line_through(scratch, start, &stops, trip.radius)
}
