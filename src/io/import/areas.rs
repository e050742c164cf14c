//! Clearway's own JSON for areas, gates and exits.

use glam::DVec2;
use serde_json::Value;

use super::json::{self, check_keys, id, list, numbers, points};
use super::text;
use crate::values::error::{Error, Result};
use crate::worlds::areas::plan::{AreaOutline, AreaPlan, ExitOutline, GateOutline};

pub(super) fn parse(bytes: &[u8]) -> Result<AreaPlan> {
    let scene = json::parse(&text::decode(bytes)?)?;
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
