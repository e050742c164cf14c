//! Zones and filters with known answers.

use clearway::{Cause, Edit, Filter, Navmesh, NavmeshOptions, Obstacle, QueryError, Route, World};

use crate::edits::cases::rectangle;
use crate::support::soup::Soup;
use crate::support::walked::{PLACINGS, Placing, Walked, tiles};
use crate::support::{ROUTES, assert_near, radius};

/// An open floor of 40 by 10, as each kind of world at each placing.
pub fn fields() -> impl Iterator<Item = (Placing, Walked)> {
    let worlds = |placing| {
        Walked::all(&tiles(placing, &[0.0, 40.0], &[0.0, 10.0], |_, _| true)).map(|world| (placing, world))
    };
    PLACINGS.into_iter().flat_map(worlds)
}

#[test]
fn a_path_leaves_the_mud_for_the_road() {
    for (placing, mut world) in fields() {
        world.edit(
            &Edit::new().zone("bog", "mud", rectangle(placing, [-1.0, 41.0], [2.0, 11.0])).weight("mud", 5.0),
        );
        let [from, to] = [[5.0, 3.0], [35.0, 3.0]].map(|end| placing.at(end));
        for query in ROUTES.into_iter().flat_map(|route| [0.0, 0.4].map(|size| radius(size).route(route))) {
            assert_near(world.path(from, to, &query).unwrap().cost(), 30.0 + 2.0 * 24_f64.sqrt(), 0.01);
        }
        let hovering =
            world.filtered(&Filter::new().weight("mud", 1.0)).path(from, to, &radius(0.4)).unwrap();
        assert!(hovering.points().len() == 2 && hovering.cost() == hovering.length());
    }
}

#[test]
fn a_cheap_face_in_a_far_corner_changes_no_other_path() {
    let squares = (0..1600).map(|index| [f64::from(index % 40), f64::from(index / 40)]);
    let soup = squares.fold(Soup::default(), |soup, [x, z]| soup.floor([x, x + 1.0], [z, z + 1.0], 0.0));
    let mut navmesh = Navmesh::new(&soup.scene(), &NavmeshOptions::new()).unwrap();
    let find = |navmesh: &Navmesh| navmesh.path([1.0, 0.0, 2.0], [30.0, 0.0, 9.0], &radius(0.3)).unwrap();
    let plain = find(&navmesh);
    navmesh.set_weight(&[navmesh.face_at([39.5, 0.0, 39.7]).unwrap().id], 0.5).unwrap();
    assert!(find(&navmesh) == plain && !navmesh.concerns(&plain));
}

#[test]
fn a_closed_zone_is_a_wall_to_its_own_filter_alone() {
    for (placing, mut world) in fields().filter(|(_, world)| !matches!(world, Walked::Map(..))) {
        world.edit(&Edit::new().zone("pit", "lava", rectangle(placing, [18.0, 22.0], [1.0, 11.0])));
        let [from, to] = [[5.0, 5.0], [35.0, 5.0]].map(|end| placing.at(end));
        for name in ["pit", "lava"] {
            let wary = world.filtered(&Filter::new().close(name));
            assert!(wary.path(from, to, &radius(0.49)).unwrap().length() > 31.0);
            assert_eq!(wary.path(from, to, &radius(0.51)), Err(QueryError::Unreachable));
            assert!(wary.trace(from, to, &radius(0.0)).is_some());
            assert_eq!(
                wary.world().explain(wary.point(from), wary.point(to), &radius(0.51)).unwrap().unwrap().cause,
                Cause::Closed
            );
        }
        assert_near(world.path(from, to, &radius(0.51)).unwrap().length(), 30.0, 1e-9);
    }
}

#[test]
fn the_zone_added_last_counts_even_over_a_closed_one() {
    for (placing, mut world) in fields().take(9) {
        let (river, bridge) =
            (rectangle(placing, [18.0, 22.0], [-1.0, 11.0]), rectangle(placing, [17.0, 23.0], [4.0, 6.0]));
        world.edit(
            &Edit::new()
                .zone("river", "water", river.clone())
                .zone("bridge", "road", bridge)
                .weight("water", 9.0),
        );
        let cost = |world: &Walked| {
            world
                .path(placing.at([5.0, 5.0]), placing.at([35.0, 5.0]), &radius(0.5))
                .map(|path| path.cost().round())
        };
        let dry = Filter::new().close("water");
        assert_eq!([cost(&world), cost(&world.filtered(&dry))], [Ok(30.0), Ok(30.0)]);
        world.edit(&Edit::new().zone("river", "water", river));
        assert_eq!([cost(&world), cost(&world.filtered(&dry))], [Ok(62.0), Err(QueryError::Unreachable)]);
        let mut edited = world.filtered(&dry);
        edited.edit(&Edit::new().remove("river"));
        assert_eq!(cost(&edited), Ok(30.0));
    }
}

#[test]
fn a_zone_covers_only_the_floors_between_its_base_and_its_top() {
    let level = Soup::default().floor([0.0, 20.0], [0.0, 4.0], 0.0).floor([0.0, 20.0], [0.0, 4.0], 5.0).ramp(
        [0.0, 20.0],
        [6.0, 10.0],
        [0.0, 5.0],
    );
    for mut world in
        [World::from(level.bake(0.1)), Navmesh::new(&level.scene(), &NavmeshOptions::new()).unwrap().into()]
    {
        world
            .edit(
                &Edit::new()
                    .zone("flood", "water", Obstacle::cuboid([50.0, 50.0], 3.5).at([10.0, -1.0, 5.0]))
                    .weight("water", 3.0),
            )
            .unwrap();
        let weight = |from: [f64; 3], to: [f64; 3]| {
            world.path(from, to, &radius(0.3)).map(|path| path.cost() / path.length()).unwrap()
        };
        assert_near(weight([2.0, 0.0, 2.0], [18.0, 0.0, 2.0]), 3.0, 1e-6);
        assert_near(weight([2.0, 5.0, 2.0], [18.0, 5.0, 2.0]), 1.0, 1e-6);
        assert_near(weight([2.0, 0.5, 8.0], [18.0, 4.5, 8.0]), 2.0, 0.05);
    }
}

#[test]
fn a_shorter_agent_passes_under_a_beam() {
    let mut map = Soup::default().floor([0.0, 20.0], [0.0, 4.0], 0.0).bake(0.1);
    map.edit(&Edit::new().obstacle("beam", Obstacle::cuboid([1.0, 9.0], 0.3).at([10.0, 1.2, 2.0]))).unwrap();
    let passes = |height: f64| {
        map.filtered(&Filter::new().agent_height(height))
            .map(|map| map.path([1.0, 0.0, 2.0], [19.0, 0.0, 2.0], &radius(0.3)).is_ok())
    };
    assert_eq!([1.0, 1.5, 1.1, 1.0].map(|height| passes(height).unwrap()), [true, false, true, true]);
    assert!(passes(3.0).unwrap_err().to_string().contains("baked for"));
}

#[test]
fn many_threads_use_many_filters_while_the_world_is_edited() {
    let (placing, mut world) = fields().next().unwrap();
    let pit = |x: f64| Edit::new().zone("pit", "lava", rectangle(placing, [x, x + 1.0], [-1.0, 11.0]));
    for x in [10.0, 20.0, 30.0] {
        world.edit(&pit(x));
        std::thread::scope(|scope| {
            for weight in (1..40).map(f64::from) {
                let (world, [from, to]) = (&world, [[5.0, 5.0], [35.0, 5.0]].map(|end| placing.at(end)));
                scope.spawn(move || {
                    let filter = Filter::new().weight("lava", weight);
                    assert_near(
                        world
                            .filtered(&filter)
                            .path(from, to, &radius(0.0).route(Route::Exact))
                            .unwrap()
                            .cost(),
                        29.0 + weight,
                        1e-6,
                    );
                    assert_near(
                        world
                            .filtered(&Filter::new().close("pit"))
                            .trace(from, to, &radius(0.0))
                            .unwrap()
                            .distance,
                        x - 5.0,
                        1e-6,
                    );
                });
            }
        });
    }
}

#[test]
fn bad_weights_are_refused_by_name() {
    let mut world = fields().next().unwrap().1.world();
    for weight in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let errors = [
            world.edit(&Edit::new().weight("mud", weight)).unwrap_err(),
            world.filtered(&Filter::new().weight("mud", weight)).unwrap_err(),
        ];
        assert!(errors.iter().all(|error| error.to_string().contains("\"mud\"")), "{errors:?}");
    }
}
