//! The rooms' graphs that a world keeps between queries, and across the edits that leave their rooms alone.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use fastrand::Rng;

use super::contents::RoomContents;
use super::graph::RoomGraph;
use super::stops;
use crate::mesh::Scratch;
use crate::route::cheapest::cells::THIN;
use crate::route::cheapest::traveller::Traveller;
use crate::route::live::{KeptByRadius, unique_number};

/// How many radii a world keeps graphs for, under each filter.
const KEPT: usize = 16;

/// The graphs of one state of a floor under one filter, each found when a search first comes to its room.
pub struct RoomGraphs {
    /// They serve agents from this radius to about an eighth more.
    pub radius: f64,
    rooms: Box<[OnceLock<Option<Arc<RoomGraph>>>]>,
    latest: Arc<LatestGraphs>,
}

/// The graph that was last made for each room, in any state.
type LatestGraphs = Mutex<Vec<Option<Arc<RoomGraph>>>>;

impl RoomGraphs {
    pub fn for_agent(traveller: &Traveller) -> Option<Arc<Self>> {
        let (radius, derived) = (shared_radius(traveller), &traveller.costs.derived);
        find_or_make(&derived.graphs, radius, || {
            let rooms = (0..traveller.planner.rooms.rooms.len()).map(|_| OnceLock::new()).collect();
            Some(Self {
                radius,
                rooms,
                latest: find_or_make(&derived.latest_graphs, radius, || Some(Mutex::default()))?,
            })
        })
    }

    /// That of a triangle's room. The traveller has this radius.
    #[inline]
    pub fn of_room(&self, traveller: &Traveller, scratch: &mut Scratch, triangle: u32) -> Option<&RoomGraph> {
        let graph = &self.rooms[traveller.planner.rooms.room_of(triangle) as usize];
        graph.get_or_init(|| self.reuse_or_make(traveller, scratch, triangle)).as_deref()
    }

    fn reuse_or_make(
        &self,
        traveller: &Traveller,
        scratch: &mut Scratch,
        triangle: u32,
    ) -> Option<Arc<RoomGraph>> {
        let contents = RoomContents::new(traveller, scratch, triangle)?;
        let (room, fingerprint) = (contents.room as usize, contents.fingerprint(traveller, scratch));
        let latest = || self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let known = latest().get(room).cloned().flatten();
        if known.as_ref().is_some_and(|known| known.fingerprint == fingerprint) {
            return known;
        }
        let (graph, mut latest) =
            (RoomGraph::new(traveller, scratch, contents, fingerprint).map(Arc::new), latest());
        if latest.len() <= room {
            latest.resize(self.rooms.len(), None);
        }
        latest[room].clone_from(&graph);
        graph
    }
}

/// It makes and frees nothing while it holds the lock.
fn find_or_make<T: Any + Send + Sync>(
    kept: &KeptByRadius,
    radius: f64,
    make: impl FnOnce() -> Option<T>,
) -> Option<Arc<T>> {
    let list = || kept.lock().unwrap_or_else(PoisonError::into_inner);
    let known = list().iter().find(|known| known.0 == radius).map(|known| known.1.clone());
    if let Some(known) = known {
        return known.downcast().ok();
    }
    let (made, mut list) = (Arc::new(make()?), list());
    // Dropping the oldest would miss every time if more radii than are kept took turns.
    let crowded_out = || (list.len() == KEPT).then(|| Rng::with_seed(unique_number()).usize(..KEPT));
    let replaced = list.iter().position(|known| known.0 == radius).or_else(crowded_out);
    let _freed_after_unlocking = replaced.map(|index| list.swap_remove(index));
    list.push((radius, made.clone()));
    drop(list);
    Some(made)
}

/// A radius that is no greater than an agent's, and that takes every link that the agent does.
fn shared_radius(&Traveller { radius, costs, .. }: &Traveller) -> f64 {
    // Three bits of the fraction are left. It is then a hair less, so that a border has stops where the agent fits exactly.
    let rounded = f64::from_bits(radius.to_bits() & (u64::MAX << (f64::MANTISSA_DIGITS - 4))) - THIN;
    let rounded = if rounded < stops::clearance(0.0) { 0.0 } else { rounded };
    costs.fixtures.least_radii.iter().copied().filter(|&least| least <= radius).fold(rounded, f64::max)
}
