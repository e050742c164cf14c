//! The quickest list of moves between two points.

use glam::DVec2;

use super::Platformer;
use super::level::{LARGEST, flip};
use super::link::PlatformLink;
use super::locate::LinkPoint;
use crate::base::NONE;
use crate::base::geom::closest_on_segment;
use crate::base::search::{Search, Visit};
use crate::mesh::Scratch;
use crate::values::error::QueryError;
use crate::values::path::{Move, Path};
use crate::values::point::Point;
use crate::values::query::Query;
use crate::values::store::Kind;

/// Time in the air counts for this much more, so that a tie goes to walking.
const AIR_COST: f64 = 1.0 + 1e-7;

/// All or part of a link.
type Leg = (PlatformLink, [DVec2; 2]);

impl Platformer {
    /// The quickest [`moves`](Path::moves) between two points, or why there are none.
    ///
    /// An end that is not on a floor or ladder first moves to the nearest, never through anything solid:
    /// by default no further than the spacing and the body's longer side. Only the query's
    /// [`snap`](Query::snap) and [`partial`](Query::partial) apply, since the body is part of the graph.
    pub fn path(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Path, QueryError> {
        query.check_route(Kind::Platformer)?;
        let (from, target) = (self.read(from.into())?, self.read(to.into())?);
        let start = self.locate(from, query)?.ok_or(QueryError::StartOffMap)?;
        let goal = self.locate(target, query)?;
        if goal.is_none() && !query.partial {
            return Err(QueryError::GoalOffMap);
        }
        Scratch::with(|Scratch { search, .. }| {
            if let Some(legs) = self.route(search, start, goal) {
                return Ok(self.join_legs(start, &legs));
            }
            let nearest = query.partial.then(|| self.nearest_in_reach(search, start, target));
            let legs = nearest.and_then(|goal| self.route(search, start, Some(goal)));
            Err(legs
                .map_or(QueryError::Unreachable, |legs| QueryError::Partial(self.join_legs(start, &legs))))
        })
    }

    /// Where a path from this point would start.
    pub fn nearest(&self, point: impl Into<Point>, query: &Query) -> Result<Point, QueryError> {
        let spot = self.locate(self.read(point.into())?, query)?.ok_or(QueryError::StartOffMap)?;
        Ok(self.network.point(spot.position))
    }

    fn read(&self, point: Point) -> Result<DVec2, QueryError> {
        let (axes, far) = (self.network.axes, DVec2::splat(LARGEST * 1e3));
        Ok(flip(axes, axes.read(point)?.truncate().clamp(-far, far)))
    }

    fn locate(&self, point: DVec2, query: &Query) -> Result<Option<LinkPoint>, QueryError> {
        query.check()?;

        let snap = query.snap.unwrap_or(self.network.spacing + self.network.body.max_element());
        Ok(self.locator.locate(&self.network, point, snap.min(LARGEST * 1e4)))
    }

    /// The one or two directions in which a spot can be passed.
    fn through(&self, spot: LinkPoint) -> impl Iterator<Item = PlatformLink> + use<> {
        std::iter::once(spot.link).chain(self.reverse(&spot.link).copied())
    }

    /// The legs between a spot and the waypoints next to it: leaving it if `side` is 1, reaching it if 0.
    fn beside(&self, spot: LinkPoint, side: usize) -> impl Iterator<Item = (u32, Leg)> {
        let travelled = self.through(spot).map(move |link| {
            let mut ends = self.network.ends(&link);
            ends[1 - side] = spot.position;
            ([link.from, link.to][side], (link, ends))
        });
        // A spot on a waypoint is there already, even if its link runs the other way.
        let waypoint = [spot.link.from, spot.link.to][1 - side];
        let is_there =
            self.network.waypoints[waypoint as usize].position.distance(spot.position) <= self.network.weld;
        travelled.chain(is_there.then_some((waypoint, (spot.link, [spot.position; 2]))))
    }

    fn duration(&self, (link, [from, to]): &Leg) -> f64 {
        let [start, end] = self.network.ends(link);
        if start == end {
            link.duration
        } else {
            link.duration * (from.distance(*to) / start.distance(end)).min(1.0)
        }
    }

    /// With no route, the search is left holding all that can be reached.
    fn route(&self, search: &mut Search, start: LinkPoint, goal: Option<LinkPoint>) -> Option<Vec<Leg>> {
        let (network, finish) = (&self.network, self.network.waypoints.len() as u32);
        let departures: Vec<(u32, Leg)> = self.beside(start, 1).collect();
        let arrivals: Vec<(u32, Leg)> = goal.into_iter().flat_map(|goal| self.beside(goal, 0)).collect();
        if let Some(goal) = goal {
            let ends = [start.position, goal.position];
            let is_direct = |link: &PlatformLink| {
                self.through(goal).any(|other| [other.from, other.to] == [link.from, link.to])
                    && link.velocity.dot(ends[1] - ends[0]) >= 0.0
            };
            if let Some(link) = self.through(start).find(is_direct) {
                return Some(vec![(link, ends)]);
            }
        }
        let estimate = |waypoint: u32| {
            goal.map_or(0.0, |goal| {
                (network.waypoints[waypoint as usize].position.x - goal.position.x).abs() * self.pace
            })
        };
        search.restart();
        for (edge, (node, leg)) in (0..).zip(&departures) {
            search.offer(Visit { node: *node, parent: NONE, edge, cost: self.duration(leg) }, || {
                estimate(*node)
            });
        }
        loop {
            let Visit { node: parent, cost, .. } = search.pop()?;
            if parent == finish {
                break;
            }
            for (edge, (_, leg)) in (0..).zip(&arrivals).filter(|(_, (last, _))| *last == parent) {
                search.offer(Visit { node: finish, parent, edge, cost: cost + self.duration(leg) }, || 0.0);
            }
            for (edge, link) in self.leaving(parent) {
                let cost = cost + link.duration * if link.is_airborne() { AIR_COST } else { 1.0 };
                search.offer(Visit { node: link.to, parent, edge, cost }, || estimate(link.to));
            }
        }
        let leg = |Visit { node, parent, edge, .. }| match edge as usize {
            edge if node == finish => arrivals[edge].1,
            edge if parent == NONE => departures[edge].1,
            edge => (network.links[edge], network.ends(&network.links[edge])),
        };
        let mut legs: Vec<Leg> = search.route_back(finish).map(leg).collect();
        legs.reverse();
        Some(legs)
    }

    fn nearest_in_reach(&self, search: &Search, start: LinkPoint, target: DVec2) -> LinkPoint {
        let links = self
            .network
            .links
            .iter()
            .filter(|link| !link.is_airborne() && search.reached(link.from).is_some());
        let spots = links
            .map(|&link| LinkPoint { link, position: closest_on_segment(target, self.network.ends(&link)) });
        spots.fold(start, |best, spot| {
            if spot.position.distance(target) < best.position.distance(target) { spot } else { best }
        })
    }

    /// Joins legs that run on in a straight line, and leaves out those that go nowhere.
    fn join_legs(&self, start: LinkPoint, legs: &[Leg]) -> Path {
        let network = &self.network;
        let (mut points, mut moves) = (vec![network.point(start.position)], Vec::<Move>::new());
        for leg @ (link, [from, to]) in
            legs.iter().filter(|(link, [from, to])| from != to || link.is_airborne())
        {
            let [from, to, velocity] = [*from, *to, link.velocity].map(|vector| network.point(vector));
            let duration = self.duration(leg);
            let runs_on = |last: &&mut Move| {
                !link.is_airborne()
                    && last.kind == link.kind
                    && last.velocity.distance(velocity) <= 1e-6 * link.velocity.length()
            };
            if let Some(last) = moves.last_mut().filter(runs_on) {
                (last.to, last.duration) = (to, last.duration + duration);
                points.pop();
            } else {
                moves.push(Move { kind: link.kind, from, to, velocity, duration });
            }
            points.extend(network.arc(link).map(|position| network.point(position)).chain([to]));
        }
        points.resize(points.len().max(2), points[0]);
        let mut path = Path::new(points);
        path.moves = moves;
        path
    }
}
