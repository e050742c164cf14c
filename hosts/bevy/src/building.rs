//! Makes the next world on a thread of its own, while the last one serves.
//!
//! Bevy's task pools would run it on the main thread in a game that is built without `multi_threaded`.

use std::sync::Arc;
use std::thread::JoinHandle;

use bevy_ecs::prelude::*;
use clearway::{Backend, Map, Scene};

use crate::errors::{NavError, respelled};
use crate::fixtures::{Fixtures, Furnished};
use crate::level::{LevelPart, scene_of};
use crate::{NavAgent, NavReady, NavSettings, Navigation};

/// A filter's first use can take longer than a frame. A world keeps this many.
const FILTERS_PREPARED: usize = 32;

pub enum WorldSource {
    Level(Vec<LevelPart>, Box<NavSettings>),
    Loaded(Box<clearway::World>),
}

/// Bakes on the renderer's device, and waits for the map.
pub type DeviceBake = Arc<dyn Fn(&Arc<Scene>, &clearway::BakeOptions) -> clearway::Result<Map> + Send + Sync>;

#[derive(Default, Resource)]
pub struct Builder {
    pub on_device: Option<DeviceBake>,
    /// What has been asked for since the last frame. It is `Some(None)` if there is to be no world.
    wanted: Option<Option<WorldSource>>,
    /// Whether a world is due that cannot be started yet.
    pub is_waiting: bool,
    running: Option<JoinHandle<clearway::Result<Furnished>>>,
}

impl Builder {
    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// Abandons the world that is being made, if one is.
    pub fn replace_with(&mut self, source: Option<WorldSource>) {
        (self.wanted, self.running) = (Some(source), None);
    }
}

fn make(source: WorldSource, on_device: Option<DeviceBake>) -> clearway::Result<clearway::World> {
    let (scene, settings) = match source {
        WorldSource::Loaded(world) => return Ok(*world),
        WorldSource::Level(parts, settings) => (Arc::new(scene_of(&parts)?), settings),
    };
    if let Some(bake) = on_device.filter(|_| settings.uses_gpu) {
        match bake(&scene, &settings.bake) {
            Err(clearway::Error::Gpu(cause)) => bevy_log::info!("baking on the CPU, because {cause}"),
            outcome => return outcome.map(Into::into),
        }
    }
    clearway::bake(&scene, &settings.bake.backend(Backend::Cpu)).map(Into::into)
}

pub fn advance(
    mut builder: ResMut<Builder>,
    mut fixtures: ResMut<Fixtures>,
    agents: Query<&NavAgent>,
    mut navigation: ResMut<Navigation>,
    mut ready: MessageWriter<NavReady>,
    mut errors: MessageWriter<NavError>,
) {
    match builder.wanted.take() {
        Some(Some(source)) => {
            let (on_device, furnish) = (builder.on_device.clone(), fixtures.furnisher());
            let thread = std::thread::Builder::new().name("clearway".into());
            let mut filters = Vec::new();
            for agent in &agents {
                if filters.len() < FILTERS_PREPARED && !filters.contains(&agent.filter) {
                    filters.push(agent.filter.clone());
                }
            }
            let prepare = move |furnished: &Furnished| {
                filters.iter().for_each(|filter| _ = furnished.world.filtered(filter))
            };
            match thread.spawn(move || make(source, on_device).map(furnish).inspect(prepare)) {
                Ok(thread) => builder.running = Some(thread),
                Err(error) => {
                    NavError::invalid(None, format!("no thread could be started for the bake: {error}"))
                        .report(&mut errors)
                }
            }
        }
        Some(None) if navigation.world.is_some() => navigation.world = None,
        _ => {}
    }
    let finished = builder.running.take_if(|thread| thread.is_finished());
    navigation.bypass_change_detection().is_pending = builder.is_waiting || builder.is_busy();
    let Some(thread) = finished else { return };
    match thread.join().unwrap_or_else(|_| Err(clearway::QueryError::Panicked("see the log".into()).into())) {
        Ok(furnished) => {
            let world = fixtures.adopt(furnished);
            world.notes().iter().for_each(|note| bevy_log::info!("{}", respelled(note)));
            navigation.world = Some(world);
            ready.write_batch((!navigation.is_pending).then_some(NavReady));
        }
        Err(error) => NavError::new(None, error).report(&mut errors),
    }
}
