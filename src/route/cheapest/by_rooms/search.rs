//! A* over the rooms' tables. The stops of a door are queued together, and again whenever one gets cheaper.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::graph::{RoomGraph, RoomLink, Ways};
use super::kept::RoomGraphs;
use super::walks::WalkMeter;
use crate::base::NONE;
use crate::mesh::{Scratch, Spot};
use crate::route::cheapest::outlook::Outlook;
use crate::route::cheapest::stroll::pull_within_room;
use crate::route::cheapest::traveller::Traveller;

/// Marks an entry of the queue as a link's label, rather than a port.
const IS_LINK: u32 = 1 << 31;

/// The cheapest way yet to a terminal.
#[derive(Clone, Copy)]
pub struct Label {
    pub cost: f32,
    /// The label that it crossed its last room from, or [`NONE`] from the start.
    pub parent: u32,
    /// A triangle of that room.
    pub triangle: u32,
    /// The stops that it crossed that room between. It has no first one from the start or from a link.
    pub from: Option<u16>,
    pub to: u16,
    /// The port that it is waiting to go through, [`IS_LINK`] if it is waiting to take its link, or [`NONE`].
    onward: u32,
}

const UNSEEN: Label =
    Label { cost: f32::INFINITY, parent: NONE, triangle: NONE, from: None, to: 0, onward: NONE };

/// The labels of a door's stops, or of a room's links.
#[derive(Clone, Copy, Default)]
struct LabelGroup {
    round: u32,
    first: u32,
    /// The least that the rest of the way costs from a door.
    estimate: f32,
    /// The priority that each of a door's ports is queued with, or infinity.
    waiting: [f32; 2],
}

#[derive(Default)]
pub struct RoomMemory {
    pub labels: Vec<Label>,
    /// Each door's, and then each room's.
    groups: Vec<LabelGroup>,
    round: u32,
    /// A priority's bits, which order as it does, above a port or a label.
    open: BinaryHeap<Reverse<u64>>,
    meter: WalkMeter,
}

/// Where a search came into a room: by a label, and at one of the room's stops if that is on a door.
#[derive(Clone, Copy)]
pub struct RoomEntry {
    pub label: u32,
    pub stop: Option<u16>,
    cost: f32,
}

/// The cheapest way to the goal yet.
#[derive(Clone, Copy)]
pub struct Finish {
    pub cost: f32,
    pub entry: RoomEntry,
    /// A stop on its way across the goal's room, unless that way is taut.
    pub by: Option<usize>,
}

pub struct RoomSearch<'a> {
    pub traveller: &'a Traveller<'a>,
    /// The same agent, with the radius of the graphs.
    rounded: &'a Traveller<'a>,
    graphs: &'a RoomGraphs,
    outlook: &'a Outlook,
    pub memory: &'a mut RoomMemory,
    pub ends: [Spot; 2],
    /// From the start and from the goal.
    pub ways: &'a [Ways; 2],
    /// The links that it has taken, each with the ways on from its landing.
    pub taken: Vec<(&'a RoomLink, Arc<Ways>)>,
    bound: f32,
    best: Option<Finish>,
    /// The widest that it has met.
    pub spacing: f64,
}

impl RoomMemory {
    pub fn ways_from(&mut self, rounded: &Traveller, graph: &RoomGraph, spot: Spot) -> Ways {
        graph.ways_from(rounded, &mut self.meter, spot)
    }

    /// Makes its labels if it has none yet.
    #[inline]
    fn group(&mut self, index: usize, count: usize, estimate: impl FnOnce() -> f32) -> LabelGroup {
        let (group, first) = (&mut self.groups[index], self.labels.len());
        if group.round != self.round {
            *group = LabelGroup {
                round: self.round,
                first: first as u32,
                estimate: estimate(),
                waiting: [f32::INFINITY; 2],
            };
            self.labels.resize(first + count, UNSEEN);
        }
        *group
    }

    fn queue(&mut self, priority: f32, entry: u32) {
        self.open.push(Reverse(u64::from(priority.to_bits()) << 32 | u64::from(entry)));
    }
}

impl<'a> RoomSearch<'a> {
    pub fn new(
        [traveller, rounded]: [&'a Traveller<'a>; 2],
        (graphs, outlook): (&'a RoomGraphs, &'a Outlook),
        memory: &'a mut RoomMemory,
        (ends, ways): ([Spot; 2], &'a [Ways; 2]),
        bound: f64,
    ) -> Self {
        if memory.round == u32::MAX {
            *memory = RoomMemory::default();
        }
        let count = traveller.planner.tables.doors.len() + traveller.planner.rooms.rooms.len();
        memory.groups.resize(count.max(memory.groups.len()), LabelGroup::default());
        memory.labels.clear();
        memory.open.clear();
        memory.round += 1;
        Self {
            traveller,
            rounded,
            graphs,
            outlook,
            memory,
            ends,
            ways,
            taken: Vec::new(),
            bound: bound as f32,
            best: None,
            spacing: 0.0,
        }
    }

    /// The cheapest way under the bound. It gives up at a room with no graph, or with stops further apart than `coarsest`.
    pub fn run(&mut self, scratch: &mut Scratch, coarsest: f64) -> Option<Finish> {
        let start = RoomEntry { label: NONE, stop: None, cost: 0.0 };
        self.set_out(scratch, start, self.ends[0], &self.ways[0])?;
        while let Some(Reverse(bits)) = self.memory.open.pop() {
            let (priority, entry) = (f32::from_bits((bits >> 32) as u32), bits as u32);
            if priority >= self.bound {
                break;
            } else if self.spacing > coarsest {
                return None;
            } else if entry & IS_LINK == 0 {
                self.go_through(scratch, entry, priority)?;
            } else {
                self.take_link(scratch, entry ^ IS_LINK)?;
            }
        }
        self.best
    }

    pub fn graph(&self, scratch: &mut Scratch, triangle: u32) -> Option<&'a RoomGraph> {
        self.graphs.of_room(self.rounded, scratch, triangle)
    }

    fn holds_goal(&self, triangle: u32) -> bool {
        let rooms = self.traveller.planner.rooms;
        rooms.room_of(triangle) == rooms.room_of(self.ends[1].triangle)
    }

    fn finish(&mut self, entry: RoomEntry, rest: f32, by: Option<usize>) {
        if entry.cost + rest < self.bound {
            self.bound = entry.cost + rest;
            self.best = Some(Finish { cost: self.bound, entry, by });
        }
    }

    fn go_through(&mut self, scratch: &mut Scratch, port: u32, priority: f32) -> Option<()> {
        let group = &mut self.memory.groups[port as usize / 2];
        if group.waiting[port as usize % 2] != priority {
            return Some(());
        }
        group.waiting[port as usize % 2] = f32::INFINITY;
        let (first, triangle) = (group.first, self.traveller.planner.rooms.gate(port ^ 1) / 3);
        let (graph, holds_goal) = (self.graph(scratch, triangle)?, self.holds_goal(triangle));
        let stops = graph.doors.iter().find(|door| door.0 == port ^ 1)?.1.clone();
        let mut entries = SmallVec::<[_; 8]>::new();
        for (label, stop) in (first..).zip(stops) {
            let Label { cost, onward, .. } = &mut self.memory.labels[label as usize];
            if *onward == port {
                *onward = NONE;
                let entry = RoomEntry { label, stop: Some(stop as u16), cost: *cost };
                entries.push((entry, graph.costs_from(self.rounded, &mut self.memory.meter, stop)));
                if holds_goal {
                    self.finish(entry, self.ways[1].costs[stop], Some(stop));
                }
            }
        }
        let is_even = graph.layout.borders.is_empty();
        self.cross(graph, triangle, &entries, if is_even { port ^ 1 } else { NONE });
        Some(())
    }

    fn take_link(&mut self, scratch: &mut Scratch, label: u32) -> Option<()> {
        let Label { cost, triangle, to, onward, .. } = self.memory.labels[label as usize];
        if onward == NONE {
            return Some(());
        }
        self.memory.labels[label as usize].onward = NONE;
        let graph = self.graph(scratch, triangle)?;
        let link @ RoomLink { entrance, .. } = &graph.links[usize::from(to) - graph.first_link()];
        let (landing, beyond) = (entrance.ends[1], self.graph(scratch, entrance.ends[1].triangle)?);
        let ways = link.ways_on(self.rounded, &mut self.memory.meter, beyond);
        self.set_out(
            scratch,
            RoomEntry { label, stop: None, cost: cost + entrance.cost as f32 },
            landing,
            &ways,
        )?;
        self.taken.push((link, ways));
        Some(())
    }

    /// Crosses a room from the start or from a landing.
    fn set_out(&mut self, scratch: &mut Scratch, entry: RoomEntry, spot: Spot, ways: &Ways) -> Option<()> {
        let graph = self.graph(scratch, spot.triangle)?;
        if self.holds_goal(spot.triangle) {
            if let Some(cost) = pull_within_room(self.traveller, scratch, [spot, self.ends[1]]) {
                self.finish(entry, cost as f32, None);
            }
            for stop in (0..ways.costs.len()).filter(|_| !graph.layout.borders.is_empty()) {
                self.finish(entry, ways.costs[stop] + self.ways[1].costs[stop], Some(stop));
            }
        }
        self.cross(graph, spot.triangle, &[(entry, &ways.costs)], NONE);
        Some(())
    }

    /// Offers a room's terminals the ways from some entries, each of which has the cost of every stop. One port is left out.
    fn cross(&mut self, graph: &RoomGraph, triangle: u32, entries: &[(RoomEntry, &[f32])], shunned: u32) {
        let (tables, Self { traveller, outlook, memory, bound, .. }) =
            (self.traveller.planner.tables, &mut *self);
        let offer = |label: &mut Label, to: usize, onward: u32| {
            let (mut best, mut by) = (label.cost * (1.0 - 1e-6), None);
            for (entry, costs) in entries {
                if entry.cost + costs[to] < best {
                    (best, by) = (entry.cost + costs[to], Some(entry));
                }
            }
            let by = by?;
            *label = Label { cost: best, parent: by.label, triangle, from: by.stop, to: to as u16, onward };
            Some(best)
        };
        for (port, stops) in
            graph.doors.iter().filter(|door| door.0 != shunned && tables.door(door.0).fits(traveller.radius))
        {
            let (index, way) = (*port as usize / 2, *port as usize % 2);
            let group = memory.group(index, stops.len(), || outlook.at_door(tables, *port) as f32);
            let labels = memory.labels[group.first as usize..].iter_mut().zip(stops.clone());
            let least =
                labels.filter_map(|(label, to)| offer(label, to, *port)).fold(f32::INFINITY, f32::min);
            let priority = least + group.estimate;
            if priority < group.waiting[way].min(*bound) {
                memory.groups[index].waiting[way] = priority;
                memory.queue(priority, *port);
            }
        }
        if !graph.links.is_empty() {
            let index = tables.doors.len() + traveller.planner.rooms.room_of(triangle) as usize;
            let labels = memory.group(index, graph.links.len(), || 0.0).first..;
            for ((label, to), RoomLink { entrance, .. }) in labels.zip(graph.first_link()..).zip(&graph.links)
            {
                if entrance.link.takes(traveller.radius)
                    && let Some(cost) = offer(&mut memory.labels[label as usize], to, IS_LINK)
                {
                    let rest = entrance.cost + outlook.estimate(entrance.ends[1].position);
                    memory.queue(cost + rest as f32, label | IS_LINK);
                }
            }
        }
        self.spacing = self.spacing.max(graph.spacing);
    }
}
