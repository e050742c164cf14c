//! The funnel algorithm: the shortest line for a point through a row of gates (Lee and Preparata, 1984).

use glam::DVec2;

use crate::base::geom::{TOLERANCE, distance_to_segment, orient};

/// A side of the direction of travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The sign of a turn towards this side.
    pub fn sign(self) -> f64 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }
}

/// A gate's end that the string may bend round.
#[derive(Clone, Copy, Debug)]
pub struct GateEnd {
    pub position: DVec2,
    pub side: Side,
    pub site: u32,
    /// Its place in its row of posts.
    pub index: u32,
}

/// The taut strings from one start to both ends of the latest gate.
#[derive(Default)]
pub struct Funnel {
    /// The posts that both strings have bent round.
    passed: Vec<GateEnd>,
    apex: DVec2,
    apex_cost: f64,
    /// Each side's posts beyond the apex begin at its entry in `first`.
    chains: [Vec<GateEnd>; 2],
    first: [usize; 2],
}

impl Funnel {
    pub fn restart(&mut self, start: DVec2) {
        self.passed.clear();
        self.chains.iter_mut().for_each(Vec::clear);
        (self.apex, self.apex_cost, self.first) = (start, 0.0, [0, 0]);
    }

    /// Moves one end of the latest gate to a new post.
    #[inline]
    pub fn push(&mut self, post: GateEnd) {
        let (own, other, sign) = (post.side as usize, 1 - post.side as usize, post.side.sign());
        while let [.., last] = self.chains[own][self.first[own]..] {
            let count = self.chains[own].len();
            let before =
                if count - self.first[own] > 1 { self.chains[own][count - 2].position } else { self.apex };
            if orient(before, last.position, post.position) * sign > 0.0 {
                self.chains[own].push(post);
                return;
            }
            self.chains[own].pop();
        }
        while let Some(&next) = self.chains[other].get(self.first[other]) {
            // A start on the first gate may have been rounded to just beyond it, and a goal on the last to just short.
            if orient(self.apex, next.position, post.position) * sign >= 0.0
                || distance_to_segment(self.apex, [next.position, post.position]) <= 2.0 * TOLERANCE
                || distance_to_segment(post.position, [self.apex, next.position]) <= 2.0 * TOLERANCE
            {
                break;
            }
            self.apex_cost += self.apex.distance(next.position);
            self.apex = next.position;
            self.passed.push(next);
            self.first[other] += 1;
        }
        self.chains[own].push(post);
    }

    /// The posts beyond the apex that the string to `target` bends round.
    fn last_bends(&self, target: DVec2) -> &[GateEnd] {
        for side in Side::BOTH {
            let chain = &self.chains[side as usize][self.first[side as usize]..];
            let mut before = self.apex;
            let bends = |post: &&GateEnd| {
                orient(std::mem::replace(&mut before, post.position), post.position, target) * side.sign()
                    > 0.0
            };
            let count = chain.iter().take_while(bends).count();
            if count > 0 {
                return &chain[..count];
            }
        }
        &[]
    }

    /// The string's length to a point on the latest gate.
    pub fn cost_to(&self, target: DVec2) -> f64 {
        let (mut cost, mut at) = (self.apex_cost, self.apex);
        for post in self.last_bends(target) {
            cost += std::mem::replace(&mut at, post.position).distance(post.position);
        }
        cost + at.distance(target)
    }

    /// Ends the string at a goal in the triangle beyond the latest gate; returns the posts it bends round.
    pub fn finish(&mut self, goal: DVec2) -> &[GateEnd] {
        self.push(GateEnd { position: goal, side: Side::Left, site: 0, index: 0 });
        let left = &self.chains[0];
        self.passed.extend(&left[self.first[0]..left.len() - 1]);
        &self.passed
    }
}
