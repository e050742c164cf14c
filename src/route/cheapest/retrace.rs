//! Reads a search's route off its arrivals: the gates that it passes, the links that it takes and where zones bend it.

use std::sync::Arc;

use super::cells::ROUNDING;
use super::search::{BeamSearch, WindowArrival};
use super::smooth::{Draft, Turn};
use super::windows::Beyond;
use crate::base::NONE;
use crate::mesh::Spot;
use crate::route::live::OffMeshLink;

impl BeamSearch<'_> {
    /// The walks up to an arrival at the goal, and the links between them.
    pub fn retrace(&self, last: u32) -> (Vec<Draft>, Vec<Arc<OffMeshLink>>) {
        let (planner, map, arrivals) = (self.traveller.planner, &self.memory.map, &self.memory.arrivals);
        let back = std::iter::successors(arrivals.get(last as usize), |arrival| {
            arrivals.get(arrival.parent as usize)
        });
        let route: Vec<&WindowArrival> = back.collect();
        let (mut drafts, mut links, mut triangle) = (Vec::new(), Vec::new(), self.start.triangle);
        let mut draft: Draft = vec![(Vec::new(), Turn::end(self.start))];
        let mut sleeve = Vec::new();
        for pair in route.windows(2).rev() {
            let [(arrival, window), (before, behind)] =
                [pair[0], pair[1]].map(|arrival| (arrival, &map.windows[arrival.node as usize / 2]));
            if let Some(beam) = arrival.beam.filter(|_| arrival.bends && behind.is_zoned) {
                let place = behind.stroke.local(beam.apex).x;
                let is_at_wall = [place, behind.stroke.length - place]
                    .into_iter()
                    .zip(behind.is_walled)
                    .any(|(gap, is_walled)| is_walled && gap <= ROUNDING);
                // Pulling the line taut finds the bends round walls.
                if behind.is_border || !is_at_wall {
                    let weights = [before.beam.map_or(1.0, |before| before.weight), beam.weight];
                    draft.push((
                        std::mem::take(&mut sleeve),
                        Turn { spot: Spot { triangle, position: beam.apex }, weights, window: behind.stroke },
                    ));
                }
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
            let end = Turn::end(Spot { triangle, position: window.stroke.from });
            match window.beyond[arrival.node as usize % 2] {
                Beyond::Goal => draft.push((std::mem::take(&mut sleeve), end)),
                Beyond::Link(index) => {
                    let entrance = &map.entrances[index as usize];
                    draft.push((std::mem::take(&mut sleeve), end));
                    drafts
                        .push(std::mem::replace(&mut draft, vec![(Vec::new(), Turn::end(entrance.ends[1]))]));
                    links.push(entrance.link.clone());
                    triangle = entrance.ends[1].triangle;
                }
                _ => {}
            }
        }
        drafts.push(draft);
        (drafts, links)
    }
}
