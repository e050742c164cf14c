//! The city as boxes: buildings, a wall with a door in it, a hall that is built and pulled down, and lorries.

use glam::{Vec2, vec2};

/// The ground, in metres.
pub const SIZE: Vec2 = vec2(112.0, 72.0);
/// When the door first shuts, in seconds.
const DOOR_DELAY: f32 = 1.5;
/// The door is shut for this many seconds, and then open for as long.
const DOOR_PERIOD: f32 = 6.0;

/// The hall stands for this many seconds, and is then gone for as long.
const HALL_PERIOD: f32 = 10.0;
/// When it is first pulled down.
const HALL_DELAY: f32 = 1.0;

/// A box standing on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub centre: Vec2,
    pub size: Vec2,
    pub height: f32,
    /// From x towards z.
    pub turn: f32,
    pub colour: [f32; 3],
}

impl Block {
    fn new(centre: [f32; 2], size: [f32; 2], height: f32, colour: [f32; 3]) -> Self {
        Self { centre: centre.into(), size: size.into(), height, turn: 0.0, colour }
    }

    pub fn distance(&self, point: Vec2) -> f32 {
        let local = Vec2::from_angle(-self.turn).rotate(point - self.centre);
        (local.abs() - self.size / 2.0).max(Vec2::ZERO).length()
    }
}

const DOOR: Block = Block {
    centre: vec2(56.0, 36.0),
    size: vec2(0.8, 8.0),
    height: 2.6,
    turn: 0.0,
    colour: [0.8, 0.05, 0.04],
};

/// What never moves.
fn buildings() -> Vec<Block> {
    let mut random = fastrand::Rng::with_seed(4);
    let mut blocks = Vec::new();
    for x in [8.5, 20.5, 32.5, 44.5, 67.5, 79.5, 91.5, 103.5] {
        for z in [9.0, 22.0, 50.0, 63.0] {
            let size = [(); 2].map(|()| 5.5 + random.f32() * 3.5);
            let tint = [[0.78, 0.66, 0.52], [0.62, 0.66, 0.74], [0.74, 0.52, 0.42], [0.8, 0.78, 0.72]]
                [random.usize(..4)];
            let turn = if random.u8(..3) == 0 { random.f32() - 0.5 } else { 0.0 };
            blocks.push(Block { turn, ..Block::new([x, z], size, 2.5 + random.f32() * 4.0, tint) });
        }
    }
    // The wall has the door in its middle, a wide gap at one end, and a slit for the smallest agents.
    for [from, to] in [[6.0, 32.0], [40.0, 54.0], [55.3, 72.0]] {
        blocks.push(Block::new([56.0, f32::midpoint(from, to)], [1.5, to - from], 3.0, [0.35, 0.33, 0.36]));
    }
    blocks
}

/// What is baked at this time.
pub fn ground(seconds: f32) -> Vec<Block> {
    let hall = Block { turn: 0.6, ..Block::new([6.0, 36.0], [5.0, 9.0], 4.0, [0.2, 0.6, 0.62]) };
    let is_standing = (seconds - HALL_DELAY).rem_euclid(2.0 * HALL_PERIOD) >= HALL_PERIOD;
    buildings().into_iter().chain(is_standing.then_some(hall)).collect()
}

/// What is an obstacle at this time, with its id.
pub fn movers(seconds: f32) -> Vec<(&'static str, Block)> {
    let lorry = |x: f32, z: f32, phase: f32| {
        let along = ((seconds * 0.11 + phase).sin() * 1.4).clamp(-1.0, 1.0);
        Block::new([x + along * 8.0, z], [7.0, 2.6], 2.8, [0.95, 0.62, 0.05])
    };
    let lorries = [
        ("first lorry", lorry(26.0, 32.5, 0.0)),
        ("second lorry", lorry(35.0, 39.5, 2.5)),
        ("third lorry", lorry(79.0, 32.5, 4.0)),
        ("fourth lorry", lorry(92.0, 39.5, 5.8)),
    ];
    let is_shut = (seconds - DOOR_DELAY).rem_euclid(2.0 * DOOR_PERIOD) < DOOR_PERIOD;
    lorries.into_iter().chain(is_shut.then_some(("door", DOOR))).collect()
}

pub fn everything(seconds: f32) -> Vec<Block> {
    ground(seconds).into_iter().chain(movers(seconds).into_iter().map(|(_, block)| block)).collect()
}
