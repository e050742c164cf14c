//! Chooses the doors of a short path: A* over door samples, guided by landmarks (Goldberg and Harrelson, 2005).

use super::Planner;
use super::door_search::DoorSearch;
use super::doors::{Crossing, Lanes, greater, lanes, least, lowest, straddle};
use super::exits::{Exit, Exits};
use super::tables::LANDMARKS;
use crate::base::NONE;
use crate::mesh::Spot;

/// A place on a door, counted in samples, and the port that it is reached by. At either end of a route the port is [`NONE`].
#[derive(Clone, Copy, PartialEq)]
struct DoorPlace {
    port: u32,
    place: f32,
}

const END: DoorPlace = DoorPlace { port: NONE, place: 0.0 };

/// One query's search.
pub struct RouteSearch<'a> {
    planner: Planner<'a>,
    door_search: &'a mut DoorSearch,
    exits: &'a [Exits; 2],
    radius: f64,
    goal: glam::Vec2,
    /// The way that never leaves the room, or infinity.
    direct_cost: f32,
    /// A sample whose distance from a landmark is outside this range is at least the difference from the goal.
    goal_ranges: [[f32; 2]; LANDMARKS],
}

/// A route and its length by the tables.
pub struct Itinerary {
    /// From the goal back to the start, each with its cost from the start.
    steps: Vec<(DoorPlace, f32)>,
    pub cost: f64,
}

impl Itinerary {
    /// The ports to leave by, in order.
    pub fn ports(&self) -> impl Iterator<Item = u32> + '_ {
        self.steps[1..].iter().rev().map(|(step, _)| step.port)
    }
}

impl<'a> RouteSearch<'a> {
    /// Starts a search between two spots whose junctions join.
    pub fn new(
        planner: Planner<'a>,
        door_search: &'a mut DoorSearch,
        exits: &'a [Exits; 2],
        goal: Spot,
        radius: f64,
        direct_cost: Option<f64>,
    ) -> Self {
        let mut goal_ranges = [[f32::INFINITY, f32::NEG_INFINITY]; LANDMARKS];
        for Exit { port, costs, .. } in exits[1].iter() {
            for ([low, high], distances) in
                goal_ranges.iter_mut().zip(&planner.tables.landmarks[*port as usize / 2])
            {
                *low = low.min(least(lanes(|sample| distances[sample] + costs[sample])));
                *high = high.max(-least(lanes(|sample| costs[sample] - distances[sample])));
            }
        }
        door_search.restart(planner.tables, radius);
        let (goal, direct_cost) =
            (goal.position.as_vec2(), direct_cost.map_or(f32::INFINITY, |cost| cost as f32));
        for &Exit { port, costs, .. } in exits[0].iter() {
            door_search.offer(port, costs, || {
                estimate(planner, &goal_ranges, goal, port, &planner.tables.door(port).crossing(radius))
            });
        }
        Self { planner, door_search, exits, radius, goal, direct_cost, goal_ranges }
    }

    /// Searches until nothing can reach the goal for less than `bound`, or if it `tightens` than the best way yet.
    fn run(&mut self, mut bound: f32, tightens: bool) {
        let Self { planner, ref goal_ranges, goal, .. } = *self;
        let entries = self.exits[1].ports().map(|port| port ^ 1);
        while let Some(port) = self.door_search.pop_below(bound) {
            if tightens && entries.contains(&port) {
                bound = self.ways_to(END).into_iter().fold(bound, |bound, way| bound.min(way.1));
            }
            self.door_search.spread(planner.tables, port, |port, crossing| {
                estimate(planner, goal_ranges, goal, port, crossing)
            });
        }
    }

    /// The ports on the way to the one that seems nearest to the goal after some steps of the search, unless those get there.
    pub fn foremost(&mut self, steps: usize) -> Option<Vec<u32>> {
        let Self { planner, ref goal_ranges, goal, radius, .. } = *self;
        let estimate = |port, crossing: &Crossing| estimate(planner, goal_ranges, goal, port, crossing);
        let (entries, mut best) = (self.exits[1].ports().map(|port| port ^ 1), (f32::INFINITY, NONE));
        for _ in 0..steps {
            let port = self.door_search.pop_below(f32::INFINITY).filter(|port| !entries.contains(port))?;
            let left = least(estimate(port, &planner.tables.door(port).crossing(radius)));
            best = if left < best.0 { (left, port) } else { best };
            self.door_search.spread(planner.tables, port, estimate);
        }
        let (port, mut way) = (Some(best.1).filter(|&port| port != NONE)?, Vec::new());
        self.retrace(&mut way, DoorPlace { port, place: lowest(self.door_search.costs(port)).0 })?;
        Some(way.iter().rev().map(|(step, _)| step.port).collect())
    }

    /// The cheapest way to a step from the start and from each door behind it: the step before, and the total.
    fn ways_to(&self, step: DoorPlace) -> [(DoorPlace, f32); 4] {
        let (tables, mut ways) = (self.planner.tables, [(END, f32::INFINITY); 4]);
        let cheapest = |port: u32, onward: Lanes| {
            let costs = self.door_search.costs(port);
            let (place, total) = lowest(lanes(|sample| costs[sample] + onward[sample]));
            (DoorPlace { port, place }, total)
        };
        if step == END {
            ways[0].1 = self.direct_cost;
            ways[1..]
                .iter_mut()
                .zip(self.exits[1].iter())
                .for_each(|(way, exit)| *way = cheapest(exit.port ^ 1, exit.costs));
            return ways;
        }
        let ([first, second], share) = straddle(step.place);
        let between = |a: f32, b: f32| a + (b - a) * share;
        if let Some(exit) = self.exits[0].through(step.port) {
            ways[0].1 = between(exit.costs[first], exit.costs[second]);
        }
        let (behind, crossing) =
            (&tables.beyond[step.port as usize ^ 1], tables.door(step.port).crossing(self.radius));
        let here = crossing.position(first).lerp(crossing.position(second), share);
        for (slot, &port) in behind.ports.iter().enumerate() {
            if port != NONE && self.door_search.has_reached(port ^ 1) {
                let (distances, detours) =
                    (tables.door(port).crossing(self.radius).distances(here), &behind.detours[slot]);
                ways[slot + 1] = cheapest(
                    port ^ 1,
                    lanes(|sample| {
                        distances[sample] + between(detours[first][sample], detours[second][sample])
                    }),
                );
            }
        }
        ways
    }

    /// Follows the cheapest ways back from a step to the start.
    fn retrace(&self, steps: &mut Vec<(DoorPlace, f32)>, mut step: DoorPlace) -> Option<()> {
        // Rounding could hide the cost of going round a tiny obstacle, and so go round it for ever.
        for _ in 0..=self.planner.tables.beyond.len() {
            let (before, cost) =
                self.ways_to(step).into_iter().reduce(|a, b| if b.1 < a.1 { b } else { a })?;
            steps.push((step, Some(cost).filter(|cost| cost.is_finite())?));
            if before == END {
                return Some(());
            }
            step = before;
        }
        None
    }

    pub fn best(&mut self) -> Option<Itinerary> {
        self.run(self.direct_cost, true);
        let mut steps = Vec::with_capacity(128);
        self.retrace(&mut steps, END)?;
        Some(Itinerary { cost: steps[0].1.into(), steps })
    }

    /// The cheapest few routes that join the best one through another door and cost less than `bound`.
    pub fn rivals(&mut self, best: &Itinerary, bound: f64, count: usize) -> Vec<Itinerary> {
        self.run(bound as f32, false);
        let mut forks = Vec::new();
        for (index, &(step, cost)) in best.steps.iter().enumerate() {
            let taken = best.steps.get(index + 1).map_or(NONE, |before| before.0.port);
            let others = self.ways_to(step).into_iter().filter(|(before, _)| before.port != taken);
            forks.extend(
                others
                    .map(|(before, other)| (best.cost + f64::from(other - cost), index, before))
                    .filter(|fork| fork.0 < bound),
            );
        }
        forks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let rival = |&(cost, index, before): &(f64, usize, DoorPlace)| {
            let mut steps = best.steps[..=index].to_vec();
            (before == END || self.retrace(&mut steps, before).is_some()).then_some(Itinerary { steps, cost })
        };
        forks.iter().take(count).filter_map(rival).collect()
    }
}

/// The least that the rest of the way from each sample of a door can cost.
#[inline(always)]
fn estimate(
    planner: Planner,
    goal_ranges: &[[f32; 2]; LANDMARKS],
    goal: glam::Vec2,
    port: u32,
    crossing: &Crossing,
) -> Lanes {
    let mut bounds = crossing.distances(goal);
    for (&[low, high], distances) in goal_ranges.iter().zip(&planner.tables.landmarks[port as usize / 2]) {
        bounds = lanes(|sample| {
            greater(greater(low - distances[sample], distances[sample] - high), bounds[sample])
        });
    }
    bounds
}
