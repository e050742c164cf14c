//! What a game says of an agent, and what it reads back.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use clearway::{AgentState, Filter, LinkCrossing};

use crate::NavIgnore;

/// Walks its entity to its [`NavGoal`], round walls and other agents. With no goal it stands, and makes way.
///
/// Setting the entity's translation teleports it.
#[derive(Clone, Component, Debug, PartialEq)]
#[require(Transform, NavStatus, NavIgnore)]
pub struct NavAgent {
    /// Above 0. The default is 0.3.
    pub radius: f32,
    /// Its top speed: above 0. The default is 1.4.
    pub speed: f32,
    /// The default is five times its speed.
    pub acceleration: Option<f32>,
    /// The higher goes first.
    pub priority: u8,
    /// Its own weights, closed kinds and height.
    pub filter: Filter,
    /// How far above the floor the entity's origin is: half its height, for a capsule.
    pub lift: f32,
    /// Whether the entity turns to face the way that it goes, with its −z, or in a flat world its +y. The default is true.
    pub turns: bool,
    /// Whether only the game moves it, as for a player. The others avoid it.
    pub is_driven: bool,
    /// Whether the game takes it over links, and then removes its [`NavCrossing`]. By default it glides across.
    pub has_manual_links: bool,
}

impl Default for NavAgent {
    fn default() -> Self {
        Self {
            radius: 0.3,
            speed: 1.4,
            acceleration: None,
            priority: 0,
            filter: Filter::new(),
            lift: 0.0,
            turns: true,
            is_driven: false,
            has_manual_links: false,
        }
    }
}

/// Where an agent is to walk. Remove it to stop the agent.
#[derive(Clone, Copy, Component, Debug, PartialEq)]
pub enum NavGoal {
    /// A place on or near the floor.
    Point(Vec3),
    /// Wherever this entity is, for as long as it exists.
    Entity(Entity),
}

/// An agent as the latest step left it.
#[derive(Clone, Copy, Component, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavStatus {
    /// It is `OffMap` until there is a world, with floor near the agent.
    pub state: AgentState,
    /// In world units a second.
    pub velocity: Vec3,
}

impl Default for NavStatus {
    fn default() -> Self {
        Self { state: AgentState::OffMap, velocity: Vec3::ZERO }
    }
}

/// An agent has this while it is on a link, a jump or a drop.
#[derive(Clone, Component, Debug, PartialEq)]
pub struct NavCrossing(pub LinkCrossing);
