//! Decides when an agent has arrived, should try another way, or is stuck.

use glam::DVec2;

use super::body::Body;
use super::gatherings::Gatherings;
use super::jostle::{Nearby, SAME_WAY};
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
const SETTLE_OUTSIDE: f64 = 8.0;
/// Seconds without progress between tries at another way.
const RETRY: f64 = 5.0;
/// Seconds without progress after which it is stuck.
const STUCK: f64 = 20.0;
/// How much slower those seconds pass while it waits for its turn.
const WAITING: f64 = 0.2;
/// The same while it goes round those at its goal.
const GOING_ROUND: f64 = 0.5;
/// Within this many radii of a passage, one that stands behind another who waits is waiting too.
const LONGEST_QUEUE: f64 = 60.0;
/// Seconds of peace after which one that made way walks back to its goal.
const RETURN: f64 = 0.7;
/// Without a limit, agents whose goals have no room for them all would never rest.
const MOST_COMEBACKS: u8 = 2;
/// With this much impatience, it makes everyone in its way move.
const INSISTENCE: f64 = 0.85;
/// Impatience follows the speed that is being lost with this delay, in seconds.
const TEMPER: f64 = 1.0;
/// One that is pushed back and moves at less than this share of its speed is pinned.
const PINNED: f64 = 0.03;
/// After this many seconds of that, it goes first.
const CORNERED: f32 = 2.0;
/// It does so for this many seconds.
const RIGHT_OF_WAY: f32 = 6.0;

impl Member {
    /// One that is pushed into a nook can leave it only if its pusher backs off, so they swap parts for a while.
    pub fn mind_pinning(&mut self, is_pushed_back: bool, seconds: f64) {
        let is_pinned =
            is_pushed_back && self.is_on_its_way() && self.velocity.length() < PINNED * self.speed;
        self.pinned = if is_pinned { self.pinned + seconds as f32 } else { 0.0 };
        self.right_of_way = (self.right_of_way - seconds as f32).max(0.0);
        if self.pinned > CORNERED {
            (self.pinned, self.right_of_way) = (0.0, RIGHT_OF_WAY);
        }
    }

    /// Whether it has somewhere to walk to in this step.
    pub fn is_walking(&self) -> bool {
        self.is_on_its_way() || self.return_in == Some(0.0)
    }

    /// Takes stock after a move that left it `left` from its goal.
    pub fn review(
        &mut self,
        left: f64,
        was_pushed: bool,
        others: &[Nearby],
        gatherings: &Gatherings,
        seconds: f64,
    ) {
        let lost = 1.0 - ((self.left - left) / (self.speed * seconds)).clamp(0.0, 1.0);
        self.left = left;
        let meets_group = others.iter().any(|other| self.is_kept_out_by(other.body));
        if self.state == AgentState::Arrived {
            let was_walking = self.is_walking();
            self.rest(was_pushed, seconds);
            if was_walking && self.return_in.is_none() && !meets_group && left > gatherings.radius(self) {
                self.come_back();
            }
            return;
        }
        let is_waiting = matches!(self.claim, Claim::Waiting(_)) || self.is_behind_queue(others);
        let is_going_round = self.is_skirting && self.velocity.length() > 0.4 * self.speed;
        let is_excused = is_waiting || is_going_round;
        let lost = if is_excused { 0.0 } else { lost };
        self.impatience += (lost - self.impatience) * (seconds / TEMPER).min(1.0);
        let before = self.stalled;
        self.time_stall(
            seconds
                * if is_waiting {
                    WAITING
                } else if is_going_round {
                    GOING_ROUND
                } else {
                    1.0
                },
        );

        self.searched += if meets_group || self.is_skirting { seconds } else { 0.0 };
        let is_outside = |other: &Nearby| {
            self.goal.is_some_and(|goal| goal.name == other.body.settled_at)
                && f64::from(other.body.left) > left + self.radius
        };
        // One that rested in a passage would shut out all behind it.
        self.is_settling = meets_group
            && self.claim != Claim::Held
            && (left < gatherings.radius(self) || others.iter().any(is_outside));
        let has_settled = match () {
            () if self.is_settling || left < self.radius => self.stalled > SETTLE,
            () => meets_group && self.stalled > SETTLE_OUTSIDE,
        };
        // The end of an old course is not the goal.
        self.state = match () {
            () if (has_settled || left < AT_GOAL * self.radius)
                && self.wish.is_none()
                && !self.ends_at_link =>
            {
                AgentState::Arrived
            }
            () if self.stalled > STUCK => AgentState::Stuck,
            () if is_waiting => AgentState::Waiting,
            () => AgentState::Walking,
        };
        if self.is_on_its_way() && (self.stalled / RETRY) as u32 > (before / RETRY) as u32 {
            self.ask_for(Wish::Detour);
        }
    }

    /// Whether another rests at the same goal and is nearer to it, but not so much that a wall must be between them.
    pub fn is_kept_out_by(&self, other: &Body) -> bool {
        let lead = self.left - f64::from(other.left);
        self.goal.is_some_and(|goal| goal.name == other.settled_at)
            && !self.ends_at_link
            && (0.0..other.position.distance(self.spot.position) + 2.0 * self.radius).contains(&lead)
    }

    fn is_behind_queue(&self, others: &[Nearby]) -> bool {
        let is_ahead = |other: &Nearby| {
            let heading = (self.cursor.aim() - self.spot.position).normalize_or_zero();
            other.away.dot(heading) < -SAME_WAY && other.body.heading.as_dvec2().dot(heading) > SAME_WAY
        };
        self.claim == Claim::None
            && self.left < self.narrows_at + LONGEST_QUEUE * self.radius
            && others.iter().any(|other| other.body.is_waiting && is_ahead(other))
    }

    pub fn insists(&self) -> bool {
        matches!(self.state, AgentState::Walking | AgentState::Stuck)
            && self.impatience > INSISTENCE
            && !self.is_settling
    }

    /// The name of its goal and the way there, if it rests at the rim of those who share it.
    pub fn rim_of(&self, gatherings: &Gatherings) -> Option<(u32, DVec2)> {
        let is_at_rim = self.state == AgentState::Arrived && self.left > gatherings.radius(self);
        self.goal.filter(|_| is_at_rim).map(|goal| (goal.name, self.cursor.aim() - self.spot.position))
    }

    fn time_stall(&mut self, seconds: f64) {
        if self.left < self.least_left - (PROGRESS * self.radius).min(PROGRESS_SECONDS * self.speed) {
            (self.least_left, self.stalled) = (self.left, 0.0);
        } else {
            self.stalled += seconds;
        }
    }

    /// Sets off again, for one that was pushed well away from its goal and finds others in the way back.
    fn come_back(&mut self) {
        if self.comebacks < MOST_COMEBACKS {
            (self.state, self.impatience, self.stalled) = (AgentState::Walking, 0.0, 0.0);
            self.comebacks += 1;
        }
    }

    /// One that has arrived walks back after making way, without pushing, for as long as that gets it nearer.
    fn rest(&mut self, was_pushed: bool, seconds: f64) {
        (self.is_settling, self.is_skirting, self.impatience) = (true, false, 1.0);
        if was_pushed {
            (self.return_in, self.least_left, self.stalled) = (Some(RETURN), f64::INFINITY, 0.0);
        } else if self.is_walking() {
            self.time_stall(seconds);
            self.return_in =
                self.return_in.filter(|_| self.stalled < SETTLE && self.left > AT_GOAL * self.radius);
        } else {
            self.return_in = self.return_in.map(|wait| (wait - seconds).max(0.0));
        }
    }
}
