//! Says why a query has no route.

use super::World;
use crate::route::terrain;
use crate::values::error::{QueryError, Result};
use crate::values::filter::Filter;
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
                let Some(why) = why else { return Ok(None) };
                let mut cleared = self.clone();
                let had_obstacles = self.live().clearing().is_some_and(|edit| cleared.edit(&edit).is_ok());
                let blamed = |cause: Cause, world: &Self| {
                    let path = world.path(from, to, query).ok()?;
                    Some(Why { cause, at: terrain::first_stop(terrain, &path, query), needs: None })
                };
                let by_obstacle = had_obstacles.then(|| blamed(Cause::Obstacle, &cleared)).flatten();
                let filter = &self.live().costs.filter;
                let reopened = || (!filter.closed.is_empty()).then(|| cleared.filtered(&Filter { closed: Default::default(), ..Filter::clone(filter) }).ok())?;
                let by_closure = || blamed(Cause::Closed, &reopened()?);
                let by_face = || blamed(Cause::Closed, &cleared.with_all_open()?);
                Ok(by_obstacle.or_else(by_closure).or_else(by_face).or(Some(why)))
            }
        }
    )*};
}

explain!(Map, Navmesh, Areas);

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
        let mut copy = closed.first().map(|_| self.clone())?;
        copy.set_open(&closed, true).ok().map(|()| copy)
    }
}

impl Areas {
    /// A copy with nothing closed, if anything is.
    fn with_all_open(&self) -> Option<Self> {
        let closed: Vec<_> = self.gates().filter(|gate| !gate.is_open).map(|gate| gate.name).collect();
        let mut copy = closed.first().map(|_| self.clone())?;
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
