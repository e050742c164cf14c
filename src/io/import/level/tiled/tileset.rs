//! Finds a tile by its global id, and places its points as Tiled draws them.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::PathBuf;

use glam::{BVec2, DVec2, Vec2Swizzles, dvec2};
use serde_json::Value;

use super::objects;
use crate::io::import::level::fields::{JsonFields, as_whole};
use crate::io::import::level::layers::Labels;
use crate::io::import::level::read_linked;
use crate::values::error::{Error, Result};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
/// The bit below the flips is for hexagonal maps.
const ID_BITS: u32 = (1 << 28) - 1;

struct Tileset {
    contents: Value,
    tiles: HashMap<u32, Value>,
}

pub struct Tilesets {
    folder: PathBuf,
    /// The first id and the map's entry. A file is read when a tile needs it, so decoration may be missing.
    entries: Vec<(u32, Value, OnceCell<Tileset>)>,
}

impl Tilesets {
    pub fn new(entries: &[Value], folder: PathBuf) -> Result<Self> {
        let entry = |entry: &Value| Ok((entry.whole("firstgid")?, entry.clone(), OnceCell::new()));
        let mut entries = entries.iter().map(entry).collect::<Result<Vec<_>>>()?;
        entries.sort_by_key(|&(first, ..)| first);
        Ok(Self { folder, entries })
    }

    pub fn tile(&self, global_id: u32) -> Result<Tile<'_>> {
        let id = global_id & ID_BITS;
        let found = self.entries.iter().rfind(|&&(first, ..)| first <= id);
        let (first, entry, loaded) =
            found.ok_or_else(|| Error::invalid(format!("tile {id} is in no tileset")))?;
        let tileset = match loaded.get() {
            Some(tileset) => tileset,
            None => self.load(entry).map(|tileset| loaded.get_or_init(|| tileset))?,
        };
        let (set, details) = (&tileset.contents, tileset.tiles.get(&(id - first)).unwrap_or(&Value::Null));
        let count = set.number("tilecount")?;
        if details.is_null() && count > 0.0 && f64::from(id - first) >= count {
            return Err(Error::invalid(format!("tile {id} is past the end of its tileset of {count}")));
        }
        let sizes = [
            details.pair(["width", "height"])?,
            details.pair(["imagewidth", "imageheight"])?,
            set.pair(["tilewidth", "tileheight"])?,
        ];
        let size = sizes.into_iter().find(|size| size.min_element() > 0.0);
        Ok(Tile {
            set,
            details,
            size: size.ok_or_else(|| Error::invalid(format!("tile {id} has no size")))?,
            offset: set["tileoffset"].pair(["x", "y"])?,
            flips: global_id,
            id: id - first,
            global_id: Some(id),
        })
    }

    fn load(&self, entry: &Value) -> Result<Tileset> {
        let contents = match entry.text("source") {
            "" => entry.clone(),
            source => read_linked(&self.folder, source)?.0,
        };
        let tiles = match &contents["tiles"] {
            // Before version 1.2 the tiles were keyed by id.
            Value::Object(tiles) => tiles
                .iter()
                .map(|(id, tile)| Ok((as_whole(&id.as_str().into())?, tile.clone())))
                .collect::<Result<_>>()?,
            _ => contents
                .list("tiles")?
                .iter()
                .map(|tile| Ok((tile.whole("id")?, tile.clone())))
                .collect::<Result<_>>()?,
        };
        Ok(Tileset { contents, tiles })
    }
}

pub struct Tile<'a> {
    set: &'a Value,
    details: &'a Value,
    pub size: DVec2,
    offset: DVec2,
    flips: u32,
    /// In its tileset, as the editor shows it.
    id: u32,
    pub global_id: Option<u32>,
}

impl Tile<'_> {
    pub fn objects(&self) -> Result<&[Value]> {
        self.details["objectgroup"].list("objects")
    }

    pub fn labels(&self) -> Labels {
        let tileset = Some(self.set.text("name")).filter(|name| !name.is_empty()).map(String::from);
        let ids = [tileset.clone().map(|name| (name, self.id)), self.global_id.map(|id| (String::new(), id))];
        Labels {
            names: objects::names(self.details).collect(),
            ids: ids.into_iter().flatten().collect(),
            tags: tileset.into_iter().collect(),
        }
    }

    /// A point of the tile once that is flipped and fitted to a box, and the size that the box then has.
    fn fitted(&self, point: DVec2, size: DVec2) -> (DVec2, DVec2) {
        let mut scale = size / self.size;
        let mut point = point * scale;
        if self.set.text("fillmode") == "preserve-aspect-fit" {
            point = (point - size / 2.0) / scale * scale.min_element() + size / 2.0;
            scale = DVec2::splat(scale.min_element());
        }
        let (point, size) =
            if self.flips & FLIP_DIAGONAL == 0 { (point, size) } else { (point.yx(), size.yx()) };
        let mirrored = BVec2::new(self.flips & FLIP_X != 0, self.flips & FLIP_Y != 0);
        (DVec2::select(mirrored, size - point, point) + self.offset * scale, size)
    }

    /// From the top left of a cell. A tile of another size stands on the cell's bottom left corner.
    pub fn in_cell(&self, point: DVec2, grid: DVec2) -> DVec2 {
        let (point, size) =
            self.fitted(point, if self.set.text("tilerendersize") == "grid" { grid } else { self.size });
        point + DVec2::Y * (grid.y - size.y)
    }

    /// From the position of an object of this size, which is 0 for the tile's own.
    pub fn in_object(&self, point: DVec2, size: DVec2) -> DVec2 {
        let (point, size) = self.fitted(point, DVec2::select(size.cmpeq(DVec2::ZERO), self.size, size));
        let anchor = match self.set.text("objectalignment") {
            "topleft" => dvec2(0.0, 0.0),
            "top" => dvec2(0.5, 0.0),
            "topright" => dvec2(1.0, 0.0),
            "left" => dvec2(0.0, 0.5),
            "center" => dvec2(0.5, 0.5),
            "right" => dvec2(1.0, 0.5),
            "bottom" => dvec2(0.5, 1.0),
            "bottomright" => dvec2(1.0, 1.0),
            _ => dvec2(0.0, 1.0),
        };
        point - anchor * size
    }
}
