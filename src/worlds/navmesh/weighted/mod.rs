//! The cheapest path where weights differ: a search over samples on the faces' edges, then smoothing
//! that takes a short cut only when it really costs less.

mod gates;
mod search;
mod smooth;

use glam::DVec2;

use crate::base::geom::{TOLERANCE, distance_to_segment, length_of};
use crate::mesh::Scratch;
use crate::values::query::Route;
use crate::worlds::floor::{FacePlace, PathEnds};

/// How many samples each edge has. Odd numbers put one at its middle.
const SAMPLES: usize = 7;
const EXACT_SAMPLES: usize = 17;

pub struct Weighted<'a> {
    pub path_ends: PathEnds<'a>,
    pub weights: &'a crate::base::paged::Paged<f32>,
    /// The least weight of any open face.
    pub least: f64,
}

/// A point on a gate between two faces.
#[derive(Clone, Copy)]
struct GateSample {
    gate: u32,
    share: f64,
}

impl Weighted<'_> {
    pub fn line(&self, scratch: &mut Scratch, route: Route) -> Option<Vec<DVec2>> {
        let shortest = self.path_ends.taut(scratch, route)?;
        let cost = self.cost(scratch, self.path_ends.ends, &shortest)?;
        if cost <= length_of(&shortest) * self.least * (1.0 + 1e-9) {
            return Some(shortest);
        }

        let (samples, count) = match route {
            Route::Exact => (self.search::<EXACT_SAMPLES>(scratch), EXACT_SAMPLES),
            _ => (self.search::<SAMPLES>(scratch), SAMPLES),
        };
        let cheapest = samples.and_then(|samples| self.smooth(scratch, &samples, count as u32));
        Some(cheapest.filter(|cheapest| cheapest.cost < cost).map_or(shortest, |cheapest| cheapest.line))
    }

    fn weight(&self, face: u32) -> f64 {
        self.weights[face as usize].into()
    }

    fn position(&self, GateSample { gate, share }: GateSample) -> DVec2 {
        let [a, b] = self.path_ends.floor.walkable.faces.ends(gate);
        a.lerp(b, share)
    }

    /// The cost of a legal polyline. Along the border between two weights it pays the lesser.
    fn cost(&self, scratch: &mut Scratch, ends: [FacePlace; 2], line: &[DVec2]) -> Option<f64> {
        let faces = &self.path_ends.floor.walkable.faces;
        let costs = self.path_ends.floor.walkable.pieces(scratch, ends, line)?.into_iter().map(|piece| {
            let own = self.weight(piece.face);
            let is_along = |gate: u32| {
                piece.ends.iter().all(|&end| distance_to_segment(end, faces.ends(gate)) <= 4.0 * TOLERANCE)
            };
            let cheaper = faces
                .gates(piece.face)
                .filter(|&gate| self.weight(faces.beyond(gate)) < own && is_along(gate));
            length_of(&piece.ends) * cheaper.map(|gate| self.weight(faces.beyond(gate))).fold(own, f64::min)
        });
        Some(costs.sum())
    }
}
