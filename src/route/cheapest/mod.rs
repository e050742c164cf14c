//! The cheapest journey through zones and by links.
//!
//! Kept tables answer most long journeys (`by_rooms`). For the rest, the triangles that a zone touches are cut into convex
//! *cells* of one weight each, as a search reaches them. It crosses those from *window* to window, refracting at borders
//! (Mitchell and Papadimitriou, 1991), and crosses all other rooms by the planner's tables.
//! Either route is then pulled taut between the places where it must bend.

mod beam;
mod by_rooms;
mod cells;
mod flights;
mod outlook;
mod retrace;
mod search;
mod shores;
mod smooth;
mod stroll;
mod traveller;
mod weigh;
mod windows;

use std::cell::RefCell;
use std::sync::Arc;

use glam::DVec2;
use smallvec::{SmallVec, smallvec};

use self::outlook::Outlook;
use self::search::{BeamSearch, SearchMemory};
use self::stroll::Stroll;
pub use self::traveller::Traveller;
use crate::base::geom::length_of;
use crate::mesh::{Scratch, Spot};
use crate::route::live::OffMeshLink;

/// Costs that differ by less than this share are equal.
const SAME_COST: f64 = 1e-6;
/// A turn that the search over windows found is moved only if that promises this share of the walk's cost.
const WORTH_GAINING: f64 = 5e-5;

/// A polyline on the floor.
pub struct WalkedLeg {
    pub ends: [Spot; 2],
    pub line: Vec<DVec2>,
    /// Whether it is simply a short line between its ends.
    pub is_taut: bool,
}

/// Walks, with a link between each two.
pub struct Journey {
    pub legs: SmallVec<[WalkedLeg; 1]>,
    /// Each with its cost in cells, after its weight.
    pub hops: Vec<(Arc<OffMeshLink>, f64)>,
}

/// What a search found.
pub enum Finding {
    Found(Journey),
    /// There is no way. These are the places that links lead to from the start.
    Landings(Vec<Spot>),
}

impl Journey {
    pub fn walking(ends: [Spot; 2], line: Vec<DVec2>) -> Self {
        Self { legs: smallvec![WalkedLeg { ends, line, is_taut: true }], hops: Vec::new() }
    }
}

thread_local!(static SPARE: RefCell<SearchMemory> = RefCell::default());

impl Traveller<'_> {
    /// `taut` is the short line between the ends, if they are joined on foot. With no goal, it looks for every landing.
    pub fn cheapest(
        &self,
        scratch: &mut Scratch,
        start: Spot,
        goal: Option<Spot>,
        taut: Option<Vec<DVec2>>,
    ) -> Finding {
        let length = taut.as_deref().map(length_of);
        let mut bound = taut.as_ref().map_or(f64::INFINITY, |line| self.cost_of(scratch, start, line));
        let mut walk = taut.zip(goal).map(|(line, goal)| Journey::walking([start, goal], line));
        let outlook = Outlook::new(self, scratch, start, goal, bound);
        let is_settled = outlook.estimate(start.position) >= bound * (1.0 - SAME_COST)
            || (!outlook.has_shortcuts && length.is_some_and(|length| bound <= length * (1.0 + SAME_COST)));
        if is_settled {
            return walk.map_or(Finding::Landings(Vec::new()), Finding::Found);
        }
        if let Some(proposal) = goal.and_then(|goal| self.by_rooms(scratch, &outlook, [start, goal], bound)) {
            if proposal.cost < bound * (1.0 - SAME_COST) {
                (walk, bound) = (Some(proposal.journey), proposal.cost);
            }
            if let Some(best) = walk.take_if(|_| proposal.is_vouched) {
                return Finding::Found(best);
            }
        }
        let span =
            length.or(goal.map(|goal| goal.position.distance(start.position))).unwrap_or(f64::INFINITY);
        // Without zones the search is quick, and exact about what can be reached. So it goes first if no way is known.
        let has_zones = self.costs.summary().has_weights && goal.is_some();
        let passes = [(walk.is_none() || !has_zones).then_some(false), has_zones.then_some(true)];
        // A search's costs fall when they are polished, so the first pass's is no limit for the second.
        let limit = bound * (1.0 - SAME_COST);
        for sees_zones in passes.into_iter().flatten() {
            let found = SPARE.with_borrow_mut(|memory| {
                let mut search = BeamSearch::new(self, memory, &outlook, (start, goal), (span, sees_zones));
                match search.run(scratch, limit) {
                    Some(last) => Ok(search.retrace(scratch, last)),
                    None => Err(search.landings()),
                }
            });
            match found {
                Ok(Some((strolls, links))) => {
                    let (journey, cost) = self.polish(scratch, strolls, links, WORTH_GAINING);
                    if cost < bound * (1.0 - SAME_COST) {
                        (walk, bound) = (Some(journey), cost);
                    }
                }
                Err(landings) if walk.is_none() => return Finding::Landings(landings),
                _ => {}
            }
        }
        walk.map_or(Finding::Landings(Vec::new()), Finding::Found)
    }

    /// Also returns the journey's cost.
    fn polish(
        &self,
        scratch: &mut Scratch,
        mut strolls: Vec<Stroll>,
        links: Vec<Arc<OffMeshLink>>,
        worth_gaining: f64,
    ) -> (Journey, f64) {
        const SLIDES: usize = 3;
        strolls.iter_mut().for_each(|stroll| stroll.smooth(self, scratch, worth_gaining));
        for (index, link) in
            (0..SLIDES).flat_map(|_| links.iter().enumerate()).filter(|(_, link)| link.is_ledge())
        {
            if let [before, after, ..] = &mut strolls[index..] {
                smooth::slide_along_ledge(self, scratch, link, [before, after]);
            }
        }
        let hop = |(link, pair): (Arc<OffMeshLink>, &[Stroll])| {
            let cost = self.link_cost(&link, [pair[0].ends()[1], pair[1].ends()[0]]);
            (link, cost)
        };
        let hops: Vec<_> = links.into_iter().zip(strolls.windows(2)).map(hop).collect();
        let cost = strolls.iter().map(Stroll::cost).chain(hops.iter().map(|hop| hop.1)).sum();
        let leg = |stroll: &Stroll| WalkedLeg {
            ends: stroll.ends(),
            line: stroll.line(),
            is_taut: stroll.is_taut(),
        };
        (Journey { legs: strolls.iter().map(leg).collect(), hops }, cost)
    }
}
