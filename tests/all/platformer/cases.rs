//! Small levels whose answers can be worked out on paper.

use clearway::Material::{Hazard, Ladder, OneWay, Solid};
use clearway::MoveKind::{Climb, Drop, Jump, Walk};
use clearway::{Level, MoveKind, Platformer, PlatformerOptions, Query, QueryError, View, World};

use super::HERO;
use super::simulation::{Segment, Vector, level};
use crate::support::{assert_near, damage};

fn floor(left: f64, right: f64, y: f64) -> Segment {
    (Solid, [[left, y], [right, y]])
}

fn wall(x: f64, low: f64, high: f64) -> Segment {
    (Solid, [[x, low], [x, high]])
}

fn build(segments: &[Segment], options: PlatformerOptions) -> Platformer {
    Platformer::new(&level(segments), &options).unwrap()
}

/// The kinds of move on the way, walks aside, or `None` if there is no way.
fn moves(world: &Platformer, from: Vector, to: Vector) -> Option<Vec<MoveKind>> {
    let path = world.path(from, to, &Query::new());
    assert!(matches!(path, Ok(_) | Err(QueryError::Unreachable)), "{path:?}");
    let path = path.ok()?;
    assert!(path.moves().windows(2).all(|pair| pair[0].to == pair[1].from));
    Some(path.moves().iter().map(|step| step.kind).filter(|&kind| kind != Walk).collect())
}

fn bodies() -> [PlatformerOptions; 2] {
    [HERO.options(), HERO.options().body(0.0, 0.0)]
}

#[test]
fn j1_the_stepped_apex_decides_which_ledge_is_reached() {
    for options in bodies() {
        for (height, stepped, smooth) in
            [(2.3, true, true), (2.41, true, true), (2.45, false, true), (2.51, false, false)]
        {
            let ledge = [floor(0.0, 10.0, 0.0), wall(10.0, 0.0, height), floor(10.0, 14.0, height)];
            for (options, reaches) in [(options.clone(), stepped), (options.clone().timestep(0.0), smooth)] {
                let world = build(&ledge, options);
                assert_eq!(
                    moves(&world, [1.0, 0.0], [13.0, height]),
                    reaches.then(|| vec![Jump]),
                    "{height}"
                );
                assert!(moves(&world, [13.0, height], [1.0, 0.0]).is_some());
                assert!(world.graph().nodes().all(|node| node.group == Some(0)));
            }
        }
    }
}

#[test]
fn j2_a_thin_wall_in_the_gap_stops_the_jump() {
    let gap = [floor(0.0, 5.0, 0.0), floor(8.0, 13.0, 0.0)];
    let thin = [wall(6.5, 0.0, 5.0), wall(6.55, 0.0, 5.0), floor(6.5, 6.55, 5.0)];
    for options in bodies().into_iter().chain([PlatformerOptions::new().link_distance(3.5)]) {
        assert_eq!(moves(&build(&gap, options.clone()), [1.0, 0.0], [12.0, 0.0]), Some(vec![Jump]));
        for walls in [&thin[..], &thin[..1]] {
            assert_eq!(
                moves(&build(&[&gap, walls].concat(), options.clone()), [1.0, 0.0], [12.0, 0.0]),
                None
            );
        }
    }
}

#[test]
fn touching_segments_share_a_group_and_their_waypoints() {
    let segments = [
        floor(0.0, 4.0, 0.0),
        floor(4.0, 8.0, 0.0),
        wall(8.0, -1.0, 3.0),
        floor(8.0, 10.0, 2.0),
        floor(12.0, 13.0, 0.0),
    ];
    let graph = build(&segments, PlatformerOptions::new().spacing(2.0)).graph();
    let nodes: Vec<_> =
        graph.nodes().map(|node| ((node.position[0] * 100.0).round() / 100.0, node.group.unwrap())).collect();
    let xs = [0.0, 2.0, 4.0, 6.0, 8.0, 8.0, 9.0, 10.0, 12.0, 12.5, 13.0];
    assert_eq!(nodes, xs.map(|x| (x, usize::from(x > 11.0))));
    assert_eq!(graph.edges().len(), 2 * (4 + 2 + 2));
}

#[test]
fn straight_links_join_groups_and_a_limit_on_rise_makes_them_one_way() {
    let (steps, options) =
        ([floor(0.0, 10.0, 0.0), floor(13.0, 18.0, 2.0)], PlatformerOptions::new().link_distance(4.0));
    let jumps = |world: &Platformer| world.graph().edges().filter(|edge| edge.kind != Some(Walk)).count();
    let path = build(&steps, options.clone()).path([1.0, 0.0], [17.0, 2.0], &Query::new()).unwrap();
    assert_eq!(path.points(), [[1.0, 0.0], [10.0, 0.0], [13.0, 2.0], [17.0, 2.0]].map(Into::into));
    assert_eq!(
        [4.0, 3.5].map(|distance| jumps(&build(&steps, options.clone().link_distance(distance)))),
        [2, 0]
    );
    let one_way = build(&steps, options.clone().max_rise(1.0));
    assert_eq!(moves(&one_way, [1.0, 0.0], [17.0, 2.0]), None);
    assert_eq!(moves(&one_way, [17.0, 2.0], [1.0, 0.0]), Some(vec![Drop]));
}

#[test]
fn no_jump_is_added_where_walking_does_as_well() {
    let gentle = [
        floor(0.0, 5.0, 0.0),
        (Solid, [[5.0, 0.0], [9.0, 1.0]]),
        floor(9.0, 12.0, 1.0),
        floor(12.2, 15.0, 1.0),
    ];
    for options in [HERO.options(), PlatformerOptions::new().body(0.6, 1.2).link_distance(3.0).slope(20.0)] {
        let world = build(&gentle[2..], options.clone());
        assert!(world.graph().edges().all(|edge| edge.kind == Some(Walk)));
        assert_eq!(moves(&build(&gentle, options), [1.0, 0.0], [14.0, 1.0]), Some(vec![]));
    }
}

#[test]
fn a_wall_on_a_floor_blocks_walking_and_snapping() {
    for options in bodies() {
        let world = build(&[floor(0.0, 10.0, 0.0), wall(5.0, 0.0, 9.0)], options);
        assert_eq!(moves(&world, [1.0, 0.0], [9.0, 0.0]), None);
        let Err(QueryError::Partial(path)) = world.path([1.0, 0.0], [9.0, 0.0], &Query::new().partial(true))
        else {
            panic!()
        };
        assert!((4.69..5.0).contains(&path.points()[1][0]));
    }
    let world = build(&[floor(0.0, 5.0, 0.0), wall(5.0, -1.0, 9.0)], HERO.options());
    assert_eq!(world.nearest([5.1, 0.1], &Query::new()), Err(QueryError::StartOffMap));
    assert_eq!(world.nearest([2.1, 0.5], &Query::new()), Ok([2.1, 0.0].into()));
    assert_eq!(world.path([1.0, 0.0], [2.0, 0.5], &Query::new().snap(0.4)), Err(QueryError::GoalOffMap));
}

#[test]
fn one_way_platforms_let_a_body_up_but_not_down() {
    let shaft = [floor(0.0, 2.0, 0.0), wall(0.0, 0.0, 9.0), wall(2.0, 0.0, 9.0)];
    for options in bodies() {
        let world = build(&[&shaft[..], &[(OneWay, [[0.0, 2.0], [2.0, 2.0]])]].concat(), options.clone());
        assert_eq!(moves(&world, [1.0, 0.0], [1.0, 2.0]), Some(vec![Jump]));
        assert_eq!(moves(&world, [1.0, 2.0], [1.0, 0.0]), None);
        assert_eq!(
            moves(&build(&[&shaft[..], &[floor(0.0, 2.0, 2.0)]].concat(), options), [1.0, 0.0], [1.0, 2.0]),
            None
        );
    }
}

#[test]
fn a_long_fall_finds_the_floor_of_a_narrow_shaft_or_a_far_ledge() {
    let shaft =
        [floor(0.0, 5.0, 0.0), wall(5.0, -90.0, 0.0), wall(5.7, -90.0, 5.0), floor(0.0, 20.0, -100.0)];
    assert_eq!(moves(&build(&shaft, HERO.options()), [1.0, 0.0], [19.0, -100.0]), Some(vec![Drop]));
    assert_eq!(moves(&build(&shaft, HERO.options().max_drop(50.0)), [1.0, 0.0], [19.0, -100.0]), None);
    let far = [floor(0.0, 5.0, 0.0), floor(18.5, 20.0, -100.0)];
    assert_eq!(moves(&build(&far, HERO.options()), [1.0, 0.0], [19.0, -100.0]), Some(vec![Jump]));
}

#[test]
fn abilities_decide_the_route_on_one_level() {
    let segments = [
        floor(0.0, 20.0, 0.0),
        (Hazard, [[8.0, 0.0], [10.0, 0.0]]),
        (Ladder, [[15.0, 0.0], [15.0, 6.0]]),
        (OneWay, [[14.0, 6.0], [18.0, 6.0]]),
    ];
    let route = |options| moves(&build(&segments, options), [1.0, 0.0], [17.0, 6.0]);
    assert_eq!(route(HERO.options().climb_speed(20.0)), Some(vec![Jump, Climb]));
    assert_eq!(route(HERO.options().climb_speed(0.0)), None);
    assert_eq!(route(HERO.options().physics(20.0, 5.0, 4.0)), None);
    assert_eq!(
        route(HERO.options().physics(20.0, 17.0, 4.0).climb_speed(0.0)).map(|moves| moves.contains(&Climb)),
        Some(false)
    );
}

#[test]
fn nothing_stands_inside_a_filled_shape() {
    let mut level = Level::with_y_down();
    level
        .add_polygon(Solid, &[[0, 0], [9, 0], [9, 9], [0, 9]])
        .add_polygon(Solid, &[[3, 5], [12, 5], [12, 6], [3, 6]]);
    let graph = Platformer::new(&level, &HERO.options()).unwrap().graph();
    assert!(
        graph
            .nodes()
            .all(|node| node.position[1] == 0.0 || (node.position[1] == 5.0 && node.position[0] > 9.29))
    );
    assert!(graph.edges().any(|edge| edge.kind == Some(Drop)));
}

fn cave() -> Level {
    Level::import(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/cave.json"), &Default::default()).unwrap()
}

#[test]
fn routes_are_the_quickest_in_the_graph() {
    let world = Platformer::new(&cave(), &HERO.options()).unwrap();
    let graph = world.graph();
    let nodes: Vec<_> = graph.nodes().collect();
    let peer = petgraph::graph::DiGraph::<(), f64>::from_edges(
        graph.edges().map(|it| (it.from as u32, it.to as u32, it.cost)),
    );
    for start in (0..nodes.len()).step_by(7) {
        let times = petgraph::algo::dijkstra(&peer, (start as u32).into(), None, |edge| *edge.weight());
        for goal in (0..nodes.len()).step_by(3) {
            let path = world.path(nodes[start].position, nodes[goal].position, &Query::new());
            let time = path.map_or(-1.0, |path| path.moves().iter().map(|step| step.duration).sum());
            assert_near(
                time,
                times.get(&petgraph::graph::NodeIndex::new(goal)).copied().unwrap_or(-1.0),
                1e-5,
            );
        }
    }
}

#[test]
fn order_direction_and_threads_change_nothing() {
    let mut segments = super::saved_segments(&Platformer::new(&cave(), &HERO.options()).unwrap());
    let mut random = fastrand::Rng::with_seed(4);
    for options in [HERO.options(), PlatformerOptions::new().link_distance(4.0)] {
        let expected = build(&segments, options.clone()).to_bytes();
        for threads in 1..6 {
            random.shuffle(&mut segments);
            segments.iter_mut().filter(|_| random.bool()).for_each(|(_, ends)| ends.reverse());
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(pool.install(|| build(&segments, options.clone()).to_bytes()) == expected);
        }
    }
}

#[test]
fn bad_input_is_named() {
    let flat = [floor(0.0, 1000.0, 0.0)];
    let cases: [(&[Segment], _, _); 8] = [
        (&[], HERO.options(), "no segments"),
        (&[flat[0], floor(0.0, f64::NAN, 1.0)], HERO.options(), "segment 1"),
        (&[wall(0.0, 0.0, 1.0)], HERO.options(), "nowhere to stand"),
        (&flat, HERO.options().physics(-9.8, 1.0, 1.0), "--gravity"),
        (&flat, HERO.options().body(f64::INFINITY, 1.0), "--body"),
        (&flat, HERO.options().spacing(1e-6), "raise --spacing"),
        (&flat, HERO.options().spacing(0.01).physics(1.0, 100.0, 100.0), "raise --spacing"),
        (&flat, PlatformerOptions::new().timestep(0.1), "--timestep"),
    ];
    for (segments, options, expected) in cases {
        let message = Platformer::new(&level(segments), &options).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_fixture_loads_and_damage_to_it_does_no_harm() {
    let bytes = include_bytes!("../../fixtures/platformer.nav");
    let Ok(World::Platformer(world)) = World::from_bytes(bytes) else { panic!() };
    assert_eq!(moves(&world, [1.0, 0.0], [8.0, 1.0]), Some(vec![Jump]));
    assert!(damage::inflated(&world.to_bytes())[44..].starts_with(&bytes[24..bytes.len() - 4]));
    damage::survives(bytes, Platformer::from_bytes, |world| {
        let _ = world.path([1.0, 0.0], [8.0, 1.0], &Query::new().partial(true));
        let _ = (world.graph(), world.bounds(), world.sketch(&View::new().pixels(16)));
    });
}

#[test]
fn a_narrow_way_up_through_a_one_way_platform_is_found_at_any_spacing() {
    for (left, spacing) in [(4.0, 1.0), (4.0, 3.0), (2.35, 1.0), (6.8, 2.0)] {
        let right = left + 1.0;
        let hatch = (OneWay, [[left, 2.0], [right, 2.0]]);
        let segments = [
            floor(0.0, 10.0, 0.0),
            floor(0.0, left, 2.0),
            floor(right, 10.0, 2.0),
            wall(left, 2.0, 9.0),
            wall(right, 2.0, 9.0),
            hatch,
        ];
        let options = PlatformerOptions::new()
            .physics(20.0, 10.0, 4.0)
            .body(0.6, 1.2)
            .timestep(1.0 / 60.0)
            .spacing(spacing);
        assert_eq!(moves(&build(&segments, options), [0.5, 0.0], [left + 0.5, 2.0]), Some(vec![Jump]));
    }
}

#[test]
fn a_small_platform_far_below_is_found_wherever_it_is() {
    for x in (0..20).map(|step| 3.0 + 0.23 * f64::from(step)) {
        let world = build(
            &[floor(0.0, 2.0, 30.0), floor(x, x + 0.05, 0.0)],
            PlatformerOptions::new().physics(20.0, 10.0, 4.0).body(0.1, 1.0),
        );
        assert!(moves(&world, [1.0, 30.0], [x, 0.0]).is_some(), "{x}");
    }
}
