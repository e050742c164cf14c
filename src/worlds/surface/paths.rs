//! The shortest list of shots between two places.

use super::face_tree::FacePoint;
use super::landmarks::LandmarkDistances;
use super::locate::PathEnd;
use super::{Surface, to_point};
use crate::base::NONE;
use crate::base::search::{Search, Visit};
use crate::mesh::Scratch;
use crate::values::error::QueryError;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::Query;
use crate::values::store::Kind;

/// When hops are counted, one costs as much as this many ranges of distance, which then only breaks ties.
const HOP: f64 = 1e6;

impl Surface {
    /// The shots between two places, with a [normal](Path::normals) at each stop, or why there are none.
    ///
    /// An end that is not on a face first moves to the nearest place where the bot fits, never through a face:
    /// by default no further than the spacing and the radius. The ends need not be points of the graph.
    pub fn path(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Path, QueryError> {
        self.path_where(from, to, query, |_, _| true)
    }

    /// As [`path`](Self::path), but stopping on the way only where `allow` accepts the position and normal.
    pub fn path_where(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
        allow: impl Fn(Point, Point) -> bool,
    ) -> Result<Path, QueryError> {
        query.check_route(Kind::Surface)?;
        let (from, target) = (self.read(from.into())?, self.read(to.into())?);
        let start = self.locate(from, query)?.ok_or(QueryError::StartOffMap)?;
        let goal = self.locate(target, query)?;
        if goal.is_none() && !query.partial {
            return Err(QueryError::GoalOffMap);
        }
        let allows = |face_point: &FacePoint| {
            !query.avoids(self.facing(face_point.normal))
                && allow(to_point(face_point.position), to_point(face_point.normal))
        };
        Scratch::with(|Scratch { search, .. }| {
            let hop = if query.fewest_hops { HOP * self.range() } else { 0.0 };
            let mut router = ShotSearch { surface: self, search, start, hop };
            if let Some(goal) = goal.filter(|goal| self.may_join(&start, goal))
                && let Some(last) = router.route(Some(goal), allows)
            {
                return Ok(router.path(last, Some(goal.face_point)));
            }
            if !query.partial {
                return Err(QueryError::Unreachable);
            }
            router.route(None, allows);
            let gap = |face_point: &FacePoint| face_point.position.distance(target);
            let is_nearer = |&point: &u32| {
                let face_point = self.point_index.get(point);
                router.search.reached(point).is_some()
                    && gap(face_point) < gap(&start.face_point)
                    && allows(face_point)
            };
            let last = (0..self.point_index.len())
                .filter(is_nearer)
                .min_by_key(|&point| gap(self.point_index.get(point)).to_bits());
            Err(QueryError::Partial(router.path(last.unwrap_or(NONE), None)))
        })
    }

    /// `None` for a goal that no point faces.
    fn bearings_of(&self, goal: &PathEnd) -> Option<LandmarkDistances> {
        let of_point = |point: u32| self.bearings[point as usize];
        goal.point.map(of_point).or_else(|| {
            let entries = self.point_index.facing(goal.face_point, [0.0, self.range()]);
            LandmarkDistances::beyond(
                &self.point_index,
                goal.face_point.position,
                entries.map(|(length, point)| (of_point(point), length)),
            )
        })
    }

    fn may_join(&self, start: &PathEnd, goal: &PathEnd) -> bool {
        start.point.zip(goal.point).is_none_or(|(a, b)| self.islands[a as usize] == self.islands[b as usize])
    }
}

/// The search's nodes are the points, then the goal, then the untested shots from a start that is no point.
struct ShotSearch<'a> {
    surface: &'a Surface,
    search: &'a mut Search,
    start: PathEnd,
    /// What each shot costs besides its length.
    hop: f64,
}

impl ShotSearch<'_> {
    /// The last stop before the goal, which is [`NONE`] for a single shot.
    fn route(&mut self, goal: Option<PathEnd>, allows: impl Fn(&FacePoint) -> bool) -> Option<u32> {
        let Self { surface, start, hop, .. } = *self;
        let (point_index, range, finish) = (&surface.point_index, surface.range(), surface.point_index.len());
        let can_shoot = |from: &FacePoint, to: &FacePoint| {
            from.position.distance_squared(to.position) <= range * range
                && surface.face_tree.can_shoot(from, to)
        };
        if let Some(PathEnd { face_point, point }) = goal {
            let is_there = face_point.position == start.face_point.position
                && face_point.normal.dot(start.face_point.normal) > 0.0;
            if is_there || (point.and(start.point).is_none() && can_shoot(&start.face_point, &face_point)) {
                return Some(NONE);
            }
        }
        let target = match goal {
            Some(goal) => Some(surface.bearings_of(&goal)?),
            None => None,
        };
        let estimate = |point: u32| {
            let distance =
                target.as_ref().map_or(0.0, |goal| surface.bearings[point as usize].least_distance_to(goal));
            if hop == 0.0 { distance } else { distance + hop * (distance / range).ceil() }
        };
        self.search.restart();
        if let Some(node) = start.point {
            self.search.offer(Visit { node, parent: NONE, edge: NONE, cost: 0.0 }, || 0.0);
        } else {
            for (node, (length, edge)) in
                (finish + 1..).zip(point_index.facing(start.face_point, [0.0, range]))
            {
                self.search.offer(Visit { node, parent: NONE, edge, cost: length + hop }, || estimate(edge));
            }
        }
        loop {
            let Visit { node, parent, edge, cost } = self.search.pop()?;
            if node == finish || goal.is_some_and(|goal| goal.point == Some(node)) {
                return Some(parent);
            }
            if node > finish {
                if surface.face_tree.can_shoot(&start.face_point, point_index.get(edge)) {
                    self.search
                        .offer(Visit { node: edge, parent: NONE, edge: NONE, cost }, || estimate(edge));
                }
                continue;
            }
            let face_point = point_index.get(node);
            if start.point != Some(node) && !allows(face_point) {
                continue;
            }
            if let Some(goal) =
                goal.filter(|goal| goal.point.is_none() && can_shoot(face_point, &goal.face_point))
            {
                let cost = cost + hop + face_point.position.distance(goal.face_point.position);
                self.search.offer(Visit { node: finish, parent: node, edge: NONE, cost }, || 0.0);
            }
            for &(to, length) in surface.links.get(node) {
                self.search.offer(
                    Visit { node: to, parent: node, edge: NONE, cost: cost + hop + f64::from(length) },
                    || estimate(to),
                );
            }
        }
    }

    fn path(&self, last: u32, goal: Option<FacePoint>) -> Path {
        let between = (last != NONE).then(|| self.search.route_back(last)).into_iter().flatten();
        let between = between.filter(|visit| Some(visit.node) != self.start.point);
        let between = between.map(|visit| *self.surface.point_index.get(visit.node));
        let mut stops: Vec<FacePoint> =
            goal.into_iter().chain(between).chain([self.start.face_point]).collect();
        stops.resize(stops.len().max(2), self.start.face_point);
        let mut path = Path::new(stops.iter().rev().map(|stop| to_point(stop.position)).collect());
        path.rare_mut().normals = stops.iter().rev().map(|stop| to_point(stop.normal)).collect();
        path
    }
}
