//! Runs a bake's shaders on the renderer's device.
//!
//! Only the render schedule submits and polls. Work that another thread submitted could make a window's resize fail.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_render::renderer::{RenderDevice, RenderQueue};
use bevy_render::{Render, RenderApp, RenderSystems};
use clearway::wgpu29::{Baker, Source};
use clearway::{BakeOptions, Error, Map, Scene};

use crate::building::Builder;

struct DeviceJob {
    baker: Baker,
    scene: Arc<Scene>,
    reply: Sender<clearway::Result<Map>>,
}

#[derive(Resource)]
struct DeviceJobs {
    inbox: Mutex<Receiver<DeviceJob>>,
    running: Vec<DeviceJob>,
}

pub fn install(app: &mut App) {
    let (sender, inbox) = channel();
    let Some(renderer) = app.get_sub_app_mut(RenderApp) else { return };
    renderer.insert_resource(DeviceJobs { inbox: inbox.into(), running: Vec::new() });
    renderer.add_systems(Render, advance.in_set(RenderSystems::Cleanup));
    // The renderer makes a new device when it recovers from losing one.
    let lend = move |device: Res<RenderDevice>, queue: Res<RenderQueue>, mut builder: ResMut<Builder>| {
        let (device, queue, sender) = (device.clone(), queue.clone(), sender.clone());
        builder.on_device = Some(Arc::new(move |scene: &Arc<Scene>, options: &BakeOptions| {
            let (baker, (reply, answer)) = (Baker::new(device.wgpu_device(), &queue, options)?, channel());
            let sent = sender.send(DeviceJob { baker, scene: scene.clone(), reply });
            sent.ok()
                .and_then(|()| answer.recv().ok())
                .unwrap_or_else(|| Err(Error::Gpu("the renderer has stopped".into())))
        }));
    };
    app.add_systems(bevy_app::First, lend.run_if(resource_exists_and_changed::<RenderDevice>));
}

fn advance(mut jobs: ResMut<DeviceJobs>, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    let DeviceJobs { inbox, running } = &mut *jobs;
    for mut job in inbox.get_mut().into_iter().flat_map(|inbox| inbox.try_iter()) {
        let mut encoder = device.create_command_encoder(&Default::default());
        match job.baker.record(&mut encoder, Source::scene(&job.scene)) {
            Ok(()) => {
                queue.submit([encoder.finish()]);
                running.push(job);
            }
            Err(error) => _ = job.reply.send(Err(error)),
        }
    }
    running.retain_mut(|job| job.baker.poll().map(|outcome| _ = job.reply.send(outcome)).is_none());
}
