//! An agent of a crowd: what a caller asks for, and what it reads back.

use crate::values::error::QueryError;
use crate::values::filter::Filter;
use crate::values::path::MoveKind;
use crate::values::point::Point;

/// By default an agent reaches its speed in this many seconds.
const SECONDS_TO_SPEED: f64 = 0.2;

/// An agent to add to a [`Crowd`](crate::Crowd). Distances are in world units and times in seconds.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Agent {
    pub(crate) position: Point,
    pub(crate) goal: Option<Point>,
    pub(crate) radius: f64,
    pub(crate) speed: f64,
    pub(crate) acceleration: Option<f64>,
    pub(crate) priority: u8,
    pub(crate) is_driven: bool,
    pub(crate) has_manual_links: bool,
    pub(crate) filter: Filter,
}

impl Agent {
    /// A person, if the units are metres, who stands at a point and gives way.
    pub fn new(position: impl Into<Point>) -> Self {
        Self {
            position: position.into(),
            goal: None,
            radius: 0.3,
            speed: 1.4,
            acceleration: None,
            priority: 0,
            is_driven: false,
            has_manual_links: false,
            filter: Filter::new(),
        }
    }

    /// Where it is to walk.
    pub fn goal(self, goal: impl Into<Point>) -> Self {
        Self { goal: Some(goal.into()), ..self }
    }

    /// The distance that its centre keeps from walls and from other agents' edges: above 0. The default is 0.3.
    pub fn radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Its top speed in plan view: above 0. The default is 1.4.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// The most that its velocity changes in a second, except to avoid a collision: above 0.
    /// The default is five times its speed.
    pub fn acceleration(self, acceleration: f64) -> Self {
        Self { acceleration: Some(acceleration), ..self }
    }

    /// Where two agents want the same space, the one with the higher priority goes first. The default is 0.
    pub fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }

    /// Whether only the host moves it, with [`Crowd::move_to`](crate::Crowd::move_to), as for a player
    /// or a physics body. The others avoid it and make way for it.
    pub fn driven(self, is_driven: bool) -> Self {
        Self { is_driven, ..self }
    }

    /// The weights and closures that it walks by. Without one, it takes the world as it is given.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Whether the host takes it over links, jumps and drops, and then calls
    /// [`Crowd::finish_crossing`](crate::Crowd::finish_crossing). By default it glides across.
    pub fn manual_links(self, has_manual_links: bool) -> Self {
        Self { has_manual_links, ..self }
    }

    pub(crate) fn most_acceleration(&self) -> f64 {
        self.acceleration.unwrap_or(self.speed / SECONDS_TO_SPEED)
    }

    pub(crate) fn check(&self) -> Result<(), QueryError> {
        check_positive("radius", self.radius)?;
        check_positive("speed", self.speed)?;
        check_positive("acceleration", self.most_acceleration())
    }
}

pub(crate) fn check_positive(name: &str, value: f64) -> Result<(), QueryError> {
    if value.is_finite() && value > 0.0 {
        return Ok(());
    }
    Err(QueryError::invalid(format!("an agent's {name} must be a finite number above 0, not {value}")))
}

/// Names an agent in its [`Crowd`](crate::Crowd). Once that agent is removed, it names no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

/// What an agent is doing. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum AgentState {
    /// It has no goal, or the host drives it.
    Idle,
    /// It is in the queue for a path.
    Planning,
    /// It is on its way.
    Walking,
    /// It is waiting for its turn at a link, or at a passage that takes agents in single file.
    Waiting,
    /// It is on a link, a jump or a drop, which [`Crowd::crossing`](crate::Crowd::crossing) gives.
    Crossing,
    /// It is at its goal, or as near as those who are already there let it come.
    Arrived,
    /// Other agents have kept it from getting any nearer for a long time. It goes on trying.
    Stuck,
    /// Its goal is off the map or out of reach. It tries again when the world changes.
    NoRoute,
    /// The world has changed and left no floor near it. It looks again at the next change.
    OffMap,
}

impl std::fmt::Display for AgentState {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Idle => "idle",
            Self::Planning => "planning",
            Self::Walking => "walking",
            Self::Waiting => "waiting",
            Self::Crossing => "crossing",
            Self::Arrived => "arrived",
            Self::Stuck => "stuck",
            Self::NoRoute => "no_route",
            Self::OffMap => "off_map",
        })
    }
}

/// A link, a jump or a drop that an agent is on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkCrossing {
    /// Which of those it is.
    pub kind: MoveKind,
    /// Where it leaves the floor.
    pub from: Point,
    /// Where it lands.
    pub to: Point,
    /// The link's id. A jump or a drop has none.
    pub link: Option<String>,
}

/// An agent as the latest step left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentStatus {
    /// Its name in the crowd.
    pub id: AgentId,
    /// On the floor, unless it is crossing.
    pub position: Point,
    /// In plan view, in world units a second.
    pub velocity: Point,
    /// In world units.
    pub radius: f64,
    /// What it is doing.
    pub state: AgentState,
    /// The goal that it was given.
    pub goal: Option<Point>,
}
