//! Queries: Clearway's routes beside Detour and polyanya, on the same pairs of points.

use clearway::{Navmesh, NavmeshOptions, Path, Point, Query, QueryError, Route, Scene, bake};
use glam::Vec2;

use crate::detour::Detour;
use crate::measure::{REPEATS, memory, once, table, thread_clock};
use crate::scenes::{Geometry, Level, data};
use crate::{Result, polygons, recast};

const PAIRS: usize = 1000;
const COLUMNS: &str =
    "Scene | Query | Mean | p99 | Beside `short` | Over the optimum: mean, worst | Found | Memory";

type Pair = [Point; 2];

/// Each query's time in microseconds, and the length that it found.
pub struct Run {
    times: Vec<f64>,
    lengths: Vec<Option<f64>>,
    /// The most that the queries themselves held at once, in MB.
    peak: f64,
}

impl Run {
    pub fn single(pairs: &[Pair], mut length: impl FnMut(Pair) -> Option<f64>) -> Self {
        let ([peak, _], (times, lengths)) = memory(|| {
            pairs
                .iter()
                .map(|&pair| once(thread_clock, || length(pair)))
                .map(|(time, length)| (time * 1e3, length))
                .unzip()
        });
        Self { times, lengths, peak }
    }

    /// Goes through all the pairs several times, so that no query finds its own data in the cache.
    pub fn new(pairs: &[Pair], mut length: impl FnMut(Pair) -> Option<f64>) -> Self {
        let mut run = Self::single(pairs, &mut length);
        for _ in 0..REPEATS {
            run.times
                .iter_mut()
                .zip(pairs)
                .for_each(|(time, &pair)| *time = time.min(once(thread_clock, || length(pair)).0 * 1e3));
        }
        run
    }

    pub fn mean(&self) -> f64 {
        self.times.iter().sum::<f64>() / self.times.len() as f64
    }

    /// Each path's length over the optimum, in per cent.
    pub fn excesses(&self, exact: &Self) -> Vec<f64> {
        self.lengths
            .iter()
            .zip(&exact.lengths)
            .filter_map(|(found, best)| Some(((*found)? / (*best)? - 1.0) * 100.0))
            .collect()
    }
}

/// Prints rows for one scene.
struct Rows<'a> {
    scene: &'a str,
    short: &'a Run,
    exact: &'a Run,
}

impl Rows<'_> {
    /// `held` is the MB that the library needs before any query.
    fn print(&self, query: &str, run: &Run, held: f64) {
        let (mut times, excesses) = (run.times.clone(), run.excesses(self.exact));
        times.sort_by(f64::total_cmp);
        let worst = excesses.iter().copied().reduce(f64::max);
        let excess = worst.map(|worst| {
            format!("{:.3}%, {worst:.1}%", excesses.iter().sum::<f64>() / excesses.len() as f64)
        });
        let (scene, mean, p99, found) =
            (self.scene, run.mean(), times[times.len() * 99 / 100], run.lengths.iter().flatten().count());
        let (ratio, memory) = (mean / self.short.mean(), held + run.peak);
        println!(
            "| {scene} | {query} | {mean:.1} µs | {p99:.0} µs | {ratio:.2}× | {} | {found} | {memory:.1} MB |",
            excess.unwrap_or_default()
        );
    }
}

/// Prints Clearway's rows, and returns its short and exact runs.
fn clearway_rows(
    scene: &str,
    (pairs, out_of_reach): (&[Pair], Option<Point>),
    (query, held): (Query, f64),
    path: impl Fn(Point, Point, &Query) -> std::result::Result<Path, QueryError>,
) -> [Run; 2] {
    let length = |route| {
        let path = &path;
        move |[from, to]: Pair| path(from, to, &query.route(route)).ok().map(|path| path.length())
    };
    let (short, cold) = (Run::new(pairs, length(Route::Short)), Run::single(pairs, length(Route::Exact)));
    let exact = Run { peak: cold.peak, ..Run::new(pairs, length(Route::Exact)) };
    let rows = Rows { scene, short: &short, exact: &exact };
    rows.print("Clearway `short`", &short, held);
    if let Some(goal) = out_of_reach {
        rows.print(
            "Clearway, unreachable",
            &Run::new(pairs, |[from, _]| length(Route::Short)([from, goal])),
            held,
        );
    }
    rows.print("Clearway `exact`, warm", &exact, held);
    rows.print("Clearway `exact`, warming up", &cold, held);
    [short, exact]
}

fn from_above(point: Point) -> Vec2 {
    Vec2::new(point[0] as f32, point[point.len() - 1] as f32)
}

fn polyanya_run(mesh: &polyanya::Mesh, pairs: &[Pair]) -> Run {
    Run::new(pairs, |[from, to]| mesh.path(from_above(from), from_above(to)).map(|path| path.length.into()))
}

/// Pairs of uniformly random points on the ground within some bounds, among those that `accepts` allows.
pub fn pairs([low, high]: [Point; 2], accepts: impl Fn(Point) -> bool) -> Vec<Pair> {
    let (mut random, last) = (fastrand::Rng::with_seed(1), low.len() - 1);
    let point = || {
        let [x, z] = [0, last].map(|axis| low[axis] + (high[axis] - low[axis]) * random.f64());
        if last == 1 { Point::from([x, z]) } else { Point::from([x, 0.0, z]) }
    };
    let points: Vec<Point> =
        std::iter::repeat_with(point).filter(|&point| accepts(point)).take(2 * PAIRS).collect();
    points.as_chunks().0.to_vec()
}

fn aurora_mesh() -> Result<polyanya::Mesh> {
    Ok(polyanya::PolyanyaFile::from_bytes(&std::fs::read(data("anyangle/aurora-merged.mesh")?)?)
        .try_into()?)
}

pub fn on_corridors() -> Result {
    table("Queries on baked corridors", COLUMNS);
    for (name, level, radius) in [
        ("Aurora", Level::grid("Aurora.map")?, 0.0),
        ("Aurora", Level::grid("Aurora.map")?, 2.3),
        ("Boston", Level::grid("Boston_0_1024.map")?, 0.8),
        ("city", Level::city(2048)?, 0.6),
    ] {
        let ((scene, options), label) = (level.for_clearway()?, format!("{name}, radius {radius}"));
        // Recast straightens a grid's walls by this much. A mesh is straightened by default.
        let is_grid = matches!(level.geometry, Geometry::Grid { .. });
        let options = if is_grid { options.straighten(recast::DEFAULT_ERROR.into()) } else { options };
        let ([_, held], map) = memory(|| bake(&scene, &options));
        let map = map?;
        // Recast erodes by whole cells and straightens its edges, so the points keep clear of that too.
        let roomy = Query::new().radius(radius + 3.0 * map.cell_size()).snap(0.0);
        let islands = map.islands(radius)?;
        let is_joined = |point| {
            map.path(islands[0].widest.centre, point, &Query::new().radius(radius + map.cell_size())).is_ok()
        };
        let pairs = pairs(map.bounds(), |point| map.nearest(point, &roomy).is_ok() && is_joined(point));
        let out_of_reach = islands.get(1).map(|island| island.widest.centre);
        let [short, exact] = clearway_rows(
            &label,
            (&pairs, out_of_reach),
            (Query::new().radius(radius), held),
            |from, to, query| map.path(from, to, query),
        );
        let rows = Rows { scene: &label, short: &short, exact: &exact };

        peer_rows(&rows, &pairs, recast::whole(&level, radius as f32, recast::DEFAULT_ERROR)?)?;
    }
    Ok(())
}

/// Both peers search the polygons that Recast made for this radius.
fn peer_rows(rows: &Rows, pairs: &[Pair], mesh: recast::PolyMesh) -> Result {
    let ([_, held], detour) = memory(|| Detour::new(&mesh));
    let in_space = |point: Point| {
        [point[0], if point.len() == 3 { point[1] } else { 0.0 }, point[point.len() - 1]]
            .map(|value| value as f32)
    };
    let mut detour = detour?;
    rows.print("Detour", &Run::new(pairs, |pair| detour.length(pair.map(in_space))), held);
    let ([_, held], flat) = memory(|| polygons::from_recast(mesh.polygons()));
    rows.print("polyanya", &polyanya_run(&flat?, pairs), held);
    Ok(())
}

pub fn on_a_navmesh() -> Result {
    table("Queries on an imported navmesh", COLUMNS);
    let ([_, theirs], mesh) = memory(aurora_mesh);
    let mesh = mesh?;
    let vertices: Vec<[f32; 3]> =
        mesh.layers[0].vertices.iter().map(|vertex| [vertex.coords.x, 0.0, vertex.coords.y]).collect();
    let fans = mesh.layers[0].polygons.iter().flat_map(|polygon| {
        polygon.vertices[1..].windows(2).map(|side| [polygon.vertices[0], side[0], side[1]])
    });
    let scene = Scene::mesh(&vertices, &fans.collect::<Vec<_>>())?;
    let ([_, held], navmesh) = memory(|| Navmesh::new(&scene, &NavmeshOptions::new()));
    let (navmesh, query, label) = (navmesh?, Query::new(), "aurora-merged.mesh");
    let islands = navmesh.islands(0.0)?;
    let pairs = pairs(navmesh.bounds(), |point| {
        navmesh.path(islands[0].widest.centre, point, &query.snap(0.0)).is_ok()
    });
    let out_of_reach = islands.get(1).map(|island| island.widest.centre);
    let [short, exact] = clearway_rows(label, (&pairs, out_of_reach), (query, held), |from, to, query| {
        navmesh.path(from, to, query)
    });
    let optimal = polyanya_run(&mesh, &pairs);
    Rows { scene: label, short: &short, exact: &exact }.print("polyanya", &optimal, theirs);
    // polyanya works in single precision.
    let agreed = optimal.excesses(&exact).into_iter().filter(|excess| excess.abs() < 0.001).count();
    println!("\n`exact` and polyanya agree to 0.001% on {agreed} of {PAIRS} queries.");
    Ok(())
}
