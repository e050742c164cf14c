//! Settles what agents that are almost touching do: each gives way to greater ranks, and brakes for the rest.

use glam::DVec2;

use super::body::{Body, Rank, Standing};
use super::limits::{Limit, nearest_allowed};

/// An agent closes a gap no faster than it would in this many seconds.
pub const HEADWAY: f64 = 0.25;
/// The gap that it leaves to a greater rank, as a share of the two radii.
const COMFORT: f64 = 0.12;
/// How much of giving way is a step aside, beside a step back.
const SIDESTEP: f64 = 0.8;
/// An agent is ahead of another, and not beside it, if the cosine of its bearing is more than this.
const BESIDE: f64 = 0.5;
/// The share of its speed that it keeps while it lets another go first.
const DROPPING_BEHIND: f64 = 0.7;
/// The least share of its speed at which an agent makes way for one that insists.
const SHOVE: f64 = 0.4;
/// One that the walls let make way at less than this share of its speed is wedged.
const WEDGED: f64 = 0.05;
/// Two walls face each other if the cosine between the ways to them is less than this.
const FACING: f64 = -0.8;
/// Agents that overlap part at this share of their speed, or faster.
const PARTING: f64 = 0.25;
/// An overlap of less than this share of the two radii is rounding.
const GRAZE: f64 = 1e-4;
/// One of more than this share is deep.
const DEEP: f64 = 0.1;
/// One that waits for its turn makes no way for those whose heading is nearer to its own than this cosine.
pub const SAME_WAY: f64 = 0.3;

/// An agent within the headway.
#[derive(Clone, Copy)]
pub struct Nearby<'a> {
    pub body: &'a Body,
    /// The unit vector from it to the agent that is moving.
    pub away: DVec2,
    /// The sum of their radii.
    pub reach: f64,
    /// Between their edges.
    pub gap: f64,
}

impl Nearby<'_> {
    /// Agents that were put deep in each other may pass through, or none could leave a heap.
    pub fn is_solid(&self) -> bool {
        self.gap > -DEEP * self.reach
    }

    /// Each of the two may close half of the gap.
    pub fn limit(&self) -> Limit {
        Limit { towards: -self.away, room: self.gap.max(0.0) / 2.0 }
    }
}

/// The velocity with which one that is pushed backs down the middle of a passage, if the pusher cannot get by.
/// A step aside would only lead it into a nook.
pub fn back_out(walls: &[Limit], pusher: &Body, away: DVec2, velocity: DVec2) -> Option<DVec2> {
    let pairs = walls.iter().enumerate().flat_map(|(index, a)| walls[..index].iter().map(move |b| (a, b)));
    let spare = |(a, b): &(&Limit, &Limit)| a.room + b.room;
    let (a, b) = pairs
        .filter(|pair| {
            pair.0.towards.dot(pair.1.towards) < FACING && spare(pair) < 2.0 * f64::from(pusher.radius)
        })
        .min_by(|first, second| spare(first).total_cmp(&spare(second)))?;
    let across = (a.towards - b.towards).normalize();
    let along = across.perp() * velocity.length().copysign(across.perp_dot(away));
    Some(along + across * ((a.room - b.room) / 2.0 / HEADWAY))
}

/// The nearest must be first.
pub fn overlaps(others: &[Nearby]) -> bool {
    others.first().is_some_and(|other| other.gap < -GRAZE * other.reach)
}

/// The agent that is moving.
pub struct Jostler {
    pub rank: Rank,
    pub speed: f64,
    /// Its heading, if it is waiting for its turn.
    pub queued_for: Option<DVec2>,
    /// The goal at whose gathering's rim it rests, and the way there. Latecomers must not push it out.
    pub rim_of: Option<(u32, DVec2)>,
}

impl Jostler {
    /// A velocity near the wanted one that clears the way, and the greatest agent that it is cleared for.
    pub fn give_way<'a>(&self, others: &[Nearby<'a>], mut velocity: DVec2) -> (DVec2, Option<&'a Body>) {
        let mut pushed_by: Option<&Body> = None;
        // The nearest is first in the list, and has the last word.
        for &Nearby { body, away, reach, gap } in others.iter().rev() {
            let intent = body.intent.as_dvec2();
            let needed = intent.dot(away) - (gap - COMFORT * reach).max(0.0) / HEADWAY;
            if needed <= velocity.dot(away).max(0.0) || !self.defers_to(body, away) {
                continue;
            }
            // Otherwise a push fades with each agent that it goes through.
            let needed = if body.insists { needed.max(SHOVE * self.speed) } else { needed };
            // One that is beside its pusher and going the same way would be carried along, so it drops behind.
            if pushed_by.is_none()
                && intent.dot(velocity) > 0.0
                && away.dot(velocity) < BESIDE * velocity.length()
            {
                velocity *= DROPPING_BEHIND;
            }
            let across = intent.normalize().perp();
            let escape = away + across * SIDESTEP.copysign(across.dot(away));
            velocity += escape * ((needed - velocity.dot(away)) / escape.dot(away));
            velocity = velocity.clamp_length_max(self.speed);
            pushed_by = pushed_by.filter(|other| other.rank > body.rank).or(Some(body));
        }
        (self.part(others, velocity).clamp_length_max(self.speed), pushed_by)
    }

    /// What the walls leave of a velocity. If they turn it back into one who insists, it slides the other way instead.
    pub fn along_walls(
        &self,
        walls: &[Limit],
        velocity: DVec2,
        shoved: Option<DVec2>,
        seconds: f64,
    ) -> DVec2 {
        let allowed = |velocity: DVec2| nearest_allowed(walls, velocity * seconds) / seconds;
        let slid = allowed(velocity);
        match shoved {
            Some(away) if slid.dot(away) < (WEDGED * self.speed).min(velocity.dot(away) / 2.0) => {
                allowed(away * self.speed)
            }
            _ => slid,
        }
    }

    /// Makes a velocity lead out of the agents that it overlaps, taken together.
    fn part(&self, others: &[Nearby], velocity: DVec2) -> DVec2 {
        let overlaps = others.iter().filter(|other| other.gap < -GRAZE * other.reach);
        let out: DVec2 = overlaps.map(|other| other.away * -other.gap).sum();
        let Some(away) = out.try_normalize() else { return velocity };
        let needed = (out.length() / HEADWAY).max(PARTING * self.speed);
        velocity + away * (needed - velocity.dot(away)).max(0.0)
    }

    fn defers_to(&self, other: &Body, away: DVec2) -> bool {
        let is_pushed_out =
            |(goal, inwards): (u32, DVec2)| goal == other.bound_for && away.dot(inwards) < 0.0;
        let is_behind_in_queue = |heading: DVec2| {
            !other.rank.is_at_least(Standing::Passing)
                && other.intent.as_dvec2().normalize_or_zero().dot(heading) > SAME_WAY
        };
        other.rank > self.rank
            && !self.rim_of.is_some_and(is_pushed_out)
            && !self.queued_for.is_some_and(is_behind_in_queue)
    }

    /// Takes out of a velocity what would close a gap too fast. What is left slides past.
    pub fn brake(&self, others: &[Nearby], mut velocity: DVec2) -> DVec2 {
        let inwards = || others.iter().rev().filter(|other| other.is_solid());
        for &Nearby { body, away, reach, gap } in inwards().chain(inwards()) {
            let gap = if body.rank > self.rank { gap - COMFORT * reach } else { gap };
            let allowed = (gap / HEADWAY - body.velocity.as_dvec2().dot(away).min(0.0)).max(0.0);
            velocity += away * (-velocity.dot(away) - allowed).max(0.0);
        }
        velocity
    }
}
