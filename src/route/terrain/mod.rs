//! The queries of every world that is walked in plan view: maps, navmeshes and areas.
//!
//! Such a world is a gate mesh with heights. It says how to find a point's storey and how to follow
//! the ground, and the rest is the same for all.

mod corners;
mod explain;
mod hops;
mod journey;
mod low;
mod paths;
mod probes;
mod sides;
mod slide;
mod steering;
mod walls;

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3};

pub use self::corners::drop_straight;
pub use self::explain::{explain, first_stop};
pub use self::hops::takes_link_end;
pub use self::paths::path;
pub use self::probes::{nearest, random_point, trace, trace_cone};
pub use self::slide::slide;
pub use self::steering::{holds, steer};
pub use self::walls::{clearance, walls_near};
use crate::mesh::{ON_SITE, Scratch, Spot};
use crate::route::live::{ChangeLog, Live};
use crate::route::planner::Planner;
use crate::values::error::QueryError;
use crate::values::frame::Frame;
use crate::values::path::{Disc, Gate};
use crate::values::point::Point;
use crate::values::query::Query;

/// Positions, heights and distances are in cells.
pub trait Terrain: Copy {
    /// A spot, with whatever else tells its height.
    type Place: Copy + Into<Spot>;

    /// A point that is this far above the floor is on it.
    const ON_FLOOR: RangeInclusive<f64>;

    fn frame(&self) -> Frame;

    fn planner(&self) -> Planner<'_>;

    fn state(&self) -> &Live;

    fn changes(&self) -> &ChangeLog {
        &self.state().ledger.log
    }

    /// The radius that a query's agent keeps.
    fn radius(&self, query: &Query) -> f64;

    /// The nearest place where the agent fits, within the query's snap distance.
    fn locate(&self, scratch: &mut Scratch, point: DVec3, query: &Query) -> Option<Self::Place>;

    fn place_at(&self, scratch: &mut Scratch, spot: Spot) -> Self::Place;

    /// What a place has besides its spot, so that it can be kept without naming the kind of world.
    fn footing(place: Self::Place) -> u32;

    fn place_with(spot: Spot, footing: u32) -> Self::Place;

    /// Whether every spot of a triangle is known to have the same footing and height.
    fn is_level(&self, _triangle: u32) -> bool {
        false
    }

    fn height_of(&self, place: Self::Place) -> f64;

    /// The height at a spot of the base, which a shape may cover.
    fn height_on_base(&self, scratch: &mut Scratch, spot: Spot) -> f64;

    /// The height where a straight walk ends.
    fn height_after(&self, scratch: &mut Scratch, start: Self::Place, end: DVec2) -> f64;

    /// The place where a straight walk ends, given its spot.
    fn place_after(&self, scratch: &mut Scratch, start: Self::Place, end: Spot) -> Self::Place;

    /// The most that two heights at one position can differ and still be on one storey.
    fn step_height(&self) -> f64;

    /// How far a height is above the floor nearest to a point, if they are different storeys.
    fn storey_gap(&self, point: DVec3, height: f64) -> Option<f64>;

    /// Gives heights to a legal polyline, and adds the points that it needs to follow the ground.
    fn drape(&self, scratch: &mut Scratch, ends: [Self::Place; 2], line: &[DVec2]) -> Option<Vec<DVec3>>;

    /// The free circle of a triangle, in the world.
    fn disc(&self, scratch: &mut Scratch, triangle: u32) -> Disc;

    /// A gate, in the world.
    fn gate(&self, gate: u32) -> Gate;

    fn height_at(&self, spot: Spot) -> f64 {
        self.height_of(Scratch::with(|scratch| self.place_at(scratch, spot)))
    }

    /// Where a straight walk in plan view ends, unless a wall is in the way.
    fn walk(&self, scratch: &mut Scratch, from: Self::Place, to: DVec2, radius: f64) -> Option<Self::Place> {
        let spot = self.planner().mesh.walk(scratch, from.into(), to, radius.max(0.0))?;
        Some(self.place_after(scratch, from, spot))
    }

    fn point_of(&self, scratch: &mut Scratch, place: Self::Place, query: &Query) -> Point {
        self.frame().to_world(sides::on_own_side(*self, scratch, place.into(), self.height_of(place), query))
    }

    /// Where an agent asked to start at a point does start.
    fn start(&self, scratch: &mut Scratch, point: Point, query: &Query) -> Result<Self::Place, QueryError> {
        self.locate(scratch, self.frame().to_grid(point)?, query).ok_or(QueryError::StartOffMap)
    }

    /// The point to report for a place: the one asked for, unless it had to move.
    fn point_used(&self, scratch: &mut Scratch, asked: Point, place: Self::Place, query: &Query) -> Point {
        let frame = self.frame();
        let is_there = |grid: DVec3| {
            grid.truncate().distance_squared(place.into().position) <= ON_SITE * ON_SITE
                && (frame.axes.is_flat() || Self::ON_FLOOR.contains(&(grid.z - self.height_of(place))))
        };
        if frame.to_grid(asked).is_ok_and(is_there) { asked } else { self.point_of(scratch, place, query) }
    }
}
