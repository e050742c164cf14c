//! A map's tile and object layers, taken out of their groups.

use glam::DVec2;
use serde_json::Value;

use super::objects;
use crate::io::import::level::fields::JsonFields;
use crate::io::import::level::layers::Labels;
use crate::io::import::text::quote;
use crate::values::error::{Error, Result};

pub struct Layer<'a> {
    pub contents: &'a Value,
    /// Its own name and then those of its groups, with their classes as tags.
    pub labels: Labels,
    pub offset: DVec2,
}

impl Layer<'_> {
    pub fn has_tiles(&self) -> bool {
        self.contents.text("type") == "tilelayer"
    }

    /// For a message.
    pub fn title(&self) -> String {
        format!("layer {}", quote(self.contents.text("name")))
    }
}

pub fn flatten(map: &Value) -> Result<Vec<Layer<'_>>> {
    if !matches!(map.text("orientation"), "" | "orthogonal") {
        return Err(Error::invalid(format!(
            "the map is {}, and only orthogonal maps are read",
            quote(map.text("orientation"))
        )));
    }
    let mut layers = Vec::new();
    gather(&Layer { contents: map, labels: Labels::default(), offset: DVec2::ZERO }, &mut layers)?;
    Ok(layers)
}

fn gather<'a>(group: &Layer<'a>, layers: &mut Vec<Layer<'a>>) -> Result<()> {
    for contents in group.contents.list("layers")? {
        let mut labels = group.labels.clone();
        labels.names.insert(0, contents.text("name").into());
        labels.tags.splice(
            ..0,
            [contents.text("class")].into_iter().chain(objects::flags(contents)).map(String::from),
        );
        let layer = Layer { contents, labels, offset: group.offset + contents.pair(["offsetx", "offsety"])? };
        match contents.text("type") {
            "group" => gather(&layer, layers)?,
            "tilelayer" | "objectgroup" => layers.push(layer),
            _ => {}
        }
    }
    Ok(())
}
