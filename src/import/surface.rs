//! A surface graph straight from a mesh file.

use std::path::Path;

use super::read_mesh_scene;
use crate::error::Result;
use crate::surface::{Surface, SurfaceOptions};

impl Surface {
    /// Reads an OBJ, glTF or GLB file and builds its graph.
    pub fn import(path: impl AsRef<Path>, options: &SurfaceOptions) -> Result<Self> {
        Self::new(&read_mesh_scene(path.as_ref())?, options)
    }
}
