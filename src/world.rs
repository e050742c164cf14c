//! Any kind of world, and the verbs that are the same for all of them.

use std::sync::Arc;

use rayon::prelude::*;

use crate::areas::Areas;
use crate::corridor::Map;
use crate::debug::DebugMesh;
use crate::error::{QueryError, Result};
use crate::graph::Graph;
use crate::navmesh::Navmesh;
use crate::path::Path;
use crate::platformer::Platformer;
use crate::point::Point;
use crate::query::Query;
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

macro_rules! for_any_kind {
    ($any:expr, $world:ident => $call:expr) => {
        match $any {
            World::Corridors($world) => $call,
            World::Navmesh($world) => $call,
            World::Areas($world) => $call,
            World::Platformer($world) => $call,
            World::Surface($world) => $call,
        }
    };
}

impl World {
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

    /// Its nodes and the edges between them.
    pub fn graph(&self) -> Graph {
        for_any_kind!(self, world => world.graph())
    }

    /// Its lines and triangles, for a host to draw.
    pub fn debug_mesh(&self) -> DebugMesh {
        for_any_kind!(self, world => world.debug_mesh())
    }

    /// The contents of its `.nav` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        for_any_kind!(self, world => world.to_bytes())
    }

    /// A path between two points, as this kind of world finds it, or why there is none.
    pub fn path(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Path, QueryError> {
        let (from, to) = (from.into(), to.into());
        for_any_kind!(self, world => world.path(from, to, query))
    }

    /// Where a path from this point would start.
    pub fn nearest(&self, point: impl Into<Point>, query: &Query) -> Result<Point, QueryError> {
        for_any_kind!(self, world => world.nearest(point.into(), query))
    }
}

macro_rules! conversions {
    ($($variant:ident($kind:ty)),*) => {$(
        impl From<$kind> for World {
            fn from(world: $kind) -> Self {
                Self::$variant(world)
            }
        }

        impl From<$kind> for Arc<World> {
            fn from(world: $kind) -> Self {
                Self::new(world.into())
            }
        }
    )*};
}

conversions!(Corridors(Map), Navmesh(Navmesh), Areas(Areas), Platformer(Platformer), Surface(Surface));

macro_rules! shared_verbs {
    ($($kind:ty),*) => {$(
        impl $kind {
            /// Reads a `.nav` file. This needs no GPU.
            pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self> {
                store::load(path.as_ref(), Self::from_bytes)
            }

            /// Writes [`to_bytes`](Self::to_bytes) as a `.nav` file. If that fails, any file already there is left whole.
            pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
                store::write_whole(path.as_ref(), &self.to_bytes())
            }

            /// Answers many queries across rayon's threads, in order. Each is a start, a goal and a query.
            pub fn paths<P: Copy + Into<Point> + Sync>(&self, queries: &[(P, P, Query)]) -> Vec<Result<Path, QueryError>> {
                queries.par_iter().map(|(from, to, query)| self.path(*from, *to, query)).collect()
            }
        }
    )*};
}

shared_verbs!(World, Map, Navmesh, Areas, Platformer, Surface);
