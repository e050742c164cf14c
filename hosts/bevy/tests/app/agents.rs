use bevy_clearway::clearway::ErrorCode;

use super::*;

#[test]
fn an_agent_walks_round_an_obstacle_that_moves() {
    let mut game = Game::new().with_floor();
    let (half, turn) = (Vec3::new(0.25, 1.0, 2.0), Quat::from_rotation_y(0.5));
    let wall = game.spawn((
        NavObstacle(NavShape::Cuboid(2.0 * half)),
        Transform::from_xyz(0.0, 1.0, -3.0).with_rotation(turn),
    ));
    let (agent, mut furthest) = (game.walker(NavAgent::default(), WEST, EAST), 0.0_f32);
    for frame in 0..300 {
        // It starts clear of the straight way, and slides across it.
        game.entity(wall).get_mut::<Transform>().unwrap().translation.z =
            (-3.0 + 0.03 * frame as f32).min(0.0);
        game.frames(1);
        let local = turn.inverse() * (game.position(agent) - game.position(wall));
        assert!((local.abs() - half).max(Vec3::ZERO).length() > 0.3 - 0.04, "{local} in frame {frame}");
        furthest = furthest.max(game.position(agent).z.abs());
    }
    assert!(furthest > 1.0 && game.state(agent) == AgentState::Arrived, "{furthest}");
    assert_near(game.position(agent).distance(EAST), 0.0, 0.2);
    assert_eq!((game.heard().worlds, game.heard().errors.len()), (1, 0));
}

#[test]
fn an_agent_under_a_turned_parent_is_lifted_and_faces_its_way() {
    let mut game = Game::new();
    let placing = Transform::from_xyz(1.0, 2.0, 3.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(2.0));
    let (parent, start) =
        (game.spawn(placing), placing.compute_affine().inverse().transform_point3(WEST + Vec3::Y));
    let agent = game.walker(NavAgent { lift: 1.0, ..default() }, start, EAST);
    game.entity(agent).insert(ChildOf(parent));
    let mut game = game.with_floor();
    assert!(game.walk(agent).iter().all(|at| (at.y - 1.0).abs() < 0.15 && at.z.abs() < 0.05));
    assert_near(game.position(agent).x, EAST.x, 0.2);
    assert_near(game.entity(agent).get::<GlobalTransform>().unwrap().forward().x, 1.0, 0.01);
}

#[test]
fn an_agent_follows_stops_teleports_and_grows() {
    let mut game = Game::new().with_floor();
    let (target, agent) =
        (game.spawn(Transform::from_translation(EAST)), game.walker(NavAgent::default(), WEST, WEST));
    game.entity(agent).insert(NavGoal::Entity(target));
    game.frames(20);
    game.entity(target).insert(Transform::from_xyz(0.0, 0.0, 4.5));
    assert_near(game.walk(agent).last().unwrap().distance(game.position(target)), 0.0, 0.2);
    game.entity(target).despawn();
    game.entity(agent).insert(Transform::from_xyz(3.0, 0.0, 4.5));
    game.frames(5);
    assert_eq!(game.state(agent), AgentState::Idle);
    assert_near(game.position(agent).x, 3.0, 0.05);
    game.entity(agent).get_mut::<NavAgent>().unwrap().radius = 1.0;
    game.frames(5);
    assert_near(game.position(agent).z, 4.0, 0.2);
}

#[test]
fn others_avoid_a_driven_agent_until_it_is_gone() {
    let mut game = Game::new().with_floor();
    let player = game.spawn(NavAgent { radius: 1.0, is_driven: true, ..default() });
    let agent = game.walker(NavAgent::default(), WEST, EAST);
    assert!(game.walk(agent).iter().all(|at| at.xz().length() > 1.25));
    assert_eq!(game.position(player), Vec3::ZERO);
    game.entity(player).despawn();
    game.entity(agent).insert(NavGoal::Point(WEST));
    assert!(game.walk(agent).iter().any(|at| at.xz().length() < 0.3));
}

#[test]
fn a_bad_agent_is_reported_once_and_joins_when_it_is_mended() {
    let mut game = Game::new().with_floor();
    let lost = game.walker(NavAgent::default(), Vec3::splat(500.0), EAST);
    let thin = game.walker(NavAgent { radius: -1.0, ..default() }, WEST, EAST);
    let aimless = game.walker(NavAgent::default(), Vec3::Z * 3.0, Vec3::NAN);
    game.frames(10);
    let heard: Vec<_> = game.heard().errors.iter().map(|error| (error.entity.unwrap(), error.code)).collect();
    assert_eq!(
        heard,
        [(lost, ErrorCode::StartOffMap), (thin, ErrorCode::Invalid), (aimless, ErrorCode::Invalid)]
    );
    assert_eq!(game.state(lost), AgentState::OffMap);
    game.entity(lost).insert(Transform::IDENTITY);
    assert_near(game.walk(lost).last().unwrap().distance(EAST), 0.0, 0.2);
}

#[test]
fn an_agent_that_is_sent_to_the_next_level_waits_there_for_its_bake() {
    let mut game = Game::new().with_floor();
    let (agent, far) = (game.walker(NavAgent::default(), WEST, EAST), Vec3::X * 30.0);
    game.frames(5);
    game.block(Vec3::new(14.0, 0.5, 10.0), Transform::from_translation(far - Vec3::Y * 0.25));
    game.entity(agent).insert((Transform::from_translation(far), NavGoal::Point(far + EAST)));
    game.frames(1);
    assert!(game.navigation().is_pending());
    game.until(|game| !game.navigation().is_pending());
    assert!(game.walk(agent).iter().all(|at| at.x > 29.9));
}

#[test]
fn a_change_of_body_waits_until_the_agent_is_off_its_link() {
    let mut game = Game::new().with_floor();
    game.spawn(NavObstacle(NavShape::Cuboid(Vec3::new(6.0, 4.0, 30.0))));
    game.spawn(NavLink { from: Vec3::X * -4.0, to: Vec3::X * 4.0, ..default() });
    let agent = game.walker(NavAgent::default(), WEST, EAST);
    game.until(|game| game.position(agent).x > 0.0);
    game.entity(agent).get_mut::<NavAgent>().unwrap().priority = 9;
    assert_near(game.walk(agent).last().unwrap().distance(EAST), 0.0, 0.2);
    assert!(game.heard().errors.is_empty(), "{:?}", game.heard().errors);
}
