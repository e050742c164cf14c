//! Following a path frame by frame: `steer` and `holds`.

use std::f64::consts::FRAC_PI_3;

use glam::{DVec2, DVec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{Terrain, hops};
use crate::base::geom::{angle_between, distance_to_segment, orient};
use crate::mesh::{Scratch, Spot};
use crate::values::error::QueryError;
use crate::values::path::{Hop, Path};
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
/// The share of its clearance that a short cut may give up.
const CLEARANCE_SPENT: f64 = 0.05;
/// Height counts for less than distance in plan view, because a path of corners cuts through hills.
const HEIGHT_WEIGHT: f64 = 0.5;

/// An agent beside a path. Positions are on the grid.
struct PathAgent<T: Terrain> {
    terrain: T,
    radius: f64,
    points: Vec<DVec3>,
    /// The index of the point that each link starts at.
    take_offs: SmallVec<[usize; 4]>,
    start: T::Place,
}

/// Where an agent meets its path again.
struct Rejoin<Place> {
    place: Place,
    /// The index of the path's first point after that place.
    next: usize,
    /// The index of the point that ends the nearest segment, which may be out of sight.
    nearest: usize,
}

pub fn holds(terrain: impl Terrain, path: &Path, position: Point, query: &Query) -> Result<bool, QueryError> {
    Scratch::with(|scratch| {
        let crossing = hops::under_way(terrain, scratch, path, position, query);
        let position = crossing.map_or(position, |hop| path.points()[hop.index + 1]);
        let agent = PathAgent::new(terrain, scratch, path, position, query)?;
        let Some(Rejoin { place, next, .. }) = agent.rejoin(scratch) else { return Ok(false) };
        let rest_of_walk = |next: usize| &agent.points[next..=agent.end_of_walk(next)];
        Ok(agent.can_follow(scratch, place, rest_of_walk(next), ROUNDING)
            && path.hops().iter().filter(|hop| hop.index >= next).all(|hop| {
                let landing = terrain.start(scratch, path.points()[hop.index + 1], query);
                agent.can_take(hop, query)
                    && landing.is_ok_and(|place| {
                        agent.can_follow(scratch, place, rest_of_walk(hop.index + 1), ROUNDING)
                    })
            }))
    })
}

pub fn steer(
    terrain: impl Terrain,
    path: &Path,
    position: Point,
    query: &Query,
) -> Result<Point, QueryError> {
    Scratch::with(|scratch| {
        if let Some(hop) = hops::under_way(terrain, scratch, path, position, query) {
            return Ok(path.points()[hop.index + 1]);
        }
        let agent = PathAgent::new(terrain, scratch, path, position, query)?;
        let is_at_start = |hop: &&Hop| {
            let take_off = agent.points[hop.index];
            take_off.xy().distance(agent.start.into().position) <= DRIFT && agent.is_at(agent.start, take_off)
        };
        if let Some(hop) = path.hops().iter().rfind(is_at_start) {
            return agent
                .can_take(hop, query)
                .then(|| path.points()[hop.index + 1])
                .ok_or(QueryError::Unreachable);
        }
        let Rejoin { place, next, nearest } = agent.rejoin(scratch).ok_or(QueryError::Unreachable)?;
        let (points, here) = (&agent.points, agent.start.into().position);
        let nearest = nearest.min(agent.end_of_walk(next));
        let is_passed = |point: &&DVec3| point.xy().distance(here) <= DRIFT;
        let first = next + points[next..agent.end_of_walk(next)].iter().take_while(is_passed).count();
        let seen = agent.furthest_in_sight(scratch, first);
        // Going back to the path is no use if it has been blocked since it was found.
        if seen.is_none_or(|seen| seen < nearest)
            && !agent.can_follow(scratch, place, &points[next..=first.max(nearest)], DRIFT)
        {
            return Err(QueryError::Unreachable);
        }
        // A point agent that is just short of a sharp corner cannot slide round it.
        let is_sharp = angle_between(points[next].xy() - here, points[first].xy() - here).abs() > FRAC_PI_3;
        Ok(match seen {
            None if here.distance(place.into().position) > DRIFT => terrain.point_of(scratch, place, query),
            None if is_sharp => path.points()[next],
            _ => path.points()[seen.unwrap_or(first)],
        })
    })
}

impl<T: Terrain> PathAgent<T> {
    fn new(
        terrain: T,
        scratch: &mut Scratch,
        path: &Path,
        position: Point,
        query: &Query,
    ) -> Result<Self, QueryError> {
        let (start, frame) = (terrain.start(scratch, position, query)?, terrain.frame());
        let mut points = Vec::with_capacity(path.points().len());
        for &point in path.points() {
            points.push(frame.to_grid(point)?);
        }
        Ok(Self {
            terrain,
            radius: terrain.radius(query),
            points,
            start,
            take_offs: path.hops().iter().map(|hop| hop.index).collect(),
        })
    }

    /// The index of the last point that the agent can walk to from one.
    fn end_of_walk(&self, point: usize) -> usize {
        self.take_offs.iter().copied().find(|&take_off| take_off >= point).unwrap_or(self.points.len() - 1)
    }

    fn can_take(&self, hop: &Hop, query: &Query) -> bool {
        hops::is_open(self.terrain, hop, [self.points[hop.index], self.points[hop.index + 1]], query)
    }

    /// How far a height is beyond the storey of a place. Within one, a difference is only the ground's roughness.
    fn height_gap(&self, ground: f64, height: f64) -> f64 {
        if self.terrain.frame().axes.is_flat() {
            return 0.0;
        }
        ((height - ground).abs() - self.terrain.step_height()).max(0.0)
    }

    fn is_at(&self, place: T::Place, point: DVec3) -> bool {
        self.height_gap(self.terrain.height_of(place), point.z) == 0.0
    }

    /// Where a straight walk ends, unless a wall is in the way or it ends on another storey than the point's.
    fn reach(&self, scratch: &mut Scratch, from: T::Place, to: DVec3, radius: f64) -> Option<T::Place> {
        self.terrain.walk(scratch, from, to.xy(), radius).filter(|&place| self.is_at(place, to))
    }

    fn can_follow(&self, scratch: &mut Scratch, from: T::Place, points: &[DVec3], slack: f64) -> bool {
        let leg = |place, &point: &DVec3| self.reach(scratch, place, point, self.radius - slack);
        points.iter().try_fold(from, leg).is_some()
    }

    /// The last of the points from `first` on that the agent may head straight for.
    fn furthest_in_sight(&self, scratch: &mut Scratch, first: usize) -> Option<usize> {
        let cut = |last: usize| Some((last, self.short_cut(scratch, &self.points[first - 1..=last])?));
        let cuts: SmallVec<[_; LOOK_AHEAD]> =
            (first..=self.end_of_walk(first)).take(LOOK_AHEAD).map_while(cut).collect();
        // Following the ground costs more than finding walls, so only the point to be taken has its storey checked.
        cuts.into_iter().rev().find_map(|(last, spot)| {
            self.is_at(self.terrain.place_after(scratch, self.start, spot), self.points[last]).then_some(last)
        })
    }

    /// Where the agent arrives if it heads straight for the last point of a stretch, if there is room.
    ///
    /// A path may keep more than the radius. So the deeper a line cuts inside its bends, the more room it needs.
    fn short_cut(&self, scratch: &mut Scratch, stretch: &[DVec3]) -> Option<Spot> {
        let (from, to) = (self.start.into().position, stretch[stretch.len() - 1]);
        let depth = |bend: &[DVec3]| {
            let [before, corner, after] = [bend[0], bend[1], bend[2]].map(DVec3::truncate);
            let passes_outside = orient(before, corner, after) * orient(from, to.xy(), corner) > 0.0;
            if passes_outside { 0.0 } else { distance_to_segment(corner, [from, to.xy()]) }
        };
        let room = stretch.windows(3).map(depth).fold(0.0, f64::max) / CLEARANCE_SPENT;
        let radius = (room.max(self.radius) - DRIFT).max(0.0);
        self.terrain.planner().mesh.walk(scratch, self.start.into(), to.xy(), radius)
    }

    /// The point of the segment before a point that is nearest to a position in plan view.
    fn closest(&self, next: usize, position: DVec2) -> DVec3 {
        let (from, to) = (self.points[next - 1], self.points[next]);
        let span = (to - from).xy();
        let share = (position - from.xy()).dot(span) / span.length_squared().max(f64::MIN_POSITIVE);
        from.lerp(to, share.clamp(0.0, 1.0))
    }

    fn rejoin(&self, scratch: &mut Scratch) -> Option<Rejoin<T::Place>> {
        let (here, ground) = (self.start.into().position, self.terrain.height_of(self.start));
        let mut ranked = [(f64::INFINITY, 0); SEGMENTS_TRIED];
        for next in (1..self.points.len()).filter(|next| !self.take_offs.contains(&(next - 1))) {
            let point = self.closest(next, here);
            let gap = point.xy().distance(here) + HEIGHT_WEIGHT * self.height_gap(ground, point.z);
            if let Some(rank) = ranked.iter().position(|&(other, _)| gap < other) {
                ranked[rank..].rotate_right(1);
                ranked[rank] = (gap, next);
            }
        }
        ranked.iter().take(self.points.len() - 1 - self.take_offs.len()).find_map(|&(_, next)| {
            Some(Rejoin { place: self.meet(scratch, next)?, next, nearest: ranked[0].1 })
        })
    }

    /// The nearest place on the segment before a point, or else that point, if the agent can walk straight there.
    fn meet(&self, scratch: &mut Scratch, next: usize) -> Option<T::Place> {
        let (point, radius) = (self.closest(next, self.start.into().position), self.radius - DRIFT);
        let Some(place) = self.terrain.walk(scratch, self.start, point.xy(), radius) else {
            return self.reach(scratch, self.start, self.points[next], radius);
        };
        // In a path of corners, only the ends of a segment tell its storey.
        let leads_to = |end: usize| self.reach(scratch, place, self.points[end], 0.0).is_some();
        (self.is_at(place, point) || [next, next - 1].into_iter().any(leads_to)).then_some(place)
    }
}
