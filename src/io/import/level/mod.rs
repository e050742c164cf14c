//! Reading side-view levels: our own JSON, Tiled and LDtk.

mod fields;
mod layers;
mod ldtk;
mod segments;
mod shapes;
mod tiled;

use std::path::Path;

pub use self::layers::LevelOptions;
use super::{file, json, text};
use crate::values::error::{Error, Result};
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
    let has = |key: &str| document.get(key).is_some();
    if has("levels") || has("worlds") {
        ldtk::parse(&document, folder, options)
    } else if options.level.is_some() {
        Err(Error::invalid("--level is for LDtk projects, and this is not one"))
    } else if has("layers") {
        tiled::parse(&document, folder, options)
    } else if segments::KEYS.iter().any(|(key, _)| has(key)) {
        json::check_keys_are_unique(&text::decode(bytes)?)?;
        segments::parse(&document, options)
    } else {
        Err(Error::invalid("this is not a Tiled map, an LDtk project, or JSON with a list of \"surfaces\""))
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
