//! Changing a world that is in use.

use super::World;
use crate::mesh::carve::Relief;
use crate::route::live::Live;
use crate::route::terrain;
use crate::values::edit::{Change, Edit};
use crate::values::error::{Error, Result};
use crate::values::filter::Filter;
use crate::values::link::Link;
use crate::values::obstacle::Obstacle;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::Query;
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

            /// The zones that edits have added, each with its id and kind. Of two that overlap, the later counts.
            pub fn zones(&self) -> impl Iterator<Item = (&str, &str, &Obstacle)> {
                self.live().ledger.zones()
            }

            /// The links that edits have added, in order of id.
            pub fn links(&self) -> impl Iterator<Item = (&str, &Link)> {
                self.live().ledger.links()
            }

            /// The ids of the links with an end off the floor, as it is now. No path takes those.
            pub fn loose_links(&self) -> Vec<&str> {
                let query = Query::new();
                let is_on_floor = |&end: &Point| self.terrain(&query).is_ok_and(|terrain| terrain::takes_link_end(terrain, end));
                let is_loose = |link: &Link| !link.ends.iter().all(is_on_floor);
                self.links().filter(|(_, link)| is_loose(link)).map(|(id, _)| id).collect()
            }

            /// The kinds of its zones and links, and the names in its level, sorted. A [`Filter`] can weigh or close each.
            pub fn kinds(&self) -> Vec<&str> {
                self.live().kinds().into_iter().collect()
            }

            /// A snapshot on which every query obeys a filter, in place of any that this one has. Saving leaves it out.
            ///
            /// The first use of a filter may take as long as a load. The last 32 are kept, so asking again is quick,
            /// and after edits takes about as long as they did.
            pub fn filtered(&self, filter: &Filter) -> Result<Self> {
                let mut world = self.clone();
                world.change(|live, relief| live.set_filter(relief, filter)).map(|()| world)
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

    /// As [`Map::zones`].
    pub fn zones(&self) -> impl Iterator<Item = (&str, &str, &Obstacle)> {
        self.live().into_iter().flat_map(|live| live.ledger.zones())
    }

    /// As [`Map::links`].
    pub fn links(&self) -> impl Iterator<Item = (&str, &Link)> {
        self.live().into_iter().flat_map(|live| live.ledger.links())
    }

    /// As [`Map::loose_links`].
    pub fn loose_links(&self) -> Vec<&str> {
        match self {
            Self::Corridors(world) => world.loose_links(),
            Self::Navmesh(world) => world.loose_links(),
            Self::Areas(world) => world.loose_links(),
            Self::Platformer(_) | Self::Surface(_) => Vec::new(),
        }
    }

    /// As [`Map::kinds`].
    pub fn kinds(&self) -> Vec<&str> {
        self.live().into_iter().flat_map(Live::kinds).collect()
    }

    /// As [`Map::filtered`]. A platformer or a surface gives an error.
    pub fn filtered(&self, filter: &Filter) -> Result<Self> {
        match self {
            Self::Corridors(world) => world.filtered(filter).map(Self::from),
            Self::Navmesh(world) => world.filtered(filter).map(Self::from),
            Self::Areas(world) => world.filtered(filter).map(Self::from),
            Self::Platformer(_) | Self::Surface(_) => {
                Err(Error::invalid("only a baked map, a navmesh or areas take a filter"))
            }
        }
    }

    /// As [`Map::concerns`]. A platformer or a surface never changes.
    pub fn concerns(&self, path: &Path) -> bool {
        self.live().is_some_and(|live| live.concerns(path))
    }
}
