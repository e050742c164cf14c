//! Motion under gravity, smooth or in fixed steps.
//!
//! A semi-implicit Euler integrator visits points of a parabola that is launched `gravity × timestep / 2`
//! slower, and moves straight between them. So every question here has a closed form.

use glam::DVec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gravity {
    pub pull: f64,
    /// Zero for smooth motion.
    pub timestep: f64,
}

impl Gravity {
    /// How far a body falls from rest in this time.
    pub fn fall(self, time: f64) -> f64 {
        if self.timestep == 0.0 {
            return self.pull * time * time / 2.0;
        }
        let steps = (time / self.timestep).floor();
        self.pull * self.timestep * (steps + 1.0) * (time - steps * self.timestep / 2.0)
    }

    /// When a body launched upwards at this speed comes down through a height.
    pub fn descent_to(self, height: f64, speed: f64) -> Option<f64> {
        let flight = Flight { from: DVec2::ZERO, velocity: DVec2::Y * speed, gravity: self };
        flight.time_above(DVec2::Y, height).map(|[_, end]| end).filter(|&end| end > 0.0)
    }

    /// The first whole number of steps that lasts this long.
    pub fn whole_steps(self, time: f64) -> f64 {
        if self.timestep == 0.0 {
            time
        } else {
            (time / self.timestep - 1e-9).ceil().max(1.0) * self.timestep
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub from: DVec2,
    pub velocity: DVec2,
    pub gravity: Gravity,
}

impl Flight {
    /// The flight that arrives after exactly this long.
    pub fn between(from: DVec2, to: DVec2, duration: f64, gravity: Gravity) -> Self {
        Self { from, velocity: (to - from + DVec2::Y * gravity.fall(duration)) / duration, gravity }
    }

    /// A straight line that takes one unit of time.
    pub fn straight(from: DVec2, to: DVec2) -> Self {
        Self { from, velocity: to - from, gravity: Gravity::default() }
    }

    pub fn at(&self, time: f64) -> DVec2 {
        self.from + self.velocity * time - DVec2::Y * self.gravity.fall(time)
    }

    /// The velocity just before a time.
    pub fn velocity_at(&self, time: f64) -> DVec2 {
        self.velocity - DVec2::Y * self.gravity.pull * self.gravity.whole_steps(time)
    }

    /// The box round the flight between two times.
    pub fn bounds(&self, [start, end]: [f64; 2]) -> [DVec2; 2] {
        let Gravity { pull, timestep } = self.gravity;
        let (first, last) = (self.at(start), self.at(end));
        let mut high = first.max(last);
        let speed = self.velocity.y - pull * timestep / 2.0;
        if pull > 0.0 && (start - timestep..end + timestep).contains(&(speed / pull)) {
            high.y = high.y.max(self.from.y + speed * speed / (2.0 * pull));
        }
        [first.min(last), high]
    }

    /// The times at which `normal · position` is at least `level`. The normal must not point down.
    pub fn time_above(&self, normal: DVec2, level: f64) -> Option<[f64; 2]> {
        let Gravity { pull, timestep } = self.gravity;
        // The height over the line is `start + rate t - curve t²`.
        let (start, curve) = (normal.dot(self.from) - level, normal.y * pull / 2.0);
        let rate = normal.dot(self.velocity) - curve * timestep;
        if curve == 0.0 {
            return match rate {
                0.0 => (start >= 0.0).then_some([f64::NEG_INFINITY, f64::INFINITY]),
                0.0.. => Some([-start / rate, f64::INFINITY]),
                _ => Some([f64::NEG_INFINITY, -start / rate]),
            };
        }
        let discriminant = rate * rate + 4.0 * curve * start;
        if discriminant <= 0.0 {
            return None;
        }
        // This form of the roots does not cancel.
        let half = (rate + discriminant.sqrt().copysign(rate)) / 2.0;
        let (one, other) = (half / curve, -start / half);
        let (rise, fall) = (one.min(other), one.max(other));
        if timestep == 0.0 {
            return Some([rise, fall]);
        }
        let (first, last) = ((rise / timestep).ceil() * timestep, (fall / timestep).floor() * timestep);
        let crossing = |inside: f64, outside: f64| {
            let [above, below] = [inside, outside].map(|time| start + (rate - curve * time) * time);
            if above > below {
                inside + (outside - inside) * (above / (above - below)).clamp(0.0, 1.0)
            } else {
                inside
            }
        };
        (first <= last).then(|| [crossing(first, first - timestep), crossing(last, last + timestep)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stepped_flight_follows_the_integrator() {
        let gravity = Gravity { pull: 20.0, timestep: 1.0 / 60.0 };
        let flight = Flight { from: DVec2::ONE, velocity: DVec2::new(4.0, 10.0), gravity };
        let (mut position, mut velocity) = (flight.from, flight.velocity);
        for step in 1..100 {
            velocity.y -= 20.0 / 60.0;
            position += velocity / 60.0;
            assert!(flight.at(f64::from(step) / 60.0).abs_diff_eq(position, 1e-9));
            assert!(flight.velocity_at(f64::from(step) / 60.0).abs_diff_eq(velocity, 1e-9));
        }
        assert!(gravity.descent_to(2.4166, 10.0).is_some() && gravity.descent_to(2.4168, 10.0).is_none());
    }

    #[test]
    fn time_above_a_line_agrees_with_sampling() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..600 {
            let gravity =
                [[0.0, 0.0], [9.0, 0.0], [9.0, 0.2]].map(|[pull, timestep]| Gravity { pull, timestep });
            let velocity = DVec2::new(random.f64(), random.f64()) * 12.0 - 4.0;
            let flight = Flight { from: DVec2::ZERO, velocity, gravity: gravity[round % 3] };
            let (normal, level) = (DVec2::from_angle(random.f64() * 3.0), random.f64() * 4.0 - 2.0);
            let times = flight.time_above(normal, level);
            for time in (0..200).map(|step| f64::from(step) / 67.0) {
                let expected = normal.dot(flight.at(time)) >= level;
                assert_eq!(times.is_some_and(|[start, end]| (start..=end).contains(&time)), expected);
            }
        }
    }
}
