//! The reasons for having no route that a world's own geometry shows.

use super::{Terrain, hops, nearest, trace};
use crate::base::NONE;
use crate::base::search::Visit;
use crate::mesh::{GateMesh, Scratch, Spot};
use crate::values::error::QueryError;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::Query;
use crate::values::why::{Cause, Why};

/// `answer` is what a query for a partial path between the ends gave.
pub fn explain(
    terrain: impl Terrain,
    ends: [Point; 2],
    query: &Query,
    answer: Result<Path, QueryError>,
) -> Result<Option<Why>, QueryError> {
    let stop = match answer {
        Ok(_) => return Ok(None),
        Err(QueryError::Partial(path)) => path.points()[path.points().len() - 1],
        Err(QueryError::StartOffMap | QueryError::GoalOffMap | QueryError::Unreachable) => ends[0],
        Err(other) => return Err(other),
    };
    let mut triangles = [NONE; 2];
    for (end, triangle) in ends.into_iter().zip(&mut triangles) {
        let Ok(place) = Scratch::with(|scratch| terrain.start(scratch, end, query)) else {
            return Ok(Some(off_map(terrain, end, query)));
        };
        *triangle = place.into().triangle;
    }
    let (mesh, frame) = (terrain.planner().mesh, terrain.frame());
    let gap = |gate: u32| {
        let [from, to] = mesh.ends(gate);
        let middle = Spot { triangle: gate / 3, position: from.midpoint(to) };
        let at = frame.to_world(middle.position.extend(terrain.height_at(middle)));
        Why { cause: Cause::Gap, at, needs: Some(mesh.width(gate) / 2.0 * frame.cell) }
    };
    let narrowest = terrain
        .planner()
        .connects(triangles, 0.0)
        .then(|| Scratch::with(|scratch| bottleneck(mesh, scratch, triangles)));
    Ok(Some(narrowest.flatten().map_or(Why { cause: Cause::Gap, at: stop, needs: None }, gap)))
}

fn off_map(terrain: impl Terrain, end: Point, query: &Query) -> Why {
    // Widening by steps keeps the search near the point.
    let mut distances = (1..11).map(|power| query.radius + terrain.frame().cell * 4_f64.powi(power));
    let floor = distances.find_map(|distance| nearest(terrain, end, &query.snap(distance)).ok());
    Why { cause: Cause::OffMap, at: floor.unwrap_or(end), needs: floor.map(|floor| floor.distance(end)) }
}

/// The narrowest gate on the widest way between two triangles.
fn bottleneck(mesh: &GateMesh, scratch: &mut Scratch, [from, to]: [u32; 2]) -> Option<u32> {
    let search = &mut scratch.search;
    search.restart();
    search.offer(Visit { node: from, parent: NONE, edge: NONE, cost: 0.0 }, || 0.0);
    while let Some(visit) = search.pop().filter(|visit| visit.node != to) {
        for gate in mesh.gates(visit.node) {
            let cost = visit.cost.max(mesh.width(gate).recip());
            search.offer(Visit { node: mesh.beyond(gate), parent: visit.node, edge: gate, cost }, || 0.0);
        }
    }
    let gates =
        search.route_back(search.reached(to)?.node).map(|visit| visit.edge).filter(|&gate| gate != NONE);
    gates.min_by_key(|&gate| mesh.width(gate).to_bits())
}

/// Where the first wall is that stops an agent on a path from another world.
pub fn first_stop(terrain: impl Terrain, path: &Path, query: &Query) -> Point {
    let stop = |leg: &[Point]| match trace(terrain, [leg[0], leg[1]], query) {
        Ok(hit) => hit.map(|hit| {
            let axes = terrain.frame().axes;
            axes.point(axes.upright(hit.point.vector() - hit.normal.vector() * query.radius))
        }),
        Err(_) => Some(leg[0]),
    };
    let hop_at = |index: usize| path.hops().iter().find(|hop| hop.index == index);
    let stop = |(index, leg): (usize, &[Point])| match hop_at(index) {
        Some(hop) => (!hops::is_open(terrain, hop, hop.anchors, query)).then_some(leg[0]),
        None => stop(leg),
    };
    path.points().windows(2).enumerate().find_map(stop).unwrap_or(path.points()[path.points().len() - 1])
}
