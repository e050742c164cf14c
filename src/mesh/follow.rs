//! The gates that a polyline passes through.

use std::ops::ControlFlow;

use glam::DVec2;

use super::{Scratch, Spot, TriMesh};
use crate::base::NONE;
use crate::base::geom::{Stroke, TOLERANCE, triangle_contains};
use crate::base::paged::List;

/// A line that only just cleared a corner on one mesh must clear it on another of the same floor.
const GRAZE: f64 = 10.0 * TOLERANCE;

impl<P: List<DVec2>, I: List<u32>> TriMesh<P, I> {
    /// The gates on the way from a spot through some positions, with [`NONE`] at each position but the last.
    ///
    /// A line along a wall of no thickness could be on either side of it, so both are carried until a
    /// later leg tells them apart, or failing that the triangle that the line should `end` in.
    /// Returns nothing if the line leaves the mesh.
    pub fn follow(
        &self,
        scratch: &mut Scratch,
        from: Spot,
        line: &[DVec2],
        end: Option<u32>,
    ) -> Option<Vec<u32>> {
        self.follow_where(scratch, from, line, end, |_| true)
    }

    /// As [`Self::follow`], through only the gates that `passes` accepts.
    pub fn follow_where(
        &self,
        scratch: &mut Scratch,
        from: Spot,
        line: &[DVec2],
        end: Option<u32>,
        passes: impl Fn(u32) -> bool,
    ) -> Option<Vec<u32>> {
        let reached = &mut scratch.reached;
        reached.restart(self, from.triangle);
        let (mut at, mut first) = (from.position, 0);
        for &next in line {
            let stroke = Stroke::between(std::mem::replace(&mut at, next), next);
            let _ =
                self.spread::<()>(reached, first, (&stroke, GRAZE), &passes, |_| ControlFlow::Continue(()));
            reached.seen.restart(self.triangle_count());
            for index in std::mem::replace(&mut first, reached.met.len())..first {
                let (triangle, ..) = reached.met[index];
                if triangle_contains(self.corners(triangle), next) {
                    reached.seen.insert(triangle);
                    reached.met.push((triangle, NONE, index as u32));
                }
            }
        }
        let arrivals = &reached.met[first..];
        let last = arrivals.iter().find(|arrival| Some(arrival.0) == end).or(arrivals.first())?;
        let before = |step: &(u32, u32, u32)| reached.met.get(step.2 as usize).copied();
        let mut gates: Vec<u32> = std::iter::successors(before(last), before).map(|step| step.1).collect();
        gates.pop();
        gates.reverse();
        Some(gates)
    }

    /// The sleeve of a legal polyline.
    pub fn sleeve_along(&self, scratch: &mut Scratch, from: Spot, line: &[DVec2]) -> Vec<u32> {
        let (gates, mut sleeve) = (self.follow(scratch, from, line, None), Vec::new());
        for gate in gates.into_iter().flatten().filter(|&gate| gate != NONE) {
            self.extend_sleeve(&mut sleeve, gate);
        }
        sleeve
    }
}
