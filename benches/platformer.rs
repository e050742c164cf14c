//! Times platformer builds as levels grow, and on the real levels when `CLEARWAY_SHARED` names their folder.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use clearway::{Level, LevelOptions, Material, Platformer, PlatformerOptions, Query, Result};

/// Jumps three and a half tiles high and nearly six across.
fn character(tile: f64) -> PlatformerOptions {
    PlatformerOptions::new()
        .physics(30.0 * tile, 14.5 * tile, 6.0 * tile)
        .body(0.7 * tile, 0.9 * tile)
        .timestep(1.0 / 60.0)
}

/// A square field of ledges, slopes, walls and one-way platforms.
fn scattered(segments: u32) -> Level {
    let (mut level, mut random, side) = (Level::new(), fastrand::Rng::with_seed(1), segments.isqrt());
    for index in 0..segments {
        let x = f64::from(index % side) * 6.0 + random.f64() * 2.0;
        let y = f64::from(index / side) * 3.5 + random.f64() * 2.0;
        let length = 2.0 + random.f64() * 3.0;
        let (material, end) = match random.u8(..8) {
            0 => (Material::Solid, [x, y + length]),
            1 => (Material::Solid, [x + length, y + 1.0]),
            2 => (Material::OneWay, [x + length, y]),
            _ => (Material::Solid, [x + length, y]),
        };
        level.add_segment(material, [[x, y], end]);
    }
    level
}

/// Prints the least of some build times and the mean query time, and returns the first in milliseconds.
fn measure(name: &str, level: &Level, options: &PlatformerOptions, builds: usize) -> Result<f64> {
    let mut least = f64::MAX;
    for _ in 0..builds {
        let started = Instant::now();
        black_box(Platformer::new(level, options)?);
        least = least.min(started.elapsed().as_secs_f64() * 1e3);
    }
    let world = Platformer::new(level, options)?;
    let (graph, mut random) = (world.graph(), fastrand::Rng::with_seed(2));
    let places: Vec<_> = graph.nodes().map(|node| node.position).collect();
    let (queries, started) = ((2_000_000 / places.len()).clamp(10, 2000), Instant::now());
    for _ in 0..queries {
        let [from, to] = [(); 2].map(|()| places[random.usize(..places.len())]);
        let _ = black_box(world.path(from, to, &Query::new()));
    }
    let (links, query) = (graph.edges().len(), started.elapsed().as_secs_f64() * 1e6 / queries as f64);
    println!("{name}: {} waypoints, {links} links, build {least:.1} ms, query {query:.1} µs", places.len());
    Ok(least)
}

fn main() -> Result<()> {
    if let Some(shared) = std::env::var_os("CLEARWAY_SHARED").map(PathBuf::from) {
        let levels: [(&str, f64, &[&str]); 5] = [
            ("arcade/map_with_ladders.json", 160.0, &["Platforms"]),
            ("melonjs/map1.tmx", 70.0, &[]),
            ("sticker-knight/sandbox.tmx", 96.0, &["ground", "bounds"]),
            ("ldtk/Typical_2D_platformer_example.ldtk", 16.0, &[]),
            ("ldtk/AutoLayers_5_Advanced.ldtk", 8.0, &[]),
        ];
        for (name, tile, layers) in levels {
            let options = layers
                .iter()
                .fold(LevelOptions::new(), |options, &name| options.layer(name, Material::Solid));
            measure(
                name,
                &Level::import(shared.join("data/platformer").join(name), &options)?,
                &character(tile),
                9,
            )?;
        }
    }
    for (name, options) in
        [("physics", character(1.0)), ("straight links", PlatformerOptions::new().link_distance(4.0))]
    {
        let small = measure(&format!("10,000 segments, {name}"), &scattered(10_000), &options, 3)?;
        let large = measure(&format!("100,000 segments, {name}"), &scattered(100_000), &options, 2)?;
        println!("ten times the segments took {:.1} times as long", large / small);
    }
    Ok(())
}
