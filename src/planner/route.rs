//! Chooses the sleeve of a short path: A* over door samples, guided by landmarks (Goldberg and Harrelson, 2005).

use glam::DVec2;

use super::Planner;
use super::tables::{Crossing, LANDMARKS};
use crate::gate::{Scratch, Spot, fits};
use crate::search::{NONE, Search, Visit};

/// A sample on a door of an end's room, the port that leads out through it, and its distance from that end.
#[derive(Clone, Copy)]
struct Exit {
    port: u32,
    sample: u32,
    cost: f64,
}

/// A sample has a node for each way through its door.
fn node(port: u32, sample: u32) -> u32 {
    sample * 2 + port % 2
}

/// One query's search. Each node's edge is the port that it was reached through.
pub struct Router<'a> {
    planner: Planner<'a>,
    ends: [Spot; 2],
    radius: f64,
    search: &'a mut Search,
    /// The node that stands for the goal.
    arrival: u32,
    /// The way that never leaves the room, if both ends are in one.
    direct_cost: Option<f64>,
    exits: [Vec<Exit>; 2],
    /// A sample whose distance from a landmark is outside this range is at least the difference from the goal.
    goal_ranges: [[f32; LANDMARKS]; 2],
}

/// A route as the ports to leave by, and its length by the tables.
pub struct Itinerary {
    pub ports: Vec<u32>,
    pub cost: f64,
}

impl Planner<'_> {
    /// The gates of the one way between two triangles that stays in their room, if they share one and the agent fits.
    pub fn sleeve_within_room(&self, [from, to]: [u32; 2], radius: f64) -> Option<Vec<u32>> {
        let (mesh, mut sleeve) = (self.mesh, Vec::new());
        if self.rooms.room_of(from) != self.rooms.room_of(to) {
            return None;
        }
        self.rooms.extend_within(mesh, &mut sleeve, from, to);
        sleeve.iter().all(|&gate| fits(radius, mesh.width(gate))).then_some(sleeve)
    }

    /// Whether any route joins two triangles. No search is needed.
    pub fn connects(&self, triangles: [u32; 2], radius: f64) -> bool {
        self.rooms.junctions_join(self.mesh, triangles, radius)
            || self.sleeve_within_room(triangles, radius).is_some()
    }

    /// The gates between two spots by way of some ports.
    pub fn sleeve(&self, [start, goal]: [Spot; 2], ports: &[u32]) -> Vec<u32> {
        let (mesh, mut sleeve, mut triangle) = (self.mesh, Vec::with_capacity(1024), start.triangle);
        for &port in ports {
            self.rooms.extend_through(mesh, &mut sleeve, triangle, port);
            triangle = mesh.beyond(self.rooms.gate(port));
        }
        self.rooms.extend_within(mesh, &mut sleeve, triangle, goal.triangle);
        sleeve
    }

    fn exits(&self, scratch: &mut Scratch, spot: Spot, radius: f64) -> Vec<Exit> {
        let (mesh, mut sleeve, mut exits) = (self.mesh, Vec::new(), Vec::new());
        for port in self.rooms.ports_of(self.rooms.room_of(spot.triangle)) {
            if let Some(crossing) = self.tables.door(port).crossing(radius) {
                sleeve.clear();
                self.rooms.extend_through(mesh, &mut sleeve, spot.triangle, port);
                mesh.pull(&mut scratch.funnel, spot.position, &sleeve);
                exits.extend(crossing.samples().map(|sample| Exit {
                    port,
                    sample,
                    cost: scratch.funnel.cost_to(crossing.position(sample)),
                }));
            }
        }
        exits
    }
}

impl<'a> Router<'a> {
    /// Starts a search between two spots whose junctions join.
    pub fn new(
        planner: Planner<'a>,
        scratch: &mut Scratch,
        search: &'a mut Search,
        ends: [Spot; 2],
        radius: f64,
    ) -> Self {
        let direct_cost = planner.sleeve_within_room(ends.map(|end| end.triangle), radius).map(|sleeve| {
            planner.mesh.pull(&mut scratch.funnel, ends[0].position, &sleeve);
            scratch.funnel.cost_to(ends[1].position)
        });
        let exits = ends.map(|end| planner.exits(scratch, end, radius));
        let [mut low, mut high] = [[f32::INFINITY; LANDMARKS], [f32::NEG_INFINITY; LANDMARKS]];
        for &Exit { sample, cost, .. } in &exits[1] {
            for (index, distance) in planner.tables.landmarks[sample as usize].into_iter().enumerate() {
                (low[index], high[index]) =
                    (low[index].min(distance + cost as f32), high[index].max(distance - cost as f32));
            }
        }
        search.restart();
        let arrival = planner.tables.landmarks.len() as u32 * 2;
        let mut router =
            Self { planner, ends, radius, search, arrival, direct_cost, exits, goal_ranges: [low, high] };
        if let Some(cost) = direct_cost {
            router.search.offer(Visit { node: arrival, parent: NONE, edge: NONE, cost }, || 0.0);
        }
        for index in 0..router.exits[0].len() {
            let Exit { port, sample, cost } = router.exits[0][index];
            router.offer(
                Visit { node: node(port, sample), parent: NONE, edge: port, cost },
                router.position(port, sample),
            );
        }
        router
    }

    fn crossing(&self, port: u32) -> Option<Crossing> {
        self.planner.tables.door(port).crossing(self.radius)
    }

    fn position(&self, port: u32, sample: u32) -> DVec2 {
        self.crossing(port).map_or(DVec2::ZERO, |crossing| crossing.position(sample))
    }

    #[inline]
    fn offer(&mut self, visit: Visit, position: DVec2) {
        self.search.offer(visit, || {
            let ([low, high], landmarks) =
                (&self.goal_ranges, &self.planner.tables.landmarks[visit.node as usize / 2]);
            let larger = |a: f32, b: f32| if a > b { a } else { b };
            let bounds: [f32; LANDMARKS] = std::array::from_fn(|index| {
                larger(low[index] - landmarks[index], landmarks[index] - high[index])
            });
            f64::from(bounds.into_iter().fold(0.0, larger)).max(position.distance(self.ends[1].position))
        });
    }

    /// Calls `reach` with each sample across the room ahead of a visit, and with the goal if it is in that room.
    /// Turning back into the room just left is never shorter.
    #[inline]
    fn look_ahead(&mut self, visit: Visit, mut reach: impl FnMut(&mut Self, Visit, DVec2)) {
        let (Planner { rooms, tables, .. }, entered, parent) = (self.planner, visit.edge ^ 1, visit.node);
        if rooms.room_of_port(entered) == rooms.room_of(self.ends[1].triangle)
            && let Some(exit) =
                self.exits[1].iter().find(|exit| (exit.port, exit.sample) == (entered, parent / 2))
        {
            reach(
                self,
                Visit { node: self.arrival, parent, edge: NONE, cost: visit.cost + exit.cost },
                self.ends[1].position,
            );
        }
        let from = self.position(entered, parent / 2);
        for (edge, detours) in tables.onward(rooms, entered, parent / 2) {
            let Some(crossing) = self.crossing(edge) else { continue };
            for sample in crossing.samples() {
                let (to, detour) =
                    (crossing.position(sample), detours[(sample - tables.door(edge).first_sample) as usize]);
                reach(
                    self,
                    Visit {
                        node: node(edge, sample),
                        parent,
                        edge,
                        cost: visit.cost + from.distance(to) + f64::from(detour),
                    },
                    to,
                );
            }
        }
    }

    fn expand(&mut self, visit: Visit) {
        self.look_ahead(visit, |router, next, position| match next.edge {
            NONE => _ = router.search.offer(next, || 0.0),
            _ => router.offer(next, position),
        });
    }

    /// The ports that led to a node, in order.
    fn ports_to(&self, node: u32) -> Vec<u32> {
        let mut ports: Vec<u32> =
            self.search.route_back(node).map(|visit| visit.edge).filter(|&port| port != NONE).collect();
        ports.reverse();
        ports
    }

    pub fn best(&mut self) -> Option<Itinerary> {
        loop {
            let visit = self.search.pop()?;
            if visit.node == self.arrival {
                return Some(Itinerary { ports: self.ports_to(self.arrival), cost: visit.cost });
            }
            self.expand(visit);
        }
    }

    /// The routes that join the best one through another door and cost less than `bound`, cheapest first.
    pub fn rivals(&mut self, best: &Itinerary, bound: f64) -> Vec<Itinerary> {
        while let Some(visit) = self.search.pop_below(bound) {
            self.expand(visit);
        }
        let direct = self
            .direct_cost
            .filter(|_| !best.ports.is_empty())
            .map(|cost| Itinerary { ports: Vec::new(), cost });
        let mut rivals: Vec<Itinerary> = direct.into_iter().collect();
        let visits: Vec<Visit> = self.search.route_back(self.arrival).collect();
        for (index, &join) in visits.iter().enumerate() {
            let rooms = self.planner.rooms;
            let room = if join.edge == NONE {
                rooms.room_of(self.ends[1].triangle)
            } else {
                rooms.room_of_port(join.edge)
            };
            let taken = visits.get(index + 1).map(|before| before.edge ^ 1);
            for side in rooms.ports_of(room).filter(|&port| port != join.edge && Some(port) != taken) {
                let arrivals = self
                    .crossing(side)
                    .into_iter()
                    .flat_map(|crossing| crossing.samples())
                    .filter_map(|sample| self.search.reached(node(side ^ 1, sample)));
                let mut cheapest = (bound, NONE);
                for arrival in arrivals.collect::<Vec<_>>() {
                    self.look_ahead(arrival, |_, next, _| {
                        let cost = best.cost + next.cost - join.cost;
                        if next.node == join.node && cost < cheapest.0 {
                            cheapest = (cost, arrival.node);
                        }
                    });
                }
                if cheapest.1 != NONE {
                    let ports =
                        [&self.ports_to(cheapest.1), &best.ports[best.ports.len() - index..]].concat();
                    rivals.push(Itinerary { ports, cost: cheapest.0 });
                }
            }
        }
        rivals.retain(|rival| rival.cost < bound);
        rivals.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        rivals
    }
}
