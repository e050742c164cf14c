//! What the readers of Clearway's own JSON share.

use std::collections::HashSet;
use std::fmt;

use glam::DVec2;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::text::quote;
use crate::values::error::{Error, Result};
use crate::values::point::Point;

pub(super) fn parse(json: &str) -> Result<Value> {
    let value =
        serde_json::from_str(json).map_err(|error| Error::invalid(format!("not valid JSON: {error}")))?;
    check_keys_are_unique(json).map(|()| value)
}

/// Reads the list of one kind of thing, naming the one at fault in any error.
pub(super) fn list<T>(
    object: &Value,
    kind: &str,
    read: impl Fn(&Value) -> Result<T>,
) -> Result<Option<Vec<T>>> {
    let items = match &object[format!("{kind}s")] {
        Value::Null => return Ok(None),
        Value::Array(items) => items,
        _ => return Err(Error::invalid(format!("\"{kind}s\" must be a list"))),
    };
    let named = |(number, item): (usize, &Value)| {
        let name = id(&item["id"]).map_or_else(|_| format!("number {number}"), |id| quote(&id));
        read(item).map_err(|cause| Error::invalid(format!("{kind} {name}: {cause}")))
    };
    (1..).zip(items).map(named).collect::<Result<_>>().map(Some)
}

/// Games keep their own keys here, but one that is nearly ours would silently lose a hole or a gate.
pub(super) fn check_keys(object: &Value, known: &[&str]) -> Result<()> {
    let keys = object
        .as_object()
        .ok_or_else(|| Error::invalid(format!("expected an object with the keys {known:?}")))?
        .keys();
    let stem = |key: &str| key.to_lowercase().replace(['_', '-', ' '], "").trim_end_matches('s').to_owned();
    for key in keys.filter(|key| !known.contains(&key.as_str())) {
        if let Some(meant) = known.iter().find(|known| stem(known) == stem(key)) {
            return Err(Error::invalid(format!("the key {} must be spelled {meant:?}", quote(key))));
        }
    }
    Ok(())
}

pub(super) fn id(value: &Value) -> Result<String> {
    match value {
        Value::String(id) if !id.is_empty() => Ok(id.clone()),
        // Some writers have one kind of number, and spell 6 as 6.0.
        Value::Number(id) => {
            Ok(id.as_f64().filter(|_| id.is_f64()).map_or_else(|| id.to_string(), |id| id.to_string()))
        }
        _ => Err(Error::invalid("an \"id\" is needed: a name or a number")),
    }
}

pub(super) fn point(value: &Value) -> Option<Point> {
    numbers::<2>(value).map(Point::from).or_else(|| numbers::<3>(value).map(Point::from))
}

/// A value in quotes, for a message.
pub(super) fn show(value: &Value) -> String {
    value.as_str().map_or_else(|| quote(&value.to_string()), quote)
}

pub(super) fn points(value: &Value, what: &str) -> Result<Vec<DVec2>> {
    let points = value
        .as_array()
        .and_then(|points| points.iter().map(|point| numbers(point).map(DVec2::from_array)).collect());
    points.ok_or_else(|| {
        Error::invalid(format!("{what} must be a list of points, each two numbers: [[x, y], …]"))
    })
}

pub(super) fn numbers<const N: usize>(value: &Value) -> Option<[f64; N]> {
    value.as_array()?.iter().map(Value::as_f64).collect::<Option<Vec<f64>>>()?.try_into().ok()
}

/// People use such keys as comments, and repeat them.
pub(super) fn is_comment(key: &str) -> bool {
    key.starts_with(['/', '#', '_', '$']) || key == "comment"
}

/// A parser would silently keep only the last value of a repeated key.
pub(super) fn check_keys_are_unique(json: &str) -> Result<()> {
    serde_json::from_str(json).map(|Unique| ()).map_err(|error| Error::invalid(error.to_string()))
}

/// The parser saw one line alone, so its own line number would mislead.
pub(super) fn in_line(cause: impl fmt::Display) -> Error {
    Error::invalid(cause.to_string().replace(" at line 1 column ", " at column "))
}

/// Any value in which no object repeats a key.
struct Unique;

impl<'de> Deserialize<'de> for Unique {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $value)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Unique {
    type Value = Self;

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while let Some(Self) = items.next_element()? {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        let mut keys = HashSet::<String>::new();
        while let Some(key) = fields.next_key()? {
            if let Some(key) = keys.replace(key).filter(|key| !is_comment(key)) {
                return Err(de::Error::custom(format!("the key {} is repeated", quote(&key))));
            }
            let Self = fields.next_value()?;
        }
        Ok(self)
    }
}
