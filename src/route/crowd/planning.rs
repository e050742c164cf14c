//! Finds paths for the agents that want them: first come, first served, a share of the queue in each step.
//!
//! The share is counted in work and not in time, so that the same inputs always give the same tracks.
//! Those who stand come first. When the queue is too long for all to get a path in time, they get a head start.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use rayon::prelude::*;

use super::cohorts::{CohortWorlds, CrowdWorld};
use super::course::Course;
use super::dead_ends::{DeadEnd, DeadEnds, has_links};
use super::member::{Member, Wish};
use super::plan::CoursePlan;
use super::turns::Turns;
use crate::mesh::{Scratch, Spot};
use crate::route::terrain::Terrain;
use crate::values::agent::AgentState;

/// The work of a head start. That of a path is the number of gates on it, and `LEAST_WORK`.
const HEAD_START: f64 = 36.0;
const LEAST_WORK: f64 = 12.0;
/// The work of a search that fails among links, for each room in the world.
const FAILURE: f64 = 0.25;
/// Among links, a step's first batch has this many searches and each later one twice as many, in case they all fail.
const FIRST_BATCH: usize = 2;
/// The work of checking that an agent can take another's path.
const SHARE: f64 = 5.0;
/// What a path is taken to cost until one has been found.
const FIRST_GUESS: f64 = 200.0;
/// However small the crowd, this much may be done in a second.
const LEAST_RATE: f64 = 60_000.0;
/// Agents with one goal may share a path if they start in the same square of this many radii.
const SHARING: f64 = 24.0;
/// A thread takes at least this many paths, so that a few cost no hand-over.
const PATHS_PER_TASK: usize = 4;

#[derive(Default)]
pub struct PlanQueue {
    /// Slots. One whose agent no longer wants a path is passed over.
    waiting: VecDeque<u32>,
    /// Those who stand, and those whose head start is running out. They keep their places in `waiting`.
    standing: VecDeque<u32>,
    running_out: VecDeque<u32>,
    /// The work of recent paths, on average.
    usual_work: Option<f64>,
    /// By how much recent requests for a head start cost more than one, on average, since some need a whole path.
    hurry_excess: f64,
    /// The work by which failed searches have overrun their steps' shares.
    debt: f64,
    pub dead_ends: DeadEnds,
    pub searches: u64,
}

/// The agents that are served together.
#[derive(Default)]
struct PlanBatch {
    /// Each with whether a head start will do.
    leaders: Vec<(u32, bool)>,
    /// Each with the index of its leader.
    sharers: Vec<(u32, usize)>,
}

/// What it took to answer an agent.
enum Effort {
    None,
    Usual,
    Wasted(DeadEnd),
}

impl PlanQueue {
    pub fn offer(&mut self, member: &mut Member, slot: u32) {
        if member.joins_the_standing() {
            self.standing.push_back(slot);
        }
        if member.is_to_be_queued() {
            member.is_queued = true;
            self.waiting.push_back(slot);
        } else if member.is_running_out() {
            member.is_on_head_start = false;
            self.running_out.push_back(slot);
        }
    }

    /// Does the work of some `seconds`, at a rate that would set all of the `agents` going within a `period`.
    pub fn serve(
        &mut self,
        worlds: &CohortWorlds<impl CrowdWorld>,
        (members, turns): (&mut [Option<Member>], &mut Turns),
        [agents, period, seconds]: [f64; 3],
    ) {
        let rate = (agents * (HEAD_START + self.hurry_excess.max(0.0)) / period).max(LEAST_RATE);
        let repaid = self.debt.min(rate * seconds);
        let mut credit = rate * seconds - repaid;
        self.debt -= repaid;
        // These get up to half as much again, so that they do not hold up those who have no way yet.
        let renewed =
            self.running_out.drain(..self.running_out.len().min((credit / 2.0 / HEAD_START).ceil() as usize));
        let is_wanting = |&slot: &u32| {
            members[slot as usize]
                .as_ref()
                .is_some_and(|member| member.wish.is_some() && member.is_on_its_way())
        };
        let leaders = renewed.filter(is_wanting).map(|slot| (slot, true)).collect();
        self.serve_batch(worlds, members, turns, PlanBatch { leaders, sharers: Vec::new() });
        let mut most = if has_links(worlds.whole.ground()) { FIRST_BATCH } else { usize::MAX };
        // The rest of the queue gets a share however many stand.
        let mut reserve = credit / 4.0;
        while !self.waiting.is_empty() {
            let is_for_standing = credit > 0.0 && !self.standing.is_empty();
            if !is_for_standing {
                credit = credit.max(std::mem::take(&mut reserve));
                if credit <= 0.0 {
                    break;
                }
            }
            let is_slow = |work: f64| work > HEAD_START && self.waiting.len() as f64 * work > rate * period;
            // Spending half at a time leaves room for the work to be more than was expected.
            let is_rushed = self.usual_work.is_some_and(is_slow);
            let batch = self.take(members, (credit / 2.0, most), [is_for_standing, is_rushed]);
            credit -= self.serve_batch(worlds, members, turns, batch);
            // What failed searches cost is paid now if it can be, and by later steps if not.
            let repaid = self.debt.min(credit.max(0.0));
            (credit, self.debt, most) = (credit - repaid, self.debt - repaid, most.saturating_mul(2));
        }
    }

    /// Returns the work that it was, besides what it adds to the debt.
    fn serve_batch(
        &mut self,
        worlds: &CohortWorlds<impl CrowdWorld>,
        members: &mut [Option<Member>],
        turns: &mut Turns,
        PlanBatch { leaders, sharers }: PlanBatch,
    ) -> f64 {
        let find = |&(slot, is_hurried): &(u32, bool)| {
            let Some(member) = &members[slot as usize] else { return (None, Effort::None) };
            let world = worlds.of(member.cohort);
            match DeadEnd::risked_by(world.ground(), member) {
                Some(risk) if self.dead_ends.rule_out(world.ground(), &risk) => (None, Effort::None),
                risk => {
                    let plan = CoursePlan::find(world, member, is_hurried);
                    let effort = risk.filter(|_| plan.is_none()).map_or(Effort::Usual, Effort::Wasted);
                    (plan, effort)
                }
            }
        };
        let (plans, efforts): (Vec<_>, Vec<_>) =
            leaders.par_iter().with_min_len(PATHS_PER_TASK).map(find).unzip();
        let mut work = sharers.len() as f64 * SHARE;
        for ((&(slot, is_hurried), plan), effort) in leaders.iter().zip(&plans).zip(efforts) {
            self.searches += u64::from(!matches!(effort, Effort::None));
            if let Effort::Wasted(dead_end) = effort {
                self.dead_ends.add(dead_end);
                self.debt += FAILURE * worlds.whole.ground().planner().rooms.rooms.len() as f64;
            }
            let own = self.count(plan.as_ref());
            if is_hurried {
                self.hurry_excess += (own - HEAD_START - self.hurry_excess) / 256.0;
            }
            work += own;
            members[slot as usize]
                .iter_mut()
                .for_each(|member| self.give(member, slot, turns, plan.as_ref()));
        }
        for (slot, leader) in sharers {
            let Some(member) = &mut members[slot as usize] else { continue };
            let terrain = worlds.of(member.cohort).ground();
            let sees = |bend: Spot| {
                Scratch::with(|scratch| {
                    terrain.planner().mesh.joins(scratch, [member.spot, bend], 0.7 * member.radius)
                })
            };
            if let Some(plan) = plans[leader].as_ref().filter(|plan| plan.first_bend.is_some_and(sees)) {
                self.give(member, slot, turns, Some(plan));
            } else {
                member.wish = Some(Wish::Own);
                if !std::mem::replace(&mut member.is_queued, true) {
                    self.waiting.push_front(slot);
                }
                if member.joins_the_standing() {
                    self.standing.push_front(slot);
                }
            }
        }
        work
    }

    fn count(&mut self, plan: Option<&CoursePlan>) -> f64 {
        let Some(plan) = plan else { return LEAST_WORK };
        if plan.is_head_start {
            return HEAD_START;
        }
        let work = LEAST_WORK + plan.gates as f64;
        self.usual_work = Some(self.usual_work.map_or(work, |usual| usual + (work - usual) / 8.0));
        work
    }

    fn take(
        &mut self,
        members: &mut [Option<Member>],
        (mut credit, most): (f64, usize),
        [is_for_standing, is_rushed]: [bool; 2],
    ) -> PlanBatch {
        let (mut batch, mut leaders) = (PlanBatch::default(), HashMap::new());
        let queue = if is_for_standing { &mut self.standing } else { &mut self.waiting };
        while credit > 0.0
            && batch.leaders.len() < most
            && let Some(slot) = queue.pop_front()
        {
            let Some(member) = &mut members[slot as usize] else { continue };
            let is_due = if is_for_standing {
                std::mem::take(&mut member.is_queued_standing) && member.state == AgentState::Planning
            } else {
                std::mem::take(&mut member.is_queued)
            };
            let Some((wish, goal)) =
                member.wish.zip(member.goal).filter(|_| is_due && member.state != AgentState::Crossing)
            else {
                continue;
            };
            let is_hurried = is_rushed && member.state == AgentState::Planning;
            let square = (member.position() / (SHARING * member.radius)).as_i64vec3();
            let key = (
                goal.point.vector().to_array().map(f64::to_bits),
                member.radius.to_bits(),
                member.cohort,
                square,
                is_hurried,
            );
            let own = batch.leaders.len();
            let leader = if wish == Wish::Any { *leaders.entry(key).or_insert(own) } else { own };
            if leader == own {
                batch.leaders.push((slot, is_hurried));
                credit -= if is_hurried { HEAD_START } else { self.usual_work.unwrap_or(FIRST_GUESS) };
            } else {
                batch.sharers.push((slot, leader));
                credit -= SHARE;
            }
        }
        batch
    }

    fn give(&mut self, member: &mut Member, slot: u32, turns: &mut Turns, plan: Option<&CoursePlan>) {
        let course: Option<Arc<Course>> = plan.map(|plan| plan.course.clone());
        turns.carry_over(member, course.as_ref().and_then(|course| course.narrows.first()));
        member.set_course(course);
        member.is_on_head_start = plan.is_some_and(|plan| plan.is_head_start);
        member.wish = member.is_on_head_start.then_some(Wish::Any);
        member.state = match member.state {
            _ if plan.is_none() => AgentState::NoRoute,
            AgentState::Planning | AgentState::NoRoute => AgentState::Walking,
            state => state,
        };
        self.offer(member, slot);
    }
}
