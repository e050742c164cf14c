//! All that a crowd keeps of one agent. Positions and distances are in cells.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2};

use super::body::{Body, Rank, Standing};
use super::boundary::Boundary;
use super::course::{Course, Narrows, name_of};
use super::cursor::Cursor;
use super::goals::Goal;
use crate::base::geom::{TOLERANCE, orient};
use crate::mesh::{Scratch, Spot};
use crate::route::terrain::Terrain;
use crate::values::agent::{Agent, AgentState};
use crate::values::frame::Frame;
use crate::values::query::Query;

/// The time between an agent's looks ahead.
pub const LOOK_SECONDS: f64 = 0.18;
/// It asks for more when its head start has this many seconds left.
const RUNNING_OUT: f64 = 0.5;
/// A smaller radius than this many cells would be lost in rounding.
const LEAST_RADIUS: f64 = 1e-3;
/// Keeps the squares of speeds and times within single precision.
const LEAST_SPEED: f64 = 1e-6;

/// The kind of path that an agent wants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wish {
    /// Its own, or that of one nearby who has the same goal.
    Any,
    Own,
    /// One that keeps out of the passage ahead.
    Detour,
}

/// How an agent stands with the next narrows on its course.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    None,
    /// Since this time on the crowd's clock.
    Waiting(f64),
    Held,
}

pub struct Member {
    pub spot: Spot,
    pub footing: u32,
    pub height: f64,
    /// The corners of its triangle if that is level, so that a move within it needs nothing of the world.
    pub level_triangle: Option<[DVec2; 3]>,
    /// From the spot to where the agent is shown, while it crosses a link or steps out of an obstacle.
    pub lag: DVec3,
    pub velocity: DVec2,
    pub boundary: Boundary,

    pub radius: f64,
    pub speed: f64,
    pub acceleration: f64,
    pub priority: u8,
    pub is_driven: bool,
    pub has_manual_links: bool,
    pub cohort: Option<u32>,
    /// How far the host has moved it since the last step.
    pub driven_by: DVec2,

    pub state: AgentState,
    pub goal: Option<Goal>,
    pub course: Option<Arc<Course>>,
    pub ends_at_link: bool,
    pub cursor: Cursor,
    /// The length of the way to the goal, or to the next link, or over it.
    pub left: f64,
    pub wish: Option<Wish>,
    pub is_queued: bool,
    pub is_queued_standing: bool,
    /// Whether its course stops short of the goal, and it has not yet asked for more.
    pub is_on_head_start: bool,
    /// The index of the next narrows on its course.
    pub narrows: usize,
    /// What is `left` at its first gate, if there is one.
    pub narrows_at: f64,
    pub claim: Claim,

    /// Whether it stands with nobody near, and so need do nothing until it next looks.
    pub is_dozing: bool,
    /// Seconds until it next looks ahead.
    pub look_in: f64,
    /// The turn and share of its speed that it chose then.
    pub swerve: Vec2,
    /// How far aside those choices have lately led, on average.
    pub drift: f32,
    /// Its turn to its own side of an oncoming stream, or round a gathering.
    pub lane: Vec2,
    /// How much of its speed it has lately been losing, from 0 to 1.
    pub impatience: f64,
    /// Seconds for which it has been pushed back and could not move.
    pub pinned: f32,
    /// Seconds for which it still goes first because of that.
    pub right_of_way: f32,
    /// The least that `left` has been.
    pub least_left: f64,
    /// Seconds since that last fell.
    pub stalled: f64,
    /// Whether it has come up against those who rest at its goal, and so pushes no more.
    pub is_settling: bool,
    /// Whether it is going round them, to a side where they leave more room.
    pub is_skirting: bool,
    /// Seconds that it has spent looking for a place among them.
    pub searched: f64,
    /// The name of the goal whose gathering counts it, or 0.
    pub counted_at: u32,
    /// What it adds to that gathering's area.
    pub counted_area: f64,
    /// For one that has arrived and then made way, the seconds until it walks back.
    pub return_in: Option<f64>,
    /// How often it has had to set off for this goal again.
    pub comebacks: u8,
}

impl Member {
    pub fn new<T: Terrain>(terrain: T, agent: &Agent, cohort: Option<u32>, place: T::Place) -> Self {
        let (frame, spot): (Frame, Spot) = (terrain.frame(), place.into());
        // Agents look ahead at different times, which must not depend on who else is in the crowd.
        let phase = name_of(spot.position.to_array().map(f64::to_bits)) as f64 / u64::MAX as f64;
        Self {
            spot,
            footing: T::footing(place),
            height: terrain.height_of(place),
            level_triangle: None,
            lag: DVec3::ZERO,
            velocity: DVec2::ZERO,
            boundary: Boundary::default(),
            radius: Self::radius_in(frame, agent.radius),
            speed: Self::speed_in(frame, agent.speed),
            acceleration: agent.most_acceleration() / frame.cell,
            priority: agent.priority,
            is_driven: agent.is_driven,
            has_manual_links: agent.has_manual_links,
            cohort,
            driven_by: DVec2::ZERO,
            state: AgentState::Idle,
            goal: None,
            course: None,
            ends_at_link: false,
            cursor: Cursor::default(),
            left: 0.0,
            wish: None,
            is_queued: false,
            is_queued_standing: false,
            is_on_head_start: false,
            narrows: 0,
            narrows_at: f64::NEG_INFINITY,
            claim: Claim::None,
            is_dozing: false,
            look_in: phase * LOOK_SECONDS,
            swerve: Vec2::X,
            drift: 0.0,
            lane: Vec2::X,
            impatience: 0.0,
            pinned: 0.0,
            right_of_way: 0.0,
            least_left: 0.0,
            stalled: 0.0,
            is_settling: false,
            is_skirting: false,
            searched: 0.0,
            counted_at: 0,
            counted_area: 0.0,
            return_in: None,
            comebacks: 0,
        }
    }

    pub fn radius_in(frame: Frame, radius: f64) -> f64 {
        frame.to_cells(radius).max(LEAST_RADIUS)
    }

    pub fn speed_in(frame: Frame, speed: f64) -> f64 {
        frame.to_cells(speed).max(LEAST_SPEED)
    }

    pub fn query(&self, frame: Frame) -> Query {
        // The host may take a driven agent anywhere on the floor.
        Query::new().radius(if self.is_driven { 0.0 } else { self.radius * frame.cell })
    }

    pub fn place<T: Terrain>(&self) -> T::Place {
        T::place_with(self.spot, self.footing)
    }

    pub fn stand_at<T: Terrain>(&mut self, terrain: T, place: T::Place) {
        (self.spot, self.footing, self.height) = (place.into(), T::footing(place), terrain.height_of(place));
        let triangle = self.spot.triangle;
        self.level_triangle = terrain.is_level(triangle).then(|| terrain.planner().mesh.corners(triangle));
    }

    /// Moves straight to a position, unless that is off the floor.
    pub fn walk_to<T: Terrain>(&mut self, terrain: T, scratch: &mut Scratch, to: DVec2) -> bool {
        let is_inside = |[a, b, c]: [DVec2; 3]| {
            (orient(a, b, to) > 0.0) & (orient(b, c, to) > 0.0) & (orient(c, a, to) > 0.0)
        };
        if self.level_triangle.is_some_and(is_inside) {
            self.spot.position = to;
            return true;
        }
        terrain.walk(scratch, self.place::<T>(), to, 0.0).map(|place| self.stand_at(terrain, place)).is_some()
    }

    pub fn position(&self) -> DVec3 {
        self.spot.position.extend(self.height)
    }

    pub fn shown(&self) -> DVec3 {
        self.position() + self.lag
    }

    pub fn shown_velocity(&self) -> DVec2 {
        let is_held = self.state == AgentState::Crossing && self.has_manual_links;
        self.velocity - self.lag.normalize_or_zero().truncate() * if is_held { 0.0 } else { self.speed }
    }

    /// Shows it walking from a position to its spot. The host shows a driven agent where it likes.
    pub fn step_out_from(&mut self, position: DVec3) {
        let lag = position - self.position();
        let lag = if self.state == AgentState::Crossing { lag } else { lag.with_z(0.0) };
        self.lag = if self.is_driven || lag.length() < TOLERANCE { DVec3::ZERO } else { lag };
    }

    /// Returns how much of a stride that took.
    pub fn step_out(&mut self, stride: f64) -> f64 {
        if self.lag == DVec3::ZERO {
            return 0.0;
        }
        let taken = self.lag.length().min(stride);
        self.lag = self.lag.move_towards(DVec3::ZERO, stride);
        taken
    }

    pub fn ask_for(&mut self, wish: Wish) {
        self.wish = self.wish.max(self.goal.map(|_| wish));
    }

    /// Any claim that it has must be to the course's first narrows.
    pub fn set_course(&mut self, course: Option<Arc<Course>>) {
        // Progress carries over, or one that plans in every step would seem to make none.
        let setback = if self.course.is_some() { self.left - self.least_left } else { 0.0 };
        (self.is_on_head_start, self.is_dozing) = (false, false);
        self.ends_at_link = course.as_ref().is_some_and(|course| course.onward.is_some());
        self.cursor = course.as_ref().map_or_else(Cursor::default, |course| Cursor::new(course, 1));
        self.left = course.as_ref().map_or(0.0, |_| self.cursor.left(self.spot.position));
        (self.least_left, self.course) = (self.left - setback, course);
        self.look_out_for(0);
    }

    /// Forgets its course and all that happened on it. It must hold no claim.
    pub fn restart(&mut self) {
        self.set_course(None);
        self.state = if self.goal.is_some() { AgentState::Planning } else { AgentState::Idle };
        self.wish = self.goal.map(|_| Wish::Any);
        (self.impatience, self.stalled, self.is_settling, self.return_in) = (0.0, 0.0, false, None);
        (self.is_skirting, self.searched, self.comebacks) = (false, 0.0, 0);
        (self.pinned, self.right_of_way) = (0.0, 0.0);
    }

    pub fn look_out_for(&mut self, narrows: usize) {
        self.narrows = narrows;
        self.narrows_at = self.next_narrows().map_or(f64::NEG_INFINITY, |narrows| narrows.left[0]);
    }

    pub fn next_narrows(&self) -> Option<&Narrows> {
        self.course.as_ref()?.narrows.get(self.narrows)
    }

    /// The name of the goal that it has come to rest at, or 0.
    pub fn settled_at(&self) -> u32 {
        self.goal.filter(|_| self.state == AgentState::Arrived).map_or(0, |goal| goal.name)
    }

    pub fn is_running_out(&self) -> bool {
        self.is_on_head_start && self.left < RUNNING_OUT * self.speed
    }

    /// Marks one that stands for want of a path as queued with its like. Says whether it has yet to be put there.
    pub fn joins_the_standing(&mut self) -> bool {
        self.state == AgentState::Planning && !std::mem::replace(&mut self.is_queued_standing, true)
    }

    /// One that is on a link plans when it has landed.
    pub fn is_to_be_queued(&self) -> bool {
        self.wish.is_some() && !self.is_queued && self.state != AgentState::Crossing
    }

    pub fn is_on_its_way(&self) -> bool {
        matches!(self.state, AgentState::Walking | AgentState::Waiting | AgentState::Stuck)
    }

    pub fn rank(&self, slot: u32) -> Rank {
        let standing = match self.claim {
            _ if self.is_driven || matches!(self.state, AgentState::OffMap | AgentState::Crossing) => {
                Standing::Fixed
            }
            _ if !self.is_on_its_way() => Standing::Resting,
            _ if self.right_of_way > 0.0 => Standing::Cornered,
            Claim::None => Standing::Walking,
            Claim::Waiting(_) => Standing::Waiting,
            Claim::Held => Standing::Passing,
        };
        Rank::new(standing, self.priority, self.left, slot)
    }

    /// Its body, before it pushes or is pushed.
    pub fn body(&self, slot: u32) -> Body {
        Body {
            position: self.spot.position,
            velocity: self.velocity.as_vec2(),
            intent: if self.is_driven { self.velocity.as_vec2() } else { Vec2::ZERO },
            rank: self.rank(slot),
            left: self.left as f32,
            height: self.height as f32,
            radius: self.radius as f32,
            slot,
            heading: Vec2::ZERO,
            settled_at: self.settled_at(),
            bound_for: self.goal.map_or(0, |goal| goal.name),
            insists: self.is_driven,
            is_waiting: self.state == AgentState::Waiting,
            has_request: self.is_to_be_queued()
                || self.is_running_out()
                || self.state == AgentState::Crossing
                || self.counted_at != self.settled_at(),
        }
    }
}
