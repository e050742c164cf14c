//! Agents of three sizes, all steered by one map.

use clearway::{Map, Path, Point, Query};
use glam::{Vec2, vec2};

use crate::town::SIZE;

/// Each kind's radius, speed and colour.
const KINDS: [(f32, f32, [f32; 3]); 3] =
    [(0.3, 4.5, [0.05, 0.75, 0.3]), (0.55, 3.6, [0.05, 0.35, 1.0]), (0.95, 2.8, [0.65, 0.1, 0.85])];
/// Far enough to get out from under a lorry.
const SNAP: f64 = 4.0;

pub struct Agent {
    pub position: Vec2,
    pub radius: f32,
    pub colour: [f32; 3],
    speed: f32,
    pub path: Option<Path>,
}

pub struct Crowd {
    pub agents: Vec<Agent>,
    random: fastrand::Rng,
}

fn on_ground(position: Vec2) -> [f32; 3] {
    [position.x, 0.0, position.y]
}

pub fn in_plan(point: Point) -> Vec2 {
    vec2(point[0] as f32, point[2] as f32)
}

impl Agent {
    fn query(&self) -> Query {
        Query::new().radius(self.radius.into()).snap(SNAP)
    }

    fn head_for(&mut self, map: &Map, goal: impl Into<Point>) {
        self.path = map.path(on_ground(self.position), goal, &self.query().preferred_clearance(0.3)).ok();
    }

    fn goal(&self) -> Option<Point> {
        self.path.as_ref()?.points().last().copied()
    }
}

impl Crowd {
    pub fn new(map: &Map, count: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let spawn = |index: usize| {
            let (radius, speed, colour) = KINDS[[0, 0, 0, 1, 1, 2][index % 6]];
            let query = Query::new().radius(radius.into());
            let position = map.random_point([2.0, 0.0, 2.0], f64::INFINITY, random.u64(..), &query).ok()?;
            Some(Agent { position: in_plan(position), radius, colour, speed, path: None })
        };
        Self { agents: (0..count).filter_map(spawn).collect(), random }
    }

    /// Gives a new path to each agent whose old one a new map has cut, and returns how many there were.
    pub fn reroute(&mut self, map: &Map) -> usize {
        let mut count = 0;
        for agent in &mut self.agents {
            let (Some(path), Some(goal)) = (&agent.path, agent.goal()) else { continue };
            if map.holds(path, on_ground(agent.position), &agent.query()) != Ok(true) {
                agent.head_for(map, goal);
                count += 1;
            }
        }
        count
    }

    pub fn step(&mut self, map: &Map, seconds: f32) {
        let bodies: Vec<(Vec2, f32)> =
            self.agents.iter().map(|agent| (agent.position, agent.radius)).collect();
        for agent in &mut self.agents {
            if agent.goal().is_none_or(|goal| in_plan(goal).distance(agent.position) < 1.5) {
                agent.head_for(map, on_ground(vec2(self.random.f32(), self.random.f32()) * SIZE));
            }
            let (here, query) = (on_ground(agent.position), agent.query());
            let target = agent.path.as_ref().and_then(|path| map.steer(path, here, &query).ok());
            if let (None, Some(goal)) = (target, agent.goal()) {
                agent.head_for(map, goal);
            }
            let stride = target.map_or(Vec2::ZERO, |target| {
                (in_plan(target) - agent.position).clamp_length_max(agent.speed * seconds)
            });
            // Neighbours push each other apart and a little to one side, so that two who meet head on pass.
            let push = |&(other, radius): &(Vec2, f32)| {
                let away = (agent.position - other).normalize_or_zero();
                (away + away.perp() * 0.4)
                    * (agent.radius + radius - agent.position.distance(other)).max(0.0)
                    * 0.3
            };
            let wanted = agent.position
                + stride
                + bodies.iter().map(push).sum::<Vec2>().clamp_length_max(agent.speed * seconds * 0.8);
            agent.position = map.slide(here, on_ground(wanted), &query).map_or(agent.position, in_plan);
        }
    }
}
