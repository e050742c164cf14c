//! A path that was found.

use clearway::{MoveKind, Point, QueryError, Up, World};
use pyo3::prelude::*;

use crate::convert::{Matrix, Object, matrix, record, rows, vector};
use crate::errors::exception;

/// A polyline that an agent can follow as it stands.
#[pyclass(frozen, module = "clearway")]
pub struct Path {
    pub path: clearway::Path,
    /// Whether it stops short of the goal. Only a query with `partial=True` gives such a path.
    #[pyo3(get)]
    pub is_partial: bool,
    up: Up,
}

impl Path {
    /// Takes a partial path for an answer too.
    pub fn found(world: &World, answer: Result<clearway::Path, QueryError>) -> Result<Self, QueryError> {
        let up = if world.upward()[1] > 0.0 { Up::Y } else { Up::Z };
        match answer {
            Err(QueryError::Partial(path)) => Ok(Self { path, is_partial: true, up }),
            answer => answer.map(|path| Self { path, is_partial: false, up }),
        }
    }

    fn dimensions(&self) -> usize {
        self.path.points()[0].len()
    }

    fn rows<'py>(&self, py: Python<'py>, points: &[Point]) -> PyResult<Matrix<'py>> {
        rows(py, self.dimensions(), points.iter().copied())
    }
}

#[pymethods]
impl Path {
    /// A new array with a row for each point, from the start that was used to the goal that was used.
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        self.rows(py, self.path.points())
    }

    /// In world units.
    #[getter]
    fn length(&self) -> f64 {
        self.path.length()
    }

    /// Its length, with each zone at its weight and each link at its cost.
    #[getter]
    fn cost(&self) -> f64 {
        self.path.cost()
    }

    /// What the agent does, in order. Outside a platformer it is empty unless the path takes a link, a jump or a drop.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let mut links = self.path.links();
        let to_record = |step: &clearway::Move| {
            let link = (step.kind == MoveKind::Link).then(|| links.next()).flatten();
            let [from, to, velocity] = [step.from, step.to, step.velocity].map(|point| vector(py, point));
            record(py, "Move", (step.kind.to_string(), from, to, link, velocity, step.duration))
        };
        self.path.moves().iter().map(to_record).collect()
    }

    /// The two ends of each stretch in which the agent must crouch.
    #[getter]
    fn low_stretches<'py>(&self, py: Python<'py>) -> PyResult<Vec<Matrix<'py>>> {
        self.path.low_stretches().iter().map(|ends| self.rows(py, ends)).collect()
    }

    /// On a surface, the face's unit normal at each point. Elsewhere it has no rows.
    #[getter]
    fn normals<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        self.rows(py, self.path.normals())
    }

    /// Between areas, the names of the gates that it crosses.
    #[getter]
    fn gates(&self) -> &[String] {
        self.path.gates()
    }

    /// Between areas, the id of the exit that the goal was in.
    #[getter]
    fn exit(&self) -> Option<&str> {
        self.path.exit()
    }

    /// Rows of a position and then a heading in radians, evenly spaced and at most `spacing` apart.
    fn poses<'py>(&self, py: Python<'py>, spacing: f64) -> PyResult<Matrix<'py>> {
        let poses = self.path.poses(spacing, self.up).map_err(|error| exception(py, error))?;
        let numbers = poses.iter().flat_map(|pose| pose.position.iter().chain([&pose.heading]));
        matrix(py, self.dimensions() + 1, numbers.copied().collect())
    }

    fn __repr__(&self) -> String {
        let partial = if self.is_partial { ", partial" } else { "" };
        format!("<clearway.Path: length {:.3}, {} points{partial}>", self.length(), self.path.points().len())
    }
}
