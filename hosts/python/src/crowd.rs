//! Agents that walk together.

use std::collections::BTreeMap;
use std::sync::Mutex;

use clearway::{AgentId, AgentStatus, QueryError};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::convert::{self, Matrix, Object, Position, record, rows, vector};
use crate::errors::exception;
use crate::keywords::{self, Keywords};
use crate::threads::call_locked;
use crate::world::World;

/// Agents that walk to their goals and keep off the walls and each other. They see later edits to their world.
///
/// Every agent could be set going within `planning_seconds`. Arrays have a row for each, in the order they were added.
#[pyclass(frozen, module = "clearway")]
pub struct Crowd {
    world: Py<World>,
    roll: Mutex<Roll>,
}

/// A crowd whose agents are numbered in the order of adding.
#[derive(Default)]
struct Roll {
    crowd: clearway::Crowd,
    ids: BTreeMap<i64, AgentId>,
    added: i64,
}

impl Roll {
    fn status(&self, number: i64) -> Result<AgentStatus, QueryError> {
        let status = self.ids.get(&number).and_then(|&id| self.crowd.get(id));
        status.ok_or_else(|| QueryError::Invalid(format!("the crowd has no agent {number}")))
    }
}

impl Crowd {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Roll) -> Result<T, QueryError> + Send,
    ) -> PyResult<T> {
        call_locked(py, &self.roll, work)
    }

    fn with_agent<T: Send>(
        &self,
        py: Python<'_>,
        number: i64,
        work: impl FnOnce(&mut clearway::Crowd, AgentId) -> Result<T, QueryError> + Send,
    ) -> PyResult<T> {
        self.with(py, |roll| roll.status(number).and_then(|status| work(&mut roll.crowd, status.id)))
    }

    fn each<T: Send>(&self, py: Python<'_>, field: fn(AgentStatus) -> T) -> PyResult<Vec<T>> {
        self.with(py, |roll| Ok(roll.ids.values().filter_map(|&id| roll.crowd.get(id)).map(field).collect()))
    }
}

#[pymethods]
impl Crowd {
    #[new]
    #[pyo3(signature = (world, *, planning_seconds = None))]
    fn new(py: Python<'_>, world: Py<World>, planning_seconds: Option<f64>) -> PyResult<Self> {
        let mut roll = Roll::default();
        planning_seconds
            .map_or(Ok(()), |seconds| roll.crowd.set_planning_seconds(seconds))
            .map_err(|error| exception(py, error))?;
        Ok(Self { world, roll: Mutex::new(roll) })
    }

    /// Adds an agent at the nearest place where it fits, and returns its id. `AgentOptions` lists the options.
    ///
    /// Ids count up from 0, and are never used again.
    #[pyo3(signature = (position, **options))]
    fn add(&self, py: Python<'_>, position: Position, options: Option<&Keywords<'_>>) -> PyResult<i64> {
        let agent = keywords::agent(position, options)?;
        self.with(py, |roll| {
            roll.ids.insert(roll.added, roll.crowd.add(&self.world.get().now(), agent)?);
            roll.added += 1;
            Ok(roll.added - 1)
        })
    }

    /// Takes an agent out.
    fn remove(&self, py: Python<'_>, id: i64) -> PyResult<()> {
        self.with(py, |roll| {
            roll.crowd.remove(roll.status(id)?.id);
            roll.ids.remove(&id);
            Ok(())
        })
    }

    /// Plans a share of the paths that are wanted, and moves every agent. More than one second counts as one.
    fn step(&self, py: Python<'_>, seconds: f64) -> PyResult<()> {
        self.with(py, |roll| roll.crowd.step(&self.world.get().now(), seconds))
    }

    /// Sends an agent to a point. Later steps plan its way, and its state tells if there is none.
    fn set_goal(&self, py: Python<'_>, id: i64, goal: Position) -> PyResult<()> {
        self.with_agent(py, id, |crowd, id| crowd.set_goal(id, goal.0))
    }

    /// Takes an agent's goal away, so that it stands and gives way.
    fn stop(&self, py: Python<'_>, id: i64) -> PyResult<()> {
        self.with_agent(py, id, clearway::Crowd::stop)
    }

    /// Changes an agent's top speed.
    fn set_speed(&self, py: Python<'_>, id: i64, speed: f64) -> PyResult<()> {
        self.with_agent(py, id, |crowd, id| crowd.set_speed(id, speed))
    }

    /// Puts an agent at a point: a driven one in each frame, or any other to teleport it.
    fn move_to(&self, py: Python<'_>, id: i64, position: Position) -> PyResult<()> {
        self.with_agent(py, id, |crowd, id| crowd.move_to(&self.world.get().now(), id, position.0))
    }

    /// The link, jump or drop that an agent is on.
    fn crossing<'py>(&self, py: Python<'py>, id: i64) -> PyResult<Option<Object<'py>>> {
        convert::crossing(py, self.with_agent(py, id, |crowd, id| Ok(crowd.crossing(id).cloned()))?)
    }

    /// Puts an agent with `manual_links` at the far end of the link that it is on.
    fn finish_crossing(&self, py: Python<'_>, id: i64) -> PyResult<()> {
        self.with_agent(py, id, clearway::Crowd::finish_crossing)
    }

    /// One agent, as the latest step left it.
    fn agent<'py>(&self, py: Python<'py>, id: i64) -> PyResult<Object<'py>> {
        let AgentStatus { position, velocity, radius, state, goal, .. } =
            self.with(py, |roll| roll.status(id))?;
        let goal = goal.map(|goal| vector(py, goal));
        record(py, "Agent", (id, vector(py, position), vector(py, velocity), radius, state.to_string(), goal))
    }

    /// Each agent's id.
    #[getter]
    fn ids<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(PyArray1::from_vec(py, self.with(py, |roll| Ok(roll.ids.keys().copied().collect()))?))
    }

    /// Each agent's position.
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        rows(py, self.world.get().dimensions, self.each(py, |agent| agent.position)?)
    }

    /// Each agent's velocity in plan view.
    #[getter]
    fn velocities<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        rows(py, self.world.get().dimensions, self.each(py, |agent| agent.velocity)?)
    }

    /// What each agent is doing.
    #[getter]
    fn states(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.each(py, |agent| agent.state.to_string())
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        self.with(py, |roll| Ok(roll.ids.len()))
    }
}
