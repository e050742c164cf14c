//! Keeps a crowd in step with the agents' entities.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use clearway::{Agent, AgentId, Crowd, Point, QueryError, World};

use crate::axes::WorldAxes;
use crate::{NavAgent, NavCrossing, NavError, NavGoal, Navigation};

#[derive(Default, Resource)]
pub struct Walkers {
    pub crowd: Crowd,
    pub walkers: EntityHashMap<Walker>,
    axes: Option<WorldAxes>,
}

pub struct Walker {
    /// Nothing while the crowd will not have it.
    pub id: Option<AgentId>,
    /// Those that the crowd has, and whether the component has changed since.
    pub settings: NavAgent,
    is_outdated: bool,
    /// Its entity's translation as it was last read or written.
    pub translation: Vec3,
    /// The bits of its goal, which are equal even if it is not a number.
    goal: Option<[u32; 3]>,
    pub is_crossing: bool,
    /// A fault is reported once, and not again in each frame that it lasts.
    is_at_fault: bool,
}

impl Walker {
    /// Takes the place of its old self in the crowd. If that fails, the old one walks on.
    fn rejoin(
        &mut self,
        crowd: &mut Crowd,
        world: &World,
        agent: &NavAgent,
        foot: Point,
    ) -> Result<(), QueryError> {
        if let Some(old) = self.id.replace(join(crowd, world, agent, foot)?) {
            crowd.remove(old);
        }
        (self.settings, self.is_outdated, self.goal) = (agent.clone(), false, None);
        Ok(())
    }

    fn update(
        &mut self,
        crowd: &mut Crowd,
        id: AgentId,
        world: &World,
        agent: &NavAgent,
        foot: Point,
    ) -> Result<(), QueryError> {
        let NavAgent { speed, lift, turns, .. } = self.settings;
        if (NavAgent { speed, lift, turns, ..agent.clone() }) != self.settings {
            let foot = crowd.get(id).map_or(foot, |status| status.position);
            return self.rejoin(crowd, world, agent, foot);
        }
        crowd.set_speed(id, agent.speed.into())?;
        (self.settings, self.is_outdated) = (agent.clone(), false);
        Ok(())
    }

    fn settle(
        &mut self,
        entity: Entity,
        outcome: Result<(), QueryError>,
        errors: &mut MessageWriter<NavError>,
    ) {
        let was_at_fault = std::mem::replace(&mut self.is_at_fault, outcome.is_err());
        outcome
            .err()
            .filter(|_| !was_at_fault)
            .into_iter()
            .for_each(|error| NavError::new(Some(entity), error).report(errors));
    }
}

fn join(crowd: &mut Crowd, world: &World, agent: &NavAgent, foot: Point) -> Result<AgentId, QueryError> {
    let member = Agent::new(foot)
        .radius(agent.radius.into())
        .speed(agent.speed.into())
        .priority(agent.priority)
        .filter(agent.filter.clone())
        .driven(agent.is_driven)
        .manual_links(agent.has_manual_links);
    crowd.add(world, agent.acceleration.map(f64::from).into_iter().fold(member, Agent::acceleration))
}

type Enlisted<'a> = (Entity, Ref<'a, NavAgent>, &'a Transform, &'a GlobalTransform, Has<NavCrossing>);

pub fn enlist(
    navigation: Res<Navigation>,
    mut walkers: ResMut<Walkers>,
    agents: Query<Enlisted>,
    (mut removed, disabled): (RemovedComponents<NavAgent>, Query<Entity, Added<Disabled>>),
    mut errors: MessageWriter<NavError>,
) {
    let Walkers { crowd, walkers, axes: known_axes } = &mut *walkers;
    let axes = navigation.world().map(WorldAxes::of);
    // A crowd cannot move to a world with other axes, so its agents join afresh.
    if std::mem::replace(known_axes, axes) != axes {
        (*crowd, *walkers) = Default::default();
    }
    let gone = removed.read().chain(&disabled);
    gone.filter_map(|entity| walkers.remove(&entity)?.id).for_each(|id| _ = crowd.remove(id));
    let Some((world, axes)) = navigation.world().zip(axes) else { return };
    for (entity, agent, &Transform { translation, .. }, global, has_crossing) in &agents {
        let mut is_new = false;
        let walker = walkers.entry(entity).or_insert_with(|| {
            is_new = true;
            Walker {
                id: None,
                settings: NavAgent::clone(&agent),
                is_outdated: false,
                translation,
                goal: None,
                is_crossing: false,
                is_at_fault: false,
            }
        });
        let moved_by = std::mem::replace(&mut walker.translation, translation).distance(translation);
        let (has_moved, foot) = (moved_by != 0.0, axes.point(global.translation() - axes.up() * agent.lift));
        let is_on_link = walker.id.is_some_and(|id| crowd.crossing(id).is_some());
        walker.is_outdated |= agent.is_changed() && *agent != walker.settings;
        let outcome = match walker.id {
            Some(id) if walker.settings.has_manual_links && walker.is_crossing && is_on_link => {
                walker.is_crossing = has_crossing;
                if has_crossing { continue } else { crowd.finish_crossing(id) }
            }
            None if is_new || has_moved || agent.is_changed() || navigation.is_changed() => {
                walker.rejoin(crowd, world, &agent, foot)
            }
            Some(id) if has_moved || walker.settings.is_driven => {
                crowd.move_to(world, id, foot).inspect_err(|_| {
                    // It may have been sent to a level that is still being baked.
                    if moved_by > agent.radius {
                        walker.id = None;
                        crowd.remove(id);
                    }
                })
            }
            Some(_) if walker.is_outdated => Ok(()),
            _ => continue,
        };
        let outcome = outcome.and_then(|()| match walker.id {
            Some(id) if walker.is_outdated && !is_on_link => walker.update(crowd, id, world, &agent, foot),
            _ => Ok(()),
        });
        walker.settle(entity, outcome, &mut errors);
    }
}

pub fn direct(
    navigation: Res<Navigation>,
    mut walkers: ResMut<Walkers>,
    goals: Query<&NavGoal>,
    targets: Query<(&GlobalTransform, Option<&NavAgent>)>,
    mut errors: MessageWriter<NavError>,
) {
    let (Walkers { crowd, walkers, .. }, Some(axes)) = (&mut *walkers, navigation.world().map(WorldAxes::of))
    else {
        return;
    };
    let place = |goal: &NavGoal| match *goal {
        NavGoal::Point(point) => Some(point),
        NavGoal::Entity(target) => {
            let (transform, agent) = targets.get(target).ok()?;
            Some(transform.translation() - axes.up() * agent.map_or(0.0, |agent| agent.lift))
        }
    };
    for (&entity, walker) in walkers {
        let goal = goals.get(entity).ok().and_then(place);
        let bits = goal.map(|goal| goal.to_array().map(f32::to_bits));
        if let Some(id) = walker.id.filter(|_| std::mem::replace(&mut walker.goal, bits) != bits) {
            let outcome = goal.map_or(Ok(()), |goal| crowd.set_goal(id, axes.point(goal)));
            if goal.is_none() || outcome.is_err() {
                _ = crowd.stop(id);
            }
            walker.settle(entity, outcome, &mut errors);
        }
    }
}
