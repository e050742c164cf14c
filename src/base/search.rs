//! Best-first search with one cost for each node: A* (Hart, Nilsson and Raphael, 1968), or Dijkstra with no estimate.
//!
//! It knows no geometry. The caller pops a node and offers its neighbours.
//! The planner's `door_search`, which keeps several costs for each node, is separate.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::NONE;

/// How a node was reached.
#[derive(Clone, Copy, Debug, Default)]
pub struct Visit {
    pub node: u32,
    /// The node before it, or [`NONE`] at a start.
    pub parent: u32,
    /// The caller's name for the way taken, so that two ways between the same nodes stay distinct.
    pub edge: u32,
    pub cost: f64,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    cost: f64,
    parent: u32,
    edge: u32,
    /// Equal to the search's `round` while open, one more once closed, and less when stale.
    round: u32,
}

/// Reusable search state over dense node ids.
#[derive(Default)]
pub struct Search {
    slots: Vec<Slot>,
    /// Priority bits, edge, node. Non-negative floats order as their bits do.
    open: BinaryHeap<Reverse<(u64, u32, u32)>>,
    round: u32,
}

impl Search {
    /// Forgets the last search in constant time.
    pub fn restart(&mut self) {
        self.open.clear();
        if self.round > u32::MAX - 4 {
            self.slots.clear();
            self.round = 0;
        }
        self.round += 2;
    }

    /// Records the visit if it is the cheapest yet to an unfinished node, and says whether it was.
    #[inline]
    pub fn offer(&mut self, visit: Visit, estimate: impl FnOnce() -> f64) -> bool {
        let Visit { node, parent, edge, cost } = visit;
        if node as usize >= self.slots.len() {
            self.slots.resize(node as usize + 1, Slot::default());
        }
        let slot = &mut self.slots[node as usize];
        if slot.round > self.round || (slot.round == self.round && slot.cost <= cost) {
            return false;
        }
        *slot = Slot { cost, parent, edge, round: self.round };
        self.open.push(Reverse(((cost + estimate()).abs().to_bits(), edge, node)));
        true
    }

    /// Finishes and returns the most promising node.
    pub fn pop(&mut self) -> Option<Visit> {
        self.pop_below(f64::INFINITY)
    }

    /// As [`Self::pop`], unless that node's cost and estimate come to more than `bound`.
    pub fn pop_below(&mut self, bound: f64) -> Option<Visit> {
        while let Some(&Reverse((_, _, node))) =
            self.open.peek().filter(|Reverse((key, ..))| f64::from_bits(*key) <= bound)
        {
            self.open.pop();
            let slot = &mut self.slots[node as usize];
            if slot.round == self.round {
                slot.round += 1;
                return Some(self.visit(node));
            }
        }
        None
    }

    /// The cheapest visit yet to a node, if there has been one.
    pub fn reached(&self, node: u32) -> Option<Visit> {
        self.slots.get(node as usize).filter(|slot| slot.round >= self.round).map(|_| self.visit(node))
    }

    /// The visits that led to a node, last first.
    pub fn route_back(&self, node: u32) -> impl Iterator<Item = Visit> + '_ {
        std::iter::successors(Some(self.visit(node)), |last| {
            (last.parent != NONE).then(|| self.visit(last.parent))
        })
    }

    fn visit(&self, node: u32) -> Visit {
        let Slot { cost, parent, edge, .. } = self.slots[node as usize];
        Visit { node, parent, edge, cost }
    }
}

/// A reusable set of dense ids that empties in constant time.
#[derive(Default)]
pub struct Marks {
    rounds: Vec<u32>,
    round: u32,
}

impl Marks {
    /// Empties the set, and makes room for ids below `len`.
    pub fn restart(&mut self, len: usize) {
        if self.round == u32::MAX {
            *self = Self::default();
        }
        self.round += 1;
        if self.rounds.len() < len {
            self.rounds.resize(len, 0);
        }
    }

    /// Says whether the id is new.
    pub fn insert(&mut self, id: u32) -> bool {
        std::mem::replace(&mut self.rounds[id as usize], self.round) != self.round
    }

    pub fn contains(&self, id: u32) -> bool {
        self.rounds[id as usize] == self.round
    }
}

#[cfg(test)]
mod tests {
    use petgraph::graph::{DiGraph, NodeIndex};
    use petgraph::visit::EdgeRef;

    use super::*;

    #[test]
    fn costs_and_routes_match_petgraph() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut search = Search::default();
        for _ in 0..50 {
            let edges = (0..120).map(|_| (random.u32(..40), random.u32(..40), f64::from(random.u32(1..20))));
            let graph = DiGraph::<(), f64>::from_edges(edges.chain([(0, 39, 100.0)]));
            let expected = petgraph::algo::dijkstra(&graph, 0.into(), None, |edge| *edge.weight());
            search.restart();
            search.offer(Visit { node: 0, parent: NONE, edge: NONE, cost: 0.0 }, || 0.0);
            let mut reached = 0;
            while let Some(visit) = search.pop() {
                let node = NodeIndex::from(visit.node);
                let taken = search.route_back(visit.node).filter(|step| step.edge != NONE);
                let walked: f64 = taken.map(|step| graph.raw_edges()[step.edge as usize].weight).sum();
                assert_eq!((visit.cost, walked), (expected[&node], expected[&node]));
                reached += 1;
                for edge in graph.edges(node) {
                    let (node, cost) = (edge.target().index() as u32, visit.cost + edge.weight());
                    search.offer(
                        Visit { node, parent: visit.node, edge: edge.id().index() as u32, cost },
                        || 0.0,
                    );
                }
            }
            assert_eq!(reached, expected.len());
        }
    }
}
