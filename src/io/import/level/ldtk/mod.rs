//! The grids, entities and tiles of an LDtk project (<https://ldtk.io/json/>), in pixels with y down.

mod levels;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use glam::{DVec2, UVec2};
use serde_json::Value;

use super::fields::{JsonFields, as_number, as_whole, within};
use super::layers::{Chooser, Labels, LayerRole, Viewpoint};
use super::options::LevelOptions;
use super::read_linked;
use super::shapes::{EditorMap, EditorShape, Shapes};
use crate::io::import::text::quote;
use crate::values::error::{Error, Result};
use crate::worlds::platformer::Material;

struct LdtkReader<'a> {
    /// The IntGrid layers that are read or searched, by name.
    palettes: HashMap<&'a str, Palette>,
    /// By tileset and tile.
    tile_tags: HashMap<[u32; 2], Vec<String>>,
    /// The layers of entities and tiles, which are only ever searched.
    other_layers: BTreeSet<&'a str>,
    chooser: Chooser<'a>,
    shapes: Shapes,
    tile_sides: Vec<u32>,
}

pub fn parse(
    project: &Value,
    folder: &Path,
    options: &LevelOptions,
    viewpoint: Viewpoint,
) -> Result<EditorMap> {
    let (mut reader, mut notes) =
        (LdtkReader::new(project.required("defs")?, options, viewpoint)?, Vec::new());
    let mut extents = Vec::new();
    for (level, origin) in levels::choose(project, options, &mut notes)? {
        let name = quote(level.text("identifier"));
        let contents = match level.field("layerInstances") {
            Some(_) => Cow::Borrowed(level),
            None => Cow::Owned(read_linked(folder, level.text("externalRelPath")).map_err(within(&name))?.0),
        };
        for layer in contents.list("layerInstances")? {
            reader
                .add_layer(layer, origin)
                .map_err(within(format_args!("level {name}, layer {}", quote(layer.text("__identifier")))))?;
        }
        extents.push([origin, origin + level.pair(["pxWid", "pxHei"])?]);
    }
    notes.extend(reader.chooser.finish()?);
    Ok(EditorMap { level: reader.shapes.finish(notes), extents, tile_sides: reader.tile_sides })
}

/// What a layer's values are made of.
struct Palette {
    role: LayerRole,
    listed: HashMap<u32, Option<Material>>,
}

impl Palette {
    fn new(definition: &Value, role: LayerRole, chooser: &mut Chooser) -> Result<Self> {
        let (groups, mut listed) = (definition.list("intGridValuesGroups")?, HashMap::new());
        for (number, entry) in (1..).zip(definition.list("intGridValues")?) {
            let value = entry.field("value").map_or(Ok(number), as_whole)?;
            let group = groups.iter().find(|group| group["uid"] == entry["groupUid"]);
            let labels = Labels {
                names: vec![entry.text("identifier").into()],
                ids: vec![(String::new(), value)],
                tags: group.map(|group| group.text("identifier").into()).into_iter().collect(),
            };
            listed.insert(value, chooser.item(&labels, role, false));
        }
        Ok(Self { role, listed })
    }

    fn is_blank(&self) -> bool {
        self.role == LayerRole::Searched && self.listed.values().all(Option::is_none)
    }

    fn material(&self, value: u32) -> Option<Material> {
        let usual = if let LayerRole::MadeOf(material) = self.role { Some(material) } else { None };
        self.listed.get(&value).copied().unwrap_or(usual).filter(|_| value != 0)
    }
}

fn vector(list: &Value) -> Result<DVec2> {
    Ok(DVec2::new(as_number(&list[0])?, as_number(&list[1])?))
}

fn tile_tags(definitions: &Value) -> Result<HashMap<[u32; 2], Vec<String>>> {
    let mut tags: HashMap<_, Vec<String>> = HashMap::new();
    for tileset in definitions.list("tilesets")? {
        for tag in tileset.list("enumTags")? {
            for tile in tag.list("tileIds")? {
                tags.entry([tileset.whole("uid")?, as_whole(tile)?])
                    .or_default()
                    .push(tag.text("enumValueId").into());
            }
        }
    }
    Ok(tags)
}

impl<'a> LdtkReader<'a> {
    fn new(definitions: &'a Value, options: &'a LevelOptions, viewpoint: Viewpoint) -> Result<Self> {
        let is_grid = |layer: &&Value| layer.text("__type") == "IntGrid" || layer.text("type") == "IntGrid";
        let (grids, others): (Vec<&Value>, Vec<&Value>) =
            definitions.list("layers")?.iter().partition(is_grid);
        let labels =
            |layer: &&Value| Labels { names: vec![layer.text("identifier").into()], ..Labels::default() };
        let (mut chooser, mut palettes) = (Chooser::new(options, viewpoint), HashMap::new());
        let roles = chooser.layers(&grids.iter().map(labels).collect::<Vec<_>>(), false)?;
        for (grid, role) in grids.iter().zip(roles).filter(|&(_, role)| role != LayerRole::Ignored) {
            palettes.insert(grid.text("identifier"), Palette::new(grid, role, &mut chooser)?);
        }
        Ok(Self {
            palettes,
            tile_tags: chooser.forgive(tile_tags(definitions), LayerRole::Searched)?.unwrap_or_default(),
            other_layers: others.iter().map(|layer| layer.text("identifier")).collect(),
            chooser,
            shapes: Shapes::new(),
            tile_sides: Vec::new(),
        })
    }

    fn add_layer(&mut self, layer: &Value, origin: DVec2) -> Result<()> {
        let (name, origin) =
            (layer.text("__identifier"), origin + layer.pair(["__pxTotalOffsetX", "__pxTotalOffsetY"])?);
        if let Some(palette) = self.palettes.get(name).filter(|palette| !palette.is_blank()) {
            self.tile_sides.push(layer.whole("__gridSize")?);
            return add_cells(layer, origin, palette, &mut self.shapes);
        }
        let items = if self.other_layers.contains(name) { self.items(layer) } else { Ok(Vec::new()) };
        for (mut labels, [corner, size]) in
            self.chooser.forgive(items, LayerRole::Searched)?.unwrap_or_default()
        {
            labels.tags.push(name.into());
            if let Some(material) = self.chooser.item(&labels, LayerRole::Searched, false) {
                self.tile_sides.push(layer.whole("__gridSize")?);
                self.shapes
                    .add(material, &EditorShape::rectangle(origin + corner, origin + corner + size))?;
            }
        }
        Ok(())
    }

    /// A layer's entities and tiles, each with its top left corner and its size.
    fn items(&self, layer: &Value) -> Result<Vec<(Labels, [DVec2; 2])>> {
        let entity = |entity: &Value| {
            let tags = entity.list("__tags")?.iter().filter_map(Value::as_str);
            let tags = [entity.text("__identifier")].into_iter().chain(tags).map(String::from).collect();
            let size = entity.pair(["width", "height"])?;
            Ok((
                Labels { tags, ..Labels::default() },
                [vector(&entity["px"])? - vector(&entity["__pivot"])? * size, size],
            ))
        };
        let tile = |tile: &Value| {
            let tags = self
                .tile_tags
                .get(&[layer.whole("__tilesetDefUid")?, tile.whole("t")?])
                .cloned()
                .unwrap_or_default();
            Ok((
                Labels { tags, ..Labels::default() },
                [vector(&tile["px"])?, DVec2::splat(layer.number("__gridSize")?)],
            ))
        };
        let tiles = layer.list("gridTiles")?.iter().chain(layer.list("autoLayerTiles")?);
        layer.list("entityInstances")?.iter().map(entity).chain(tiles.map(tile)).collect()
    }
}

fn add_cells(layer: &Value, origin: DVec2, palette: &Palette, shapes: &mut Shapes) -> Result<()> {
    let (columns, rows, side) = (layer.whole("__cWid")?, layer.whole("__cHei")?, layer.whole("__gridSize")?);
    let cells = layer.list("intGridCsv")?;
    if cells.len() as u64 != u64::from(columns) * u64::from(rows) {
        return Err(Error::invalid(format!(
            "intGridCsv has {} values for {columns}×{rows} cells",
            cells.len()
        )));
    }
    for (index, value) in (0..).zip(cells) {
        if let Some(material) = palette.material(as_whole(value)?) {
            let cell = UVec2::new(index % columns, index / columns).as_dvec2();
            let [low, high] = [cell, cell + 1.0].map(|corner| origin + corner * f64::from(side));
            shapes.add(material, &EditorShape::rectangle(low, high))?;
        }
    }
    Ok(())
}
