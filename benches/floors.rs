//! Times building, loading, changing and querying generated navmeshes and scenes of areas.

use std::hint::black_box;
use std::time::Instant;

use clearway::{AreaPlan, Areas, Navmesh, NavmeshOptions, Path, Point, Query, Result, Route, Scene};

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

fn time_each<I, T>(label: &str, items: &[I], query: impl Fn(&I) -> T) -> Result<()> {
    let (total, ()) = time(|| {
        items.iter().for_each(|item| drop(black_box(query(item))));
        Ok(())
    })?;
    println!("  {label:<16} {:>9.1} µs", total * 1e3 / items.len() as f64);
    Ok(())
}

fn time_queries<T>(label: &str, pairs: &[[Point; 2]], query: impl Fn(Point, Point) -> T) -> Result<()> {
    time_each(label, pairs, |&[from, to]| query(from, to))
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

/// What an agent asks in each frame, at the start of its path.
fn following(navmesh: &Navmesh, pairs: &[[Point; 2]], query: &Query) -> Result<()> {
    let paths: Vec<Path> =
        pairs.iter().filter_map(|&[from, to]| navmesh.path(from, to, query).ok()).collect();
    let start = |path: &Path| path.points()[0];
    time_each("steer", &paths, |path| navmesh.steer(path, start(path), query))?;
    time_each("holds", &paths, |path| navmesh.holds(path, start(path), query))?;
    time_each("slide", &paths, |path| {
        let [x, y, z]: [f64; 3] = start(path).into();
        navmesh.slide(start(path), [x + 0.06, y, z], query)
    })?;
    time_each("clearance", &paths, |path| navmesh.clearance(start(path)))?;
    time_each("walls within 3", &paths, |path| navmesh.walls_near(start(path), 3.0, query))?;
    time_queries("corners", pairs, |from, to| navmesh.path(from, to, &query.corners(true)))
}

/// Returns the time to import a square of long thin faces, turned 30°, and to find its islands.
fn planks(count: u32) -> Result<f64> {
    let (sin, cos) = 30_f64.to_radians().sin_cos();
    let ends =
        (0..=count).flat_map(|index| [0.0, 100.0].map(|v| [f64::from(index) * 100.0 / f64::from(count), v]));
    let vertices: Vec<[f64; 3]> = ends.map(|[u, v]| [u * cos - v * sin, 0.0, u * sin + v * cos]).collect();
    let triangles: Vec<[u32; 3]> = (0..2 * count).map(|first| [first, first + 1, first + 2]).collect();
    let scene = Scene::mesh(&vertices, &triangles)?;
    let (built, _) = time(|| Ok(Navmesh::new(&scene, &NavmeshOptions::new())?.islands(0.0)?))?;
    println!("{count} planks: build and islands {built:.1} ms");
    Ok(built)
}

/// One area with rows by rows of round holes.
fn plaza(rows: u32) -> Result<()> {
    let (mut random, side) = (fastrand::Rng::with_seed(1), f64::from(rows) * 10.0);
    let hole = |index: u32| {
        let [x, y] = [index % rows, index / rows].map(|at| f64::from(at) * 10.0 + 3.0 + random.f64() * 4.0);
        std::array::from_fn(|hour| (hour as f64 * 30.0).to_radians())
            .map(|at: f64| [x + 2.0 * at.cos(), y + 2.0 * at.sin()])
    };
    let holes: Vec<[[f64; 2]; 12]> = (0..rows * rows).map(hole).collect();
    let holes: Vec<&[[f64; 2]]> = holes.iter().map(|hole| &hole[..]).collect();
    let outline = [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]];
    let areas = Areas::new(AreaPlan::new().add_area_with_holes("plaza", &outline, &holes))?;
    println!("one area with {} holes:", holes.len());
    let pairs: Vec<_> =
        (0..QUERIES).map(|_| [(); 2].map(|()| [(); 2].map(|()| random.f64() * side).into())).collect();
    time_queries("short", &pairs, |from, to| areas.path(from, to, &Query::new()))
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
        following(&navmesh, &pairs, &query)?;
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
    let mut is_open = [false, true].into_iter().cycle();
    let (changed, ()) = time(|| areas.set_open("10,0-0,0", is_open.next() == Some(true)))?;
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
    plaza(80)?;
    let [few, many] = [planks(2000)?, planks(20_000)?];
    println!("ten times the planks take {:.1} times as long", many / few);
    let [_, tenth, whole] = [navmesh(1e4)?, navmesh(1e5)?, navmesh(1e6)?];
    println!("ten times the triangles take {:.1} times as long to build", whole / tenth);
    Ok(())
}
