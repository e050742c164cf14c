//! A* over evenly spaced samples on the gates between faces (Lanthier, Maheshwari and Sack, 1997).
//!
//! A gate's samples move on together, and go again if some of them later get cheaper.

use std::collections::HashMap;

use super::gates::GateSamples;
use super::{GateSample, Weighted};
use crate::base::search::{Search, Visit};
use crate::mesh::Scratch;

/// A smaller saving than this share is not worth going again for.
const WORTH_SAVING: f64 = 1e-5;

/// A gate among those met, and one of its samples.
type Id = (u32, usize);

struct GateLabel<const N: usize> {
    samples: GateSamples<N>,
    costs: [f64; N],
    /// Nothing for a sample reached straight from the start.
    parents: [Option<Id>; N],
    /// For the face on each side, a bit for each sample that has got cheaper since it last crossed that face.
    fresh: [u32; 2],
}

struct Sweep<'a, const N: usize> {
    weighted: &'a Weighted<'a>,
    search: Search,
    /// Gates are numbered as they are met, so that a short path on a large mesh stays small.
    numbers: HashMap<u32, u32>,
    met: Vec<GateLabel<N>>,
    /// Every offer to the search is a node of its own, because a gate may be taken more than once.
    offers: u32,
    /// The least cost to the goal yet, and the sample before it.
    best: (f64, Option<Id>),
}

fn bits(mut mask: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lowest)
    })
}

impl Weighted<'_> {
    /// The samples on the cheapest way, with `N` to a gate.
    pub(super) fn search<const N: usize>(&self, scratch: &mut Scratch) -> Option<Vec<GateSample>> {
        let search = std::mem::take(&mut scratch.search);
        let mut sweep = Sweep::<N> {
            weighted: self,
            search,
            numbers: HashMap::new(),
            met: Vec::new(),
            offers: 0,
            best: (f64::INFINITY, None),
        };
        sweep.run(scratch);
        let Sweep { search, met, best, .. } = sweep;
        scratch.search = search;
        let ids = std::iter::successors(Some(best.1?), |&(gate, index)| met[gate as usize].parents[index]);
        let mut samples: Vec<GateSample> =
            ids.map(|(gate, index)| met[gate as usize].samples.sample(index)).collect();
        samples.reverse();
        Some(samples)
    }
}

impl<const N: usize> Sweep<'_, N> {
    fn run(&mut self, scratch: &mut Scratch) {
        let (weighted, path_ends) = (self.weighted, self.weighted.path_ends);
        let (faces, [start, goal]) = (&path_ends.floor.walkable.faces, path_ends.ends);
        self.search.restart();
        for gate in faces.gates(start.face) {
            let number = self.number(scratch, gate);
            let met = &mut self.met[number as usize];
            let is_reached =
                |&index: &usize| weighted.can_step(scratch, start.spot, met.samples.positions[index]);
            let reached =
                bits(met.samples.usable).filter(is_reached).fold(0, |mask, index| mask | 1 << index);
            for index in bits(reached) {
                met.costs[index] =
                    start.spot.position.distance(met.samples.positions[index]) * weighted.weight(start.face);
            }
            self.offer(scratch, number, start.face, reached);
        }
        while let Some(Visit { parent: number, edge: face, .. }) = self.search.pop_below(self.best.0) {
            let met = &mut self.met[number as usize];
            let (own, side) = (met.samples.gate, usize::from(met.samples.gate / 3 != face));
            let fresh = std::mem::take(&mut met.fresh[side]);
            if face == goal.face {
                self.finish(scratch, number, fresh);
            }
            for gate in faces
                .gates(face)
                .filter(|&gate| fresh != 0 && gate != own && faces.twins[gate as usize] != own)
            {
                let to = self.number(scratch, gate);
                let improved = self.cross(scratch, face, [number, to], fresh);
                self.offer(scratch, to, face, improved);
            }
        }
    }

    fn number(&mut self, scratch: &mut Scratch, gate: u32) -> u32 {
        let gate = gate.min(self.weighted.path_ends.floor.walkable.faces.twins[gate as usize]);
        *self.numbers.entry(gate).or_insert_with(|| {
            let samples = self.weighted.samples(scratch, gate);
            self.met.push(GateLabel {
                samples,
                costs: [f64::INFINITY; N],
                parents: [None; N],
                fresh: [0; 2],
            });
            self.met.len() as u32 - 1
        })
    }

    /// Steps across a face from some samples of one gate to those of another. Returns the ones that got cheaper.
    fn cross(&mut self, scratch: &mut Scratch, face: u32, numbers: [u32; 2], fresh: u32) -> u32 {
        let (weighted, weight, mut improved) = (self.weighted, self.weighted.weight(face), 0);
        let Ok([from, to]) = self.met.get_disjoint_mut(numbers.map(|number| number as usize)) else {
            return 0;
        };
        for target in bits(to.samples.usable) {
            let (position, mut untried) = (to.samples.positions[target], fresh);
            let cost_from = |source: usize| {
                from.costs[source] + from.samples.positions[source].distance(position) * weight
            };
            let cheaper = |a: (f64, usize), b: (f64, usize)| if b.0 < a.0 { b } else { a };
            while let Some((cost, source)) =
                bits(untried).map(|source| (cost_from(source), source)).reduce(cheaper)
                && cost < to.costs[target] * (1.0 - WORTH_SAVING)
            {
                let forwards = from.samples.spot_by_a_gap(source).map(|spot| (spot, position));
                let step = forwards
                    .or_else(|| Some((to.samples.spot_by_a_gap(target)?, from.samples.positions[source])));
                if step.is_none_or(|(spot, end)| weighted.can_step(scratch, spot, end)) {
                    (to.costs[target], to.parents[target]) = (cost, Some((numbers[0], source)));
                    improved |= 1 << target;
                    break;
                }
                untried &= !(1 << source);
            }
        }
        improved
    }

    /// Queues the samples of a gate that got cheaper by way of a face.
    fn offer(&mut self, scratch: &mut Scratch, number: u32, by: u32, improved: u32) {
        if improved == 0 {
            return;
        }
        let (weighted, gate) = (self.weighted, self.met[number as usize].samples.gate);
        let sides = [gate / 3, weighted.path_ends.floor.walkable.faces.beyond(gate)];
        // Turning back into the face just crossed pays only after a stretch along the edge of a cheaper one.
        let beyond = weighted.weight(sides[usize::from(sides[0] == by)]);
        let skirted = if beyond < weighted.weight(by) { self.skirt(scratch, number, beyond) } else { 0 };
        let (met, goal) = (&mut self.met[number as usize], weighted.path_ends.ends[1].spot.position);
        for (face, fresh) in sides.into_iter().zip(&mut met.fresh) {
            let mask = if face == by { skirted } else { improved };
            let total = |index: usize| {
                met.costs[index] + met.samples.positions[index].distance(goal) * weighted.least
            };
            if let Some(cost) = bits(mask).map(total).reduce(f64::min) {
                (*fresh, self.offers) = (*fresh | mask, self.offers + 1);
                self.search.offer(Visit { node: self.offers, parent: number, edge: face, cost }, || 0.0);
            }
        }
    }

    /// Walks both ways along a gate at a weight. Returns the samples that got cheaper.
    fn skirt(&mut self, scratch: &mut Scratch, number: u32, weight: f64) -> u32 {
        let (GateLabel { samples, costs, parents, .. }, mut improved) = (&mut self.met[number as usize], 0);
        let step = samples.positions[0].distance(samples.positions[1]) * weight;
        for [from, to] in (1..N).map(|to| [to - 1, to]).chain((1..N).rev().map(|from| [from, from - 1])) {
            if samples.usable & 1 << to != 0
                && costs[from] + step < costs[to] * (1.0 - WORTH_SAVING)
                && samples
                    .spot_by_a_gap(from)
                    .is_none_or(|spot| self.weighted.can_step(scratch, spot, samples.positions[to]))
            {
                (costs[to], parents[to]) = (costs[from] + step, Some((number, from)));
                improved |= 1 << to;
            }
        }
        improved
    }

    fn finish(&mut self, scratch: &mut Scratch, number: u32, fresh: u32) {
        let (met, goal) = (&self.met[number as usize], self.weighted.path_ends.ends[1]);
        for index in bits(fresh) {
            let position = met.samples.positions[index];
            let cost =
                met.costs[index] + position.distance(goal.spot.position) * self.weighted.weight(goal.face);
            if cost < self.best.0 && self.weighted.can_step(scratch, goal.spot, position) {
                self.best = (cost, Some((number, index)));
            }
        }
    }
}
