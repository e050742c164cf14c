//! Points that lie on two stretches of floor at once: on a wall of no thickness, or where two cells meet at a corner.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::Terrain;
use crate::mesh::{ON_SITE, Scratch, Spot, is_point};
use crate::values::query::Query;

/// A move in cells that settles which side a point is on, and is too small to see.
const NUDGE: f64 = 10.0 * ON_SITE;

/// A position to report for a spot, such that a query which starts there starts on the spot's side of every wall.
pub fn on_own_side(
    terrain: impl Terrain,
    scratch: &mut Scratch,
    spot: Spot,
    height: f64,
    query: &Query,
) -> DVec3 {
    let (mesh, frame) = (terrain.planner().mesh, terrain.frame());
    let exact = spot.position.extend(height);
    if !is_point(terrain.radius(query)) || mesh.nearest_wall(scratch, spot, ON_SITE).is_none() {
        return exact;
    }
    let middle = mesh.middle(spot.triangle).position;
    let nudged = |by: f64| {
        (spot.position + (middle - spot.position).clamp_length_max(by.abs()) * by.signum()).extend(height)
    };
    let mut is_same_side = |by: f64| {
        let found = terrain.start(scratch, frame.to_world(nudged(by)), query).ok();
        found.map(|found| mesh.joins(scratch, [spot, found.into()], 0.0))
    };
    if is_same_side(-NUDGE) != Some(false) && is_same_side(0.0) == Some(true) {
        return exact;
    }
    // In a sliver of a triangle, the way to the middle is almost along the wall.
    [NUDGE, 100.0 * NUDGE].into_iter().find(|&by| is_same_side(by) == Some(true)).map_or(exact, nudged)
}

/// A better place for a goal than the one `found`, if the goal is as near another stretch of floor: that on the
/// start's side, or failing that any in reach.
pub fn other_side<T: Terrain>(
    terrain: T,
    scratch: &mut Scratch,
    goal: DVec3,
    [start, found]: [T::Place; 2],
    query: &Query,
) -> Option<T::Place> {
    const DIRECTIONS: u8 = 8;
    let (planner, radius, [from, spot]) =
        (terrain.planner(), terrain.radius(query), [start, found].map(Into::<Spot>::into));
    if !is_point(radius) && spot.position == goal.truncate() {
        return None;
    }
    planner.mesh.nearest_wall(scratch, spot, radius + ON_SITE)?;
    let is_in_reach = |spot: Spot| planner.connects([from.triangle, spot.triangle], radius);
    let gap = |place: T::Place| place.into().position.extend(terrain.height_of(place)).distance(goal);
    let around = (0..if is_in_reach(spot) { 0 } else { DIRECTIONS })
        .map(|index| DVec2::from_angle((f64::from(index) + 0.5) / f64::from(DIRECTIONS) * TAU));
    (from.position - goal.truncate()).try_normalize().into_iter().chain(around).find_map(|direction| {
        terrain.locate(scratch, goal + direction.extend(0.0) * NUDGE, query).filter(|&other| {
            gap(other) <= gap(found) + 2.0 * NUDGE
                && is_in_reach(other.into())
                && !planner.mesh.joins(scratch, [spot, other.into()], 0.0)
        })
    })
}
