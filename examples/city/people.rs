//! People of three sizes who wander about on one map.

use clearway::{Agent, AgentId, AgentState, Crowd, Map, Point, Query};
use glam::{Vec2, vec2};

use crate::Outcome;

/// Each kind's radius, speed and colour.
const KINDS: [(f32, f32, [f32; 3]); 3] =
    [(0.22, 2.4, [0.05, 0.75, 0.3]), (0.32, 2.0, [0.05, 0.35, 1.0]), (0.55, 1.6, [0.65, 0.1, 0.85])];
/// How far away a new goal may be, in metres.
const ERRAND: f64 = 35.0;

pub struct Person {
    id: AgentId,
    pub position: Vec2,
    pub radius: f32,
    pub colour: [f32; 3],
}

pub struct People {
    pub all: Vec<Person>,
    crowd: Crowd,
    random: fastrand::Rng,
}

fn in_plan(point: Point) -> Vec2 {
    vec2(point[0] as f32, point[2] as f32)
}

impl People {
    pub fn new(map: &Map, count: usize) -> Outcome<Self> {
        let (mut random, mut crowd, mut all) = (fastrand::Rng::with_seed(1), Crowd::new(), Vec::new());
        for kind in [0, 0, 0, 0, 0, 0, 1, 1, 1, 2].into_iter().cycle().take(count) {
            let (radius, speed, colour) = KINDS[kind];
            let query = Query::new().radius(radius.into());
            let start = map.random_point([2.0, 0.0, 2.0], f64::INFINITY, random.u64(..), &query)?;
            let agent = Agent::new(start).radius(radius.into()).speed(speed.into()).priority(kind as u8);
            all.push(Person { id: crowd.add(map, agent)?, position: in_plan(start), radius, colour });
        }
        Ok(Self { all, crowd, random })
    }

    /// Moves everyone, gives a new goal to each who needs one, and returns how many arrived.
    pub fn step(&mut self, map: &Map, seconds: f32) -> Outcome<usize> {
        self.crowd.step(map, seconds.into())?;
        let mut arrivals = 0;
        for person in &mut self.all {
            let agent = self.crowd.get(person.id).ok_or("nobody is ever removed")?;
            person.position = in_plan(agent.position);
            arrivals += usize::from(agent.state == AgentState::Arrived);
            if let AgentState::Idle | AgentState::Arrived | AgentState::NoRoute | AgentState::Stuck =
                agent.state
            {
                let query = Query::new().radius(agent.radius);
                // One who is still stepping out from under something has no place to start from.
                if let Ok(goal) = map.random_point(agent.position, ERRAND, self.random.u64(..), &query) {
                    self.crowd.set_goal(person.id, goal)?;
                }
            }
        }
        Ok(arrivals)
    }
}
