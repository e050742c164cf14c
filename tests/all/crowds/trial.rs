//! Runs a crowd on a floor of rectangles, and checks every step against those rectangles alone.

use clearway::{Agent, AgentId, AgentState, AgentStatus, Crowd, Obstacle, Point, World};
use glam::{DVec2, dvec2};

use crate::support::walked::{PLACINGS, Placing, Walked, in_plan, tiles};

pub const STEP: f64 = 1.0 / 30.0;

/// The least x and y, and the greatest.
pub type Block = [f64; 4];

/// Positions are those of the drawing, before it is turned and shifted.
pub struct Trial {
    pub world: World,
    pub crowd: Crowd,
    /// What agents must keep their radius from, besides the floor's edge.
    pub blocks: Vec<Block>,
    /// The share of the sum of their radii that two agents must keep between their centres.
    pub apart: f64,
    size: DVec2,
    placing: Placing,
    speeds: Vec<(AgentId, f64)>,
}

pub fn grid([x, y]: [f64; 2], [columns, rows]: [u32; 2], gap: f64) -> impl Iterator<Item = DVec2> {
    (0..columns * rows).map(move |at| dvec2(x, y) + dvec2((at / rows).into(), (at % rows).into()) * gap)
}

impl Trial {
    /// A navmesh, areas and a map, each placed differently.
    pub fn each(size: [f64; 2], blocks: &[Block]) -> [Self; 3] {
        [(0, 4), (1, 3), (2, 1)].map(|(kind, placing)| Self::new(size, blocks, kind, PLACINGS[placing]))
    }

    pub fn new(size: [f64; 2], blocks: &[Block], kind: usize, placing: Placing) -> Self {
        let [xs, ys] = [0, 1].map(|axis| {
            let mut lines: Vec<f64> =
                blocks.iter().flat_map(|block| [block[axis], block[axis + 2]]).collect();
            lines.extend([0.0, size[axis]]);
            lines.sort_by(f64::total_cmp);
            lines.dedup();
            lines
        });
        let quads =
            tiles(placing, &xs, &ys, |x, y| blocks.iter().all(|&block| gap_to(block, dvec2(x, y)) > 0.0));
        let walked = if kind < 2 { Vec::from(Walked::exact(&quads)) } else { Walked::all(&quads).into() }
            .swap_remove(kind);
        let world = match walked {
            Walked::Map(map, _) => World::from(*map),
            Walked::Navmesh(navmesh) => World::from(*navmesh),
            Walked::Areas(areas) => World::from(*areas),
        };
        Self {
            world,
            crowd: Crowd::new(),
            blocks: blocks.to_vec(),
            apart: 0.999,
            size: size.into(),
            placing,
            speeds: Vec::new(),
        }
    }

    pub fn point(&self, at: impl Into<DVec2>) -> Point {
        let DVec2 { x, y } = self.placing.at(at);
        if matches!(self.world, World::Areas(_)) { [x, y].into() } else { [x, 0.0, y].into() }
    }

    pub fn drawn(&self, point: Point) -> DVec2 {
        DVec2::from_angle(-self.placing.degrees.to_radians()).rotate(in_plan(point) - self.placing.shift)
    }

    pub fn obstacle(&self, [x0, y0, x1, y1]: Block) -> Obstacle {
        let outline =
            [[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(|corner| self.placing.at(corner).to_array());
        Obstacle::prism(&outline, f64::INFINITY)
    }

    pub fn agent(&self, from: impl Into<DVec2>, to: impl Into<DVec2>) -> Agent {
        Agent::new(self.point(from)).goal(self.point(to))
    }

    pub fn add(&mut self, agent: Agent, speed: f64) -> AgentId {
        let id = self.crowd.add(&self.world, agent.speed(speed)).unwrap();
        self.speeds.push((id, speed));
        id
    }

    pub fn send(&mut self, from: impl Into<DVec2>, to: impl Into<DVec2>) -> AgentId {
        self.add(self.agent(from, to), 1.4)
    }

    pub fn at(&self, id: AgentId) -> DVec2 {
        self.drawn(self.crowd.get(id).unwrap().position)
    }

    pub fn state(&self, id: AgentId) -> AgentState {
        self.crowd.get(id).unwrap().state
    }

    /// How far a point is from the nearest wall.
    pub fn clearance(&self, at: DVec2) -> f64 {
        self.blocks
            .iter()
            .map(|&block| gap_to(block, at))
            .fold(at.min(self.size - at).min_element(), f64::min)
    }

    #[track_caller]
    pub fn step(&mut self) {
        let before: Vec<_> =
            self.speeds.iter().filter_map(|&(id, speed)| Some((self.crowd.get(id)?, speed))).collect();
        self.crowd.step(&self.world, STEP).unwrap();
        let agents: Vec<AgentStatus> =
            before.iter().filter_map(|(agent, _)| self.crowd.get(agent.id)).collect();
        let places: Vec<DVec2> = agents.iter().map(|agent| self.drawn(agent.position)).collect();
        for (index, (agent, (was, speed))) in agents.iter().zip(&before).enumerate() {
            assert!(
                self.clearance(places[index]) > agent.radius - 1e-3,
                "in a wall at {}: {agent:?}",
                places[index]
            );
            assert!(
                places[index].distance(self.drawn(was.position)) < 1.001 * speed * STEP,
                "too fast: {agent:?}"
            );
            let is_clear = |other: usize| {
                places[index].distance(places[other]) > self.apart * (agent.radius + agents[other].radius)
            };
            assert!((0..index).all(is_clear), "an overlap at {}: {agent:?}", places[index]);
        }
    }

    #[track_caller]
    pub fn run(&mut self, seconds: f64) {
        (0..(seconds / STEP).round() as u32).for_each(|_| self.step());
    }

    /// Returns the seconds that it took.
    #[track_caller]
    pub fn run_until(&mut self, most_seconds: f64, mut is_done: impl FnMut(&mut Self) -> bool) -> f64 {
        let mut seconds = 0.0;
        while !is_done(self) {
            let late = || self.crowd.agents().filter(|agent| agent.state != AgentState::Arrived);
            let late = || {
                late().map(|agent| {
                    format!(
                        "{} at {:.1} for {:.1?}",
                        agent.state,
                        self.drawn(agent.position),
                        agent.goal.map(|goal| self.drawn(goal))
                    )
                })
            };
            assert!(seconds < most_seconds, "not done in {most_seconds} s: {:?}", late().collect::<Vec<_>>());
            self.step();
            seconds += STEP;
        }
        seconds
    }

    pub fn have_arrived(&mut self) -> bool {
        self.crowd.agents().all(|agent| agent.goal.is_none() || agent.state == AgentState::Arrived)
    }

    /// Removes those who are within a metre of their goals.
    pub fn have_left(&mut self) -> bool {
        let is_there = |agent: &AgentStatus| {
            agent.goal.is_some_and(|goal| in_plan(goal).distance(in_plan(agent.position)) < 1.0)
        };
        for agent in self.crowd.agents().filter(is_there).collect::<Vec<_>>() {
            self.crowd.remove(agent.id);
        }
        self.crowd.agents().all(|agent| agent.goal.is_none())
    }

    /// Runs until nobody has moved at all for two seconds.
    #[track_caller]
    pub fn come_to_rest(&mut self, most_seconds: f64) {
        let mut still = 0.0;
        self.run_until(most_seconds, |trial| {
            let is_still = trial.crowd.agents().all(|agent| in_plan(agent.velocity).length() < 1e-12);
            still = if is_still { still + STEP } else { 0.0 };
            still > 2.0
        });
    }
}

pub fn gap_to([x0, y0, x1, y1]: Block, at: DVec2) -> f64 {
    at.distance(at.clamp(dvec2(x0, y0), dvec2(x1, y1)))
}
