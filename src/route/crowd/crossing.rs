//! An agent on a link, a jump or a drop.
//!
//! Its body goes to the far end at once, which keeps the landing clear. A shadow stays where it is shown.

use glam::{DVec2, DVec3};

use super::body::Body;
use super::boundary::Boundary;
use super::course::Onward;
use super::member::{Claim, Member, Wish};
use crate::mesh::Scratch;
use crate::route::terrain::Terrain;
use crate::values::agent::AgentState;

/// An agent this many radii from the start of a link is at it.
const AT_LINK: f64 = 0.25;
/// The most seconds that it waits for others to leave its landing.
const PATIENCE: f64 = 2.0;

impl Member {
    pub fn onward(&self) -> Option<&Onward> {
        self.course.as_ref().filter(|_| self.ends_at_link)?.onward.as_deref()
    }

    /// Sets out on the link at the end of its course, if it is there, has its turn, and knows that the link still is.
    pub fn try_link<T: Terrain>(&mut self, terrain: T, scratch: &mut Scratch, stride: f64) {
        let is_ready =
            self.left < stride.max(AT_LINK * self.radius) && self.claim == Claim::Held && self.wish.is_none();
        let Some(onward) = self.onward().filter(|_| is_ready) else { return };
        let Ok(landing) = terrain.start(scratch, onward.crossing.to, &self.query(terrain.frame())) else {
            return self.ask_for(Wish::Own);
        };
        let (shown, length) = (self.shown(), onward.length);
        self.stand_at(terrain, landing);
        (self.state, self.lag) = (AgentState::Crossing, shown - self.position());
        (self.velocity, self.boundary, self.stalled, self.left) =
            (DVec2::ZERO, Boundary::default(), 0.0, length);
    }

    pub fn cross(&mut self, is_landing_taken: bool, seconds: f64) {
        let stride = self.speed * seconds;
        let lag = self.lag * (1.0 - stride / self.left.max(stride));
        if is_landing_taken && lag.length() < 2.0 * self.radius && self.stalled < PATIENCE {
            self.stalled += seconds;
        } else {
            (self.lag, self.left) = (lag, (self.left - stride).max(0.0));
        }
    }

    pub fn shadow(&self, slot: u32) -> Option<Body> {
        (self.state == AgentState::Crossing).then(|| {
            let (shown, velocity) = (self.shown(), self.shown_velocity().as_vec2());
            Body {
                position: shown.truncate(),
                height: shown.z as f32,
                velocity,
                intent: velocity,
                ..self.body(slot)
            }
        })
    }

    pub fn has_crossed(&self) -> bool {
        self.state == AgentState::Crossing
            && !self.has_manual_links
            && self.left <= 0.0
            && self.lag == DVec3::ZERO
    }

    /// Goes on from the far end. It must hold no claim.
    pub fn land(&mut self) {
        let onward = self
            .onward()
            .filter(|_| self.wish.is_none() && self.goal.is_some())
            .map(|onward| onward.course.clone());
        self.restart();
        self.lag = DVec3::ZERO;
        if onward.is_some() {
            self.set_course(onward);
            (self.state, self.wish) = (AgentState::Walking, None);
        }
    }
}
