//! Meshes as artists leave them, traces, and files.

use clearway::{FlawKind, Navmesh, NavmeshOptions, Query, QueryError, Scene, View};
use glam::{DVec2, DVec3, dvec3};

use super::{import, lift};
use crate::support::soup::Soup;
use crate::support::{ROUTES, assert_near, damage, radius};

#[test]
fn a_spiral_ramp_is_climbed_turn_by_turn() {
    let at = |step: u32, reach: f64| {
        let angle = f64::from(step) * std::f64::consts::TAU / 12.0;
        dvec3(reach * angle.cos(), f64::from(step) / 4.0, reach * angle.sin())
    };
    let quads = (0..36).flat_map(|step| {
        [1.0, 2.0].map(|inner| {
            [at(step, inner), at(step, inner + 1.0), at(step + 1, inner + 1.0), at(step + 1, inner)]
        })
    });
    let navmesh = import(
        &Soup(quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()),
        &NavmeshOptions::new(),
    );
    for (route, size) in ROUTES.into_iter().zip([0.0, 0.4, 0.2]) {
        let path =
            navmesh.path(at(6, 2.0).to_array(), at(30, 2.0).to_array(), &radius(size).route(route)).unwrap();
        assert!(
            path.length() > 14.0 && path.points().windows(2).all(|leg| leg[1][1] > leg[0][1] - 0.1),
            "{path:?}"
        );
    }
}

#[test]
fn a_third_face_on_an_edge_is_reported_and_the_floor_stays_whole() {
    let soup = Soup::default()
        .ramp([2.0, 4.0], [0.0, 2.0], [0.0, 2.0])
        .floor([0.0, 2.0], [0.0, 2.0], 0.0)
        .floor([2.0, 4.0], [0.0, 2.0], 0.0);
    let navmesh = import(&soup, &NavmeshOptions::new());
    assert_eq!(navmesh.path(lift([0.5, 1.0]), lift([3.5, 1.0]), &Query::new()).unwrap().length(), 3.0);
    let [flaw] = navmesh.report().unwrap().flaws[..] else { panic!("{:?}", navmesh.report()) };
    assert!(flaw.kind == FlawKind::NonManifold && flaw.position[1] > 0.0);
}

#[test]
fn a_sliver_turned_over_by_rounding_leaves_no_crack() {
    for nudge in [-2e-5, 0.0, 2e-5] {
        let [a, b, c, left, right] = [[2.0, 0.0], [2.0, 2.0], [2.0 + nudge, 1.0], [0.0, 1.0], [4.0, 1.0]]
            .map(|point| DVec3::from(lift(point)));
        let navmesh = import(
            &Soup(vec![[left, a, b], [a, b, c], [a, right, c], [c, right, b]]),
            &NavmeshOptions::new(),
        );
        assert_near(
            navmesh.path(lift([1.0, 0.9]), lift([3.0, 0.9]), &radius(0.2)).unwrap().length(),
            2.0,
            1e-9,
        );
    }
}

#[test]
fn a_trace_gives_the_hit_and_a_cone_finds_the_way_past_a_pocket() {
    // Straight ahead is a pocket that ends at x = 6. To its side a hall runs on.
    let soup = Soup::default().floor([0.0, 4.0], [0.0, 8.0], 0.0).floor([4.0, 6.0], [1.0, 3.0], 0.0).floor(
        [4.0, 30.0],
        [3.5, 8.0],
        0.0,
    );
    let (navmesh, from, to) = (import(&soup, &NavmeshOptions::new()), lift([1.0, 2.0]), lift([9.0, 2.0]));
    let hit = navmesh.trace(from, to, &radius(0.5)).unwrap().unwrap();
    assert_near(
        hit.point.distance(lift([5.5, 2.0]))
            + hit.normal.distance([-1.0, 0.0, 0.0])
            + (hit.distance - 4.5).abs(),
        0.0,
        1e-6,
    );
    let cone = navmesh.trace_cone(from, to, 90.0, &Query::new()).unwrap();
    assert_near(cone.nearest.unwrap().distance, 8_f64.sqrt(), 1e-6);
    assert_near(cone.open_distance, 8.0, 1e-9);
    assert_near(cone.open_direction[2].atan2(cone.open_direction[0]).to_degrees(), 36.0, 1.5);
    let clear = navmesh.trace_cone(lift([5.0, 6.0]), lift([7.0, 6.0]), 30.0, &Query::new()).unwrap();
    assert_eq!((clear.nearest, &*clear.open_direction), (None, &[1.0, 0.0, 0.0][..]));
    for (to, degrees) in [(to, -1.0), (to, f64::NAN), (from, 10.0)] {
        assert!(matches!(navmesh.trace_cone(from, to, degrees, &Query::new()), Err(QueryError::Invalid(_))));
    }
}

#[test]
fn bad_input_names_its_cause() {
    let scene = |size: f64| {
        Scene::mesh(&[[0.0, 0.0, 0.0], [size, 0.0, 0.0], [0.0, size, 0.0]], &[[0, 1, 2]]).unwrap()
    };
    let options = NavmeshOptions::new;
    for (scene, options, cause) in [
        (scene(1.0), options(), "--up"),
        (scene(1e300), options(), "across"),
        (scene(0.0), options(), "across"),
        (scene(1.0), options().weld(-1.0), "--weld"),
        (scene(1.0), options().step(f64::NAN), "--step"),
        (scene(1.0), options().scale(0.0), "--scale"),
        (Scene::occupancy(1, 1, vec![true]).unwrap(), options(), "made from a mesh"),
    ] {
        let message = Navmesh::new(&scene, &options).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// Vertices on a small lattice make copies, folds, crossings and shared edges common.
#[test]
fn any_soup_gives_an_error_or_a_navmesh_that_answers() {
    let mut answered = 0;
    for seed in 0..crate::support::seeds(150) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut vertex = || {
            [5, 2, 5].map(|size| {
                f64::from(random.u8(..size)) + if seed % 2 == 0 { random.f64() * 4e-4 } else { 0.0 }
            })
        };
        let vertices: Vec<[f64; 3]> = (0..14).map(|_| vertex()).collect();
        let triangles: Vec<[u32; 3]> = (0..60).map(|_| [(); 3].map(|()| random.u32(..14))).collect();
        let options =
            NavmeshOptions::new().step(random.f64() * 1.5).weld([1e-3, 0.0, 0.4][seed as usize % 3]);
        let Ok(navmesh) = Navmesh::new(&Scene::mesh(&vertices, &triangles).unwrap(), &options) else {
            continue;
        };
        answered += exercise(&navmesh);
    }
    assert!(answered > 500, "{answered}");
}

/// Asks for all sorts, and counts the paths found.
fn exercise(navmesh: &Navmesh) -> usize {
    let centres: Vec<_> = navmesh.faces().map(|face| face.centre).collect();
    let mut found = 0;
    for (index, (&from, &to)) in
        centres.iter().zip(centres.iter().rev()).step_by(centres.len() / 6 + 1).enumerate()
    {
        let query = radius(0.2 * (index % 2) as f64).route(ROUTES[index % 3]).partial(true).corridor(true);
        found += usize::from(matches!(navmesh.path(from, to, &query), Ok(_) | Err(QueryError::Partial(_))));
        let _ = (navmesh.trace(from, to, &query), navmesh.random_point(from, 3.0, 1, &query));
    }
    navmesh.sketch(&View::new().pixels(24)).unwrap();
    assert!(navmesh.islands(0.1).is_ok() && navmesh.graph().nodes().len() == centres.len());
    found
}

#[test]
fn the_fixture_loads_and_damage_to_it_does_no_harm() {
    let bytes = include_bytes!("../../fixtures/navmesh.nav");
    let navmesh = Navmesh::from_bytes(bytes).unwrap();
    assert!(damage::inflated(&navmesh.to_bytes())[44..].starts_with(&bytes[24..bytes.len() - 4]));
    let (swamp, bridge) =
        (navmesh.face_at(lift([6.0, 5.0])).unwrap(), navmesh.face_at(lift([13.0, 1.0])).unwrap());
    assert!(
        swamp.weight == 5.0 && !bridge.is_open && navmesh.faces_named("swamp").unwrap().contains(&swamp.id)
    );
    damage::survives(bytes, Navmesh::from_bytes, |navmesh| _ = exercise(&navmesh));
}

#[test]
fn a_face_that_rests_on_another_is_reported_and_a_bridge_is_not() {
    let ground = || Soup::default().floor([0.0, 10.0], [0.0, 10.0], 0.0);
    for (soup, count) in [
        (ground().floor([1.0, 3.0], [5.0, 7.0], 0.0), 2),
        (ground().ramp([6.0, 12.0], [1.0, 3.0], [0.0, 3.0]), 1),
        (ground().floor([1.0, 3.0], [5.0, 7.0], 2.0), 0),
    ] {
        let kinds: Vec<_> = import(&soup, &NavmeshOptions::new())
            .report()
            .unwrap()
            .flaws
            .iter()
            .map(|flaw| flaw.kind)
            .collect();
        assert_eq!(kinds, vec![FlawKind::Overlapping; count]);
    }
}

#[test]
fn closing_a_copy_closes_the_face_that_it_copies() {
    let file = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    let vertices: String = (0..4).map(|x| format!("v {x} 0 0\nv {x} 0 1\n")).collect();
    std::fs::write(&file, vertices + "f 1 2 4 3\nf 3 4 6 5\nf 5 6 8 7\ng door#1\nf 3 4 6 5\ng line\nf 1 3 5")
        .unwrap();
    let mut navmesh = Navmesh::import(&file, &NavmeshOptions::new()).unwrap();
    navmesh.set_open(&navmesh.faces_named("door#1").unwrap(), false).unwrap();
    assert_eq!(navmesh.path(lift([0.5, 0.5]), lift([2.5, 0.5]), &Query::new()), Err(QueryError::Unreachable));
    assert!(navmesh.faces_named("line").unwrap_err().to_string().contains("left out"));
}

#[test]
fn heights_include_a_hill_that_touches_no_wall() {
    let rim = [[0.0, 0.0], [20.0, 0.0], [20.0, 20.0], [0.0, 20.0]].map(|corner| DVec3::from(lift(corner)));
    let hill = Soup((0..4).map(|side| [rim[side], rim[(side + 1) % 4], dvec3(10.0, 4.0, 10.0)]).collect());
    let (navmesh, map) = (import(&hill, &NavmeshOptions::new()), hill.bake(0.25));
    for (islands, bounds) in [(navmesh.islands(0.5), navmesh.bounds()), (map.islands(0.5), map.bounds())] {
        let [low, high] = islands.unwrap()[0].heights;
        [(low, 0.0), (high, 4.0), (bounds[1][1], 4.0)]
            .into_iter()
            .for_each(|(found, real)| assert_near(found, real, 0.15));
    }
}

#[test]
fn a_point_a_hair_outside_a_sharp_corner_is_on_the_floor() {
    let sliver = [[0.0, 0.0], [4.0, 4.0], [0.0, 0.5]].map(|corner| DVec3::from(lift(corner)));
    let navmesh = import(&Soup(vec![sliver]).floor([-4.0, 0.0], [0.0, 0.5], 0.0), &NavmeshOptions::new());
    for step in 0..400 {
        let from = DVec2::splat(4.0) + DVec2::from_angle(f64::from(step)) * 1e-11 * 1.03_f64.powi(step);
        let path = navmesh.path(lift(from.into()), lift([0.0, 0.25]), &Query::new()).unwrap();
        assert_near(path.length(), 4_f64.hypot(3.75), 1e-5);
    }
}
