//! The queries that need no search.

use glam::DVec3;

use super::{Terrain, sides};
use crate::mesh::{Scratch, Spot};
use crate::values::cone::{self, Cone};
use crate::values::error::QueryError;
use crate::values::path::Hit;
use crate::values::point::Point;
use crate::values::query::Query;

pub fn nearest(terrain: impl Terrain, point: Point, query: &Query) -> Result<Point, QueryError> {
    Scratch::with(|scratch| {
        let place = terrain.start(scratch, point, query)?;
        Ok(terrain.point_used(scratch, point, place, query))
    })
}

pub fn trace(
    terrain: impl Terrain,
    [from, to]: [Point; 2],
    query: &Query,
) -> Result<Option<Hit>, QueryError> {
    let frame = terrain.frame();
    let target = frame.to_grid(to)?;
    Scratch::with(|scratch| {
        let start = terrain.start(scratch, from, query)?;
        let spot: Spot = start.into();
        let stop = terrain.planner().mesh.trace(scratch, spot, target.truncate(), terrain.radius(query));
        let end = stop.as_ref().map_or(target.truncate(), |stop| stop.position);
        let height = terrain.height_after(scratch, start, end);
        let (point, normal) = if let Some(stop) = stop {
            let against = Spot { triangle: stop.wall / 3, position: end };
            (sides::on_own_side(terrain, scratch, against, height, query), stop.normal.extend(0.0))
        } else if let Some(gap) = terrain.storey_gap(target, height) {
            (end.extend(height), DVec3::Z * gap.signum())
        } else {
            return Ok(None);
        };
        Ok(Some(Hit {
            point: frame.to_world(point),
            normal: frame.direction_to_world(normal),
            distance: spot.position.distance(end) * frame.cell,
        }))
    })
}

pub fn trace_cone(
    terrain: impl Terrain,
    [from, to]: [Point; 2],
    degrees: f64,
    query: &Query,
) -> Result<Cone, QueryError> {
    let start = nearest(terrain, from, query)?;
    cone::sweep(terrain.frame().axes, [start, to], degrees, |end| trace(terrain, [from, end], query))
}

pub fn random_point(
    terrain: impl Terrain,
    from: Point,
    within: f64,
    seed: u64,
    query: &Query,
) -> Result<Point, QueryError> {
    if within.is_nan() || within < 0.0 {
        return Err(QueryError::invalid(format!(
            "the distance to a random point must be 0 or more, not {within}"
        )));
    }
    Scratch::with(|scratch| {
        let (start, within) = (terrain.start(scratch, from, query)?, terrain.frame().to_cells(within));
        let spot = terrain.planner().random_spot(scratch, start.into(), terrain.radius(query), within, seed);
        let place = terrain.place_at(scratch, spot);
        Ok(terrain.point_of(scratch, place, query))
    })
}
