//! Agents cross a yard, round a wall that slides and a patch of mud. A click sends them to that point.
//!
//! With a file's name as its argument, it saves a screenshot there after four seconds of walking, and quits.

use std::time::Duration;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy_clearway::clearway::{AgentState, BakeOptions};
use bevy_clearway::*;

#[derive(Component)]
struct Sliding;

/// Where an agent goes once it has arrived.
#[derive(Component)]
struct Home(Vec3);

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, ClearwayPlugin))
        .insert_resource(NavSettings { bake: BakeOptions::new().cell_size(0.1), ..default() })
        .insert_resource(NavWeights([("mud".into(), 5.0)].into()))
        .insert_resource(NavGizmos)
        .add_systems(Startup, setup)
        .add_systems(Update, (slide, turn_back, send_to_click));
    if let Some(file) = std::env::args().nth(1) {
        let shoot = move |mut commands: Commands, mut frames: Local<u32>| {
            *frames += 1;
            if *frames == 40 {
                let quit =
                    |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| _ = exit.write_default();
                commands
                    .spawn(Screenshot::primary_window())
                    .observe(save_to_disk(file.clone()))
                    .observe(quit);
            }
        };
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
            .add_systems(Update, shoot.run_if(|navigation: Res<Navigation>| navigation.world().is_some()));
    }
    app.run()
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut look = |mesh: Mesh, [red, green, blue]: [u8; 3]| {
        (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(Color::srgb_u8(red, green, blue))))
    };
    let at = Transform::from_xyz;
    commands.spawn((NavLevel, look(Cuboid::new(26.0, 0.2, 16.0).into(), [70, 78, 90]), at(0.0, -0.1, 0.0)));
    for (x, z, turn) in [(-6.0, -4.0, 0.4), (-5.0, 3.5, -0.2), (6.5, -4.5, 0.9)] {
        let block = look(Cuboid::new(2.5, 2.0, 2.5).into(), [150, 155, 165]);
        commands.spawn((NavLevel, block, at(x, 1.0, z).with_rotation(Quat::from_rotation_y(turn))));
    }
    let (wall, mud) = (Cuboid::new(0.6, 1.5, 6.0), Cuboid::new(4.0, 0.04, 5.0));
    commands.spawn((NavObstacle(wall.into()), Sliding, look(wall.into(), [210, 80, 60]), at(0.0, 0.75, 0.0)));
    let zone = NavZone { kind: "mud".into(), shape: NavShape::Cuboid(mud.size().with_y(1.0)) };
    commands.spawn((zone, look(mud.into(), [110, 75, 45]), at(5.5, -0.015, 2.5)));
    for index in 0..24_u8 {
        let (side, radius) = (f32::from(index % 2) * 2.0 - 1.0, [0.25, 0.35, 0.5][usize::from(index % 3)]);
        let home = Vec3::new(11.0 * side, 0.0, f32::from(index / 2) * 1.2 - 6.6);
        commands.spawn((
            NavAgent { radius, speed: 2.5, lift: radius + 0.3, ..default() },
            NavGoal::Point(-home),
            Home(home),
            look(
                Capsule3d::new(radius, 0.6).into(),
                if side < 0.0 { [70, 160, 240] } else { [240, 200, 80] },
            ),
            Transform::from_translation(home + Vec3::Y * (radius + 0.3)),
        ));
    }
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, ..default() },
        at(4.0, 10.0, 6.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Camera3d::default(),
        Tonemapping::None,
        at(0.0, 19.0, 14.0).looking_at(Vec3::Z, Vec3::Y),
    ));
}

fn slide(time: Res<Time>, mut wall: Single<&mut Transform, With<Sliding>>) {
    wall.translation.z = 3.5 * (time.elapsed_secs() / 4.0).sin();
}

fn turn_back(mut agents: Query<(&NavStatus, &mut NavGoal, &mut Home), Changed<NavStatus>>) {
    for (_, mut goal, mut home) in agents.iter_mut().filter(|agent| agent.0.state == AgentState::Arrived) {
        (*goal, home.0) = (NavGoal::Point(home.0), -home.0);
    }
}

fn send_to_click(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut goals: Query<&mut NavGoal>,
) {
    if buttons.just_pressed(MouseButton::Left)
        && let Some(ray) =
            window.cursor_position().and_then(|cursor| camera.0.viewport_to_world(camera.1, cursor).ok())
        && let Some(distance) = ray.intersect_plane(Vec3::ZERO, InfinitePlane3d::new(Vec3::Y))
    {
        goals.iter_mut().for_each(|mut goal| *goal = NavGoal::Point(ray.get_point(distance)));
    }
}
