//! Following a path frame by frame: `steer`, `slide` and `holds`.

use glam::{DVec3, Vec3Swizzles};

use super::Map;
use super::ground::in_cells;
use super::locate::MapPlace;
use crate::mesh::Scratch;
use crate::route::terrain::Terrain;
use crate::values::error::QueryError;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::Query;

/// How far an agent's own arithmetic may leave it from its path, in cells.
const DRIFT: f64 = 0.01;
/// How far a path may move in being written in world units and read back, in cells.
const ROUNDING: f64 = 1e-4;
/// How many of a path's nearest segments an agent tries to get back to.
const SEGMENTS_TRIED: usize = 4;
/// How many points ahead an agent looks for a short cut.
const LOOK_AHEAD: usize = 8;
/// How many walls one move may glance off.
const GLANCES: usize = 8;

/// Where an agent meets its path again.
struct Rejoin {
    start: MapPlace,
    place: MapPlace,
    /// The path's points after that place, on the grid. There is at least one.
    ahead: Vec<DVec3>,
}

impl Map {
    /// Whether an agent at this position can still follow the rest of a path, which may be from an earlier bake.
    pub fn holds(&self, path: &Path, position: impl Into<Point>, query: &Query) -> Result<bool, QueryError> {
        let (position, radius) = (position.into(), self.terrain(query)?.radius(query) - ROUNDING);
        Scratch::with(|scratch| {
            let Some(Rejoin { place, ahead, .. }) = self.rejoin(scratch, path, position, query)? else {
                return Ok(false);
            };
            Ok(ahead
                .iter()
                .try_fold(place, |place, &point| self.reach(scratch, place, point, radius))
                .is_some())
        })
    }

    /// The point for an agent at this position to head straight for, to follow a path. At the end it is the goal.
    ///
    /// An agent that has been pushed off is led back. If it sees no nearby part of the path, the error is
    /// [`QueryError::Unreachable`], and it needs a new one.
    pub fn steer(&self, path: &Path, position: impl Into<Point>, query: &Query) -> Result<Point, QueryError> {
        let (position, radius) = (position.into(), self.terrain(query)?.radius(query) - DRIFT);
        Scratch::with(|scratch| {
            let Rejoin { start, place, ahead } =
                self.rejoin(scratch, path, position, query)?.ok_or(QueryError::Unreachable)?;
            let is_passed = |point: &&DVec3| point.xy().distance(start.spot.position) <= DRIFT;
            let ahead = &ahead[ahead[..ahead.len() - 1].iter().take_while(is_passed).count()..];
            let in_sight = |point: &&DVec3| self.reach(scratch, start, **point, radius).is_some();
            let seen = ahead.iter().take(LOOK_AHEAD).take_while(in_sight).count();
            if seen == 0 && start.spot.position.distance(place.spot.position) > DRIFT {
                return Ok(self.point_of(scratch, place, query));
            }
            Ok(path.points()[path.points().len() - ahead.len() + seen.max(1) - 1])
        })
    }

    /// Moves the agent towards a point in plan view, sliding along whatever it meets, and returns where it ends.
    ///
    /// It keeps its radius all the way, and stays on the ground. If it does not fit at the start, it is snapped first.
    pub fn slide(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Point, QueryError> {
        let (from, to, radius) = (from.into(), to.into(), self.terrain(query)?.radius(query));
        let wanted = (self.layout.frame.to_grid(to)? - self.layout.frame.to_grid(from)?).xy();
        Scratch::with(|scratch| {
            let (mut place, mut left) = (self.start(scratch, from, query)?, wanted);
            for _ in 0..GLANCES {
                let target = place.spot.position + left;
                let stop = self.layout.mesh.trace(scratch, place.spot, target, radius);
                let end = stop.as_ref().map_or(target, |stop| stop.position);
                let Some(reached) = self.walk(scratch, place, end.extend(0.0), 0.0) else { break };
                place = reached;
                left =
                    stop.map_or(glam::DVec2::ZERO, |stop| (target - end).reject_from_normalized(stop.normal));
                if left.dot(wanted) <= ROUNDING * ROUNDING {
                    break;
                }
            }
            Ok(self.point_of(scratch, place, query))
        })
    }

    /// Where a straight walk in plan view ends, unless a wall is in the way.
    fn walk(&self, scratch: &mut Scratch, from: MapPlace, to: DVec3, radius: f64) -> Option<MapPlace> {
        let spot = self.layout.mesh.walk(scratch, from.spot, to.xy(), radius.max(0.0))?;
        Some(MapPlace { spot, height: self.follow(from, spot.position) })
    }

    /// The same, unless it ends on another storey than the point's.
    fn reach(&self, scratch: &mut Scratch, from: MapPlace, to: DVec3, radius: f64) -> Option<MapPlace> {
        let leeway = in_cells(self.layout.ground.climb) + 1.0;
        self.walk(scratch, from, to, radius)
            .filter(|place| self.layout.is_flat() || (to.z - in_cells(place.height)).abs() <= leeway)
    }

    fn rejoin(
        &self,
        scratch: &mut Scratch,
        path: &Path,
        position: Point,
        query: &Query,
    ) -> Result<Option<Rejoin>, QueryError> {
        let (radius, frame) = (self.radius(query), self.layout.frame);
        let start = self.start(scratch, position, query)?;
        let mut points =
            path.points().iter().map(|&point| frame.to_grid(point)).collect::<Result<Vec<DVec3>, _>>()?;
        let here =
            start.spot.position.extend(if self.layout.is_flat() { 0.0 } else { in_cells(start.height) });
        // The share is taken in plan view, so that an agent on its path is exactly there whatever its height.
        let closest = |pair: &[DVec3]| {
            let span = (pair[1] - pair[0]).xy();
            pair[0].lerp(
                pair[1],
                ((here - pair[0]).xy().dot(span) / span.length_squared().max(f64::MIN_POSITIVE))
                    .clamp(0.0, 1.0),
            )
        };
        // Within a storey, a difference in height is only the ground's roughness.
        let leeway = in_cells(self.layout.ground.climb) + 1.0;
        let gap =
            |point: DVec3| point.xy().distance(here.xy()) + ((point.z - here.z).abs() - leeway).max(0.0);
        let mut segments: Vec<(usize, DVec3)> = (1..).zip(points.windows(2).map(closest)).collect();
        segments.sort_by_cached_key(|&(_, point)| gap(point).to_bits());
        let mut meetings = segments
            .into_iter()
            .take(SEGMENTS_TRIED)
            .flat_map(|(next, point)| [(next, point), (next, points[next])]);
        let met = meetings
            .find_map(|(next, point)| Some((next, self.reach(scratch, start, point, radius - DRIFT)?)));
        Ok(met.map(|(next, place)| Rejoin { start, place, ahead: points.split_off(next) }))
    }
}
