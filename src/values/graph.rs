//! A world's nodes and edges, as callers see and export them.

use glam::{DVec2, DVec3};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::values::error::QueryError;
use crate::values::frame::{Axes, Frame};
use crate::values::markings::{LinkMark, Markings, ZoneMark};
use crate::values::path::MoveKind;
use crate::values::point::Point;
use crate::values::query::check_distance;

/// A place in a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Where it is.
    pub position: Point,
    /// For a waypoint, the distance to the nearest wall in world units.
    pub radius: Option<f64>,
    /// In a platformer graph, the number that it shares with the waypoints of every surface that touches its own.
    /// In a surface graph, the number of its island.
    pub group: Option<usize>,
    /// In a surface graph, the unit normal of its face.
    pub normal: Option<Point>,
}

impl Node {
    pub(crate) fn at(position: Point) -> Self {
        Self { position, radius: None, group: None, normal: None }
    }
}

/// One direction of a way between two nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// The index of the node that it leaves.
    pub from: usize,
    /// The index of the node that it reaches.
    pub to: usize,
    /// Its length in world units, or in a platformer graph its duration in seconds.
    pub cost: f64,
    /// Between waypoints, the largest radius that can get from one to the other this way.
    pub clearance: Option<f64>,
    /// In a platformer graph, how the character moves.
    pub kind: Option<MoveKind>,
    /// In a platformer graph, the velocity at the start, in units a second.
    pub velocity: Option<Point>,
}

impl Edge {
    pub(crate) fn between([from, to]: [u32; 2], cost: f64) -> Self {
        Self { from: from as usize, to: to as usize, cost, clearance: None, kind: None, velocity: None }
    }
}

/// A snapshot of a world's waypoints and the links between them.
#[derive(Clone, Debug)]
pub struct Graph {
    pub(crate) axes: Axes,
    /// The acceleration and timestep that a platformer's jumps are flown with.
    pub(crate) gravity: Option<(Point, f64)>,
    pub(crate) max_fall_speed: Option<f64>,
    /// In a route graph, the name of each station and the position of its node.
    pub(crate) stations: Vec<(String, Point)>,
    pub(crate) marks: Option<std::sync::Arc<GraphMarks>>,
    inner: DiGraph<Node, Edge>,
}

/// The zones and links that are exported with a graph.
#[derive(Debug)]
pub(crate) struct GraphMarks {
    pub frame: Frame,
    /// Each with its outline on the floor.
    pub zones: Vec<(ZoneMark, Vec<[DVec3; 2]>)>,
    pub links: Vec<LinkMark>,
}

impl Graph {
    pub(crate) fn new(axes: Axes) -> Self {
        Self {
            axes,
            gravity: None,
            max_fall_speed: None,
            stations: Vec::new(),
            marks: None,
            inner: DiGraph::new(),
        }
    }

    /// `floors_at` gives the heights of the floors at a position, in cells.
    pub(crate) fn marked(
        self,
        frame: Frame,
        Markings { zones, links }: Markings,
        floors_at: impl Fn(DVec2) -> Vec<f64>,
    ) -> Self {
        let with_lines = |zone: ZoneMark| {
            let lines = zone.lines_on_floor(&floors_at);
            (zone, lines)
        };
        let zones = zones.into_iter().map(with_lines).collect();
        Self { marks: Some(GraphMarks { frame, zones, links }.into()), ..self }
    }

    pub(crate) fn add_node(&mut self, node: Node) {
        self.inner.add_node(node);
    }

    pub(crate) fn add_edge(&mut self, edge: Edge) {
        self.inner.add_edge(NodeIndex::new(edge.from), NodeIndex::new(edge.to), edge);
    }

    pub(crate) fn link_both_ways(&mut self, ends: [u32; 2], clearance: f64) {
        let [a, b] = ends.map(|end| self.inner[NodeIndex::from(end)].position);
        for ends in [ends, [ends[1], ends[0]]] {
            self.add_edge(Edge { clearance: Some(clearance), ..Edge::between(ends, a.distance(b)) });
        }
    }

    /// The same graph without the waypoints and links that are too tight for this radius, in world units.
    /// Only a [`Map`](crate::Map)'s graph records what fits, so any other is kept whole.
    pub fn for_radius(&self, radius: f64) -> Result<Self, QueryError> {
        check_distance("the radius", radius)?;
        let fits = |room: Option<f64>| room.is_none_or(|room| room >= radius * (1.0 - 1e-9));
        let mut inner = self.inner.filter_map(
            |_, node| fits(node.radius).then_some(*node),
            |_, edge| fits(edge.clearance).then_some(*edge),
        );
        for index in inner.edge_indices() {
            if let Some((from, to)) = inner.edge_endpoints(index) {
                inner[index] = Edge { from: from.index(), to: to.index(), ..inner[index] };
            }
        }
        Ok(Self { stations: self.stations.clone(), marks: self.marks.clone(), inner, ..*self })
    }

    /// Each pair of nodes that an edge joins in either direction, once.
    pub(crate) fn links(&self) -> Vec<[usize; 2]> {
        let mut links: Vec<[usize; 2]> =
            self.edges().map(|edge| [edge.from.min(edge.to), edge.from.max(edge.to)]).collect();
        links.sort_unstable();
        links.dedup();
        links
    }

    /// In a [`route_graph`](crate::Map::route_graph), the index of the node that has this name.
    pub fn station(&self, name: &str) -> Option<usize> {
        let &(_, position) = self.stations.iter().find(|(own, _)| own == name)?;
        self.nodes().position(|node| node.position == position)
    }

    /// The nodes, in the order that edges number them.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node> {
        self.inner.raw_nodes().iter().map(|node| node.weight)
    }

    /// The edges, one for each direction that can be travelled.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge> {
        self.inner.raw_edges().iter().map(|edge| edge.weight)
    }
}
