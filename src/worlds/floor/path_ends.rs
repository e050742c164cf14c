//! The located ends of a path query, which navmeshes and areas each plan between in their own way.

use glam::DVec2;

use super::{FacePlace, LiveFloor};
use crate::base::geom::{TOLERANCE, distance_to_segment};
use crate::mesh::{Scratch, Spot};
use crate::route::terrain::{self, Terrain};
use crate::values::error::QueryError;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::{Query, Route};

/// Two places that an agent can walk between. Distances are in cells.
#[derive(Clone, Copy)]
pub struct PathEnds<'a> {
    pub floor: &'a LiveFloor,
    pub ends: [FacePlace; 2],
    pub radius: f64,
    extra: f64,
}

impl PathEnds<'_> {
    pub fn spots(&self) -> [Spot; 2] {
        self.ends.map(|end| end.spot)
    }

    /// The exact line if that is the route, and otherwise the short one.
    pub fn taut(&self, scratch: &mut Scratch, route: Route) -> Option<Vec<DVec2>> {
        self.floor.planner().taut_line(scratch, self.spots(), self.radius, route)
    }

    /// Keeps the preferred clearance, and drops the points of a taut line that only rounding made corners.
    pub fn finish(&self, scratch: &mut Scratch, line: Vec<DVec2>) -> Vec<DVec2> {
        let mut kept: Vec<DVec2> = Vec::with_capacity(line.len());
        for next in self.floor.planner().widen(scratch, self.spots(), line, self.radius, self.extra) {
            if let [.., before, last] = kept[..]
                && distance_to_segment(last, [before, next]) <= TOLERANCE / 1000.0
            {
                kept.pop();
            }
            kept.push(next);
        }
        kept
    }
}

impl LiveFloor {
    /// As [`terrain::path`].
    pub fn path<'a>(
        &'a self,
        ends: [Point; 2],
        query: &Query,
        plan: impl Fn(&mut Scratch, PathEnds<'a>) -> Option<Vec<DVec2>>,
        mut on_walk: impl FnMut(&mut Scratch, PathEnds<'a>, &[DVec2]),
    ) -> Result<Path, QueryError> {
        let floor = self.terrain(query)?;
        let [radius, extra] = [query.radius, query.preferred_clearance].map(|it| self.frame.to_cells(it));
        let between = |ends| PathEnds { floor, ends, radius, extra };
        terrain::path(
            floor,
            ends,
            query,
            |scratch, ends| plan(scratch, between(ends)),
            |scratch, ends, line| on_walk(scratch, between(ends), line),
        )
    }
}
