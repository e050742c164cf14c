//! A world's nodes and edges.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;

use crate::convert::{Matrix, Vector, matrix, rows};
use crate::threads::call;

/// A snapshot of a world's waypoints and the links between them.
#[pyclass(frozen, module = "clearway")]
pub struct Graph {
    pub graph: clearway::Graph,
    pub dimensions: usize,
}

#[pymethods]
impl Graph {
    /// A row for each node's position.
    #[getter]
    fn nodes<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        rows(py, self.dimensions, self.graph.nodes().map(|node| node.position))
    }

    /// A row for each direction that can be travelled: the node that it leaves, and the node that it reaches.
    #[getter]
    fn edges<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        matrix(py, 2, self.graph.edges().flat_map(|edge| [edge.from as i64, edge.to as i64]).collect())
    }

    /// Each edge's length, or in a platformer its duration.
    #[getter]
    fn costs<'py>(&self, py: Python<'py>) -> Vector<'py> {
        PyArray1::from_iter(py, self.graph.edges().map(|edge| edge.cost))
    }

    /// In a route graph, the index of the node that has this name.
    fn station(&self, name: &str) -> Option<usize> {
        self.graph.station(name)
    }

    /// Writes a `.json`, `.geojson` or `.obj` file.
    fn export(&self, py: Python<'_>, file: PathBuf) -> PyResult<()> {
        call(py, || self.graph.export(file, &[]))
    }
}
