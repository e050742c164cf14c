//! Which gates a path takes, and where it crosses each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::Areas;
use super::gates::Gateway;
use crate::base::NONE;
use crate::base::geom::{TOLERANCE, length_of, orient};
use crate::mesh::{Scratch, Spot, fits};
use crate::route::terrain::Terrain;
use crate::values::query::Route;
use crate::worlds::floor::PathEnds;

/// The matrix measures from the middles of gates, which can favour the wrong side of an obstacle.
/// A short route leaves it for a way that is shorter by this share.
const WORTH_GAINING: f64 = 1e-3;

impl Areas {
    pub(super) fn line(
        &self,
        scratch: &mut Scratch,
        path_ends: PathEnds,
        route: Route,
    ) -> Option<Vec<DVec2>> {
        let taut = path_ends.taut(scratch, route)?;
        if route == Route::Exact {
            return Some(path_ends.finish(scratch, taut));
        }
        let crossed = self.gates_crossed(scratch, path_ends, &taut);
        if route == Route::Short {
            // The matrix only chooses between gates, so a line that crosses none has no use for it.
            let gates = if crossed.is_empty() { None } else { self.gates_by_matrix(scratch, path_ends) };
            let pulled = gates.and_then(|gates| {
                let sleeve = self.sleeve(scratch, path_ends, &gates)?;
                path_ends.floor.planner().mesh.taut(
                    scratch,
                    path_ends.spots(),
                    &sleeve,
                    path_ends.radius,
                    0.0,
                )
            });
            let line = pulled.filter(|line| length_of(line) * (1.0 - WORTH_GAINING) <= length_of(&taut));
            return Some(path_ends.finish(scratch, line.unwrap_or(taut)));
        }
        // The matrix is for a point, and its way may be too narrow for this agent.
        let gates = (self.gates_by_matrix(scratch, path_ends))
            .filter(|gates| *gates != crossed && self.sleeve(scratch, path_ends, gates).is_some())
            .unwrap_or(crossed);
        let goal = path_ends.ends[1].spot.position;
        self.line_through(scratch, path_ends, &gates, path_ends.radius, |gate, at| {
            if route == Route::Direct { aim(gate, at, goal) } else { 0.5 }
        })
    }

    /// The cheapest pair of a gate of the start's area and a gate of the goal's, if any costs less than `limit`.
    ///
    /// A walk to a gate takes a search, so pairs are tried in the order that straight lines would give.
    fn best_gates(
        &self,
        scratch: &mut Scratch,
        spots: [Spot; 2],
        areas: [u32; 2],
        limit: f64,
    ) -> Option<[u32; 2]> {
        let doorways = areas.map(|area| self.enclosures.doorways(area));
        let gates = |pair: [usize; 2]| [0, 1].map(|end| doorways[end][pair[end]].0);
        let total = |pair: [usize; 2], [before, after]: [f64; 2]| {
            let [first, last] = gates(pair);
            before + self.matrix_entry(first, last).cost + after
        };
        let straight = |pair: [usize; 2]| {
            total(pair, [0, 1].map(|end| doorways[end][pair[end]].1.position.distance(spots[end].position)))
        };
        let pairs =
            (0..doorways[0].len()).flat_map(|first| (0..doorways[1].len()).map(move |last| [first, last]));
        let mut pending: BinaryHeap<_> =
            pairs.map(|pair| Reverse((straight(pair).to_bits(), pair))).collect();
        let (mut walks, mut best) = (doorways.map(|doorways| vec![None; doorways.len()]), (limit, None));
        while let Some(Reverse((least, pair))) = pending.pop()
            && f64::from_bits(least) < best.0 + TOLERANCE
        {
            let walk = |end: usize| {
                let ends = [spots[end], doorways[end][pair[end]].1];
                walks[end][pair[end]]
                    .get_or_insert_with(|| self.enclosures.length(scratch, ends, Route::Short))
                    .unwrap_or(f64::INFINITY)
            };
            let tried = (total(pair, [0, 1].map(walk)), Some(pair));
            best = if tried < best { tried } else { best };
        }
        best.1.map(gates)
    }

    /// Finds the first and last gates, and reads the rest from the matrix.
    fn gates_by_matrix(&self, scratch: &mut Scratch, path_ends: PathEnds) -> Option<Vec<u32>> {
        let [start, goal] = path_ends.ends.map(|end| self.enclosures.spot(scratch, end.on_face()));
        let (spots, areas) = ([start?, goal?], path_ends.ends.map(|end| self.face_areas[end.face as usize]));
        let inside =
            (areas[0] == areas[1]).then(|| self.enclosures.length(scratch, spots, Route::Short)).flatten();
        let best = self.best_gates(scratch, spots, areas, inside.unwrap_or(f64::INFINITY));
        let Some([mut gate, last]) = best else { return inside.map(|_| Vec::new()) };
        let (mut area, mut gates) = (areas[0], Vec::new());
        while gate != NONE {
            let entry = self.matrix_entry(gate, last);
            let beyond = if entry.next == NONE { areas[1] } else { entry.area };
            // A way may brush past a gate without going through it.
            gates.extend((std::mem::replace(&mut area, beyond) != beyond).then_some(gate));
            gate = entry.next;
        }
        Some(gates)
    }

    /// The sleeve by way of some gates, if the agent fits through it.
    fn sleeve(&self, scratch: &mut Scratch, path_ends: PathEnds, gates: &[u32]) -> Option<Vec<u32>> {
        let (mesh, [start, goal], mut sleeve) =
            (path_ends.floor.planner().mesh, path_ends.spots(), Vec::new());
        let line = self.line_through(scratch, path_ends, gates, 0.0, |_, _| 0.5)?;
        let crossed = mesh.follow(scratch, start, &line[1..], Some(goal.triangle))?;
        crossed
            .into_iter()
            .filter(|&gate| gate != NONE)
            .for_each(|gate| mesh.extend_sleeve(&mut sleeve, gate));
        sleeve.iter().all(|&gate| fits(path_ends.radius, mesh.width(gate))).then_some(sleeve)
    }

    /// Crosses each gate as near as the radius allows to a share of the way along, given where the walker is.
    fn line_through(
        &self,
        scratch: &mut Scratch,
        path_ends: PathEnds,
        gates: &[u32],
        radius: f64,
        share: impl Fn(&Gateway, DVec2) -> f64,
    ) -> Option<Vec<DVec2>> {
        let (planner, [start, goal], mut stops) =
            (path_ends.floor.planner(), path_ends.spots(), Vec::<Spot>::new());
        for gate in gates.iter().map(|&gate| &self.gates[gate as usize]) {
            let margin = (radius / gate.width()).min(0.5);
            let share = share(gate, stops.last().unwrap_or(&start).position).clamp(margin, 1.0 - margin);
            let entry = gate.spot(&self.floor.faces, gate.areas[0], share);
            let stop = path_ends
                .floor
                .settle(scratch, entry, entry.position, radius, radius)
                .map(|place| place.spot);
            stops.extend(stop.filter(|stop| planner.connects([start.triangle, stop.triangle], radius)));
        }
        stops.push(goal);
        planner.line_through(scratch, start, &stops, radius)
    }

    /// The gates that a line goes through, in order, less any that it only steps into and out of.
    pub(super) fn gates_crossed(
        &self,
        scratch: &mut Scratch,
        path_ends: PathEnds,
        line: &[DVec2],
    ) -> Vec<u32> {
        let [start, goal] = path_ends.ends;
        if self.enclosures.doorways(self.face_areas[start.face as usize]).is_empty() {
            return Vec::new();
        }
        let is_open =
            |edge: u32| self.matrix.open.get(self.edge_gates[edge as usize] as usize) != Some(&false);
        let edges = path_ends.floor.walkable.faces.follow_where(
            scratch,
            start.on_face(),
            &line[1..],
            Some(goal.face),
            is_open,
        );
        let mut gates = Vec::new();
        for &gate in edges
            .iter()
            .flatten()
            .filter_map(|&edge| self.edge_gates.get(edge as usize))
            .filter(|&&gate| gate != NONE)
        {
            if gates.pop_if(|last| *last == gate).is_none() {
                gates.push(gate);
            }
        }
        gates
    }
}

/// Where the line from a position to the goal meets a gate, or else the gate's end nearest that line.
fn aim(gate: &Gateway, from: DVec2, goal: DVec2) -> f64 {
    let [first, second] = gate.ends.map(|end| orient(from, goal, end));
    if (first - second).abs() <= TOLERANCE * from.distance(goal) {
        // Both ends are as near the line, so the one nearer the walker saves a detour.
        return f64::from(from.distance(gate.ends[1]) < from.distance(gate.ends[0]));
    }
    (first / (first - second)).clamp(0.0, 1.0)
}
