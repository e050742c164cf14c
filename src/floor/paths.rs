//! A path query from end to end: locate, plan, drape.

use glam::DVec2;

use super::{Floor, Place, Walkable};
use crate::error::QueryError;
use crate::gate::{Scratch, Spot};
use crate::geom::{TOLERANCE, distance_to_segment};
use crate::path::{Corridor, Gate, Path};
use crate::point::Point;
use crate::query::{Query, Route};

/// Two places that an agent can walk between. Distances are in cells.
#[derive(Clone, Copy)]
pub struct Trip<'a> {
    pub walkable: &'a Walkable,
    pub ends: [Place; 2],
    pub radius: f64,
    extra: f64,
}

impl Trip<'_> {
    pub fn spots(&self) -> [Spot; 2] {
        self.ends.map(|end| end.spot)
    }

    /// The exact line if that is the route, and otherwise the short one.
    pub fn taut(&self, scratch: &mut Scratch, route: Route) -> Option<Vec<DVec2>> {
        let planner = self.walkable.planner();
        match route {
            Route::Exact => planner.exact_line(scratch, self.spots(), self.radius),
            _ => planner.short_line(scratch, self.spots(), self.radius),
        }
    }

    /// Keeps the preferred clearance, and drops the points of a taut line that only rounding made corners.
    pub fn finish(&self, scratch: &mut Scratch, line: Vec<DVec2>) -> Vec<DVec2> {
        let mut kept: Vec<DVec2> = Vec::with_capacity(line.len());
        for next in self.walkable.planner().widen(scratch, self.spots(), line, self.radius, self.extra) {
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

impl Floor {
    /// A path between two points by way of the line that `plan` gives.
    pub fn path(
        &self,
        [from, to]: [Point; 2],
        query: &Query,
        plan: impl FnOnce(&mut Scratch, Trip) -> Option<Vec<DVec2>>,
    ) -> Result<Path, QueryError> {
        let target = self.frame.to_grid(to)?;
        Scratch::with(|scratch| {
            let (walkable, start) = self.start(scratch, from, query)?;
            let (planner, radius) = (walkable.planner(), self.in_cells(query.radius));
            let goal = self.locate(scratch, target, query);
            let reached =
                goal.filter(|goal| planner.connects([start.spot.triangle, goal.spot.triangle], radius));
            let end = match (reached, goal) {
                (Some(goal), _) => goal,
                _ if query.partial => {
                    let rise = |spot| self.height_at(walkable, spot) - target.z;
                    let spot = planner.nearest_in_reach(scratch, start.spot, target.truncate(), radius, rise);
                    walkable.place_at(scratch, spot)
                }
                (_, Some(_)) => return Err(QueryError::Unreachable),
                (_, None) => return Err(QueryError::GoalOffMap),
            };
            let trip = Trip {
                walkable,
                ends: [start, end],
                radius,
                extra: self.in_cells(query.preferred_clearance),
            };
            let mut line = plan(scratch, trip).ok_or(QueryError::Unreachable)?;
            line.dedup();
            line.resize(line.len().max(2), end.spot.position);
            let draped = self.drape(scratch, trip.ends, &line).ok_or(QueryError::Unreachable)?;
            let between = draped[1..draped.len() - 1].iter().map(|&position| self.frame.to_world(position));
            let [first, last] = [self.point_used(from, start), self.point_used(to, end)];
            let mut path = Path::new([first].into_iter().chain(between).chain([last]).collect());
            path.corridor = query.corridor.then(|| Box::new(self.corridor(scratch, trip, &line)));
            if reached.is_some() { Ok(path) } else { Err(QueryError::Partial(path)) }
        })
    }

    /// The height of a spot on the gate mesh.
    pub(super) fn height_at(&self, walkable: &Walkable, spot: Spot) -> f64 {
        if self.is_level {
            return self.heights[0];
        }
        self.height(Scratch::with(|scratch| walkable.place_at(scratch, spot)).on_face())
    }

    fn corridor(&self, scratch: &mut Scratch, Trip { walkable, ends, .. }: Trip, line: &[DVec2]) -> Corridor {
        let (mesh, start) = (&walkable.mesh, ends[0].spot);
        let sleeve = mesh.sleeve_along(scratch, start, &line[1..]);
        let triangles = [start.triangle].into_iter().chain(sleeve.iter().map(|&gate| mesh.beyond(gate)));
        let gate = |&gate: &u32| {
            let height = |position| self.height_at(walkable, Spot { triangle: gate / 3, position });
            let ends = mesh.ends(gate).map(|end| self.frame.to_world(end.extend(height(end))));
            Gate { ends, width: mesh.width(gate) * self.frame.cell }
        };
        Corridor {
            discs: triangles
                .map(|triangle| self.disc(walkable, walkable.roomiest(scratch, triangle)))
                .collect(),
            gates: sleeve.iter().map(gate).collect(),
        }
    }
}
