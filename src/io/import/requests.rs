//! One line of a query file or stream: a query or an edit.

use std::io::BufRead;

use serde::Deserialize;
use serde_json::{Value, json};

use super::text::{self, quote};
use super::{edits, json};
use crate::values::edit::Edit;
use crate::values::error::{Error, Result};
use crate::values::filter::Filter;
use crate::values::point::Point;

/// One query from a file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryLine {
    /// The start.
    pub from: Point,
    /// The goal.
    pub to: Point,
    /// The agent's radius in world units, where the line gives one.
    pub radius: Option<f64>,
    /// The line of the file, counted from 1.
    pub line: usize,
}

impl QueryLine {
    pub(super) fn new(from: &[f64], to: &[f64], radius: Option<f64>, line: usize) -> Result<Self> {
        let (from, to) = (Point::try_from(from)?, Point::try_from(to)?);
        if from.len() != to.len() {
            return Err(Error::invalid(format!(
                "\"from\" has {} numbers but \"to\" has {}",
                from.len(),
                to.len()
            )));
        }
        if let Some(radius) = radius.filter(|&radius| radius < 0.0) {
            return Err(Error::invalid(format!("the radius must not be negative, but is {radius}")));
        }
        Ok(Self { from, to, radius, line })
    }
}

/// What a line asks for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    /// A path.
    Path(QueryLine),
    /// A change to the world for every later line, written as `{"edit": {…}}`.
    Edit(Edit),
}

/// One line of a file or stream of queries and edits.
#[derive(Debug)]
#[non_exhaustive]
pub struct RequestLine {
    /// What it asks for, or why that could not be read.
    pub request: Result<Request>,
    /// The JSON text of its `id`, if it has one.
    pub id: Option<String>,
    filter: Filter,
    /// Counted from 1.
    pub line: usize,
}

impl RequestLine {
    /// A filter with the line's own `weights`, `close` and `agent_height` on top.
    pub fn filter_over(&self, mut filter: Filter) -> Filter {
        filter.weights.extend(self.filter.weights.clone());
        filter.closed.extend(self.filter.closed.clone());
        Filter { agent_height: self.filter.agent_height.or(filter.agent_height), ..filter }
    }
}

/// Reads JSON Lines as they arrive, and never waits for more than one. Blank lines and comments are skipped.
pub fn stream_requests(input: impl BufRead) -> impl Iterator<Item = std::io::Result<RequestLine>> {
    let parse = |line: usize, bytes: Vec<u8>| {
        let parsed = match text::decode(&bytes).as_deref().map(str::trim) {
            Ok(content) if content.is_empty() || text::is_comment(content) => return None,
            Ok(content) => RequestLine::from_json(line, content, true),
            Err(_) => Err(Error::invalid("the line is not UTF-8 text")),
        };
        Some(parsed.unwrap_or_else(|error| RequestLine {
            request: Err(error),
            id: None,
            filter: Filter::new(),
            line,
        }))
    };
    (1..)
        .zip(input.split(b'\n'))
        .filter_map(move |(line, bytes)| bytes.map(|bytes| parse(line, bytes)).transpose())
}

#[derive(Deserialize)]
struct RequestJson {
    #[serde(alias = "From", alias = "FROM")]
    from: Option<Value>,
    #[serde(alias = "To", alias = "TO")]
    to: Option<Value>,
    #[serde(alias = "Radius", alias = "RADIUS")]
    radius: Option<Value>,
    edit: Option<Value>,
    id: Option<Value>,
    weights: Option<Value>,
    close: Option<Value>,
    agent_height: Option<Value>,
}

impl From<QueryLine> for RequestLine {
    fn from(query: QueryLine) -> Self {
        Self { request: Ok(Request::Path(query)), id: None, filter: Filter::new(), line: query.line }
    }
}

impl RequestLine {
    /// A bad edit is kept, to be answered in its turn. So is a bad query if this `is_lenient`.
    pub(super) fn from_json(line: usize, content: &str, is_lenient: bool) -> Result<Self> {
        check_is_object(content)?;
        let fields: RequestJson = serde_json::from_str(content).map_err(json::in_line)?;
        let mut filter = Filter::new();
        let mut query = || {
            let RequestJson { weights, close, agent_height, .. } = &fields;
            filter =
                edits::filter_in(&json!({"weights": weights, "close": close, "agent_height": agent_height}))?;
            fields.query(line).map(Request::Path)
        };
        let request = match &fields.edit {
            Some(edit) if fields.from.is_none() && fields.to.is_none() => {
                json::check_keys_are_unique(content)
                    .map_err(json::in_line)
                    .and_then(|()| edits::from_value(edit))
                    .map(Request::Edit)
            }
            _ if is_lenient => query(),
            _ => Ok(query()?),
        };
        Ok(Self { request, id: fields.id.as_ref().map(Value::to_string), filter, line })
    }
}

impl RequestJson {
    fn query(&self, line: usize) -> Result<QueryLine> {
        if self.edit.as_ref().is_some_and(Value::is_object) {
            return Err(Error::invalid("an edit and a query need a line each"));
        }
        let [from, to] = [("from", &self.from), ("to", &self.to)].map(|(key, value)| {
            field::<Vec<f64>>(key, value)?.ok_or_else(|| Error::invalid(format!("missing field `{key}`")))
        });
        QueryLine::new(&from?, &to?, field("radius", &self.radius)?, line)
    }
}

fn field<'a, T: Deserialize<'a>>(key: &str, value: &'a Option<Value>) -> Result<Option<T>> {
    value
        .as_ref()
        .map(T::deserialize)
        .transpose()
        .map_err(|error| Error::invalid(format!("{key:?}: {error}")))
}

pub(super) fn check_is_object(json: &str) -> Result<()> {
    if json.starts_with('{') {
        return Ok(());
    }
    let (example, found) = (r#"{"from": [1, 2], "to": [3, 4]}"#, json.lines().next().unwrap_or_default());
    Err(Error::invalid(format!("a query is one line like {example}, not {}", quote(found))))
}
