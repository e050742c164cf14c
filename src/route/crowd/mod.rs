//! Crowds: agents that follow paths and keep off each other, in any world that is walked in plan view.

mod body;
mod boundary;
mod buckets;
mod changes;
mod cohorts;
mod course;
mod crossing;
mod cursor;
mod dead_ends;
mod detour;
mod escape;
mod follower;
mod gatherings;
mod goals;
mod jostle;
mod lanes;
mod limits;
mod member;
mod motion;
mod plan;
mod planning;
mod progress;
mod senses;
mod step;
mod swerve;
mod touched;
mod turns;
mod walks;

use std::fmt;

use glam::DVec3;

use self::body::Body;
use self::boundary::Boundary;
use self::buckets::Buckets;
use self::cohorts::Cohorts;
pub use self::cohorts::CrowdWorld;
pub use self::follower::Follower;
use self::gatherings::Gatherings;
use self::goals::GoalNames;
use self::member::{Member, Wish};
use self::planning::PlanQueue;
use self::swerve::Swerves;
use self::touched::WorldMark;
use self::turns::Turns;
use crate::mesh::Scratch;
use crate::route::terrain::Terrain;
use crate::values::agent::{Agent, AgentId, AgentState, AgentStatus, LinkCrossing, check_positive};
use crate::values::error::QueryError;
use crate::values::point::Point;
use crate::values::query::Query;

/// An agent keeps to its old course while it waits for a new one, if its goal moved less than this share of the way.
const SMALL_SHIFT: f64 = 0.5;

/// Agents that walk to their goals and keep off the walls and each other.
///
/// It does not own its world. Pass the same one to every call; it may be edited, or replaced by a new bake, between them.
pub struct Crowd {
    /// By slot, as are the next two.
    members: Vec<Option<Member>>,
    bodies: Vec<Body>,
    generations: Vec<u32>,
    free: Vec<u32>,
    driven: Vec<u32>,
    /// The second bodies of those who are on links.
    shadows: Vec<Body>,
    /// The world as it last saw it, on whose grid positions are.
    mark: Option<WorldMark>,
    /// In seconds.
    clock: f64,
    /// When those with no route last tried again, and whether the world has changed since.
    retried_at: f64,
    is_retry_owed: bool,
    planning_seconds: f64,
    cohorts: Cohorts,
    queue: PlanQueue,
    turns: Turns,
    goals: GoalNames,
    gatherings: Gatherings,
    swerves: Swerves,
    buckets: Buckets,
    /// Kept only for its memory.
    requests: Vec<(u64, u32)>,
}

impl Default for Crowd {
    fn default() -> Self {
        Self {
            members: Vec::new(),
            bodies: Vec::new(),
            generations: Vec::new(),
            free: Vec::new(),
            driven: Vec::new(),
            shadows: Vec::new(),
            mark: None,
            clock: 0.0,
            retried_at: f64::NEG_INFINITY,
            is_retry_owed: false,
            planning_seconds: 0.9,
            cohorts: Cohorts::default(),
            queue: PlanQueue::default(),
            turns: Turns::default(),
            goals: GoalNames::default(),
            gatherings: Gatherings::default(),
            swerves: Swerves::default(),
            buckets: Buckets::default(),
            requests: Vec::new(),
        }
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Crowd").field("agents", &self.len()).finish_non_exhaustive()
    }
}

impl Crowd {
    /// A crowd with no agents.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget for planning, as the seconds in which every agent could be set going: above 0.
    ///
    /// The default is 0.9. A longer time makes the steps after a mass order cheaper, and the last to be served later.
    pub fn set_planning_seconds(&mut self, seconds: f64) -> Result<(), QueryError> {
        if seconds.is_nan() || seconds <= 0.0 {
            return Err(QueryError::invalid(format!("the time for planning must be above 0, not {seconds}")));
        }
        self.planning_seconds = seconds;
        Ok(())
    }

    /// How many agents it has.
    pub fn len(&self) -> usize {
        self.members.len() - self.free.len()
    }

    /// Whether it has no agents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many searches for a path it has made. It is for the tests, and no part of the API.
    #[doc(hidden)]
    pub fn searches(&self) -> u64 {
        self.queue.searches
    }

    /// An agent, unless it has been removed.
    pub fn get(&self, id: AgentId) -> Option<AgentStatus> {
        self.status(self.slot_of(id).ok()?)
    }

    /// Every agent. The order changes only when one is added or removed.
    pub fn agents(&self) -> impl Iterator<Item = AgentStatus> + '_ {
        (0..self.members.len()).filter_map(|slot| self.status(slot))
    }

    /// Takes an agent out, and says whether it was there.
    pub fn remove(&mut self, id: AgentId) -> bool {
        let Ok(slot) = self.slot_of(id) else { return false };
        self.aim(slot, None);
        if let Some(member) = &mut self.members[slot] {
            self.turns.release(member);
            self.cohorts.leave(member.cohort);
        }
        (self.members[slot], self.bodies[slot]) = (None, Body::default());
        self.generations[slot] = id.generation.wrapping_add(1);
        self.driven.retain(|&driven| driven != id.slot);
        self.free.push(id.slot);
        true
    }

    /// Sends an agent to a point. Later steps plan its way, and its state tells if there is none.
    ///
    /// Giving the goal that it already has does nothing, and one that moves a little each frame does not stop it.
    pub fn set_goal(&mut self, id: AgentId, goal: impl Into<Point>) -> Result<(), QueryError> {
        let (slot, goal) = (self.slot_of(id)?, goal.into());
        self.mark.map(|mark| mark.frame.to_grid(goal)).transpose()?;
        if self.members[slot].as_ref().is_some_and(|member| member.is_driven) {
            return Err(driven_has_no_goal());
        }
        self.aim(slot, Some(goal));
        Ok(())
    }

    /// Takes an agent's goal away, so that it stands and gives way.
    pub fn stop(&mut self, id: AgentId) -> Result<(), QueryError> {
        self.slot_of(id).map(|slot| self.aim(slot, None))
    }

    /// Changes an agent's top speed: above 0. Its acceleration stays as it was.
    pub fn set_speed(&mut self, id: AgentId, speed: f64) -> Result<(), QueryError> {
        let slot = self.slot_of(id)?;
        check_positive("speed", speed)?;
        if let (Some(member), Some(mark)) = (&mut self.members[slot], self.mark) {
            member.speed = Member::speed_in(mark.frame, speed);
        }
        Ok(())
    }

    /// The link, jump or drop that an agent is on.
    pub fn crossing(&self, id: AgentId) -> Option<&LinkCrossing> {
        let member = self.members[self.slot_of(id).ok()?].as_ref()?;
        member.onward().filter(|_| member.state == AgentState::Crossing).map(|onward| &onward.crossing)
    }

    /// Puts an agent at the far end of the link that it is on, and lets the next one cross.
    pub fn finish_crossing(&mut self, id: AgentId) -> Result<(), QueryError> {
        let slot = self.slot_of(id)?;
        let member = self.members[slot].as_mut().filter(|member| member.state == AgentState::Crossing);
        let member =
            member.ok_or_else(|| QueryError::invalid("the agent is not on a link, a jump or a drop"))?;
        self.turns.release(member);
        member.land();
        self.queue.offer(member, id.slot);
        self.bodies[slot] = member.body(id.slot);
        Ok(())
    }

    pub(crate) fn add_on(&mut self, world: &impl CrowdWorld, agent: &Agent) -> Result<AgentId, QueryError> {
        agent.check()?;
        if agent.is_driven && agent.goal.is_some() {
            return Err(driven_has_no_goal());
        }
        self.catch_up(world)?;
        let frame = world.ground().frame();
        agent.goal.map(|goal| frame.to_grid(goal)).transpose()?;
        let radius = if agent.is_driven { 0.0 } else { Member::radius_in(frame, agent.radius) * frame.cell };
        let cohort = self.cohorts.join(world, &agent.filter)?;
        if cohort.is_some() {
            // Its number may have been another filter's.
            self.queue.dead_ends.forget();
        }
        let worlds = self.cohorts.worlds(world);
        let terrain = worlds.of(cohort).ground();
        let place =
            Scratch::with(|scratch| terrain.start(scratch, agent.position, &Query::new().radius(radius)));
        let place = place.inspect_err(|_| self.cohorts.leave(cohort))?;
        let slot = self.free.pop().unwrap_or_else(|| {
            self.members.push(None);
            self.bodies.push(Body::default());
            self.generations.push(0);
            self.members.len() as u32 - 1
        });
        self.bodies[slot as usize] =
            self.members[slot as usize].insert(Member::new(terrain, agent, cohort, place)).body(slot);
        self.driven.extend(agent.is_driven.then_some(slot));
        self.aim(slot as usize, agent.goal);
        Ok(AgentId { slot, generation: self.generations[slot as usize] })
    }

    pub(crate) fn move_on(
        &mut self,
        world: &impl CrowdWorld,
        id: AgentId,
        point: Point,
    ) -> Result<(), QueryError> {
        self.catch_up(world)?;
        let (slot, worlds) = (self.slot_of(id)?, self.cohorts.worlds(world));
        let Some(member) = &mut self.members[slot] else { return Ok(()) };
        let terrain = worlds.of(member.cohort).ground();
        let place = Scratch::with(|scratch| terrain.start(scratch, point, &member.query(terrain.frame())))?;
        let shift = place.into().position - member.spot.position;
        member.stand_at(terrain, place);
        (member.driven_by, member.lag, member.boundary) =
            (member.driven_by + shift, DVec3::ZERO, Boundary::default());
        // A small correction, as from a physics engine, is like any other push.
        if shift.length() > member.radius || matches!(member.state, AgentState::OffMap | AgentState::Crossing)
        {
            self.turns.release(member);
            member.restart();
            self.queue.offer(member, id.slot);
        }
        self.bodies[slot] = member.body(id.slot);
        Ok(())
    }

    fn catch_up(&mut self, world: &impl CrowdWorld) -> Result<(), QueryError> {
        if world.has_floor() { self.follow_changes(world) } else { Err(QueryError::StartOffMap) }
    }

    fn slot_of(&self, id: AgentId) -> Result<usize, QueryError> {
        let slot = id.slot as usize;
        if self.generations.get(slot) == Some(&id.generation) && self.members[slot].is_some() {
            Ok(slot)
        } else {
            Err(QueryError::invalid("the agent has been removed, or belongs to another crowd"))
        }
    }

    fn status(&self, slot: usize) -> Option<AgentStatus> {
        let (member, frame) = (self.members[slot].as_ref()?, self.mark?.frame);

        Some(AgentStatus {
            id: AgentId { slot: slot as u32, generation: self.generations[slot] },
            position: frame.to_world(member.shown()),
            velocity: frame.direction_to_world((member.shown_velocity() * frame.cell).extend(0.0)),
            radius: member.radius * frame.cell,
            state: member.state,
            goal: member.goal.map(|goal| goal.point),
        })
    }

    fn aim(&mut self, slot: usize, goal: Option<Point>) {
        let (Some(member), Some(WorldMark { frame, .. })) = (&mut self.members[slot], self.mark) else {
            return;
        };
        if member.goal.map(|goal| goal.point) == goal {
            return;
        }
        let shift = member.goal.zip(goal).map(|(old, new)| old.point.distance(new) / frame.cell);
        member.goal.into_iter().for_each(|old| self.goals.release(old));
        member.goal = goal.map(|goal| self.goals.take(goal, member.radius * frame.cell));
        let is_small = shift.is_some_and(|shift| shift < SMALL_SHIFT * member.left);
        if member.state == AgentState::Crossing || (member.is_on_its_way() && is_small) {
            member.ask_for(Wish::Any);
        } else if member.state != AgentState::OffMap {
            self.turns.release(member);
            member.restart();
        }
        self.gatherings.update(member);
        self.queue.offer(member, slot as u32);
        self.bodies[slot] = member.body(slot as u32);
    }
}

fn driven_has_no_goal() -> QueryError {
    QueryError::invalid("only the host moves a driven agent, so it cannot have a goal")
}
