//! Clearway's own platformer JSON: lists of segments, with y up.

use serde_json::Value;

use super::LevelOptions;
use super::fields::{JsonFields, as_number, within};
use crate::io::import::text::quote;
use crate::values::error::{Error, Result};
use crate::worlds::platformer::level::{LARGEST, Level, Material};

pub const KEYS: [(&str, Material); 4] = [
    ("surfaces", Material::Solid),
    ("one_way", Material::OneWay),
    ("hazards", Material::Hazard),
    ("ladders", Material::Ladder),
];

pub fn parse(document: &Value, options: &LevelOptions) -> Result<Level> {
    let mut level = Level::new();
    for (key, material) in KEYS {
        for (index, segment) in document.list(key)?.iter().enumerate() {
            level.add_segment(material, ends(segment).map_err(within(format_args!("{key}[{index}]")))?);
        }
    }
    let keys = document.as_object().into_iter().flat_map(|object| object.keys());
    for key in keys.filter(|key| KEYS.iter().all(|(known, _)| known != key)) {
        level.notes.push(format!(
            "{} was ignored; the keys read are surfaces, one_way, hazards and ladders.",
            quote(key)
        ));
    }
    if *options != LevelOptions::default() {
        level.notes.push("The file has no layers, so the options that name them were ignored.".into());
    }
    Ok(level)
}

fn ends(segment: &Value) -> Result<[[f64; 2]; 2]> {
    fn two(list: &Value) -> Result<&[Value; 2]> {
        let pair = list.as_array().and_then(|items| items.as_slice().try_into().ok());
        pair.ok_or_else(|| Error::invalid("a segment is two points, written [[x, y], [x, y]]"))
    }
    let coordinate = |value: &Value| match as_number(value)? {
        number if number.abs() <= LARGEST => Ok(number),
        number => Err(Error::invalid(format!("{number:e} is not within ±{LARGEST:e}"))),
    };
    let point = |point: &Value| two(point).and_then(|[x, y]| Ok([coordinate(x)?, coordinate(y)?]));
    two(segment).and_then(|[from, to]| Ok([point(from)?, point(to)?]))
}
