#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod agents;
mod asset;
mod axes;
mod building;
mod errors;
mod fixtures;
#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "gpu")]
mod gpu;
mod level;
mod navigation;
mod shape;
mod stepping;
mod walking;

use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_asset::AssetEventSystems;
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
pub use clearway;

pub use agents::{NavAgent, NavCrossing, NavGoal, NavStatus};
pub use asset::{NavAsset, NavFile};
pub use errors::NavError;
pub use fixtures::{NavLink, NavObstacle, NavWeights, NavZone};
#[cfg(feature = "gizmos")]
pub use gizmos::NavGizmos;
pub use level::{NavIgnore, NavLevel};
pub use navigation::{NavReady, NavSettings, Navigation};
pub use shape::NavShape;

/// Keeps a world in step with the level, and walks agents over it. It needs Bevy's assets, time and transforms.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClearwayPlugin;

/// When the plugin runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SystemSet)]
pub enum NavSystems {
    /// In `PreUpdate`: steps the crowd, and writes each agent's `Transform` and [`NavStatus`].
    Move,
    /// In `PostUpdate`, after transforms have propagated: takes in the level, what stands on it, and the goals.
    Read,
}

impl Plugin for ClearwayPlugin {
    fn build(&self, app: &mut App) {
        let reading = (
            fixtures::gather,
            level::watch.run_if(resource_exists::<bevy_asset::Assets<bevy_mesh::Mesh>>),
            asset::watch,
            building::advance,
            fixtures::apply,
            walking::enlist,
            walking::direct,
        );
        app.init_resource::<NavSettings>()
            .init_resource::<NavWeights>()
            .init_resource::<Navigation>()
            .init_resource::<building::Builder>()
            .init_resource::<fixtures::Fixtures>()
            .init_resource::<walking::Walkers>()
            .add_message::<NavError>()
            .add_message::<NavReady>()
            .configure_sets(
                PostUpdate,
                NavSystems::Read.after(TransformSystems::Propagate).after(AssetEventSystems),
            )
            .add_systems(PreUpdate, stepping::step.in_set(NavSystems::Move))
            .add_systems(PostUpdate, reading.chain().in_set(NavSystems::Read));
        asset::install(app);
    }

    /// By now every other plugin has been added, in whatever order.
    fn finish(&self, app: &mut App) {
        asset::install(app);
        #[cfg(feature = "gizmos")]
        gizmos::install(app);
        #[cfg(feature = "gpu")]
        gpu::install(app);
    }
}
