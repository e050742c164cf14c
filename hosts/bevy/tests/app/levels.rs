use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;

use super::*;

#[test]
fn the_map_follows_the_levels_meshes() {
    let mut game = Game::new().with_floor();
    let (root, mesh) =
        (game.spawn((NavLevel, Transform::from_xyz(0.0, 1.0, 0.0))), game.mesh(Cuboid::new(2.0, 2.0, 6.0)));
    let wall = game.spawn((mesh.clone(), ChildOf(root)));
    game.await_world();
    assert_near(game.length().unwrap(), 12.0, 0.35);
    game.0
        .world_mut()
        .resource_mut::<Assets<Mesh>>()
        .insert(&mesh.0, Cuboid::new(2.0, 2.0, 12.0).into())
        .unwrap();
    game.until(|game| game.length().is_none());
    game.entity(root).insert(Transform::from_xyz(0.0, 1.0, 7.0));
    game.until(|game| game.length().is_some_and(|length| length < 10.01));

    // A door in the level's tree moves with no bake.
    game.entity(wall).insert(NavObstacle(NavShape::Cuboid(Vec3::new(2.0, 2.0, 12.0))));
    game.await_world();
    let worlds = game.heard().worlds;
    game.entity(wall).insert(Transform::from_xyz(0.0, 0.0, -7.0));
    game.frames(1);
    assert_eq!(game.length(), None);
    game.frames(30);
    assert_eq!(game.heard().worlds, worlds);
}

#[test]
fn a_strip_with_no_indices_is_a_floor_until_it_is_despawned() {
    let mut game = Game::new();
    let corners = vec![[-7.0, 0.0, -2.0], [-7.0, 0.0, 2.0], [7.0, 0.0, -2.0], [7.0, 0.0, 2.0]];
    let strip = Mesh::new(PrimitiveTopology::TriangleStrip, RenderAssetUsages::all());
    let mesh = game.mesh(strip.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners));
    let (floor, agent) = (game.spawn((NavLevel, mesh)), game.walker(NavAgent::default(), WEST, EAST));
    game.await_world();
    assert_near(game.length().unwrap(), 10.0, 0.01);
    game.entity(floor).despawn();
    game.until(|game| game.navigation().world().is_none() && game.state(agent) == AgentState::OffMap);
}

#[test]
fn a_failed_bake_names_its_cause_and_leaves_the_old_map() {
    let mut game = Game::new().with_floor();
    game.0.world_mut().resource_mut::<NavSettings>().bake = BakeOptions::new().cell_size(-1.0);
    assert!(game.await_error().message.starts_with("BakeOptions::cell_size must be"));
    let missing = game.spawn((NavLevel, Mesh3d::default()));
    assert_eq!(game.await_error().entity, Some(missing));
    assert_near(game.length().unwrap(), 10.0, 0.01);
}

#[test]
fn a_flat_map_is_loaded_as_an_asset() {
    let folder = tempfile::tempdir().unwrap();
    let free = (0..400).map(|cell| cell % 20 != 10 || cell / 20 > 15).collect();
    let options = BakeOptions::new().cell_size(0.5).backend(clearway::Backend::Cpu);
    let map = clearway::bake(&clearway::Scene::occupancy(20, 20, free).unwrap(), &options).unwrap();
    map.save(folder.path().join("plan.nav")).unwrap();
    std::fs::write(folder.path().join("cut.nav"), &map.to_bytes()[..40]).unwrap();

    let mut game =
        Game::with_assets(AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() });
    let server = game.0.world().resource::<AssetServer>().clone();
    game.0.insert_resource(NavFile(server.load("cut.nav")));
    assert!(game.await_error().message.contains("cut.nav"));
    game.0.insert_resource(NavFile(server.load("plan.nav")));
    game.spawn((
        NavObstacle(NavShape::Cuboid(Vec3::new(1.0, 2.0, 0.0))),
        Transform::from_xyz(5.25, 8.0, 9.0),
    ));
    game.await_world();
    let agent = game.walker(NavAgent::default(), Vec3::new(2.0, 2.0, 7.0), Vec3::new(8.0, 2.0, 0.0));
    let track = game.walk(agent);
    assert!(track.iter().all(|at| at.z == 7.0) && track.iter().any(|at| at.y > 9.25), "{track:?}");
}

#[test]
fn a_mesh_joins_and_leaves_the_level_without_moving() {
    let mut game = Game::new().with_floor();
    let (root, mesh) = (game.spawn(NavLevel), game.mesh(Cuboid::new(2.0, 4.0, 12.0)));
    let group = game.spawn((Transform::IDENTITY, children![mesh]));
    game.frames(3);
    game.entity(group).insert(ChildOf(root));
    game.until(|game| game.length().is_none());
    game.entity(group).insert(NavIgnore);
    game.until(|game| game.length().is_some());
    game.entity(group).remove::<NavIgnore>();
    game.until(|game| game.length().is_none());
    game.entity(group).remove::<ChildOf>();
    game.until(|game| game.length().is_some());
}
