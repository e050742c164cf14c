//! Orthogonal Tiled maps (<https://doc.mapeditor.org/en/stable/reference/json-map-format/>),
//! in pixels with y down.

pub mod areas;
mod cells;
mod layer_tree;
mod objects;
mod templates;
mod tileset;
pub mod xml;

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

use glam::{DVec2, UVec2};
use serde_json::Value;

use self::layer_tree::Layer;
use self::templates::Templates;
use self::tileset::{Tile, Tilesets};
use super::fields::{JsonFields, within};
use super::layers::{Chooser, Labels, LayerRole, Viewpoint};
use super::options::LevelOptions;
use super::shapes::{EditorMap, EditorShape, MAX_CELLS, Shapes};
use crate::base::geom::bounds;
use crate::values::error::{Error, Result};
use crate::worlds::platformer::Material;

/// The name that chooses every shape drawn in Tiled's collision editor.
const TILE_SHAPES: &str = "tile-shapes";

type LabelledShape = (Labels, EditorShape);

struct TiledReader<'a> {
    grid: DVec2,
    tilesets: Tilesets,
    templates: Templates<'a>,
    chooser: Chooser<'a>,
    shapes: Shapes,
    cells_left: usize,
    /// The box round every tile and object so far.
    filled: Option<[DVec2; 2]>,
}

pub fn parse(map: &Value, folder: &Path, options: &LevelOptions, viewpoint: Viewpoint) -> Result<EditorMap> {
    let layers = layer_tree::flatten(map)?;
    let grid = UVec2::new(map.whole("tilewidth")?, map.whole("tileheight")?);
    if grid.min_element() == 0 {
        return Err(Error::invalid("the map's tilewidth and tileheight must be above 0"));
    }
    let mut reader = TiledReader {
        grid: grid.as_dvec2(),
        tilesets: Tilesets::new(map.list("tilesets")?, PathBuf::from(folder))?,
        templates: Templates::new(folder),
        chooser: Chooser::new(options, viewpoint),
        shapes: Shapes::new(),
        cells_left: MAX_CELLS,
        filled: None,
    };
    let roles =
        reader.chooser.layers(&layers.iter().map(|layer| layer.labels.clone()).collect::<Vec<_>>(), true)?;
    let mut chosen: Vec<_> =
        layers.iter().zip(roles).filter(|&(_, role)| role != LayerRole::Ignored).collect();
    // Decoration must not use up the limit on cells.
    chosen.sort_by_key(|&(_, role)| role == LayerRole::Searched);
    for (layer, role) in chosen {
        let added =
            if layer.has_tiles() { reader.add_tiles(layer, role) } else { reader.add_objects(layer, role) };
        added.map_err(within(layer.title()))?;
    }
    let size = map.pair(["width", "height"])? * reader.grid;
    let is_infinite = map.is_set("infinite") || map.text("infinite") == "1" || size.min_element() <= 0.0;
    Ok(EditorMap {
        level: reader.shapes.finish(reader.chooser.finish()?),
        extents: if is_infinite { reader.filled } else { Some([DVec2::ZERO, size]) }.into_iter().collect(),
        tile_sides: grid.to_array().into(),
    })
}

impl TiledReader<'_> {
    fn fill(&mut self, points: impl IntoIterator<Item = DVec2>) {
        self.filled = Some(bounds(self.filled.into_iter().flatten().chain(points)));
    }

    /// The cells of a chunk that hold a tile, each with the tile's id.
    fn read_chunk(
        &mut self,
        layer: &Layer,
        chunk: &Value,
    ) -> Result<impl Iterator<Item = (DVec2, u32)> + use<>> {
        let (columns, rows) = (chunk.whole("width")?, chunk.whole("height")?);
        let count = (columns as usize).saturating_mul(rows as usize);
        self.cells_left = self.cells_left.checked_sub(count).ok_or_else(|| {
            Error::invalid(format!("the layers read have more than the limit of {MAX_CELLS} cells"))
        })?;
        let (first, ids) = (chunk.pair(["x", "y"])?, cells::read(layer.contents, chunk, count)?);
        let cell = move |(index, id): (u32, u32)| {
            (first + UVec2::new(index % columns, index / columns).as_dvec2(), id)
        };
        Ok((0..).zip(ids).filter(|&(_, id)| id != 0).map(cell))
    }

    fn add_tiles(&mut self, layer: &Layer, role: LayerRole) -> Result<()> {
        let whole = std::slice::from_ref(layer.contents);
        let chunks =
            if layer.contents.field("chunks").is_some() { layer.contents.list("chunks")? } else { whole };
        // By id, each tile's shapes in a cell at the origin.
        let mut known: HashMap<u32, Vec<(Material, EditorShape)>> = HashMap::new();
        for chunk in chunks {
            let cells = self.read_chunk(layer, chunk);
            for (cell, id) in self.chooser.forgive(cells, role)?.into_iter().flatten() {
                if let Entry::Vacant(entry) = known.entry(id) {
                    let shapes = (self.tilesets.tile(id))
                        .and_then(|tile| shapes_of(&tile, role, |point| tile.in_cell(point, self.grid)));
                    entry.insert(self.classify(shapes, role)?);
                }
                let corner = layer.offset + cell * self.grid;
                self.fill([corner, corner + self.grid]);
                for (material, shape) in &known[&id] {
                    self.shapes.add(*material, &shape.moved(|point| point + corner))?;
                }
            }
        }
        Ok(())
    }

    fn add_objects(&mut self, layer: &Layer, role: LayerRole) -> Result<()> {
        layer.contents.list("objects")?.iter().try_for_each(|object| {
            let id = object.number("id")?;
            self.add_object(object, layer.offset, role).map_err(within(format_args!("object {id}")))
        })
    }

    fn add_object(&mut self, instance: &Value, offset: DVec2, role: LayerRole) -> Result<()> {
        let shapes = self.shapes_of_object(instance, role);
        for (material, shape) in self.classify(shapes, role)? {
            let shape = shape.moved(|point| point + offset);
            self.shapes.add(material, &shape)?;
            self.fill(shape.points);
        }
        Ok(())
    }

    fn shapes_of_object(&mut self, instance: &Value, role: LayerRole) -> Result<Vec<LabelledShape>> {
        let (object, own_tilesets) = self.templates.complete(instance)?;
        let mut shapes = if object.field("gid").is_some() {
            let mut tile = own_tilesets.as_deref().unwrap_or(&self.tilesets).tile(object.whole("gid")?)?;
            // A template's ids count in its own tilesets, so they say nothing about the map's.
            tile.global_id = tile.global_id.filter(|_| own_tilesets.is_none());
            let (size, place) = (object.pair(["width", "height"])?, objects::placement(&object)?);
            shapes_of(&tile, role, |point| place(tile.in_object(point, size)))?
        } else {
            objects::shape(&object)?.map(|shape| (Labels::default(), shape)).into_iter().collect()
        };
        for (labels, _) in &mut shapes {
            labels.names.splice(..0, objects::names(&object));
        }
        Ok(shapes)
    }

    /// The shapes that are read, each with what it is made of.
    fn classify(
        &mut self,
        shapes: Result<Vec<LabelledShape>>,
        role: LayerRole,
    ) -> Result<Vec<(Material, EditorShape)>> {
        let shapes = self.chooser.forgive(shapes, role)?.into_iter().flatten();
        Ok(shapes
            .filter_map(|(labels, shape)| Some((self.chooser.item(&labels, role, !shape.is_closed)?, shape)))
            .collect())
    }
}

/// A tile's collision shapes, or else its whole rectangle.
fn shapes_of(tile: &Tile, role: LayerRole, place: impl Fn(DVec2) -> DVec2) -> Result<Vec<LabelledShape>> {
    let mut shapes = Vec::new();
    // A ladder is climbed up the middle of its tiles, whatever they collide with.
    for object in tile.objects()?.iter().filter(|_| role != LayerRole::MadeOf(Material::Ladder)) {
        let mut labels = tile.labels();
        labels.names.splice(..0, objects::names(object));
        labels.tags.push(TILE_SHAPES.into());
        shapes.extend(objects::shape(object)?.map(|shape| (labels, shape.moved(&place))));
    }
    if shapes.is_empty() {
        shapes.push((tile.labels(), EditorShape::rectangle(DVec2::ZERO, tile.size).moved(&place)));
    }
    Ok(shapes)
}
