//! Small inputs that other navigation tools have got wrong, as a navmesh and as areas.

use clearway::{AreaPlan, Areas, FlawKind, Navmesh, NavmeshOptions, Path, Point, Query, QueryError, Route};
use glam::dvec3;

use crate::navmesh::{import, lift};
use crate::support::soup::Soup;
use crate::support::{assert_near, radius};

type Polygon = Vec<[f64; 2]>;

/// Convex polygons, each of them an area and some faces.
struct Both(Navmesh, Areas);

fn rectangles(rectangles: &[[f64; 4]]) -> Vec<Polygon> {
    rectangles.iter().map(|&[x0, x1, y0, y1]| vec![[x0, y0], [x1, y0], [x1, y1], [x0, y1]]).collect()
}

fn soup(polygons: &[Polygon]) -> Soup {
    let fan = |polygon: &Polygon| {
        polygon[1..]
            .windows(2)
            .map(|side| [polygon[0], side[0], side[1]].map(|point| lift(point).into()))
            .collect::<Vec<_>>()
    };
    Soup(polygons.iter().flat_map(fan).collect())
}

impl Both {
    fn new(polygons: &[Polygon]) -> Self {
        let mut plan = AreaPlan::new();
        for (id, polygon) in polygons.iter().enumerate() {
            plan.add_area(&id.to_string(), polygon);
        }
        Self(import(&soup(polygons), &NavmeshOptions::new()), Areas::new(&plan).unwrap())
    }

    fn paths(&self, from: [f64; 2], to: [f64; 2], query: &Query) -> [Result<Path, QueryError>; 2] {
        [self.0.path(lift(from), lift(to), query), self.1.path(from, to, query)]
    }

    /// Checks the length and corners of both taut routes, both ways.
    #[track_caller]
    fn assert_path(&self, points: &[[f64; 2]], length: f64) {
        let backwards: Polygon = points.iter().rev().copied().collect();
        for (route, points) in
            [Route::Short, Route::Exact].into_iter().flat_map(|route| [(route, points), (route, &backwards)])
        {
            for path in self
                .paths(points[0], points[points.len() - 1], &Query::new().route(route))
                .map(Result::unwrap)
            {
                assert_near(path.length(), length, 1e-5);
                assert_eq!(path.points().iter().copied().map(plan).collect::<Polygon>(), points);
            }
        }
    }
}

fn plan(point: Point) -> [f64; 2] {
    [point[0], point[point.len() - 1]]
}

#[test]
fn p1_through_a_shared_vertex_and_along_the_border() {
    let both =
        Both::new(&rectangles(&[[0., 1., 0., 1.], [1., 2., 0., 1.], [0., 1., 1., 2.], [1., 2., 1., 2.]]));
    both.assert_path(&[[0.5, 0.5], [1.5, 1.5]], 2_f64.sqrt());
    both.assert_path(&[[0.0, 0.0], [2.0, 0.0]], 2.0);
}

#[test]
fn p2_ends_on_a_diagonal_and_at_the_start() {
    let both = Both::new(&[vec![[0., 0.], [2., 0.], [2., 2.]], vec![[0., 0.], [2., 2.], [0., 2.]]]);
    both.assert_path(&[[1.5, 0.5], [1.0, 1.0]], 0.5_f64.sqrt());
    both.assert_path(&[[0.0, 0.0], [2.0, 2.0]], 8_f64.sqrt());
    both.assert_path(&[[0.7, 0.7], [0.7, 0.7]], 0.0);
}

#[test]
fn p3_winding_does_not_matter() {
    for flipped in 0..3 {
        let mut polygons = rectangles(&[[0., 3., 0., 1.], [2., 3., 1., 3.]]);
        polygons[..flipped].iter_mut().for_each(|polygon| polygon.reverse());
        Both::new(&polygons).assert_path(&[[0.5, 0.5], [2.0, 1.0], [2.5, 2.5]], 10_f64.sqrt());
    }
}

#[test]
fn p4_and_p11_a_switchback_near_and_far_from_the_origin() {
    for shift in [0.0, 65_536.0] {
        let boxes =
            [[0., 5., 0., 1.], [4., 5., 1., 2.], [0., 5., 2., 3.], [0., 1., 3., 4.], [0., 5., 4., 5.]];
        let points = [[0.5, 0.5], [4., 1.], [4., 2.], [1., 3.], [1., 4.], [4.5, 4.5]];
        Both::new(&rectangles(&boxes.map(|sides| sides.map(|side| side + shift))))
            .assert_path(&points.map(|point| point.map(|value| value + shift)), 12.23335);
    }
}

#[test]
fn p5_triangle_sizes_do_not_choose_the_side() {
    for [fine, coarse] in [[[0.0, 4.0], [7.0, 10.0]], [[7.0, 10.0], [0.0, 4.0]]] {
        let strips =
            (0..40).map(|strip| [f64::from(strip) / 2.0, f64::from(strip + 1) / 2.0, fine[0], fine[1]]);
        let boxes: Vec<_> =
            strips.chain([[0., 20., coarse[0], coarse[1]], [0., 9., 4., 7.], [11., 20., 4., 7.]]).collect();
        Both::new(&rectangles(&boxes))
            .assert_path(&[[1.0, 5.0], [9.0, 4.0], [11.0, 4.0], [19.0, 5.0]], 18.12452);
    }
}

#[test]
fn p6_seams_close_and_gaps_stay() {
    for ([left, right], islands) in [([1.00004, 1.00006], 1), ([0.99999, 1.00001], 1), ([1.0, 1.01], 2)] {
        let navmesh = import(
            &soup(&rectangles(&[[0., left, 0., 1.], [right, 2., 0., 1.]])),
            &NavmeshOptions::new().weld(0.0001),
        );
        assert_eq!(navmesh.islands(0.0).unwrap().len(), islands);
    }
}

#[test]
fn p7_a_t_junction_is_no_wall() {
    let both = Both::new(&rectangles(&[[0., 2., 0., 2.], [2., 4., 0., 1.], [2., 4., 1., 2.]]));
    both.assert_path(&[[1.0, 0.5], [3.0, 0.5]], 2.0);
    assert_eq!(both.0.report().unwrap().t_junctions, 1);
}

#[test]
fn p8_copies_and_flat_faces_are_counted_and_change_no_path() {
    let mut soup = soup(&rectangles(&[[0., 2., 0., 2.]]));
    soup.0.extend([soup.0[0], [dvec3(0.0, 0.0, 1.0), dvec3(1.0, 0.0, 1.0), dvec3(2.0, 0.0, 1.0)]]);
    let navmesh = import(&soup, &NavmeshOptions::new());
    assert_near(
        navmesh.path([1.5, 0.0, 0.5], [0.5, 0.0, 1.5], &Query::new()).unwrap().length(),
        2_f64.sqrt(),
        1e-9,
    );
    let flaws = &navmesh.report().unwrap().flaws;
    assert_eq!(
        flaws.iter().map(|flaw| (flaw.kind, flaw.triangle)).collect::<Vec<_>>(),
        [(FlawKind::Degenerate, 3), (FlawKind::Duplicate, 2)]
    );
    assert_eq!(*flaws[0].position, [1.0, 0.0, 1.0]);
}

#[test]
fn p9_stacked_floors_stay_apart() {
    let floors = Soup::default().floor([0.0, 4.0], [0.0, 4.0], 0.0).floor([0.0, 4.0], [0.0, 4.0], 3.0);
    let (navmesh, below, above, query) =
        (import(&floors, &NavmeshOptions::new()), [2.0, 0.1, 2.0], [2.0, 3.1, 2.0], Query::new());
    assert_eq!([below, above].map(|point| navmesh.nearest(point, &query).unwrap()[1]), [0.0, 3.0]);
    assert_eq!(navmesh.path(below, above, &query), Err(QueryError::Unreachable));
    assert_eq!(*navmesh.trace(below, above, &query).unwrap().unwrap().normal, [0.0, -1.0, 0.0]);
}

#[test]
fn p10_a_path_follows_a_ridge() {
    let ridge = soup(&rectangles(&[[0., 2., 0., 1.], [6., 8., 0., 1.]]))
        .ramp([2.0, 4.0], [0.0, 1.0], [0.0, 1.0])
        .ramp([4.0, 6.0], [0.0, 1.0], [1.0, 0.0]);
    for z in [0.5, 0.0] {
        let path =
            import(&ridge, &NavmeshOptions::new()).path([1.0, 0.0, z], [7.0, 0.0, z], &Query::new()).unwrap();
        assert_near(path.length(), 6.47214, 1e-5);
        assert_eq!(path.points().len(), 5, "{path:?}");
    }
}

#[test]
fn p12_an_island_in_a_ring_and_a_trace_through_a_hub() {
    let ring = Both::new(&rectangles(&[
        [0., 9., 0., 2.],
        [0., 9., 7., 9.],
        [0., 2., 2., 7.],
        [7., 9., 2., 7.],
        [4., 5., 4., 5.],
    ]));
    assert_eq!(
        ring.paths([0.5, 0.5], [4.5, 4.5], &Query::new()),
        [Err(QueryError::Unreachable), Err(QueryError::Unreachable)]
    );
    let rim = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0], [0.0, 0.0]];
    let fan = Both::new(&rim.windows(2).map(|side| vec![[1.0, 1.0], side[0], side[1]]).collect::<Vec<_>>());
    assert_eq!(fan.0.trace([0.5, 0.0, 0.5], [1.5, 0.0, 1.5], &Query::new()), Ok(None));
    assert_eq!(fan.1.trace([0.5, 0.5], [1.5, 1.5], &Query::new()), Ok(None));
}

#[test]
fn p13_a_partial_path_is_asked_for_and_says_so() {
    let both = Both::new(&rectangles(&[[0., 1., 0., 1.], [3., 4., 0., 1.]]));
    assert_eq!(
        both.paths([0.5, 0.5], [3.5, 0.5], &Query::new()),
        [Err(QueryError::Unreachable), Err(QueryError::Unreachable)]
    );
    for size in [0.0, 0.25] {
        for answer in both.paths([0.5, 0.5], [3.5, 0.5], &radius(size).partial(true)) {
            let Err(QueryError::Partial(path)) = answer else { panic!("{answer:?} is not partial") };
            assert_near(
                Point::from(plan(*path.points().last().unwrap())).distance([1.0 - size, 0.5]),
                0.0,
                1e-6,
            );
        }
    }
}

#[test]
fn p14_random_points_stay_near_and_repeat() {
    let (Both(navmesh, areas), query) = (Both::new(&rectangles(&[[0., 100., 0., 100.]])), Query::new());
    let point = |seed| {
        [
            navmesh.random_point([50.0, 0.0, 50.0], 1.0, seed, &query),
            areas.random_point([50.0, 50.0], 1.0, seed, &query),
        ]
    };
    let distances = || {
        (0..1000)
            .flat_map(point)
            .map(|point| Point::from(plan(point.unwrap())).distance([50.0, 50.0]))
            .collect::<Vec<_>>()
    };
    assert!(distances().iter().all(|&distance| distance <= 1.0) && distances() == distances());
    assert_near(distances().iter().filter(|&&distance| distance < 0.5).count() as f64, 500.0, 100.0);
}

#[test]
fn p15_a_start_beside_a_thin_wall_stays_on_its_side() {
    let mut areas = Both::new(&rectangles(&[[-3., 0., 0., 4.], [0., 3., 0., 4.]])).1;
    areas.set_open("0-1", false).unwrap();
    for side in [1.0, -1.0] {
        assert_near(areas.nearest([0.1 * side, 2.0], &radius(0.3)).unwrap()[0], 0.3 * side, 1e-9);
        assert_eq!(areas.nearest([0.1 * side, 2.0], &radius(0.3).snap(0.1)), Err(QueryError::StartOffMap));
    }
}

#[test]
fn a_corner_facing_a_long_wall_lets_through_exactly_its_gap() {
    let both = Both::new(&[
        vec![[0., 0.], [7., 0.], [7., 1.], [0., 9.]],
        vec![[7., 0.], [20., 0.], [20., 9.], [7., 1.]],
    ]);
    for route in [Route::Short, Route::Exact, Route::Centre] {
        let passes = |size| {
            both.paths([2.0, 3.0], [17.0, 3.0], &radius(size).route(route)).map(|answer| answer.is_ok())
        };
        assert_eq!([passes(0.5), passes(0.5001)], [[true; 2], [false; 2]]);
    }
}

#[test]
fn faces_that_only_touch_at_a_vertex_do_not_join() {
    let both = Both::new(&rectangles(&[[0., 1., 0., 1.], [1., 2., 1., 2.]]));
    assert_eq!(
        both.paths([0.5, 0.5], [1.5, 1.5], &Query::new()),
        [Err(QueryError::Unreachable), Err(QueryError::Unreachable)]
    );
}
