//! The short route: searches for the best doors, then runs the funnel through them.
//!
//! The tables leave out the arcs that a wide agent makes round corners. On a path only a few
//! times the radius long that can favour the wrong side of an obstacle, so close rivals are tried too.

use std::cell::RefCell;

use glam::DVec2;

use super::Planner;
use super::door_search::DoorSearch;
use super::exits::Exits;
use super::route::{Itinerary, RouteSearch};
use crate::base::geom::length_of;
use crate::mesh::{Scratch, Spot};

/// The most, in radii, that arcs are expected to add to the way round one obstacle.
const ARC_ERROR: f64 = 3.0;
/// A rival route is tried only if it could save this share of the length.
const WORTH_GAINING: f64 = 0.004;
/// On a path this many radii long, arcs matter too little to try any.
const LONG_PATH: f64 = 200.0;
const MOST_RIVALS: usize = 6;
/// How much going through door samples is expected to lengthen a rival.
const ZIGZAG: f64 = 0.02;

thread_local!(pub(super) static SPARE: RefCell<(DoorSearch, [Exits; 2])> = RefCell::default());

impl Planner<'_> {
    /// A taut polyline between two legal spots, if any route joins them.
    pub fn short_line(&self, scratch: &mut Scratch, ends: [Spot; 2], radius: f64) -> Option<Vec<DVec2>> {
        let triangles = ends.map(|end| end.triangle);
        let within = self.sleeve_within_room(triangles, radius);
        if !self.junctions_join(triangles, radius) {
            return self.pull_in_parts(scratch, ends, &within?, radius);
        }
        SPARE.with_borrow_mut(|spare| self.best_of_rivals(scratch, spare, ends, within.as_deref(), radius))
    }

    /// Every gate of a route.
    pub(super) fn sleeve_of(&self, ends: [Spot; 2], ports: impl Iterator<Item = u32>) -> Vec<u32> {
        let (mut sleeve, mut at) = (Vec::new(), ends[0].triangle);
        for port in ports {
            self.rooms.extend_through(self.mesh, &mut sleeve, at, port);
            at = self.mesh.beyond(self.rooms.gate(port));
        }
        self.rooms.extend_within(self.mesh, &mut sleeve, at, ends[1].triangle);
        sleeve
    }

    /// `within` is the sleeve that never leaves the room, if there is one.
    fn best_of_rivals(
        &self,
        scratch: &mut Scratch,
        (door_search, exits): &mut (DoorSearch, [Exits; 2]),
        ends: [Spot; 2],
        within: Option<&[u32]>,
        radius: f64,
    ) -> Option<Vec<DVec2>> {
        let direct_cost = within.map(|sleeve| {
            scratch
                .channel
                .restart()
                .extend_gates(self.mesh, sleeve)
                .pull(&mut scratch.funnel, ends[0].position);
            scratch.funnel.cost_to(ends[1].position)
        });
        exits.iter_mut().zip(ends).for_each(|(exits, end)| exits.find(*self, scratch, end, radius));
        let mut router = RouteSearch::new(*self, door_search, exits, ends[1], radius, direct_cost);
        let pull = |scratch: &mut Scratch, itinerary: &Itinerary| {
            self.pull(scratch, ends, exits, within, itinerary, radius).map(|line| (length_of(&line), line))
        };
        let Some(best) = router.best() else {
            return self.mesh.shortest(scratch, self.tangents, ends, radius, f64::INFINITY);
        };
        let Some((mut length, mut line)) = pull(scratch, &best) else {
            return self.pull_in_parts(scratch, ends, &self.sleeve_of(ends, best.ports()), radius);
        };
        let bound = |length: f64| {
            (length * (1.0 + ZIGZAG)).min(best.cost + ARC_ERROR * radius) - WORTH_GAINING * length
        };
        let could_gain = length * (1.0 - WORTH_GAINING) > ends[0].position.distance(ends[1].position);
        if could_gain && length < LONG_PATH * radius && bound(length) > best.cost {
            for rival in router.rivals(&best, bound(length), MOST_RIVALS) {
                if rival.cost < bound(length)
                    && let Some(shorter) = pull(scratch, &rival).filter(|pulled| pulled.0 < length)
                {
                    (length, line) = shorter;
                }
            }
        }
        Some(line)
    }

    fn pull(
        &self,
        scratch: &mut Scratch,
        ends: [Spot; 2],
        exits: &[Exits; 2],
        within: Option<&[u32]>,
        itinerary: &Itinerary,
        radius: f64,
    ) -> Option<Vec<DVec2>> {
        let (mesh, arms, mut ports) = (self.mesh, &self.tables.arms, itinerary.ports());
        let Some(mut last) = ports.next() else { return mesh.taut(scratch, ends, within?, radius, 0.0) };
        let channel = scratch.channel.restart().extend(mesh, &exits[0].through(last)?.portals);
        for port in ports {
            channel
                .retrace(mesh, arms.of(std::mem::replace(&mut last, port) ^ 1))
                .extend(mesh, arms.of(port));
        }
        channel.retrace(mesh, &exits[1].through(last ^ 1)?.portals);
        mesh.taut_in_channel(scratch, ends, radius, 0.0)
    }
}
