//! Whatever goes wrong comes back as an error, and never reaches the host's handler.

use std::sync::Arc;

use clearway::{BakeOptions, Error, Obstacle, Scene};
use wgpu::{BufferUsages, IndexFormat, TextureFormat, TextureUsages};

use super::api::Source;
use super::host::{Host, outcome};
use super::{descriptor, wgpu};

const BOUNDS: [[f64; 3]; 2] = [[0.0, -1.0, 0.0], [16.0, 1.0, 16.0]];

fn level_ground(host: &Host) -> wgpu::Texture {
    host.floats([16, 16], &[0.5; 256])
}

#[test]
fn bad_sources_are_errors_and_the_baker_goes_on() {
    let Some(host) = Host::new() else { return };
    let (mut baker, good) = (host.baker(&BakeOptions::new()), level_ground(&host));
    let mut refuses = |source: Source, cause: &str| {
        let error = host.bake(&mut baker, source).unwrap_err().to_string();
        assert!(error.to_lowercase().contains(cause), "{error}");
        host.bake(&mut baker, Source::depth(&good, BOUNDS)).unwrap();
    };
    let plain = descriptor([16, 16], TextureFormat::Depth32Float);
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
    for (wanted, cause) in [
        (
            wgpu::TextureDescriptor { usage: TextureUsages::RENDER_ATTACHMENT, ..plain.clone() },
            "texture_binding",
        ),
        (wgpu::TextureDescriptor { usage, sample_count: 4, ..plain.clone() }, "multisampled"),
        (descriptor([16, 16], TextureFormat::R32Uint), "r32uint"),
        (descriptor([16, 15], TextureFormat::R32Float), "square"),
    ] {
        refuses(Source::depth(&host.device.create_texture(&wanted), BOUNDS), cause);
    }
    refuses(Source::depth(&good, [[0.0; 3]; 2]), "bounds");
    refuses(Source::depth(&good, [[0.0; 2]; 2]), "three numbers");
    refuses(Source::depth(&good, [[f64::NAN; 3]; 2]), "finite");
    refuses(Source::depth(&host.floats([16, 16], &[1.0; 256]), BOUNDS), "nothing is walkable");
    let destroyed = level_ground(&host);
    host.queue.submit([]);
    destroyed.destroy();
    refuses(Source::depth(&destroyed, BOUNDS), "destroyed");

    let upload = |values: &[f32], usage| host.buffer(bytemuck::cast_slice(values), usage);
    let vertices = upload(&[1.0; 9], BufferUsages::COPY_SRC);
    refuses(Source::triangles(upload(&[1.0; 9], BufferUsages::VERTEX).slice(..), 12, None), "copy_src");
    refuses(
        Source::triangles(upload(&[f32::NAN; 9], BufferUsages::COPY_SRC).slice(..), 12, None),
        "not finite",
    );
    refuses(Source::triangles(vertices.slice(..), 0, None), "stride");
    refuses(Source::triangles(vertices.slice(..24), 12, None), "whole number");
    refuses(
        Source::triangles(vertices.slice(..), 12, Some((vertices.slice(..), IndexFormat::Uint32))),
        "uses vertex",
    );
    vertices.destroy();
    refuses(Source::triangles(vertices.slice(..), 12, None), "destroyed");
}

#[test]
fn g4_a_dropped_encoder_is_an_error() {
    let Some(host) = Host::new() else { return };
    let (mut baker, texture) = (host.baker(&BakeOptions::new()), level_ground(&host));
    for finishes in [false, true] {
        let mut encoder = host.encoder();
        baker.record(&mut encoder, Source::depth(&texture, BOUNDS)).unwrap();
        assert!(baker.poll().is_none() && !baker.is_idle());
        assert!(baker.record(&mut encoder, Source::depth(&texture, BOUNDS)).is_err());
        drop(finishes.then(move || encoder.finish()));
        assert!(matches!(outcome(&mut baker), Err(Error::Gpu(cause)) if cause.contains("dropped")));
        host.bake(&mut baker, Source::depth(&texture, BOUNDS)).unwrap();
    }
}

#[test]
fn g4_a_destroyed_device_is_an_error() {
    for moment in 0..3 {
        let Some(host) = Host::new() else { return };
        let (mut baker, texture, mut encoder) =
            (host.baker(&BakeOptions::new()), level_ground(&host), host.encoder());
        let destroy_at = |now| (moment == now).then(|| host.device.destroy());
        destroy_at(0);
        let recorded = baker.record(&mut encoder, Source::depth(&texture, BOUNDS));
        let commands = encoder.finish();
        destroy_at(1);
        // The host's own submission fails too, which is its own affair.
        let scope = host.device.push_error_scope(wgpu::ErrorFilter::Validation);
        host.queue.submit([commands]);
        drop(scope);
        destroy_at(2);
        assert!(matches!(recorded.and_then(|()| outcome(&mut baker)), Err(Error::Gpu(_))), "moment {moment}");
        let scene = Arc::new(Scene::occupancy(2, 2, vec![true; 4]).unwrap());
        let recorded = baker.record(&mut host.encoder(), Source::scene(&scene));
        assert!(matches!(recorded.and_then(|()| outcome(&mut baker)), Err(Error::Gpu(_))), "moment {moment}");
    }
}

#[test]
fn a_baker_can_be_dropped_in_flight_or_kept_in_shared_state() {
    let Some(host) = Host::new() else { return };
    let (mut baker, mut encoder) = (host.baker(&BakeOptions::new()), host.encoder());
    baker.record(&mut encoder, Source::depth(&level_ground(&host), BOUNDS)).unwrap();
    drop::<Box<dyn Send + Sync>>(Box::new(baker));
    host.queue.submit([encoder.finish()]);
    assert!(host.device.poll(wgpu::PollType::wait_indefinitely()).unwrap().is_queue_empty());
}

/// Runs again in a process of its own, where no other test adds to the memory in use.
#[test]
#[cfg(target_os = "linux")]
fn a_thousand_re_bakes_leave_memory_flat() {
    let Some(host) = Host::new() else { return };
    if std::env::var_os("CLEARWAY_ALONE").is_none() {
        let (name, mut alone) =
            (std::thread::current(), std::process::Command::new(std::env::current_exe().unwrap()));
        let run =
            crate::support::finish(alone.args(["--exact", name.name().unwrap()]).env("CLEARWAY_ALONE", "1"));
        return assert!(run.status == 0 && run.stdout.contains("1 passed"), "{}", run.stdout);
    }
    let (mut baker, texture) = (host.baker(&BakeOptions::new()), level_ground(&host));
    let id = baker.add_obstacle(Obstacle::cylinder(1.0, 3.0)).unwrap();
    let mut resident_pages_after = |bakes: u32| {
        for bake in 0..bakes {
            baker
                .set_obstacle(id, Obstacle::cylinder(1.0, 3.0).at([f64::from(bake % 50) * 0.3, 0.0, 8.0]))
                .unwrap();
            host.bake(&mut baker, Source::depth(&texture, BOUNDS)).unwrap();
        }
        std::fs::read_to_string("/proc/self/statm")
            .unwrap()
            .split(' ')
            .nth(1)
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    let (warm, after) = (resident_pages_after(100), resident_pages_after(1000));
    assert!(after < warm + 500, "{warm} pages grew to {after}");
}
