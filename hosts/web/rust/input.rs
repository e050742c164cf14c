//! Points, queries and filters from JavaScript values, which may be anything.

use clearway::{Facing, Filter, Point, Query, Route};
use js_sys::{Array, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};

use crate::failure::{Failure, Outcome};

fn wrong(name: &str, wanted: &str) -> Failure {
    Failure::invalid(format!("`{name}` must be {wanted}"))
}

fn property(value: &JsValue, key: &str) -> JsValue {
    value.is_object().then(|| Reflect::get(value, &key.into()).ok()).flatten().unwrap_or_default()
}

/// From an array, a typed array, or an object with `x`, `y` and perhaps `z`.
pub fn point(value: &JsValue, name: &str) -> Outcome<Point> {
    let components = match property(value, "length").as_f64() {
        Some(2.0 | 3.0) => [0, 1, 2].map(|index| Reflect::get_u32(value, index).unwrap_or_default()),
        _ => ["x", "y", "z"].map(|key| property(value, key)),
    };
    match components.each_ref().map(JsValue::as_f64) {
        [Some(x), Some(y), Some(z)] => Ok([x, y, z].into()),
        [Some(x), Some(y), None] if components[2].is_undefined() => Ok([x, y].into()),
        _ => Err(wrong(name, "a point of 2 or 3 numbers")),
    }
}

pub fn number(value: &JsValue, name: &str) -> Outcome<f64> {
    value.as_f64().ok_or_else(|| wrong(name, "a number"))
}

#[cfg(feature = "full")]
pub fn whole(value: &JsValue, name: &str, most: u32) -> Outcome<u32> {
    let fits = |number: &f64| number.fract() == 0.0 && (0.0..=most.into()).contains(number);
    let number = value.as_f64().filter(fits);
    number.map(|number| number as u32).ok_or_else(|| wrong(name, &format!("a whole number from 0 to {most}")))
}

pub fn switch(value: &JsValue, name: &str) -> Outcome<bool> {
    value.as_bool().ok_or_else(|| wrong(name, "true or false"))
}

fn text(value: &JsValue, name: &str) -> Outcome<String> {
    value.as_string().ok_or_else(|| wrong(name, "a list of names"))
}

pub fn items<T>(value: &JsValue, name: &str, read: impl Fn(&JsValue, &str) -> Outcome<T>) -> Outcome<Vec<T>> {
    let items: &Array = value.dyn_ref().ok_or_else(|| wrong(name, "a list"))?;
    items.iter().map(|item| read(&item, name)).collect()
}

fn one_of<T: Copy>(value: &JsValue, name: &str, table: &[(&str, T)]) -> Outcome<T> {
    let given = value.as_string().unwrap_or_default();
    let choice = table.iter().find(|(word, _)| *word == given).map(|&(_, choice)| choice);
    choice.ok_or_else(|| wrong(name, &format!("one of {:?}", Vec::from_iter(table.iter().map(|row| row.0)))))
}

/// The keys of an object, which may be left out, that have values.
pub fn entries(object: &JsValue, name: &str) -> Outcome<Vec<(String, JsValue)>> {
    if object.is_undefined() {
        return Ok(Vec::new());
    }
    if object.is_instance_of::<js_sys::Map>() {
        return entries(&Object::from_entries(object).unwrap_or_default(), name);
    }
    let object = Object::try_from(object).ok_or_else(|| wrong(name, "an object"))?;
    let keys = Object::keys(object).into_iter().filter_map(|key| key.as_string());
    let entries = keys.map(|key| (property(object, &key), key)).map(|(value, key)| (key, value));
    Ok(entries.filter(|(_, value)| !value.is_undefined()).collect())
}

/// To ignore a misspelled `radius` would send an agent through gaps that it does not fit.
pub fn unknown_key(what: &str, key: &str) -> Failure {
    Failure::invalid(format!("{what} has no option named {key:?}"))
}

pub fn query(options: &JsValue) -> Outcome<Query> {
    const ROUTES: [(&str, Route); 4] = [
        ("short", Route::Short),
        ("exact", Route::Exact),
        ("centre", Route::Centre),
        ("direct", Route::Direct),
    ];
    const FACINGS: [(&str, Facing); 3] =
        [("floors", Facing::Floor), ("walls", Facing::Wall), ("ceilings", Facing::Ceiling)];
    entries(options, "query")?.iter().try_fold(Query::new(), |query, (key, value)| {
        Ok(match key.as_str() {
            "radius" => query.radius(number(value, key)?),
            "snap" => query.snap(number(value, key)?),
            "clearance" => query.preferred_clearance(number(value, key)?),
            "route" => query.route(one_of(value, key, &ROUTES)?),
            "partial" => query.partial(switch(value, key)?),
            "corners" => query.corners(switch(value, key)?),
            "corridor" => query.corridor(switch(value, key)?),
            "fewestHops" => query.fewest_hops(switch(value, key)?),
            "avoid" => items(value, key, |item, key| one_of(item, key, &FACINGS))?
                .into_iter()
                .fold(query, Query::avoid),
            _ => return Err(unknown_key("a query", key)),
        })
    })
}

pub fn filter(options: &JsValue) -> Outcome<Filter> {
    entries(options, "filter")?.iter().try_fold(Filter::new(), |filter, (key, value)| match key.as_str() {
        "weights" => (entries(value, key)?.iter())
            .try_fold(filter, |filter, (kind, weight)| Ok(filter.weight(kind, number(weight, kind)?))),
        "close" => Ok(items(value, key, text)?.into_iter().fold(filter, Filter::close)),
        "agentHeight" => Ok(filter.agent_height(number(value, key)?)),
        _ => Err(unknown_key("a filter", key)),
    })
}
