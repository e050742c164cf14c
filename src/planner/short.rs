//! The short route: the best itinerary, pulled taut.
//!
//! The tables know nothing of the arcs that a wide agent makes round corners. On a path only a few
//! times the radius long that can favour the wrong side of an obstacle, so close rivals are pulled too.

use glam::DVec2;

use super::Planner;
use super::route::Router;
use crate::gate::{Scratch, Spot};
use crate::geom::length_of;
use crate::search::Search;

/// The most, in radii, that arcs are expected to add to the way round one obstacle.
const ARC_ERROR: f64 = 3.0;
/// A rival route is tried only if it could save this share of the length.
const WORTH_GAINING: f64 = 0.004;
const MOST_RIVALS: usize = 6;
/// How much going through door samples is expected to lengthen a rival.
const ZIGZAG: f64 = 0.02;

impl Planner<'_> {
    /// The short route and the gates that it passes.
    pub fn short_line(
        &self,
        scratch: &mut Scratch,
        ends: [Spot; 2],
        radius: f64,
    ) -> Option<(Vec<DVec2>, Vec<u32>)> {
        let (mesh, triangles) = (self.mesh, ends.map(|end| end.triangle));
        let pulled = if self.rooms.junctions_join(mesh, triangles, radius) {
            let mut search = std::mem::take(&mut scratch.search);
            let pulled = self.best_of_rivals(scratch, &mut search, ends, radius);
            scratch.search = search;
            pulled
        } else {
            let sleeve = self.sleeve_within_room(triangles, radius)?;
            mesh.taut(scratch, ends, &sleeve, radius, 0.0).map(|line| (line, sleeve))
        };
        pulled.or_else(|| {
            let line = self.exact_line(scratch, ends, radius)?;
            let sleeve = mesh.sleeve_along(scratch, ends[0], &line[1..]);
            Some((line, sleeve))
        })
    }

    fn best_of_rivals(
        &self,
        scratch: &mut Scratch,
        search: &mut Search,
        ends: [Spot; 2],
        radius: f64,
    ) -> Option<(Vec<DVec2>, Vec<u32>)> {
        let mut router = Router::new(*self, scratch, search, ends, radius);
        let mut pull = |ports: &[u32]| {
            let sleeve = self.sleeve(ends, ports);
            let line = self.mesh.taut(scratch, ends, &sleeve, radius, 0.0)?;
            Some((length_of(&line), (line, sleeve)))
        };
        let best = router.best()?;
        let (mut length, mut pulled) = pull(&best.ports)?;
        let bound = |length: f64| {
            (length * (1.0 + ZIGZAG)).min(best.cost + ARC_ERROR * radius) - WORTH_GAINING * length
        };
        let could_gain = length * (1.0 - WORTH_GAINING) > ends[0].position.distance(ends[1].position);
        if could_gain && bound(length) > best.cost {
            for rival in router.rivals(&best, bound(length)).into_iter().take(MOST_RIVALS) {
                if rival.cost < bound(length)
                    && let Some(shorter) = pull(&rival.ports).filter(|pulled| pulled.0 < length)
                {
                    (length, pulled) = shorter;
                }
            }
        }
        Some(pulled)
    }
}
