//! Which gates a path takes, and where it crosses each.

use glam::DVec2;

use super::Areas;
use super::gates::Gateway;
use crate::base::NONE;
use crate::base::geom::{length_of, orient};
use crate::mesh::{Scratch, Spot, fits};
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
        let by_matrix = self
            .gates_by_matrix(scratch, path_ends)
            .and_then(|gates| Some((self.sleeve(scratch, path_ends, &gates)?, gates)));
        if route == Route::Short {
            let pulled = by_matrix.and_then(|(sleeve, _)| {
                path_ends.walkable.mesh.taut(scratch, path_ends.spots(), &sleeve, path_ends.radius, 0.0)
            });
            let line = pulled.filter(|line| length_of(line) * (1.0 - WORTH_GAINING) <= length_of(&taut));
            return Some(path_ends.finish(scratch, line.unwrap_or(taut)));
        }
        // The matrix is for a point, and its way may be too narrow for this agent.
        let gates =
            by_matrix.map_or_else(|| self.gates_crossed(scratch, path_ends, &taut), |(_, gates)| gates);
        let goal = path_ends.ends[1].spot.position;
        self.line_through(scratch, path_ends, &gates, path_ends.radius, |gate, at| {
            if route == Route::Direct { aim(gate, at, goal) } else { 0.5 }
        })
    }

    /// Tries each gate of the start's area against each gate of the goal's, and reads the rest from the matrix.
    fn gates_by_matrix(&self, scratch: &mut Scratch, path_ends: PathEnds) -> Option<Vec<u32>> {
        let (spots, areas) = (
            path_ends.ends.map(|end| end.on_face()),
            path_ends.ends.map(|end| self.face_areas[end.face as usize]),
        );
        let [firsts, lasts] = [0, 1].map(|end| self.enclosures.walks_from(scratch, areas[end], spots[end]));
        let inside = (areas[0] == areas[1]).then(|| self.enclosures.walk(scratch, spots)).flatten();
        let pairs = firsts.iter().flat_map(|&(first, before)| {
            lasts.iter().map(move |&(last, after)| {
                (before + self.matrix.entry(first, last).cost + after, [first, last])
            })
        });
        let best =
            pairs.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 < inside.unwrap_or(f64::INFINITY));
        let Some((_, [mut gate, last])) = best else { return inside.map(|_| Vec::new()) };
        let (mut area, mut gates) = (areas[0], Vec::new());
        while gate != NONE {
            let entry = self.matrix.entry(gate, last);
            let beyond = if entry.next == NONE { areas[1] } else { entry.area };
            // A way may brush past a gate without going through it.
            gates.extend((std::mem::replace(&mut area, beyond) != beyond).then_some(gate));
            gate = entry.next;
        }
        Some(gates)
    }

    /// The sleeve by way of some gates, if the agent fits through it.
    fn sleeve(&self, scratch: &mut Scratch, path_ends: PathEnds, gates: &[u32]) -> Option<Vec<u32>> {
        let (mesh, [start, goal], mut sleeve) = (&path_ends.walkable.mesh, path_ends.spots(), Vec::new());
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
            (path_ends.walkable.planner(), path_ends.spots(), Vec::<Spot>::new());
        for gate in gates.iter().map(|&gate| &self.gates[gate as usize]) {
            let margin = (radius / gate.width()).min(0.5);
            let share = share(gate, stops.last().unwrap_or(&start).position).clamp(margin, 1.0 - margin);
            let entry = gate.spot(&self.floor.faces, gate.areas[0], share);
            let stop = path_ends
                .walkable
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
        let edges = path_ends.walkable.faces.follow(scratch, start.on_face(), &line[1..], Some(goal.face));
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
    if first == second {
        // Both ends are as near the line, so the one nearer the walker saves a detour.
        return f64::from(from.distance(gate.ends[1]) < from.distance(gate.ends[0]));
    }
    (first / (first - second)).clamp(0.0, 1.0)
}
