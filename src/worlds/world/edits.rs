//! Changing a world that is in use.

use super::World;
use crate::mesh::carve::Relief;
use crate::route::live::Live;
use crate::values::edit::{Change, Edit};
use crate::values::error::{Error, Result};
use crate::values::obstacle::Obstacle;
use crate::values::path::Path;
use crate::worlds::areas::Areas;
use crate::worlds::corridor::Map;
use crate::worlds::navmesh::Navmesh;

macro_rules! on_a_floor {
    ($($kind:ty),*) => {$(
        impl $kind {
            pub(crate) fn live(&self) -> &Live {
                &self.floor.live
            }

            fn change<T>(&mut self, change: impl FnOnce(&mut Live, &dyn Relief) -> T) -> T {
                self.floor.change(change)
            }
        }
    )*};
}

on_a_floor!(Navmesh, Areas);

impl Map {
    pub(crate) fn live(&self) -> &Live {
        &self.live
    }
}

macro_rules! edits {
    ($($kind:ty),*) => {$(
        impl $kind {
            /// Applies an edit, for agents of every radius. With an error the world is as it was.
            ///
            /// It takes time in proportion to the floor that it touches. Clones do not see it.
            pub fn edit(&mut self, edit: &Edit) -> Result<Change> {
                self.change(|live, relief| live.edit(relief, edit))
            }

            /// The obstacles that edits have added, in order of id.
            pub fn obstacles(&self) -> impl Iterator<Item = (&str, &Obstacle)> {
                self.live().ledger.obstacles()
            }

            /// Whether any change since a path was found came within its agent's reach of it.
            ///
            /// If not, the path is as safe as it was, though a shorter one may have opened elsewhere. If so,
            /// [`holds`](Self::holds) tells for sure. A path from another world is always concerned.
            pub fn concerns(&self, path: &Path) -> bool {
                self.live().concerns(path)
            }
        }
    )*};
}

edits!(Map, Navmesh, Areas);

impl World {
    pub(crate) fn live(&self) -> Option<&Live> {
        match self {
            Self::Corridors(world) => Some(world.live()),
            Self::Navmesh(world) => Some(world.live()),
            Self::Areas(world) => Some(world.live()),
            Self::Platformer(_) | Self::Surface(_) => None,
        }
    }

    /// As [`Map::edit`]. A platformer or a surface gives an error.
    pub fn edit(&mut self, edit: &Edit) -> Result<Change> {
        match self {
            Self::Corridors(world) => world.edit(edit),
            Self::Navmesh(world) => world.edit(edit),
            Self::Areas(world) => world.edit(edit),
            Self::Platformer(_) | Self::Surface(_) => {
                Err(Error::invalid("only a baked map, a navmesh or areas can be edited"))
            }
        }
    }

    /// As [`Map::obstacles`].
    pub fn obstacles(&self) -> impl Iterator<Item = (&str, &Obstacle)> {
        self.live().into_iter().flat_map(|live| live.ledger.obstacles())
    }

    /// As [`Map::concerns`]. A platformer or a surface never changes.
    pub fn concerns(&self, path: &Path) -> bool {
        self.live().is_some_and(|live| live.concerns(path))
    }
}
