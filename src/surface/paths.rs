//! The shortest list of shots between two places.

use super::landmarks::Bearings;
use super::locate::End;
use super::space::Perch;
use super::{Surface, to_point};
use crate::error::QueryError;
use crate::gate::Scratch;
use crate::path::Path;
use crate::point::Point;
use crate::query::Query;
use crate::search::{NONE, Search, Visit};
use crate::store::Kind;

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
        let allows = |perch: &Perch| {
            !query.avoids(self.facing(perch.normal))
                && allow(to_point(perch.position), to_point(perch.normal))
        };
        Scratch::with(|Scratch { search, .. }| {
            let hop = if query.fewest_hops { HOP * self.range() } else { 0.0 };
            let mut router = Router { surface: self, search, start, hop };
            if let Some(goal) = goal.filter(|goal| self.may_join(&start, goal))
                && let Some(last) = router.route(Some(goal), allows)
            {
                return Ok(router.path(last, Some(goal.perch)));
            }
            if !query.partial {
                return Err(QueryError::Unreachable);
            }
            router.route(None, allows);
            let gap = |perch: &Perch| perch.position.distance(target);
            let is_nearer = |&point: &u32| {
                let perch = self.cloud.get(point);
                router.search.reached(point).is_some() && gap(perch) < gap(&start.perch) && allows(perch)
            };
            let last = (0..self.cloud.len())
                .filter(is_nearer)
                .min_by_key(|&point| gap(self.cloud.get(point)).to_bits());
            Err(QueryError::Partial(router.path(last.unwrap_or(NONE), None)))
        })
    }

    /// `None` for a goal that no point faces.
    fn bearings_of(&self, goal: &End) -> Option<Bearings> {
        let of_point = |point: u32| self.bearings[point as usize];
        goal.point.map(of_point).or_else(|| {
            let entries = self.cloud.facing(goal.perch, [0.0, self.range()]);
            Bearings::beyond(
                &self.cloud,
                goal.perch.position,
                entries.map(|(length, point)| (of_point(point), length)),
            )
        })
    }

    fn may_join(&self, start: &End, goal: &End) -> bool {
        start.point.zip(goal.point).is_none_or(|(a, b)| self.islands[a as usize] == self.islands[b as usize])
    }
}

/// The search's nodes are the points, then the goal, then the untested shots from a start that is no point.
struct Router<'a> {
    surface: &'a Surface,
    search: &'a mut Search,
    start: End,
    /// What each shot costs besides its length.
    hop: f64,
}

impl Router<'_> {
    /// The last stop before the goal, which is [`NONE`] for a single shot.
    fn route(&mut self, goal: Option<End>, allows: impl Fn(&Perch) -> bool) -> Option<u32> {
        let Self { surface, start, hop, .. } = *self;
        let (cloud, range, finish) = (&surface.cloud, surface.range(), surface.cloud.len());
        let can_shoot = |from: &Perch, to: &Perch| {
            from.position.distance_squared(to.position) <= range * range && surface.space.can_shoot(from, to)
        };
        if let Some(End { perch, point }) = goal {
            let is_there =
                perch.position == start.perch.position && perch.normal.dot(start.perch.normal) > 0.0;
            if is_there || (point.and(start.point).is_none() && can_shoot(&start.perch, &perch)) {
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
            for (node, (length, edge)) in (finish + 1..).zip(cloud.facing(start.perch, [0.0, range])) {
                self.search.offer(Visit { node, parent: NONE, edge, cost: length + hop }, || estimate(edge));
            }
        }
        loop {
            let Visit { node, parent, edge, cost } = self.search.pop()?;
            if node == finish || goal.is_some_and(|goal| goal.point == Some(node)) {
                return Some(parent);
            }
            if node > finish {
                if surface.space.can_shoot(&start.perch, cloud.get(edge)) {
                    self.search
                        .offer(Visit { node: edge, parent: NONE, edge: NONE, cost }, || estimate(edge));
                }
                continue;
            }
            let perch = cloud.get(node);
            if start.point != Some(node) && !allows(perch) {
                continue;
            }
            if let Some(goal) = goal.filter(|goal| goal.point.is_none() && can_shoot(perch, &goal.perch)) {
                let cost = cost + hop + perch.position.distance(goal.perch.position);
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

    fn path(&self, last: u32, goal: Option<Perch>) -> Path {
        let between = (last != NONE).then(|| self.search.route_back(last)).into_iter().flatten();
        let between = between.filter(|visit| Some(visit.node) != self.start.point);
        let between = between.map(|visit| *self.surface.cloud.get(visit.node));
        let mut stops: Vec<Perch> = goal.into_iter().chain(between).chain([self.start.perch]).collect();
        stops.resize(stops.len().max(2), self.start.perch);
        let mut path = Path::new(stops.iter().rev().map(|stop| to_point(stop.position)).collect());
        path.normals = stops.iter().rev().map(|stop| to_point(stop.normal)).collect();
        path
    }
}
