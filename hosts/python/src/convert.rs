//! Points, arrays and records, between Python's forms and the library's.

use clearway::{Hit, LinkCrossing, Point};
use numpy::ndarray::Array2;
use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::errors::{exception, invalid};

pub type Object<'py> = Bound<'py, PyAny>;
pub type Vector<'py> = Bound<'py, PyArray1<f64>>;
pub type Matrix<'py> = Bound<'py, PyArray2<f64>>;

/// An argument that is a point.
pub struct Position(pub Point);

impl<'py> FromPyObject<'_, 'py> for Position {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let is_plain = object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>();
        let quick = if is_plain {
            object.extract::<Vec<f64>>().ok()
        } else {
            object.cast_exact::<PyArray1<f64>>().ok().and_then(|array| array.to_vec().ok())
        };
        let numbers = quick.map_or_else(|| helper(object.py(), "point", (&*object,))?.extract(), Ok)?;
        Point::try_from(&numbers[..]).map(Self).map_err(|error| exception(object.py(), error))
    }
}

/// Calls a function of `_convert.py`, which checks whatever is not in a hurry.
pub fn helper<'py>(py: Python<'py>, name: &str, arguments: impl PyCallArgs<'py>) -> PyResult<Object<'py>> {
    py.import("clearway._convert")?.call_method1(name, arguments)
}

/// One of the classes in `records.py`.
pub fn record<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> PyResult<Object<'py>> {
    py.import("clearway.records")?.call_method1(class, fields)
}

/// The rows of an array, or one point alone.
pub fn points(object: &Object<'_>, name: &str) -> PyResult<Vec<Point>> {
    let array: PyReadonlyArray2<'_, f64> = helper(object.py(), "points", (object, name))?.extract()?;
    let point = |(row, numbers): (usize, &[f64])| {
        Point::try_from(numbers).map_err(|error| invalid(format!("row {row} of {name}: {error}")))
    };
    array.as_slice()?.chunks(array.as_array().ncols()).enumerate().map(point).collect()
}

pub fn vector(py: Python<'_>, point: Point) -> Vector<'_> {
    PyArray1::from_slice(py, &point)
}

pub fn matrix<T: Element>(py: Python<'_>, columns: usize, items: Vec<T>) -> PyResult<Bound<'_, PyArray2<T>>> {
    let array = Array2::from_shape_vec((items.len() / columns, columns), items);
    Ok(array.map_err(|error| invalid(error.to_string()))?.into_pyarray(py))
}

/// A row for each point. `dimensions` gives an empty array its shape.
pub fn rows(
    py: Python<'_>,
    dimensions: usize,
    points: impl IntoIterator<Item = Point>,
) -> PyResult<Matrix<'_>> {
    let points = points.into_iter();
    let mut numbers = Vec::with_capacity(points.size_hint().0 * dimensions);
    points.for_each(|point| numbers.extend_from_slice(&point));
    matrix(py, dimensions, numbers)
}

pub fn hit(py: Python<'_>, hit: Option<Hit>) -> PyResult<Option<Object<'_>>> {
    hit.map(|hit| record(py, "Hit", (vector(py, hit.point), vector(py, hit.normal), hit.distance)))
        .transpose()
}

pub fn crossing(py: Python<'_>, crossing: Option<LinkCrossing>) -> PyResult<Option<Object<'_>>> {
    let fields = |it: LinkCrossing| (it.kind.to_string(), vector(py, it.from), vector(py, it.to), it.link);
    crossing.map(|crossing| record(py, "Crossing", fields(crossing))).transpose()
}
