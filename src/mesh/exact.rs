//! The true shortest path for a disc: A* over tangents and arcs at convex corners (Chew, 1985).

use std::sync::atomic::Ordering::Relaxed;

use glam::DVec2;

use super::arc::{ArcSteps, Bend};
use super::tangents::{BLOCKED, CLEAR, Pivot, SAME_ANGLE, Tangent, TangentEnd, TangentGraph};
use super::{GateMesh, Scratch, Spot, TangentCache};
use crate::base::NONE;
use crate::base::geom::{Stroke, angle_between};
use crate::base::search::{Marks, Search, Visit};

/// Lengths are kept in single precision, so a bound is loosened by this share.
const ROUNDING: f64 = 1e-6;
const ALMOST_HALF_A_TURN: f32 = 3.0;

/// A node of the search: the end of a straight, from the start or from the arrival before it.
#[derive(Clone, Copy)]
struct Arrival<'a> {
    /// Nothing at the goal.
    pivot: Option<Pivot>,
    angle: f32,
    /// The graph's tangent that it came by, unless that leaves the start or meets the goal.
    by: Option<&'a Tangent>,
}

/// What a search knows of a corner.
#[derive(Clone, Copy, Default)]
struct CornerLabel {
    /// The cheapest arrival that is known to be clear of walls, and its counter-clockwise angle.
    cost: f64,
    angle: f32,
    round: u32,
    /// For each side, an angle that the tangents have been offered from, and the cost less the roll up to there.
    offered: [(f32, f32); 2],
    /// The latest of its arrivals that was taken, as an index into [`CornerLabels::taken`].
    taken: u32,
}

/// Memory that searches reuse.
#[derive(Default)]
pub struct CornerLabels {
    labels: Vec<CornerLabel>,
    round: u32,
    /// Each arrival taken: its pivot, angle and cost, and the one before it at that corner.
    taken: Vec<(Pivot, f32, f64, u32)>,
    sees_goal: Marks,
    search: Search,
}

struct ExactSearch<'a> {
    mesh: &'a GateMesh,
    graph: &'a TangentGraph,
    ends: [Spot; 2],
    /// No path longer than this is of interest.
    bound: f64,
    arrivals: Vec<Arrival<'a>>,
    known: CornerLabels,
}

impl GateMesh {
    /// The shortest polyline between two legal spots, if there is one no longer than `bound`.
    pub fn shortest(
        &self,
        scratch: &mut Scratch,
        cache: &TangentCache,
        ends: [Spot; 2],
        radius: f64,
        bound: f64,
    ) -> Option<Vec<DVec2>> {
        if self.joins(scratch, ends, radius) {
            return Some(ends.map(|end| end.position).into());
        }
        let (graph, known) = (&*cache.graph(self, radius), std::mem::take(&mut scratch.labels));
        let mut exact = ExactSearch {
            mesh: self,
            graph,
            ends,
            bound: bound * (1.0 + ROUNDING),
            arrivals: Vec::new(),
            known,
        };
        let line = exact.run(scratch).and_then(|last| exact.polyline(last));
        scratch.labels = exact.known;
        cache.trim();
        line
    }
}

impl CornerLabels {
    fn restart(&mut self, corners: usize) {
        if self.round == u32::MAX {
            *self = Self::default();
        }
        self.round += 1;
        self.labels.resize(corners.max(self.labels.len()), CornerLabel::default());
        self.sees_goal.restart(corners);
        self.search.restart();
        self.taken.clear();
    }

    /// Records an arrival, unless the same one was taken as cheaply. Discs that touch would otherwise loop for ever.
    fn take(&mut self, pivot: Pivot, angle: f32, cost: f64) -> bool {
        let (latest, next) = (self.of(pivot).taken, self.taken.len() as u32);
        let mut earlier =
            std::iter::successors(self.taken.get(latest as usize), |taken| self.taken.get(taken.3 as usize));
        if earlier.any(|taken| (taken.0, taken.1) == (pivot, angle) && taken.2 <= cost) {
            return false;
        }
        self.taken.push((pivot, angle, cost, latest));
        self.of(pivot).taken = next;
        true
    }

    #[inline]
    fn of(&mut self, pivot: Pivot) -> &mut CornerLabel {
        let label = &mut self.labels[pivot.corner()];
        if label.round != self.round {
            *label = CornerLabel {
                cost: f64::INFINITY,
                angle: 0.0,
                round: self.round,
                taken: NONE,
                offered: [(f32::INFINITY, f32::INFINITY); 2],
            };
        }
        label
    }
}

impl<'a> ExactSearch<'a> {
    /// Returns the node that reaches the goal.
    fn run(&mut self, scratch: &mut Scratch) -> Option<u32> {
        let (graph, [start, goal]) = (self.graph, self.ends);
        self.known.restart(graph.corners.sites.len());
        // The box round the ellipse that a path within the bound stays in, widened to take in its corners.
        let (line, bound) = (Stroke::between(start.position, goal.position), self.bound);
        let spare =
            DVec2::new(bound - line.length, (bound * bound - line.length * line.length).max(0.0).sqrt())
                / 2.0
                + graph.radius
                + 1.0;
        let is_near = |[a, b]: [DVec2; 2]| {
            let (a, b) = (line.local(a), line.local(b));
            a.max(b).cmpge(-spare).all() && a.min(b).cmple(spare + DVec2::X * line.length).all()
        };
        graph
            .corners
            .among(self.mesh.visible_from_spot(scratch, goal, is_near))
            .for_each(|corner| _ = self.known.sees_goal.insert(corner));
        for pivot in
            graph.corners.among(self.mesh.visible_from_spot(scratch, start, is_near)).flat_map(Pivot::both)
        {
            if let Some(stroke) = graph.stroke(TangentEnd::Position(start.position), TangentEnd::Pivot(pivot))
            {
                self.offer(NONE, stroke.length, pivot, graph.angle(pivot, &stroke), None);
            }
        }
        while let Some(visit) = self.known.search.pop() {
            let arrival = self.arrivals[visit.node as usize];
            let is_beaten = arrival
                .pivot
                .is_some_and(|pivot| self.is_beaten(pivot, arrival.angle, visit.cost.next_down()));
            if is_beaten || !self.is_clear(scratch, visit) {
                continue;
            }
            match arrival.pivot {
                Some(pivot) if self.known.take(pivot, arrival.angle, visit.cost) => {
                    self.roll_on(scratch, visit, pivot, arrival.angle)
                }
                Some(_) => {}
                None => return Some(visit.node),
            }
        }
        None
    }

    /// Whether rolling round from the corner's cheapest arrival, either way, gets to an angle for no more than a cost.
    #[inline]
    fn is_beaten(&mut self, pivot: Pivot, angle: f32, cost: f64) -> bool {
        let (label, graph) = (self.known.of(pivot), self.graph);
        let other = pivot.round(label.angle);
        let roll = (other - angle).abs();
        // A point that comes along a wall of no thickness is on both sides of its tip, and may turn either way.
        let is_twin = label.cost == cost && roll > ALMOST_HALF_A_TURN;
        label.cost + graph.radius * f64::from(roll) <= cost && !is_twin && {
            let [low, high] = graph.roll_range(pivot, angle);
            low < other && other <= high
        }
    }

    #[inline]
    fn record(&mut self, pivot: Pivot, angle: f32, cost: f64) {
        let label = self.known.of(pivot);
        if cost < label.cost {
            (label.cost, label.angle) = (cost, pivot.round(angle));
        }
    }

    #[inline]
    fn offer(&mut self, parent: u32, cost: f64, pivot: Pivot, angle: f32, by: Option<&'a Tangent>) {
        let leads_nowhere =
            self.graph.is_dead_end(pivot, angle) && !self.known.sees_goal.contains(pivot.corner() as u32);
        if leads_nowhere || self.is_beaten(pivot, angle, cost) {
            return;
        }
        let (graph, walls) = (self.graph, by.map(|tangent| tangent.walls.load(Relaxed)));
        if walls == Some(CLEAR) || graph.radius == 0.0 {
            self.record(pivot, angle, cost);
        }
        let estimate =
            (graph.corners.positions[pivot.corner()].distance(self.ends[1].position) - graph.radius).max(0.0);
        if cost + estimate <= self.bound && walls != Some(BLOCKED) {
            self.push(Arrival { pivot: Some(pivot), angle, by }, parent, cost, estimate);
        }
    }

    fn push(&mut self, arrival: Arrival<'a>, parent: u32, cost: f64, estimate: f64) {
        self.known
            .search
            .offer(Visit { node: self.arrivals.len() as u32, parent, edge: NONE, cost }, || estimate);
        self.arrivals.push(arrival);
    }

    /// Offers the tangents that an arrival can roll round to.
    fn roll_on(&mut self, scratch: &mut Scratch, Visit { node, cost, .. }: Visit, pivot: Pivot, angle: f32) {
        let (graph, [low, mut high]) = (self.graph, self.graph.roll_range(pivot, angle));
        let cost_at = |leaves_at: f32| cost + graph.radius * f64::from((leaves_at - angle).max(0.0));
        self.record(pivot, angle, cost);
        if self.known.sees_goal.contains(pivot.corner() as u32)
            && let Some(stroke) =
                graph.stroke(TangentEnd::Pivot(pivot), TangentEnd::Position(self.ends[1].position))
            && let leaves_at = graph.angle(pivot, &stroke)
            && (angle - SAME_ANGLE..=high).contains(&leaves_at)
        {
            self.push(
                Arrival { pivot: None, angle: 0.0, by: None },
                node,
                cost_at(leaves_at) + stroke.length,
                0.0,
            );
        }
        // Whoever rolled to a departure more cheaply has rolled on to all the later ones.
        let (offered, rate) = (
            &mut self.known.of(pivot).offered[pivot.side() as usize],
            (cost - graph.radius * f64::from(angle)) as f32,
        );
        if offered.1 > rate {
            *offered = (angle, rate);
        } else if low < offered.0 {
            high = high.min(offered.0);
        }
        let tangents = graph.departures(self.mesh, scratch, pivot);
        let first = tangents.partition_point(|tangent| tangent.leaves_at < angle - SAME_ANGLE);
        for tangent in tangents[first..].iter().take_while(|tangent| tangent.leaves_at <= high) {
            self.offer(
                node,
                cost_at(tangent.leaves_at) + f64::from(tangent.length),
                tangent.to,
                tangent.meets_at,
                Some(tangent),
            );
        }
    }

    /// The straight that ends at a node, and the pivot that it leaves.
    fn straight_to(&self, visit: Visit) -> Option<(Stroke, Option<Pivot>)> {
        let [from, to] = [visit.parent, visit.node]
            .map(|node| self.arrivals.get(node as usize).and_then(|arrival| arrival.pivot));
        let end = |pivot: Option<Pivot>, end: Spot| {
            pivot.map_or(TangentEnd::Position(end.position), TangentEnd::Pivot)
        };
        Some((self.graph.stroke(end(from, self.ends[0]), end(to, self.ends[1]))?, from))
    }

    fn is_clear(&self, scratch: &mut Scratch, visit: Visit) -> bool {
        let (mesh, graph, by) = (self.mesh, self.graph, self.arrivals[visit.node as usize].by);
        let known = by.map(|tangent| tangent.walls.load(Relaxed));
        if graph.radius == 0.0 || matches!(known, Some(CLEAR | BLOCKED)) {
            return known != Some(BLOCKED);
        }
        let is_clear = self.straight_to(visit).is_some_and(|(stroke, from)| {
            let beside = |pivot: Pivot| {
                mesh.facing(graph.corners.sites[pivot.corner()], TangentGraph::spoke(pivot, &stroke))
            };
            let start = from.map_or(Some(self.ends[0].triangle), beside);
            start.is_some_and(|start| mesh.is_clear(&mut scratch.reached, start, &stroke, graph.radius))
        });
        by.inspect(|tangent| tangent.walls.store(if is_clear { CLEAR } else { BLOCKED }, Relaxed));
        is_clear
    }

    fn polyline(&self, last: u32) -> Option<Vec<DVec2>> {
        let straights = self
            .known
            .search
            .route_back(last)
            .map(|visit| self.straight_to(visit))
            .collect::<Option<Vec<_>>>()?;
        let (mut line, steps) = (vec![self.ends[0].position], ArcSteps::new(self.graph.radius));
        for pair in straights.windows(2).rev() {
            let [(departure, Some(pivot)), (Stroke { direction: arrival, .. }, _)] = *pair else { continue };
            let turn = angle_between(arrival, departure.direction) * pivot.side().sign();
            // Round the tip of a wall the turn is half a circle, which rounding can give either sign.
            let turn = if turn < -1.0 { turn + std::f64::consts::TAU } else { turn };
            self.mesh.flatten(
                &Bend { site: self.graph.corners.sites[pivot.corner()], side: pivot.side(), arrival, turn },
                &steps,
                &mut line,
            );
        }
        line.push(self.ends[1].position);
        Some(line)
    }
}
