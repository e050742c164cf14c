//! A move that slides along the walls that it meets.

use glam::Vec3Swizzles;

use super::Terrain;
use crate::base::geom::TOLERANCE;
use crate::mesh::Scratch;
use crate::values::error::QueryError;
use crate::values::point::Point;
use crate::values::query::Query;

/// How many walls one move may glance off. A wall that curves towards the agent takes one for each piece.
const GLANCES: usize = 256;
/// An agent that glances this many times without moving is wedged.
const IDLE_GLANCES: usize = 4;

pub fn slide(terrain: impl Terrain, [from, to]: [Point; 2], query: &Query) -> Result<Point, QueryError> {
    let (frame, mesh, radius) = (terrain.frame(), terrain.planner().mesh, terrain.radius(query));
    let wanted = (frame.to_grid(to)? - frame.to_grid(from)?).xy();
    Scratch::with(|scratch| {
        let (mut place, mut left, mut idle) = (terrain.start(scratch, from, query)?, wanted, 0);
        for _ in 0..GLANCES {
            let spot = place.into();
            let target = spot.position + left;
            let hit = mesh.trace(scratch, spot, target, radius);
            let end = hit.as_ref().map_or(target, |hit| hit.position);
            let Some(reached) = terrain.walk(scratch, place, end, 0.0) else { break };
            place = reached;
            let Some(hit) = hit else { break };
            left = (target - end).reject_from_normalized(hit.deflection);
            idle = if end.distance(spot.position) > TOLERANCE { 0 } else { idle + 1 };
            if idle == IDLE_GLANCES || left.dot(wanted) <= TOLERANCE * wanted.length() {
                break;
            }
        }
        Ok(terrain.point_of(scratch, place, query))
    })
}
