//! Edits as JSON. `docs/cli.md` gives the keys.

use std::path::Path;

use serde_json::Value;

use super::file;
use super::json::{self, id, list, numbers, point, points};
use super::text::{self, quote};
use crate::values::edit::Edit;
use crate::values::error::{Error, Result};
use crate::values::filter::Filter;
use crate::values::link::Link;
use crate::values::obstacle::Obstacle;

/// Adds to an edit what the whole object has under one key.
type KeyReader = fn(Edit, &Value) -> Result<Edit>;

/// In the order in which they apply.
const KEYS: [(&str, KeyReader); 5] = [
    ("remove", removals),
    ("obstacles", obstacles),
    ("zones", zones),
    ("links", links),
    ("weights", weights),
];
const SHAPE_KEYS: [&str; 6] = ["box", "cylinder", "polygon", "at", "degrees", "height"];

impl Edit {
    /// Reads an edit from JSON. What it removes goes first, and a key that it does not know is an error.
    ///
    /// ```
    /// use clearway::{Edit, Obstacle};
    ///
    /// let json = r#"{"obstacles": [{"id": "silo", "cylinder": 1.2, "at": [7, 0, 2], "height": 6}], "remove": ["fence"]}"#;
    /// let silo = Obstacle::cylinder(1.2, 6.0).at([7.0, 0.0, 2.0]);
    /// assert_eq!(Edit::from_json(json)?, Edit::new().remove("fence").obstacle("silo", silo));
    /// # Ok::<(), clearway::Error>(())
    /// ```
    pub fn from_json(json: &str) -> Result<Self> {
        from_value(&json::parse(json)?)
    }

    /// As [`Self::from_json`], for a file.
    pub fn import(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        text::decode(&file::read(path)?)
            .and_then(|json| Self::from_json(&json))
            .map_err(|error| error.in_file(path))
    }
}

pub(super) fn from_value(object: &Value) -> Result<Edit> {
    refuse_other_keys(object, &KEYS.map(|(key, _)| key))?;
    KEYS.iter().try_fold(Edit::new(), |edit, (_, read)| read(edit, object))
}

/// To ignore a `position` or a `rotation` would put a wall in the wrong place.
fn refuse_other_keys(object: &Value, known: &[&str]) -> Result<()> {
    json::check_keys(object, known)?;
    let mut keys = object.as_object().into_iter().flat_map(|fields| fields.keys());
    keys.find(|key| !known.contains(&key.as_str()) && !json::is_comment(key)).map_or(Ok(()), |key| {
        Err(Error::invalid(format!(
            "the key {} is none of {known:?}; start your own keys with _",
            quote(key)
        )))
    })
}

fn removals(edit: Edit, object: &Value) -> Result<Edit> {
    Ok(optional(object, "remove", "a list of ids", ids)?.into_iter().flatten().fold(edit, Edit::remove))
}

fn zones(edit: Edit, object: &Value) -> Result<Edit> {
    let read = |item: &Value| {
        let (shape, kind) = (shape(item, &["id", "kind"])?, optional(item, "kind", "a name", name)?);
        Ok((
            id(&item["id"])?,
            kind.ok_or_else(|| Error::invalid("a \"kind\" is needed, for weights to name"))?,
            shape,
        ))
    };
    Ok(list(object, "zone", read)?
        .into_iter()
        .flatten()
        .fold(edit, |edit, (id, kind, shape)| edit.zone(id, kind, shape)))
}

fn links(edit: Edit, object: &Value) -> Result<Edit> {
    let read = |item: &Value| {
        refuse_other_keys(item, &["id", "kind", "from", "to", "one_way", "cost", "radius"])?;
        let [from, to] = ["from", "to"].map(|key| {
            optional(item, key, "a point of 2 or 3 numbers", point)?
                .ok_or_else(|| Error::invalid(format!("{key:?} is needed")))
        });
        let [cost, radius] = ["cost", "radius"].map(|key| optional(item, key, "a number", Value::as_f64));
        let link = Link::new(from?, to?)
            .one_way(optional(item, "one_way", "true or false", Value::as_bool)?.unwrap_or(false));
        let link = optional(item, "kind", "a name", name)?.into_iter().fold(link, Link::kind);
        Ok((
            id(&item["id"])?,
            radius?.into_iter().fold(cost?.into_iter().fold(link, Link::cost), Link::radius),
        ))
    };
    Ok(list(object, "link", read)?.into_iter().flatten().fold(edit, |edit, (id, link)| edit.link(id, link)))
}

fn weights(edit: Edit, object: &Value) -> Result<Edit> {
    Ok(weights_in(object)?.into_iter().fold(edit, |edit, (kind, weight)| edit.weight(kind, weight)))
}

fn weights_in(object: &Value) -> Result<Vec<(String, f64)>> {
    let read = |weights: &Value| {
        let entries = weights
            .as_object()?
            .iter()
            .filter(|(kind, weight)| weight.is_number() || !json::is_comment(kind));
        entries.map(|(kind, weight)| Some((kind.clone(), weight.as_f64()?))).collect()
    };
    Ok(optional(object, "weights", "an object of numbers, like {\"mud\": 5}", read)?.unwrap_or_default())
}

/// The filter that a query's line gives with its other keys.
pub(super) fn filter_in(line: &Value) -> Result<Filter> {
    let filter = weights_in(line)?
        .into_iter()
        .fold(Filter::new(), |filter, (kind, weight)| filter.weight(kind, weight));
    let filter = optional(line, "close", "a list of kinds and ids", ids)?
        .into_iter()
        .flatten()
        .fold(filter, Filter::close);
    Ok(optional(line, "agent_height", "a number above 0", positive)?
        .into_iter()
        .fold(filter, Filter::agent_height))
}

fn name(value: &Value) -> Option<String> {
    id(value).ok()
}

fn ids(value: &Value) -> Option<Vec<String>> {
    value.as_array()?.iter().map(name).collect()
}

fn obstacles(edit: Edit, object: &Value) -> Result<Edit> {
    let read = |item: &Value| shape(item, &["id"]).and_then(|shape| Ok((id(&item["id"])?, shape)));
    let listed = list(object, "obstacle", read)?.into_iter().flatten();
    Ok(listed.fold(edit, |edit, (id, obstacle)| edit.obstacle(id, obstacle)))
}

/// The placed shape of an item that may have some other keys too.
fn shape(item: &Value, other_keys: &[&str]) -> Result<Obstacle> {
    refuse_other_keys(item, &[other_keys, &SHAPE_KEYS].concat())?;
    let height = optional(item, "height", "a number above 0", positive)?.unwrap_or(f64::INFINITY);
    let sides =
        |sides: &Value| numbers(sides).filter(|sides: &[f64; 2]| sides.iter().all(|&side| side > 0.0));
    let sides = optional(item, "box", "its two sides in plan, each above 0", sides)?;
    let radius = optional(item, "cylinder", "its radius, above 0", positive)?;
    let shape = match (sides, radius, &item["polygon"]) {
        (Some(sides), None, Value::Null) => Obstacle::cuboid(sides, height),
        (None, Some(radius), Value::Null) => Obstacle::cylinder(radius, height),
        (None, None, outline) if !outline.is_null() => Obstacle::prism(
            &Vec::from_iter(points(outline, "\"polygon\"")?.into_iter().map(Into::into)),
            height,
        ),
        _ => return Err(Error::invalid("it needs just one of \"box\", \"cylinder\" and \"polygon\"")),
    };
    let degrees = optional(item, "degrees", "a number", Value::as_f64)?.unwrap_or(0.0);
    let at = optional(item, "at", "a point of 2 or 3 numbers", point)?;
    Ok(at.into_iter().fold(shape.turned(degrees.to_radians()), Obstacle::at))
}

/// The value under a key, unless it is missing or null.
fn optional<T>(
    item: &Value,
    key: &str,
    wanted: &str,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<Option<T>> {
    let wrong =
        |value: &Value| Error::invalid(format!("{key:?} must be {wanted}, not {}", json::show(value)));
    Some(&item[key])
        .filter(|value| !value.is_null())
        .map(|value| read(value).ok_or_else(|| wrong(value)))
        .transpose()
}

fn positive(value: &Value) -> Option<f64> {
    value.as_f64().filter(|&number| number > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_is_placed_as_the_builder_places_it() {
        let json = r#"{"_by": "me", "obstacles": [
            {"id": "crate", "box": [2, 1], "degrees": 90, "at": [4, 0, 9], "height": 1.5},
            {"id": 7.0, "cylinder": 1.2, "at": [7, 2], "height": null, "comment": "a silo"},
            {"id": "yard", "polygon": [[0, 0], [6, 0], [6, 4], [3, 1]]}], "remove": [7, "fence"]}"#;
        let expected = Edit::new()
            .remove("7")
            .remove("fence")
            .obstacle(
                "crate",
                Obstacle::cuboid([2.0, 1.0], 1.5).at([4.0, 0.0, 9.0]).turned(90_f64.to_radians()),
            )
            .obstacle("7", Obstacle::cylinder(1.2, f64::INFINITY).at([7.0, 2.0]))
            .obstacle(
                "yard",
                Obstacle::prism(&[[0.0, 0.0], [6.0, 0.0], [6.0, 4.0], [3.0, 1.0]], f64::INFINITY),
            );
        assert_eq!(Edit::from_json(json).unwrap(), expected);
        assert_eq!(Edit::from_json("{}").unwrap(), Edit::new());
    }

    #[test]
    fn zones_links_and_weights_are_read() {
        let json = r#"{"zones": [{"id": "bog", "kind": "mud", "cylinder": 2}], "weights": {"mud": 5, "_why": "rain"}, "links": [
            {"id": "up", "kind": "ladder", "from": [1, 0, 1], "to": [1, 3, 1], "one_way": true, "cost": 0, "radius": 0.5},
            {"id": 2, "from": [1, 1], "to": [2, 2]}]}"#;
        let up =
            Link::new([1.0, 0.0, 1.0], [1.0, 3.0, 1.0]).kind("ladder").one_way(true).cost(0.0).radius(0.5);
        let expected =
            Edit::new().zone("bog", "mud", Obstacle::cylinder(2.0, f64::INFINITY)).weight("mud", 5.0);
        assert_eq!(
            Edit::from_json(json).unwrap(),
            expected.link("up", up).link("2", Link::new([1.0, 1.0], [2.0, 2.0]))
        );
    }

    #[test]
    fn a_mistake_is_named() {
        let item = |keys: &str| format!(r#"{{"obstacles": [{{"id": "a", {keys}}}]}}"#);
        for (json, cause) in [
            ("{".into(), "not valid JSON"),
            ("[]".into(), "expected an object"),
            (r#"{"obstacle": []}"#.into(), r#"spelled "obstacles""#),
            (r#"{"remove": [], "remove": []}"#.into(), "repeated"),
            (r#"{"remove": "a"}"#.into(), "a list of ids"),
            (r#"{"obstacles": [{"box": [1, 1]}]}"#.into(), r#"obstacle number 1: an "id""#),
            (item(r#""box": [1, 1], "position": [1, 2]"#), r#"obstacle "a": the key "position""#),
            (r#"{"zones": [{"id": "a", "box": [1, 1]}]}"#.into(), r#"zone "a": a "kind""#),
            (r#"{"links": [{"id": "a", "from": [1, 1]}]}"#.into(), r#"link "a": "to" is needed"#),
            (r#"{"links": [{"id": "a", "oneWay": true}]}"#.into(), r#"spelled "one_way""#),
            (r#"{"weights": {"mud": "5"}}"#.into(), "an object of numbers"),
            (item(r#""box": [1, 1], "cylinder": 1"#), "just one of"),
            (item(r#""at": [1, 1]"#), "just one of"),
            (item(r#""box": [1, 1, 1]"#), "two sides"),
            (item(r#""box": [1, -1]"#), "above 0"),
            (item(r#""cylinder": 1, "height": "2""#), r#""height" must be a number"#),
            (item(r#""cylinder": 1, "at": [1]"#), "2 or 3 numbers"),
            (item(r#""polygon": [[0, 0, 0]]"#), "each two numbers"),
        ] {
            let message = Edit::from_json(&json).unwrap_err().to_string();
            assert!(message.contains(cause), "{json}: {message}");
        }
    }
}
