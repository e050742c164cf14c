//! The library's errors as Python's exceptions.

use clearway::{Error, QueryError};
use pyo3::prelude::*;

use crate::path::Path;

pyo3::import_exception!(clearway.errors, InvalidInput);

pub fn invalid(message: impl Into<String>) -> PyErr {
    InvalidInput::new_err(message.into())
}

/// A message or a note that names options as keyword arguments.
pub fn in_python(message: &str) -> String {
    clearway::respell(message, |name| name.replace('-', "_"))
}

pub fn exception(py: Python<'_>, error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let (code, message) = (error.code().name(), in_python(&error.to_string()));
    let made = py.import("clearway.errors").and_then(|errors| match error {
        Error::Io { path, source, .. } => {
            let is_missing = source.kind() == std::io::ErrorKind::NotFound;
            let class = if is_missing { "FileMissing" } else { "IoError" };
            errors.call_method1(class, (source.raw_os_error(), source.to_string(), path.as_os_str()))
        }
        _ => errors.call_method1("_for_code", (code, message)),
    });
    made.map_or_else(|failure| failure, PyErr::from_value)
}

pub fn partial(py: Python<'_>, path: Path) -> PyErr {
    let message = QueryError::Partial(path.path.clone()).to_string();
    let made =
        py.import("clearway.errors").and_then(|errors| errors.call_method1("Partial", (message, path)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}
