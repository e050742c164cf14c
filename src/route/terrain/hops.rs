//! The links, jumps and drops of a path, for an agent that follows it.

use glam::DVec3;

use super::Terrain;
use super::journey::as_traveller;
use crate::mesh::Scratch;
use crate::values::path::{Hop, Path};
use crate::values::point::Point;
use crate::values::query::Query;

/// An agent this many cells above or below the floor has left it.
const ALOFT: f64 = 1.5;

/// Whether the smallest agent could use a link that ends at a point.
pub fn takes_link_end(terrain: impl Terrain, end: Point) -> bool {
    let locate = |end: DVec3| {
        as_traveller(terrain, &Query::new(), |traveller| {
            Scratch::with(|scratch| (traveller.locate)(scratch, end, traveller.radius))
        })
    };
    terrain.frame().to_grid(end).ok().and_then(locate).is_some()
}

/// Whether the world still has a hop's link, and the agent may take it.
pub fn is_open(terrain: impl Terrain, hop: &Hop, ends: [DVec3; 2], query: &Query) -> bool {
    let costs = &terrain.state().costs;
    let mut links =
        costs.link_trees().into_iter().flat_map(|tree| tree.meeting([hop.anchors[0].truncate(); 2]));
    as_traveller(terrain, query, |traveller| {
        links.any(|link| {
            link.anchors() == hop.anchors
                && link.id == hop.link
                && link.takes(traveller.radius)
                && costs.link_weight(link).is_some()
                && if link.is_ledge() {
                    traveller.is_air_clear(link, ends)
                } else {
                    Scratch::with(|scratch| {
                        hop.anchors
                            .iter()
                            .all(|&end| (traveller.locate)(scratch, end, traveller.radius).is_some())
                    })
                }
        })
    })
}

/// The hop that an agent is part of the way across, if it is off the floor and nearer to one than to any walk.
pub fn under_way<'a>(
    terrain: impl Terrain,
    scratch: &mut Scratch,
    path: &'a Path,
    position: Point,
    query: &Query,
) -> Option<&'a Hop> {
    let (frame, points) = (terrain.frame(), path.points());
    let here = frame.to_grid(position).ok().filter(|_| !path.hops().is_empty())?;
    let gap_to = |place| {
        here.distance(Into::<crate::mesh::Spot>::into(place).position.extend(terrain.height_of(place)))
    };
    let to_floor = terrain.locate(scratch, here, query).map_or(f64::INFINITY, gap_to);
    let gap = |index: usize| {
        let ([from, to], at) = ([points[index], points[index + 1]].map(Point::vector), position.vector());
        at.distance(from.lerp(
            to,
            ((at - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0),
        ))
    };
    let nearest = (0..points.len() - 1).min_by_key(|&index| gap(index).to_bits())?;
    let is_off_floor = to_floor > if frame.axes.is_flat() { 1e-3 } else { ALOFT };
    path.hops().iter().find(|hop| hop.index == nearest && is_off_floor)
}
