//! Weights change the route, and smoothing does not undo that.

use clearway::{Navmesh, NavmeshOptions, Path, Query, Route};
use glam::dvec3;

use super::{from_above, import, lift};
use crate::support::soup::Soup;
use crate::support::{ROUTES, assert_near, radius};

/// A 12×12 field of unit squares, each with the weight at its centre.
fn field(weight: impl Fn(f64, f64) -> Option<f64>) -> Navmesh {
    let squares = (0..144).map(|index| [f64::from(index % 12), f64::from(index / 12)]);
    let squares = squares.filter(|&[x, z]| weight(x + 0.5, z + 0.5).is_some());
    let mut navmesh = import(
        &squares.fold(Soup::default(), |soup, [x, z]| soup.floor([x, x + 1.0], [z, z + 1.0], 0.0)),
        &NavmeshOptions::new(),
    );
    for face in navmesh.faces().collect::<Vec<_>>() {
        navmesh
            .set_weight(
                &[face.id],
                weight(face.centre[0].floor() + 0.5, face.centre[2].floor() + 0.5).unwrap(),
            )
            .unwrap();
    }
    navmesh
}

fn length_where(path: &Path, holds: impl Fn(f64, f64) -> bool) -> f64 {
    let within = |leg: &[glam::DVec2]| {
        let points = (0..1000).map(|step| leg[0].lerp(leg[1], (f64::from(step) + 0.5) / 1000.0));
        points.filter(|point| holds(point.x, point.y)).count() as f64 / 1000.0 * leg[0].distance(leg[1])
    };
    from_above(path).windows(2).map(within).sum()
}

#[test]
fn a_path_goes_round_a_swamp_by_its_corners() {
    let is_swamp = |x: f64, z: f64| x > 4.001 && x < 7.999 && z > 3.001 && z < 10.0;
    let (from, to) = (lift([1.0, 6.0]), lift([11.0, 6.0]));
    let mut navmesh = field(|x, z| Some(if is_swamp(x, z) { 10.0 } else { 1.0 }));
    for (route, size) in ROUTES.into_iter().zip([0.0, 0.3, 0.6]) {
        let path = navmesh.path(from, to, &radius(size).route(route)).unwrap();
        assert_eq!(length_where(&path, is_swamp), 0.0, "{path:?}");
        assert_near(path.length(), 4.0 + 2.0 * 18_f64.sqrt(), 1e-3);
    }
    navmesh.set_weight(&navmesh.faces().map(|face| face.id).collect::<Vec<_>>(), 3.0).unwrap();
    assert_eq!(navmesh.path(from, to, &Query::new()).unwrap().length(), 10.0);
}

#[test]
fn a_path_bends_as_light_does_between_two_weights() {
    let navmesh = field(|x, _| Some(if x < 6.0 { 1.0 } else { 2.5 }));
    let cost = |z: f64| (z - 1.3).hypot(5.0) + 2.5 * (z - 10.6).hypot(4.0);
    let best = (0..12_000).map(|step| cost(f64::from(step) / 1000.0)).fold(f64::INFINITY, f64::min);
    for route in [Route::Short, Route::Exact] {
        let path = navmesh.path(lift([1.0, 1.3]), lift([10.0, 10.6]), &Query::new().route(route)).unwrap();
        assert_eq!(path.points().len(), 3, "{path:?}");
        assert_near(cost(path.points()[1][2]), best, best * 1e-3);
    }
}

#[test]
fn a_cheap_gap_is_taken_only_by_those_who_fit() {
    // A wall at x = 6 has a ford 3 wide straight ahead, a dry gap 1 wide, and a dry gap 2 wide further off.
    let navmesh = field(|x, z| match z as u32 {
        _ if x != 6.5 => Some(1.0),
        0..3 => Some(50.0),
        5 | 9 | 10 => Some(1.0),
        _ => None,
    });
    for (size, [low, high]) in [(0.0, [5.0, 6.0]), (0.5, [5.0, 6.0]), (0.8, [9.0, 11.0]), (1.2, [0.0, 3.0])] {
        let path = navmesh.path(lift([2.0, 1.5]), lift([10.0, 1.5]), &radius(size)).unwrap();
        assert!(
            length_where(&path, |x, z| (6.0..7.0).contains(&x) && (low..=high).contains(&z)) > 0.99,
            "{size}: {path:?}"
        );
    }
}

#[test]
fn faces_describe_themselves_and_refuse_bad_changes() {
    let mut navmesh = import(
        &Soup(vec![[dvec3(0.0, 0.0, 0.0), dvec3(3.0, 3.0, 0.0), dvec3(0.0, 0.0, 3.0)]]),
        &NavmeshOptions::new(),
    );
    let face = navmesh.face_at([1.0, 1.2, 1.0]).unwrap();
    assert_eq!((&*face.centre, face.weight, face.is_open), (&[1.0, 1.0, 1.0][..], 1.0, true));
    assert_near(face.normal.distance([-(0.5_f64.sqrt()), 0.5_f64.sqrt(), 0.0]), 0.0, 1e-12);
    for weight in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(navmesh.set_weight(&[face.id], weight).unwrap_err().to_string().contains("a weight must be"));
    }
    let foreign = field(|_, _| Some(1.0)).faces().last().unwrap().id;
    assert!(navmesh.set_open(&[foreign], false).is_err());
    navmesh.set_open(&[face.id], false).unwrap();
    assert_eq!(navmesh.path(face.centre, face.centre, &Query::new()), Err(clearway::QueryError::StartOffMap));
}

#[test]
fn a_path_that_grazes_corners_is_costed() {
    for seed in 0..crate::support::seeds(30) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let weights: Vec<_> =
            (0..144).map(|_| [None, Some(1.0), Some(1.0), Some(4.0), Some(4.0)][random.usize(..5)]).collect();
        let navmesh = field(|x, z| weights[z as usize * 12 + x as usize]);
        for _ in 0..40 {
            let ([x, from, to], miss) =
                ([(); 3].map(|()| f64::from(random.u8(1..12))), random.f64() * 4e-9 - 2e-9);
            let [short, exact] = [Route::Short, Route::Exact].map(|route| {
                navmesh.path(lift([x, from]), lift([x + miss, to - 0.5]), &Query::new().route(route)).err()
            });
            assert_eq!(short, exact, "seed {seed}");
        }
    }
}
