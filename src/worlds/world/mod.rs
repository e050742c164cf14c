//! Any kind of world.

mod edits;
mod explain;
mod route_graph;
mod verbs;
mod via;
mod walked;

use std::sync::Arc;

pub use self::walked::WorldRef;
use crate::values::cone::Cone;
use crate::values::debug::DebugMesh;
use crate::values::error::{QueryError, Result};
use crate::values::frame::{Axes, Up};
use crate::values::graph::Graph;
use crate::values::path::{Hit, Path};
use crate::values::point::Point;
use crate::values::query::Query;
#[cfg(feature = "draw")]
use crate::values::sketch::Sketch;
use crate::values::store::Kind;
#[cfg(feature = "draw")]
use crate::values::view::View;
use crate::worlds::areas::Areas;
use crate::worlds::corridor::Map;
use crate::worlds::navmesh::Navmesh;
use crate::worlds::platformer::Platformer;
use crate::worlds::surface::Surface;

/// Any kind of world.
///
/// A clone of one that can be edited is a snapshot, which shares its memory and does not see later edits.
#[derive(Clone, Debug)]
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

    /// What its build assumed, chose or left out, as sentences for the user. A loaded world has none.
    pub fn notes(&self) -> &[String] {
        for_any_kind!(self, world => world.notes())
    }

    /// The least and greatest corners of the box round it. They have as many numbers as its points do.
    pub fn bounds(&self) -> [Point; 2] {
        for_any_kind!(self, world => world.bounds())
    }

    /// The unit vector that points up from its floor, or out of a flat world's picture towards the viewer.
    ///
    /// So it is `[0, 0, -1]` where y runs down the page, as in an image, and `[0, 0, 1]` for a ROS map.
    pub fn upward(&self) -> [f64; 3] {
        match for_any_kind!(self, world => world.axes()) {
            Axes::Solid(Up::Y) => [0.0, 1.0, 0.0],
            Axes::Solid(Up::Z) | Axes::FlatYUp => [0.0, 0.0, 1.0],
            Axes::FlatYDown => [0.0, 0.0, -1.0],
        }
    }

    /// A picture of it.
    #[cfg(feature = "draw")]
    pub fn sketch(&self, view: &View) -> Result<Sketch> {
        for_any_kind!(self, world => world.sketch(view))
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

    /// What stops a straight move, if anything does. A platformer has no such moves, and gives an error.
    pub fn trace(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Option<Hit>, QueryError> {
        match self {
            Self::Corridors(world) => world.trace(from, to, query),
            Self::Navmesh(world) => world.trace(from, to, query),
            Self::Areas(world) => world.trace(from, to, query),
            Self::Surface(world) => world.trace(from, to, query),
            Self::Platformer(_) => {
                Err(QueryError::invalid("a platformer has no straight moves to trace; ask for a path"))
            }
        }
    }

    /// As [`Map::trace_cone`]. A platformer or a surface gives an error.
    pub fn trace_cone(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        degrees: f64,
        query: &Query,
    ) -> Result<Cone, QueryError> {
        match self {
            Self::Corridors(world) => world.trace_cone(from, to, degrees, query),
            Self::Navmesh(world) => world.trace_cone(from, to, degrees, query),
            Self::Areas(world) => world.trace_cone(from, to, degrees, query),
            Self::Platformer(_) | Self::Surface(_) => {
                Err(QueryError::invalid("a cone needs corridors, a navmesh or areas"))
            }
        }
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
