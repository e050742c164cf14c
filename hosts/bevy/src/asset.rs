//! `.nav` files as assets.

use bevy_app::App;
use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetApp, AssetEvent, AssetLoader, AssetServer, Assets, Handle, LoadContext, LoadState,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

use crate::NavError;
use crate::building::{Builder, WorldSource};

/// The world in a `.nav` file.
#[derive(Asset, Clone, Debug, TypePath)]
pub struct NavAsset(pub clearway::World);

/// While this resource exists, its asset is the world and nothing is baked. A reloaded file takes over.
#[derive(Clone, Debug, Resource)]
pub struct NavFile(pub Handle<NavAsset>);

#[derive(TypePath)]
struct NavLoader;

impl AssetLoader for NavLoader {
    type Asset = NavAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<NavAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(NavAsset(clearway::World::from_bytes(&bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["nav"]
    }
}

/// It needs Bevy's assets, so it is tried again once every plugin has been added.
pub fn install(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() && !app.world().contains_resource::<Assets<NavAsset>>()
    {
        app.init_asset::<NavAsset>().register_asset_loader(NavLoader);
    }
}

pub fn watch(
    file: Option<Res<NavFile>>,
    (assets, server): (Res<Assets<NavAsset>>, Res<AssetServer>),
    mut events: MessageReader<AssetEvent<NavAsset>>,
    mut is_due: Local<bool>,
    mut builder: ResMut<Builder>,
    mut errors: MessageWriter<NavError>,
) {
    let Some(file) = file else { return };
    *is_due |= events.read().filter(|event| event.is_modified(&file.0)).count() > 0 || file.is_changed();
    if let Some(NavAsset(world)) = assets.get(&file.0).filter(|_| *is_due) {
        *is_due = false;
        builder.replace_with(Some(WorldSource::Loaded(world.clone().into())));
    } else if *is_due && let LoadState::Failed(cause) = server.load_state(&file.0) {
        *is_due = false;
        NavError { entity: None, code: clearway::ErrorCode::BadFile, message: cause.to_string() }
            .report(&mut errors);
    }
    builder.is_waiting = *is_due;
}
