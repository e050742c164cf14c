//! One agent on a path, with no crowd.

use std::sync::Arc;

use glam::Vec3Swizzles;

use super::course::Course;
use super::cursor::{Cursor, Lookout};
use super::touched::{WorldMark, place_again};
use super::walks;
use crate::mesh::{Scratch, Spot};
use crate::route::terrain::{Terrain, holds};
use crate::values::agent::LinkCrossing;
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
    path: Path,
    query: Query,
    /// For each walk that is left, last first, the path's own point for each of the course's.
    bends: Vec<Vec<Point>>,
    course: Arc<Course>,
    cursor: Cursor,
    is_crossing: bool,
    spot: Spot,
    footing: u32,
    height: f64,
    /// The state of the world in which the rest of the path was last found clear.
    mark: WorldMark,
}

impl Follower {
    pub(crate) fn on<T: Terrain>(terrain: T, path: &Path, query: &Query) -> Result<Self, QueryError> {
        let walks = walks::walks_of(terrain, path)?;
        let course = walks::join(&walks, |_, _| ()).ok_or(QueryError::Unreachable)?;
        let place = Scratch::with(|scratch| terrain.start(scratch, path.points()[0], query))?;
        Ok(Self {
            path: path.clone(),
            query: *query,
            bends: walks.into_iter().rev().map(|walk| walk.bends).collect(),
            cursor: Cursor::new(&course, 1),
            course,
            is_crossing: false,
            spot: place.into(),
            footing: T::footing(place),
            height: terrain.height_of(place),
            mark: WorldMark { stamp: path.origin.stamp, ..WorldMark::of(terrain) },
        })
    }

    /// The length of the walk that was left at the last call to `steer`, in plan view and in world units.
    pub fn remaining(&self) -> f64 {
        let later: f64 = self.course.and_later().skip(1).map(|course| course.points[0].left).sum();
        (self.cursor.left(self.spot.position) + later) * self.mark.frame.cell
    }

    /// The link, jump or drop that the agent was on at the last call to `steer`, which gave its far end.
    pub fn crossing(&self) -> Option<&LinkCrossing> {
        self.course.onward.as_ref().filter(|_| self.is_crossing).map(|onward| &onward.crossing)
    }

    pub(crate) fn steer_on<T: Terrain>(&mut self, terrain: T, position: Point) -> Result<Point, QueryError> {
        let (frame, mesh, radius) = (terrain.frame(), terrain.planner().mesh, terrain.radius(&self.query));
        let leeway = (LEEWAY * radius).max(DRIFT);
        if frame != self.mark.frame {
            return Err(QueryError::Unreachable);
        }
        let was_crossing = self.is_crossing;
        if let Some(landing) = self.land(position, leeway * frame.cell) {
            return Ok(landing);
        }
        Scratch::with(|scratch| {
            let touched = self.mark.touched_since(terrain);
            let last = match touched {
                _ if was_crossing => None,
                Some(_) => place_again(terrain, scratch, self.spot, self.height),
                None => Some(T::place_with(self.spot, self.footing)),
            };
            let place = self.track(terrain, scratch, last, position)?;
            let (here, clearance) = (self.spot.position, (radius - 2.0 * leeway).max(0.0));
            let lookout = Lookout { clearance, leeway, slack: leeway, sight: SIGHT * (radius + 1.0) };
            self.cursor.pass_bends(&self.course, here, DRIFT);
            let is_concerned =
                touched.is_some_and(|touched| touched.meets(&self.course, (here, self.cursor.next), radius));
            if !self.cursor.keep_in_sight(mesh, scratch, &self.course, self.spot, lookout)
                || (is_concerned && !holds(terrain, &self.path, position, &self.query)?)
            {
                return Err(QueryError::Unreachable);
            }
            self.mark = WorldMark::of(terrain);
            self.is_crossing = self.course.onward.is_some() && self.cursor.left(here) <= leeway;
            Ok(match (self.crossing(), self.cursor.rejoin) {
                (Some(crossing), _) => crossing.to,
                (None, Some(point)) => {
                    frame.to_world(point.extend(terrain.height_after(scratch, place, point)))
                }
                (None, None) => self.bends[self.bends.len() - 1][self.cursor.next],
            })
        })
    }

    /// Gives the far end of the link that the agent is on, until it is `near` that or its radius from it.
    fn land(&mut self, position: Point, near: f64) -> Option<Point> {
        let onward = self.course.onward.as_ref().filter(|_| self.is_crossing)?;
        let LinkCrossing { from, to, .. } = onward.crossing;
        if position.distance(to) > self.query.radius.min(from.distance(to) / 8.0).max(near) {
            return Some(to);
        }
        self.course = onward.course.clone();
        (self.cursor, self.is_crossing) = (Cursor::new(&self.course, 1), false);
        self.bends.pop();
        None
    }

    /// Follows the agent over the floor from where it last was. Only one that has jumped is looked up.
    fn track<T: Terrain>(
        &mut self,
        terrain: T,
        scratch: &mut Scratch,
        last: Option<T::Place>,
        position: Point,
    ) -> Result<T::Place, QueryError> {
        let grid = self.mark.frame.to_grid(position)?;
        let is_on_storey = |&place: &T::Place| {
            self.mark.frame.axes.is_flat()
                || (terrain.height_of(place) - grid.z).abs() <= terrain.step_height()
        };
        let walked = last.and_then(|last| terrain.walk(scratch, last, grid.xy(), 0.0)).filter(is_on_storey);
        let place = walked.map_or_else(|| terrain.start(scratch, position, &self.query), Ok)?;
        (self.spot, self.footing, self.height) = (place.into(), T::footing(place), terrain.height_of(place));
        Ok(place)
    }
}
