//! Boxes, cylinders and prisms added to a scene.

use std::f64::consts::FRAC_PI_2;

use clearway::{BakeOptions, Map, Obstacle, QueryError, Scene};

use crate::support::soup::Soup;
use crate::support::{assert_near, bake, radius};

fn with(mut scene: Scene, obstacles: &[Obstacle]) -> Map {
    obstacles.iter().for_each(|obstacle| scene.add_obstacle(obstacle.clone()).unwrap());
    bake(&scene, &BakeOptions::new().cell_size(0.1))
}

/// The same 10×10 floor as a mesh and as terrain.
fn floors() -> [Scene; 2] {
    [
        Soup::default().floor([0.0, 10.0], [0.0, 10.0], 0.0).scene(),
        Scene::heightmap(100, 100, vec![0.0; 10_000]).unwrap(),
    ]
}

#[test]
fn an_obstacle_blocks_only_what_it_should() {
    let across = |thickness, height, lift| Obstacle::cuboid([thickness, 30.0], height).at([5.0, lift, 5.0]);
    for (obstacle, passes) in [
        (across(0.001, 2.0, 0.0), false),
        (across(1.0, 0.3, 0.0), true),
        (across(1.0, 0.3, 1.5), false),
        (across(1.0, 0.3, 1.9), true),
        (across(1.0, 2.0, -9.0), true),
        (across(1.0, 2.0, 0.0).turned(FRAC_PI_2).at([5.0, 0.0, 8.0]), true),
        (across(1.0, 2.0, 0.0).at([50.0, 0.0, 5.0]), true),
    ] {
        for scene in floors() {
            let path = with(scene, std::slice::from_ref(&obstacle)).path(
                [1.0, 0.0, 5.0],
                [9.0, 0.0, 5.0],
                &radius(0.3),
            );
            assert_eq!(path.err(), (!passes).then_some(QueryError::Unreachable), "{obstacle:?}");
        }
    }
}

#[test]
fn a_cylinder_is_covered_to_within_a_cell() {
    let plan = Scene::occupancy(100, 100, vec![true; 10_000]).unwrap();
    let map = with(plan, &[Obstacle::cylinder(2.0, 0.01).at([5.0, 5.0])]);
    for angle in (0..100).map(f64::from) {
        let clearance = map.clearance([5.0 + 3.0 * angle.cos(), 5.0 + 3.0 * angle.sin()]).unwrap();
        assert!((0.85..=1.001).contains(&clearance), "{clearance}");
    }
}

#[test]
fn turns_follow_the_right_hand_rule() {
    let arm = Obstacle::prism(&[[0.0, -0.5], [4.0, 0.0], [0.0, 0.5]], 3.0).turned(FRAC_PI_2);
    let map = with(floors()[0].clone(), &[arm.clone().at([5.0, 0.0, 5.0])]);
    assert_eq!([3.0, 7.0].map(|z| map.clearance([5.0, 0.0, z]).unwrap() > 0.0), [false, true]);
    let map = with(Scene::occupancy(100, 100, vec![true; 10_000]).unwrap(), &[arm.at([5.0, 5.0])]);
    assert_eq!([3.0, 7.0].map(|y| map.clearance([5.0, y]).unwrap() > 0.0), [true, false]);
}

#[test]
fn a_point_under_an_obstacle_leaves_by_its_own_side() {
    let door = Obstacle::cuboid([0.4, 8.0], 3.0).at([5.0, 0.0, 5.0]);
    for scene in floors() {
        let map = with(scene.clone(), std::slice::from_ref(&door));
        assert_near(map.nearest([4.9, 0.0, 5.0], &radius(0.3)).unwrap()[0], 4.5, 0.001);
        // With no room on its own side, it does not come out on the other.
        let map = with(scene, &[door.clone(), door.clone().at([4.3, 0.0, 5.0])]);
        assert_eq!(map.nearest([4.85, 0.0, 5.0], &radius(0.3).snap(1.0)), Err(QueryError::StartOffMap));
    }
}

#[test]
fn unusable_obstacles_are_refused() {
    let star: Vec<[f64; 2]> = (0..5).map(|tip| (f64::from(tip) * 2.513).sin_cos().into()).collect();
    for (obstacle, cause) in [
        (Obstacle::cuboid([1.0, 1.0], 0.0), "height"),
        (Obstacle::cuboid([0.0, 1.0], 1.0), "area"),
        (Obstacle::cuboid([f64::NAN, 1.0], 1.0), "finite"),
        (Obstacle::cylinder(-1.0, 1.0), "radius"),
        (Obstacle::cylinder(1.0, 1.0).at([f64::INFINITY; 3]), "position"),
        (Obstacle::cylinder(1.0, 1.0).turned(f64::NAN), "turn"),
        (Obstacle::prism(&[], 1.0), "convex"),
        (Obstacle::prism(&star, 1.0), "convex"),
        (Obstacle::prism(&[[0.0, 0.0], [2.0, 0.0], [1.0, 0.2], [1.0, 2.0]], 1.0), "convex"),
    ] {
        let error = floors()[0].add_obstacle(obstacle).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
