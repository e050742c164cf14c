use std::f32::consts::FRAC_PI_2;

use bevy::ecs::entity_disabling::Disabled;

use super::*;

#[test]
fn shapes_turn_scale_and_tilt_with_their_entities() {
    let mut game = Game::new().with_floor();
    let (raised, post) = (Transform::from_xyz(0.0, 0.5, 0.0), NavShape::from(Cylinder::new(1.0, 2.0)));
    let round_ends = |reach: f32, depth: f32| 2.0 * (5.0 - depth).hypot(reach) + 2.0 * depth;
    let round_disc = |radius: f32| 2.0 * ((25.0 - radius * radius).sqrt() + radius * (radius / 5.0).asin());
    let obstacle = game.spawn(());
    for (shape, transform, length) in [
        (
            NavShape::Cuboid(Vec3::new(6.0, 2.0, 1.0)),
            raised.with_rotation(Quat::from_rotation_y(FRAC_PI_2)),
            round_ends(3.0, 0.5),
        ),
        (
            NavShape::Cuboid(Vec3::new(1.0, 6.0, 2.0)),
            raised.with_rotation(Quat::from_rotation_x(FRAC_PI_2)),
            round_ends(3.0, 0.5),
        ),
        (NavShape::Cuboid(Vec3::ONE), raised.with_scale(Vec3::new(2.0, 1.0, -8.0)), round_ends(4.0, 1.0)),
        (post.clone(), raised.with_scale(Vec3::splat(3.0)), round_disc(3.0)),
        (post.clone(), raised.with_scale(Vec3::new(0.01, 1.0, 3.0)), round_ends(3.0, 0.0)),
        (post, Transform::from_xyz(0.0, 5.0, 0.0), 10.0),
    ] {
        game.entity(obstacle).insert((NavObstacle(shape), transform));
        game.frames(1);
        assert_near(game.length().unwrap(), length, 0.06);
    }
}

#[test]
fn zones_are_weighed_and_outlast_a_bake() {
    let mut game = Game::new().with_floor();
    let mud = game.spawn(NavZone { kind: "mud".into(), shape: NavShape::Cuboid(Vec3::new(2.0, 1.0, 6.0)) });
    game.frames(1);
    assert_near(game.length().unwrap(), 10.0, 0.01);
    game.0.insert_resource(NavWeights([("mud".into(), 9.0)].into()));
    game.frames(1);
    assert_near(game.length().unwrap(), 12.0, 0.01);
    game.block(Vec3::ONE, Transform::from_xyz(6.0, 0.5, 4.0));
    game.frames(1);
    // This happens while the bake runs.
    game.entity(mud).insert(Transform::from_xyz(0.0, 0.0, 1.0));
    game.until(|game| game.heard().worlds == 2);
    assert_near(game.length().unwrap(), 2.0 * 4.0_f32.hypot(2.0) + 2.0, 0.01);
    game.entity(mud).despawn();
    game.frames(1);
    assert_near(game.length().unwrap(), 10.0, 0.01);
}

#[test]
fn a_link_is_crossed_by_itself_or_by_the_game() {
    let mut game = Game::new().with_floor();
    game.spawn(NavObstacle(NavShape::Cuboid(Vec3::new(1.0, 4.0, 30.0))));
    game.frames(1);
    assert_eq!(game.length(), None);
    let link = NavLink { from: Vec3::Z * -1.5, to: Vec3::Z * 1.5, is_one_way: true, ..default() };
    game.spawn((link, Transform::from_xyz(0.0, 0.0, 2.0).with_rotation(Quat::from_rotation_y(FRAC_PI_2))));
    let glider = game.walker(NavAgent::default(), WEST, EAST);
    assert!(game.walk(glider).iter().any(|at| at.xz().distance(Vec2::new(0.0, 2.0)) < 0.1));
    assert!(!game.entity(glider).contains::<NavCrossing>());

    let climber = game.walker(NavAgent { has_manual_links: true, ..default() }, WEST, EAST.with_z(3.0));
    game.frames(120);
    assert_near(game.entity(climber).get::<NavCrossing>().unwrap().0.to[0] as f32, 1.5, 0.01);
    game.entity(climber).insert(Transform::from_xyz(0.0, 3.0, 2.0));
    game.frames(10);
    assert_eq!((game.position(climber).y, game.state(climber)), (3.0, AgentState::Crossing));
    game.entity(climber).remove::<NavCrossing>();
    assert_near(game.walk(climber).last().unwrap().distance(EAST.with_z(3.0)), 0.0, 0.2);
    assert!(game.heard().errors.is_empty(), "{:?}", game.heard().errors);
}

#[test]
fn a_bad_obstacle_is_reported_and_the_others_are_placed() {
    let mut game = Game::new().with_floor();
    let bad = game.spawn(NavObstacle(NavShape::Cylinder { radius: f32::NAN, height: 1.0 }));
    game.spawn(NavObstacle(NavShape::Cuboid(Vec3::new(2.0, 4.0, 6.0))));
    game.frames(3);
    game.entity(bad).despawn();
    game.frames(3);
    assert_eq!(Vec::from_iter(game.heard().errors.iter().map(|error| error.entity)), [Some(bad)]);
    assert_near(game.length().unwrap(), 12.0, 0.01);
}

#[test]
fn a_disabled_obstacle_blocks_nothing() {
    let mut game = Game::new().with_floor();
    let door = game.spawn(NavObstacle(NavShape::Cuboid(Vec3::new(1.0, 4.0, 30.0))));
    game.frames(1);
    game.entity(door).insert(Disabled);
    game.frames(1);
    assert_near(game.length().unwrap(), 10.0, 0.01);
    game.entity(door).remove::<Disabled>();
    game.frames(1);
    assert_eq!(game.length(), None);
}
