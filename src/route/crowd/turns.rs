//! Lets agents through a single-file passage in one direction at a time, and over a link one at a time.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::course::{GateWay, Narrows};
use super::member::{Claim, Member};
use crate::values::agent::AgentState;

/// An agent asks for its turn, and waits for it, this many radii before a passage.
const APPROACH: f64 = 7.0;
/// Its turn ends this many radii after the passage.
const CLEAR: f64 = 2.0;
/// After this many seconds of one direction, no more are let in if any wait to go the other way.
const GREEN: f64 = 8.0;
/// One that was refused within this many seconds is still waiting.
const STILL_WAITING: f64 = 0.3;

/// A gate that agents have their turn at.
struct Traffic {
    is_reversed: bool,
    holders: u32,
    since: f64,
    /// When one that goes the other way was last refused.
    wanted_at: f64,
}

#[derive(Default)]
pub struct Turns {
    gates: HashMap<u64, Traffic>,
}

impl Narrows {
    fn has_link(&self) -> bool {
        self.gates.last().is_some_and(|gate| gate.is_link)
    }
}

impl Member {
    /// The claim that it ought to have or ask for: none, unless it is at a passage and getting somewhere.
    fn needs_turn(&self, narrows: &Narrows) -> bool {
        // Being jostled at the edge must not cost an agent its turn, or its place in the queue.
        let approach = if self.claim == Claim::None { APPROACH } else { 2.0 * APPROACH };
        let is_going = match self.state {
            AgentState::Walking | AgentState::Waiting => true,
            // Nobody can push through a link.
            AgentState::Stuck => narrows.has_link(),
            _ => false,
        };
        is_going && self.left < narrows.left[0] + approach * self.radius && !self.is_past(narrows)
    }

    fn is_past(&self, narrows: &Narrows) -> bool {
        self.left < narrows.left[1] - CLEAR * self.radius
    }

    /// Whether [`Turns::update`] has anything to do for it.
    pub fn has_turn_to_settle(&self) -> bool {
        let is_near = self.claim != Claim::None || self.left < self.narrows_at + APPROACH * self.radius;
        is_near
            && self.next_narrows().is_some_and(|narrows| match self.claim {
                Claim::None => self.is_past(narrows) || self.needs_turn(narrows),
                Claim::Waiting(_) => true,
                Claim::Held => !self.needs_turn(narrows),
            })
    }

    /// How much further it may walk without a turn that it is waiting for.
    pub fn room_to_queue(&self) -> Option<f64> {
        let room = self.left - self.narrows_at - APPROACH * self.radius;
        (matches!(self.claim, Claim::Waiting(_)) && self.right_of_way <= 0.0).then_some(room.max(0.0))
    }
}

impl Turns {
    /// Ends a turn, or asks for one. Those who have waited longest must ask first.
    pub fn update(&mut self, member: &mut Member, now: f64) {
        if member.has_crossed() {
            self.release(member);
            member.land();
        }
        let Some(narrows) = member.next_narrows().filter(|_| member.state != AgentState::Crossing) else {
            return;
        };
        if !member.needs_turn(narrows) {
            let is_past = member.is_past(narrows);
            self.release(member);
            member.look_out_for(member.narrows + usize::from(is_past));
        } else if member.claim != Claim::Held {
            let is_inside = member.left < narrows.left[0] + member.radius && !narrows.gates[0].is_link;
            member.claim = match member.claim {
                _ if self.admit(narrows, now) => Claim::Held,
                // There is nowhere to wait in a passage, so those who have their turn push it out.
                _ if is_inside => Claim::None,
                Claim::None => Claim::Waiting(now),
                waiting => waiting,
            };
        }
    }

    fn admit(&mut self, narrows: &Narrows, now: f64) -> bool {
        for gate in &narrows.gates {
            let Some(traffic) = self.gates.get_mut(&gate.name) else { continue };
            if gate.is_link || traffic.is_reversed != gate.is_reversed {
                traffic.wanted_at = now;
                return false;
            }
            if now - traffic.since > GREEN && now - traffic.wanted_at < STILL_WAITING {
                return false;
            }
        }
        for gate in &narrows.gates {
            let fresh = Traffic {
                is_reversed: gate.is_reversed,
                holders: 0,
                since: now,
                wanted_at: f64::NEG_INFINITY,
            };
            self.gates.entry(gate.name).or_insert(fresh).holders += 1;
        }
        true
    }

    /// Before a change of course: lets an agent keep its turn or its place in the queue, if it is for the same passage.
    pub fn carry_over(&mut self, member: &mut Member, onto: Option<&Narrows>) {
        let is_same = |(old, new): (&Narrows, &Narrows)| old.gates.ends_with(&new.gates);
        match member.next_narrows().zip(onto).filter(|&pair| is_same(pair)) {
            Some((old, new)) if member.claim == Claim::Held => {
                self.let_go(&old.gates[..old.gates.len() - new.gates.len()])
            }
            Some(_) => {}
            None => self.release(member),
        }
    }

    pub fn release(&mut self, member: &mut Member) {
        if let Some(narrows) = member.next_narrows().filter(|_| member.claim == Claim::Held) {
            self.let_go(&narrows.gates);
        }
        member.claim = Claim::None;
    }

    fn let_go(&mut self, gates: &[GateWay]) {
        for gate in gates {
            if let Entry::Occupied(mut traffic) = self.gates.entry(gate.name) {
                traffic.get_mut().holders -= 1;
                if traffic.get().holders == 0 {
                    traffic.remove();
                }
            }
        }
    }
}
