//! Inputs that once took seconds or gigabytes. The benchmarks time them, and these check their answers.

use clearway::{
    AreaPlan, Areas, Backend, BakeOptions, Map, Navmesh, NavmeshOptions, QueryError, Route, Scene,
};

use crate::support::soup::Soup;
use crate::support::{assert_near, radius};

fn on_cpu([columns, rows]: [u32; 2], mut is_free: impl FnMut(u32, u32) -> bool) -> clearway::Result<Map> {
    let free = (0..columns * rows).map(|index| is_free(index % columns, index / columns)).collect();
    clearway::bake(&Scene::occupancy(columns, rows, free)?, &BakeOptions::new().backend(Backend::Cpu))
}

#[test]
fn s1_s2_wide_agents_among_specks_get_legal_short_paths() {
    let mut random = fastrand::Rng::with_seed(1);
    let map = on_cpu([300, 300], |_, _| random.f64() > 0.008).unwrap();
    let (query, home) = (radius(4.0), map.islands(4.0).unwrap()[0].widest.centre);
    let mut excesses = Vec::new();
    for seed in 0..1500 {
        let [from, to] =
            [seed, seed + 5000].map(|seed| map.random_point(home, f64::INFINITY, seed, &query).unwrap());
        let [short, exact] =
            [Route::Short, Route::Exact].map(|route| map.path(from, to, &query.route(route)).unwrap());
        assert!(
            short.points().windows(2).all(|leg| map.trace(leg[0], leg[1], &radius(3.9999)) == Ok(None)),
            "seed {seed}"
        );
        excesses.push(short.length() / exact.length() - 1.0);
    }
    assert!(excesses.iter().sum::<f64>() < 0.01 * 1500.0 && excesses.iter().all(|&excess| excess < 0.3));
}

#[test]
fn s3_an_exact_path_along_a_long_staircase() {
    let map = on_cpu([2048, 2048], |x, y| x.abs_diff(y) <= 21).unwrap();
    let path = map.path([20.0, 38.0], [1988.0, 2009.0], &radius(1.4).route(Route::Exact)).unwrap();
    assert_near(path.length(), 2785.0, 2.0);
}

#[test]
fn s4_partial_paths_and_random_points_keep_to_the_part_in_reach() {
    let map =
        on_cpu([400, 200], |x, y| if x == 200 { y == 100 } else { x % 10 != 5 || y % 10 != 5 }).unwrap();
    let query = radius(0.6).partial(true);
    let Err(QueryError::Partial(path)) = map.path([2.0, 2.0], [300.0, 40.0], &query) else { panic!() };
    assert!(path.points().last().unwrap().distance([199.4, 40.0]) < 1e-6);
    let xs: Vec<f64> =
        (0..2000).map(|seed| map.random_point([2.0, 2.0], f64::INFINITY, seed, &query).unwrap()[0]).collect();
    assert!(xs.iter().all(|&x| x < 200.0));
    assert_near(xs.iter().sum::<f64>() / 2000.0, 100.0, 4.0);
}

#[test]
fn s5_every_storey_of_a_tower_is_its_own_floor() {
    let storey = |soup: Soup, storey: u32| {
        let (y, x) = (f64::from(storey) * 3.0, 0.5 + f64::from(storey % 7) * 0.4);
        soup.floor([0.0, 4.0], [0.0, 4.0], y).wall([x, 1.0], [x + 0.3, 3.0], [y, y + 2.9])
    };
    let islands = (0..200).fold(Soup::default(), storey).bake(0.25).islands(0.3).unwrap();
    assert!(
        islands.len() == 200
            && islands.iter().all(|island| island.heights[0] == island.heights[1] && island.area > 14.0)
    );
}

#[test]
fn s6_thousands_of_turned_planks_are_one_floor() {
    let (width, half) = (100.0 / 2000.0, 0.5_f64.sqrt());
    let plank = |soup: Soup, index: u32| {
        soup.floor([index, index + 1].map(|side| f64::from(side) * width), [0.0, 100.0], 0.0)
    };
    let planks = (0..2000).fold(Soup::default(), plank).turned(std::f64::consts::FRAC_PI_4);
    let navmesh = Navmesh::new(&planks.scene(), &NavmeshOptions::new()).unwrap();
    let [from, to] = [[1.0, 10.0], [99.0, 90.0]].map(|[x, z]| [(x + z) * half, 0.0, (z - x) * half]);
    assert_near(navmesh.path(from, to, &radius(0.5)).unwrap().length(), 98_f64.hypot(80.0), 1e-3);
}

#[test]
fn s8_short_paths_across_a_plaza_of_holes_are_nearly_exact() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut hole = |index: u32| {
        let centre = [index % 20, index / 20].map(|at| f64::from(10 * at + 3) + 4.0 * random.f64());
        let turns = (0..12).map(|corner| f64::from(corner) * std::f64::consts::TAU / 12.0);
        Vec::from_iter(turns.map(|turn| [centre[0] + 2.0 * turn.cos(), centre[1] + 2.0 * turn.sin()]))
    };
    let holes = Vec::from_iter((0..400).map(&mut hole));
    let holes = Vec::from_iter(holes.iter().map(Vec::as_slice));
    let outline = [[0.0, 0.0], [200.0, 0.0], [200.0, 200.0], [0.0, 200.0]];
    let plaza = Areas::new(AreaPlan::new().add_area_with_holes("plaza", &outline, &holes)).unwrap();
    for _ in 0..50 {
        let [from, to] = [(); 2].map(|()| [(); 2].map(|()| f64::from(10 * random.u32(1..20))));
        let [short, exact] = [Route::Short, Route::Exact]
            .map(|route| plaza.path(from, to, &radius(0.3).route(route)).unwrap());
        assert!(
            short.points().windows(2).all(|leg| plaza.trace(leg[0], leg[1], &radius(0.2999)) == Ok(None))
        );
        assert_near(short.length(), exact.length(), 0.05 * exact.length() + 1e-9);
    }
}

#[test]
fn s7_a_long_room_is_two_triangles_either_way_round() {
    for size in [[32_767, 4], [4, 32_767]] {
        assert_eq!(on_cpu(size, |_, _| true).unwrap().debug_mesh().triangles.len(), 6);
    }
}

#[test]
fn s9_too_many_corners_are_refused_by_a_stated_limit() {
    for (side, limit) in [(2100, "8000000"), (4200, "33554432")] {
        assert!(on_cpu([side; 2], |x, y| (x + y) % 2 == 0).unwrap_err().to_string().contains(limit));
    }
}
