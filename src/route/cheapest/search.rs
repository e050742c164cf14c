//! A* over windows. Each way through one keeps the best beam to each of four samples, and is queued again when one improves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::beam::{Beam, refraction};
use super::cells::ROUNDING;
use super::outlook::Outlook;
use super::traveller::Traveller;
use super::windows::{Beyond, CellWindow, WindowMap};
use crate::base::NONE;
use crate::mesh::{Scratch, Spot};
use crate::route::planner::door_search::lowest_each;
use crate::route::planner::doors::{Lanes, SAMPLES, lanes};

/// A sample is improved only by this share of its cost or more, so that tiny gains do not spread for ever.
const LEAST_GAIN: f64 = 2e-5;
/// A search goes on past its best journey by at most this share of the cost.
const MOST_DOUBT: f64 = 0.02;
/// A search among zones gives up after this many arrivals, which take about 250 MB.
const MOST_ARRIVALS: usize = 1 << 22;

/// One way to a window.
#[derive(Clone, Copy)]
pub struct WindowArrival {
    /// Twice the window's number, and 1 more if it leads to the window's right.
    pub node: u32,
    pub parent: u32,
    /// Nothing after a room that was crossed by its table.
    pub beam: Option<Beam>,
    /// Whether its apex is on its parent's window, rather than further back.
    pub bends: bool,
    is_followed: bool,
}

/// What is known of a window's samples. Each pair has one for each way through.
#[derive(Clone, Copy)]
struct WindowLabel {
    costs: [[f64; SAMPLES]; 2],
    arrivals: [[u32; SAMPLES]; 2],
    /// The priority that it is queued with, or infinity.
    waiting: [f64; 2],
    estimates: Option<[f64; SAMPLES]>,
}

const UNSEEN: WindowLabel = WindowLabel {
    costs: [[f64::INFINITY; SAMPLES]; 2],
    arrivals: [[NONE; SAMPLES]; 2],
    waiting: [f64::INFINITY; 2],
    estimates: None,
};

#[derive(Default)]
pub struct SearchMemory {
    pub map: WindowMap,
    pub arrivals: Vec<WindowArrival>,
    labels: Vec<WindowLabel>,
    /// A priority's bits, which order as it does, and a node.
    open: BinaryHeap<Reverse<(u64, u32)>>,
    /// The source window at the far end of each entrance, or [`NONE`].
    landings: Vec<u32>,
}

pub struct BeamSearch<'a> {
    pub traveller: &'a Traveller<'a>,
    pub memory: &'a mut SearchMemory,
    outlook: &'a Outlook,
    pub start: Spot,
    sees_zones: bool,
    /// The most by which any priority may be too high.
    doubt: f64,
}

impl<'a> BeamSearch<'a> {
    pub fn new(
        traveller: &'a Traveller,
        memory: &'a mut SearchMemory,
        outlook: &'a Outlook,
        ends: (Spot, Option<Spot>),
        mode: (f64, bool),
    ) -> Self {
        memory.map.restart(traveller, ends, mode);
        memory.map.least_cost = outlook.estimate(ends.0.position);
        memory.arrivals.clear();
        memory.labels.clear();
        memory.open.clear();
        memory.landings.clear();
        Self { traveller, memory, outlook, start: ends.0, sees_zones: mode.1, doubt: 0.0 }
    }

    /// The arrival at the goal, if one costs less than `bound`.
    pub fn run(&mut self, scratch: &mut Scratch, mut bound: f64) -> Option<u32> {
        let mut best = None;
        let source = self.memory.map.source(self.traveller, scratch, self.start);
        self.set_out(source, NONE, 0.0);
        while let Some(Reverse((bits, node))) = self.memory.open.pop() {
            let (priority, number, way) = (f64::from_bits(bits), node as usize / 2, node as usize % 2);
            if priority >= bound + self.doubt.min(MOST_DOUBT * bound)
                || (self.sees_zones && self.memory.arrivals.len() > MOST_ARRIVALS)
            {
                break;
            }
            let label = &mut self.memory.labels[number];
            if label.waiting[way].to_bits() != bits {
                continue;
            }
            (label.waiting[way], self.memory.map.least_cost) =
                (f64::INFINITY, priority.max(self.memory.map.least_cost));
            let (window, costs, arrivals) =
                (self.memory.map.windows[number], label.costs[way], label.arrivals[way]);
            match window.beyond[way] {
                Beyond::Cell(cell) => self.cross_cell(scratch, (node, &window), cell, (costs, arrivals)),
                Beyond::Room(port) => self.cross_room(scratch, &window, port, (costs, arrivals)),
                Beyond::Link(entrance) => self.take_link(scratch, entrance as usize, (costs[0], arrivals[0])),
                Beyond::Goal if costs[0] < bound => (bound, best) = (costs[0], Some(arrivals[0])),
                Beyond::Goal | Beyond::Nothing => {}
            }
        }
        best
    }

    /// Where the links that have been taken end.
    pub fn landings(&self) -> Vec<Spot> {
        let taken = self
            .memory
            .landings
            .iter()
            .zip(&self.memory.map.entrances)
            .filter(|(window, _)| **window != NONE);
        taken.map(|(_, entrance)| entrance.ends[1]).collect()
    }

    fn take_link(&mut self, scratch: &mut Scratch, index: usize, (cost, arrival): (f64, u32)) {
        let SearchMemory { map, landings, .. } = self.memory;
        landings.resize(map.entrances.len(), NONE);
        if landings[index] == NONE {
            landings[index] = map.source(self.traveller, scratch, map.entrances[index].ends[1]);
        }
        let (source, cost) = (landings[index], cost + map.entrances[index].cost);
        self.set_out(source, arrival, cost);
    }

    fn set_out(&mut self, source: u32, parent: u32, cost: f64) {
        if cost < self.costs_to_beat(source * 2)[0] {
            let beam = Beam {
                apex: self.memory.map.windows[source as usize].stroke.from,
                cost,
                weight: 1.0,
                lit: [0.0; 2],
            };
            let arrival = self.arrive(source * 2, parent, Some(beam), false);
            self.record(source * 2, [(cost, arrival), (0.0, NONE), (0.0, NONE), (0.0, NONE)], 0.0);
        }
    }

    fn cross_cell(
        &mut self,
        scratch: &mut Scratch,
        (node, window): (u32, &CellWindow),
        cell: u32,
        (costs, arrivals): ([f64; SAMPLES], [u32; SAMPLES]),
    ) {
        let (targets, weight) =
            (self.memory.map.of_cell(self.traveller, scratch, cell), self.memory.map.tree.weight(cell));
        for (sample, parent) in arrivals.into_iter().enumerate().filter(|(_, arrival)| *arrival != NONE) {
            let (arrival, place) = (&mut self.memory.arrivals[parent as usize], window.place(sample));
            let beam = match arrival.beam {
                Some(_) if std::mem::replace(&mut arrival.is_followed, true) => continue,
                Some(beam) => beam,
                None => Beam { apex: window.stroke.at(place), cost: costs[sample], weight, lit: [place; 2] },
            };
            // Going back through the same window pays only for a walk along its cheaper side.
            for &target in targets.iter().filter(|&&target| target != node / 2 || weight < beam.weight) {
                let way = u32::from(self.memory.map.windows[target as usize].beyond[0] == Beyond::Cell(cell));
                self.shine((parent, &beam), window, target * 2 + way, weight);
            }
        }
    }

    /// Carries a beam through its window and across a cell to the samples of another.
    #[inline]
    fn shine(&mut self, (parent, beam): (u32, &Beam), window: &CellWindow, node: u32, weight: f64) {
        let (to_beat, target) = (self.costs_to_beat(node), self.memory.map.windows[node as usize / 2]);
        let (own, points, mut gains) = (&window.stroke, target.points(), [(0.0, NONE); SAMPLES]);
        let (apex, mut last) = (own.local(beam.apex), (f64::NAN, NONE));
        for sample in 0..if target.stroke.length > 0.0 { SAMPLES } else { 1 } {
            let point = points[sample];
            let least = beam.cost + beam.weight.min(weight) * beam.apex.distance(point);
            if least >= to_beat[sample] {
                continue;
            }
            let free = refraction([apex, own.local(point)], [beam.weight, weight]);
            let place = free.max(beam.lit[0]).min(beam.lit[1]);
            let is_straight =
                beam.weight == weight && apex.y.abs() > ROUNDING && (place - free).abs() <= ROUNDING;
            let onward = if is_straight {
                *beam
            } else {
                Beam {
                    apex: own.at(place),
                    cost: beam.cost_at(own.at(place)),
                    weight,
                    lit: [0.0, target.stroke.length],
                }
            };
            let cost = if is_straight { least } else { onward.cost_at(point) };
            if cost >= to_beat[sample] {
                continue;
            }
            let key = if is_straight { f64::INFINITY } else { place };
            if key != last.0 {
                let lit = |[low, high]: [f64; 2]| {
                    [low.min(target.place(sample)).max(0.0), high.max(target.place(sample))]
                };
                let onward = if is_straight {
                    Beam { lit: lit(beam.lights(own, &target.stroke)), ..onward }
                } else {
                    onward
                };
                last = (key, self.arrive(node, parent, Some(onward), !is_straight));
            }
            gains[sample] = (cost, last.1);
        }
        if last.1 != NONE {
            self.record(node, gains, weight);
        }
    }

    fn cross_room(
        &mut self,
        scratch: &mut Scratch,
        window: &CellWindow,
        port: u32,
        (costs, arrivals): ([f64; SAMPLES], [u32; SAMPLES]),
    ) {
        let (planner, here) = (self.traveller.planner, window.points());
        let (room, base) =
            (&planner.tables.beyond[port as usize], costs.into_iter().fold(f64::INFINITY, f64::min));
        for (&exit, detours) in room.ports.iter().zip(&room.detours).filter(|(exit, _)| **exit != NONE) {
            for number in self.memory.map.on_gate(self.traveller, scratch, planner.rooms.gate(exit)) {
                let (node, target) = (number * 2 + 1 - exit % 2, &self.memory.map.windows[number as usize]);
                let there = target.points().map(|point| (point - here[0]).as_vec2());
                let totals: [Lanes; SAMPLES] = std::array::from_fn(|from| {
                    let (start, before, detours) = (
                        (here[from] - here[0]).as_vec2(),
                        (costs[from] - base) as f32,
                        &detours[usize::from(window.samples[from])],
                    );
                    lanes(|to| before + start.distance(there[to]) + detours[usize::from(target.samples[to])])
                });
                let (best, to_beat, mut gains, mut last) = (
                    lowest_each(&totals, 0.0),
                    self.costs_to_beat(node),
                    [(0.0, NONE); SAMPLES],
                    (NONE, NONE),
                );
                for to in (0..SAMPLES).filter(|&to| base + f64::from(best[to]) < to_beat[to]) {
                    let parent =
                        arrivals[(0..SAMPLES).min_by_key(|&from| totals[from][to].to_bits()).unwrap_or(0)];
                    if parent != last.0 {
                        last = (parent, self.arrive(node, parent, None, false));
                    }
                    gains[to] = (base + f64::from(best[to]), last.1);
                }
                if last.1 != NONE {
                    self.record(node, gains, 1.0);
                }
            }
        }
    }

    /// The cost that each sample must be reached for. Within one weight, coming later than from its far side is no use.
    #[inline]
    fn costs_to_beat(&mut self, node: u32) -> [f64; SAMPLES] {
        let (SearchMemory { map, labels, .. }, number, way) =
            (&mut *self.memory, node as usize / 2, node as usize % 2);
        if number >= labels.len() {
            labels.resize(map.windows.len(), UNSEEN);
        }
        let costs = &labels[number].costs;
        let rival = &costs[if map.windows[number].is_border { way } else { 1 - way }];
        std::array::from_fn(|sample| costs[way][sample].min(rival[sample]) * (1.0 - LEAST_GAIN))
    }

    fn arrive(&mut self, node: u32, parent: u32, beam: Option<Beam>, bends: bool) -> u32 {
        self.memory.arrivals.push(WindowArrival { node, parent, beam, bends, is_followed: false });
        self.memory.arrivals.len() as u32 - 1
    }

    /// Enters the cost and the arrival of each sample that has one, and queues the node.
    fn record(&mut self, node: u32, gains: [(f64, u32); SAMPLES], weight: f64) {
        let (SearchMemory { map, labels, open, .. }, way) = (&mut *self.memory, node as usize % 2);
        let (window, label) = (&map.windows[node as usize / 2], &mut labels[node as usize / 2]);
        let estimates = *label.estimates.get_or_insert_with(|| match window.beyond[1] {
            Beyond::Link(index) => {
                let entrance = &map.entrances[index as usize];
                [entrance.cost + self.outlook.estimate(entrance.ends[1].position); SAMPLES]
            }
            _ => {
                let least = if window.port == NONE {
                    0.0
                } else {
                    self.outlook.by_landmarks(self.traveller.planner.tables, window.port)
                };
                let middle: DVec2 = window.stroke.at(window.stroke.length / 2.0);
                self.outlook.estimates(middle, window.points()).map(|estimate| estimate.max(least))
            }
        });
        let mut priority = f64::INFINITY;
        for (sample, (cost, arrival)) in gains.into_iter().enumerate().filter(|(_, gain)| gain.1 != NONE) {
            (label.costs[way][sample], label.arrivals[way][sample]) = (cost, arrival);
            priority = priority.min(cost + estimates[sample]);
        }
        // The best way through may lie between two samples. Among zones windows are short, so it is enough to search on a little.
        let doubt = weight * window.place(1) / 2.0;
        if window.is_zoned {
            self.doubt = self.doubt.max(doubt);
        } else {
            priority = (priority - doubt).max(0.0);
        }
        if priority < label.waiting[way] {
            label.waiting[way] = priority;
            open.push(Reverse((priority.to_bits(), node)));
        }
    }
}
