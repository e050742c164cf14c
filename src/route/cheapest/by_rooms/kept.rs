//! The rooms' graphs that a world keeps between queries, and across the edits that leave their rooms alone.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::contents::RoomContents;
use super::graph::RoomGraph;
use super::stops;
use crate::mesh::Scratch;
use crate::route::cheapest::cells::THIN;
use crate::route::cheapest::traveller::Traveller;

/// How many radii a world keeps graphs for, under each filter.
const KEPT: usize = 16;

/// The graphs of one state of a floor under one filter, each found when a search first comes to its room.
pub struct RoomGraphs {
    /// They serve agents from this radius to about an eighth more.
    pub radius: f64,
    version: u64,
    rooms: Box<[OnceLock<Option<Arc<RoomGraph>>>]>,
    /// The graph that was last made for each room, in any state.
    latest: Arc<Mutex<Vec<Option<Arc<RoomGraph>>>>>,
}

impl RoomGraphs {
    pub fn for_agent(traveller: &Traveller) -> Option<Arc<Self>> {
        let (radius, derived) = (shared_radius(traveller), &traveller.costs.derived);
        let list = || derived.graphs.lock().unwrap_or_else(PoisonError::into_inner);
        let known = list().iter().find(|known| known.0 == radius).map(|known| known.1.clone());
        let latest = match known.map(Arc::downcast::<Self>).transpose().ok()? {
            Some(known) if known.version == derived.version => return Some(known),
            known => known.map(|known| known.latest.clone()).unwrap_or_default(),
        };
        let rooms = (0..traveller.planner.rooms.rooms.len()).map(|_| OnceLock::new()).collect();
        let (graphs, mut list) = (Arc::new(Self { radius, version: derived.version, rooms, latest }), list());
        // Dropping the oldest would miss every time if more radii than are kept took turns.
        let crowded_out = || (list.len() == KEPT).then(|| fastrand::usize(..KEPT));
        let replaced = list.iter().position(|known| known.0 == radius).or_else(crowded_out);
        let _freed_after_unlocking = replaced.map(|index| list.swap_remove(index));
        list.push((radius, graphs.clone()));
        drop(list);
        Some(graphs)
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

/// A radius that is no greater than an agent's, and that takes every link that the agent does.
fn shared_radius(&Traveller { radius, costs, .. }: &Traveller) -> f64 {
    // Three bits of the fraction are left. It is then a hair less, so that a border has stops where the agent fits exactly.
    let rounded = f64::from_bits(radius.to_bits() & (u64::MAX << (f64::MANTISSA_DIGITS - 4))) - THIN;
    let rounded = if rounded < stops::clearance(0.0) { 0.0 } else { rounded };
    costs.fixtures.least_radii.iter().copied().filter(|&least| least <= radius).fold(rounded, f64::max)
}
