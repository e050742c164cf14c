//! A* over evenly spaced samples on the gates between faces (Lanthier, Maheshwari and Sack, 1997).

use std::collections::HashMap;

use super::{Sample, Weighted};
use crate::gate::{Scratch, Spot, fits, is_point};
use crate::geom::triangle_contains;
use crate::search::{NONE, Search, Visit};

const START: u32 = 0;
const GOAL: u32 = 1;

/// The nodes met so far. They are numbered as they are met, so that a short trip on a large mesh stays small.
struct Nodes {
    /// The first node of each gate.
    firsts: HashMap<u32, u32>,
    samples: Vec<Sample>,
    /// Where each is on the gate mesh. Only an agent with a radius needs the triangle.
    spots: Vec<Spot>,
}

impl Weighted<'_> {
    /// The samples on the cheapest way, with `count` to a gate.
    pub(super) fn search(&self, scratch: &mut Scratch, count: u32) -> Option<Vec<Sample>> {
        let mut search = std::mem::take(&mut scratch.search);
        let found = self.run(scratch, &mut search, count);
        scratch.search = search;
        found
    }

    fn run(&self, scratch: &mut Scratch, search: &mut Search, count: u32) -> Option<Vec<Sample>> {
        let (faces, [start, goal]) = (&self.trip.walkable.faces, self.trip.ends);
        let samples = vec![Sample { gate: NONE, share: 0.0 }; 2];
        let mut nodes = Nodes { firsts: HashMap::new(), samples, spots: self.trip.spots().into() };
        search.restart();
        search.offer(Visit { node: START, parent: NONE, edge: NONE, cost: 0.0 }, || 0.0);
        loop {
            let visit = search.pop()?;
            let (from, own) = (nodes.spots[visit.node as usize], nodes.samples[visit.node as usize].gate);
            let sides = match visit.node {
                GOAL => break,
                START => [start.face, NONE],
                _ => [own / 3, faces.beyond(own)],
            };
            // Turning back into the face just crossed is never cheaper.
            for face in sides.into_iter().filter(|&face| face != NONE && face != visit.edge) {
                let firsts: Vec<u32> =
                    faces.gates(face).map(|gate| self.first_node(&mut nodes, gate, count)).collect();
                let ahead = firsts.into_iter().flat_map(|first| first..first + count);
                for node in ahead.chain((face == goal.face).then_some(GOAL)) {
                    let to = nodes.spots[node as usize].position;
                    let cost = visit.cost + from.position.distance(to) * self.weight(face);
                    if search.reached(node).is_none_or(|known| cost < known.cost)
                        && let Some(spot) = self.step(scratch, from, &nodes, node)
                    {
                        let estimate = || to.distance(goal.spot.position) * self.least;
                        if search.offer(Visit { node, parent: visit.node, edge: face, cost }, estimate) {
                            nodes.spots[node as usize] = spot;
                        }
                    }
                }
            }
        }
        let mut samples: Vec<Sample> =
            search.route_back(GOAL).map(|visit| nodes.samples[visit.node as usize]).collect();
        samples.retain(|sample| sample.gate != NONE);
        samples.reverse();
        Some(samples)
    }

    fn first_node(&self, nodes: &mut Nodes, gate: u32, count: u32) -> u32 {
        let gate = gate.min(self.trip.walkable.faces.twins[gate as usize]);
        *nodes.firsts.entry(gate).or_insert_with(|| {
            for index in 0..count {
                let sample = Sample { gate, share: f64::from(index) / f64::from(count - 1) };
                nodes.samples.push(sample);
                nodes.spots.push(Spot { triangle: NONE, position: self.position(sample) });
            }
            nodes.samples.len() as u32 - count
        })
    }

    /// Where a step to a node ends, unless it goes through a gap too narrow for the agent.
    fn step(&self, scratch: &mut Scratch, from: Spot, nodes: &Nodes, node: u32) -> Option<Spot> {
        let (mesh, radius, to) = (&self.trip.walkable.mesh, self.trip.radius, nodes.spots[node as usize]);
        if is_point(radius) {
            return Some(to);
        }
        let stays = triangle_contains(mesh.corners(from.triangle), to.position);
        let gates = if stays { Vec::new() } else { mesh.follow(scratch, from, &[to.position], None)? };
        let spot = Spot { triangle: gates.last().map_or(from.triangle, |&gate| mesh.beyond(gate)), ..to };
        // Middles stand in for wherever there is room on a gate, however little that is.
        let is_usable = to.triangle != NONE
            || nodes.samples[node as usize].share == 0.5
            || mesh.has_room(scratch, spot, radius);
        (is_usable && gates.iter().all(|&gate| fits(radius, mesh.width(gate)))).then_some(spot)
    }
}
