//! One path through several points, in order.

use super::World;
use crate::values::error::QueryError;
use crate::values::path::{Hop, Move, MoveKind, Path};
use crate::values::point::Point;
use crate::values::query::Query;
use crate::worlds::areas::Areas;
use crate::worlds::corridor::Map;
use crate::worlds::navmesh::Navmesh;

macro_rules! paths_via {
    ($($kind:ty),*) => {$(
        impl $kind {
            /// As [`path`](Self::path), passing some points in order. It fails as the first leg that fails does.
            pub fn path_via<P: Copy + Into<Point>>(&self, from: P, via: &[P], to: P, query: &Query) -> Result<Path, QueryError> {
                let stops = via.iter().map(|&stop| stop.into());
                through(from.into(), stops, to.into(), |from, to| self.path(from, to, query))
            }
        }
    )*};
}

paths_via!(World, Map, Navmesh, Areas);

fn through(
    from: Point,
    via: impl Iterator<Item = Point>,
    to: Point,
    find: impl Fn(Point, Point) -> Result<Path, QueryError>,
) -> Result<Path, QueryError> {
    let (mut legs, mut start) = (Vec::new(), from);
    for stop in via.chain([to]) {
        let leg = match find(start, stop) {
            Err(QueryError::Partial(leg)) => {
                legs.push(leg);
                return Err(QueryError::Partial(join(legs)));
            }
            leg => leg?,
        };
        // The stop may have been moved to where the agent fits.
        start = leg.points().last().copied().unwrap_or(stop);
        legs.push(leg);
    }
    Ok(join(legs))
}

fn join(legs: Vec<Path>) -> Path {
    let mut points: Vec<Point> = Vec::new();
    let mut details = Path::new(Vec::new());
    let has_hops = legs.iter().any(|leg| !leg.hops().is_empty());
    for mut leg in legs {
        let shared = usize::from(points.last() == leg.points().first());
        let first = points.len() - shared;
        for hop in leg.hops() {
            details.rare_mut().hops.push(Hop { index: first + hop.index, ..hop.clone() });
        }
        details.surcharge += leg.surcharge;
        leg.low_stretches().iter().for_each(|&stretch| details.rare_mut().low_stretches.push(stretch));
        if has_hops && leg.moves.is_empty() {
            leg.moves
                .push(Move::between(MoveKind::Walk, [leg.points()[0], leg.points()[leg.points().len() - 1]]));
        }
        points.extend(&leg.points()[shared..]);
        details.origin = leg.origin;
        details.moves.append(&mut leg.moves);
        leg.normals().iter().skip(shared).for_each(|&normal| details.rare_mut().normals.push(normal));
        match (&mut details.corridor, leg.corridor) {
            (Some(whole), Some(next)) => {
                // Both discs hold the stop, and there must be one gate between each two.
                whole.discs.extend(next.discs.iter().skip(1));
                whole.gates.extend(next.gates);
            }
            (whole, next) => *whole = whole.take().or(next),
        }
        match (&mut details.passage, leg.passage) {
            (Some(whole), Some(next)) => {
                whole.names.extend(next.names);
                whole.ends.extend(next.ends);
                whole.exit = next.exit;
            }
            (whole, next) => *whole = whole.take().or(next),
        }
    }
    details.along(points)
}
