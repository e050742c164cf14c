//! Seeded navmeshes against slow answers.

use clearway::{Navmesh, NavmeshOptions, Query, QueryError, Route};
use glam::{DVec2, DVec3, dvec2, dvec3};

use super::{from_above, import};
use crate::support::brute_force::Grid;
use crate::support::quilt::Quilt;
use crate::support::soup::Soup;
use crate::support::{ROUTES, assert_near, radius, seeds};

fn on_hills(point: DVec2) -> DVec3 {
    dvec3(point.x, 0.3 * (point.x.sin() + point.y.cos()), point.y)
}

fn hills(quilt: &Quilt) -> Navmesh {
    let halves = quilt.patches.iter().flat_map(|&(_, [a, b, c, d])| [[a, b, c], [d, c, a]]);
    import(&Soup(halves.map(|triangle| triangle.map(on_hills)).collect()), &NavmeshOptions::new())
}

fn plan_length(line: &[DVec2]) -> f64 {
    line.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

#[test]
fn every_route_is_found_keeps_its_radius_and_lies_on_the_surface() {
    let (mut found, mut refused) = (0, 0);
    for seed in 0..seeds(60) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let quilt = Quilt::new(random, [7, 8], 0.27);
        let mut navmesh = hills(&quilt);
        if seed % 3 == 0 {
            let dear: Vec<_> = navmesh.faces().filter(|_| random.u8(..4) == 0).map(|face| face.id).collect();
            navmesh.set_weight(&dear, 4.0).unwrap();
        }
        for size in [0.0, 0.0, 0.1, 0.25, 0.35, 0.4, 0.45, 0.5, 0.7] {
            let Some(ends) = quilt.point(random, size).zip(quilt.point(random, size)).map(<[DVec2; 2]>::from)
            else {
                continue;
            };
            let [from, to] = ends.map(|end| on_hills(end).to_array());
            let answers = ROUTES.map(|route| navmesh.path(from, to, &radius(size).route(route)));
            if !quilt.connects(ends, size) {
                assert!(
                    answers.iter().all(|answer| *answer == Err(QueryError::Unreachable)),
                    "seed {seed}, radius {size}"
                );
                let Err(QueryError::Partial(path)) = navmesh.path(from, to, &radius(size).partial(true))
                else {
                    panic!("seed {seed}")
                };
                quilt.assert_walkable(&from_above(&path), size);
                refused += 1;
                continue;
            }
            let paths = answers
                .map(|answer| answer.unwrap_or_else(|error| panic!("seed {seed}, radius {size}: {error}")));
            for path in &paths {
                let line = from_above(path);
                quilt.assert_walkable(&line, size);
                assert!(line[0].distance(ends[0]) + line[line.len() - 1].distance(ends[1]) < 1e-9);
                for leg in path.points().windows(2) {
                    let middle = DVec3::from_slice(&leg[0]).midpoint(DVec3::from_slice(&leg[1]));
                    assert_near(
                        navmesh
                            .nearest(middle.to_array(), &Query::new())
                            .unwrap()
                            .distance(middle.to_array()),
                        0.0,
                        1e-4,
                    );
                }
            }
            let [short, exact, _] = paths.each_ref().map(|path| plan_length(&from_above(path)));
            assert!(
                seed % 3 == 0 || (exact <= short * 1.002 && short <= exact * 1.1),
                "seed {seed}: {short} and {exact}"
            );
            found += 1;
        }
    }
    assert!(found > 200 && refused > 40, "{found} found and {refused} refused");
}

#[test]
fn closing_faces_is_the_same_as_leaving_them_out() {
    for seed in 0..seeds(20) {
        let [whole, holed] =
            [0.0, 0.25].map(|share| Quilt::new(&mut fastrand::Rng::with_seed(seed), [7, 7], share));
        let (mut closed, cut, random) = (hills(&whole), hills(&holed), &mut fastrand::Rng::with_seed(seed));
        let missing: Vec<_> = closed
            .faces()
            .filter(|face| holed.patch_at(dvec2(face.centre[0], face.centre[2])).is_none())
            .map(|face| face.id)
            .collect();
        closed.set_open(&missing, false).unwrap();
        for size in [0.0, 0.0, 0.2, 0.3] {
            let [from, to] = [(); 2].map(|()| on_hills(holed.point(random, size).unwrap()).to_array());
            let [a, b] = [&closed, &cut].map(|navmesh| {
                navmesh.path(from, to, &radius(size).route(Route::Exact)).map_or(-1.0, |path| path.length())
            });
            assert_near(a, b, 1e-3);
        }
        closed.set_open(&missing, true).unwrap();
        assert_eq!(closed.to_bytes(), hills(&whole).to_bytes());
    }
}

/// Each row's runs are rectangles, so nearly every join is a T-junction, and turning them rounds every vertex.
#[test]
fn exact_is_the_shortest_across_turned_t_junctions() {
    for seed in 0..seeds(40) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (grid, turn) = (
            Grid::new([9, 9], (0..81).map(|_| random.f64() > 0.22).collect()),
            DVec2::from_angle(random.f64() * 6.0),
        );
        let mut soup = Soup::default();
        for (z, row) in (0..).map(f64::from).zip(grid.free.chunks(9)) {
            let mut x = 0.0;
            for run in row.chunk_by(|a, b| a == b) {
                let end = x + run.len() as f64;
                soup = if run[0] { soup.floor([x, end], [z, z + 1.0], 0.0) } else { soup };
                x = end;
            }
        }
        let turned = |[x, z]: [f64; 2]| super::lift(turn.rotate(dvec2(x, z)).into());
        let navmesh =
            import(&soup.map_points(|point| turned([point.x, point.z]).into()), &NavmeshOptions::new());
        let mut points = std::iter::repeat_with(|| [random.f64() * 9.0, random.f64() * 9.0])
            .filter(|&point| grid.is_free(point));
        for _ in 0..6 {
            let [from, to] = [(); 2].map(|()| points.next().unwrap());
            let path = navmesh.path(turned(from), turned(to), &Query::new().route(Route::Exact));
            assert_eq!(path.is_ok(), grid.connects(from, to, 0.0), "seed {seed}");
            path.iter().for_each(|path| assert_near(path.length(), grid.shortest(from, to), 1e-6));
        }
    }
}

#[test]
fn ends_that_are_all_but_on_vertices_get_legal_paths() {
    let mut found = 0;
    for seed in 0..seeds(40) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let quilt = Quilt::new(random, [6, 6], 0.2);
        let mut navmesh = hills(&quilt);
        let dear: Vec<_> =
            navmesh.faces().filter(|_| seed % 2 == 0 && random.bool()).map(|face| face.id).collect();
        navmesh.set_weight(&dear, 3.0).unwrap();
        for _ in 0..20 {
            let ends = [(); 2].map(|()| {
                let corner = quilt.patches[random.usize(..quilt.patches.len())].1[random.usize(..4)];
                on_hills(corner + DVec2::from_angle(random.f64() * 7.0) * 10_f64.powi(-random.i32(6..15)))
                    .to_array()
            });
            let answers = ROUTES.map(|route| navmesh.path(ends[0], ends[1], &Query::new().route(route)));
            let is_alike = |error| answers.iter().all(|answer| answer.as_ref().err() == error);
            assert!(is_alike(None) || is_alike(Some(&QueryError::Unreachable)), "seed {seed}: {answers:?}");
            for line in answers.iter().flatten().map(from_above) {
                let is_on_floor = |leg: &[DVec2]| quilt.patch_at(leg[0].midpoint(leg[1])).is_some();
                let is_legal = |leg: &[DVec2]| is_on_floor(leg) && !quilt.cuts_a_wall([leg[0], leg[1]]);
                assert!(line.windows(2).all(is_legal), "seed {seed}: {line:?}");
                found += 1;
            }
        }
    }
    assert!(found > 1500, "{found} found");
}
