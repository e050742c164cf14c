//! Times the bake by stage, loading, and each kind of query. Arguments choose scenes by name.
//!
//! Real maps are included when `CLEARWAY_SHARED` names their folder, and the shaders when there is a
//! hardware adapter or `CLEARWAY_REQUIRE_GPU` is set.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clearway::{Backend, BakeOptions, Map, Point, Query, Result, Route};

const BAKES: usize = 5;
const QUERIES: u64 = 1000;

struct Case {
    name: &'static str,
    file: PathBuf,
    options: BakeOptions,
    radii: &'static [f64],
}

fn cases() -> Vec<Case> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/courtyard.obj").into();
    let mut cases =
        vec![Case { name: "courtyard", file, options: BakeOptions::new().cell_size(0.05), radii: &[0.3] }];
    if let Some(shared) = std::env::var_os("CLEARWAY_SHARED").map(PathBuf::from) {
        let case = |name, file: &str, options, radii| Case {
            name,
            file: shared.join("data").join(file),
            options,
            radii,
        };
        let level =
            |cell, height, slope| BakeOptions::new().cell_size(cell).height(height).step(0.5).slope(slope);
        cases.extend([
            case("Aurora", "grids/Aurora.map", BakeOptions::new(), &[0.0, 2.3]),
            case("Boston", "grids/Boston_0_1024.map", BakeOptions::new(), &[0.8]),
            case("random512", "grids/random512-10-0.map", BakeOptions::new(), &[0.0]),
            case("city", "levels/city.obj", level(0.25, 2.0, 45.0), &[0.6]),
            case("undulating", "levels/undulating.obj", level(0.1, 2.0, 45.0), &[0.6]),
            case("zdm2", "levels/zdm2.glb", level(0.05, 1.6, 55.0), &[0.2]),
        ]);
    }
    cases
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

/// Prints the stages of the median bake, and returns its map.
fn time_bake(case: &Case, backend: Backend) -> Result<Map> {
    let options = case.options.clone().backend(backend);
    let mut maps =
        (0..BAKES).map(|_| clearway::bake_file(&case.file, &options)).collect::<Result<Vec<Map>>>()?;
    maps.sort_by_key(|map| map.report().map(|report| report.duration));
    let map = maps.swap_remove(BAKES / 2);
    if let Some(report) = map.report() {
        let stages: Vec<String> =
            report.stages.iter().map(|&(name, time)| format!("{name} {:.1}", milliseconds(time))).collect();
        let device = report.adapter.as_deref().unwrap_or("the CPU");
        println!("  bake on {device}: {:.1} ms ({})", milliseconds(report.duration), stages.join(", "));
    }
    Ok(map)
}

fn time_each<T>(label: &str, pairs: &[[Point; 2]], query: impl Fn(Point, Point) -> T) {
    let time = |&[from, to]: &[Point; 2]| {
        let started = Instant::now();
        black_box(query(from, to));
        started.elapsed().as_secs_f64() * 1e6
    };
    let mut times: Vec<f64> = pairs.iter().map(time).collect();
    times.sort_by(f64::total_cmp);
    let (mean, p99) = (times.iter().sum::<f64>() / times.len() as f64, times[times.len() * 99 / 100]);
    println!("    {label:<12} mean {mean:>8.1} µs   p99 {p99:>8.1} µs");
}

fn time_queries(map: &Map, radius: f64) -> Result<()> {
    let (query, islands) = (Query::new().radius(radius), map.islands(radius)?);
    let point = |seed| map.random_point(islands[0].widest.centre, f64::INFINITY, seed, &query);
    let pairs =
        (0..QUERIES).map(|seed| Ok([point(seed)?, point(seed + QUERIES)?])).collect::<Result<Vec<_>>>()?;
    println!("  radius {radius}:");
    for (label, route) in [
        ("short", Route::Short),
        ("centre", Route::Centre),
        ("exact, cold", Route::Exact),
        ("exact, warm", Route::Exact),
    ] {
        time_each(label, &pairs, |from, to| map.path(from, to, &query.route(route)));
    }
    if let Some(island) = islands.get(1) {
        time_each("unreachable", &pairs, |from, _| map.path(from, island.widest.centre, &query));
    }
    time_each("trace", &pairs, |from, to| map.trace(from, to, &query));
    Ok(())
}

fn main() -> Result<()> {
    let names: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let use_shaders = clearway::adapters().iter().any(|adapter| adapter.is_hardware)
        || std::env::var_os("CLEARWAY_REQUIRE_GPU").is_some();
    for case in cases().iter().filter(|case| names.is_empty() || names.iter().any(|name| name == case.name)) {
        println!("{}", case.name);
        let map = time_bake(case, Backend::Cpu)?;
        let bytes = map.to_bytes();
        if use_shaders {
            assert!(time_bake(case, Backend::Gpu)?.to_bytes() == bytes, "the backends disagree");
        }
        let started = Instant::now();
        black_box(Map::from_bytes(&bytes)?);
        println!("  load {:.1} MB: {:.1} ms", bytes.len() as f64 / 1e6, milliseconds(started.elapsed()));
        case.radii.iter().try_for_each(|&radius| time_queries(&map, radius))?;
    }
    Ok(())
}
