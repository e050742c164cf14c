//! The samples on one gate between faces, and which of them an agent can use.

use std::cell::Cell;

use glam::DVec2;

use super::{GateSample, Weighted};
use crate::base::NONE;
use crate::base::geom::{Stroke, TOLERANCE, triangle_contains};
use crate::mesh::{Scratch, Spot, fits, is_point};

pub struct GateSamples<const N: usize> {
    pub gate: u32,
    pub positions: [DVec2; N],
    /// A bit for each sample that the agent may stand on.
    pub usable: u32,
    /// Where each is on the gate mesh, if the gate meets a gap too narrow for the agent.
    triangles: Option<[u32; N]>,
}

impl<const N: usize> GateSamples<N> {
    pub fn sample(&self, index: usize) -> GateSample {
        GateSample { gate: self.gate, share: index as f64 / (N - 1) as f64 }
    }

    /// A sample's spot, if a step to or from it could pass through a narrow gap.
    pub fn spot_by_a_gap(&self, index: usize) -> Option<Spot> {
        self.triangles.map(|triangles| Spot { triangle: triangles[index], position: self.positions[index] })
    }
}

impl Weighted<'_> {
    pub(super) fn samples<const N: usize>(&self, scratch: &mut Scratch, gate: u32) -> GateSamples<N> {
        let (walkable, radius) = (self.path_ends.floor, self.path_ends.radius);
        let (mesh, ends) = (walkable.live.mesh.planner().mesh, walkable.faces.ends(gate));
        let positions = std::array::from_fn(|index| ends[0].lerp(ends[1], index as f64 / (N - 1) as f64));
        let mut samples = GateSamples { gate, positions, usable: (1 << N) - 1, triangles: None };
        if is_point(radius) {
            return samples;
        }
        let locate = |scratch: &mut Scratch, position| {
            walkable.place_on(scratch, Spot { triangle: gate / 3, position }).map(|place| place.spot)
        };
        let stroke = Stroke::between(ends[0], ends[1]);
        let Some(middle) = locate(scratch, positions[N / 2]) else {
            return GateSamples { usable: 0, ..samples };
        };
        if mesh.has_room(scratch, middle, radius + stroke.length / 2.0) {
            return samples;
        }
        let spots = positions.map(|position| locate(scratch, position));
        for (index, spot) in spots.into_iter().enumerate() {
            // Middles stand in for wherever there is room on a gate, however little that is.
            if index != N / 2 && !spot.is_some_and(|spot| mesh.has_room(scratch, spot, radius)) {
                samples.usable &= !(1 << index);
            }
        }
        let meets_a_gap = Cell::new(false);
        mesh.region(scratch, middle.triangle, |other| {
            let touches = stroke.touches(mesh.ends(other).map(|end| stroke.local(end)), TOLERANCE);
            meets_a_gap.set(meets_a_gap.get() || (touches && !fits(radius, mesh.width(other))));
            touches
        });
        samples.triangles =
            meets_a_gap.get().then(|| spots.map(|spot| spot.map_or(NONE, |spot| spot.triangle)));
        samples
    }

    /// Whether a step across a face goes through no gap too narrow for the agent.
    pub(super) fn can_step(&self, scratch: &mut Scratch, from: Spot, to: DVec2) -> bool {
        let (mesh, radius) = (self.path_ends.floor.live.mesh.planner().mesh, self.path_ends.radius);
        let all_fit = |gates: Vec<u32>| gates.iter().all(|&gate| fits(radius, mesh.width(gate)));
        is_point(radius)
            || triangle_contains(mesh.corners(from.triangle), to)
            || mesh.follow(scratch, from, &[to], None).is_some_and(all_fit)
    }
}
