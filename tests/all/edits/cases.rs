//! Edits with known answers.

use clearway::{Cause, Edit, Map, Obstacle, QueryError, Route, World};
use glam::{DVec2, dvec2};

use super::random::prism;
use crate::support::soup::Soup;
use crate::support::walked::{PLACINGS, Placing, Walked, tiles};
use crate::support::{ROUTES, assert_near, plan, radius};

/// Two rooms of 9 by 10, with a door 2 wide between them.
fn two_rooms(placing: Placing) -> [Walked; 3] {
    Walked::all(&tiles(placing, &[0.0, 9.0, 11.0, 20.0], &[0.0, 4.0, 6.0, 10.0], |x, y| {
        x != 10.0 || y == 5.0
    }))
}

pub fn rectangle(placing: Placing, [x0, x1]: [f64; 2], [y0, y1]: [f64; 2]) -> Obstacle {
    prism(&[[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(|corner| placing.at(corner)))
}

fn open_ground() -> Map {
    plan([20.0, 10.0], 0.5, |_, _| true)
}

#[test]
fn an_obstacle_that_shuts_the_only_door_leaves_both_rooms_as_they_were() {
    for (placing, mut world) in
        PLACINGS.into_iter().flat_map(|placing| two_rooms(placing).map(|world| (placing, world)))
    {
        let [west, also_west, east] = [[1.0, 1.0], [7.0, 8.0], [18.0, 2.0]].map(|point| placing.at(point));
        let (query, whole) = (radius(0.4), world.clone());
        let [inside, across] = [also_west, east].map(|goal| world.path(west, goal, &query).unwrap());
        let change = world.edit(&Edit::new().obstacle("door", rectangle(placing, [9.9, 10.1], [3.5, 6.5])));
        let [low, high] = change.bounds.unwrap().map(crate::support::walked::in_plan);
        assert!(low.midpoint(high).distance(placing.at([10.0, 5.0])) < 0.01 && low.distance(high) < 4.0);
        for query in ROUTES.map(|route| query.route(route)).into_iter().chain([radius(0.0)]) {
            assert_eq!(world.path(west, east, &query), Err(QueryError::Unreachable));
        }
        assert_eq!(world.path(west, also_west, &query).unwrap(), inside);
        let shut = world.world();
        assert!(shut.concerns(&across) && !shut.concerns(&inside) && !whole.world().concerns(&across));
        assert!(!world.holds(&across, west, &query) && world.holds(&inside, west, &query));
        let why = shut.explain(world.point(west), world.point(east), &query).unwrap().unwrap();
        assert_eq!(why.cause, Cause::Obstacle);
        let Err(QueryError::Partial(partial)) = world.path(west, east, &query.partial(true)) else {
            panic!()
        };
        assert!(
            crate::support::walked::in_plan(*partial.points().last().unwrap())
                .distance(placing.at([9.0, 4.0]))
                < 2.5
        );
        world.edit(&Edit::new().remove("door"));
        assert_eq!(world.path(west, east, &query).unwrap(), across);
    }
}

#[test]
fn an_obstacle_that_comes_and_goes_leaves_the_first_bytes() {
    let mut map = open_ground();
    let first = map.to_bytes();
    for round in 0..2000 {
        let at = [f64::from(round % 37) - 8.0, f64::from(round % 11) * 0.93];
        let change =
            map.edit(&Edit::new().obstacle("crate", Obstacle::cuboid([2.0, 1.0], 1.0).at(at))).unwrap();
        assert!(change.bounds.is_some() || !(-1.0..=21.0).contains(&at[0]));
        map.edit(&Edit::new().remove("crate")).unwrap();
    }
    assert!(map.to_bytes() == first);
}

#[test]
fn only_what_an_agent_would_meet_blocks_and_only_on_its_own_storey() {
    let storeys = Soup::default().floor([0.0, 20.0], [0.0, 4.0], 0.0).floor([0.0, 20.0], [0.0, 4.0], 5.0);
    let navmesh = clearway::Navmesh::new(&storeys.scene(), &clearway::NavmeshOptions::new()).unwrap();
    for world in [World::from(storeys.bake(0.1)), navmesh.into()] {
        let blocks = |base: f64, height: f64| {
            let mut world = world.clone();
            world
                .edit(&Edit::new().obstacle("it", Obstacle::cuboid([1.0, 9.0], height).at([10.0, base, 2.0])))
                .unwrap();
            [0.0, 5.0].map(|y| world.path([1.0, y, 2.0], [19.0, y, 2.0], &radius(0.3)).is_err())
        };
        assert_eq!(blocks(0.0, 1.0), [true, false], "a crate");
        assert_eq!(blocks(5.0, 1.0), [false, true], "a crate upstairs");
        assert_eq!(blocks(2.5, 0.5), [false, false], "a beam overhead");
        assert_eq!(blocks(1.2, 0.5), [true, false], "a low beam");
        assert_eq!(blocks(0.0, 0.1), [false, false], "a mat");
        assert_eq!(blocks(0.0, 5.0), [true, false], "a pillar up to the next floor");
        assert_eq!(blocks(0.0, f64::INFINITY), [true, true]);
    }
}

#[test]
fn a_beam_over_a_ramp_blocks_only_where_heads_would_meet_it() {
    let mut map = Soup::default().ramp([0.0, 20.0], [0.0, 4.0], [0.0, 5.0]).bake(0.1);
    map.edit(&Edit::new().obstacle("roof", Obstacle::cuboid([30.0, 9.0], 3.0).at([10.0, 4.0, 2.0]))).unwrap();
    let hit = map.trace([1.0, 0.25, 2.0], [19.0, 4.75, 2.0], &radius(0.0)).unwrap().unwrap();
    assert!((7.0..=8.9).contains(&hit.point[0]), "{hit:?}");
}

#[test]
fn traces_among_three_obstacles_agree_both_ways() {
    let mut world = Walked::Map(open_ground().into(), 2);
    let shapes = [
        Obstacle::cylinder(1.2, 1.0).at([6.0, 5.0]),
        Obstacle::cuboid([3.0, 1.0], 1.0).turned(0.4).at([10.0, 3.0]),
        rectangle(PLACINGS[0], [13.0, 15.0], [5.0, 8.0]),
    ];
    world.edit(
        &shapes
            .into_iter()
            .zip(["a", "b", "c"])
            .fold(Edit::new(), |edit, (shape, id)| edit.obstacle(id, shape)),
    );
    let mut hits = 0;
    for (size, from, to) in [0.0, 0.5]
        .into_iter()
        .flat_map(|size| (1..10).flat_map(move |from| (1..10).map(move |to| (size, from, to))))
    {
        let [from, to] = [dvec2(1.0, from.into()), dvec2(19.0, to.into())];
        let [there, back] =
            [[from, to], [to, from]].map(|[from, to]| world.trace(from, to, &radius(size)).is_some());
        assert_eq!(there, back, "{from} {to} {size}");
        hits += usize::from(there);
    }
    assert!((50..150).contains(&hits), "{hits}");
}

#[test]
fn a_cylinder_is_round_and_every_query_sees_it() {
    let mut map = open_ground();
    let (waypoints, area) = (map.waypoint_count(), map.islands(0.0).unwrap()[0].area);
    map.edit(&Edit::new().obstacle("silo", Obstacle::cylinder(2.0, 6.0).at([10.0, 5.0]))).unwrap();
    let path = map.path([2.0, 5.0], [18.0, 5.0], &radius(0.5).route(Route::Exact)).unwrap();
    assert_near(
        path.length(),
        2.0 * (8.0_f64.powi(2) - 2.5_f64.powi(2)).sqrt() + 5.0 * (2.5_f64 / 8.0).asin(),
        0.01,
    );
    assert_near(map.clearance([10.0, 8.0]).unwrap(), 1.0, 0.005);
    assert_near(area - map.islands(0.0).unwrap()[0].area, 4.0 * std::f64::consts::PI, 0.05);
    let from_axis = |point: clearway::Point| DVec2::from(<[f64; 2]>::from(point)).distance(dvec2(10.0, 5.0));
    assert_near(from_axis(map.nearest([10.4, 5.3], &radius(0.5).snap(3.0)).unwrap()), 2.5, 0.005);
    assert!((0..200).all(|seed| from_axis(
        map.random_point([1.0, 1.0], f64::INFINITY, seed, &radius(0.5)).unwrap()
    ) >= 2.5));
    assert!(
        map.waypoint_count() > waypoints && map.graph().nodes().all(|node| from_axis(node.position) > 2.0)
    );
}

#[test]
fn a_bad_edit_names_its_cause_and_changes_nothing() {
    let mut map = open_ground();
    let good = Edit::new().obstacle("crate", Obstacle::cuboid([1.0, 1.0], 1.0).at([5.0, 5.0]));
    let first = map.to_bytes();
    for (obstacle, cause) in [
        (Obstacle::cylinder(-1.0, 1.0), "radius"),
        (Obstacle::cylinder(1.0, 0.0), "height"),
        (Obstacle::cylinder(1.0, 1.0).at([f64::NAN, 0.0]), "position"),
        (Obstacle::cylinder(1.0, 1.0).at([1.0, 1.0, 1.0]), "flat"),
        (Obstacle::cuboid([0.0, 1.0], 1.0), "thin"),
        (Obstacle::prism(&[[0.0, 0.0], [1.0, 1.0]], 1.0), "corners"),
        (Obstacle::prism(&[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 1.0]], 1.0), "crosses itself"),
    ] {
        let message = map.edit(&good.clone().obstacle("bad", obstacle)).unwrap_err().to_string();
        assert!(message.contains("\"bad\"") && message.contains(cause), "{message}");
    }
    let message = map.edit(&good.remove("crate").remove("crate")).unwrap_err().to_string();
    assert!(message.contains("\"crate\""), "{message}");
    assert!(map.to_bytes() == first && map.clearance([5.0, 5.0]).unwrap() > 4.0);
}

#[test]
fn a_saved_world_keeps_its_obstacles_and_they_can_still_be_removed() {
    for mut world in two_rooms(PLACINGS[0]) {
        let (first, ends) =
            (world.world().to_bytes(), [[1.0, 5.0], [19.0, 5.0]].map(|end| world.point(end.into())));
        world.edit(
            &Edit::new().obstacle("door", Obstacle::cylinder(1.5, 2.0).at(world.point(dvec2(10.0, 5.0)))),
        );
        let mut loaded = World::from_bytes(&world.world().to_bytes()).unwrap();
        assert_eq!(loaded.path(ends[0], ends[1], &radius(0.1)), Err(QueryError::Unreachable));
        loaded.edit(&Edit::new().remove("door")).unwrap();
        assert!(loaded.path(ends[0], ends[1], &radius(0.1)).is_ok() && loaded.to_bytes() == first);
    }
}
