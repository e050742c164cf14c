//! Sorts opposite streams into lanes before they meet. Swerving alone weaves them together, and then they jam.

use glam::{DVec2, Vec2};

use super::body::Body;

/// Another agent is oncoming if the cosine between their headings is less than this.
const ONCOMING: f32 = -0.7;
/// Fewer oncoming agents than this are no stream.
const STREAM: u32 = 3;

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
        if offset.dot(self.heading) > 0.0 && aside.abs() < t!("WIDE", 4.0) as f32 {
            self.count += 1;
            self.in_the_way += u32::from((-t!("WRONG", 1.5) as f32..t!("CLEAR", 1.1) as f32).contains(&aside));
        }
    }

    /// The turn that takes it towards its own side.
    pub fn turn(&self) -> Option<Vec2> {
        (self.count >= t!("STREAM", 3.0) as u32 && self.in_the_way > 0).then(|| Vec2::from_angle(-t!("TURN", 0.5) as f32))
    }
}
