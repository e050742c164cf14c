//! Many paths in one call.

use clearway::{Point, Query, QueryError};
use pyo3::prelude::*;

use crate::convert::{Object, helper, points};
use crate::errors::{exception, invalid};
use crate::path::Path;
use crate::threads::run;

/// Ctrl-C is heard between two runs of this many queries.
const RUN: usize = 2048;

pub type Batch = Vec<(Point, Point, Query)>;

/// One start, goal or radius serves every row, as numpy broadcasts.
pub fn read(
    starts: &Object<'_>,
    goals: &Object<'_>,
    radius: Option<&Object<'_>>,
    query: Query,
) -> PyResult<Batch> {
    let radii: Vec<f64> = radius.map_or(Ok(vec![0.0]), |it| helper(it.py(), "radii", (it,))?.extract())?;
    let (starts, goals) = (points(starts, "starts")?, points(goals, "goals")?);
    let counts = [starts.len(), goals.len(), radii.len()];
    let count = counts.into_iter().find(|&count| count != 1).unwrap_or(1);
    if counts.iter().any(|&other| other != 1 && other != count) {
        return Err(invalid(format!(
            "starts, goals and radius must have as many rows, or one, not {counts:?}"
        )));
    }
    let query =
        |row: usize| (starts[row % counts[0]], goals[row % counts[1]], query.radius(radii[row % counts[2]]));
    Ok((0..count).map(query).collect())
}

pub fn answer(py: Python<'_>, world: &clearway::World, batch: &Batch) -> PyResult<Vec<Option<Path>>> {
    let mut paths = Vec::with_capacity(batch.len());
    for queries in batch.chunks(RUN) {
        for answer in run(py, || world.paths(queries))? {
            paths.push(match Path::found(world, answer) {
                Ok(path) => Some(path),
                Err(QueryError::StartOffMap | QueryError::GoalOffMap | QueryError::Unreachable) => None,
                Err(QueryError::Invalid(cause)) => {
                    return Err(invalid(format!("row {}: {cause}", paths.len())));
                }
                Err(other) => return Err(exception(py, other)),
            });
        }
        py.check_signals()?;
    }
    Ok(paths)
}
