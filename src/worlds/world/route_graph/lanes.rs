//! Nodes joined by straight lanes that one robot can drive.

use std::collections::BTreeMap;

use crate::values::point::Point;
use crate::values::query::Query;
use crate::worlds::corridor::Map;

pub struct LaneNode {
    pub position: Point,
    /// The distance to the nearest wall.
    pub room: f64,
    pub is_station: bool,
    /// By neighbour, the least room along the part of the medial axis that the lane stands for.
    pub lanes: BTreeMap<usize, f64>,
}

/// A node is removed by taking away its lanes, so numbers stay the same.
pub struct LaneGraph<'a> {
    pub map: &'a Map,
    pub radius: f64,
    pub nodes: Vec<LaneNode>,
}

impl LaneGraph<'_> {
    pub fn add_node(&mut self, position: Point) -> usize {
        self.add_node_with(position, self.map.clearance(position).unwrap_or(0.0))
    }

    pub fn add_node_with(&mut self, position: Point, room: f64) -> usize {
        let room = room.max(self.radius);
        self.nodes.push(LaneNode { position, room, is_station: false, lanes: BTreeMap::new() });
        self.nodes.len() - 1
    }

    pub fn link(&mut self, a: usize, b: usize, room: f64) {
        if a != b {
            self.nodes[a].lanes.entry(b).or_insert(room);
            self.nodes[b].lanes.entry(a).or_insert(room);
        }
    }

    /// Returns the lanes that it had.
    pub fn remove(&mut self, node: usize) -> BTreeMap<usize, f64> {
        let lanes = std::mem::take(&mut self.nodes[node].lanes);
        lanes.keys().for_each(|&other| _ = self.nodes[other].lanes.remove(&node));
        lanes
    }

    pub fn distance(&self, a: usize, b: usize) -> f64 {
        self.nodes[a].position.distance(self.nodes[b].position)
    }

    /// A query that moves no point by more than rounding does.
    fn in_place(&self, radius: f64) -> Query {
        Query::new().radius(radius).snap(self.map.cell_size() * 1e-6)
    }

    pub fn is_clear(&self, ends: [Point; 2], radius: f64) -> bool {
        matches!(self.map.trace(ends[0], ends[1], &self.in_place(radius)), Ok(None))
    }

    /// Joins two nodes by a straight lane, or else by several along a path. Returns whether there is a way.
    pub fn join(&mut self, a: usize, b: usize, room: f64) -> bool {
        let [from, to] = [a, b].map(|node| self.nodes[node].position);
        let mut last = a;
        if !self.is_clear([from, to], self.radius) {
            let query = self.in_place(self.radius).preferred_clearance((room - self.radius).max(0.0));
            let Ok(path) = self.map.path(from, to, &query) else { return false };
            for &bend in &path.points()[1..path.points().len() - 1] {
                let node = self.add_node(bend);
                self.link(last, node, room);
                last = node;
            }
        }
        self.link(last, b, room);
        true
    }

    /// The largest radius that can drive a lane, rounded down.
    pub fn clearance(&self, a: usize, b: usize) -> f64 {
        let ends = [a, b].map(|node| self.nodes[node].position);
        let (mut low, mut high) = (self.radius, self.nodes[a].room.min(self.nodes[b].room));
        while high - low > self.map.cell_size() / 16.0 {
            let middle = low.midpoint(high);
            if self.is_clear(ends, middle) { low = middle } else { high = middle }
        }
        low
    }

    /// Removes every node that cannot be reached from one.
    pub fn keep_joined_to(&mut self, start: usize) {
        let (mut reached, mut open) = (vec![false; self.nodes.len()], vec![start]);
        while let Some(node) = open.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                open.extend(self.nodes[node].lanes.keys());
            }
        }
        self.nodes
            .iter_mut()
            .zip(reached)
            .filter(|(_, is_reached)| !is_reached)
            .for_each(|(node, _)| node.lanes.clear());
    }
}
