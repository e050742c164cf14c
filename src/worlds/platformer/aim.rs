//! The quickest clear arc between two points.
//!
//! The arcs between two points differ only in duration, and a longer one is higher all the way. So each
//! hull blocks one range of durations, and the search steps from the end of one range to the next.

use glam::DVec2;

use super::flight::{Flight, Gravity};
use super::obstacles::{Hull, Obstacles};
use super::options::PlatformerOptions;

/// A landing comes down at this share of the jump speed or more, so that it is no near thing.
const LEAST_DESCENT: f64 = 0.05;
/// An arc that had to be raised over a corner lasts this much longer if it can, to clear it with room.
const COMFORT: f64 = 1.08;

pub struct Aim<'a> {
    obstacles: &'a Obstacles<'a>,
    options: &'a PlatformerOptions,
    gravity: Gravity,
    /// What blocked the last arc is likely to block the next.
    last_blocker: Option<&'a Hull>,
}

impl<'a> Aim<'a> {
    pub fn new(obstacles: &'a Obstacles<'a>, options: &'a PlatformerOptions) -> Self {
        Self { obstacles, options, gravity: options.gravity(), last_blocker: None }
    }

    /// The least and greatest durations of a jump across this offset, in open air.
    pub fn jump_times(&self, offset: DVec2) -> Option<[f64; 2]> {
        let (jump, pull) = (self.options.jump_speed(), self.gravity.pull);
        let longest = self.gravity.descent_to(offset.y, jump).filter(|_| jump > 0.0)?;
        let running = offset.x.abs() / self.options.run_speed();
        if running > longest {
            return None;
        }
        // The same least speed applies to the launch, or a hop would be a drop by another name.
        let least = LEAST_DESCENT * jump;
        let vertical = (least + (least * least + 2.0 * pull * offset.y.abs()).sqrt()) / pull;
        // A fall that is held to a speed takes longer.
        let limited = self.gravity.max_fall_speed.and_then(|_| self.gravity.descent_to(offset.y, least));
        let vertical = vertical.max(limited.unwrap_or(0.0));
        let shortest = if self.options.fixed_jump { longest } else { running.max(vertical) };
        Some([self.gravity.whole_steps(shortest).min(longest), longest])
    }

    /// The duration of a fall from rest across this offset, as a range like a jump's.
    pub fn drop_times(&self, offset: DVec2) -> Option<[f64; 2]> {
        let time = self.gravity.descent_to(offset.y, 0.0)?;
        (offset.x.abs() <= time * self.options.run_speed()).then_some([time; 2])
    }

    /// The quickest clear flight and its duration. It arrives from above a floor that has these slopes.
    pub fn solve(
        &mut self,
        [from, to]: [DVec2; 2],
        [shortest, longest]: [f64; 2],
        slopes: [f64; 2],
    ) -> Option<(Flight, f64)> {
        let (gravity, least_descent) = (self.gravity, LEAST_DESCENT * self.options.jump_speed() / 2.0);
        let least_descent = least_descent.min(gravity.max_fall_speed.unwrap_or(f64::MAX) / 2.0);
        let lasting = |duration: f64| Flight::between(from, to, duration, gravity);
        let mut duration = shortest;
        loop {
            let flight = lasting(duration);
            let arrival = flight.velocity_at(duration);
            let skims = |slope: &f64| slope * arrival.x - arrival.y <= least_descent;
            let needed = if arrival.y >= 0.0 || slopes.iter().any(skims) {
                duration * COMFORT
            } else if let Some(hull) = self.blocker(&flight, duration) {
                match gravity.max_fall_speed {
                    None => self.time_over(hull, [from, to]),
                    Some(_) => {
                        self.search_time_over(hull, [from, to], [duration, longest * COMFORT * COMFORT])
                    }
                }
            } else {
                break;
            };
            // An arc that is over every corner and still blocked has met a ceiling.
            if needed <= duration || needed > longest * COMFORT || duration == longest {
                return None;
            }
            duration = gravity.whole_steps(needed * 1.001).min(longest);
        }
        let roomy = gravity.whole_steps(duration * COMFORT).min(longest);
        if duration > shortest && self.blocker(&lasting(roomy), roomy).is_none() {
            duration = roomy;
        }
        Some((lasting(duration), duration))
    }

    fn blocker(&mut self, flight: &Flight, duration: f64) -> Option<&'a Hull> {
        let again =
            self.last_blocker.filter(|hull| self.obstacles.contact(hull, flight, [0.0, duration]).is_some());
        let found = again.or_else(|| self.obstacles.blocker(flight, duration));
        self.last_blocker = found.or(self.last_blocker);
        found
    }

    /// The least duration that carries the arc over each corner of a hull between its ends.
    fn time_over(&self, hull: &Hull, [from, to]: [DVec2; 2]) -> f64 {
        let Gravity { pull, timestep, .. } = self.gravity;
        // Between two steps the body moves straight, which is up to this far under the parabola.
        let sag = pull * timestep * timestep / 4.0;
        let squared = |corner: DVec2| {
            let share = (corner.x - from.x) / (to.x - from.x);
            let over_chord = corner.y + sag - (from.y + share * (to.y - from.y));
            (share > 1e-6 && share < 1.0 - 1e-6).then(|| 2.0 * over_chord / (pull * share * (1.0 - share)))
        };
        hull.roof.into_iter().filter_map(squared).fold(0.0, f64::max).sqrt()
    }

    /// The same by bisection, for arcs that are not parabolas. It gives the nearer bound if the answer is outside them.
    fn search_time_over(&self, hull: &Hull, [from, to]: [DVec2; 2], [mut low, mut high]: [f64; 2]) -> f64 {
        let clears = |duration: f64| {
            let flight = Flight::between(from, to, duration, self.gravity);
            hull.roof.iter().all(|corner| {
                let share = (corner.x - from.x) / (to.x - from.x);
                !(share > 1e-6 && share < 1.0 - 1e-6) || flight.at(share * duration).y >= corner.y
            })
        };
        if clears(low) {
            return low;
        }
        while high > low * 1.001 {
            let middle = low.midpoint(high);
            if clears(middle) { high = middle } else { low = middle }
        }
        high
    }
}
