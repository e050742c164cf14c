//! Lets crowds and followers take any world that is walked in plan view.

use std::sync::Arc;

use super::World;
use crate::route::crowd::{Crowd, CrowdWorld, Follower};
use crate::values::agent::{Agent, AgentId};
use crate::values::error::{Error, QueryError};
use crate::values::filter::Filter;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::Query;
use crate::worlds::areas::Areas;
use crate::worlds::corridor::Map;
use crate::worlds::floor::LiveFloor;
use crate::worlds::navmesh::Navmesh;

/// What a [`Crowd`] or a [`Follower`] walks on. Pass a reference to a [`Map`], a [`Navmesh`], [`Areas`] or a [`World`].
///
/// A platformer or a surface gives [`QueryError::Invalid`].
#[derive(Clone, Copy, Debug)]
pub struct WorldRef<'a>(WalkedKind<'a>);

#[derive(Clone, Copy, Debug)]
enum WalkedKind<'a> {
    Map(&'a Map),
    Navmesh(&'a Navmesh),
    Areas(&'a Areas),
    Other,
}

macro_rules! walked_kinds {
    ($($kind:ident: $ground:ty = |$world:ident| $to_ground:expr),*) => {$(
        impl<'a> From<&'a $kind> for WorldRef<'a> {
            fn from(world: &'a $kind) -> Self {
                Self(WalkedKind::$kind(world))
            }
        }

        impl CrowdWorld for $kind {
            type WalkedGround<'a> = &'a $ground;

            fn ground(&self) -> &$ground {
                let $world = self;
                $to_ground
            }

            fn has_floor(&self) -> bool {
                self.terrain(&Query::new()).is_ok()
            }

            fn with_filter(&self, filter: &Filter) -> Result<Self, Error> {
                self.filtered(filter)
            }

            fn find_path(&self, [from, to]: [Point; 2], query: &Query) -> Result<Path, QueryError> {
                self.path(from, to, query)
            }
        }
    )*};
}

walked_kinds!(Map: Map = |map| map, Navmesh: LiveFloor = |navmesh| &navmesh.floor, Areas: LiveFloor = |areas| &areas.floor);

impl<'a> From<&'a World> for WorldRef<'a> {
    fn from(world: &'a World) -> Self {
        match world {
            World::Corridors(map) => map.into(),
            World::Navmesh(navmesh) => navmesh.into(),
            World::Areas(areas) => areas.into(),
            World::Platformer(_) | World::Surface(_) => Self(WalkedKind::Other),
        }
    }
}

impl<'a, W> From<&'a Arc<W>> for WorldRef<'a>
where
    &'a W: Into<Self>,
{
    fn from(world: &'a Arc<W>) -> Self {
        (&**world).into()
    }
}

macro_rules! for_walked {
    ($any:expr, $world:ident => $call:expr) => {
        match $any.0 {
            WalkedKind::Map($world) => $call,
            WalkedKind::Navmesh($world) => $call,
            WalkedKind::Areas($world) => $call,
            WalkedKind::Other => {
                Err(QueryError::invalid("agents walk only on corridors, a navmesh or areas"))
            }
        }
    };
}

// These are not generic, so that the crowd is compiled with this crate and at its level of optimisation.
impl WorldRef<'_> {
    fn add(self, crowd: &mut Crowd, agent: &Agent) -> Result<AgentId, QueryError> {
        for_walked!(self, world => crowd.add_on(world, agent))
    }

    fn place(self, crowd: &mut Crowd, id: AgentId, point: Point) -> Result<(), QueryError> {
        for_walked!(self, world => crowd.move_on(world, id, point))
    }

    fn step(self, crowd: &mut Crowd, seconds: f64) -> Result<(), QueryError> {
        for_walked!(self, world => crowd.step_on(world, seconds))
    }

    fn follow(self, path: &Path, query: &Query) -> Result<Follower, QueryError> {
        for_walked!(self, world => Follower::on(world.terrain(query)?, path, query))
    }

    fn steer(self, follower: &mut Follower, position: Point) -> Result<Point, QueryError> {
        for_walked!(self, world => follower.steer_on(world.terrain(&Query::new())?, position))
    }
}

impl Crowd {
    /// Adds an agent at the nearest place where it fits, within a query's default snap distance.
    ///
    /// If there is none, the error is [`QueryError::StartOffMap`]. Agents that are added on top of each other part.
    pub fn add<'a>(&mut self, world: impl Into<WorldRef<'a>>, agent: Agent) -> Result<AgentId, QueryError> {
        world.into().add(self, &agent)
    }

    /// Puts an agent at a point: a [driven](Agent::driven) one in each frame, or any other to correct or teleport it.
    ///
    /// It is snapped as by [`add`](Self::add), and after an error it is where it was.
    pub fn move_to<'a>(
        &mut self,
        world: impl Into<WorldRef<'a>>,
        id: AgentId,
        position: impl Into<Point>,
    ) -> Result<(), QueryError> {
        world.into().place(self, id, position.into())
    }

    /// Takes in any changes to the world, plans a share of the paths that are wanted, and moves every agent.
    ///
    /// More than 0.05 seconds are cut into equal parts, and more than one second counts as one.
    /// It uses rayon's threads, and gives the same result on any number of them.
    pub fn step<'a>(&mut self, world: impl Into<WorldRef<'a>>, seconds: f64) -> Result<(), QueryError> {
        world.into().step(self, seconds)
    }
}

impl Follower {
    /// A follower at the start of a path, which was found with this query.
    pub fn new<'a>(world: impl Into<WorldRef<'a>>, path: &Path, query: &Query) -> Result<Self, QueryError> {
        world.into().follow(path, query)
    }

    /// The point for an agent at this position to head straight for. At the end it is the goal.
    ///
    /// An agent that has been pushed off the path is led back. If it sees no way back, or a change to the world has
    /// blocked the rest of the path, the error is [`QueryError::Unreachable`], and it needs a new one.
    pub fn steer<'a>(
        &mut self,
        world: impl Into<WorldRef<'a>>,
        position: impl Into<Point>,
    ) -> Result<Point, QueryError> {
        world.into().steer(self, position.into())
    }
}
