//! Seeded random plans, checked against brute force.

use clearway::{BakeOptions, Map, Path, QueryError, Route, Scene};
use fastrand::Rng;

use crate::support::brute_force::{Grid, Xy, along, distance};
use crate::support::{ROUTES, assert_near, bake, radius, seeds};

/// Halves and whole numbers meet gaps of exactly twice the radius.
const RADII: [f64; 8] = [0.0, 0.2, 0.5, std::f64::consts::FRAC_1_SQRT_2, 0.9, 1.0, 1.5, 2.3];

/// Specks, boxes and slanting lines.
fn random_grid(random: &mut Rng) -> Grid {
    let size = [random.i32(8..34), random.i32(8..34)];
    let specks = [0.0, 0.01, 0.05, 0.25][random.usize(..4)];
    let mut free: Vec<bool> = (0..size[0] * size[1]).map(|_| random.f64() >= specks).collect();
    for _ in 0..random.u32(..7) {
        let ([x, y], heading, thickness) =
            (size.map(|side| random.i32(..side).rem_euclid(side)), random.f64() * 6.3, random.i32(1..4));
        for step in 0..random.i32(1..16) {
            let [x, y] =
                [x + (f64::from(step) * heading.cos()) as i32, y + (f64::from(step) * heading.sin()) as i32];
            let cells = (x..x + thickness).flat_map(|x| (y..y + thickness).map(move |y| [x, y]));
            cells
                .filter(|cell| (0..2).all(|axis| (0..size[axis]).contains(&cell[axis])))
                .for_each(|[x, y]| free[(y * size[0] + x) as usize] = false);
        }
    }
    free[0] = true;
    Grid::new(size, free)
}

/// Calls a check with maps, radii and pairs of legal points.
pub fn for_each_query(first_seed: u64, maps: u64, mut check: impl FnMut(&Grid, &Map, f64, [Xy; 2])) {
    for seed in first_seed..first_seed + seeds(maps) {
        let random = &mut Rng::with_seed(seed);
        let grid = random_grid(random);
        let map = bake(
            &Scene::occupancy(grid.size[0] as u32, grid.size[1] as u32, grid.free.clone()).unwrap(),
            &BakeOptions::new(),
        );
        for size in RADII {
            let points = (0..200).map(|_| grid.size.map(|side| random.f64() * f64::from(side)));
            let legal: Vec<Xy> = points.filter(|&point| grid.clearance(point) > size).take(8).collect();
            for ends in legal.chunks_exact(2) {
                println!("seed {seed}, radius {size}, {ends:?}");
                check(&grid, &map, size, [ends[0], ends[1]]);
            }
        }
    }
}

#[track_caller]
fn assert_legal(grid: &Grid, path: &Path, size: f64) {
    assert!(path.points().windows(2).all(|leg| grid.admits(leg[0].into(), leg[1].into(), size)), "{path:?}");
}

#[test]
fn every_route_is_found_and_keeps_its_radius() {
    let mut outcomes = [0, 0];
    for_each_query(0, 60, |grid, map, size, [from, to]| {
        let connected = grid.connects(from, to, size);
        outcomes[usize::from(connected)] += 1;
        let queries = ROUTES.map(|route| radius(size).route(route));
        for query in queries.into_iter().chain([radius(size).preferred_clearance(1.3)]) {
            match map.path(from, to, &query) {
                Ok(path) => {
                    assert!(
                        connected
                            && path.points()[0] == from.into()
                            && path.points().last() == Some(&to.into())
                    );
                    assert_legal(grid, &path, size);
                }
                Err(error) => {
                    assert!(!connected && error == QueryError::Unreachable, "{error} with {query:?}")
                }
            }
        }
    });
    assert!(outcomes[0] > 50 && outcomes[1] > 500, "{outcomes:?}");
}

#[test]
fn exact_is_the_shortest_and_short_is_close() {
    let mut excesses = Vec::new();
    for_each_query(1000, 40, |grid, map, size, [from, to]| {
        let [Ok(short), Ok(exact), Ok(centre)] =
            ROUTES.map(|route| map.path(from, to, &radius(size).route(route)))
        else {
            return;
        };
        if size == 0.0 {
            assert_near(exact.length(), grid.shortest(from, to), 1e-9);
        }
        // Flattening arcs adds up to 0.15%.
        assert!(exact.length() <= short.length().min(centre.length()) * 1.0015 + 1e-9);
        excesses.push(short.length() / exact.length() - 1.0);
    });
    assert!(
        excesses.iter().all(|&excess| excess < 0.05)
            && excesses.iter().sum::<f64>() < 0.001 * excesses.len() as f64
    );
}

#[test]
fn points_on_corners_and_walls_have_routes() {
    for_each_query(2000, 25, |grid, map, size, ends| {
        let rounded = ends.map(|end| end.map(|value| (value * 2.0).round() / 2.0));
        let [Ok(from), Ok(to)] = rounded.map(|point| map.nearest(point, &radius(size))) else { return };
        let paths = ROUTES.map(|route| map.path(from, to, &radius(size).route(route).snap(0.0)));
        assert!(paths.iter().all(|path| path.as_ref().err() == paths[0].as_ref().err()), "{paths:?}");
        assert!(paths[0].as_ref().err().is_none_or(|error| *error == QueryError::Unreachable));
        paths.iter().flatten().for_each(|path| assert_legal(grid, path, size));
        if let [Ok(short), Ok(exact), _] = paths {
            assert!(exact.length() <= short.length() * 1.0015 + 1e-9, "{short:?} {exact:?}");
        }
    });
}

#[test]
fn corners_that_a_cell_of_a_tenth_rounds_are_still_corners() {
    for seed in 0..seeds(30) {
        let random = &mut Rng::with_seed(seed);
        let grid = random_grid(random);
        let scene = Scene::occupancy(grid.size[0] as u32, grid.size[1] as u32, grid.free.clone()).unwrap();
        let map = bake(&scene, &BakeOptions::new().cell_size(0.1));
        for _ in 0..100 {
            let [from, to] = [(); 2].map(|()| grid.size.map(|side| f64::from(random.i32(0..=side)) / 10.0));
            for route in ROUTES {
                let Ok(path) = map.path(from, to, &radius(0.0).route(route)) else { continue };
                let cells: Vec<Xy> =
                    path.points().iter().map(|point| [point[0] * 10.0, point[1] * 10.0]).collect();
                assert!(
                    cells.windows(2).all(|leg| grid.admits(leg[0], leg[1], 0.0)),
                    "seed {seed}: {path:?}"
                );
            }
        }
    }
}

#[test]
fn a_disc_that_rests_against_a_wall_is_traced_from_there() {
    for_each_query(8000, 10, |grid, map, size, [from, to]| {
        let Some(rest) = map.trace(from, to, &radius(size)).unwrap() else { return };
        for step in 0..24 {
            let (sin, cos) = (f64::from(step) * 0.27).sin_cos();
            let aim = [rest.point[0] + 9.0 * cos, rest.point[1] + 9.0 * sin];
            let end = map.trace(rest.point, aim, &radius(size)).unwrap().map_or(aim, |hit| hit.point.into());
            assert!(grid.admits(rest.point.into(), end, size), "{rest:?} to {aim:?} ends at {end:?}");
        }
    });
}

#[test]
fn snapping_finds_the_nearest_place_in_sight() {
    for_each_query(3000, 10, |grid, map, size, [point, _]| {
        let (size, limit) = (size + 0.6, 2.0);
        let found = map.nearest(point, &radius(size).snap(limit)).ok().map(Xy::from);
        assert!(found.is_none_or(|found| grid.clearance(found) > size - 1e-6
            && distance(found, point) < limit + 1e-6
            && grid.admits(point, found, 0.0)));
        let best = found.map_or(limit, |found| distance(found, point));
        let lattice = (-20..=20).flat_map(|x| {
            (-20..=20).map(move |y| [point[0] + f64::from(x) / 10.0, point[1] + f64::from(y) / 10.0])
        });
        let mut nearer = lattice.filter(|&other| distance(other, point) < best - 1e-6 && grid.is_free(other));
        assert_eq!(
            nearer.find(|&other| grid.clearance(other) >= size && grid.admits(point, other, 0.0)),
            None,
            "found {found:?}"
        );
    });
}

#[test]
fn clearance_and_traces_match() {
    for_each_query(4000, 25, |grid, map, size, [from, to]| {
        assert_near(map.clearance(from).unwrap(), grid.clearance(from), 1e-9);
        let hit = map.trace(from, to, &radius(size)).unwrap();
        assert_eq!(hit.is_none(), grid.admits(from, to, size));
        if let Some(hit) = hit {
            assert_near(grid.clearance(hit.point.into()), size, 1e-6);
            assert!(grid.admits(from, hit.point.into(), size));
            assert!(!grid.admits(from, along(from, to, (hit.distance + 0.01) / distance(from, to)), size));
            assert!(hit.normal[0] * (to[0] - from[0]) + hit.normal[1] * (to[1] - from[1]) < 0.0);
        }
    });
}

#[test]
fn partial_paths_and_random_points_stay_in_reach() {
    for_each_query(5000, 15, |grid, map, size, [from, to]| {
        let random =
            (0..12).map(|seed| Xy::from(map.random_point(from, f64::INFINITY, seed, &radius(size)).unwrap()));
        let random: Vec<Xy> = random.collect();
        assert!(
            random.iter().all(|&point| grid.clearance(point) >= size - 1e-6)
                && grid.connects(from, random[0], size)
        );
        match map.path(from, to, &radius(size).partial(true)) {
            Ok(_) => assert!(grid.connects(from, to, size)),
            Err(QueryError::Partial(path)) => {
                assert_legal(grid, &path, size);
                let gap = path.points().last().unwrap().distance(to);
                assert!(random.iter().all(|&point| distance(point, to) >= gap - 1e-6), "{path:?} {random:?}");
            }
            Err(error) => panic!("{error}"),
        }
    });
}

#[test]
fn corridors_and_waypoints_lie_in_free_space() {
    for_each_query(6000, 15, |grid, map, size, [from, to]| {
        let Ok(path) = map.path(from, to, &radius(size).route(Route::Exact).corridor(true)) else { return };
        let corridor = path.corridor().unwrap();
        assert_eq!(corridor.discs.len(), corridor.gates.len() + 1);
        assert!(corridor.gates.iter().all(|gate| gate.width >= 2.0 * size - 1e-6
            && grid.admits(gate.ends[0].into(), gate.ends[1].into(), 0.0)));
        corridor.discs.iter().for_each(|disc| {
            assert_near(disc.radius, grid.clearance(disc.centre.into()) - 0.016, 0.016 + 1e-6)
        });
        if size == 0.0 {
            let graph = map.graph();
            let nodes: Vec<_> = graph.nodes().collect();
            nodes.iter().for_each(|node| {
                assert_near(node.radius.unwrap(), grid.clearance(node.position.into()) - 0.016, 0.016 + 1e-6)
            });
            assert!(graph.edges().all(|edge| grid.admits(
                nodes[edge.from].position.into(),
                nodes[edge.to].position.into(),
                0.0
            )));
        }
    });
}

#[test]
fn islands_match_reachability() {
    for_each_query(7000, 12, |grid, map, size, [from, _]| {
        let islands = map.islands(size).unwrap();
        let reached =
            islands.iter().filter(|island| map.path(from, island.widest.centre, &radius(size)).is_ok());
        assert_eq!(reached.count(), 1);
        if size == 0.0 {
            assert_near(
                islands.iter().map(|island| island.area).sum(),
                grid.free.iter().filter(|&&free| free).count() as f64,
                1e-9,
            );
        }
        assert!(map.bottlenecks(size).unwrap().iter().all(|gate| gate.width < 2.0 * size));
    });
}
