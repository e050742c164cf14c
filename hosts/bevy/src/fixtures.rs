//! Obstacles, zones and links, which become edits as their entities change.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Vec3};
use bevy_transform::prelude::*;
use clearway::{Edit, Link, World};

use crate::axes::WorldAxes;
use crate::{NavError, NavIgnore, NavShape, Navigation};

/// Blocks each floor on which an agent would meet it. Each move costs one edit, and no bake.
#[derive(Clone, Component, Debug, PartialEq)]
#[require(Transform, NavIgnore)]
pub struct NavObstacle(pub NavShape);

/// Floor of some kind, which [`NavWeights`] and an agent's filter can weigh or close.
///
/// It covers the floors inside its shape, so sink it a little. Where zones overlap, the one that changed last counts.
#[derive(Clone, Component, Debug, PartialEq)]
#[require(Transform)]
pub struct NavZone {
    /// Such as `mud`.
    pub kind: String,
    /// What it covers.
    pub shape: NavShape,
}

/// A ladder, a lift or a teleporter. Its two ends are in the entity's own space.
#[derive(Clone, Component, Debug, PartialEq)]
#[require(Transform)]
pub struct NavLink {
    /// Where it starts.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// The name by which weights and filters know it. The default is `link`.
    pub kind: String,
    /// Whether it leads only from its start to its end.
    pub is_one_way: bool,
    /// The length of walk that it is worth. The default is its own length.
    pub cost: Option<f32>,
    /// The radius of the widest agent that it takes. By default it takes any.
    pub radius: f32,
}

impl Default for NavLink {
    fn default() -> Self {
        Self {
            from: Vec3::ZERO,
            to: Vec3::ZERO,
            kind: "link".into(),
            is_one_way: false,
            cost: None,
            radius: f32::INFINITY,
        }
    }
}

/// What a length of each kind of zone or link costs every agent. A kind that is taken out goes back to 1.
#[derive(Clone, Debug, Default, Resource)]
pub struct NavWeights(pub BTreeMap<String, f32>);

#[derive(Clone, PartialEq)]
enum Fixture {
    Obstacle(NavObstacle, Affine3A),
    Zone(NavZone, Affine3A),
    Link(NavLink, Affine3A),
    Weight(f32),
}

/// An entity may be all three of the first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum FixtureKey {
    Obstacle(Entity),
    Zone(Entity),
    Link(Entity),
    Weight(String),
}

type FixtureList = BTreeMap<FixtureKey, Fixture>;

#[derive(Default, Resource)]
pub struct Fixtures {
    /// Each with the number of its latest change, so that a new world gets them in the same order.
    wanted: BTreeMap<FixtureKey, (u64, Fixture)>,
    changes: u64,
    /// Those that the world in use has been given.
    given: FixtureList,
    /// Those that may differ between the two.
    stale: BTreeSet<FixtureKey>,
}

/// A world with the fixtures that there were when its making began.
pub struct Furnished {
    pub world: World,
    given: FixtureList,
}

impl FixtureKey {
    /// Puts a fixture in a world, or takes it out. One that fails leaves what was there.
    fn place(
        &self,
        world: &mut World,
        given: &mut FixtureList,
        fixture: Option<&Fixture>,
    ) -> Result<(), NavError> {
        let (entity, id) = match self {
            Self::Obstacle(entity) => (Some(*entity), format!("obstacle {entity}")),
            Self::Zone(entity) => (Some(*entity), format!("zone {entity}")),
            Self::Link(entity) => (Some(*entity), format!("link {entity}")),
            Self::Weight(kind) => (None, kind.clone()),
        };
        let (edit, axes) = (Edit::new(), WorldAxes::of(world));
        let edit = match fixture {
            Some(Fixture::Obstacle(NavObstacle(shape), placement)) => {
                edit.obstacle(id, shape.placed(*placement, axes))
            }
            Some(Fixture::Zone(NavZone { kind, shape }, placement)) => {
                edit.zone(id, kind, shape.placed(*placement, axes))
            }
            Some(Fixture::Link(link, placement)) => {
                let [from, to] = [link.from, link.to].map(|end| axes.point(placement.transform_point3(end)));
                let placed =
                    Link::new(from, to).kind(&link.kind).one_way(link.is_one_way).radius(link.radius.into());
                edit.link(id, link.cost.map(f64::from).into_iter().fold(placed, Link::cost))
            }
            Some(Fixture::Weight(weight)) => edit.weight(id, (*weight).into()),
            None if entity.is_none() => edit.weight(id, 1.0),
            None => edit.remove(id),
        };
        world.edit(&edit).map_err(|error| NavError::new(entity, error))?;
        match fixture {
            Some(fixture) => given.insert(self.clone(), fixture.clone()),
            None => given.remove(self),
        };
        Ok(())
    }
}

impl Fixtures {
    fn want(&mut self, key: FixtureKey, fixture: Option<Fixture>) {
        if self.wanted.get(&key).map(|wanted| &wanted.1) != fixture.as_ref() {
            self.changes += 1;
            self.stale.insert(key.clone());
            match fixture {
                Some(fixture) => self.wanted.insert(key, (self.changes, fixture)),
                None => self.wanted.remove(&key),
            };
        }
    }

    /// Gives a new world the fixtures as they are now. It is for another thread, since there may be thousands.
    pub fn furnisher(&self) -> impl FnOnce(World) -> Furnished + Send + use<> {
        let mut wanted = Vec::from_iter(self.wanted.clone());
        move |mut world| {
            wanted.sort_unstable_by_key(|(_, (change, _))| *change);
            let mut given = FixtureList::new();
            // One that fails is tried again, and reported, once the world is in use.
            wanted
                .iter()
                .for_each(|(key, (_, fixture))| _ = key.place(&mut world, &mut given, Some(fixture)));
            Furnished { world, given }
        }
    }

    /// Notes what has changed while a world was being made.
    pub fn adopt(&mut self, furnished: Furnished) -> World {
        self.stale = self.wanted.keys().chain(furnished.given.keys()).cloned().collect();
        self.given = furnished.given;
        furnished.world
    }
}

type Placed<'w, 's, T> =
    Query<'w, 's, (Entity, &'static T, &'static GlobalTransform), Or<(Changed<T>, Changed<GlobalTransform>)>>;

type AnyFixture<'a> = AnyOf<(&'a NavObstacle, &'a NavZone, &'a NavLink)>;

pub fn gather(
    mut fixtures: ResMut<Fixtures>,
    weights: Res<NavWeights>,
    mut obstacles: (Placed<NavObstacle>, RemovedComponents<NavObstacle>),
    mut zones: (Placed<NavZone>, RemovedComponents<NavZone>),
    mut links: (Placed<NavLink>, RemovedComponents<NavLink>),
    (disabled, mut enabled): (Query<Entity, Added<Disabled>>, RemovedComponents<Disabled>),
    any: Query<(AnyFixture, &GlobalTransform)>,
) {
    fn take_in<T: Component + Clone>(
        fixtures: &mut Fixtures,
        (placed, removed): &mut (Placed<T>, RemovedComponents<T>),
        key: fn(Entity) -> FixtureKey,
        fixture: fn(T, Affine3A) -> Fixture,
    ) {
        removed.read().for_each(|entity| fixtures.want(key(entity), None));
        for (entity, component, transform) in placed {
            fixtures.want(key(entity), Some(fixture(component.clone(), transform.affine())));
        }
    }
    take_in(&mut fixtures, &mut obstacles, FixtureKey::Obstacle, Fixture::Obstacle);
    take_in(&mut fixtures, &mut zones, FixtureKey::Zone, Fixture::Zone);
    take_in(&mut fixtures, &mut links, FixtureKey::Link, Fixture::Link);
    for entity in disabled.iter().chain(enabled.read()) {
        let ((obstacle, zone, link), transform) =
            any.get(entity).unwrap_or(((None, None, None), &GlobalTransform::IDENTITY));
        let placement = transform.affine();
        fixtures.want(
            FixtureKey::Obstacle(entity),
            obstacle.map(|obstacle| Fixture::Obstacle(obstacle.clone(), placement)),
        );
        fixtures.want(FixtureKey::Zone(entity), zone.map(|zone| Fixture::Zone(zone.clone(), placement)));
        fixtures.want(FixtureKey::Link(entity), link.map(|link| Fixture::Link(link.clone(), placement)));
    }
    if weights.is_changed() {
        let known = fixtures
            .wanted
            .keys()
            .filter_map(|key| if let FixtureKey::Weight(kind) = key { Some(kind) } else { None });
        for kind in Vec::from_iter(known.chain(weights.0.keys()).cloned()) {
            let weight = weights.0.get(&kind).copied().map(Fixture::Weight);
            fixtures.want(FixtureKey::Weight(kind), weight);
        }
    }
}

pub fn apply(
    mut fixtures: ResMut<Fixtures>,
    mut navigation: ResMut<Navigation>,
    mut errors: MessageWriter<NavError>,
) {
    let Fixtures { wanted, given, stale, .. } = &mut *fixtures;
    let mut stale: Vec<_> = std::mem::take(stale).into_iter().map(|key| (wanted.get(&key), key)).collect();
    stale.retain(|(wanted, key)| wanted.map(|wanted| &wanted.1) != given.get(key));
    stale.sort_by_key(|(wanted, _)| wanted.map(|wanted| wanted.0));
    for (wanted, key) in stale {
        if let Some(world) = &mut navigation.world
            && let Err(error) = key.place(world, given, wanted.map(|wanted| &wanted.1))
        {
            error.report(&mut errors);
        }
    }
}
