//! Times building, loading, changing and querying generated navmeshes and scenes of areas.

use std::hint::black_box;
use std::time::Instant;

use clearway::{AreaPlan, Areas, Navmesh, NavmeshOptions, Point, Query, Result, Route, Scene};

const REPEATS: usize = 3;
const QUERIES: u64 = 200;

/// The least time of a few runs, in milliseconds, and the last result.
fn time<T>(mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let mut run = || {
        let started = Instant::now();
        work().map(|result| (started.elapsed().as_secs_f64() * 1e3, result))
    };
    let least = (1..REPEATS).try_fold(f64::INFINITY, |least, _| run().map(|(time, _)| time.min(least)))?;
    run().map(|(time, result)| (time.min(least), result))
}

fn time_queries<T>(label: &str, pairs: &[[Point; 2]], query: impl Fn(Point, Point) -> T) -> Result<()> {
    let (total, ()) = time(|| {
        pairs.iter().for_each(|&[from, to]| drop(black_box(query(from, to))));
        Ok(())
    })?;
    println!("  {label:<16} {:>9.1} µs", total * 1e3 / pairs.len() as f64);
    Ok(())
}

/// Crooked hills of about this many triangles that share no vertices, with a hole in each 10×10 block of squares.
fn hills(triangles: f64) -> Result<Scene> {
    let side = (triangles / 1.82).sqrt().round() as u32;
    let vertex = |x: u32, z: u32| {
        let mut random = fastrand::Rng::with_seed(u64::from(x * (side + 1) + z));
        let [x, z] = [x, z].map(|whole| f64::from(whole) + random.f64() * 0.4);
        [x, (x / 9.0).sin() + (z / 7.0).cos(), z]
    };
    let squares = (0..side * side)
        .map(|index| [index % side, index / side])
        .filter(|square| !square.iter().all(|at| (4..7).contains(&(at % 10))));
    let corners = squares.flat_map(|[x, z]| {
        [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(|[dx, dz]| vertex(x + dx, z + dz))
    });
    let vertices: Vec<[f64; 3]> = corners.collect();
    Scene::mesh(&vertices, (0..vertices.len() as u32).collect::<Vec<_>>().as_chunks().0)
}

/// Returns the time to build it.
fn navmesh(triangles: f64) -> Result<f64> {
    let scene = hills(triangles)?;
    let (built, mut navmesh) = time(|| Navmesh::new(&scene, &NavmeshOptions::new()))?;
    let (bytes, faces) = (navmesh.to_bytes(), navmesh.faces().map(|face| face.id).collect::<Vec<_>>());
    let (loaded, _) = time(|| Navmesh::from_bytes(&bytes))?;
    let mut is_open = [false, true].into_iter().cycle();
    let (changed, ()) = time(|| navmesh.set_open(&faces[..1], is_open.next() == Some(true)))?;
    println!(
        "navmesh of {} triangles: build {built:.1} ms, load {loaded:.1} ms, close a face {changed:.1} ms",
        faces.len()
    );

    let query = Query::new().radius(0.3);
    let centres: Vec<Point> = navmesh.faces().map(|face| face.centre).collect();
    let pairs: Vec<_> = (0..QUERIES)
        .map(fastrand::Rng::with_seed)
        .map(|mut random| [(); 2].map(|()| centres[random.usize(..centres.len())]))
        .collect();
    time_queries("short", &pairs, |from, to| navmesh.path(from, to, &query))?;
    if triangles < 1e5 {
        time_queries("exact", &pairs, |from, to| navmesh.path(from, to, &query.route(Route::Exact)))?;
        let swamps = navmesh.faces().filter(|face| face.centre[1] < -0.5).map(|face| face.id);
        navmesh.set_weight(&swamps.collect::<Vec<_>>(), 5.0)?;
        time_queries("weighted", &pairs[..40], |from, to| navmesh.path(from, to, &query))?;
    }
    Ok(built)
}

/// Rooms in a square, with a door between each two.
fn areas(side: u32) -> Result<()> {
    let mut plan = AreaPlan::new();
    for [x, y] in (0..side * side).map(|index| [index % side * 10, index / side * 10]) {
        let [here, west, north] =
            [[x, y], [x.wrapping_sub(10), y], [x, y.wrapping_sub(10)]].map(|[x, y]| format!("{x},{y}"));
        plan.add_rectangle(&here, [x, y], [x + 10, y + 10]);
        if x > 0 {
            plan.add_gate([&here, &west], [[x, y + 2], [x, y + 5]]);
        }
        if y > 0 {
            plan.add_gate([&here, &north], [[x + 5, y], [x + 8, y]]);
        }
    }
    let (built, mut areas) = time(|| Areas::new(&plan))?;
    let (changed, ()) = time(|| areas.set_open("10,0-0,0", false))?;
    println!(
        "{} areas, {} gates: build or load {built:.2} ms, close a gate {changed:.2} ms",
        side * side,
        areas.gates().len()
    );
    let point = |seed| areas.random_point([5.0, 5.0], f64::INFINITY, seed, &Query::new());
    let pairs =
        (0..QUERIES).map(|seed| Ok([point(seed)?, point(seed + QUERIES)?])).collect::<Result<Vec<_>>>()?;
    [("short", Route::Short), ("exact", Route::Exact), ("centre", Route::Centre), ("direct", Route::Direct)]
        .into_iter()
        .try_for_each(|(label, route)| {
            time_queries(label, &pairs, |from, to| areas.path(from, to, &Query::new().route(route)))
        })
}

fn main() -> Result<()> {
    areas(4)?;
    areas(22)?;
    let [_, tenth, whole] = [navmesh(1e4)?, navmesh(1e5)?, navmesh(1e6)?];
    println!("ten times the triangles take {:.1} times as long to build", whole / tenth);
    Ok(())
}
