//! Scenes as designers draw them, mistakes included, and files.

use clearway::{AreaPlan, Areas, Query, QueryError, Route, View};

use crate::navmesh::from_above;
use crate::support::{assert_near, damage, radius, shared};

fn two_rooms() -> AreaPlan {
    AreaPlan::new().add_rectangle("hall", [0, 0], [4, 4]).add_rectangle("yard", [4, 0], [8, 4]).clone()
}

#[test]
fn each_route_crosses_a_gate_where_it_says() {
    let areas = Areas::new(two_rooms().add_gate(["hall", "yard"], [[4, 1], [4, 2]])).unwrap();
    for (route, to, crossing) in [
        (Route::Centre, [7.0, 3.0], 1.5),
        (Route::Direct, [7.0, 3.0], 1.75),
        (Route::Direct, [5.0, 4.0], 2.0),
        (Route::Direct, [7.0, 0.5], 1.0),
        (Route::Short, [5.0, 4.0], 2.0),
        (Route::Exact, [7.0, 0.5], 1.0),
    ] {
        let path = areas.path([1.0, 0.5], to, &Query::new().route(route)).unwrap();
        assert!(path.points().len() == 3 && path.gates() == ["hall-yard"], "{path:?}");
        assert_near(path.points()[1].distance([4.0, crossing]), 0.0, 1e-9);
    }
    assert_eq!(areas.path([1.0, 2.0], [7.0, 2.0], &radius(0.51)), Err(QueryError::Unreachable));
}

#[test]
fn the_matrix_walks_round_holes_and_a_route_may_leave_its_own_area() {
    let pool = [[1, 1], [3, 1], [3, 3], [1, 3]];
    let mut plan = AreaPlan::new();
    plan.add_area_with_holes("court", &[[0, 0], [4, 0], [4, 4], [0, 4]], &[&pool]);
    plan.add_rectangle("west", [-1, 0], [0, 4]).add_rectangle("east", [4, 0], [5, 4]);
    assert_near(Areas::new(&plan).unwrap().gate_route(0, 1).unwrap().cost, 2.0 + 8_f64.sqrt(), 1e-9);
    let filled = Areas::new(plan.add_area("deck", &pool)).unwrap();
    let path = filled.path([0.5, 2.0], [3.5, 2.0], &Query::new().route(Route::Centre)).unwrap();
    assert_eq!((path.length(), path.gates()), (3.0, &["court-deck".to_owned(), "court-deck".to_owned()][..]));
}

#[test]
fn a_click_on_an_exit_or_off_the_floor_walks_to_the_right_place() {
    let areas = Areas::new(two_rooms().add_exit(
        "street",
        &[[7.5, 1.0], [10.0, 1.0], [10.0, 3.0], [7.5, 3.0]],
        [7.0, 2.0],
    ))
    .unwrap();
    for (click, end, exit) in [
        ([9.0, 1.5], [7.0, 2.0], Some("street")),
        ([7.7, 2.5], [7.0, 2.0], Some("street")),
        ([6.0, 90.0], [6.0, 4.0], None),
    ] {
        let path = areas.path([1.0, 1.0], click, &Query::new()).unwrap();
        assert_eq!((&**path.points().last().unwrap(), path.exit()), (&end[..], exit));
    }
    assert_eq!(areas.path([1.0, 1.0], [6.0, 90.0], &Query::new().snap(1.0)), Err(QueryError::GoalOffMap));
    assert_near(areas.nearest([6.0, 90.0], &radius(0.5)).unwrap().distance([6.0, 3.5]), 0.0, 1e-6);
    assert_eq!(
        [areas.area_at([5.0, 1.0]), areas.area_at([5.0, 5.0]), areas.exit_at([9.0, 2.0])],
        [Some("yard"), None, Some("street")]
    );
}

#[test]
fn a_gate_typed_roughly_on_a_slanting_border_is_found() {
    let mut plan = AreaPlan::new();
    plan.add_area("a", &[[0, 0], [3, 0], [4, 3], [0, 3]]).add_area("b", &[[3, 0], [9, 0], [9, 3], [4, 3]]);
    let areas = Areas::new(plan.add_named_gate("arch", ["b", "a"], [[3.333, 1.0], [3.667, 2.0]])).unwrap();
    assert_eq!(areas.path([1.0, 0.5], [8.0, 0.5], &radius(0.5)).unwrap().gates(), ["arch"]);
}

#[test]
fn an_area_with_no_gate_gets_a_note() {
    assert!(Areas::new(&two_rooms()).unwrap().notes().is_empty());
    let areas = Areas::new(two_rooms().add_rectangle("shed", [9, 0], [10, 1])).unwrap();
    assert_eq!(areas.notes(), ["No gate leads to area \"shed\"."]);
}

#[test]
fn mistakes_name_the_area_or_gate_at_fault() {
    let square = [[0, 0], [4, 0], [4, 4], [0, 4]];
    for (plan, cause) in [
        (&mut AreaPlan::new(), "no areas"),
        (two_rooms().add_rectangle("hall", [8, 0], [9, 4]), "two areas have the id \"hall\""),
        (two_rooms().add_rectangle("rug", [3, 1], [5, 2]), "and \"rug\" overlap"),
        (two_rooms().add_rectangle("rug", [1, 1], [2, 2]), "\"hall\" and \"rug\" overlap"),
        (two_rooms().add_area("copy", &square), "\"hall\" and \"copy\" overlap"),
        (two_rooms().add_area("bow", &[[0, 5], [4, 9], [4, 5], [0, 7]]), "area \"bow\" crosses itself"),
        (
            two_rooms().add_area("line", &[[0, 5], [1, 5], [2, 5]]),
            "area \"line\" has a polygon that encloses nothing",
        ),
        (two_rooms().add_area("dot", &[[0, 5]]), "area \"dot\" has a polygon of 1 points"),
        (
            two_rooms().add_rectangle("far", [0.0, 5.0], [1.0, f64::NAN]),
            "area \"far\" has a point that is not finite",
        ),
        (
            AreaPlan::new().add_area_with_holes("a", &square, &[&[[5, 5], [6, 5], [6, 6]]]),
            "a hole that is not inside",
        ),
        (
            two_rooms().add_gate(["hall", "attic"], [[4, 1], [4, 2]]),
            "gate \"hall-attic\": there is no area \"attic\"",
        ),
        (two_rooms().add_gate(["hall", "yard"], [[3, 1], [3, 2]]), "gate \"hall-yard\": its end"),
        (two_rooms().add_gate(["hall", "yard"], [[0, 1], [0, 2]]), "gate \"hall-yard\": it does not lie"),
        (two_rooms().add_gate(["hall", "yard"], [[4, 1], [4, 1]]), "no width"),
        (
            two_rooms()
                .add_gate(["hall", "yard"], [[4, 1], [4, 3]])
                .add_gate(["yard", "hall"], [[4, 2], [4, 4]]),
            "overlaps gate \"hall-yard\"",
        ),
        (two_rooms().add_area("vast", &vec![[0, 0]; 100_001]), "the limit is 100000"),
    ] {
        let message = Areas::new(plan).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// Each line of outlines in a Godot scene, as its polygons.
fn godot_outlines(file: &std::path::Path) -> Vec<Vec<Vec<[f64; 2]>>> {
    let polygon = |text: &str| {
        let numbers: Vec<f64> =
            text.split(')').next().unwrap().split(',').map(|number| number.trim().parse().unwrap()).collect();
        numbers.as_chunks().0.to_vec()
    };
    let text = std::fs::read_to_string(file).unwrap();
    text.lines()
        .filter(|line| line.starts_with("outlines"))
        .map(|line| line.split("PackedVector2Array(").skip(1).map(polygon).collect())
        .collect()
}

#[test]
fn outlines_from_real_adventure_games_work() {
    let Some(folder) = shared().map(|shared| shared.join("data/adventure")) else { return };
    let house = &godot_outlines(&folder.join("popochiu_house_floor.tscn"))[0];
    let areas =
        Areas::new(AreaPlan::new().add_area_with_holes("floor", &house[0], &[&house[1], &house[2]])).unwrap();
    let path = areas.path([-100.0, 5.0], [110.0, 15.0], &Query::new().route(Route::Exact)).unwrap();
    let line = from_above(&path);
    assert!(
        line.len() > 3
            && line[1..line.len() - 1].iter().all(|corner| house.concat().contains(&corner.to_array())),
        "{path:?}"
    );

    let [banks, whole] = &godot_outlines(&folder.join("escoria_room02.tscn"))[..] else {
        panic!("two walk areas")
    };
    let (start, door, query) = ([76.0, 437.0], [1227.0, 387.0], Query::new());
    assert!(
        Areas::new(AreaPlan::new().add_area("room", &whole[0]))
            .unwrap()
            .path(start, door, &query)
            .unwrap()
            .length()
            < 1160.0
    );
    let bridge = [banks[0][1], banks[1][0], banks[1][1], banks[0][2]];
    let mut areas = Areas::new(
        AreaPlan::new().add_area("left", &banks[0]).add_area("bridge", &bridge).add_area("right", &banks[1]),
    )
    .unwrap();
    assert_eq!(areas.path(start, door, &query).unwrap().gates(), ["left-bridge", "bridge-right"]);
    areas.set_open("bridge-left", false).unwrap();
    assert_eq!(areas.path(start, door, &query), Err(QueryError::Unreachable));
}

#[test]
fn the_fixture_loads_and_damage_to_it_does_no_harm() {
    let bytes = include_bytes!("../../fixtures/areas.nav");
    let areas = Areas::from_bytes(bytes).unwrap();
    assert!(damage::inflated(&areas.to_bytes())[44..].starts_with(&bytes[24..bytes.len() - 4]));
    assert_eq!(
        areas.gates().filter(|gate| !gate.is_open).map(|gate| gate.name).collect::<Vec<_>>(),
        ["back-door"]
    );
    let exercise = |areas: Areas| {
        for (route, size) in
            [(Route::Short, 0.0), (Route::Exact, 9.0), (Route::Centre, 9.0), (Route::Direct, 0.0)]
        {
            let _ = areas.path([60.0, 80.0], [900.0, 500.0], &radius(size).route(route).partial(true));
        }
        areas.sketch(&View::new().pixels(24)).unwrap();
    };
    damage::survives(bytes, Areas::from_bytes, exercise);
}

#[test]
fn a_goal_on_a_closed_gate_is_reached_from_either_side() {
    let mut areas = Areas::new(&two_rooms()).unwrap();
    areas.set_open("hall-yard", false).unwrap();
    for (x, room) in [(1.0, "hall"), (7.0, "yard")] {
        for size in [0.0, 0.5] {
            let path = areas.path([x, 2.0], [4.0, 2.0], &radius(size)).unwrap();
            assert_near(path.length(), 3.0 - size, 1e-5);
            assert_eq!(areas.area_at(path.points()[1]), Some(room));
        }
    }
}

#[test]
fn a_goal_on_a_wall_between_rooms_is_reached_on_the_near_side() {
    let areas = Areas::new(two_rooms().add_gate(["hall", "yard"], [[4, 3], [4, 4]])).unwrap();
    for (x, size) in [(1.0, 0.0), (7.0, 0.0), (1.0, 0.25), (7.0, 0.25)] {
        assert_near(areas.path([x, 1.0], [4.0, 1.0], &radius(size)).unwrap().length(), 3.0 - size, 1e-5);
    }
}

#[test]
fn a_point_between_two_spikes_snaps_to_the_room_beyond_them() {
    let outline = [
        [7.43, 2.6],
        [7.43, 3.94],
        [8.1, 2.64],
        [8.76, 3.1],
        [7.97, 5.68],
        [7.52, 5.73],
        [7.69, 4.41],
        [7.23, 5.7],
        [5.98, 4.5],
        [6.46, 3.78],
    ];
    let areas = Areas::new(AreaPlan::new().add_area("cave", &outline)).unwrap();
    let found = areas.nearest([7.54, 4.13], &radius(0.5).snap(1.0)).unwrap();
    assert!(found[0] < 7.43, "{found:?}");
    // It touches the tip of one and the side of the other.
    let [tip, base] = [outline[6], outline[7]].map(glam::DVec2::from);
    assert_near((base - tip).normalize().perp_dot(glam::dvec2(found[0], found[1]) - tip), 0.5, 1e-6);
    assert_near(found.distance(outline[1]), 0.5, 1e-6);
}
