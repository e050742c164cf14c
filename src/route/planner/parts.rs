//! Finds the line through a sleeve where the funnel for discs does not settle, by halving the sleeve.
//!
//! The trouble is always local: a few corners within a radius of each other. So the work stays near them.

use glam::DVec2;

use super::Planner;
use crate::base::geom::{Stroke, TOLERANCE};
use crate::mesh::{Scratch, Spot};

/// How many gates round the middle of a sleeve are tried for a place to cut it.
const GATES_TRIED: usize = 64;

impl Planner<'_> {
    /// A polyline between two legal spots, given a sleeve whose gates the agent fits.
    pub fn pull_in_parts(
        &self,
        scratch: &mut Scratch,
        ends: [Spot; 2],
        sleeve: &[u32],
        radius: f64,
    ) -> Option<Vec<DVec2>> {
        if let Some(line) = self.mesh.taut(scratch, ends, sleeve, radius, 0.0) {
            return Some(line);
        }
        let Some((cut, position)) = self.halfway(scratch, ends, sleeve, radius) else {
            let bound = ends[0].position.distance(ends[1].position) + 8.0 * radius;
            let mut bounds = [bound, 4.0 * bound, f64::INFINITY].into_iter();
            return bounds.find_map(|bound| self.mesh.shortest(scratch, self.tangents, ends, radius, bound));
        };
        let [before, after] =
            [sleeve[cut] / 3, self.mesh.beyond(sleeve[cut])].map(|triangle| Spot { triangle, position });
        let mut line = self.pull_in_parts(scratch, [ends[0], before], &sleeve[..cut], radius)?;
        line.pop();
        line.extend(self.pull_in_parts(scratch, [after, ends[1]], &sleeve[cut + 1..], radius)?);
        Some(line)
    }

    /// A gate near the middle of a sleeve, and a legal position on it that is near a point agent's line.
    fn halfway(
        &self,
        scratch: &mut Scratch,
        ends: [Spot; 2],
        sleeve: &[u32],
        radius: f64,
    ) -> Option<(usize, DVec2)> {
        let (mesh, middle) = (self.mesh, sleeve.len() / 2);
        let line = mesh.taut(scratch, ends, sleeve, 0.0, 0.0)?;
        let outwards = (0..GATES_TRIED).filter_map(|nth| {
            if nth % 2 == 0 { middle.checked_sub(nth / 2) } else { Some(middle + nth / 2 + 1) }
        });
        outwards.filter(|&index| index < sleeve.len()).find_map(|index| {
            let [from, to] = mesh.ends(sleeve[index]);
            let gate = Stroke::between(from, to);
            let crossing = |leg: &[DVec2]| {
                let [p, q] = [gate.local(leg[0]), gate.local(leg[1])];
                let along = p.x + (q.x - p.x) * p.y / (p.y - q.y);
                (p.y * q.y <= TOLERANCE && (-TOLERANCE..=gate.length + TOLERANCE).contains(&along))
                    .then_some(along)
            };
            let along = line.windows(2).find_map(crossing).unwrap_or(gate.length / 2.0);
            // Beside a slanting wall, the agent fits only further than its radius from the gate's end.
            let margins = [1.0, 1.5, 2.5, f64::INFINITY].map(|radii| (radii * radius).min(gate.length / 2.0));
            let mut positions =
                margins.into_iter().map(|margin| gate.at(along.max(margin).min(gate.length - margin)));
            let has_room = |&position: &DVec2| {
                mesh.has_room(scratch, Spot { triangle: sleeve[index] / 3, position }, radius)
            };
            positions.find(has_room).map(|position| (index, position))
        })
    }
}
