//! The distances from the landmarks to a door that an edit made.
//!
//! They are measured on the mesh without its obstacles. An obstacle only lengthens a route, so they stay lower bounds
//! whatever comes and goes later.

use glam::{DVec2, Vec2};

use super::Planner;
use super::doors::{Lanes, SAMPLES, greater, lesser};
use super::exits::Exits;
use super::tables::LANDMARKS;
use crate::mesh::{Scratch, Spot};

impl Planner<'_> {
    /// The distance from each landmark to a spot.
    pub fn bearings_of(&self, scratch: &mut Scratch, spot: Spot) -> [f32; LANDMARKS] {
        let spot = self.to_base(scratch, spot);
        self.base.planner().bearings_at(scratch, &mut Exits::default(), spot)
    }

    /// With no landmarks, all are 0.
    fn bearings_at(&self, scratch: &mut Scratch, exits: &mut Exits, spot: Spot) -> [f32; LANDMARKS] {
        exits.find(*self, scratch, spot, 0.0);
        let by_doors = exits.iter().map(|exit| self.by_door(exit.port, exit.costs, spot.position.as_vec2()));
        by_doors
            .reduce(|a, b| std::array::from_fn(|landmark| lesser(a[landmark], b[landmark])))
            .unwrap_or_default()
    }

    /// The distances to some positions in a row, given a spot between them.
    pub(super) fn bearings(
        &self,
        scratch: &mut Scratch,
        exits: &mut Exits,
        middle: Spot,
        positions: [DVec2; SAMPLES],
    ) -> [Lanes; LANDMARKS] {
        let mut bearings = [[0.0; SAMPLES]; LANDMARKS];
        for (sample, position) in positions.into_iter().enumerate() {
            let spot = self.mesh.step(scratch, middle, position).unwrap_or(middle);
            for (lanes, distance) in bearings.iter_mut().zip(self.bearings_at(scratch, exits, spot)) {
                lanes[sample] = distance;
            }
        }
        bearings
    }

    /// The distance from each landmark to a position by the best point of a door, as in fast marching (Sethian, 1996).
    /// Going by a sample instead would be far out beside a wide door.
    fn by_door(&self, port: u32, costs: Lanes, position: Vec2) -> [f32; LANDMARKS] {
        let (crossing, known) =
            (self.tables.door(port).crossing(0.0), &self.tables.landmarks[port as usize / 2]);
        let (straight, mut best) = (crossing.distances(position), [f32::INFINITY; LANDMARKS]);
        for first in 0..SAMPLES - 1 {
            let (start, span) =
                (crossing.position(first), crossing.position(first + 1) - crossing.position(first));
            let (length, direction) = (span.length().max(1e-9), span.normalize_or(Vec2::X));
            let (along, aside) =
                (direction.dot(position - start), direction.perp_dot(position - start).abs());
            for (best, known) in best.iter_mut().zip(known) {
                let [near, far] =
                    [first, first + 1].map(|sample| known[sample] + costs[sample] - straight[sample]);
                let slope = (far - near) / length;
                let at = lesser(
                    greater(along - slope * aside / greater(1.0 - slope * slope, 1e-12).sqrt(), 0.0),
                    length,
                );
                *best =
                    lesser(near + slope * at + ((along - at) * (along - at) + aside * aside).sqrt(), *best);
            }
        }
        best
    }
}
