//! The IntGrid layers of an LDtk project (<https://ldtk.io/json/>), in pixels with y down.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use glam::{DVec2, UVec2};
use serde_json::Value;

use super::fields::{JsonFields, as_whole, within};
use super::layers::{Chooser, LevelOptions};
use super::read_linked;
use super::shapes::{EditorShape, Shapes};
use crate::io::import::text::quote;
use crate::values::error::{Error, Result};
use crate::worlds::platformer::{Level, Material};

pub fn parse(project: &Value, folder: &Path, options: &LevelOptions) -> Result<Level> {
    let definitions = project.required("defs")?.list("layers")?.iter();
    let definitions: Vec<&Value> = definitions
        .filter(|layer| layer.text("__type") == "IntGrid" || layer.text("type") == "IntGrid")
        .collect();
    let mut chooser = Chooser::new(options);
    let materials =
        chooser.layers(&definitions.iter().map(|it| vec![it.text("identifier")]).collect::<Vec<_>>())?;
    let mut palettes = HashMap::new();
    for (definition, material) in definitions.iter().zip(materials) {
        if let Some(material) = material {
            palettes.insert(definition.text("identifier"), Palette::new(definition, material, &mut chooser)?);
        }
    }
    let mut shapes = Shapes::new();
    for (level, origin) in choose_levels(project, options)? {
        let name = quote(level.text("identifier"));
        let contents = match level.field("layerInstances") {
            Some(_) => Cow::Borrowed(level),
            None => Cow::Owned(read_linked(folder, level.text("externalRelPath")).map_err(within(&name))?.0),
        };
        for layer in contents.list("layerInstances")? {
            let identifier = layer.text("__identifier");
            if let Some(palette) = palettes.get(identifier) {
                add_cells(layer, origin, palette, &mut shapes)
                    .map_err(within(format_args!("level {name}, layer {}", quote(identifier))))?;
            }
        }
    }
    Ok(shapes.finish(chooser.finish()?))
}

/// What a layer's values are made of.
struct Palette {
    usual: Material,
    special: HashMap<u32, Option<Material>>,
}

impl Palette {
    fn new(definition: &Value, usual: Material, chooser: &mut Chooser) -> Result<Self> {
        let mut special = HashMap::new();
        for (number, entry) in (1..).zip(definition.list("intGridValues")?) {
            let value = entry.field("value").map_or(Ok(number), as_whole)?;
            special
                .extend(chooser.item(&[entry.text("identifier"), &value.to_string()]).map(|it| (value, it)));
        }
        Ok(Self { usual, special })
    }
}

/// The levels to read, each with the position of its corner.
fn choose_levels<'a>(project: &'a Value, options: &LevelOptions) -> Result<Vec<(&'a Value, DVec2)>> {
    let mut levels = Vec::new();
    // Levels fit together only within one world and one depth, and only where the layout places them.
    let mut spaces = Vec::new();
    for (index, world) in [project].into_iter().chain(project.list("worlds")?).enumerate() {
        let is_placed = !world.text("worldLayout").starts_with("Linear");
        for level in world.list("levels")? {
            spaces.push((index, level.number("worldDepth")?, (!is_placed).then_some(levels.len())));
            levels.push((level, if is_placed { level.pair(["worldX", "worldY"])? } else { DVec2::ZERO }));
        }
    }
    let names =
        levels.iter().map(|(level, _)| quote(level.text("identifier"))).collect::<Vec<_>>().join(", ");
    match &options.level {
        Some(name) => {
            let found = levels.iter().find(|(level, _)| level.text("identifier").eq_ignore_ascii_case(name));
            let missing =
                || Error::invalid(format!("no level is called {}; the levels are {names}", quote(name)));
            found.map(|&level| vec![level]).ok_or_else(missing)
        }
        None if spaces.iter().all(|space| *space == spaces[0]) => Ok(levels),
        None => Err(Error::invalid(format!("the levels do not form one map; give --level, from {names}"))),
    }
}

fn add_cells(layer: &Value, origin: DVec2, palette: &Palette, shapes: &mut Shapes) -> Result<()> {
    let (columns, rows, side) = (layer.whole("__cWid")?, layer.whole("__cHei")?, layer.whole("__gridSize")?);
    let origin = origin + layer.pair(["__pxTotalOffsetX", "__pxTotalOffsetY"])?;
    let cells = layer.list("intGridCsv")?;
    if cells.len() as u64 != u64::from(columns) * u64::from(rows) {
        return Err(Error::invalid(format!(
            "intGridCsv has {} values for {columns}×{rows} cells",
            cells.len()
        )));
    }
    for (index, value) in (0..).zip(cells) {
        let value = as_whole(value)?;
        let material = palette.special.get(&value).copied().unwrap_or(Some(palette.usual));
        if let Some(material) = material.filter(|_| value != 0) {
            let cell = UVec2::new(index % columns, index / columns).as_dvec2();
            let [low, high] = [cell, cell + 1.0].map(|corner| origin + corner * f64::from(side));
            shapes.add(material, &EditorShape::rectangle(low, high))?;
        }
    }
    Ok(())
}
