//! Motion under gravity, smooth or in fixed steps.
//!
//! A semi-implicit Euler integrator visits points of a parabola that is launched `gravity × timestep / 2`
//! slower, and moves straight between them. So every question here has a closed form.
//! Once a fall reaches its greatest speed, the flight goes on in a straight line.

use glam::DVec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gravity {
    pub pull: f64,
    /// Zero for smooth motion.
    pub timestep: f64,
    pub max_fall_speed: Option<f64>,
}

impl Gravity {
    /// How far a body falls from rest in this time, with no limit on its speed.
    fn fall(self, time: f64) -> f64 {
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

    /// The upward speed at launch that ends at a height after this long.
    fn launch_speed(self, height: f64, duration: f64) -> f64 {
        let free = (height + self.fall(duration)) / duration;
        let Some((_, limit)) = self.limit_reached(free).filter(|&(time, _)| time < duration) else {
            return free;
        };
        // While it speeds up, the body gains this much on one that falls at the limit all the way.
        let gain = (height + limit * duration).max(0.0);
        if self.timestep == 0.0 {
            return (2.0 * self.pull * gain).sqrt() - limit;
        }
        let kick = self.pull * self.timestep;
        let steps = (0.5 + (0.25 + 2.0 * gain / (kick * self.timestep)).sqrt()).floor();
        gain / (steps * self.timestep) + kick * (steps + 1.0) / 2.0 - limit
    }

    /// When a body launched upwards at this speed stops speeding up, and the speed at which it then falls.
    fn limit_reached(self, speed: f64) -> Option<(f64, f64)> {
        let limit = self.max_fall_speed?;
        let time = ((speed + limit) / self.pull).max(0.0);
        Some((
            if self.timestep == 0.0 { time } else { (time / self.timestep).floor() * self.timestep },
            limit,
        ))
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
        let velocity = DVec2::new((to.x - from.x) / duration, gravity.launch_speed(to.y - from.y, duration));
        Self { from, velocity, gravity }
    }

    /// A straight line that takes one unit of time.
    pub fn straight(from: DVec2, to: DVec2) -> Self {
        Self { from, velocity: to - from, gravity: Gravity::default() }
    }

    pub fn at(&self, time: f64) -> DVec2 {
        let on_parabola = |time: f64| self.from + self.velocity * time - DVec2::Y * self.gravity.fall(time);
        match self.gravity.limit_reached(self.velocity.y) {
            Some((reached, limit)) if time > reached => {
                on_parabola(reached) + self.velocity.with_y(-limit) * (time - reached)
            }
            _ => on_parabola(time),
        }
    }

    /// The velocity just before a time.
    pub fn velocity_at(&self, time: f64) -> DVec2 {
        let rise = self.velocity.y - self.gravity.pull * self.gravity.whole_steps(time);
        self.velocity.with_y(self.gravity.max_fall_speed.map_or(rise, |limit| rise.max(-limit)))
    }

    /// The box round the flight between two times.
    pub fn bounds(&self, [start, end]: [f64; 2]) -> [DVec2; 2] {
        let Gravity { pull, timestep, .. } = self.gravity;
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
        let curved = self.parabola_above(normal, level);
        let Some((reached, limit)) = self.gravity.limit_reached(self.velocity.y) else { return curved };
        // The height over the line is concave in time, so these times are one stretch.
        let (height, rate) = (normal.dot(self.at(reached)) - level, normal.dot(self.velocity.with_y(-limit)));
        let crossing = reached - height / rate;
        if height >= 0.0 {
            let start = curved.map_or(reached, |[start, _]| start.min(reached));
            Some([start, if rate < 0.0 { crossing } else { f64::INFINITY }])
        } else if rate > 0.0 {
            Some([crossing, f64::INFINITY])
        } else {
            curved
        }
    }

    /// The same, as if falls had no greatest speed.
    fn parabola_above(&self, normal: DVec2, level: f64) -> Option<[f64; 2]> {
        let Gravity { pull, timestep, .. } = self.gravity;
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
        let gravity = Gravity { pull: 20.0, timestep: 1.0 / 60.0, max_fall_speed: None };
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
        for round in 0..3000 {
            let limit = Some(4.0 + random.f64() * 9.0);
            let gravity =
                [(0.0, 0.0, None), (9.0, 0.0, None), (9.0, 0.2, None), (9.0, 0.0, limit), (9.0, 0.2, limit)]
                    .map(|(pull, timestep, max_fall_speed)| Gravity { pull, timestep, max_fall_speed });
            let velocity = DVec2::new(random.f64(), random.f64()) * 12.0 - 4.0;
            let flight = Flight { from: DVec2::ZERO, velocity, gravity: gravity[round % 5] };
            let (normal, level) = (DVec2::from_angle(random.f64() * 3.0), random.f64() * 4.0 - 2.0);
            let times = flight.time_above(normal, level);
            for time in (0..200).map(|step| f64::from(step) / 67.0) {
                let expected = normal.dot(flight.at(time)) >= level;
                assert_eq!(times.is_some_and(|[start, end]| (start..=end).contains(&time)), expected);
            }
        }
    }

    #[test]
    fn a_limited_fall_is_aimed_as_it_is_flown() {
        for timestep in [0.0, 1.0 / 60.0] {
            let gravity = Gravity { pull: 20.0, timestep, max_fall_speed: Some(6.1) };
            let flight = Flight { from: DVec2::ONE, velocity: DVec2::new(4.0, 10.0), gravity };
            assert!((flight.at(3.0) - flight.at(2.0)).abs_diff_eq(DVec2::new(4.0, -6.1), 1e-9));
            for duration in (1..200).map(|step| f64::from(step) / 67.0) {
                let aimed = Flight::between(flight.from, flight.at(duration), duration, gravity);
                assert!(aimed.velocity.abs_diff_eq(flight.velocity, 1e-9), "{duration}");
            }
        }
    }
}
