//! Writes graphs and paths for other programs.

mod json;
mod obj;
mod polygons;

use crate::values::error::{Error, Result};
use crate::values::graph::Graph;
use crate::values::path::Path;
use crate::values::store;

impl Graph {
    /// Writes the graph and any paths as `.json`, `.geojson` or `.obj`, in the world's own coordinates.
    /// If that fails, any file already there is left whole.
    pub fn export(&self, file: impl AsRef<std::path::Path>, paths: &[Path]) -> Result<()> {
        let file = file.as_ref();
        let text = match store::extension(file).as_str() {
            "json" => json::plain(self, paths),
            "geojson" => json::features(self, paths),
            "obj" => obj::overlay(self, paths),
            _ => {
                return Err(
                    Error::invalid("an export's name must end in .json, .geojson or .obj").in_file(file)
                );
            }
        };
        store::write_whole(file, text.as_bytes())
    }
}
