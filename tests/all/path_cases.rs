//! Small inputs that other navigation tools have got wrong: paths.

use clearway::{BakeOptions, Map, Path, Query, QueryError, Route};
use glam::dvec3;

use crate::support::soup::Soup;
use crate::support::{assert_near, bake_file, plan, radius};

const CELL: f64 = 0.125;

/// Checks the length and corners of both taut routes between two points on the ground.
#[track_caller]
fn assert_path(map: &Map, [from, to]: [[f64; 2]; 2], length: f64, corners: &[[f64; 2]]) {
    let lift = |[x, z]: [f64; 2]| [x, 0.0, z];
    for route in [Route::Short, Route::Exact] {
        let path = map.path(lift(from), lift(to), &Query::new().route(route)).unwrap();
        assert_near(path.length(), length, 1e-3);
        let expected: Vec<_> = [from].iter().chain(corners).chain([&to]).map(|&point| lift(point)).collect();
        assert_eq!(path.points().len(), expected.len(), "{path:?}");
        path.points()
            .iter()
            .zip(expected)
            .for_each(|(point, expected)| assert_near(point.distance(expected), 0.0, 1e-3));
    }
}

fn floors(rectangles: &[[f64; 4]]) -> Soup {
    rectangles.iter().fold(Soup::default(), |soup, &[x0, x1, z0, z1]| soup.floor([x0, x1], [z0, z1], 0.0))
}

fn last(path: &Path) -> clearway::Point {
    *path.points().last().unwrap()
}

#[test]
fn p1_through_a_shared_vertex_and_along_the_border() {
    let map = floors(&[[0., 1., 0., 1.], [1., 2., 0., 1.], [0., 1., 1., 2.], [1., 2., 1., 2.]]).bake(CELL);
    assert_path(&map, [[0.5, 0.5], [1.5, 1.5]], 2_f64.sqrt(), &[]);
    assert_path(&map, [[0.0, 0.0], [2.0, 0.0]], 2.0, &[]);
}

#[test]
fn p2_ends_on_a_diagonal_and_at_the_start() {
    let map = floors(&[[0., 2., 0., 2.]]).bake(CELL);
    assert_path(&map, [[1.5, 0.5], [1.0, 1.0]], 0.5_f64.sqrt(), &[]);
    assert_path(&map, [[0.0, 0.0], [2.0, 2.0]], 8_f64.sqrt(), &[]);
    assert_path(&map, [[0.7, 0.7], [0.7, 0.7]], 0.0, &[]);
}

#[test]
fn p3_winding_does_not_matter() {
    for every in [usize::MAX, 1, 2] {
        let map = floors(&[[0., 3., 0., 1.], [2., 3., 1., 3.]])
            .flipped(|index| (index + 1) % every == 0)
            .bake(CELL);
        assert_path(&map, [[0.5, 0.5], [2.5, 2.5]], 10_f64.sqrt(), &[[2.0, 1.0]]);
    }
}

#[test]
fn p4_and_p11_a_switchback_near_and_far_from_the_origin() {
    for shift in [0.0, 65_536.0] {
        let soup = floors(&[
            [0., 5., 0., 1.],
            [4., 5., 1., 2.],
            [0., 5., 2., 3.],
            [0., 1., 3., 4.],
            [0., 5., 4., 5.],
        ]);
        let map = soup.map_points(|point| point + dvec3(shift, 0.0, shift)).bake(CELL);
        let moved = |point: [f64; 2]| point.map(|value| value + shift);
        assert_path(
            &map,
            [[0.5, 0.5], [4.5, 4.5]].map(moved),
            12.23335,
            &[[4., 1.], [4., 2.], [1., 3.], [1., 4.]].map(moved),
        );
    }
}

#[test]
fn p5_triangle_sizes_do_not_choose_the_side() {
    for [fine, coarse] in [[[0.0, 4.0], [7.0, 10.0]], [[7.0, 10.0], [0.0, 4.0]]] {
        let strips =
            (0..40).map(|strip| [f64::from(strip) / 2.0, f64::from(strip + 1) / 2.0, fine[0], fine[1]]);
        let rectangles: Vec<_> =
            strips.chain([[0., 20., coarse[0], coarse[1]], [0., 9., 4., 7.], [11., 20., 4., 7.]]).collect();
        assert_path(
            &floors(&rectangles).bake(CELL),
            [[1.0, 5.0], [19.0, 5.0]],
            18.12452,
            &[[9.0, 4.0], [11.0, 4.0]],
        );
    }
}

/// A bake closes any crack narrower than a cell, so the gap of 0.01 needs cells smaller than that.
#[test]
fn p6_seams_close_and_gaps_stay() {
    for ([left, right], cell, islands) in
        [([1.00004, 1.00006], CELL, 1), ([0.99999, 1.00001], CELL, 1), ([1.0, 1.01], 0.004, 2)]
    {
        assert_eq!(
            floors(&[[0., left, 0., 1.], [right, 2., 0., 1.]]).bake(cell).islands(0.0).unwrap().len(),
            islands
        );
    }
}

#[test]
fn p7_a_t_junction_is_no_wall() {
    assert_path(
        &floors(&[[0., 2., 0., 2.], [2., 4., 0., 1.], [2., 4., 1., 2.]]).bake(CELL),
        [[1.0, 0.5], [3.0, 0.5]],
        2.0,
        &[],
    );
}

#[test]
fn p8_copies_and_flat_faces_change_no_path() {
    let mut soup = floors(&[[0., 2., 0., 2.]]);
    soup.0.extend([soup.0[0], [dvec3(0.0, 0.0, 1.0), dvec3(1.0, 0.0, 1.0), dvec3(2.0, 0.0, 1.0)]]);
    assert_path(&soup.bake(CELL), [[0.5, 0.5], [0.5, 1.5]], 1.0, &[]);
}

#[test]
fn p9_stacked_floors_stay_apart() {
    let map = floors(&[[0., 4., 0., 4.]]).floor([0.0, 4.0], [0.0, 4.0], 3.0).bake(CELL);
    let (below, above, query) = ([2.0, 0.1, 2.0], [2.0, 3.1, 2.0], Query::new());
    assert_near(map.nearest(below, &query).unwrap()[1], 0.0, 1e-9);
    assert_near(map.nearest(above, &query).unwrap()[1], 3.0, 1e-9);
    assert_eq!(map.path(below, above, &query), Err(QueryError::Unreachable));
    assert_eq!(*map.trace(below, above, &query).unwrap().unwrap().normal, [0.0, -1.0, 0.0]);
    // Over a step under the ceiling is nearer the upper floor, but on the lower one's side of it.
    assert_near(map.nearest([2.0, 2.55, 2.0], &query.snap(5.0)).unwrap()[1], 0.0, 1e-9);
    assert_eq!(map.nearest([2.0, 2.55, 2.0], &query.snap(1.0)), Err(QueryError::StartOffMap));
}

#[test]
fn p10_a_path_follows_a_ridge() {
    let soup = floors(&[[0., 2., 0., 1.], [6., 8., 0., 1.]]).ramp([2.0, 4.0], [0.0, 1.0], [0.0, 1.0]).ramp(
        [4.0, 6.0],
        [0.0, 1.0],
        [1.0, 0.0],
    );
    let path = soup.bake(0.1).path([1.0, 0.0, 0.5], [7.0, 0.0, 0.5], &Query::new()).unwrap();
    assert_near(path.length(), 6.47214, 0.1);
    assert_eq!(path.points().len(), 5, "{path:?}");
}

#[test]
fn p11_a_ros_map_far_from_the_origin() {
    let folder = tempfile::tempdir().unwrap();
    let is_wall = |x: u32, y: u32| (y / 20 == 1 && x < 80) || (y / 20 == 3 && x >= 20);
    let pixels = (0..100 * 100).map(|index| if is_wall(index % 100, 99 - index / 100) { 0 } else { 254 });
    std::fs::write(
        folder.path().join("map.pgm"),
        b"P5 100 100 255\n".iter().copied().chain(pixels).collect::<Vec<u8>>(),
    )
    .unwrap();
    let yaml = "image: map.pgm\nresolution: 0.05\norigin: [500000, 4000000, 0]\nfree_thresh: 0.196\noccupied_thresh: 0.65\n";
    std::fs::write(folder.path().join("map.yaml"), yaml).unwrap();
    let map = bake_file(&folder.path().join("map.yaml"), &BakeOptions::new());
    let expected = [[0.5, 0.5], [4., 1.], [4., 2.], [1., 3.], [1., 4.], [4.5, 4.5]]
        .map(|[x, y]| [x + 500_000.0, y + 4_000_000.0]);
    let path = map.path(expected[0], expected[5], &Query::new()).unwrap();
    assert_near(path.length(), 12.23335, 1e-5);
    path.points()
        .iter()
        .zip(expected)
        .for_each(|(point, expected)| assert_near(point.distance(expected), 0.0, 1e-6));
}

#[test]
fn p12_an_island_in_a_ring_and_a_trace_through_a_hub() {
    let map = plan([9.0, 9.0], 1.0, |x, y| !(1.0..3.0).contains(&(x - 4.5).abs().max((y - 4.5).abs())));
    assert_eq!(map.path([0.5, 0.5], [4.5, 4.5], &Query::new()), Err(QueryError::Unreachable));
    let rim = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0], [0.0, 0.0]].map(|[x, z]| dvec3(x, 0.0, z));
    let fan = Soup(rim.windows(2).map(|side| [dvec3(1.0, 0.0, 1.0), side[0], side[1]]).collect());
    assert_eq!(fan.bake(CELL).trace([0.5, 0.0, 0.5], [1.5, 0.0, 1.5], &Query::new()), Ok(None));
}

#[test]
fn p13_a_partial_path_is_asked_for_and_says_so() {
    let (map, from, to) =
        (floors(&[[0., 1., 0., 1.], [3., 4., 0., 1.]]).bake(CELL), [0.5, 0.0, 0.5], [3.5, 0.0, 0.5]);
    assert_eq!(map.path(from, to, &Query::new()), Err(QueryError::Unreachable));
    for (to, size) in [(to, 0.0), (to, 0.25), ([90.0, 0.0, 0.5], 0.0)] {
        let Err(QueryError::Partial(path)) = map.path(from, to, &radius(size).partial(true)) else {
            panic!("not partial")
        };
        assert_near(last(&path).distance([1.0 - size, 0.0, 0.5]), 0.0, 1e-3);
    }
}

#[test]
fn p14_random_points_stay_near_and_repeat() {
    let (map, centre) = (floors(&[[0., 100., 0., 100.]]).bake(0.5), [50.0, 0.0, 50.0]);
    let points = || {
        (0..1000).map(|seed| map.random_point(centre, 1.0, seed, &Query::new()).unwrap()).collect::<Vec<_>>()
    };
    assert!(points().iter().all(|point| point.distance(centre) <= 1.0));
    assert_eq!(points(), points());
    assert_near(points().iter().filter(|point| point.distance(centre) < 0.5).count() as f64, 250.0, 50.0);
    assert_near(points().iter().filter(|point| point[0] < 50.0).count() as f64, 500.0, 60.0);
}

#[test]
fn p15_a_start_beside_a_thin_wall_stays_on_its_side() {
    for (cell, side) in [(0.25, 1.0), (0.25, -1.0), (0.05, 1.0)] {
        let map = floors(&[[-3., 3., 0., 4.]]).wall([0.0, 0.0], [0.0, 4.0], [0.0, 3.0]).bake(cell);
        let (from, to) = ([0.1 * side, 0.0, 2.0], [2.0 * side, 0.0, 2.0]);
        assert_near(
            map.path(from, to, &radius(0.3)).unwrap().points()[0][0] * side,
            0.3 + cell / 2.0,
            cell / 2.0 + 1e-9,
        );
        assert_eq!(map.path(from, to, &radius(0.3).snap(0.1)), Err(QueryError::StartOffMap));
    }
}

#[test]
fn preferred_clearance_is_kept_where_there_is_room() {
    // A wall with a door 2 wide, and then a pillar in the open.
    let map = plan([40.0, 20.0], 0.25, |x, y| {
        !((10.0..11.0).contains(&x) && (y - 10.0).abs() > 1.0) && (x - 25.0).abs().max((y - 10.2).abs()) > 1.0
    });
    let least_beyond = |query: Query, least_x: f64| {
        let path = map.path([3.0, 4.0], [35.0, 10.0], &query).unwrap();
        let samples = path.points().windows(2).flat_map(|leg| {
            (0..50).map(|step| {
                crate::support::brute_force::along(leg[0].into(), leg[1].into(), f64::from(step) / 50.0)
            })
        });
        samples
            .filter(|point| point[0] > least_x)
            .map(|point| map.clearance(point).unwrap())
            .fold(f64::INFINITY, f64::min)
    };
    assert_near(least_beyond(radius(0.5), 18.0), 0.5, 0.01);
    assert_near(least_beyond(radius(0.5).preferred_clearance(1.5), 18.0), 2.0, 0.01);
    assert!(least_beyond(radius(0.5).preferred_clearance(1.5), 0.0) > 0.9);
    assert!(
        least_beyond(radius(0.5).route(Route::Centre), 18.0) > 3.0
            && least_beyond(radius(0.5).route(Route::Centre), 0.0) > 0.9
    );
}

#[test]
fn a_batch_gives_the_same_answers_in_order() {
    let map = plan([30.0, 30.0], 1.0, |x, y| x % 6.0 > 1.0 || y % 6.0 > 2.0);
    let queries: Vec<_> = (0..200)
        .map(|index| {
            ([3.5, 3.5], [f64::from(index) * 0.17, 21.0], radius(f64::from(index % 4)).route(Route::Exact))
        })
        .collect();
    assert_eq!(
        map.paths(&queries),
        queries.iter().map(|(from, to, query)| map.path(*from, *to, query)).collect::<Vec<_>>()
    );
}

#[test]
fn malformed_and_extreme_queries_get_errors() {
    let (map, here) = (plan([4.0, 4.0], 1.0, |_, _| true), [1.0, 1.0]);
    for query in [
        radius(-1.0),
        radius(f64::NAN),
        radius(0.0).snap(f64::INFINITY),
        radius(0.0).preferred_clearance(-1.0),
    ] {
        assert!(matches!(map.path(here, here, &query), Err(QueryError::Invalid(_))));
    }
    assert!(matches!(map.path([f64::NAN, 0.0], here, &Query::new()), Err(QueryError::Invalid(_))));
    assert!(matches!(map.path(here, [1.0, 0.0, 1.0], &Query::new()), Err(QueryError::Invalid(_))));
    assert_eq!(map.path(here, [1e300, -1e300], &Query::new()), Err(QueryError::GoalOffMap));
    assert_eq!(map.path(here, here, &radius(1e300).snap(1e300)), Err(QueryError::StartOffMap));
    assert_near(map.trace(here, [1e300, 1.0], &Query::new()).unwrap().unwrap().distance, 3.0, 1e-6);
}

#[test]
fn a_point_on_the_face_of_a_wall_does_not_snap_through_it() {
    let map = crate::support::plan([9.0, 6.0], 1.0, |x, _| x.floor() != 1.0);
    assert_eq!(map.nearest([1.0, 2.5], &radius(1.0)), Err(QueryError::StartOffMap));
    assert_eq!(map.nearest([1.1, 2.5], &radius(1.0)), Err(QueryError::StartOffMap));
    assert_eq!(map.nearest([1.9, 2.5], &radius(1.0)), Ok([3.0, 2.5].into()));
}

#[test]
fn a_goal_where_two_cells_meet_at_a_corner_is_reached_from_both_and_joins_neither() {
    let map = crate::support::plan([2.0, 2.0], 1.0, |x, y| x == y);
    for (from, other) in [([0.5, 0.5], [1.5, 1.5]), ([1.5, 1.5], [0.5, 0.5])] {
        let path = map.path(from, [1.0, 1.0], &radius(0.0)).unwrap();
        assert_near(path.length(), 0.5_f64.sqrt(), 1e-3);
        let hit = map.trace(from, other, &radius(0.0)).unwrap().unwrap();
        // Saving a point to a file must not decide its side.
        for end in [path.points()[1], hit.point] {
            let saved = [end[0], end[1]].map(|value| (value * 1e6).round() / 1e6);
            assert_eq!(map.path(saved, other, &radius(0.0)), Err(QueryError::Unreachable));
        }
    }
}
