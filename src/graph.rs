//! A world's nodes and edges, as callers see and export them.

use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;

use crate::frame::Axes;
use crate::point::Point;

/// A place in a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Where it is.
    pub position: Point,
    /// For a waypoint, the distance to the nearest wall in world units.
    pub radius: Option<f64>,
}

/// One direction of a way between two nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// The index of the node that it leaves.
    pub from: usize,
    /// The index of the node that it reaches.
    pub to: usize,
    /// Its length in world units.
    pub cost: f64,
    /// Between waypoints, the largest radius that can get from one to the other this way.
    pub clearance: Option<f64>,
}

/// A snapshot of a world's waypoints and the links between them.
#[derive(Clone, Debug)]
pub struct Graph {
    pub(crate) axes: Axes,
    /// Each edge's cost and clearance.
    inner: DiGraph<Node, (f64, Option<f64>)>,
}

impl Graph {
    pub(crate) fn new(axes: Axes) -> Self {
        Self { axes, inner: DiGraph::new() }
    }

    pub(crate) fn add_node(&mut self, node: Node) {
        self.inner.add_node(node);
    }

    pub(crate) fn link_both_ways(&mut self, ends: [u32; 2], clearance: f64) {
        let [a, b] = ends.map(petgraph::graph::NodeIndex::from);
        let weight = (self.inner[a].position.distance(self.inner[b].position), Some(clearance));
        self.inner.add_edge(a, b, weight);
        self.inner.add_edge(b, a, weight);
    }

    /// How many numbers each position has: 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.axes.dimensions()
    }

    /// The nodes, in the order that edges number them.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &Node> {
        self.inner.raw_nodes().iter().map(|node| &node.weight)
    }

    /// The edges, one for each direction that can be travelled.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge> {
        self.inner.edge_references().map(|edge| {
            let (cost, clearance) = *edge.weight();
            Edge { from: edge.source().index(), to: edge.target().index(), cost, clearance }
        })
    }
}
