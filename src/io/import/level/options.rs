//! What a caller says about a Tiled map or an LDtk project.

use crate::worlds::platformer::Material;

/// How to read a Tiled map or an LDtk project.
///
/// By default the solid layer is the only one, or the one whose name says "collision" or "solid".
/// Ladders, hazards and one-way platforms are found by their names too.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct LevelOptions {
    pub(super) names: Vec<(String, Option<Material>)>,
    pub(super) levels: Vec<String>,
    pub(super) depth: Option<i32>,
}

impl LevelOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says what a layer or a group of layers is made of. Case does not matter.
    ///
    /// The name may instead be a class, tileset, entity, tag, IntGrid value or group of values, in any layer.
    /// It may also list ids, such as `3-7,12`: IntGrid values or Tiled's global tile ids. `cave:3-7` counts in one tileset.
    pub fn layer(mut self, name: impl Into<String>, material: Material) -> Self {
        self.names.push((name.into(), Some(material)));
        self
    }

    /// Leaves out whatever has this name.
    pub fn ignore(mut self, name: impl Into<String>) -> Self {
        self.names.push((name.into(), None));
        self
    }

    /// Reads one level of an LDtk project. By default all are read, each at its place in the world.
    pub fn level(self, name: impl Into<String>) -> Self {
        self.levels([name])
    }

    /// Reads these levels of an LDtk project, each at its place in the world.
    pub fn levels(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { levels: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Reads the levels at one depth of an LDtk world. Where there are several depths, the default is 0.
    pub fn depth(self, depth: i32) -> Self {
        Self { depth: Some(depth), ..self }
    }
}
