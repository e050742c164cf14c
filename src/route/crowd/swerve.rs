//! Looks a few seconds ahead, and chooses among some turns and speeds by how soon and how hard each would collide.
//!
//! Everything is in the agent's own terms: the velocity that it wants is (1, 0), and distances are in seconds.

use glam::Vec2;

use super::limits::Limit;

/// Collisions further off than this many seconds are ignored.
pub const HORIZON: f32 = 3.0;
/// Added to the time to a collision, so that one that is about to happen has a finite cost.
const SOONEST: f32 = 0.35;
/// The cost of collisions, beside that of the progress that is given up.
const CAUTION: f32 = 1.0;
/// The cost of changing its mind.
const STEADINESS: f32 = 0.25;
/// How much cheaper it is to pass oncoming agents on one side. This breaks ties, and forms lanes.
const HANDEDNESS: f32 = 0.15;
/// The cost of turning aside for long. Without it, two whose ways cross would walk on side by side.
const HOMING: f32 = 6.0;
/// The cost of heading into a wall.
const WALL_COST: f32 = 1.5;
/// An agent minds a wall that it would reach within this many seconds.
const WALL_SECONDS: f32 = 0.7;

const COUNT: usize = 24;
/// Each choice's turn in degrees, to either side, and its share of the speed. None is to stop.
const TURNS: [(f32, f32); 10] = [
    (5.0, 1.0),
    (11.0, 1.0),
    (19.0, 1.0),
    (30.0, 1.0),
    (45.0, 1.0),
    (65.0, 0.9),
    (15.0, 0.7),
    (40.0, 0.65),
    (80.0, 0.5),
    (35.0, 0.35),
];
const STRAIGHT_ON: [f32; 4] = [1.0, 0.8, 0.55, 0.3];

/// Another agent.
pub struct Threat {
    pub offset: Vec2,
    pub velocity: Vec2,
    /// The distance between centres to pass it at.
    pub berth: f32,
    /// How much it is minded, from 0 to 1.
    pub weight: f32,
}

/// The velocities to choose from, laid out so that the compiler tries several at once.
pub struct Swerves {
    ahead: [f32; COUNT],
    aside: [f32; COUNT],
}

impl Default for Swerves {
    fn default() -> Self {
        let turned = |(degrees, share): (f32, f32)| {
            let turn = Vec2::from_angle(degrees.to_radians()) * share;
            [turn, Vec2::new(turn.x, -turn.y)]
        };
        let straight = STRAIGHT_ON.into_iter().map(|share| Vec2::X * share);
        let all: Vec<Vec2> = straight.chain(TURNS.into_iter().flat_map(turned)).collect();
        Self { ahead: std::array::from_fn(|at| all[at].x), aside: std::array::from_fn(|at| all[at].y) }
    }
}

impl Swerves {
    /// The best velocity for the next `horizon` seconds at most, given the one that was chosen `before`
    /// and how far aside its choices have led on average, which is its `drift`.
    pub fn choose(
        &self,
        threats: impl Iterator<Item = Threat>,
        walls: impl Iterator<Item = Limit>,
        (before, drift): (Vec2, f32),
        horizon: f32,
    ) -> Vec2 {
        let (mut costs, mut oncoming) = ([0.0_f32; COUNT], 0.0_f32);
        let faintest = 1.0 / (horizon.min(HORIZON) + SOONEST);
        for Threat { offset, velocity, berth, weight } in threats {
            let spare = (offset.length_squared() - berth * berth).max(0.0);
            let weight = CAUTION * weight / berth;
            for (cost, (ahead, aside)) in costs.iter_mut().zip(self.ahead.iter().zip(&self.aside)) {
                let (x, y) = (ahead - velocity.x, aside - velocity.y);
                let closing = positive(offset.x * x + offset.y * y);
                // The speed of the impact times the berth, which is 0 for a miss.
                let impact = positive(closing * closing - (x * x + y * y) * spare).sqrt();
                let urgency = (closing + impact) / (spare + SOONEST * (closing + impact) + f32::MIN_POSITIVE);
                *cost += weight * impact * positive(urgency - faintest);
            }
            if offset.x > 0.0 {
                oncoming = oncoming.max(-velocity.x);
            }
        }
        if costs[0] == 0.0 && before == Vec2::X {
            return Vec2::X;
        }
        for Limit { towards, room } in walls {
            // The course itself may head for a wall, to turn at its corner.
            let (towards, allowed) = (towards.as_vec2(), (room as f32 / WALL_SECONDS).max(towards.x as f32));
            for (cost, (ahead, aside)) in costs.iter_mut().zip(self.ahead.iter().zip(&self.aside)) {
                *cost += WALL_COST * positive(ahead * towards.x + aside * towards.y - allowed);
            }
        }
        let bias = if costs[0] > 0.0 { HANDEDNESS * oncoming.min(1.0) } else { 0.0 };
        let mut best = (f32::INFINITY, Vec2::X);
        for (cost, (&ahead, &aside)) in costs.iter().zip(self.ahead.iter().zip(&self.aside)) {
            let choice = Vec2::new(ahead, aside);
            let habits = bias * aside
                + HOMING * positive(drift * aside)
                + STEADINESS * choice.distance_squared(before);
            let total = cost + (1.0 - ahead) + habits;
            if total < best.0 {
                best = (total, choice);
            }
        }
        best.1
    }
}

/// Unlike `max`, this compiles to one instruction.
#[inline(always)]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}
