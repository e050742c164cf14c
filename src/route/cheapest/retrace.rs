//! Reads a search's route off its arrivals: the gates that it passes, the links that it takes and where zones bend it.

use std::sync::Arc;

use glam::DVec2;

use super::beam::refraction;
use super::cells::ROUNDING;
use super::search::{BeamSearch, WindowArrival};
use super::stroll::{Stroll, Turn, Waymark};
use super::windows::{Beyond, CellWindow};
use crate::base::NONE;
use crate::mesh::{Scratch, Spot};
use crate::route::live::OffMeshLink;

/// An arrival and its window.
type WindowVisit<'a> = (&'a WindowArrival, &'a CellWindow);

impl BeamSearch<'_> {
    /// The walks up to an arrival at the goal, and the links between them.
    pub fn retrace(&self, scratch: &mut Scratch, last: u32) -> Option<(Vec<Stroll>, Vec<Arc<OffMeshLink>>)> {
        let (planner, map, arrivals) = (self.traveller.planner, &self.memory.map, &self.memory.arrivals);
        let back = std::iter::successors(arrivals.get(last as usize), |arrival| {
            arrivals.get(arrival.parent as usize)
        });
        let route: Vec<WindowVisit> =
            back.map(|arrival| (arrival, &map.windows[arrival.node as usize / 2])).collect();
        let (mut strolls, mut links, mut marks) = (Vec::new(), Vec::new(), Vec::new());
        let (mut start, mut triangle, mut origin) = (self.start, self.start.triangle, 0.0);
        // A zone that the route has passed since its last bend may be the cause of the next.
        let (mut sleeve, mut is_shaded) = (Vec::new(), false);
        for (pair, crossing) in route.windows(2).zip(crossings(&route)).rev() {
            let [(arrival, window), (before, behind)] = [pair[0], pair[1]];
            is_shaded |= behind.is_zoned;
            if let Some((position, cost)) = crossing.filter(|_| is_shaded) {
                let place = behind.stroke.local(position).x;
                let mut gaps = [place, behind.stroke.length - place].into_iter().zip(behind.is_walled);
                let bends = arrival.bends || arrival.beam.is_none();
                // Pulling the line taut finds the bends round walls.
                let is_bend =
                    bends && (behind.is_border || !gaps.any(|(gap, is_walled)| is_walled && gap <= ROUNDING));
                let weights = [before, arrival].map(|arrival| arrival.beam.map_or(1.0, |beam| beam.weight));
                let turn = Turn { spot: Spot { triangle, position }, weights, window: behind.stroke };
                marks.push(Waymark {
                    gates: std::mem::take(&mut sleeve),
                    turn,
                    is_bend,
                    sides: None,
                    cost: cost - origin,
                });
                is_shaded = !bends;
            }
            if window.gate != NONE {
                let gate = if arrival.node % 2 == 1 {
                    window.gate
                } else {
                    planner.mesh.twins[window.gate as usize]
                };
                planner.rooms.extend_within(planner.mesh, &mut sleeve, triangle, gate / 3);
                sleeve.push(gate);
                triangle = planner.mesh.beyond(gate);
            }
            let beyond = window.beyond[arrival.node as usize % 2];
            if matches!(beyond, Beyond::Goal | Beyond::Link(_)) {
                let (end, cost) = (
                    Spot { triangle, position: window.stroke.from },
                    arrival.beam?.cost_at(window.stroke.from),
                );
                marks.push(Waymark::passing(std::mem::take(&mut sleeve), end, cost - origin));
                strolls.push(Stroll::new(self.traveller, scratch, start, &std::mem::take(&mut marks))?);
                origin = cost;
            }
            if let Beyond::Link(index) = beyond {
                let entrance = &map.entrances[index as usize];
                links.push(entrance.link.clone());
                (start, triangle, origin) =
                    (entrance.ends[1], entrance.ends[1].triangle, origin + entrance.cost);
            }
        }
        Some((strolls, links))
    }
}

/// Where a route that is listed backwards crosses each window but its last, and at what cost, unless a table took it through.
fn crossings(route: &[WindowVisit]) -> Vec<Option<(DVec2, f64)>> {
    let mut ahead = route[0].1.stroke.from;
    let crossing = |pair: &[WindowVisit]| {
        let [(arrival, _), (before, CellWindow { stroke, .. })] = [pair[0], pair[1]];
        let beam = arrival.beam.or(before.beam)?;
        ahead = match arrival.beam {
            None => stroke.at(beam.lit[0].midpoint(beam.lit[1].min(stroke.length))),
            Some(_) if arrival.bends => beam.apex,
            Some(_) => stroke.at(refraction([beam.apex, ahead].map(|end| stroke.local(end)), [1.0; 2])
                .clamp(0.0, stroke.length)),
        };
        Some((ahead, beam.cost_at(ahead)))
    };
    route.windows(2).map(crossing).collect()
}
