//! Sorts opposite streams into lanes before they meet. Swerving alone weaves them together, and then they jam.

use std::ops::Range;

use glam::{DVec2, Vec2};

use super::body::Body;

/// Another agent is oncoming if the cosine between their headings is less than this.
const ONCOMING: f32 = -0.7;
/// Fewer oncoming agents than this are no stream.
const STREAM: u32 = 3;
/// How far to each side an agent counts them, in the sums of their radii.
const WIDTH: f32 = 4.0;
/// Those that would pass this far to the side make it turn. Its own side is the negative one.
const IN_THE_WAY: Range<f32> = -1.5..1.1;
/// In radians.
const TURN: f32 = -0.5;

/// The oncoming agents that one sees ahead.
pub struct Oncoming {
    position: DVec2,
    heading: Vec2,
    radius: f32,
    count: u32,
    /// How many of them it would meet, or pass on the wrong side.
    in_the_way: u32,
}

impl Oncoming {
    pub fn new(position: DVec2, heading: DVec2, radius: f64) -> Self {
        Self { position, heading: heading.as_vec2(), radius: radius as f32, count: 0, in_the_way: 0 }
    }

    #[inline]
    pub fn faces(&self, other: &Body) -> bool {
        other.heading.dot(self.heading) < ONCOMING
    }

    pub fn count(&mut self, other: &Body) {
        let offset = (other.position - self.position).as_vec2();
        let aside = self.heading.perp_dot(offset) / (self.radius + other.radius);
        if offset.dot(self.heading) > 0.0 && aside.abs() < WIDTH {
            self.count += 1;
            self.in_the_way += u32::from(IN_THE_WAY.contains(&aside));
        }
    }

    /// The turn that takes it towards its own side.
    pub fn turn(&self) -> Option<Vec2> {
        (self.count >= STREAM && self.in_the_way > 0).then(|| Vec2::from_angle(TURN))
    }
}
