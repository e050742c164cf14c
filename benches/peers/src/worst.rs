//! The slowest queries, beside the median.

use clearway::{Map, Point, Query, Route, bake};

use crate::Result;
use crate::measure::{least, once, table, thread_clock};
use crate::scenes::{Level, data};

const PAIRS: usize = 20_000;
/// The slowest this many are timed again, since an interruption can make any query look slow.
const RETIMED: usize = 200;

fn baked(level: &Level) -> Result<Map> {
    let (scene, options) = level.for_clearway()?;
    Ok(bake(&scene, &options)?)
}

/// Pairs of random points on the ground that snap to somewhere, in reach of each other or not.
fn pairs(map: &Map, query: &Query, count: usize) -> Vec<[Point; 2]> {
    let ([low, high], mut random) = (map.bounds(), fastrand::Rng::with_seed(1));
    let point = || {
        let [x, z] = [0, low.len() - 1].map(|axis| low[axis] + (high[axis] - low[axis]) * random.f64());
        if low.len() == 2 { Point::from([x, z]) } else { Point::from([x, 0.0, z]) }
    };
    let points = std::iter::repeat_with(point).filter(|&point| map.nearest(point, query).is_ok());
    points.take(2 * count).collect::<Vec<_>>().as_chunks().0.to_vec()
}

/// The median time of the queries that have an answer and the greatest of all, in microseconds.
fn median_and_worst(pairs: &[[Point; 2]], ask: impl Fn([Point; 2]) -> bool) -> [f64; 2] {
    let mut times: Vec<_> = pairs.iter().map(|&pair| (once(thread_clock, || ask(pair)), pair)).collect();
    times.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
    let worst =
        times.iter().take(RETIMED).map(|&(_, pair)| least(thread_clock, || ask(pair))).fold(0.0, f64::max);
    times.retain(|((_, is_answered), _)| *is_answered);
    [times.get(times.len() / 2).map_or(f64::NAN, |((time, _), _)| time * 1e3), worst * 1e3]
}

pub fn queries() -> Result {
    table("The slowest of 20,000 `short` queries", "Scene | Radius | Median | Slowest | Times the median");
    let mut names: Vec<String> = std::fs::read_dir(data("grids")?)?
        .flatten()
        .flat_map(|entry| entry.file_name().into_string())
        .collect();
    names.retain(|name| name.ends_with(".map"));
    names.sort();
    let grids = names.iter().map(|name| (name.trim_end_matches(".map"), Level::grid(name), 1.0));
    let mut random = fastrand::Rng::with_seed(1);
    let specks = Level::from_cells([512; 2], (0..512 * 512).map(|_| random.f64() > 0.01).collect());
    let others = [
        ("Aurora", Level::grid("Aurora.map"), 2.3),
        ("1% specks, 512²", Ok(specks), 4.0),
        ("city", Level::city(2048), 0.6),
    ];
    for (name, level, radius) in grids.chain(others) {
        let (map, query) = (baked(&level?)?, Query::new().radius(radius));
        let [median, worst] =
            median_and_worst(&pairs(&map, &query, PAIRS), |[from, to]| map.path(from, to, &query).is_ok());
        println!("| {name} | {radius} | {median:.0} µs | {worst:.0} µs | {:.0}× |", worst / median);
    }
    other_queries()
}

fn other_queries() -> Result {
    table("Other queries", "Query | First call | Median | Slowest");
    let (map, query) = (baked(&Level::city(2048)?)?, Query::new().radius(0.6));
    let (pairs, beyond) = (pairs(&map, &query, 500), map.bounds()[1]);
    let asks: [(&str, &dyn Fn([Point; 2]) -> bool); 4] = [
        ("`short`", &|[from, to]| map.path(from, to, &query).is_ok()),
        ("`partial`, to a goal off the map", &|[from, to]| {
            map.path(from, [to[0], 0.0, beyond[2] + 5.0], &query.partial(true)).is_err()
        }),
        ("`random_point`, with no limit", &|[from, to]| {
            map.random_point(from, f64::INFINITY, to[0].to_bits(), &query).is_ok()
        }),
        ("`centre`", &|[from, to]| map.path(from, to, &query.route(Route::Centre)).is_ok()),
    ];
    let in_street =
        pairs.iter().find(|[from, to]| map.path(*from, *to, &query).is_ok_and(|path| path.length() > 100.0));
    for (name, ask) in asks {
        let (first, _) = once(thread_clock, || in_street.map(|&pair| ask(pair)));
        let [median, worst] = median_and_worst(&pairs, ask);
        println!("| City, {name} | {first:.1} ms | {median:.0} µs | {worst:.0} µs |");
    }
    let band = (0..2048 * 2048_u32).map(|index| (index % 2048).abs_diff(index / 2048) <= 21);
    let (map, query) =
        (baked(&Level::from_cells([2048; 2], band.collect()))?, Query::new().radius(1.4).route(Route::Exact));
    let (first, _) = once(thread_clock, || map.path([20.0, 38.0], [1988.0, 2009.0], &query));
    println!("| A diagonal corridor 2,800 cells long, `exact` | {first:.1} ms | | |");
    Ok(())
}
