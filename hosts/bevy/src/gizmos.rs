//! Draws the map and the agents.

use std::thread::JoinHandle;

use bevy_app::{App, PostUpdate};
use bevy_color::Color;
use bevy_color::palettes::css::{DEEP_PINK, LIME};
use bevy_ecs::prelude::*;
use bevy_gizmos::GizmoMeshSystems;
use bevy_gizmos::prelude::*;
use bevy_math::{Isometry3d, Quat, Vec3};
use bevy_reflect::Reflect;
use bevy_transform::prelude::*;
use clearway::DebugVertex;

use crate::axes::WorldAxes;
use crate::{NavAgent, NavStatus, NavSystems, Navigation};

/// While this resource exists, gizmos show the floor's edges, the graph, zones, links, and each agent's radius and velocity.
///
/// It also names their group in the `GizmoConfigStore`.
#[derive(Clone, Copy, Debug, Default, GizmoConfigGroup, Reflect, Resource)]
pub struct NavGizmos;

/// Listing a large map's lines takes longer than a frame, so they follow an edit a little later.
#[derive(Default)]
struct MapLines {
    lines: Vec<DebugVertex>,
    is_stale: bool,
    next: Option<JoinHandle<Vec<DebugVertex>>>,
}

pub fn install(app: &mut App) {
    if app.is_plugin_added::<bevy_gizmos::GizmoPlugin>() {
        let drawing = (draw_map, draw_agents).run_if(resource_exists::<NavGizmos>);
        app.insert_gizmo_config(NavGizmos, GizmoConfig { depth_bias: -0.005, ..Default::default() })
            .add_systems(PostUpdate, drawing.after(NavSystems::Read).before(GizmoMeshSystems));
    }
}

fn draw_map(navigation: Res<Navigation>, mut map: Local<MapLines>, mut gizmos: Gizmos<NavGizmos>) {
    map.is_stale |= navigation.is_changed();
    if let Some(thread) = map.next.take_if(|thread| thread.is_finished()) {
        map.lines = thread.join().unwrap_or_default();
    }
    if map.is_stale && map.next.is_none() {
        let world = navigation.world().cloned();
        let list = move || world.map(|world| world.debug_mesh().lines).unwrap_or_default();
        (map.next, map.is_stale) = (std::thread::Builder::new().spawn(list).ok(), false);
    }
    for [from, to] in map.lines.as_chunks().0 {
        let [red, green, blue, alpha] = from.colour;
        gizmos.line(from.position.into(), to.position.into(), Color::srgba_u8(red, green, blue, alpha));
    }
}

fn draw_agents(
    navigation: Res<Navigation>,
    agents: Query<(&NavAgent, &NavStatus, &GlobalTransform)>,
    mut gizmos: Gizmos<NavGizmos>,
) {
    let Some(up) = navigation.world().map(|world| WorldAxes::of(world).up()) else { return };
    for (agent, status, transform) in &agents {
        let foot = transform.translation() - up * agent.lift;
        gizmos.circle(Isometry3d::new(foot, Quat::from_rotation_arc(Vec3::Z, up)), agent.radius, LIME);
        gizmos.line(foot, foot + status.velocity / 2.0, DEEP_PINK);
    }
}
