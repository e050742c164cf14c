//! A `.nav` file whose kind is not known beforehand.

use crate::areas::Areas;
use crate::corridor::Map;
use crate::error::Result;
use crate::navmesh::Navmesh;
use crate::platformer::Platformer;
use crate::store::{self, Kind};
use crate::surface::Surface;

/// Any kind of world.
#[derive(Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a program holds few worlds, and boxes would show in the API")]
pub enum World {
    /// Corridors baked from a level.
    Corridors(Map),
    /// A ready-made navigation mesh.
    Navmesh(Navmesh),
    /// Areas joined by gates.
    Areas(Areas),
    /// Waypoints and jumps in a side-view level.
    Platformer(Platformer),
    /// Points and shots on floors, walls and ceilings.
    Surface(Surface),
}

impl World {
    /// Reads a `.nav` file of any kind.
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self> {
        store::load(path.as_ref(), Self::from_bytes)
    }

    /// Reads the contents of a `.nav` file of any kind.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match Kind::of(bytes)? {
            Kind::Corridors => Map::from_bytes(bytes).map(Self::Corridors),
            Kind::Navmesh => Navmesh::from_bytes(bytes).map(Self::Navmesh),
            Kind::Areas => Areas::from_bytes(bytes).map(Self::Areas),
            Kind::Platformer => Platformer::from_bytes(bytes).map(Self::Platformer),
            Kind::Surface => Surface::from_bytes(bytes).map(Self::Surface),
        }
    }
}
