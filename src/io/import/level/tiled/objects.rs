//! The shape and names of a Tiled object.

use std::f64::consts::TAU;

use glam::DVec2;
use serde_json::Value;

use crate::io::import::level::fields::JsonFields;
use crate::io::import::level::shapes::EditorShape;
use crate::values::error::Result;

/// An ellipse becomes a polygon of this many sides, drawn round it.
const SIDES: u32 = 16;

/// The names of its properties that are true.
pub fn flags(object: &Value) -> impl Iterator<Item = &str> {
    let properties = object.list("properties").unwrap_or_default().iter();
    properties.filter(|property| property.is_set("value")).map(|property| property.text("name"))
}

/// Its class, its name, and its flags.
pub fn names(object: &Value) -> impl Iterator<Item = String> + '_ {
    let names = ["type", "class", "name"].map(|key| object.text(key)).into_iter().chain(flags(object));
    names.filter(|name| !name.is_empty()).map(String::from)
}

/// Takes a point from an object's own axes to its layer's.
pub fn placement(object: &Value) -> Result<impl Fn(DVec2) -> DVec2 + use<>> {
    let (position, turn) =
        (object.pair(["x", "y"])?, DVec2::from_angle(object.number("rotation")?.to_radians()));
    // Quarter turns are exact, so that turned boxes still meet their neighbours.
    let turn = if turn.abs().min_element() < 1e-12 { turn.round() } else { turn };
    Ok(move |point| position + turn.rotate(point))
}

/// Points and text have none.
pub fn shape(object: &Value) -> Result<Option<EditorShape>> {
    let size = object.pair(["width", "height"])?;
    let line = |key: &str| -> Result<EditorShape> {
        let points = object.list(key)?.iter().map(|point| point.pair(["x", "y"])).collect::<Result<_>>()?;
        Ok(EditorShape { points, is_closed: key == "polygon" })
    };
    let shape = match ["polygon", "polyline"].into_iter().find(|key| object.field(key).is_some()) {
        Some(key) => line(key)?,
        None if object.is_set("point") || object.field("text").is_some() || size == DVec2::ZERO => {
            return Ok(None);
        }
        None if size.x == 0.0 || size.y == 0.0 => {
            EditorShape { points: vec![DVec2::ZERO, size], is_closed: false }
        }
        None if object.is_set("ellipse") => rounded(size, size / 2.0),
        None if object.is_set("capsule") => rounded(size, DVec2::splat(size.min_element() / 2.0)),
        None => EditorShape::rectangle(DVec2::ZERO, size),
    };
    Ok(Some(shape.moved(placement(object)?)))
}

/// A box whose corners are quarters of an ellipse.
fn rounded(size: DVec2, radii: DVec2) -> EditorShape {
    let step = TAU / f64::from(SIDES);
    let corner = |index: u32| {
        let spoke = DVec2::from_angle(step * (f64::from(index) + 0.5)) / (step / 2.0).cos();
        size / 2.0 + spoke.signum() * (size / 2.0 - radii) + spoke * radii
    };
    EditorShape { points: (0..SIDES).map(corner).collect(), is_closed: true }
}
