//! A path query from end to end: locate, plan, drape.

use glam::{DVec2, DVec3};

use super::{Terrain, corners, sides};
use crate::base::geom::TOLERANCE;
use crate::mesh::{Scratch, Spot};
use crate::values::error::QueryError;
use crate::values::path::{Corridor, Path, PathOrigin};
use crate::values::point::Point;
use crate::values::query::Query;

/// A path by way of the line that `plan` gives between two places that the agent can walk between.
pub fn path<T: Terrain>(
    terrain: T,
    [from, to]: [Point; 2],
    query: &Query,
    plan: impl FnOnce(&mut Scratch, [T::Place; 2]) -> Option<Vec<DVec2>>,
) -> Result<Path, QueryError> {
    let (frame, radius) = (terrain.frame(), terrain.radius(query));
    let target = frame.to_grid(to)?;
    Scratch::with(|scratch| {
        let start = terrain.start(scratch, from, query)?;
        let goal = terrain.locate(scratch, target, query);
        let triangle = |place: T::Place| place.into().triangle;
        let other_side =
            goal.and_then(|goal| sides::other_side(terrain, scratch, target, [start, goal], query));
        let reached = other_side
            .or(goal.filter(|&goal| terrain.planner().connects([start, goal].map(triangle), radius)));
        let end = match (reached, goal) {
            (Some(goal), _) => goal,
            _ if query.partial => nearest_in_reach(terrain, scratch, start, target, radius),
            (_, Some(_)) => return Err(QueryError::Unreachable),
            (_, None) => return Err(QueryError::GoalOffMap),
        };

        let mut line = plan(scratch, [start, end]).ok_or(QueryError::Unreachable)?;
        line.dedup_by(|a, b| a.distance_squared(*b) <= TOLERANCE * TOLERANCE);
        line.resize(line.len().max(2), end.into().position);
        if query.corners {
            let stray = radius + frame.to_cells(query.preferred_clearance);
            line = corners::sharpen(terrain.planner().mesh, scratch, start.into(), &line, [radius, stray]);
        }
        let mut draped = terrain.drape(scratch, [start, end], &line).ok_or(QueryError::Unreachable)?;
        if query.corners {
            draped = corners::drop_straight(&draped, DVec3::truncate);
        }

        let between = draped[1..draped.len() - 1].iter().map(|&position| frame.to_world(position));
        let first = terrain.point_used(scratch, from, start, query);
        let last = match (reached, other_side) {
            (Some(goal), None) => terrain.point_used(scratch, to, goal, query),
            _ => terrain.point_of(scratch, end, query),
        };
        let mut path = Path::new([first].into_iter().chain(between).chain([last]).collect());
        let reach = query.radius + query.preferred_clearance;
        path.origin = PathOrigin { stamp: terrain.changes().stamp(), reach, follows_ground: !query.corners };
        path.corridor = query.corridor.then(|| Box::new(corridor(terrain, scratch, start.into(), &line)));
        if reached.is_some() { Ok(path) } else { Err(QueryError::Partial(path)) }
    })
}

fn nearest_in_reach<T: Terrain>(
    terrain: T,
    scratch: &mut Scratch,
    start: T::Place,
    target: DVec3,
    radius: f64,
) -> T::Place {
    let rise = |spot| if terrain.frame().axes.is_flat() { 0.0 } else { terrain.height_at(spot) - target.z };
    let spot = terrain.planner().nearest_in_reach(scratch, start.into(), target.truncate(), radius, rise);
    if spot == start.into() { start } else { terrain.place_at(scratch, spot) }
}

fn corridor(terrain: impl Terrain, scratch: &mut Scratch, start: Spot, line: &[DVec2]) -> Corridor {
    let mesh = terrain.planner().mesh;
    let sleeve = mesh.sleeve_along(scratch, start, &line[1..]);
    let triangles = [start.triangle].into_iter().chain(sleeve.iter().map(|&gate| mesh.beyond(gate)));
    Corridor {
        discs: triangles.map(|triangle| terrain.disc(scratch, triangle)).collect(),
        gates: sleeve.iter().map(|&gate| terrain.gate(gate)).collect(),
    }
}
