//! Says why a query has no route.

use super::World;
use crate::route::terrain::{self, Terrain};
use crate::values::error::{QueryError, Result};
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::Query;
use crate::values::why::{Cause, Why};
use crate::worlds::areas::Areas;
use crate::worlds::corridor::Map;
use crate::worlds::navmesh::Navmesh;

macro_rules! explain {
    ($($kind:ty),*) => {$(
        impl $kind {
            /// Why [`path`](Self::path) finds no route, or nothing if it finds one. It may take as long as a load.
            ///
            /// A ledge, slope, ceiling or crack shows here only as floors that are apart.
            /// [`Map::explain_with`] tells them from each other.
            pub fn explain(&self, from: impl Into<Point>, to: impl Into<Point>, query: &Query) -> Result<Option<Why>, QueryError> {
                let (ends @ [from, to], terrain) = ([from.into(), to.into()], self.terrain(query)?);
                let why = terrain::explain(terrain, ends, query, self.path(from, to, &query.partial(true)))?;
                let when_open = why.and_then(|_| self.with_all_open()?.path(from, to, query).ok());
                Ok(when_open.map(|path| closed(terrain, &path, query)).or(why))
            }
        }
    )*};
}

explain!(Map, Navmesh, Areas);

fn closed(terrain: impl Terrain, path: &Path, query: &Query) -> Why {
    Why { cause: Cause::Closed, at: terrain::first_stop(terrain, path, query), needs: None }
}

impl Map {
    /// A map has nothing to close.
    fn with_all_open(&self) -> Option<Self> {
        None
    }
}

impl Navmesh {
    /// A copy with nothing closed, if anything is.
    fn with_all_open(&self) -> Option<Self> {
        let closed: Vec<_> = self.faces().filter(|face| !face.is_open).map(|face| face.id).collect();
        let mut copy = closed.first().and_then(|_| Self::from_bytes(&self.to_bytes()).ok())?;
        copy.set_open(&closed, true).ok().map(|()| copy)
    }
}

impl Areas {
    /// A copy with nothing closed, if anything is.
    fn with_all_open(&self) -> Option<Self> {
        let closed: Vec<_> = self.gates().filter(|gate| !gate.is_open).map(|gate| gate.name).collect();
        let mut copy = closed.first().and_then(|_| Self::from_bytes(&self.to_bytes()).ok())?;
        closed.into_iter().try_for_each(|name| copy.set_open(name, true)).ok().map(|()| copy)
    }
}

impl World {
    /// As [`Map::explain`]. A platformer or a surface gives an error.
    pub fn explain(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Option<Why>, QueryError> {
        match self {
            Self::Corridors(world) => world.explain(from, to, query),
            Self::Navmesh(world) => world.explain(from, to, query),
            Self::Areas(world) => world.explain(from, to, query),
            Self::Platformer(_) | Self::Surface(_) => {
                Err(QueryError::invalid("only a baked map, a navmesh or areas can explain a missing route"))
            }
        }
    }
}
