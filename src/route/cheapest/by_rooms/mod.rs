//! Long journeys, by tables that are kept from one query to the next.
//!
//! Each room gets a graph of *stops* on its doors, borders and links, joined by taut walks. The graphs depend only on the
//! rooms' contents and the rounded radius, so an answer does not depend on which of them were already made.
//! Stops are samples, so the search vouches for a journey only if that is far longer than the gaps between them,
//! and costs what the tables said. Anything else is left to the search over windows.

mod borders;
mod contents;
mod graph;
mod kept;
mod retrace;
mod search;
mod stops;
mod walks;

use std::cell::RefCell;

use self::kept::RoomGraphs;
use self::search::{RoomMemory, RoomSearch};
use super::Journey;
use super::outlook::Outlook;
use super::traveller::Traveller;
use crate::base::geom::length_of;
use crate::mesh::{Scratch, Spot};

/// A journey is vouched for only if it is this many times as long as the widest gap between stops, and as the agent is wide.
/// The tables can be out by half a gap, which is then about 4%.
const LEAST_GAPS: f64 = 12.0;
/// The share by which a real cost and that by the tables may differ.
const MOST_ERROR: f64 = 0.03;
/// Stops are coarse, so this is too.
const WORTH_GAINING: f64 = 1e-3;

thread_local!(static SPARE: RefCell<RoomMemory> = RefCell::default());

/// A journey, its cost, and whether no other can be much cheaper.
pub struct Proposal {
    pub journey: Journey,
    pub cost: f64,
    pub is_vouched: bool,
}

impl Traveller<'_> {
    /// `bound` is the cost of a known journey, or infinity. The proposal may cost more.
    pub(super) fn by_rooms(
        &self,
        scratch: &mut Scratch,
        outlook: &Outlook,
        ends: [Spot; 2],
        bound: f64,
    ) -> Option<Proposal> {
        let (graphs, coarsest) = (RoomGraphs::for_agent(self)?, bound / LEAST_GAPS);
        let rounded = Traveller { radius: graphs.radius, ..*self };
        let [first, last] = ends.map(|end| {
            graphs
                .of_room(&rounded, scratch, end.triangle)
                .filter(|graph| graph.spacing.max(2.0 * self.radius) <= coarsest)
        });
        let (first, last) = (first?, last?);
        let (expected, spacing, (strolls, links)) = SPARE.with_borrow_mut(|memory| {
            let ways = [(first, ends[0]), (last, ends[1])]
                .map(|(graph, end)| memory.ways_from(&rounded, graph, end));
            let mut search = RoomSearch::new(
                [self, &rounded],
                (&graphs, outlook),
                memory,
                (ends, &ways),
                bound * (1.0 + MOST_ERROR),
            );
            let finish = search.run(scratch, coarsest)?;
            Some((f64::from(finish.cost), search.spacing, search.retrace(scratch, finish)?))
        })?;
        let (journey, cost) = self.polish(scratch, strolls, links, WORTH_GAINING);
        let walked: f64 = journey.legs.iter().map(|leg| length_of(&leg.line)).sum::<f64>()
            + journey.hops.iter().map(|hop| hop.1).sum::<f64>();
        let is_vouched = (cost - expected).abs() <= expected * MOST_ERROR
            && walked.min(cost) >= LEAST_GAPS * spacing.max(2.0 * self.radius);
        Some(Proposal { journey, cost, is_vouched })
    }
}
