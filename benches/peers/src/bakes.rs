//! Bakes: beside Recast, on a GPU, and as scenes grow.

use clearway::{Backend, Map, Query, bake};

use crate::measure::{Clock, REPEATS, least, memory, on_threads, once, table, thread_clock, wall_clock};
use crate::scenes::Level;
use crate::{Result, recast};

/// The least time in milliseconds and the peak memory in MB, and the result.
fn cost<T>(clock: Clock, work: impl Fn() -> Result<T>) -> Result<([f64; 2], T)> {
    let ([peak, _], result) = memory(&work);
    Ok(([least(clock, &work), peak], result?))
}

fn clearway_on(threads: usize, level: &Level) -> Result<([f64; 2], Map)> {
    let (scene, options) = level.for_clearway()?;
    on_threads(threads, || {
        cost(if threads == 1 { thread_clock } else { wall_clock }, || Ok(bake(&scene, &options)?))
    })
}

fn show([time, peak]: [f64; 2]) -> String {
    format!("{time:.0} ms, {peak:.0} MB")
}

pub fn compare() -> Result {
    table(
        "Baking on the CPU, 2048 cells a side",
        "Scene | Clearway, 1 thread | Clearway, 2 threads | Recast, default | Recast, tiled monotone | Clearway's map, file | Its load, 1 thread | Its first path",
    );
    for (name, level, radius) in [
        ("city", Level::city(2048)?, 0.6),
        ("nav_test", Level::mesh("nav_test.obj", 2048, [2.0, 0.6, 50.0])?, 0.6),
        ("undulating", Level::mesh("undulating.obj", 2048, [2.0, 0.5, 45.0])?, 0.6),
        ("zdm2", Level::mesh("zdm2.glb", 2048, [1.6, 0.5, 55.0])?, 0.2),
    ] {
        let ((one, map), (two, _)) = (clearway_on(1, &level)?, clearway_on(2, &level)?);
        let beside = |theirs: Result<[f64; 2]>| {
            theirs.map_or_else(
                |error| error.to_string(),
                |theirs| format!("{} ({:.1}× as long)", show(theirs), theirs[0] / one[0]),
            )
        };
        let whole = beside(
            cost(thread_clock, || recast::whole(&level, radius, recast::DEFAULT_ERROR)).map(|cost| cost.0),
        );
        let tiled = beside(cost(thread_clock, || recast::tiled(&level, radius)).map(|cost| cost.0));
        let [load, first] = load_and_first_path(&map, radius.into())?;
        let (faster, bytes) = (one[0] / two[0], map.to_bytes());
        let (([_, held], _), file) = (memory(|| Map::from_bytes(&bytes)), bytes.len() as f64 / 1e6);
        println!(
            "| {name} | {} | {} ({faster:.2}× faster) | {whole} | {tiled} | {held:.1} MB, {file:.2} MB | {load:.0} ms | {first:.2} ms |",
            show(one),
            show(two)
        );
    }
    Ok(())
}

/// The first path is timed too, so that work put off until then still shows.
fn load_and_first_path(map: &Map, radius: f64) -> Result<[f64; 2]> {
    let (bytes, query, heart) =
        (map.to_bytes(), Query::new().radius(radius), map.islands(radius)?[0].widest.centre);
    let (goal, mut best) = (map.random_point(heart, f64::INFINITY, 1, &query)?, [f64::INFINITY; 2]);
    for _ in 0..REPEATS {
        let (load, loaded) = on_threads(1, || once(thread_clock, || Map::from_bytes(&bytes)));
        let loaded = loaded?;
        let (first, path) = once(thread_clock, || loaded.path(heart, goal, &query));
        path?;
        best = [best[0].min(load), best[1].min(first)];
    }
    Ok(best)
}

pub fn on_hardware() -> Result {
    table("Baking the city at 4096 cells a side", "Baker | Time | Stages, ms");
    let level = Level::city(4096)?;
    println!(
        "| Recast, tiled monotone, 1 thread | {:.0} ms | |",
        least(thread_clock, || recast::tiled(&level, 0.6))
    );
    let (scene, options) = level.for_clearway()?;
    for backend in [Backend::Cpu, Backend::Gpu] {
        if backend == Backend::Gpu && !clearway::adapters().iter().any(|adapter| adapter.is_hardware) {
            println!("| Clearway, hardware GPU | not measured | It needs one, and `--features gpu` |");
            continue;
        }
        let report = |_| Ok(bake(&scene, &options.clone().backend(backend))?.report().cloned());
        let reports = (0..REPEATS).map(report).collect::<Result<Vec<_>>>()?;
        let best = reports
            .into_iter()
            .flatten()
            .min_by_key(|report| report.duration)
            .ok_or("a bake has a report")?;
        let stages: Vec<String> = best
            .stages
            .iter()
            .map(|(name, time)| format!("{name} {:.1}", time.as_secs_f64() * 1e3))
            .collect();
        let device = best.adapter.unwrap_or_else(|| format!("CPU, {} threads", rayon::current_num_threads()));
        println!(
            "| Clearway, {device} | {:.0} ms | {} |",
            best.duration.as_secs_f64() * 1e3,
            stages.join(", ")
        );
    }
    Ok(())
}

/// The same hills 100 m across, in about this many triangles.
fn hills(triangles: f64) -> Level {
    let side = (triangles / 2.0).sqrt().round() as u32;
    let vertex = |index: u32| {
        let [x, z] = [index % (side + 1), index / (side + 1)].map(|step| 100.0 * step as f32 / side as f32);
        [x, 4.0 * (x / 3.5).sin() * (z / 4.5).cos(), z]
    };
    let corners = (0..side * side).map(|square| square / side * (side + 1) + square % side);
    let triangles =
        corners.flat_map(|at| [[at, at + side + 1, at + 1], [at + 1, at + side + 1, at + side + 2]]);
    Level::from_triangles(
        (0..(side + 1).pow(2)).map(vertex).collect(),
        triangles.collect(),
        1024,
        [2.0, 0.5, 45.0],
    )
}

pub fn scaling() -> Result {
    table("Ten times the work, on one thread", "Growth | Before | After | Time | Memory");
    for (name, levels) in [
        ("Cells: city, 1295² to 4096²", [Level::city(1295)?, Level::city(4096)?]),
        ("Triangles: hills at 1024², 100,000 to a million", [hills(1e5), hills(1e6)]),
    ] {
        let (before, after) = (clearway_on(1, &levels[0])?.0, clearway_on(1, &levels[1])?.0);
        println!(
            "| {name} | {} | {} | {:.1}× | {:.1}× |",
            show(before),
            show(after),
            after[0] / before[0],
            after[1] / before[1]
        );
    }
    Ok(())
}

pub fn large() -> Result {
    const SIDE: u32 = 16_384;
    table("A 16,384² occupancy map", "Scene | Bake on the CPU | Waypoints");
    let crate::scenes::Geometry::Grid { size, free } = Level::grid("Boston_0_1024.map")?.geometry else {
        unreachable!()
    };
    let cells = (0..SIDE * SIDE)
        .map(|index| free[(index / SIDE / 4 % size[1] * size[0] + index % SIDE / 4 % size[0]) as usize]);
    let (scene, options) = Level::from_cells([SIDE; 2], cells.collect()).for_clearway()?;
    let ([peak, _], (time, map)) = memory(|| once(wall_clock, || bake(&scene, &options)));
    println!(
        "| Boston at four times the size, sixteen times over | {} | {} |",
        show([time, peak]),
        map?.graph().nodes().len()
    );
    Ok(())
}
