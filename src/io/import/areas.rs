//! Clearway's own JSON for areas, gates and exits.

use glam::DVec2;
use serde_json::Value;

use super::text::{self, quote};
use crate::values::error::{Error, Result};
use crate::worlds::areas::plan::{AreaOutline, AreaPlan, ExitOutline, GateOutline};

pub(super) fn parse(bytes: &[u8]) -> Result<AreaPlan> {
    let text = text::decode(bytes)?;
    let scene: Value =
        serde_json::from_str(&text).map_err(|error| Error::invalid(format!("not valid JSON: {error}")))?;
    super::json::check_keys_are_unique(&text)?;
    check_keys(&scene, &["areas", "gates", "exits", "y"])?;
    let y_is_up = match &scene["y"] {
        Value::Null => false,
        way if way == "up" || way == "down" => way == "up",
        _ => return Err(Error::invalid("\"y\" must be \"up\" or \"down\"")),
    };
    Ok(AreaPlan {
        areas: list(&scene, "area", area)?
            .ok_or_else(|| Error::invalid("there is no list of \"areas\"; for a Tiled map, give --layer"))?,
        gates: list(&scene, "gate", gate)?,
        exits: list(&scene, "exit", exit)?.unwrap_or_default(),
        y_is_up,
    })
}

/// Reads the list of one kind of thing, naming the one at fault in any error.
fn list<T>(scene: &Value, kind: &str, read: fn(&Value) -> Result<T>) -> Result<Option<Vec<T>>> {
    let items = match &scene[format!("{kind}s")] {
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
fn check_keys(object: &Value, known: &[&str]) -> Result<()> {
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

fn area(item: &Value) -> Result<AreaOutline> {
    check_keys(item, &["id", "polygon", "rect", "holes"])?;
    let holes = match &item["holes"] {
        Value::Null => &[][..],
        Value::Array(holes) => holes,
        _ => return Err(Error::invalid("\"holes\" must be a list of polygons")),
    };
    let rings = [outline(item)].into_iter().chain(holes.iter().map(|hole| points(hole, "a hole")));
    Ok(AreaOutline { id: id(&item["id"])?, rings: rings.collect::<Result<_>>()? })
}

fn gate(item: &Value) -> Result<GateOutline> {
    check_keys(item, &["id", "between", "segment"])?;
    let given = |key: &str| Some(&item[key]).filter(|value| !value.is_null());
    let Some([first, second]) = item["between"].as_array().map(Vec::as_slice) else {
        return Err(Error::invalid("\"between\" must list the ids of two areas"));
    };
    let segment = |value| {
        points(value, "\"segment\"")?
            .try_into()
            .map_err(|_| Error::invalid("\"segment\" must have two points"))
    };
    Ok(GateOutline {
        id: given("id").map(id).transpose()?,
        between: [id(first)?, id(second)?],
        segment: given("segment").map(segment).transpose()?,
    })
}

fn exit(item: &Value) -> Result<ExitOutline> {
    check_keys(item, &["id", "polygon", "rect", "walk_to"])?;
    let walk_to =
        numbers(&item["walk_to"]).ok_or_else(|| Error::invalid("\"walk_to\" must be a point, [x, y]"))?;
    Ok(ExitOutline { id: id(&item["id"])?, polygon: outline(item)?, walk_to: DVec2::from_array(walk_to) })
}

fn id(value: &Value) -> Result<String> {
    match value {
        Value::String(id) if !id.is_empty() => Ok(id.clone()),
        // Some writers have one kind of number, and spell 6 as 6.0.
        Value::Number(id) => {
            Ok(id.as_f64().filter(|_| id.is_f64()).map_or_else(|| id.to_string(), |id| id.to_string()))
        }
        _ => Err(Error::invalid("an \"id\" is needed: a name or a number")),
    }
}

fn outline(item: &Value) -> Result<Vec<DVec2>> {
    match (&item["polygon"], &item["rect"]) {
        (Value::Null, Value::Null) => Err(Error::invalid("it needs a \"polygon\" or a \"rect\"")),
        (polygon, Value::Null) => points(polygon, "\"polygon\""),
        (Value::Null, rect) => match numbers(rect) {
            Some([x, y, width, height]) if width > 0.0 && height > 0.0 => {
                Ok([[x, y], [x + width, y], [x + width, y + height], [x, y + height]].map(DVec2::from).into())
            }
            _ => Err(Error::invalid("\"rect\" must be [x, y, width, height], with a size above 0")),
        },
        _ => Err(Error::invalid("it has both a \"polygon\" and a \"rect\"")),
    }
}

fn points(value: &Value, what: &str) -> Result<Vec<DVec2>> {
    let points = value
        .as_array()
        .and_then(|points| points.iter().map(|point| numbers(point).map(DVec2::from_array)).collect());
    points.ok_or_else(|| {
        Error::invalid(format!("{what} must be a list of points, each two numbers: [[x, y], …]"))
    })
}

fn numbers<const N: usize>(value: &Value) -> Option<[f64; N]> {
    value.as_array()?.iter().map(Value::as_f64).collect::<Option<Vec<f64>>>()?.try_into().ok()
}
