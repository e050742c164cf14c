//! The keyword arguments of queries, filters, agents and pictures. `options.py` gives their types.

use std::collections::BTreeMap;

use clearway::{Agent, Facing, Filter, Query, Route, Stage, View};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString};

use crate::convert::{Object, Position, helper};
use crate::errors::invalid;

pub type Keywords<'py> = Bound<'py, PyDict>;

const ROUTES: &[(&str, Route)] = &[
    ("short", Route::Short),
    ("exact", Route::Exact),
    ("centre", Route::Centre),
    ("center", Route::Centre),
    ("direct", Route::Direct),
];
const FACINGS: &[(&str, Facing)] =
    &[("floors", Facing::Floor), ("walls", Facing::Wall), ("ceilings", Facing::Ceiling)];
const STAGES: &[(&str, Stage)] = &[
    ("height", Stage::Height),
    ("borders", Stage::Borders),
    ("distance", Stage::Distance),
    ("axis", Stage::Axis),
    ("corridors", Stage::Corridors),
];

/// Folds each keyword into some options. `None` leaves the default, and an error names its keyword.
fn fold<O>(
    keywords: Option<&Keywords<'_>>,
    mut options: O,
    set: impl Fn(O, &str, &Object<'_>) -> PyResult<O>,
) -> PyResult<O> {
    for (key, value) in keywords.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        let (py, key) = (value.py(), key.extract::<PyBackedStr>()?);
        options = set(options, &key, &value).map_err(|error| {
            let message = format!("{}: {}", &*key, error.value(py));
            if error.is_instance_of::<PyTypeError>(py) {
                PyTypeError::new_err(message)
            } else {
                invalid(message)
            }
        })?;
    }
    Ok(options)
}

fn one_of<T: Copy>(name: &str, table: &[(&str, T)]) -> PyResult<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1).ok_or_else(|| {
        invalid(format!("{name:?} is none of {:?}", Vec::from_iter(table.iter().map(|entry| entry.0))))
    })
}

/// One name, or several.
pub fn names(value: &Object<'_>) -> PyResult<Vec<String>> {
    if value.is_instance_of::<PyString>() {
        return Ok(vec![value.extract()?]);
    }
    value.try_iter()?.map(|name| name?.extract()).collect()
}

fn unknown<T>() -> PyResult<T> {
    Err(PyTypeError::new_err("there is no such keyword argument"))
}

fn set_filter(filter: Filter, key: &str, value: &Object<'_>) -> PyResult<Filter> {
    Ok(match key {
        "weights" => {
            let weights: BTreeMap<String, f64> =
                value.py().get_type::<PyDict>().call1((value,))?.extract()?;
            weights.into_iter().fold(filter, |filter, (kind, weight)| filter.weight(kind, weight))
        }
        "close" => names(value)?.into_iter().fold(filter, Filter::close),
        "agent_height" => filter.agent_height(value.extract()?),
        _ => unknown()?,
    })
}

pub fn filter(keywords: Option<&Keywords<'_>>) -> PyResult<Filter> {
    fold(keywords, Filter::new(), set_filter)
}

pub fn query(keywords: Option<&Keywords<'_>>) -> PyResult<(Query, Option<Filter>)> {
    fold(keywords, (Query::new(), None), |(query, filter), key, value| {
        let query = match key {
            "radius" => query.radius(value.extract()?),
            "snap" => query.snap(value.extract()?),
            "route" => query.route(one_of(value.extract()?, ROUTES)?),
            "clearance" => query.preferred_clearance(value.extract()?),
            "partial" => query.partial(value.extract()?),
            "corners" => query.corners(value.extract()?),
            "fewest_hops" => query.fewest_hops(value.extract()?),
            "avoid" => names(value)?
                .iter()
                .try_fold(query, |query, name| one_of(name, FACINGS).map(|it| query.avoid(it)))?,
            _ => return Ok((query, Some(set_filter(filter.unwrap_or_default(), key, value)?))),
        };
        Ok((query, filter))
    })
}

pub fn agent(position: Position, keywords: Option<&Keywords<'_>>) -> PyResult<Agent> {
    let (agent, filter) =
        fold(keywords, (Agent::new(position.0), Filter::new()), |(agent, filter), key, value| {
            let agent = match key {
                "goal" => agent.goal(value.extract::<Position>()?.0),
                "radius" => agent.radius(value.extract()?),
                "speed" => agent.speed(value.extract()?),
                "acceleration" => agent.acceleration(value.extract()?),
                "priority" => agent.priority(value.extract()?),
                "driven" => agent.driven(value.extract()?),
                "manual_links" => agent.manual_links(value.extract()?),
                _ => return Ok((agent, set_filter(filter, key, value)?)),
            };
            Ok((agent, filter))
        })?;
    Ok(agent.filter(filter))
}

pub fn view(keywords: Option<&Keywords<'_>>) -> PyResult<View> {
    fold(keywords, View::new(), |view, key, value| {
        Ok(match key {
            "stage" => view.stage(one_of(value.extract()?, STAGES)?),
            "heights" => value.extract().map(|[low, high]: [f64; 2]| view.heights(low, high))?,
            "storey" => view.storey(value.extract()?),
            "pixels" => view.pixels(value.extract()?),
            "active" => view.active(value.extract::<Position>()?.0),
            _ => unknown()?,
        })
    })
}

/// The options of a build, as the library reads them.
pub fn json(py: Python<'_>, options: Option<&Keywords<'_>>) -> PyResult<String> {
    options.map_or_else(|| Ok("{}".into()), |options| helper(py, "to_json", (options,))?.extract())
}
