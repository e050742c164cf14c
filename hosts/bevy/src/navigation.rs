//! The world that is in use, and how the next is baked.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use clearway::{BakeOptions, Query, QueryError, World};

use crate::axes::WorldAxes;

/// How the level is baked. Changing it bakes again.
#[derive(Clone, Debug, Resource)]
pub struct NavSettings {
    /// The cell size, and the height, step and slope of the agents. Its backend is ignored.
    pub bake: BakeOptions,
    /// Whether to bake on the renderer's device, where there is one. The map is the same either way.
    pub uses_gpu: bool,
}

impl Default for NavSettings {
    fn default() -> Self {
        Self { bake: BakeOptions::new(), uses_gpu: true }
    }
}

/// A bake or a file has taken the place of the last world, and no other is due.
#[derive(Clone, Copy, Debug, Message)]
#[non_exhaustive]
pub struct NavReady;

/// The world that agents walk, with every obstacle, zone and link as of the last frame.
#[derive(Debug, Default, Resource)]
pub struct Navigation {
    pub(crate) world: Option<World>,
    pub(crate) is_pending: bool,
}

impl Navigation {
    /// Nothing until the first bake or file is ready. A clone is a cheap snapshot for another thread.
    pub fn world(&self) -> Option<&World> {
        self.world.as_ref()
    }

    /// Whether another world is on its way: loading, waiting for a mesh, or being baked.
    pub fn is_pending(&self) -> bool {
        self.is_pending
    }

    /// The points of a path between two positions.
    pub fn path(&self, from: Vec3, to: Vec3, query: &Query) -> Result<Vec<Vec3>, QueryError> {
        let world = self.world().ok_or_else(|| QueryError::Invalid("no world is ready yet".into()))?;
        let axes = WorldAxes::of(world);
        let path = world.path(axes.point(from), axes.point(to), query)?;
        Ok(path.points().iter().map(|&point| axes.position(point, from)).collect())
    }
}
