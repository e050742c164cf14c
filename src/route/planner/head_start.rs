//! The start of a way, at a small and fixed cost, while a long route waits to be found.

use glam::DVec2;

use super::Planner;
use super::route::RouteSearch;
use super::short::SPARE;
use crate::mesh::{Scratch, Spot};

/// How many doors the search looks at.
const DOORS: usize = 20;

impl Planner<'_> {
    /// A taut line to the middle of a door that the way between two spots probably leads through.
    /// Nothing if the whole route is about as quick to find, or there is none.
    pub fn head_start(&self, scratch: &mut Scratch, ends: [Spot; 2], radius: f64) -> Option<Vec<DVec2>> {
        let triangles = ends.map(|end| end.triangle);
        if !self.junctions_join(triangles, radius) || self.sleeve_within_room(triangles, radius).is_some() {
            return None;
        }
        let ports = SPARE.with_borrow_mut(|(door_search, exits)| {
            exits.iter_mut().zip(ends).for_each(|(exits, end)| exits.find(*self, scratch, end, radius));
            RouteSearch::new(*self, door_search, exits, ends[1], radius, None).foremost(DOORS)
        })?;
        let gate = self.rooms.gate(*ports.last()?);
        let [right, left] = self.mesh.ends(gate);
        let ends = [ends[0], Spot { triangle: self.mesh.beyond(gate), position: right.midpoint(left) }];
        let sleeve =
            self.mesh.has_room(scratch, ends[1], radius).then(|| self.sleeve_of(ends, ports.into_iter()))?;
        self.mesh.taut(scratch, ends, &sleeve, radius, 0.0)
    }
}
