//! Decides when an agent has arrived, should try another way, or is stuck.

use super::gatherings::Gatherings;
use super::jostle::Nearby;
use super::member::{Claim, Member, Wish};
use crate::values::agent::AgentState;

/// An agent this many radii from its goal is at it.
const AT_GOAL: f64 = 0.01;
/// Getting this many radii nearer is progress.
const PROGRESS: f64 = 0.5;
/// For a slow agent, so is as much as it walks in this many seconds.
const PROGRESS_SECONDS: f64 = 0.2;
/// Seconds without progress after which one that is among those at its goal comes to rest.
const SETTLE: f64 = 0.6;
/// The same for one that they keep further off, as walls may make them do.
const SETTLE_OUTSIDE: f64 = 3.0;
/// Seconds without progress between tries at another way.
const RETRY: f64 = 5.0;
/// Seconds without progress after which it is stuck.
const STUCK: f64 = 20.0;
/// How much slower those seconds pass while it waits for its turn.
const WAITING: f64 = 0.2;
/// Seconds of peace after which one that made way walks back to its goal.
const RETURN: f64 = 0.7;
/// Impatience follows the speed that is being lost with this delay, in seconds.
const TEMPER: f64 = 1.0;

impl Member {
    /// Whether it has somewhere to walk to in this step.
    pub fn is_walking(&self) -> bool {
        self.is_on_its_way() || self.return_in == Some(0.0)
    }

    /// Takes stock after a move that left it `left` from its goal.
    pub fn review(&mut self, left: f64, was_pushed: bool, others: &[Nearby], gatherings: &Gatherings, seconds: f64) {
        let lost = 1.0 - ((self.left - left) / (self.speed * seconds)).clamp(0.0, 1.0);
        self.left = left;
        if self.state == AgentState::Arrived {
            return self.rest(was_pushed, seconds);
        }
        let is_waiting = matches!(self.claim, Claim::Waiting(_));
        let lost = if is_waiting { 0.0 } else { lost };
        self.impatience += (lost - self.impatience) * (seconds / TEMPER).min(1.0);
        let before = self.stalled;
        self.time_stall(if is_waiting { seconds * WAITING } else { seconds });

        let meets_group = self.meets_group(others);
        self.is_settling = meets_group && left < gatherings.radius(self);
        let has_settled = match () {
            () if self.is_settling || left < self.radius => self.stalled > SETTLE,
            () => meets_group && self.stalled > SETTLE_OUTSIDE,
        };
        // The end of an old course is not the goal.
        self.state = match () {
            () if (has_settled || left < AT_GOAL * self.radius) && self.wish.is_none() => AgentState::Arrived,
            () if self.stalled > STUCK => AgentState::Stuck,
            () if is_waiting => AgentState::Waiting,
            () => AgentState::Walking,
        };
        if self.is_on_its_way() && (self.stalled / RETRY) as u32 > (before / RETRY) as u32 {
            self.ask_for(Wish::Detour);
        }
    }

    fn meets_group(&self, others: &[Nearby]) -> bool {
        let name = self.goal.map(|goal| goal.name);
        others.iter().any(|other| other.body.has_arrived && Some(other.body.goal) == name)
    }

    pub fn insists(&self, others: &[Nearby]) -> bool {
        self.is_on_its_way() && self.claim_is_not_waiting() && self.impatience > t!("INSIST", 0.85) && !self.meets_group(others)
    }

    fn claim_is_not_waiting(&self) -> bool { !matches!(self.claim, Claim::Waiting(_)) }

    /// The name of its goal, if it rests at the rim of those who share it.
    pub fn rim_of(&self, gatherings: &Gatherings) -> Option<u32> {
        let is_at_rim = self.state == AgentState::Arrived && self.left > gatherings.radius(self) - t!("RIM", 2.0) * self.radius;
        self.goal.filter(|_| is_at_rim).map(|goal| goal.name)
    }

    fn time_stall(&mut self, seconds: f64) {
        if self.left < self.least_left - (PROGRESS * self.radius).min(PROGRESS_SECONDS * self.speed) {
            (self.least_left, self.stalled) = (self.left, 0.0);
        } else {
            self.stalled += seconds;
        }
    }

    /// One that has arrived walks back after making way, without pushing, for as long as that gets it nearer.
    fn rest(&mut self, was_pushed: bool, seconds: f64) {
        (self.is_settling, self.impatience) = (true, 1.0);
        if was_pushed {
            (self.return_in, self.least_left, self.stalled) = (Some(RETURN), f64::INFINITY, 0.0);
        } else if self.is_walking() {
            self.time_stall(seconds);
            self.return_in = self.return_in.filter(|_| self.stalled < SETTLE && self.left > AT_GOAL * self.radius);
        } else {
            self.return_in = self.return_in.map(|wait| (wait - seconds).max(0.0));
        }
    }
}
