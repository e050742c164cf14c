//! The walls round a point: how near they are, and where.

use std::collections::{HashMap, HashSet};

use glam::DVec2;

use super::Terrain;
use crate::base::geom::{Stroke, TOLERANCE, distance_to_segment};
use crate::mesh::{GateMesh, ON_SITE, Scratch};
use crate::values::error::QueryError;
use crate::values::path::WallSegment;
use crate::values::point::Point;
use crate::values::query::{Query, check_distance};

pub fn clearance(terrain: impl Terrain, point: Point) -> Result<f64, QueryError> {
    let (frame, mesh) = (terrain.frame(), terrain.planner().mesh);
    let point = frame.to_grid(point)?;
    Ok(Scratch::with(|scratch| {
        // Locating may move a point that is on the floor, to take the rounding out of it.
        let spot = terrain.locate(scratch, point, &Query::new()).map(Into::into);
        spot.filter(|spot| spot.position.distance(point.truncate()) <= 2.0 * ON_SITE)
            .and_then(|spot| mesh.nearest_wall(scratch, spot, f64::INFINITY))
            .map_or(0.0, |(_, distance)| distance * frame.cell)
    }))
}

pub fn walls_near(
    terrain: impl Terrain,
    point: Point,
    within: f64,
    query: &Query,
) -> Result<Vec<WallSegment>, QueryError> {
    check_distance("the distance to look for walls", within)?;
    let (frame, mesh) = (terrain.frame(), terrain.planner().mesh);
    let (position, mut walls) = Scratch::with(|scratch| {
        let spot = terrain.start(scratch, point, query)?.into();
        let walls = mesh.walls_within(scratch, spot, frame.to_cells(within) + TOLERANCE);
        Ok::<_, QueryError>((spot.position, walls))
    })?;
    let line = |wall: u32| Stroke::between(mesh.ends(wall)[0], mesh.ends(wall)[1]);
    walls.retain(|&wall| line(wall).local(position).y >= -TOLERANCE);
    let segment = |[first, last]: [u32; 2]| WallSegment {
        ends: [terrain.gate(first).ends[0], terrain.gate(last).ends[1]],
        normal: frame.direction_to_world(line(first).direction.perp().extend(0.0)),
        distance: distance_to_segment(position, span(mesh, [first, last])) * frame.cell,
    };
    let mut segments: Vec<WallSegment> = straight_runs(mesh, &walls).into_iter().map(segment).collect();
    segments.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    Ok(segments)
}

fn span(mesh: &GateMesh, [first, last]: [u32; 2]) -> [DVec2; 2] {
    [mesh.ends(first)[0], mesh.ends(last)[1]]
}

/// The first and last wall of each straight run. The mesh splits walls at sites that mean nothing to a caller.
fn straight_runs(mesh: &GateMesh, walls: &[u32]) -> Vec<[u32; 2]> {
    let found: HashSet<u32> = walls.iter().copied().collect();
    let straight_on = |&wall: &u32| {
        let next = mesh.walls[mesh.target(wall) as usize];
        let is_straight = distance_to_segment(mesh.ends(wall)[1], span(mesh, [wall, next])) <= TOLERANCE;
        (is_straight && found.contains(&next)).then_some((wall, next))
    };
    let onward: HashMap<u32, u32> = walls.iter().filter_map(straight_on).collect();
    let later: HashSet<u32> = onward.values().copied().collect();
    let last = |first| std::iter::successors(Some(first), |wall| onward.get(wall).copied()).last();
    walls
        .iter()
        .filter(|wall| !later.contains(wall))
        .filter_map(|&first| Some([first, last(first)?]))
        .collect()
}
