//! Links with known answers.

use clearway::{Edit, Filter, Link, MoveKind, Navmesh, NavmeshOptions, Point, QueryError, World};

use super::cases::fields;
use crate::edits::cases::rectangle;
use crate::support::soup::Soup;
use crate::support::{assert_near, radius};

#[test]
fn a_cheap_link_is_taken_from_beside_the_start_or_behind_it() {
    for ((placing, mut world), entry) in fields().zip([[4.0, 6.0], [1.0, 5.0]].into_iter().cycle()) {
        let [from, to, entry, exit] =
            [[4.0, 5.0], [38.0, 5.0], entry, [38.0, 7.0]].map(|point| placing.at(point));
        world.edit(
            &Edit::new()
                .link("portal", Link::new(world.point(entry), world.point(exit)).cost(1.0).radius(0.5)),
        );
        let path = world.path(from, to, &radius(0.5)).unwrap();
        assert_near(path.cost(), from.distance(entry) + 3.0, 1e-6);
        assert!(
            path.links().eq(["portal"])
                && path.moves().iter().map(|step| step.kind).eq([
                    MoveKind::Walk,
                    MoveKind::Link,
                    MoveKind::Walk
                ])
        );
        assert!(world.steer(&path, from, &radius(0.5)).unwrap().distance(entry) < 1e-6);
        assert!(world.steer(&path, entry, &radius(0.5)).unwrap().distance(exit) < 1e-6);
        assert!(world.steer(&path, exit, &radius(0.5)).unwrap().distance(to) < 1e-6);
        let walks = [
            world.path(from, to, &radius(0.51)),
            world.filtered(&Filter::new().close("portal")).path(from, to, &radius(0.5)),
        ];
        assert!(
            walks
                .into_iter()
                .all(|walk| walk
                    .is_ok_and(|walk| walk.moves().is_empty() && (walk.cost() - 34.0).abs() < 1e-6))
        );
        world.edit(&Edit::new().remove("portal"));
        assert!(
            world.world().concerns(&path)
                && !world.holds(&path, from, &radius(0.5))
                && world.holds(&path, exit, &radius(0.5))
        );
    }
}

fn towers() -> [World; 2] {
    let tower = [0.0, 3.0, 6.0, 9.0]
        .into_iter()
        .fold(Soup::default(), |soup, y| soup.floor([0.0, 6.0], [0.0, 6.0], y));
    [World::from(tower.bake(0.1)), Navmesh::new(&tower.scene(), &NavmeshOptions::new()).unwrap().into()].map(
        |mut world| {
            let ladder =
                |y: f64| Link::new([3.0, y, 3.0], [3.0, y + 3.0, 3.0]).kind("ladder").one_way(y == 3.0);
            world
                .edit(
                    &[0.0, 3.0, 6.0]
                        .into_iter()
                        .fold(Edit::new(), |edit, y| edit.link(format!("from {y}"), ladder(y))),
                )
                .unwrap();
            world
        },
    )
}

#[test]
fn stacked_ladders_lead_up_and_a_one_way_one_not_down() {
    for world in towers().into_iter().flat_map(|world| [World::from_bytes(&world.to_bytes()).unwrap(), world])
    {
        let (ground, roof, query) = ([1.0, 0.0, 3.0], [5.0, 9.0, 3.0], radius(0.3));
        let path = world.path(ground, roof, &query).unwrap();
        assert!(
            path.links().eq(["from 0", "from 3", "from 6"])
                && path.moves().windows(2).all(|pair| pair[0].to == pair[1].from)
        );
        assert_near(path.cost(), 13.0, 0.01);
        assert_near(
            world
                .filtered(&Filter::new().weight("ladder", 2.0))
                .unwrap()
                .path(ground, roof, &query)
                .unwrap()
                .cost(),
            22.0,
            0.01,
        );
        assert_eq!(world.path(roof, ground, &query), Err(QueryError::Unreachable));
        let Err(QueryError::Partial(partial)) = world.path(roof, ground, &query.partial(true)) else {
            panic!()
        };
        assert!(
            partial.links().eq(["from 6"])
                && partial.points().last().unwrap().distance([1.0, 6.0, 3.0]) < 0.01
        );
        let via = world.path_via(ground, &[[1.0, 3.0, 1.0]], roof, &query).unwrap();
        assert!(via.links().count() == 3 && via.moves().windows(2).all(|pair| pair[0].to == pair[1].from));
    }
}

#[test]
fn an_agent_is_steered_up_each_ladder_in_turn() {
    let [World::Corridors(map), _] = towers() else { panic!() };
    let (query, goal) = (radius(0.3), Point::from([5.0, 9.0, 3.0]));
    let (path, mut at) = (map.path([1.0, 0.0, 3.0], goal, &query).unwrap(), glam::dvec3(1.0, 0.0, 3.0));
    for _ in 0..140 {
        assert!(map.holds(&path, at.to_array(), &query).unwrap(), "{at}");
        at = at.move_towards(<[f64; 3]>::from(map.steer(&path, at.to_array(), &query).unwrap()).into(), 0.1);
    }
    assert!(goal.distance(at.to_array()) < 0.01, "{at}");
}

#[test]
fn a_link_with_an_end_off_the_floor_is_reported_and_never_taken() {
    for (placing, mut world) in fields().take(3) {
        let [from, to, outside] = [[4.0, 5.0], [38.0, 5.0], [38.0, 15.0]].map(|point| placing.at(point));
        let link = |to| Link::new(world.point(from), world.point(to)).cost(0.0);
        world.edit(&Edit::new().link("astray", link(outside)).link("sound", link(to)));
        assert_eq!(world.world().loose_links(), ["astray"]);
        world.edit(&Edit::new().obstacle("rock", rectangle(placing, [36.0, 41.0], [2.0, 8.0])));
        assert_eq!(world.world().loose_links(), ["astray", "sound"]);
        assert_eq!(world.path(from, placing.at([35.0, 9.0]), &radius(0.0)).unwrap().links().count(), 0);
    }
}

#[test]
fn a_saved_world_keeps_its_zones_in_order_and_its_weights() {
    for (placing, mut world) in fields().take(3) {
        let (first, strip) = (world.world().to_bytes(), rectangle(placing, [10.0, 20.0], [-1.0, 11.0]));
        world.edit(&Edit::new().zone("z", "mud", strip.clone()).zone("a", "road", strip));
        let mut bare = world.world();
        bare.edit(&Edit::new().remove("a").remove("z")).unwrap();
        world.edit(&Edit::new().weight("mud", 4.0).weight("road", 0.5));
        let loaded = World::from_bytes(&world.world().to_bytes()).unwrap();
        assert!(
            loaded.zones().map(|zone| zone.0).eq(["z", "a"])
                && loaded.kinds() == ["mud", "road"]
                && bare.to_bytes() == first
        );
        let [from, to] = [[5.0, 5.0], [35.0, 5.0]].map(|end| world.point(end.into()));
        assert_near(loaded.path(from, to, &radius(0.2)).unwrap().cost(), 25.0, 1e-6);
    }
}
