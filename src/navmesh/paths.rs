//! Paths and islands on a navmesh.

use glam::DVec2;

use super::Navmesh;
use super::weighted::Weighted;
use crate::error::QueryError;
use crate::floor::{OpenFloor, Trip};
use crate::gate::{Scratch, Spot};
use crate::path::{Island, Path};
use crate::point::Point;
use crate::query::{Query, Route};
use crate::store::Kind;

impl Navmesh {
    /// A path that follows the surface between two points, or why there is none.
    ///
    /// The radius is kept from the mesh's edges and from closed faces. Where weights differ, every route
    /// looks for the cheapest path and keeps no preferred clearance, and [`Route::Exact`] looks more closely.
    /// By default an end may move the radius and 0.5 in plan view, and 2 up or down.
    pub fn path(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Path, QueryError> {
        query.check_route(Kind::Navmesh)?;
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

    pub(crate) fn terrain(&self, query: &Query) -> Result<OpenFloor<'_>, QueryError> {
        self.floor.terrain(query)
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
