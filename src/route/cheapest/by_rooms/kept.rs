//! The rooms' graphs that a world keeps between queries.

use std::sync::{Arc, OnceLock, PoisonError};

use super::graph::RoomGraph;
use super::stops;
use crate::mesh::Scratch;
use crate::route::cheapest::traveller::Traveller;

/// The graphs of one floor under one filter, each made when a search first comes to its room.
pub struct RoomGraphs {
    /// They serve agents from this radius to an eighth more.
    pub radius: f64,
    rooms: Box<[OnceLock<Option<Box<RoomGraph>>>]>,
}

impl RoomGraphs {
    pub fn for_agent(traveller: &Traveller) -> Option<Arc<Self>> {
        const KEPT: usize = 16;
        // Three bits of the fraction are left.
        let rounded = f64::from_bits(traveller.radius.to_bits() & (u64::MAX << (f64::MANTISSA_DIGITS - 4)));
        let radius = if rounded < stops::clearance(0.0) { 0.0 } else { rounded };
        let mut kept = traveller.costs.derived.graphs.lock().unwrap_or_else(PoisonError::into_inner);
        let graphs = match kept.iter().position(|graphs| graphs.0 == radius) {
            Some(index) => kept.remove(index).1,
            None => Arc::new(Self {
                radius,
                rooms: (0..traveller.planner.rooms.rooms.len()).map(|_| OnceLock::new()).collect(),
            }),
        };
        if kept.len() == KEPT {
            kept.remove(0);
        }
        kept.push((radius, graphs.clone()));
        graphs.downcast().ok()
    }

    /// That of a triangle's room. The traveller has this radius.
    #[inline]
    pub fn round(&self, traveller: &Traveller, scratch: &mut Scratch, triangle: u32) -> Option<&RoomGraph> {
        let graph = &self.rooms[traveller.planner.rooms.room_of(triangle) as usize];
        graph.get_or_init(|| RoomGraph::new(traveller, scratch, triangle).map(Box::new)).as_deref()
    }
}
