//! Leading one agent along a path.

use std::sync::Mutex;

use clearway::{Error, Filter};
use pyo3::prelude::*;

use crate::convert::{self, Object, Position, Vector, vector};
use crate::keywords::{self, Keywords};
use crate::path::Path;
use crate::threads::{call, call_locked};
use crate::world::World;

/// Leads one agent along a path, and sees later edits to its world. Give it the keywords that found the path.
#[pyclass(frozen, module = "clearway")]
pub struct Follower {
    world: Py<World>,
    filter: Option<Filter>,
    follower: Mutex<clearway::Follower>,
}

#[pymethods]
impl Follower {
    #[new]
    #[pyo3(signature = (world, path, **query))]
    fn new(py: Python<'_>, world: Py<World>, path: &Path, query: Option<&Keywords<'_>>) -> PyResult<Self> {
        let (query, filter) = keywords::query(query)?;
        let follower = call(py, || {
            Ok::<_, Error>(clearway::Follower::new(&world.get().under(filter.as_ref())?, &path.path, &query)?)
        })?;
        Ok(Self { world, filter, follower: Mutex::new(follower) })
    }

    /// The point for an agent at this position to head straight for. It raises `Unreachable` if a new path is needed.
    fn steer<'py>(&self, py: Python<'py>, position: Position) -> PyResult<Vector<'py>> {
        let target = call_locked(py, &self.follower, |follower| {
            Ok::<_, Error>(follower.steer(&self.world.get().under(self.filter.as_ref())?, position.0)?)
        })?;
        Ok(vector(py, target))
    }

    /// The length of the walk that was left at the last `steer`.
    #[getter]
    fn remaining(&self, py: Python<'_>) -> PyResult<f64> {
        call_locked(py, &self.follower, |follower| Ok::<_, Error>(follower.remaining()))
    }

    /// The link, jump or drop that the agent was on at the last `steer`.
    #[getter]
    fn crossing<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        convert::crossing(py, call_locked(py, &self.follower, |it| Ok::<_, Error>(it.crossing().cloned()))?)
    }
}
