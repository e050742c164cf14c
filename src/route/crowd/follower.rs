//! One agent on a path, with no crowd.

use glam::{DVec2, Vec3Swizzles};

use super::course::{Course, CoursePoint};
use super::cursor::{Cursor, Lookout};
use super::touched::{WorldMark, place_again};
use crate::base::geom::{closest_on_segment, range_of};
use crate::mesh::{GateMesh, Scratch, Spot};
use crate::route::terrain::{Terrain, drop_straight};
use crate::values::error::QueryError;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::Query;

/// How far an agent's own arithmetic may leave it from its path, in cells.
const DRIFT: f64 = 0.01;
/// It may stray this share of its radius from a line that is known to be clear. Sliding takes it past what it grazes.
const LEEWAY: f64 = 0.1;
/// How far ahead it looks for a wall when it is off the path, in radii and cells.
const SIGHT: f64 = 20.0;

/// Leads one agent along a path and remembers its place, so that a frame costs the same however long the path is.
#[derive(Clone, Debug)]
pub struct Follower {
    /// The path's own point for each of the course's.
    bends: Vec<Point>,
    course: Course,
    cursor: Cursor,
    query: Query,
    spot: Spot,
    footing: u32,
    height: f64,
    /// The state of the world in which the rest of the course was last found clear.
    mark: WorldMark,
}

impl Follower {
    pub(crate) fn on<T: Terrain>(terrain: T, path: &Path, query: &Query) -> Result<Self, QueryError> {
        let frame = terrain.frame();
        let on_grid = |&point: &Point| Ok((point, frame.to_grid(point)?));
        let points = path.points().iter().map(on_grid).collect::<Result<Vec<_>, QueryError>>()?;
        let (bends, line): (Vec<_>, Vec<_>) = drop_straight(&points, |(_, grid)| grid.xy()).into_iter().unzip();
        let place = Scratch::with(|scratch| terrain.start(scratch, bends[0], query))?;
        let heights = match path.origin.follows_ground {
            true => range_of(points.iter().map(|(_, grid)| grid.z)),
            false => [f64::NEG_INFINITY, f64::INFINITY],
        };
        let course = Course::new(&line.iter().map(|point| point.xy()).collect::<Vec<_>>(), heights);
        let (spot, footing, height) = (place.into(), T::footing(place), terrain.height_of(place));
        let mark = WorldMark { frame, stamp: path.origin.stamp };
        Ok(Self { bends, cursor: Cursor::new(&course, 1), course, query: *query, spot, footing, height, mark })
    }

    /// The length of the way that was left at the last call to `steer`, in plan view and in world units.
    pub fn remaining(&self) -> f64 {
        self.cursor.left(self.spot.position) * self.mark.frame.cell
    }

    pub(crate) fn steer_on<T: Terrain>(&mut self, terrain: T, position: Point) -> Result<Point, QueryError> {
        if terrain.frame() != self.mark.frame {
            return Err(QueryError::Unreachable);
        }
        Scratch::with(|scratch| {
            let touched = self.mark.touched_since(terrain);
            let last = match touched {
                Some(_) => place_again(terrain, scratch, self.spot, self.height),
                None => Some(T::place_with(self.spot, self.footing)),
            };
            let place = self.track(terrain, scratch, last, position)?;
            let (mesh, radius) = (terrain.planner().mesh, terrain.radius(&self.query));
            let leeway = (LEEWAY * radius).max(DRIFT);
            let lookout =
                Lookout { clearance: (radius - 2.0 * leeway).max(0.0), leeway, slack: leeway, sight: SIGHT * (radius + 1.0) };
            self.cursor.pass_bends(&self.course, self.spot.position, DRIFT);
            let is_concerned = touched.is_some_and(|touched| touched.meets(&self.course, (self.spot.position, self.cursor.next), radius));
            if !self.cursor.keep_in_sight(mesh, scratch, &self.course, self.spot, lookout)
                || (is_concerned && !self.is_clear(mesh, scratch, radius))
            {
                return Err(QueryError::Unreachable);
            }
            self.mark = WorldMark::of(terrain);
            let on_ground = |point: DVec2| point.extend(terrain.height_after(scratch, place, point));
            Ok(self.cursor.rejoin.map(on_ground).map_or(self.bends[self.cursor.next], |point| self.mark.frame.to_world(point)))
        })
    }

    /// Whether the agent still fits along the rest of the course.
    fn is_clear(&self, mesh: &GateMesh, scratch: &mut Scratch, radius: f64) -> bool {
        let on_course = closest_on_segment(self.spot.position, self.course.leg(self.cursor.next));
        let rest = &self.course.points[self.cursor.next..];
        let start = mesh.walk(scratch, self.spot, on_course, 0.0);
        let walk = |spot: Spot, point: &CoursePoint| mesh.walk(scratch, spot, point.position, (radius - DRIFT).max(0.0));
        start.and_then(|start| rest.iter().try_fold(start, walk)).is_some()
    }

    /// Follows the agent over the floor from where it last was. Only one that has jumped is looked up.
    fn track<T: Terrain>(&mut self, terrain: T, scratch: &mut Scratch, last: Option<T::Place>, position: Point) -> Result<T::Place, QueryError> {
        let grid = self.mark.frame.to_grid(position)?;
        let is_on_storey = |&place: &T::Place| {
            self.mark.frame.axes.is_flat() || (terrain.height_of(place) - grid.z).abs() <= terrain.step_height()
        };
        let walked = last.and_then(|last| terrain.walk(scratch, last, grid.xy(), 0.0)).filter(is_on_storey);
        let place = walked.map_or_else(|| terrain.start(scratch, position, &self.query), Ok)?;
        (self.spot, self.footing, self.height) = (place.into(), T::footing(place), terrain.height_of(place));
        Ok(place)
    }
}
