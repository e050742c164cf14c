//! What an agent shows to its neighbours. Each step reads the last step's bodies and writes new ones,
//! so the order in which agents move cannot matter.

use glam::{DVec2, Vec2};

/// Who goes first, before priorities are compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Resting,
    Waiting,
    Walking,
    /// It has its turn at a passage.
    Passing,
    /// It could not make way, so the others must.
    Cornered,
    /// Nothing in the crowd can move it.
    Fixed,
}

/// A total order of agents: of two that are in each other's way, the lesser gives way.
///
/// One that is pushed takes on the pusher's rank, less a hop, so that it can push in turn
/// (priority inheritance, as in Okumura, Machida, Défago and Tamura, 2019).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u64);

impl Rank {
    /// How many agents a push goes through. Without a limit, two could lend each other a rank for ever.
    const HOPS: u64 = 31;

    /// Among equals, the one with the least way `left` goes first. Winning brings it nearer, so it stays the winner.
    pub fn new(standing: Standing, priority: u8, left: f64, slot: u32) -> Self {
        let (nearness, slot) = (!(left as f32).to_bits() >> 4, slot & 0xf_ffff);
        let class = (standing as u64) << 8 | u64::from(priority);
        Self(class << 53 | u64::from(nearness) << 25 | u64::from(slot) << 5 | Self::HOPS)
    }

    pub fn passed_on(self) -> Option<Self> {
        (self.0 & Self::HOPS > 0).then(|| Self(self.0 - 1))
    }

    pub fn is_at_least(self, standing: Standing) -> bool {
        self.0 >> 61 >= standing as u64
    }

    pub fn priority(self) -> u8 {
        (self.0 >> 53) as u8
    }
}

/// An empty slot has no radius.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    pub position: DVec2,
    pub velocity: Vec2,
    /// The velocity that it asks lesser ranks to make way for.
    pub intent: Vec2,
    /// The way that its course leads, if it is on one.
    pub heading: Vec2,
    pub rank: Rank,
    /// The length of its way to its goal.
    pub left: f32,
    pub height: f32,
    pub radius: f32,
    pub slot: u32,
    /// The name of the goal that it has come to rest at, or 0.
    pub settled_at: u32,
    /// The name of the goal that it, or the one that pushes it, is going to, or 0.
    pub bound_for: u32,
    /// Whether it, or the one that pushes it, has been held up for so long that everyone in the way must move.
    pub insists: bool,
    pub is_waiting: bool,
    /// Whether it wants something that agents share: a path, or a turn at a passage.
    pub has_request: bool,
}

impl Body {
    pub fn is_present(&self) -> bool {
        self.radius > 0.0
    }
}
