//! Each test drives a real `App`, a twentieth of a second to a frame.

mod agents;
mod fixtures;
mod levels;
mod rendering;

use std::time::Duration;

use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_clearway::clearway::{self, AgentState, BakeOptions};
use bevy_clearway::*;

const WEST: Vec3 = Vec3::new(-5.0, 0.0, 0.0);
const EAST: Vec3 = Vec3::new(5.0, 0.0, 0.0);

#[derive(Default, Resource)]
struct Heard {
    errors: Vec<NavError>,
    worlds: usize,
}

struct Game(App);

impl Game {
    fn new() -> Self {
        Self::with_assets(AssetPlugin::default())
    }

    fn with_assets(assets: AssetPlugin) -> Self {
        let mut app = App::new();
        // The plugin is first, to show that the order does not matter.
        app.add_plugins((ClearwayPlugin, MinimalPlugins, assets, TransformPlugin, MeshPlugin));
        Self::start(app)
    }

    fn start(mut app: App) -> Self {
        let listen = |mut heard: ResMut<Heard>,
                      mut errors: MessageReader<NavError>,
                      mut ready: MessageReader<NavReady>| {
            heard.errors.extend(errors.read().cloned());
            heard.worlds += ready.read().count();
        };
        app.init_resource::<Heard>()
            .insert_resource(NavSettings { bake: BakeOptions::new().cell_size(0.125), ..default() })
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)))
            .add_systems(Last, listen);
        app.finish();
        app.cleanup();
        Self(app)
    }

    /// With a floor of 14 by 10, whose top is at 0.
    fn with_floor(mut self) -> Self {
        self.block(Vec3::new(14.0, 0.5, 10.0), Transform::from_xyz(0.0, -0.25, 0.0));
        self.await_world();
        self
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(entity)
    }

    fn mesh(&mut self, mesh: impl Into<Mesh>) -> Mesh3d {
        Mesh3d(self.0.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
    }

    fn block(&mut self, sides: Vec3, transform: Transform) -> Entity {
        let mesh = self.mesh(Cuboid::from_size(sides));
        self.spawn((NavLevel, mesh, transform))
    }

    fn walker(&mut self, agent: NavAgent, from: Vec3, to: Vec3) -> Entity {
        self.spawn((agent, Transform::from_translation(from), NavGoal::Point(to)))
    }

    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.0.update());
    }

    /// Runs frames while another thread works.
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..20_000 {
            self.0.update();
            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("it never happened: {:?}", self.heard().errors);
    }

    fn await_world(&mut self) {
        let (worlds, errors) = (self.heard().worlds, self.heard().errors.len());
        self.until(|game| game.heard().worlds > worlds || game.heard().errors.len() > errors);
        assert!(self.heard().worlds > worlds, "{:?}", self.heard().errors);
    }

    fn await_error(&mut self) -> NavError {
        let count = self.heard().errors.len();
        self.until(|game| game.heard().errors.len() > count);
        self.heard().errors[count].clone()
    }

    /// An agent's position in each frame until it arrives.
    fn walk(&mut self, agent: Entity) -> Vec<Vec3> {
        let mut track = Vec::new();
        self.frames(1);
        while track.is_empty() || self.state(agent) != AgentState::Arrived {
            self.frames(1);
            track.push(self.position(agent));
            assert!(track.len() < 600, "{:?} at {:?}", self.state(agent), track.last());
        }
        track
    }

    fn heard(&self) -> &Heard {
        self.0.world().resource()
    }

    fn navigation(&self) -> &Navigation {
        self.0.world().resource()
    }

    fn position(&self, entity: Entity) -> Vec3 {
        self.0.world().get::<GlobalTransform>(entity).unwrap().translation()
    }

    fn state(&self, agent: Entity) -> AgentState {
        self.0.world().get::<NavStatus>(agent).unwrap().state
    }

    /// That of the path from west to east, for a point.
    fn length(&self) -> Option<f32> {
        let points = self.navigation().path(WEST, EAST, &clearway::Query::new()).ok()?;
        Some(points.windows(2).map(|leg| leg[0].distance(leg[1])).sum())
    }
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
