//! How much floor the agents that rest at one goal take up round it.

use std::collections::HashMap;

use glam::{DVec2, Vec2};

use super::body::Body;
use super::member::Member;

/// The share of the floor that agents cover when they stand together at their ease.
const PACKING: f64 = 0.6;

/// Over any sector, the greatest squared distance is twice the mean. This is less, or a group that
/// had started to pile up on one side would go on doing so.
const SPREAD: f64 = 1.3;
/// How many radii outside those who are there a latecomer may rest.
const RING: f64 = 1.5;
/// The sine of the sharpest turn with which it goes round them.
const STEEPEST_TURN: f64 = 0.98;

/// By the names of goals.
#[derive(Default)]
pub struct Gatherings(HashMap<u32, Gathering>);

#[derive(Default)]
struct Gathering {
    count: u32,
    /// The sums of their squared radii, and of their squared distances from the goal when they came to rest.
    sums: DVec2,
}

impl Gatherings {
    /// Counts an agent where it rests now, if anywhere.
    pub fn update(&mut self, member: &mut Member) {
        let now = member.settled_at();
        if member.counted_at == now {
            return;
        }
        match self.0.get_mut(&member.counted_at).filter(|before| before.count > 1) {
            Some(before) => (before.count, before.sums) = (before.count - 1, before.sums - member.counted),
            None => drop(self.0.remove(&member.counted_at)),
        }
        (member.counted_at, member.counted) = (now, DVec2::new(member.radius, member.left).powf(2.0));
        if now != 0 {
            let gathering = self.0.entry(now).or_default();
            (gathering.count, gathering.sums) = (gathering.count + 1, gathering.sums + member.counted);
        }
    }

    /// The turn that takes a latecomer round those at its goal, if they leave no room on this side.
    pub fn way_round<'a>(
        &self,
        member: &Member,
        heading: DVec2,
        seen: impl Iterator<Item = &'a Body>,
    ) -> Option<Vec2> {
        let is_in_line = |other: &&Body| {
            let offset = other.position - member.spot.position;
            heading.dot(offset) > 0.0
                && heading.perp_dot(offset).abs() < member.radius + f64::from(other.radius)
        };
        let settled = seen.filter(|other| member.is_kept_out_by(other)).filter(is_in_line);
        let rim =
            settled.map(|other| f64::from(other.left + other.radius) + member.radius).reduce(f64::max)?;
        let tangent = ((rim + member.radius) / member.left).min(STEEPEST_TURN).asin();
        (rim > self.radius(member))
            .then(|| Vec2::from_angle(tangent.copysign(heading.perp_dot(member.velocity)) as f32))
    }

    /// How far from an agent's goal those who rest there reach, with a ring of agents round them.
    pub fn radius(&self, member: &Member) -> f64 {
        // Walls may leave them only a sector.
        let squared = |Gathering { count, sums }: &Gathering| {
            (sums.x / PACKING).max(SPREAD * sums.y / f64::from(*count))
        };
        let squared = member.goal.and_then(|goal| self.0.get(&goal.name)).map_or(0.0, squared);
        squared.max(0.0).sqrt() + RING * member.radius
    }
}
