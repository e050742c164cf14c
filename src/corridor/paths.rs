//! A path query from end to end: locate, route, pull taut, drape.

use glam::{DVec2, DVec3};

use super::Map;
use super::drape::drape;
use super::ground::in_cells;
use super::locate::{Leash, Place};
use super::waypoints::clearance_in_disc;
use crate::error::QueryError;
use crate::gate::{Scratch, Spot};
use crate::path::{Corridor, Disc, Gate, Path};
use crate::point::Point;
use crate::query::{ONLY_AREAS_ARE_DIRECT, Query, Route};

/// The least radius, in cells, where there are heights. A path exactly on a cliff's edge would be on two floors.
const LEAST_SOLID_RADIUS: f64 = 2e-4;
/// No agent or snap is larger than this many cells, which is more than any map.
const LARGEST: f64 = 1e6;

/// A query's distances in cells.
#[derive(Clone, Copy)]
pub(super) struct Agent {
    pub radius: f64,
    extra: f64,
    pub leash: Leash,
}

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
        let ends = [from.into(), to.into()];
        Scratch::with(|scratch| self.find_path(scratch, ends, query))
    }

    pub(super) fn agent(&self, query: &Query) -> Result<Agent, QueryError> {
        query.check()?;
        let least = if self.layout.is_flat() { 0.0 } else { LEAST_SOLID_RADIUS };
        let in_cells = |distance: f64| (distance / self.cell_size()).min(LARGEST);
        let radius = in_cells(query.radius).max(least);
        let leash = self.layout.leash(radius, query.snap.map(|snap| in_cells(snap) + 2.0 * least));
        Ok(Agent { radius, extra: in_cells(query.preferred_clearance), leash })
    }

    /// Where an agent asked to start at a point does start.
    pub(super) fn start(
        &self,
        scratch: &mut Scratch,
        point: Point,
        agent: Agent,
    ) -> Result<Place, QueryError> {
        self.layout
            .locate(scratch, self.layout.frame.to_grid(point)?, agent.radius, agent.leash)
            .ok_or(QueryError::StartOffMap)
    }

    /// The point to report for a place: the one asked for, unless it had to move.
    pub(super) fn point_used(&self, asked: Point, place: Place) -> Point {
        let (frame, floor) = (self.layout.frame, in_cells(place.height));
        // A cell is as high as its highest point, so the true surface may be a little below it.
        let on_floor = |grid: DVec3| self.layout.is_flat() || (-1.0..=0.01).contains(&(grid.z - floor));
        match frame.to_grid(asked) {
            Ok(grid) if grid.truncate() == place.spot.position && on_floor(grid) => asked,
            _ => frame.to_world(place.spot.position.extend(floor)),
        }
    }

    fn find_path(
        &self,
        scratch: &mut Scratch,
        [from, to]: [Point; 2],
        query: &Query,
    ) -> Result<Path, QueryError> {
        if query.route == Route::Direct {
            return Err(ONLY_AREAS_ARE_DIRECT);
        }
        let (agent, target) = (self.agent(query)?, self.layout.frame.to_grid(to)?);
        let start = self.start(scratch, from, agent)?;
        let goal = self.layout.locate(scratch, target, agent.radius, agent.leash);
        let reached = goal
            .filter(|goal| self.planner().connects([start.spot.triangle, goal.spot.triangle], agent.radius));
        let end = match (reached, goal) {
            (Some(goal), _) => goal,
            _ if query.partial => self.nearest_in_reach(scratch, start, target, agent.radius),
            (_, Some(_)) => return Err(QueryError::Unreachable),
            (_, None) => return Err(QueryError::GoalOffMap),
        };
        let mut line =
            self.plan(scratch, [start.spot, end.spot], agent, query.route).ok_or(QueryError::Unreachable)?;
        line.dedup();
        line.resize(line.len().max(2), end.spot.position);
        let draped = match self.level_at(start.spot.triangle) {
            Some(level) => line.iter().map(|position| position.extend(in_cells(level))).collect(),
            None => drape(&self.layout.ground, &line, start.height),
        };
        let between =
            draped[1..draped.len() - 1].iter().map(|&position| self.layout.frame.to_world(position));
        let mut path = Path::new(
            [self.point_used(from, start)]
                .into_iter()
                .chain(between)
                .chain([self.point_used(to, end)])
                .collect(),
        );
        path.corridor = query.corridor.then(|| Box::new(self.corridor(scratch, start.spot, &line)));
        if reached.is_some() { Ok(path) } else { Err(QueryError::Partial(path)) }
    }

    /// The route in plan view.
    fn plan(&self, scratch: &mut Scratch, ends: [Spot; 2], agent: Agent, route: Route) -> Option<Vec<DVec2>> {
        let planner = self.planner();
        let line = match route {
            Route::Centre => return self.centre_line(scratch, ends, agent.radius),
            Route::Short | Route::Direct => planner.short_line(scratch, ends, agent.radius)?,
            Route::Exact => planner.exact_line(scratch, ends, agent.radius)?,
        };
        Some(planner.widen(scratch, ends, line, agent.radius, agent.extra))
    }

    fn nearest_in_reach(&self, scratch: &mut Scratch, start: Place, target: DVec3, radius: f64) -> Place {
        let height = |spot: Spot| self.height_in_disc(spot.triangle, spot.position);
        let rise = |spot| if self.layout.is_flat() { 0.0 } else { in_cells(height(spot)) - target.z };
        let spot = self.planner().nearest_in_reach(scratch, start.spot, target.truncate(), radius, rise);
        if spot == start.spot { start } else { Place { spot, height: height(spot) } }
    }

    fn corridor(&self, scratch: &mut Scratch, start: Spot, line: &[DVec2]) -> Corridor {
        let sleeve = self.layout.mesh.sleeve_along(scratch, start, &line[1..]);
        let triangles =
            [start.triangle].into_iter().chain(sleeve.iter().map(|&gate| self.layout.mesh.beyond(gate)));
        Corridor {
            discs: triangles.map(|triangle| self.disc(scratch, triangle)).collect(),
            gates: sleeve.iter().map(|&gate| self.gate(gate)).collect(),
        }
    }

    pub(super) fn disc(&self, scratch: &mut Scratch, triangle: u32) -> Disc {
        let (centre, radius) = self.layout.disc(triangle);
        let radius = clearance_in_disc(&self.layout, scratch, triangle, centre, radius) * self.cell_size();
        Disc { centre: self.point_in_disc(triangle, centre), radius }
    }

    pub(super) fn gate(&self, gate: u32) -> Gate {
        let (layout, mesh) = (&self.layout, &self.layout.mesh);
        let ends = [mesh.origin(gate), mesh.target(gate)]
            .map(|site| layout.frame.to_world(layout.site_position(site)));
        Gate { ends, width: mesh.width(gate) * self.cell_size() }
    }
}
