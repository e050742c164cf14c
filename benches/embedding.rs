//! Times re-bakes of a 1024² city on a host's device: what the render thread spends, and the delay to a map.

use std::sync::Arc;
use std::time::{Duration, Instant};

use clearway::wgpu31::{Baker, Source};
use clearway::{BakeOptions, Obstacle, Scene};
use wgpu_31 as wgpu;

const SIDE: u32 = 1024;
const CELL: f64 = 0.25;
const WARM_UPS: usize = 2;
const BAKES: usize = 9;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// A turned building every 11 m, as its centre, half its side, its turn and its height.
fn buildings() -> Vec<[f64; 5]> {
    let mut random = fastrand::Rng::with_seed(1);
    let centre = |index: u32| f64::from(index) * 11.0 + 7.0;
    (0..23 * 23)
        .map(|index| {
            [
                centre(index % 23),
                centre(index / 23),
                1.5 + random.f64() * 2.0,
                random.f64(),
                3.0 + random.f64() * 17.0,
            ]
        })
        .collect()
}

fn mesh() -> Outcome<Scene> {
    let half = f64::from(SIDE) * CELL / 2.0;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for [x, z, half, turn, height] in buildings().into_iter().chain([[half, half, half, 0.0, 0.0]]) {
        let (first, (sine, cosine)) = (vertices.len() as u32, turn.sin_cos());
        for [u, v] in [[-half, -half], [half, -half], [half, half], [-half, half]] {
            vertices.extend([0.0, height].map(|y| [x + u * cosine - v * sine, y, z + u * sine + v * cosine]));
        }
        for [a, b, c, d] in [[0, 2, 3, 1], [2, 4, 5, 3], [4, 6, 7, 5], [6, 0, 1, 7], [1, 3, 5, 7]] {
            triangles.extend([[a, b, c], [a, c, d]].map(|face| face.map(|corner| first + corner)));
        }
    }
    Ok(Scene::mesh(&vertices, &triangles)?)
}

fn height_texture(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::Texture {
    let buildings = buildings();
    let height = |index: u32| {
        let [x, z] = [index % SIDE, index / SIDE].map(|cell| (f64::from(cell) + 0.5) * CELL);
        let [column, row] = [x, z].map(|along| (((along - 1.5) / 11.0) as usize).min(22));
        let [centre_x, centre_z, half, turn, height] = buildings[row * 23 + column];
        let local = glam::DVec2::from_angle(-turn).rotate(glam::dvec2(x - centre_x, z - centre_z));
        if local.abs().max_element() < half { height as f32 } else { 0.0 }
    };
    let descriptor = wgpu::TextureDescriptor {
        label: Some("heights"),
        size: wgpu::Extent3d { width: SIDE, height: SIDE, ..Default::default() },
        format: wgpu::TextureFormat::R32Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        dimension: wgpu::TextureDimension::D2,
        mip_level_count: 1,
        sample_count: 1,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let heights: Vec<f32> = (0..SIDE * SIDE).map(height).collect();
    wgpu::util::DeviceExt::create_texture_with_data(
        device,
        queue,
        &descriptor,
        Default::default(),
        bytemuck::cast_slice(&heights),
    )
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}

fn time(name: &str, device: &wgpu::Device, queue: &wgpu::Queue, source: &Source) -> Outcome<()> {
    let mut baker = Baker::new(device, queue, &BakeOptions::new().cell_size(CELL))?;
    let lorry = Obstacle::cuboid([7.0, 2.5], 3.0);
    let (id, mut samples, mut stages) = (baker.add_obstacle(lorry.clone())?, Vec::new(), Vec::new());
    for bake in 0..WARM_UPS + BAKES {
        baker.set_obstacle(id, lorry.clone().at([20.0 + bake as f64, 0.0, 12.5]))?;
        let [mut recording, mut submitting, mut polling] = [Duration::ZERO; 3];
        let (mut encoder, mut polls) = (device.create_command_encoder(&Default::default()), 0);
        timed(&mut recording, || baker.record(&mut encoder, source.clone()))?;
        timed(&mut submitting, || queue.submit([encoder.finish()]));
        let submitted = Instant::now();
        let map = loop {
            polls += 1;
            match timed(&mut polling, || baker.poll()) {
                Some(map) => break map?,
                None => std::thread::sleep(Duration::from_micros(250)),
            }
        };
        samples.push([recording, submitting, polling / polls, submitted.elapsed()]);
        stages = map.report().map(|report| report.stages.clone()).unwrap_or_default();
    }
    let [recording, submitting, polling, delay] = [0, 1, 2, 3].map(|kind| {
        samples[WARM_UPS..].sort_by_key(|sample| sample[kind]);
        samples[WARM_UPS + BAKES / 2][kind]
    });
    println!(
        "{name}: render thread {recording:.2?} to record, {submitting:.2?} to finish and submit, {polling:.1?} a poll"
    );
    println!("  submit to map {delay:.1?}: {stages:.1?}");
    Ok(())
}

fn main() -> Outcome<()> {
    let Ok(adapter) = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))
    else {
        println!("skipped: there is no adapter");
        return Ok(());
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    println!("{SIDE}² city on {}, medians of {BAKES} re-bakes", adapter.get_info().name);
    let bounds = [[0.0, -1.0, 0.0], [f64::from(SIDE) * CELL, 30.0, f64::from(SIDE) * CELL]];
    time("texture", &device, &queue, &Source::heights(&height_texture(&device, &queue), bounds))?;
    time("mesh", &device, &queue, &Source::scene(&Arc::new(mesh()?)))
}
