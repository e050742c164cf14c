//! Worlds straight from files. These live here so that no world depends on a reader.

use std::path::Path;

use super::{areas, file, read_mesh_scene};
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
    /// As [`Self::new`], for a JSON file of areas, gates and exits.
    pub fn import(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        areas::parse(&file::read(path)?)
            .and_then(|plan| Self::new(&plan))
            .map_err(|error| error.in_file(path))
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
