//! Steps the crowd, and moves the agents' entities to match.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::prelude::*;
use clearway::AgentStatus;

use crate::axes::WorldAxes;
use crate::walking::Walkers;
use crate::{NavCrossing, NavError, NavStatus, Navigation};

/// How quickly an entity turns to its heading, as a rate of decay in a second.
const TURN_RATE: f32 = 12.0;

type Moved<'a> = (Entity, &'a mut Transform, &'a mut NavStatus, Option<&'a ChildOf>, Option<&'a NavCrossing>);

pub fn step(
    mut commands: Commands,
    (time, navigation): (Res<Time>, Res<Navigation>),
    mut walkers: ResMut<Walkers>,
    mut agents: Query<Moved>,
    globals: Query<&GlobalTransform>,
    mut errors: MessageWriter<NavError>,
) {
    let Walkers { crowd, walkers, .. } = &mut *walkers;
    if let Some(world) = navigation.world().filter(|_| !crowd.is_empty() && !time.delta().is_zero())
        && let Err(error) = crowd.step(world, time.delta_secs_f64())
    {
        // The agents join afresh, and each that cannot is told why.
        NavError::new(None, error).report(&mut errors);
        (*crowd, *walkers) = Default::default();
    }
    let axes = navigation.world().map_or(WorldAxes::YUp, WorldAxes::of);
    for (entity, mut transform, mut status, parent, shown) in &mut agents {
        let found = walkers.get_mut(&entity).and_then(|walker| Some((crowd.get(walker.id?)?, walker)));
        let crossing = found.as_ref().and_then(|(member, _)| crowd.crossing(member.id));
        // One that the game has removed since the last frame stays removed.
        let was_removed = shown.is_none() && found.as_ref().is_some_and(|(_, walker)| walker.is_crossing);
        match crossing {
            _ if was_removed || crossing == shown.map(|shown| &shown.0) => {}
            Some(crossing) => _ = commands.entity(entity).try_insert(NavCrossing(crossing.clone())),
            None => _ = commands.entity(entity).try_remove::<NavCrossing>(),
        }
        let Some((AgentStatus { position, velocity, state, .. }, walker)) = found else {
            status.set_if_neq(NavStatus::default());
            continue;
        };
        let (velocity, agent) = (axes.position(velocity, Vec3::ZERO), &walker.settings);
        status.set_if_neq(NavStatus { state, velocity });
        let was_crossing = std::mem::replace(&mut walker.is_crossing, crossing.is_some());
        let is_games = agent.is_driven || (agent.has_manual_links && was_crossing && walker.is_crossing);
        // A teleport since the last frame is taken in at the end of this one.
        if is_games || transform.translation != walker.translation {
            continue;
        }
        let parent = parent.and_then(|parent| globals.get(parent.parent()).ok()).copied().unwrap_or_default();
        let (inverse, mut next) = (parent.affine().inverse(), *transform);
        let position = axes.position(position, parent.transform_point(transform.translation));
        next.translation = inverse
            .transform_point3(position + axes.up() * if axes == WorldAxes::Flat { 0.0 } else { agent.lift });
        if agent.turns && velocity.length() > 0.1 * agent.speed {
            let facing = match axes {
                WorldAxes::Flat => Quat::from_rotation_z((-velocity.x).atan2(velocity.y)),
                _ => Transform::IDENTITY.looking_to(velocity.reject_from(axes.up()), axes.up()).rotation,
            };
            next.rotation = next
                .rotation
                .slerp(parent.rotation().inverse() * facing, 1.0 - (-TURN_RATE * time.delta_secs()).exp());
        }
        walker.translation = next.translation;
        transform.set_if_neq(next);
    }
}
