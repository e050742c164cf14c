//! What a re-bake changes, what it leaves alone, and what it refuses.

use clearway::{BakeOptions, Edit, Map, Obstacle, Query, QueryError, Scene};
use glam::{DQuat, DVec3};

use super::on_cpu;
use crate::support::soup::Soup;
use crate::support::{ROUTES, assert_near, radius};

fn options() -> BakeOptions {
    BakeOptions::new().cell_size(0.1)
}

fn yard() -> Soup {
    Soup::default().floor([0.0, 20.0], [0.0, 10.0], 0.0)
}

fn walled(soup: Soup, x: f64) -> Soup {
    soup.wall([x, 0.0], [x, 10.0], [0.0, 3.0])
}

fn crosses(map: &Map, [from, to]: [f64; 2]) -> bool {
    map.path([from, 0.0, 5.0], [to, 0.0, 5.0], &radius(0.3)).is_ok()
}

/// A scene before and after a change between x = 8 and 12, and the height of the floor at its middle afterwards.
fn changes() -> [(Soup, Soup, f64); 4] {
    let banks = Soup::default().floor([0.0, 8.0], [0.0, 10.0], 0.0).floor([12.0, 20.0], [0.0, 10.0], 0.0);
    let vee = |y: f64| {
        banks.clone().ramp([8.0, 10.0], [3.0, 7.0], [0.0, y]).ramp([10.0, 12.0], [3.0, 7.0], [y, 0.0])
    };
    [
        (walled(yard(), 10.0), yard(), 0.0),
        (banks.clone(), banks.clone().floor([8.0, 12.0], [3.0, 7.0], 0.0), 0.0),
        (banks.clone(), vee(1.5), 1.5),
        (walled(yard(), 10.0), vee(-1.5), -1.5),
    ]
}

#[test]
fn e6_a_fallen_wall_a_bridge_and_a_pit_give_the_routes_of_a_whole_bake() {
    for ((before, after, height), angle) in
        changes().into_iter().flat_map(|change| [0.0, 0.4, 2.0].map(|angle| (change.clone(), angle)))
    {
        let at = |x: f64, y: f64, z: f64| DQuat::from_rotation_y(angle) * DVec3::new(x, y, z);
        let [before, after] = [before, after].map(|soup| soup.turned(angle));
        let (mut map, whole) = (on_cpu(&before.scene(), &options()), on_cpu(&after.scene(), &options()));
        let (from, to) = (at(1.0, 0.0, 1.0).to_array(), at(19.0, 0.0, 2.0).to_array());
        assert_eq!(map.path(from, to, &radius(0.3)), Err(QueryError::Unreachable));

        let corners = [at(8.0, 0.0, 0.0), at(8.0, 0.0, 10.0), at(12.0, 0.0, 0.0), at(12.0, 0.0, 10.0)];
        let [low, high] = [DVec3::min, DVec3::max].map(|pick| corners.into_iter().reduce(pick).unwrap());
        let change = map.rebake(&after.scene(), [low.x, low.z], [high.x, high.z]).unwrap();
        let ([least, most], middle) = (change.bounds.unwrap(), at(10.0, height, 5.0).to_array());
        assert!((0..3).all(|axis| least[axis] - 0.15 <= middle[axis] && middle[axis] <= most[axis] + 0.15));
        assert_near(map.nearest(middle, &Query::new()).unwrap().distance(middle), 0.0, 0.15);
        for query in
            ROUTES.into_iter().flat_map(|route| [0.0, 0.3, 0.9].map(|size| radius(size).route(route)))
        {
            let [path, expected] = [&map, &whole].map(|map| map.path(from, to, &query).unwrap());
            assert_near(path.length(), expected.length(), 0.01);
        }
        after.assert_walkable(&map.path(from, to, &radius(0.3)).unwrap(), 0.3, 0.1);
    }
}

#[test]
fn the_rest_of_the_map_stays_though_the_scene_differs_there() {
    let mut map = on_cpu(&walled(walled(yard(), 5.0), 10.0).scene(), &options());
    // The scene has lost both walls and gained another, and the box is a doorway in one.
    let change = map.rebake(&walled(yard(), 15.0).scene(), [10.0, 0.0, 4.0], [10.0, 0.0, 6.0]).unwrap();
    assert_eq!([[1.0, 7.0], [7.0, 12.0], [12.0, 19.0]].map(|ends| crosses(&map, ends)), [false, true, true]);
    assert!(map.trace([9.0, 0.0, 2.0], [11.0, 0.0, 2.0], &Query::new()).unwrap().is_some());
    let [low, high] = change.bounds.unwrap();
    assert!(low[0] > 9.0 && high[0] < 11.0 && low[2] > 3.0 && high[2] < 7.0, "{change:?}");
    // What is left of the wall still keeps a snap on its own side.
    assert!(map.nearest([10.02, 0.0, 2.0], &radius(0.3)).unwrap()[0] > 10.0);
}

#[test]
fn a_scene_of_the_box_alone_joins_the_floors_round_it() {
    let slope = |xs: [f64; 2], zs| Soup::default().ramp(xs, zs, xs.map(|x| x / 4.0));
    let mut map = on_cpu(
        &slope([0.0, 20.0], [0.0, 10.0]).block([9.0, 11.0], [4.0, 6.0], [0.0, 9.0]).scene(),
        &options(),
    );
    map.rebake(&slope([8.0, 12.0], [3.0, 7.0]).scene(), [8.0, 3.0], [11.99, 6.99]).unwrap();
    assert_eq!(map.islands(0.0).unwrap().len(), 1);
    assert_near(map.clearance([10.0, 2.5, 5.0]).unwrap(), 5.0, 1e-6);
}

#[test]
fn the_same_scene_changes_nothing() {
    for options in
        [options(), options().straighten(0.2), options().bounds([2.0, -1.0, 1.0], [18.0, 2.0, 9.0])]
    {
        let scene = walled(yard(), 10.0).floor([3.0, 13.0], [2.0, 8.0], 2.5).turned(0.1).scene();
        let mut map = on_cpu(&scene, &options);
        let bytes = map.to_bytes();
        for [low, high] in [[[7.3, 2.2], [12.0, 6.0]], [[-1e9, -1e9], [1e9, 1e9]]] {
            assert_eq!(map.rebake(&scene, low, high).unwrap().bounds, None);
            assert!(map.to_bytes() == bytes);
            assert_eq!(map.notes().iter().any(|note| note.contains("past the map's grid")), low[0] < 0.0);
        }
    }
}

#[test]
fn reachable_from_drops_new_roofs_and_keeps_a_room_that_was_shut() {
    let mut map = on_cpu(&yard().scene(), &options().reachable_from([1.0, 0.0, 1.0]));
    let built = walled(yard(), 10.0).block([7.0, 9.0], [1.0, 3.0], [0.0, 3.0]).scene();
    map.rebake(&built, [6.0, 0.0], [11.0, 10.0]).unwrap();
    assert!(!crosses(&map, [1.0, 19.0]) && map.islands(0.0).unwrap().len() == 2);
    map.rebake(&yard().scene(), [6.0, 0.0], [11.0, 10.0]).unwrap();
    assert!(crosses(&map, [1.0, 19.0]));
}

#[test]
fn a_bad_call_names_its_cause_and_leaves_the_map() {
    let refusal = |map: &mut Map, scene: &Scene, low: [f64; 2]| {
        let bytes = map.to_bytes();
        let message = map.rebake(scene, low, [30.0, 30.0]).unwrap_err().to_string();
        assert!(map.to_bytes() == bytes);
        message
    };
    let plan =
        |side: u32, is_free| Scene::occupancy(side, side, vec![is_free; (side * side) as usize]).unwrap();
    let (mesh, flat) =
        (&mut on_cpu(&yard().scene(), &options()), &mut on_cpu(&plan(9, true), &BakeOptions::new()));
    let released = &mut Map::from_bytes(include_bytes!("../../fixtures/corridors.nav")).unwrap();
    let resaved = &mut Map::from_bytes(&released.to_bytes()).unwrap();
    let with_floor_at = |y: f64| yard().floor([1.0, 2.0], [1.0, 2.0], y).scene();
    for (message, cause) in [
        (refusal(mesh, &yard().scene(), [f64::NAN, 0.0]), "finite"),
        (refusal(mesh, &yard().scene(), [25.0, 0.0]), "off the map"),
        (refusal(mesh, &plan(9, true), [0.0; 2]), "baked from a mesh, and this level is a plan"),
        (refusal(mesh, &with_floor_at(-1e4), [0.0; 2]), "span more than"),
        (refusal(mesh, &with_floor_at(1e300), [0.0; 2]), "too far"),
        (refusal(mesh, &walled(Soup::default(), 5.0).scene(), [0.0; 2]), "nothing would be walkable"),
        (refusal(flat, &plan(8, true), [0.0; 2]), "8×8 cells, and the map 9×9"),
        (refusal(flat, &plan(9, false), [0.0; 2]), "nothing would be walkable"),
        (refusal(released, &yard().scene(), [0.0; 2]), "format 1"),
        (refusal(resaved, &yard().scene(), [0.0; 2]), "format 1"),
    ] {
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn e6_obstacles_survive_and_meet_the_new_floor() {
    for (before, after, height) in changes() {
        let gate = Obstacle::cuboid([0.5, 12.0], 2.0).at([10.0, height - 0.5, 5.0]);
        let edit = Edit::new()
            .obstacle("gate", gate)
            .obstacle("silo", Obstacle::cylinder(1.0, 3.0).at([4.0, 0.0, 5.0]));
        let [mut map, mut whole] = [&before, &after].map(|soup| on_cpu(&soup.scene(), &options()));
        [&mut map, &mut whole].into_iter().for_each(|map| _ = map.edit(&edit).unwrap());
        let [near, far] = [7.75, 1.0].map(|x| map.path([x, 0.0, 1.0], [x, 0.0, 9.0], &radius(0.25)).unwrap());
        let snapshot = map.clone();
        map.rebake(&after.scene(), [8.0, 0.0], [12.0, 10.0]).unwrap();
        assert!(!crosses(&map, [1.0, 19.0]) && map.obstacles().eq(whole.obstacles()));
        assert!(map.concerns(&near) && !map.concerns(&far) && !snapshot.concerns(&near));
        let lengths = [&mut map, &mut whole].map(|map| {
            map.edit(&Edit::new().remove("gate")).unwrap();
            map.path([1.0, 0.0, 5.0], [19.0, 0.0, 5.0], &radius(0.3)).unwrap().length()
        });
        assert_near(lengths[0], lengths[1], 0.01);
        assert!(lengths[0] > 18.3, "the silo is still in the way");
    }
}
