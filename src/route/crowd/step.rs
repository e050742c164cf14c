//! A crowd's step: what agents share is settled in order, and then all move at once.

use rayon::prelude::*;

use super::Crowd;
use super::cohorts::{CohortWorlds, CrowdWorld};
use super::member::Claim;
use super::motion::Motion;
use super::senses::Senses;
use crate::mesh::Scratch;
use crate::values::error::QueryError;
use crate::values::query::check_distance;

/// A step is cut into parts of at most this many seconds, since agents react once in each.
const LONGEST_PART: f64 = 0.05;
/// The rest of a longer step is dropped, so that one slow frame cannot make the next slower.
const LONGEST_STEP: f64 = 1.0;
/// A step shorter than this is none.
const SHORTEST_STEP: f64 = 1e-6;
/// How many agents a thread takes at a time.
const AGENTS_PER_TASK: usize = 256;

impl Crowd {
    pub(crate) fn step_on(&mut self, world: &impl CrowdWorld, seconds: f64) -> Result<(), QueryError> {
        check_distance("a step's time", seconds)?;
        if !world.has_floor() {
            self.lose_floor();
            return Ok(());
        }
        self.follow_changes(world)?;
        if seconds < SHORTEST_STEP {
            return Ok(());
        }
        for &slot in &self.driven {
            if let Some(member) = &mut self.members[slot as usize] {
                member.velocity =
                    (std::mem::take(&mut member.driven_by) / seconds).clamp_length_max(member.speed);
                self.bodies[slot as usize] = member.body(slot);
            }
        }
        self.retry_routes();
        let seconds = seconds.min(LONGEST_STEP);
        let pace = [self.len() as f64, self.planning_seconds, seconds];
        let worlds = self.cohorts.worlds(world);
        self.queue.serve(&worlds, (&mut self.members, &mut self.turns), pace);
        let parts = (seconds / LONGEST_PART - 1e-9).ceil();
        for _ in 0..parts as usize {
            self.move_all(&worlds, seconds / parts);
            self.clock += seconds / parts;
            self.settle_requests(&worlds);
        }
        Ok(())
    }

    fn move_all(&mut self, worlds: &CohortWorlds<impl CrowdWorld>, seconds: f64) {
        self.buckets.fill(&self.bodies, &self.shadows);
        let tasks =
            self.members.par_chunks_mut(AGENTS_PER_TASK).zip(self.bodies.par_chunks_mut(AGENTS_PER_TASK));
        tasks.for_each(|(members, bodies)| {
            let mut senses = Senses::new(worlds.whole.ground(), &self.buckets);
            Scratch::with(|scratch| {
                for (member, body) in members.iter_mut().zip(bodies) {
                    let Some(member) = member else { continue };
                    let terrain = worlds.of(member.cohort).ground();
                    let motion =
                        Motion { terrain, seconds, gatherings: &self.gatherings, swerves: &self.swerves };
                    motion.advance(scratch, &mut senses, member, body);
                }
            });
        });
    }

    fn settle_requests(&mut self, worlds: &CohortWorlds<impl CrowdWorld>) {
        let waiting_since = |slot: u32| match self.members[slot as usize].as_ref().map(|member| member.claim)
        {
            Some(Claim::Waiting(since)) => since,
            // Turns end before any begin.
            Some(Claim::Held) => 0.0,
            _ => self.clock,
        };
        let asking = self.bodies.iter().filter(|body| body.has_request);
        self.requests.extend(asking.map(|body| (waiting_since(body.slot).to_bits(), body.slot)));
        self.requests.sort_unstable();
        self.shadows.clear();
        for (_, slot) in self.requests.drain(..) {
            if let Some(member) = &mut self.members[slot as usize] {
                self.turns.update(member, self.clock);
                self.queue.offer(member, slot);
                self.gatherings.update(member);
                self.gatherings.measure(worlds.of(member.cohort).ground(), member);
                self.shadows.extend(member.shadow(slot));
            }
        }
    }
}
