//! Turned houses whose gates, walls and query ends all line up, so that only rounding tells sides apart.

use clearway::{AreaPlan, Areas, QueryError, Route};
use glam::{DVec2, dvec2};
use petgraph::unionfind::UnionFind;

use crate::navmesh::from_above;
use crate::support::quilt::Quilt;
use crate::support::{assert_near, radius, seeds};

const ROOMS: usize = 3;
const SIDE: usize = 4;

/// Square rooms with doors at whole positions, and which rooms those join.
fn house(random: &mut fastrand::Rng, turn: DVec2, is_rounded: bool) -> (Quilt, Areas, UnionFind<usize>) {
    let saved = |point: DVec2| (if is_rounded { (point * 4e6).round() / 4e6 } else { point }).to_array();
    let (mut plan, mut joined) = (AreaPlan::new(), UnionFind::new(ROOMS * ROOMS));
    let mut quilt = Quilt { patches: Vec::new(), walls: Vec::new() };
    for room in 0..ROOMS * ROOMS {
        let [x, y] = [room % ROOMS, room / ROOMS];
        let quad = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]]
            .map(|[x, y]| turn.rotate(dvec2(x as f64, y as f64) * SIDE as f64));
        plan.add_area(&room.to_string(), &quad.map(saved));
        quilt.patches.push(([x, y], quad));
        quilt.walls.extend(
            [(y == 0, [quad[0], quad[1]]), (x == 0, [quad[3], quad[0]])]
                .iter()
                .filter(|it| it.0)
                .map(|it| it.1),
        );
        for (is_inner, other, [a, b]) in
            [(x + 1 < ROOMS, room + 1, [quad[1], quad[2]]), (y + 1 < ROOMS, room + ROOMS, [quad[2], quad[3]])]
        {
            if !is_inner || (room > 0 && random.f64() < 0.25) {
                quilt.walls.push([a, b]);
                continue;
            }
            let first = random.usize(..SIDE);
            let door = [first, random.usize(first + 1..=SIDE)].map(|at| a.lerp(b, at as f64 / SIDE as f64));
            plan.add_gate([&room.to_string(), &other.to_string()], door.map(saved));
            quilt
                .walls
                .extend([[a, door[0]], [door[1], b]].into_iter().filter(|[a, b]| a.distance(*b) > 0.5));
            joined.union(room, other);
        }
    }
    (quilt, Areas::new(&plan).unwrap(), joined)
}

#[test]
fn ends_on_gates_and_against_posts_get_legal_paths() {
    let mut found = 0;
    for seed in 0..seeds(100) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let turn = DVec2::from_angle(random.f64() * 6.0);
        let (quilt, areas, joined) = house(random, turn, seed % 2 == 1);
        for size in [0.25, 0.125, if seed % 2 == 1 { 0.4 } else { 0.5 }].repeat(40) {
            let mut number = || {
                (random.usize(..=ROOMS * 2) * SIDE / 2) as f64
                    + f64::from(random.i8(-2..=2)) * size * f64::from(random.u8(..3))
            };
            let [from, to] = [(); 2].map(|()| turn.rotate(dvec2(number(), number())));
            // Ends that miss by a little are snapped onto the very edge of where the agent fits.
            let noise = [0.0, 0.0, 1e-10, 1e-8, 1e-6, 1e-4][random.usize(..6)];
            let [from, to] = [from, to].map(|end| end + DVec2::from_angle(random.f64() * 7.0) * noise);
            let room = |end: DVec2| quilt.patch_at(end).filter(|_| quilt.clearance([end; 2]) > size - 1e-3);
            let Some((first, last)) = room(from).zip(room(to)) else { continue };
            for route in [Route::Exact, Route::Short, Route::Centre, Route::Direct] {
                let answer = areas.path(from.to_array(), to.to_array(), &radius(size).route(route));
                let expected = (!joined.equiv(first, last)).then_some(&QueryError::Unreachable);
                assert_eq!(
                    answer.as_ref().err(),
                    expected,
                    "seed {seed}: {from} to {to} at {size} by {route:?}"
                );
                if let Ok(path) = answer {
                    quilt.assert_walkable(&from_above(&path), size);
                    found += 1;
                }
            }
        }
    }
    assert!(found > 3000, "{found} found");
}

/// A whole position in a turned house, which is often on a wall, a post or a gate, or all but.
fn on_lattice(random: &mut fastrand::Rng, turn: DVec2) -> DVec2 {
    let [x, y] = [(); 2].map(|()| random.usize(..=ROOMS * SIDE) as f64);
    let noise = [0.0, 1e-14, 1e-12, 1e-10, 5e-10, 1e-9, 1e-8, 1e-7][random.usize(..8)];
    turn.rotate(dvec2(x, y)) + DVec2::from_angle(random.f64() * 7.0) * noise
}

#[test]
fn a_point_that_ends_on_a_wall_goes_as_a_small_disc_beside_it_would() {
    for seed in 0..seeds(40) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let turn = DVec2::from_angle(random.f64() * 6.0);
        let (quilt, areas, _) = house(random, turn, false);
        for _ in 0..40 {
            let [from, to] = [(); 2].map(|()| on_lattice(random, turn));
            let beside = |end: DVec2| {
                [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
                    .map(|corner| (end + turn.rotate(corner.into()) * 1e-3).to_array())
            };
            let by_disc = |from| {
                beside(to)
                    .map(|to| areas.path(from, to, &radius(1e-4).route(Route::Exact)).map(|it| it.length()))
            };
            let lengths = beside(from).map(by_disc);
            for route in [Route::Exact, Route::Short, Route::Centre, Route::Direct] {
                let case = format!("seed {seed}: {from} to {to} by {route:?}");
                let Ok(path) = areas.path(from.to_array(), to.to_array(), &radius(0.0).route(route)) else {
                    assert!(lengths.as_flattened().contains(&Err(QueryError::Unreachable)), "{case}");
                    continue;
                };
                let line = from_above(&path);
                let is_as_long = |length: &f64| {
                    path.length() > length - 0.01 && (route != Route::Exact || path.length() < length + 0.01)
                };
                assert!(lengths.iter().flatten().flatten().any(is_as_long), "{case}: {line:?} {lengths:?}");
                assert!(
                    line.len() == 2 || line.windows(2).all(|leg| leg[0].distance(leg[1]) > 1e-11),
                    "{case}"
                );
                assert!(!line.windows(2).any(|leg| quilt.cuts_a_wall([leg[0], leg[1]])), "{case}: {line:?}");
            }
        }
    }
}

#[test]
fn a_point_that_stops_at_a_wall_is_still_on_its_own_side() {
    let mut stops = 0;
    for seed in 0..seeds(40) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let turn = DVec2::from_angle(random.f64() * 6.0);
        let (quilt, areas, _) = house(random, turn, false);
        for _ in 0..40 {
            let from = quilt.point(random, 0.01).unwrap().to_array();
            let (to, query) =
                (on_lattice(random, turn).to_array(), radius(0.0).route(Route::Exact).partial(true));
            if let Some(hit) = areas.trace(from, to, &query).unwrap() {
                assert_near(areas.path(hit.point, from, &query).unwrap().length(), hit.distance, 1e-3);
                stops += 1;
            }
            let (Ok(there) | Err(QueryError::Partial(there))) = areas.path(from, to, &query) else {
                panic!("seed {seed}")
            };
            let back = areas.path(*there.points().last().unwrap(), from, &query).unwrap();
            assert!((back.length() - there.length()).abs() < 1e-3, "seed {seed}: {to:?} {there:?} {back:?}");
        }
    }
    assert!(stops > 500, "{stops} stops");
}

#[test]
fn a_direct_route_rounds_the_tip_of_a_closed_gate_in_a_scene_saved_to_four_places() {
    let mut plan = AreaPlan::new();
    plan.add_area(
        "hall",
        &[[458.8742, 222.3385], [433.7658, 319.1351], [46.5797, 218.7015], [71.6881, 121.9049]],
    )
    .add_area(
        "east",
        &[
            [433.7658, 319.1351],
            [336.9693, 294.0267],
            [286.7525, 487.6197],
            [480.3456, 537.8365],
            [505.454, 441.04],
            [408.6574, 415.9316],
        ],
    )
    .add_area(
        "west",
        &[
            [286.7525, 487.6197],
            [336.9693, 294.0267],
            [-50.2168, 193.5931],
            [-125.542, 483.9826],
            [358.4406, 609.5247],
            [383.549, 512.7281],
        ],
    );
    let mut areas = Areas::new(&plan).unwrap();
    areas.set_open("east-west", false).unwrap();
    let path =
        areas.path([398.2083, 319.7787], [84.7123, 506.0949], &radius(30.0).route(Route::Direct)).unwrap();
    assert_eq!(path.gates(), ["hall-east", "hall-west"]);
    let tip = dvec2(336.9693, 294.0267);
    assert!(from_above(&path).iter().all(|point| point.distance(tip) > 30.0 - 1e-6));
}
