//! Searches that have failed in the world as it is. Among links, one goes through all the floor that it can reach.

use std::collections::VecDeque;

use super::member::Member;
use crate::mesh::{Scratch, Spot};
use crate::route::terrain::Terrain;
use crate::values::point::Point;

/// How many are remembered.
const KEPT: usize = 32;

/// Whoever can walk to its start cannot reach any goal that is a walk from its own.
#[derive(Clone, Copy)]
pub struct DeadEnd {
    cohort: Option<u32>,
    radius: f64,
    triangles: [u32; 2],
    goal: Point,
    /// Whether the goal was too near a wall to be sure which side it is on.
    is_at_wall: bool,
}

impl DeadEnd {
    /// What an agent's search would be if it failed. Nothing if it would fail at once, or cannot fail.
    pub fn risked_by(terrain: impl Terrain, member: &Member) -> Option<Self> {
        let goal = member.goal.filter(|_| has_links(terrain))?.point;
        let (frame, query) = (terrain.frame(), member.query(terrain.frame()));
        let end: Spot = Scratch::with(|scratch| terrain.start(scratch, goal, &query)).ok()?.into();
        let (radius, triangles) = (terrain.radius(&query), [member.spot.triangle, end.triangle]);
        let is_at_wall = end.position.distance(frame.to_grid(goal).ok()?.truncate()) > radius / 2.0;
        let risk = Self { cohort: member.cohort, radius, triangles, goal, is_at_wall };
        (!terrain.planner().connects(triangles, radius)).then_some(risk)
    }
}

pub fn has_links(terrain: impl Terrain) -> bool {
    !terrain.state().costs.are_plain() && !terrain.state().costs.summary().links.is_empty()
}

#[derive(Default)]
pub struct DeadEnds(VecDeque<DeadEnd>);

impl DeadEnds {
    pub fn add(&mut self, dead_end: DeadEnd) {
        self.0.truncate(KEPT - 1);
        self.0.push_front(dead_end);
    }

    pub fn forget(&mut self) {
        self.0.clear();
    }

    pub fn rule_out(&self, terrain: impl Terrain, risk: &DeadEnd) -> bool {
        // A link may take only large agents, so one radius says nothing of another.
        let kind = |search: &DeadEnd| (search.cohort, search.radius.to_bits());
        self.0.iter().any(|known| {
            let joins = |end: usize| {
                terrain.planner().connects([known.triangles[end], risk.triangles[end]], risk.radius)
            };
            kind(known) == kind(risk) && (!risk.is_at_wall || known.goal == risk.goal) && joins(0) && joins(1)
        })
    }
}
