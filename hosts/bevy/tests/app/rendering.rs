use bevy::asset::RenderAssetUsages;
use bevy::gizmos::GizmoAsset;
use bevy::log::LogPlugin;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

use super::*;

/// Bevy's renderer needs an adapter, even if that is only a software one.
#[test]
fn the_renderers_device_bakes_the_same_map_and_gizmos_draw_it() {
    let mut app = App::new();
    let windows = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    app.add_plugins((
        DefaultPlugins.set(windows).disable::<WinitPlugin>().disable::<LogPlugin>(),
        ClearwayPlugin,
    ));
    while app.plugins_state() == bevy::app::PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    let mut games = [Game::start(app), Game::new()].map(|mut game| {
        game.block(
            Vec3::new(1.0, 2.0, 4.0),
            Transform::from_xyz(0.3, 1.0, 0.0).with_rotation(Quat::from_rotation_y(0.4)),
        );
        game.with_floor()
    });
    let [rendered, plain] = games.each_ref().map(|game| match game.navigation().world() {
        Some(clearway::World::Corridors(map)) => (map.report().unwrap().adapter.clone(), map.to_bytes()),
        _ => panic!("it is no map"),
    });
    let game = &mut games[0];
    assert_eq!(
        (rendered.0, plain.0),
        (Some(game.0.world().resource::<RenderAdapterInfo>().name.clone()), None)
    );
    assert!(rendered.1 == plain.1);

    let drawn = |game: &Game| -> usize {
        let assets = game.0.world().resource::<Assets<GizmoAsset>>();
        assets.iter().map(|(_, gizmo)| gizmo.buffer().list_positions.len()).sum()
    };
    assert_eq!(drawn(game), 0);
    game.0.insert_resource(NavGizmos);
    let lines = game.navigation().world().unwrap().debug_mesh().lines.len();
    game.until(|game| lines > 0 && drawn(game) == lines);

    let mut mesh = Mesh::from(Cuboid::default());
    mesh.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let mesh = game.mesh(mesh);
    game.frames(3);
    game.spawn((NavLevel, mesh));
    assert!(game.await_error().message.contains("MAIN_WORLD"));
}
