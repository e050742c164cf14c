//! Agents that walk together.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::mem::MaybeUninit;

use clearway::{Agent, AgentId, AgentState, AgentStatus, Crowd, QueryError};

use crate::filter::{CwFilter, read_filter};
use crate::pointers::{Growing, answer, create, fill, given};
use crate::status::{CwStatus, Outcome, c_string, free, guard, invalid};
use crate::values::{CW_DEFAULT, CwMove, CwPoint, set};
use crate::world::CwWorld;

/// Agents that walk to their goals and keep off the walls and each other.
/// It does not own its world, which may be edited or replaced between calls.
#[derive(Default)]
pub struct CwCrowd {
    crowd: Crowd,
    ids: BTreeMap<u64, AgentId>,
    added: u64,
    /// The id that `cw_crowd_crossing` last gave.
    link: Option<CString>,
}

impl CwCrowd {
    fn status(&self, id: u64) -> Outcome<AgentStatus> {
        let status = self.ids.get(&id).and_then(|&id| self.crowd.get(id));
        status.ok_or_else(|| invalid(format!("the crowd has no agent {id}")))
    }

    fn to_c(&self, id: u64) -> Outcome<CwAgentStatus> {
        let AgentStatus { position, velocity, state, .. } = self.status(id)?;
        let state = match state {
            AgentState::Planning => CwAgentState::CwAgentPlanning,
            AgentState::Walking => CwAgentState::CwAgentWalking,
            AgentState::Waiting => CwAgentState::CwAgentWaiting,
            AgentState::Crossing => CwAgentState::CwAgentCrossing,
            AgentState::Arrived => CwAgentState::CwAgentArrived,
            AgentState::Stuck => CwAgentState::CwAgentStuck,
            AgentState::NoRoute => CwAgentState::CwAgentNoRoute,
            AgentState::OffMap => CwAgentState::CwAgentOffMap,
            _ => CwAgentState::CwAgentIdle,
        };
        Ok(CwAgentStatus { id, position: position.into(), velocity: velocity.into(), state })
    }
}

/// A member of a crowd. The defaults are a person in a world in metres.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwAgentOptions {
    size: usize,
    /// NULL, or the weights and closures that it walks by.
    filter: *const CwFilter,
    /// Where two agents want the same space, the higher goes first.
    priority: u8,
    /// Whether only cw_crowd_move_to moves it, as for a player. The others make way.
    driven: bool,
    /// Whether you take it over links, jumps and drops, and then call cw_crowd_finish_crossing.
    manual_links: bool,
    /// Above 0. The default is 0.3.
    radius: f64,
    /// Above 0. The default is 1.4 a second.
    speed: f64,
    /// Above 0. The default is five times its speed.
    acceleration: f64,
}

// SAFETY: it starts with its size and ends with a double.
unsafe impl Growing for CwAgentOptions {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        filter: std::ptr::null(),
        priority: 0,
        driven: false,
        manual_links: false,
        radius: CW_DEFAULT,
        speed: CW_DEFAULT,
        acceleration: CW_DEFAULT,
    };
}

#[repr(C)]
#[derive(Clone, Copy)]
pub enum CwAgentState {
    CwAgentIdle = 0,
    CwAgentPlanning = 1,
    CwAgentWalking = 2,
    /// It is queuing for a link or a single-file passage.
    CwAgentWaiting = 3,
    /// It is on a link, a jump or a drop.
    CwAgentCrossing = 4,
    CwAgentArrived = 5,
    /// Others have held it up for a long time. It goes on trying.
    CwAgentStuck = 6,
    /// Its goal is off the map or out of reach. It tries again when the world changes.
    CwAgentNoRoute = 7,
    /// A change has left no floor near it.
    CwAgentOffMap = 8,
}

/// An agent as the latest step left it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwAgentStatus {
    id: u64,
    position: CwPoint,
    velocity: CwPoint,
    state: CwAgentState,
}

fn change(
    crowd: Option<&mut CwCrowd>,
    id: u64,
    work: impl FnOnce(&mut Crowd, AgentStatus) -> Result<(), QueryError>,
) -> CwStatus {
    guard(|| {
        let crowd = given(crowd, "crowd")?;
        let status = crowd.status(id)?;
        Ok(work(&mut crowd.crowd, status)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_agent_options_init(options: *mut CwAgentOptions, size: usize) -> CwStatus {
    unsafe { Growing::init(options, size, "options") }
}

#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_new(crowd: Option<&mut MaybeUninit<*mut CwCrowd>>) -> CwStatus {
    create(crowd, "crowd", || Ok(CwCrowd::default()))
}

#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_free(crowd: Option<Box<CwCrowd>>) {
    free(crowd);
}

/// Sets the budget for planning, as the seconds in which every agent could be set going: above 0. The default is 0.9.
#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_set_planning_seconds(crowd: Option<&mut CwCrowd>, seconds: f64) -> CwStatus {
    guard(|| Ok(given(crowd, "crowd")?.crowd.set_planning_seconds(seconds)?))
}

/// Adds an agent at the nearest place where it fits. Its id is never 0, and is never used again in this crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_crowd_add(
    crowd: Option<&mut CwCrowd>,
    world: Option<&CwWorld>,
    position: CwPoint,
    options: *const CwAgentOptions,
    id: Option<&mut MaybeUninit<u64>>,
) -> CwStatus {
    answer(id, "id", || {
        let (crowd, world) = (given(crowd, "crowd")?, given(world, "world")?);
        let it = unsafe { CwAgentOptions::read(options, "options") }?.unwrap_or(CwAgentOptions::DEFAULT);
        let mut agent = Agent::new(world.point(position)).priority(it.priority).driven(it.driven);
        agent = agent
            .manual_links(it.manual_links)
            .filter(unsafe { read_filter(it.filter) }?.unwrap_or_default());
        agent = set(set(agent, it.radius, Agent::radius), it.speed, Agent::speed);
        let id = crowd.crowd.add(&world.world, set(agent, it.acceleration, Agent::acceleration))?;
        crowd.added += 1;
        crowd.ids.insert(crowd.added, id);
        Ok(crowd.added)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_remove(crowd: Option<&mut CwCrowd>, id: u64) -> CwStatus {
    guard(|| {
        let crowd = given(crowd, "crowd")?;
        crowd.crowd.remove(crowd.status(id)?.id);
        crowd.ids.remove(&id);
        Ok(())
    })
}

/// Sends an agent to a point. Later steps plan its way, and its state tells if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_set_goal(crowd: Option<&mut CwCrowd>, id: u64, goal: CwPoint) -> CwStatus {
    change(crowd, id, |crowd, agent| crowd.set_goal(agent.id, goal.to_point(agent.position.len() == 2)))
}

/// Takes an agent's goal away, so that it stands and gives way.
#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_stop(crowd: Option<&mut CwCrowd>, id: u64) -> CwStatus {
    change(crowd, id, |crowd, agent| crowd.stop(agent.id))
}

#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_set_speed(crowd: Option<&mut CwCrowd>, id: u64, speed: f64) -> CwStatus {
    change(crowd, id, |crowd, agent| crowd.set_speed(agent.id, speed))
}

/// Puts an agent at a point: a driven one in each frame, or any other to teleport it.
#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_move_to(
    crowd: Option<&mut CwCrowd>,
    world: Option<&CwWorld>,
    id: u64,
    position: CwPoint,
) -> CwStatus {
    guard(|| {
        let (crowd, world) = (given(crowd, "crowd")?, given(world, "world")?);
        Ok(crowd.crowd.move_to(&world.world, crowd.status(id)?.id, world.point(position))?)
    })
}

/// Takes in changes to the world, plans some paths, and moves every agent. More than one second counts as one.
#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_step(
    crowd: Option<&mut CwCrowd>,
    world: Option<&CwWorld>,
    seconds: f64,
) -> CwStatus {
    guard(|| Ok(given(crowd, "crowd")?.crowd.step(&given(world, "world")?.world, seconds)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_agent(
    crowd: Option<&CwCrowd>,
    id: u64,
    agent: Option<&mut MaybeUninit<CwAgentStatus>>,
) -> CwStatus {
    answer(agent, "agent", || given(crowd, "crowd")?.to_c(id))
}

/// Every agent, in the order that they were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_crowd_agents(
    crowd: Option<&CwCrowd>,
    agents: *mut CwAgentStatus,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> CwStatus {
    let all = || given(crowd, "crowd").and_then(|crowd| crowd.ids.keys().map(|&id| crowd.to_c(id)).collect());
    unsafe { fill((agents, capacity, count), "agents", all) }
}

/// What an agent that is CW_AGENT_CROSSING is on. A link's id lasts until this is next called for the crowd.
#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_crossing(
    crowd: Option<&mut CwCrowd>,
    id: u64,
    crossing: Option<&mut MaybeUninit<CwMove>>,
) -> CwStatus {
    answer(crossing, "crossing", || {
        let crowd = given(crowd, "crowd")?;
        let on = crowd.crowd.crossing(crowd.status(id)?.id);
        let on = on.ok_or_else(|| invalid(format!("agent {id} is not on a link, a jump or a drop")))?;
        crowd.link = on.link.as_deref().map(c_string);
        Ok(CwMove::new(
            on.kind,
            on.from,
            on.to,
            crowd.link.as_ref().map_or(std::ptr::null(), |id| id.as_ptr()),
        ))
    })
}

/// Puts an agent at the far end of what it is crossing.
#[unsafe(no_mangle)]
pub extern "C" fn cw_crowd_finish_crossing(crowd: Option<&mut CwCrowd>, id: u64) -> CwStatus {
    change(crowd, id, |crowd, agent| crowd.finish_crossing(agent.id))
}
