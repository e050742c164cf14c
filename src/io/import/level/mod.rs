//! Reading 2D levels: our own side-view JSON, and Tiled and LDtk from the side or from above.

mod fields;
mod ids;
mod layers;
mod ldtk;
mod options;
mod segments;
mod shapes;
mod tiled;
mod top_down;

use std::path::Path;

use self::layers::Viewpoint;
pub use self::options::LevelOptions;
use self::shapes::EditorMap;
use super::{file, json, text};
use crate::values::error::{Error, Result};
use crate::values::scene::Occupancy;
use crate::worlds::areas::AreaPlan;
use crate::worlds::platformer::Level;

impl Level {
    /// Reads Clearway's platformer JSON, a Tiled map (`.tmx` or JSON) or an LDtk project.
    ///
    /// The contents decide which it is. [`notes`](Self::notes) says what was assumed.
    pub fn import(path: impl AsRef<Path>, options: &LevelOptions) -> Result<Self> {
        let path = path.as_ref();
        parse(&file::read(path)?, path.parent().unwrap_or(Path::new("")), options)
            .map_err(|error| error.in_file(path))
    }
}

pub(super) fn parse(bytes: &[u8], folder: &Path, options: &LevelOptions) -> Result<Level> {
    let document = read_document(bytes)?;
    if let Some(map) = parse_editor_map(&document, folder, options, Viewpoint::Side)? {
        Ok(map.level)
    } else if segments::KEYS.iter().any(|(key, _)| document.get(key).is_some()) {
        json::check_keys_are_unique(&text::decode(bytes)?)?;
        segments::parse(&document, options)
    } else {
        Err(Error::invalid("this is not a Tiled map, an LDtk project, or JSON with a list of \"surfaces\""))
    }
}

/// `cell` is in the map's pixels.
pub(super) fn parse_top_down(
    bytes: &[u8],
    folder: &Path,
    options: &LevelOptions,
    cell: Option<f64>,
    notes: &mut Vec<String>,
) -> Result<Occupancy> {
    let map = parse_editor_map(&read_document(bytes)?, folder, options, Viewpoint::TopDown)?
        .ok_or_else(|| Error::invalid("this is not a Tiled map or an LDtk project"))?;
    notes.extend_from_slice(map.level.notes());
    top_down::occupancy(&map, cell, notes)
}

pub(super) fn parse_areas(
    bytes: &[u8],
    folder: &Path,
    layers: &[&str],
    notes: &mut Vec<String>,
) -> Result<AreaPlan> {
    let document = read_document(bytes)?;
    if document.get("layers").is_none() {
        return Err(Error::invalid("this is not a Tiled map, so it has no layers to read areas from"));
    }
    tiled::areas::parse(&document, folder, layers, notes)
}

/// Nothing, if the document is neither Tiled's nor LDtk's.
fn parse_editor_map(
    document: &serde_json::Value,
    folder: &Path,
    options: &LevelOptions,
    viewpoint: Viewpoint,
) -> Result<Option<EditorMap>> {
    let has = |key: &str| document.get(key).is_some();
    if has("levels") || has("worlds") {
        ldtk::parse(document, folder, options, viewpoint).map(Some)
    } else if !options.levels.is_empty() || options.depth.is_some() {
        Err(Error::invalid("--level and --depth are for LDtk projects, and this is not one"))
    } else {
        has("layers").then(|| tiled::parse(document, folder, options, viewpoint)).transpose()
    }
}

/// JSON as it stands, or Tiled's XML in the shape of its JSON.
fn read_document(bytes: &[u8]) -> Result<serde_json::Value> {
    let text = text::decode(bytes)?;
    match text.trim_start() {
        "" => Err(Error::invalid("the file is empty")),
        xml if xml.starts_with('<') => tiled::xml::to_json(xml),
        _ => serde_json::from_str(&text).map_err(|error| Error::invalid(format!("bad JSON: {error}"))),
    }
}

/// Reads a document that another names, and gives the folder that its own names start from.
fn read_linked(folder: &Path, name: &str) -> Result<(serde_json::Value, std::path::PathBuf)> {
    let path = file::resolve(folder, name);
    let document = read_document(&file::read_named(&path)?).map_err(fields::within(path.display()))?;
    Ok((document, path.parent().unwrap_or(folder).to_owned()))
}
