//! Agents that have the same filter walk on the same snapshot of the world.

use std::any::Any;
use std::sync::Arc;

use crate::route::terrain::Terrain;
use crate::values::error::{Error, QueryError};
use crate::values::filter::Filter;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::Query;

/// A world that a crowd can walk on.
pub trait CrowdWorld: Any + Send + Sync + Sized {
    type WalkedGround<'a>: Terrain + Sync;

    fn ground(&self) -> Self::WalkedGround<'_>;

    /// A navmesh may have every face closed.
    fn has_floor(&self) -> bool;

    fn with_filter(&self, filter: &Filter) -> Result<Self, Error>;

    fn find_path(&self, ends: [Point; 2], query: &Query) -> Result<Path, QueryError>;
}

/// Those with no filter are in none.
#[derive(Default)]
pub struct Cohorts(Vec<Option<Cohort>>);

struct Cohort {
    filter: Filter,
    agents: usize,
    /// It is kept, since another of the same state might number its triangles differently.
    snapshot: Arc<dyn Any + Send + Sync>,
}

/// The world as each cohort sees it.
pub struct CohortWorlds<'a, W> {
    pub whole: &'a W,
    filtered: Vec<Option<Arc<W>>>,
}

impl<W> CohortWorlds<'_, W> {
    pub fn of(&self, cohort: Option<u32>) -> &W {
        cohort.and_then(|cohort| self.filtered[cohort as usize].as_deref()).unwrap_or(self.whole)
    }
}

impl Cohorts {
    pub fn join(&mut self, world: &impl CrowdWorld, filter: &Filter) -> Result<Option<u32>, QueryError> {
        if *filter == Filter::default() {
            return Ok(None);
        }
        for (index, cohort) in (0..).zip(&mut self.0) {
            if let Some(cohort) = cohort.as_mut().filter(|cohort| cohort.filter == *filter) {
                cohort.agents += 1;
                return Ok(Some(index));
            }
        }
        let cohort = Cohort { filter: filter.clone(), agents: 1, snapshot: snapshot(world, filter)? };
        let index = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        self.0.resize_with(self.0.len().max(index + 1), || None);
        self.0[index] = Some(cohort);
        Ok(Some(index as u32))
    }

    pub fn leave(&mut self, cohort: Option<u32>) {
        let Some(entry) = cohort.map(|cohort| &mut self.0[cohort as usize]) else { return };
        *entry = entry
            .take()
            .filter(|cohort| cohort.agents > 1)
            .map(|cohort| Cohort { agents: cohort.agents - 1, ..cohort });
    }

    /// Takes new snapshots of a world that has changed: all of them or, with an error, none.
    pub fn renew(&mut self, world: &impl CrowdWorld) -> Result<(), QueryError> {
        let snapshots = self.0.iter().flatten().map(|cohort| snapshot(world, &cohort.filter));
        let snapshots = snapshots.collect::<Result<Vec<_>, _>>()?;
        self.0.iter_mut().flatten().zip(snapshots).for_each(|(cohort, snapshot)| cohort.snapshot = snapshot);
        Ok(())
    }

    pub fn worlds<'a, W: CrowdWorld>(&self, whole: &'a W) -> CohortWorlds<'a, W> {
        let typed = |cohort: &Option<Cohort>| cohort.as_ref()?.snapshot.clone().downcast().ok();
        CohortWorlds { whole, filtered: self.0.iter().map(typed).collect() }
    }
}

fn snapshot(world: &impl CrowdWorld, filter: &Filter) -> Result<Arc<dyn Any + Send + Sync>, QueryError> {
    Ok(Arc::new(world.with_filter(filter).map_err(|error| QueryError::invalid(error.to_string()))?))
}
