//! Object templates, and what an instance inherits from one.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use serde_json::Value;

use super::tileset::Tilesets;
use crate::io::import::level::fields::{JsonFields, within};
use crate::io::import::level::read_linked;
use crate::io::import::text::quote;
use crate::values::error::Result;

/// Each is one property under several keys, so an instance that has one of them inherits none.
const ALTERNATIVES: [&[&str]; 2] =
    [&["polygon", "polyline", "ellipse", "capsule", "point", "text"], &["type", "class"]];

pub struct Templates<'a> {
    folder: &'a Path,
    /// By the name of their file.
    loaded: HashMap<String, (Value, Rc<Tilesets>)>,
}

impl<'a> Templates<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, loaded: HashMap::new() }
    }

    /// An object with whatever it leaves out taken from its template. If that includes a tile, also the tile's tilesets.
    pub fn complete(&mut self, instance: &Value) -> Result<(Value, Option<Rc<Tilesets>>)> {
        if instance.field("template").is_none() {
            return Ok((instance.clone(), None));
        }
        let name = instance.text("template");
        if !self.loaded.contains_key(name) {
            let (document, folder) = read_linked(self.folder, name)?;
            let tilesets =
                Tilesets::new(document.field("tileset").map_or(&[], std::slice::from_ref), folder)?;
            let object = document.required("object").map_err(within(quote(name)))?.clone();
            self.loaded.insert(name.into(), (object, Rc::new(tilesets)));
        }
        let (template, tilesets) = &self.loaded[name];
        Ok((merge(template, instance), instance.field("gid").is_none().then(|| tilesets.clone())))
    }
}

fn merge(template: &Value, instance: &Value) -> Value {
    let mut object = instance.clone();
    let (Some(fields), Some(inherited)) = (object.as_object_mut(), template.as_object()) else {
        return object;
    };
    let has = |key: &&str| instance.field(key).is_some_and(|value| *value != false && *value != "");
    let is_replaced = |key: &str| ALTERNATIVES.iter().any(|keys| keys.contains(&key) && keys.iter().any(has));
    for (key, value) in inherited.iter().filter(|(key, _)| !is_replaced(key)) {
        match (fields.entry(key).or_insert_with(|| value.clone()), value) {
            (Value::Array(own), Value::Array(more)) if key == "properties" => {
                let is_new =
                    |property: &&Value| own.iter().all(|it| it.text("name") != property.text("name"));
                let new: Vec<Value> = more.iter().filter(is_new).cloned().collect();
                own.extend(new);
            }
            _ => {}
        }
    }
    object
}
