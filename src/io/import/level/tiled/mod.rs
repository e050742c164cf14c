//! Orthogonal Tiled maps (<https://doc.mapeditor.org/en/stable/reference/json-map-format/>),
//! in pixels with y down.

mod cells;
mod objects;
mod tileset;
pub mod xml;

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{DVec2, UVec2};
use serde_json::Value;

use self::tileset::{Tile, Tilesets};
use super::fields::{JsonFields, within};
use super::layers::{Chooser, LevelOptions};
use super::read_linked;
use super::shapes::{EditorShape, MAX_CELLS, Shapes};
use crate::io::import::text::quote;
use crate::values::error::{Error, Result};
use crate::worlds::platformer::{Level, Material};

struct Layer<'a> {
    contents: &'a Value,
    /// Its own name and then those of its groups.
    names: Vec<&'a str>,
    offset: DVec2,
}

struct TiledReader<'a> {
    folder: &'a Path,
    grid: DVec2,
    tilesets: Rc<Tilesets>,
    /// By the name of their file.
    templates: HashMap<String, Rc<(Value, Tilesets)>>,
    chooser: Chooser<'a>,
    shapes: Shapes,
    cells_left: usize,
}

pub fn parse(map: &Value, folder: &Path, options: &LevelOptions) -> Result<Level> {
    if !matches!(map.text("orientation"), "" | "orthogonal") {
        return Err(Error::invalid(format!(
            "the map is {}, and only orthogonal maps are read",
            quote(map.text("orientation"))
        )));
    }
    let mut layers = Vec::new();
    gather(&Layer { contents: map, names: Vec::new(), offset: DVec2::ZERO }, &mut layers)?;
    let grid = UVec2::new(map.whole("tilewidth")?, map.whole("tileheight")?).as_dvec2();
    if grid.min_element() == 0.0 {
        return Err(Error::invalid("the map's tilewidth and tileheight must be above 0"));
    }
    let mut reader = TiledReader {
        folder,
        grid,
        tilesets: Rc::new(Tilesets::new(map.list("tilesets")?, PathBuf::from(folder))?),
        templates: HashMap::new(),
        chooser: Chooser::new(options),
        shapes: Shapes::new(),
        cells_left: MAX_CELLS,
    };
    let materials =
        reader.chooser.layers(&layers.iter().map(|layer| layer.names.clone()).collect::<Vec<_>>())?;
    for (layer, material) in layers.iter().zip(materials) {
        if let Some(material) = material {
            reader
                .add_layer(layer, material)
                .map_err(within(format_args!("layer {}", quote(layer.names[0]))))?;
        }
    }
    Ok(reader.shapes.finish(reader.chooser.finish()?))
}

fn gather<'a>(group: &Layer<'a>, layers: &mut Vec<Layer<'a>>) -> Result<()> {
    for contents in group.contents.list("layers")? {
        let names = [contents.text("name")].into_iter().chain(group.names.iter().copied()).collect();
        let layer = Layer { contents, names, offset: group.offset + contents.pair(["offsetx", "offsety"])? };
        match contents.text("type") {
            "group" => gather(&layer, layers)?,
            "tilelayer" | "objectgroup" => layers.push(layer),
            _ => {}
        }
    }
    Ok(())
}

impl TiledReader<'_> {
    fn add_layer(&mut self, layer: &Layer, material: Material) -> Result<()> {
        if layer.contents.text("type") == "tilelayer" {
            return self.add_tiles(layer, material);
        }
        layer.contents.list("objects")?.iter().try_for_each(|object| {
            let id = object.number("id")?;
            self.add_object(object, layer.offset, material).map_err(within(format_args!("object {id}")))
        })
    }

    fn add_tiles(&mut self, layer: &Layer, material: Material) -> Result<()> {
        let whole = std::slice::from_ref(layer.contents);
        let chunks =
            if layer.contents.field("chunks").is_some() { layer.contents.list("chunks")? } else { whole };
        // By id, each tile's shapes in a cell at the origin.
        let mut known: HashMap<u32, Vec<(Material, EditorShape)>> = HashMap::new();
        for chunk in chunks {
            let (columns, rows) = (chunk.whole("width")?, chunk.whole("height")?);
            let count = (columns as usize).saturating_mul(rows as usize);
            self.cells_left = self.cells_left.checked_sub(count).ok_or_else(|| {
                Error::invalid(format!("the layers read have more than the limit of {MAX_CELLS} cells"))
            })?;
            let first = chunk.pair(["x", "y"])?;
            for (index, id) in
                (0..).zip(cells::read(layer.contents, chunk, count)?).filter(|&(_, id)| id != 0)
            {
                if let Entry::Vacant(entry) = known.entry(id) {
                    let tile = self.tilesets.tile(id)?;
                    let shapes = self.shapes_of(&tile, material, |point| tile.in_cell(point, self.grid));
                    entry.insert(classify(&mut self.chooser, shapes?, &[], material));
                }
                let corner = layer.offset
                    + (first + UVec2::new(index % columns, index / columns).as_dvec2()) * self.grid;
                for (material, shape) in &known[&id] {
                    self.shapes.add(*material, &shape.moved(|point| point + corner))?;
                }
            }
        }
        Ok(())
    }

    /// A tile's collision shapes, or else its whole rectangle, each with the names that may say what it is.
    fn shapes_of(
        &self,
        tile: &Tile,
        material: Material,
        place: impl Fn(DVec2) -> DVec2,
    ) -> Result<Vec<Named>> {
        let mut shapes = Vec::new();
        // A ladder is climbed up the middle of its tiles, whatever they collide with.
        for object in tile.objects()?.iter().filter(|_| material != Material::Ladder) {
            let names: Vec<String> = objects::names(object).chain(tile.names()).collect();
            shapes.extend(objects::shape(object)?.map(|shape| (names, shape.moved(&place))));
        }
        if shapes.is_empty() {
            shapes
                .push((tile.names().collect(), EditorShape::rectangle(DVec2::ZERO, tile.size).moved(&place)));
        }
        Ok(shapes)
    }

    fn add_object(&mut self, instance: &Value, offset: DVec2, material: Material) -> Result<()> {
        let template =
            instance.field("template").map(|_| self.template(instance.text("template"))).transpose()?;
        let object = objects::merge(template.as_ref().map(|template| &template.0), instance);
        let shapes = if object.field("gid").is_some() {
            // An id counts in the tilesets of the file that gives it.
            let own = template.as_ref().filter(|_| instance.field("gid").is_none());
            let tile = own.map_or(&*self.tilesets, |template| &template.1).tile(object.whole("gid")?)?;
            let (size, place) = (object.pair(["width", "height"])?, objects::placement(&object)?);
            self.shapes_of(&tile, material, |point| place(tile.in_object(point, size)))?
        } else {
            objects::shape(&object)?.map(|shape| (Vec::new(), shape)).into_iter().collect()
        };
        let names: Vec<String> = objects::names(&object).collect();
        for (material, shape) in classify(&mut self.chooser, shapes, &names, material) {
            self.shapes.add(material, &shape.moved(|point| point + offset))?;
        }
        Ok(())
    }

    fn template(&mut self, name: &str) -> Result<Rc<(Value, Tilesets)>> {
        if !self.templates.contains_key(name) {
            let (document, folder) = read_linked(self.folder, name)?;
            let tilesets =
                Tilesets::new(document.field("tileset").map_or(&[], std::slice::from_ref), folder)?;
            let object = document.required("object").map_err(within(quote(name)))?.clone();
            self.templates.insert(name.into(), Rc::new((object, tilesets)));
        }
        Ok(self.templates[name].clone())
    }
}

type Named = (Vec<String>, EditorShape);

/// What each shape is made of, going by its owner's names, then its own, then its layer.
fn classify(
    chooser: &mut Chooser,
    shapes: Vec<Named>,
    owner: &[String],
    usual: Material,
) -> Vec<(Material, EditorShape)> {
    let material = |(names, shape): Named| {
        let names: Vec<&str> = owner.iter().chain(&names).map(String::as_str).collect();
        // melonJS, among others, marks a one-way platform as a line of this class.
        let is_ledge = usual == Material::Solid && !shape.is_closed && names.contains(&"platform");
        let unnamed = |chooser: &mut Chooser| {
            if is_ledge { chooser.assume("platform", Some(Material::OneWay)) } else { Some(usual) }
        };
        chooser.item(&names).unwrap_or_else(|| unnamed(chooser)).map(|material| (material, shape))
    };
    shapes.into_iter().filter_map(material).collect()
}
