//! A* over doors, with a cost for each of a door's samples, updated together.
//!
//! A port is queued again whenever one of its samples gets cheaper, which `base::search` cannot do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::doors::{Crossing, Lanes, SAMPLES, UNREACHED, dip, greater, lanes, least, lesser};
use super::tables::Tables;
use crate::base::NONE;

/// What is known of a door's two ports.
#[derive(Clone, Copy, Default)]
struct DoorLabel {
    costs: [Lanes; 2],
    estimates: Lanes,
    /// The priority that each port is waiting with, or infinity.
    waiting: [f32; 2],
    round: u32,
}

#[derive(Default)]
pub struct DoorSearch {
    labels: Vec<DoorLabel>,
    /// A priority's bits, which order as it does, above a port.
    open: BinaryHeap<Reverse<u64>>,
    round: u32,
    radius: f64,
}

impl DoorSearch {
    pub fn restart(&mut self, tables: &Tables, radius: f64) {
        if self.round == u32::MAX {
            *self = Self::default();
        }
        if self.labels.len() < tables.doors.len() {
            self.labels.resize(tables.doors.len(), DoorLabel::default());
        }
        self.open.clear();
        (self.round, self.radius) = (self.round + 1, radius);
    }

    /// The cheapest way yet to each sample of a door, arriving by this port.
    pub fn costs(&self, port: u32) -> Lanes {
        let label = &self.labels[port as usize / 2];
        if label.round == self.round { label.costs[port as usize % 2] } else { UNREACHED }
    }

    pub fn has_reached(&self, port: u32) -> bool {
        least(self.costs(port)).is_finite()
    }

    pub fn start_both_ways(&mut self, port: u32, costs: Lanes) {
        self.labels[port as usize / 2] =
            DoorLabel { costs: [costs; 2], estimates: [0.0; SAMPLES], waiting: [0.0; 2], round: self.round };
        self.open.extend([port, port ^ 1].map(|port| Reverse(u64::from(port))));
    }

    /// Records the costs that are the cheapest yet. Reaching a sample later than from its far side is no use.
    #[inline(always)]
    pub fn offer(&mut self, port: u32, costs: Lanes, estimate: impl FnOnce() -> Lanes) {
        let (label, way) = (&mut self.labels[port as usize / 2], port as usize % 2);
        if label.round != self.round {
            *label = DoorLabel {
                costs: [UNREACHED; 2],
                estimates: estimate(),
                waiting: [f32::INFINITY; 2],
                round: self.round,
            };
        }
        let known = lanes(|sample| lesser(label.costs[0][sample], label.costs[1][sample]));
        let gains = lanes(|sample| if costs[sample] < known[sample] { costs[sample] } else { f32::INFINITY });
        label.costs[way] = lanes(|sample| lesser(costs[sample], label.costs[way][sample]));
        let priority = least(lanes(|sample| gains[sample] + label.estimates[sample]));
        if priority < label.waiting[way] {
            label.waiting[way] = priority;
            self.open.push(Reverse(u64::from(priority.to_bits()) << 32 | u64::from(port)));
        }
    }

    /// The most promising port, unless its cost and estimate come to `bound` or more.
    #[inline(always)]
    pub fn pop_below(&mut self, bound: f32) -> Option<u32> {
        loop {
            let Reverse(entry) =
                *self.open.peek().filter(|Reverse(entry)| f32::from_bits((entry >> 32) as u32) < bound)?;
            self.open.pop();
            let (port, priority) = (entry as u32, f32::from_bits((entry >> 32) as u32));
            let waiting = &mut self.labels[port as usize / 2].waiting[port as usize % 2];
            if *waiting == priority {
                *waiting = f32::INFINITY;
                return Some(port);
            }
        }
    }

    /// Offers the other ports of the room beyond one. Turning back into the room just left is never shorter.
    #[inline(always)]
    pub fn spread(&mut self, tables: &Tables, port: u32, estimate: impl Fn(u32, &Crossing) -> Lanes) {
        let (beyond, here) = (&tables.beyond[port as usize], tables.door(port).crossing(self.radius));
        let costs = self.labels[port as usize / 2].costs[port as usize % 2];
        for (&exit, detours) in beyond.ports.iter().zip(&beyond.detours) {
            if exit == NONE || !tables.door(exit).fits(self.radius) {
                continue;
            }
            let (there, mut totals) = (tables.door(exit).crossing(self.radius), [UNREACHED; SAMPLES]);
            for (from, totals) in totals.iter_mut().enumerate() {
                let distances = there.distances(here.position(from));
                *totals = lanes(|to| costs[from] + distances[to] + detours[from][to]);
            }
            let best = lowest_each(&totals, least(costs));
            self.offer(exit, best, || estimate(exit, &there));
        }
    }
}

/// The least cost to each sample from anywhere on a door, given the costs from each of that door's samples.
///
/// A parabola through each three finds the best place between them, so that routes need not zigzag from
/// sample to sample. The answer is never below `floor`, so that no loop can gain.
#[inline(always)]
pub fn lowest_each(totals: &[Lanes; SAMPLES], floor: f32) -> Lanes {
    let mut best = UNREACHED;
    for totals in totals {
        best = lanes(|to| lesser(best[to], totals[to]));
    }
    for middle in 1..SAMPLES - 1 {
        best = lanes(|to| {
            lesser(dip([totals[middle - 1][to], totals[middle][to], totals[middle + 1][to]]).1, best[to])
        });
    }
    lanes(|to| greater(best[to], floor))
}
