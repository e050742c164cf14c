//! Finds paths for the agents that want them: first come, first served, a share of the queue in each step.
//!
//! The share is a count and not a time, so that the same inputs always give the same tracks.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::course::Course;
use super::detour;
use super::member::{Member, Wish};
use super::turns::Turns;
use crate::base::geom::range_of;
use crate::mesh::{Scratch, Spot};
use crate::route::terrain::{Terrain, drop_straight};
use crate::values::agent::AgentState;
use crate::values::error::QueryError;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::Query;

/// However small the crowd, this many paths a second may be found.
const LEAST_RATE: f64 = 480.0;
/// Agents with one goal may share a path if they start in the same square of this many radii.
const SHARING: f64 = 24.0;
/// How many agents may share a path for the cost of finding one.
const SHARES_PER_PATH: usize = 8;
/// A thread takes at least this many paths, so that a few cost no hand-over.
const PATHS_PER_TASK: usize = 8;

/// A world's own `path`, which knows its weights and exits.
pub trait FindsPaths: Fn(Point, Point, &Query) -> Result<Path, QueryError> + Sync {}

impl<F: Fn(Point, Point, &Query) -> Result<Path, QueryError> + Sync> FindsPaths for F {}

#[derive(Default)]
pub struct PlanQueue {
    /// Slots. One whose agent no longer wants a path is passed over.
    waiting: VecDeque<u32>,
    pub searches: u64,
}

/// The agents that are served in one step.
#[derive(Default)]
struct PlanBatch {
    leaders: Vec<u32>,
    /// Each with the index of its leader.
    sharers: Vec<(u32, usize)>,
}

impl PlanQueue {
    pub fn offer(&mut self, member: &mut Member, slot: u32) {
        if member.wish.is_some() && !std::mem::replace(&mut member.is_queued, true) {
            self.waiting.push_back(slot);
        }
    }

    /// `share` is how many agents may be served, if none shares a path.
    pub fn serve<T: Terrain + Sync>(
        &mut self,
        (terrain, path): (T, &impl FindsPaths),
        members: &mut [Option<Member>],
        turns: &mut Turns,
        [share, seconds]: [f64; 2],
    ) {
        let PlanBatch { leaders, sharers } = self.take(members, share.max(LEAST_RATE * seconds).ceil() as usize);
        self.searches += leaders.len() as u64;
        let find = |&slot: &u32| members[slot as usize].as_ref().and_then(|member| plan(terrain, path, member));
        let found: Vec<_> = leaders.par_iter().with_min_len(PATHS_PER_TASK).map(find).collect();
        for (&slot, found) in leaders.iter().zip(&found) {
            if let Some(member) = &mut members[slot as usize] {
                take_course(member, turns, found.as_ref().map(|(course, _)| course));
            }
        }
        for (slot, leader) in sharers {
            let Some(member) = &mut members[slot as usize] else { continue };
            let sees = |&bend: &Spot| {
                Scratch::with(|scratch| terrain.planner().mesh.joins(scratch, [member.spot, bend], 0.7 * member.radius))
            };
            if let Some((course, _)) = found[leader].as_ref().filter(|(_, bend)| bend.as_ref().is_some_and(sees)) {
                take_course(member, turns, Some(course));
            } else {
                (member.wish, member.is_queued) = (Some(Wish::Own), true);
                self.waiting.push_front(slot);
            }
        }
    }

    fn take(&mut self, members: &mut [Option<Member>], paths: usize) -> PlanBatch {
        let (mut batch, mut leaders) = (PlanBatch::default(), HashMap::new());
        while batch.leaders.len() + batch.sharers.len() / SHARES_PER_PATH < paths
            && let Some(slot) = self.waiting.pop_front()
        {
            let Some(member) = members[slot as usize].as_mut().filter(|member| member.is_queued) else { continue };
            member.is_queued = false;
            let Some((wish, goal)) = member.wish.zip(member.goal) else { continue };
            let square = (member.position() / (SHARING * member.radius)).as_i64vec3();
            let key = (goal.point.vector().to_array().map(f64::to_bits), member.radius.to_bits(), square);
            let own = batch.leaders.len();
            match if wish == Wish::Any { *leaders.entry(key).or_insert(own) } else { own } {
                leader if leader == own => batch.leaders.push(slot),
                leader => batch.sharers.push((slot, leader)),
            }
        }
        batch
    }
}

/// A course to an agent's goal, and the spot at the end of its first leg.
fn plan(terrain: impl Terrain, path: &impl FindsPaths, member: &Member) -> Option<(Arc<Course>, Option<Spot>)> {
    let (frame, mesh, radius) = (terrain.frame(), terrain.planner().mesh, member.radius);
    let path = path(frame.to_world(member.position()), member.goal?.point, &member.query(frame)).ok()?;
    let points: Vec<DVec3> = path.points().iter().filter_map(|&point| frame.to_grid(point).ok()).collect();
    let heights = range_of(points.iter().map(|point| point.z));
    let mut line: Vec<DVec2> = drop_straight(&points, DVec3::truncate).into_iter().map(DVec3::truncate).collect();
    line[0] = member.spot.position;
    Scratch::with(|scratch| {
        if member.wish == Some(Wish::Detour) {
            line = detour::find(mesh, scratch, member, &line).unwrap_or(line);
        }
        let course = Course::new(&line, heights).survey(mesh, scratch, member.spot, &line, radius);
        Some((Arc::new(course), mesh.walk(scratch, member.spot, line[1], 0.0)))
    })
}

fn take_course(member: &mut Member, turns: &mut Turns, course: Option<&Arc<Course>>) {
    let first_narrows = course.and_then(|course| course.narrows.first());
    turns.carry_over(member, first_narrows);
    member.set_course(course.cloned());
    member.wish = None;
    member.state = match member.state {
        AgentState::OffMap => AgentState::OffMap,
        _ if course.is_none() => AgentState::NoRoute,
        AgentState::Planning | AgentState::NoRoute => AgentState::Walking,
        state => state,
    };
}
