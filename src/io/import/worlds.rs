//! Worlds straight from files. These live here so that no world depends on a reader.

use std::path::Path;

use super::{areas, file, level, read_mesh_scene};
use crate::values::error::Result;
use crate::worlds::areas::Areas;
use crate::worlds::navmesh::{Navmesh, NavmeshOptions};
use crate::worlds::surface::{Surface, SurfaceOptions};

impl Navmesh {
    /// As [`Self::new`], for an `.obj`, `.gltf` or `.glb` file.
    pub fn import(path: impl AsRef<Path>, options: &NavmeshOptions) -> Result<Self> {
        options.check()?;
        let path = path.as_ref();
        Self::new(&read_mesh_scene(path)?, options).map_err(|error| error.in_file(path))
    }
}

impl Areas {
    /// As [`Self::new`], for a JSON file of areas, gates and exits, or a `.tmx` or `.tmj` map with one object layer.
    pub fn import(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if ["tmx", "tmj"].iter().any(|extension| file::has_extension(path, extension)) {
            return Self::import_tiled(path, &[]);
        }
        areas::parse(&file::read(path)?)
            .and_then(|plan| Self::new(&plan))
            .map_err(|error| error.in_file(path))
    }

    /// As [`Self::new`], for the closed shapes in some object layers of a Tiled map, or else in its only one.
    ///
    /// A shape is an area unless its class is `hole` or `exit`. Its id is its name, or else its number.
    pub fn import_tiled(path: impl AsRef<Path>, layers: &[&str]) -> Result<Self> {
        let (path, mut notes) = (path.as_ref(), Vec::new());
        let mut areas = level::parse_areas(
            &file::read(path)?,
            path.parent().unwrap_or(Path::new("")),
            layers,
            &mut notes,
        )
        .and_then(|plan| Self::new(&plan))
        .map_err(|error| error.in_file(path))?;
        areas.notes.extend(notes);
        Ok(areas)
    }
}

impl Surface {
    /// As [`Self::new`], for an `.obj`, `.gltf` or `.glb` file.
    pub fn import(path: impl AsRef<Path>, options: &SurfaceOptions) -> Result<Self> {
        options.check()?;
        let path = path.as_ref();
        Self::new(&read_mesh_scene(path)?, options).map_err(|error| error.in_file(path))
    }
}
