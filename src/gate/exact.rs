//! The true shortest path for a disc: A* over tangents and arcs at convex corners (Chew, 1985).

use glam::DVec2;

use super::arc::Bend;
use super::tangents::{End, Tangent, TangentGraph};
use super::{GateMesh, Scratch, Spot, TangentCache};
use crate::search::{NONE, Visit};

/// A search whose nodes are tangents, each costed to its far end.
///
/// The query's own tangents, from the start and to the goal, take the lowest ids and have no edge.
/// The rest belong to the graph, and their edge is the site they leave.
struct Exact<'a> {
    mesh: &'a GateMesh,
    graph: &'a TangentGraph,
    goal: DVec2,
    /// Sorted by the site they leave, those from the start first.
    own: &'a [Tangent],
}

impl GateMesh {
    /// The shortest polyline between two legal spots, if there is one.
    pub fn shortest(
        &self,
        scratch: &mut Scratch,
        cache: &TangentCache,
        ends: [Spot; 2],
        radius: f64,
    ) -> Option<Vec<DVec2>> {
        let [start, goal] = ends;
        if self.joins(scratch, ends, radius) {
            return Some(vec![start.position, goal.position]);
        }
        let graph = cache.graph(self, radius);
        let [from, to] = ends.map(|end| End::Position(end.position));
        let [first, last] = ends.map(|end| graph.corner_ends(self.visible_from_spot(scratch, end)));
        let mut own: Vec<Tangent> = (first.filter_map(|corner| graph.tangent(self, from, corner)))
            .chain(last.filter_map(|corner| graph.tangent(self, corner, to)))
            .collect();
        own.sort_by_key(site_left);
        let exact = Exact { mesh: self, graph: &graph, goal: goal.position, own: &own };
        let last = exact.run(scratch, start)?;
        Some(exact.polyline(scratch, start.position, last))
    }
}

fn site_left(tangent: &Tangent) -> Option<u32> {
    tangent.leaves.map(|touch| touch.site)
}

impl<'a> Exact<'a> {
    fn tangent(&self, scratch: &mut Scratch, visit: Visit) -> &'a Tangent {
        if visit.edge == NONE {
            return &self.own[visit.node as usize];
        }
        let departures = self.graph.departures(self.mesh, scratch, visit.edge);
        &departures.tangents[(visit.node - self.own.len() as u32 - departures.first_id) as usize]
    }

    fn offer(&self, scratch: &mut Scratch, visit: Visit, tangent: &Tangent) -> bool {
        let visit = Visit { cost: visit.cost + tangent.stroke.length, ..visit };
        scratch.search.offer(visit, || tangent.stroke.end().distance(self.goal))
    }

    /// The query's own tangents that leave a site, or the start, with their ids.
    fn own_from(&self, site: Option<u32>) -> impl Iterator<Item = (u32, &'a Tangent)> {
        let first = self.own.partition_point(|tangent| site_left(tangent) < site);
        (first as u32..).zip(&self.own[first..]).take_while(move |(_, tangent)| site_left(tangent) == site)
    }

    /// Returns the node that reaches the goal.
    fn run(&self, scratch: &mut Scratch, start: Spot) -> Option<u32> {
        scratch.search.restart();
        for (node, tangent) in self.own_from(None) {
            self.offer(scratch, Visit { node, parent: NONE, edge: NONE, cost: 0.0 }, tangent);
        }
        while let Some(visit) = scratch.search.pop() {
            let tangent = self.tangent(scratch, visit);
            if !self.graph.is_clear(self.mesh, &mut scratch.flood, tangent, start.triangle) {
                continue;
            }
            let Some(arrival) = tangent.meets else { return Some(visit.node) };
            let departures = self.graph.departures(self.mesh, scratch, arrival.site);
            let roll_to = |node: u32, edge: u32, next: &Tangent| {
                let turn = departures.turn(arrival, next.leaves?)?;
                Some(Visit { node, parent: visit.node, edge, cost: visit.cost + turn * self.graph.radius })
            };
            for (node, next) in self.own_from(Some(arrival.site)) {
                if let Some(visit) = roll_to(node, NONE, next) {
                    self.offer(scratch, visit, next);
                }
            }
            let first = departures.first_after(arrival);
            let first_id = self.own.len() as u32 + departures.first_id + first as u32;
            for (node, next) in (first_id..).zip(&departures.tangents[first..]) {
                // Whoever rolled to this departure more cheaply has rolled on to all the later ones.
                if !roll_to(node, arrival.site, next).is_some_and(|visit| self.offer(scratch, visit, next)) {
                    break;
                }
            }
        }
        None
    }

    fn polyline(&self, scratch: &mut Scratch, start: DVec2, last: u32) -> Vec<DVec2> {
        let visits: Vec<Visit> = scratch.search.route_back(last).collect();
        let tangents: Vec<&Tangent> =
            visits.into_iter().rev().map(|visit| self.tangent(scratch, visit)).collect();
        let mut line = vec![start];
        for pair in tangents.windows(2) {
            if let (Some(arrival), Some(departure)) = (pair[0].meets, pair[1].leaves) {
                let (radius, turn) =
                    (self.graph.radius * arrival.side.sign(), departure.angle - arrival.angle);
                self.mesh.flatten(
                    &Bend { site: arrival.site, radius, arrival: pair[0].stroke.direction, turn },
                    &mut line,
                );
            }
        }
        line.push(self.goal);
        line
    }
}
