//! Straightens a row of samples. Every change is costed on the faces, so none cuts back across a swamp.

use glam::DVec2;

use super::{GateSample, Weighted};
use crate::mesh::{Scratch, Spot};
use crate::worlds::floor::FacePlace;

/// How many times every stop is slid along its gate, and how many times the slide is halved.
const SWEEPS: usize = 6;
const HALVINGS: i32 = 8;
/// Costs within this share of each other are equal.
const ROUNDING: f64 = 1e-9;

/// A legal polyline and its cost.
#[derive(Default)]
pub struct CostedLine {
    pub line: Vec<DVec2>,
    pub cost: f64,
}

/// A place on the way, and the taut leg that arrives there.
struct Turn {
    place: FacePlace,
    /// The path's ends have none.
    sample: Option<GateSample>,
    leg: CostedLine,
}

impl Weighted<'_> {
    pub(super) fn smooth(
        &self,
        scratch: &mut Scratch,
        samples: &[GateSample],
        count: u32,
    ) -> Option<CostedLine> {
        let [start, goal] = self.path_ends.ends;
        let places: Vec<_> =
            samples.iter().filter_map(|&sample| Some((self.place(scratch, sample)?, Some(sample)))).collect();
        let mut stops = vec![Turn { place: start, sample: None, leg: CostedLine::default() }];
        for (place, sample) in places.into_iter().chain([(goal, None)]) {
            let leg = self.leg(scratch, [stops.last()?.place, place])?;
            stops.push(Turn { place, sample, leg });
        }
        // A path bends where the weight changes, so stops there get their chance to slide first.
        let faces = &self.path_ends.floor.walkable.faces;
        let is_plain = |GateSample { gate, .. }| self.weight(gate / 3) == self.weight(faces.beyond(gate));
        while self.skip_stops(scratch, &mut stops, is_plain) {}
        for sweep in 0..SWEEPS {
            let slid = (1..stops.len() - 1)
                .filter(|&index| self.slide(scratch, &mut stops[index - 1..=index + 1], count))
                .count();
            while (sweep > 0 || slid == 0) && self.skip_stops(scratch, &mut stops, |_| true) {}
            if slid == 0 {
                break;
            }
        }
        let line = stops.iter().flat_map(|stop| &stop.leg.line).copied().collect();
        Some(CostedLine { line, cost: stops.iter().map(|stop| stop.leg.cost).sum() })
    }

    /// The nearest place to a sample that the agent can get to.
    fn place(&self, scratch: &mut Scratch, sample: GateSample) -> Option<FacePlace> {
        let (path_ends, position) = (self.path_ends, self.position(sample));
        let entry = Spot { triangle: sample.gate / 3, position };
        let place = path_ends.floor.settle(scratch, entry, position, path_ends.radius, path_ends.radius)?;
        path_ends
            .floor
            .live
            .mesh
            .planner()
            .connects([path_ends.ends[0].spot.triangle, place.spot.triangle], path_ends.radius)
            .then_some(place)
    }

    fn leg(&self, scratch: &mut Scratch, ends: [FacePlace; 2]) -> Option<CostedLine> {
        let line = self.path_ends.floor.live.mesh.planner().line_through(
            scratch,
            ends[0].spot,
            &[ends[1].spot],
            self.path_ends.radius,
        )?;
        Some(CostedLine { cost: self.cost(scratch, ends, &line)?, line })
    }

    /// Drops stops that save nothing, never two in a row, so that legs grow evenly. Says whether it dropped any.
    fn skip_stops(
        &self,
        scratch: &mut Scratch,
        stops: &mut Vec<Turn>,
        may_skip: impl Fn(GateSample) -> bool,
    ) -> bool {
        let (count, mut index) = (stops.len(), 1);
        while let Some([before, stop, after]) = stops.get(index - 1..=index + 1) {
            if stop.sample.is_some_and(&may_skip)
                && let Some(leg) = self.leg(scratch, [before.place, after.place])
                && leg.cost <= (stop.leg.cost + after.leg.cost) * (1.0 + ROUNDING)
            {
                stops.remove(index);
                stops[index].leg = leg;
            }
            index += 1;
        }
        stops.len() < count
    }

    /// Moves the middle one of three stops along its gate while that is cheaper. Says whether it moved.
    fn slide(&self, scratch: &mut Scratch, stops: &mut [Turn], count: u32) -> bool {
        let [before, stop, after] = stops else { return false };
        let mut moved = false;
        for shift in (0..HALVINGS)
            .flat_map(|halving| [1.0, -1.0].map(|sign| sign * 0.5_f64.powi(halving) / f64::from(count - 1)))
        {
            let Some(old) = stop.sample else { break };
            let sample = GateSample { share: (old.share + shift).clamp(0.0, 1.0), ..old };
            if sample.share != old.share
                && let Some(place) = self.place(scratch, sample)
                && let Some(arriving) = self.leg(scratch, [before.place, place])
                && let Some(leaving) = self.leg(scratch, [place, after.place])
                && arriving.cost + leaving.cost < (stop.leg.cost + after.leg.cost) * (1.0 - ROUNDING)
            {
                (*stop, after.leg, moved) =
                    (Turn { place, sample: Some(sample), leg: arriving }, leaving, true);
            }
        }
        moved
    }
}
