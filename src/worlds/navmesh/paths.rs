//! Paths and islands on a navmesh.

use glam::DVec2;

use super::Navmesh;
use super::weighted::Weighted;
use crate::mesh::{Scratch, Spot};
use crate::values::error::QueryError;
use crate::values::path::{Island, Path};
use crate::values::point::Point;
use crate::values::query::{Query, Route};
use crate::values::store::Kind;
use crate::worlds::floor::{OpenFloor, PathEnds};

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
        self.floor.path([from.into(), to.into()], query, |scratch, path_ends| {
            let [least, most] = self.weight_range;
            match query.route {
                route if least < most => {
                    Weighted { path_ends, weights: &self.weights, least }.line(scratch, route)
                }
                Route::Centre => centre_line(scratch, path_ends),
                route => path_ends.taut(scratch, route).map(|line| path_ends.finish(scratch, line)),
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
fn centre_line(scratch: &mut Scratch, path_ends: PathEnds) -> Option<Vec<DVec2>> {
    let (planner, [start, goal]) = (path_ends.walkable.planner(), path_ends.spots());
    let sleeve = planner.short_sleeve(scratch, [start, goal], path_ends.radius)?;
    let middle = |&gate: &u32| Spot {
        triangle: gate / 3,
        position: planner.mesh.ends(gate).into_iter().sum::<DVec2>() / 2.0,
    };
    let has_room = |&stop: &Spot| planner.mesh.has_room(scratch, stop, path_ends.radius);
    let stops: Vec<Spot> = sleeve.iter().map(middle).filter(has_room).chain([goal]).collect();
    planner.line_through(scratch, start, &stops, path_ends.radius)
}
