//! Points that lie on two stretches of floor at once: on a wall of no thickness, or where two cells meet at a corner.

use glam::{DVec2, DVec3};

use super::Terrain;
use crate::gate::{ON_SITE, Scratch, Spot, is_point};
use crate::query::Query;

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
    let is_found_again = |&position: &DVec3| {
        let found = terrain.start(scratch, frame.to_world(position), query);
        found.is_ok_and(|found| mesh.joins(scratch, [spot, found.into()], 0.0))
    };
    // In a sliver of a triangle, the way to the middle is almost along the wall.
    let nudged = [0.0, NUDGE, 100.0 * NUDGE].map(|by| spot.position.move_towards(middle, by).extend(height));
    nudged.into_iter().find(is_found_again).unwrap_or(exact)
}

/// A place that `accepts` allows and that has as good a claim to a point as the one that was `found` for it.
pub fn other_side<T: Terrain>(
    terrain: T,
    scratch: &mut Scratch,
    point: DVec3,
    found: T::Place,
    query: &Query,
    accepts: impl Fn(T::Place) -> bool,
) -> Option<T::Place> {
    const DIRECTIONS: u8 = 8;
    let gap = |place: T::Place| place.into().position.extend(terrain.height_of(place)).distance(point);
    terrain.planner().mesh.nearest_wall(scratch, found.into(), terrain.radius(query) + ON_SITE)?;
    (0..DIRECTIONS).find_map(|index| {
        let angle = (f64::from(index) + 0.5) / f64::from(DIRECTIONS) * std::f64::consts::TAU;
        let nudged = point + DVec2::from_angle(angle).extend(0.0) * NUDGE;
        terrain
            .locate(scratch, nudged, query)
            .filter(|&other| accepts(other) && gap(other) <= gap(found) + 2.0 * NUDGE)
    })
}
