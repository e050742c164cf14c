//! A sparse graph of straight lanes for one robot, such as Nav2's route server takes.
//!
//! It starts as the waypoints that the robot fits, and uses only a map's public queries.

mod lanes;
mod thin;

use self::lanes::LaneGraph;
use crate::values::error::{Error, QueryError, Result};
use crate::values::graph::{Graph, Node};
use crate::values::point::Point;
use crate::values::query::Query;
use crate::worlds::corridor::Map;

impl Map {
    /// A sparse, connected graph whose every edge is a straight line that keeps this radius from the walls.
    ///
    /// Each station is a name and a point, which moves as a path's end does and becomes a node. The graph covers the
    /// [island](Self::islands) that the stations are on, or with none the largest.
    pub fn route_graph(&self, radius: f64, stations: &[(&str, Point)]) -> Result<Graph> {
        let query = Query::new().radius(radius);
        let largest = self.islands(radius)?.first().map(|island| island.widest.centre);
        let largest =
            largest.ok_or_else(|| Error::invalid(format!("a radius of {radius} fits nowhere on the map")))?;
        let stations = self.place_stations(stations, &query)?;
        let waypoints = self.graph();
        let mut lanes = follow_axis(self, &waypoints, radius);

        let anchor = stations.first().map_or(self.nearest(largest, &query), |&(_, position)| Ok(position))?;
        let start = attach(&mut lanes, anchor);
        lanes.keep_joined_to(start);
        for (index, &(_, position)) in stations.iter().enumerate() {
            let node = if index == 0 { start } else { attach(&mut lanes, position) };
            lanes.nodes[node].is_station = true;
        }
        thin::thin(&mut lanes);
        if lanes.nodes.iter().all(|node| node.lanes.is_empty()) {
            add_only_lane(&mut lanes, start)?;
        }
        let loose = lanes.nodes.iter().find(|node| node.is_station && node.lanes.is_empty());
        if let Some(position) = loose.map(|node| node.position) {
            return Err(Error::invalid(format!(
                "the station at {position:?} has too little room to join the graph"
            )));
        }
        let mut graph = Graph::new(waypoints.axes);
        graph.stations = stations;
        fill(&mut graph, &lanes);
        Ok(graph)
    }

    fn place_stations(&self, stations: &[(&str, Point)], query: &Query) -> Result<Vec<(String, Point)>> {
        let mut placed: Vec<(String, Point)> = Vec::new();
        for &(name, point) in stations {
            let fault = |cause: String| Error::invalid(format!("the station {name:?} {cause}"));
            let position = self.nearest(point, query).map_err(|cause| match cause {
                QueryError::Invalid(cause) => fault(format!("is not valid: {cause}")),
                _ => fault(format!("is at {point:?}, where the robot does not fit")),
            })?;
            if let Some((other, _)) = placed.iter().find(|(other, at)| other == name || *at == position) {
                return Err(fault(format!("has the same name or place as {other:?}")));
            }
            if let Some((first, _)) =
                placed.first().filter(|(_, start)| self.path(*start, position, query).is_err())
            {
                return Err(fault(format!("cannot be reached from {first:?}")));
            }
            placed.push((name.into(), position));
        }
        Ok(placed)
    }
}

/// The links between waypoints that the robot fits, bent where the straight line passes too near a wall.
fn follow_axis<'a>(map: &'a Map, waypoints: &Graph, radius: f64) -> LaneGraph<'a> {
    let (mut lanes, query) = (LaneGraph { map, radius, nodes: Vec::new() }, Query::new().radius(radius));
    let discs: Vec<Node> = waypoints.nodes().collect();
    let mut nodes = vec![None; discs.len()];
    for edge in waypoints.edges().filter(|edge| edge.from < edge.to) {
        let Some(room) = edge.clearance.filter(|&room| room >= radius * (1.0 - 1e-9)) else { continue };
        let ends = [edge.from, edge.to].map(|waypoint| {
            let Node { position, radius: room, .. } = discs[waypoint];
            let add = || Some(lanes.add_node_with(map.nearest(position, &query).ok()?, room?));
            *nodes[waypoint].get_or_insert_with(add)
        });
        if let [Some(a), Some(b)] = ends {
            lanes.join(a, b, room);
        }
    }
    lanes
}

/// A node at a point, joined to the nearest node that it can reach. One in plain view is preferred.
fn attach(lanes: &mut LaneGraph, position: Point) -> usize {
    /// Nodes behind a wall may be nearer, but seldom this many.
    const TRIED_IN_VIEW: usize = 32;
    let is_live = |&node: &usize| lanes.nodes[node].is_station || !lanes.nodes[node].lanes.is_empty();
    let mut near: Vec<usize> = (0..lanes.nodes.len()).filter(is_live).collect();
    let distance = |node: usize| lanes.nodes[node].position.distance(position);
    near.sort_by_cached_key(|&node| distance(node).to_bits());
    if let Some(&same) = near.first().filter(|&&node| distance(node) < lanes.map.cell_size() * 1e-6) {
        lanes.nodes[same].position = position;
        return same;
    }
    let is_in_view = |&node: &usize| lanes.is_clear([position, lanes.nodes[node].position], lanes.radius);
    let in_view = near.iter().copied().take(TRIED_IN_VIEW).find(is_in_view);
    let node = lanes.add_node(position);
    let room = lanes.nodes[node].room;
    in_view.into_iter().chain(near).any(|other| lanes.join(node, other, room));
    node
}

/// A room with no corridor has one waypoint, but a graph needs an edge.
fn add_only_lane(lanes: &mut LaneGraph, node: usize) -> Result<()> {
    let (from, query) = (lanes.nodes[node].position, Query::new().radius(lanes.radius));
    let others = (0..16).filter_map(|seed| lanes.map.random_point(from, f64::INFINITY, seed, &query).ok());
    let furthest = others.filter(|&to| to != from).max_by_key(|&to| from.distance(to).to_bits());
    match furthest.map(|to| lanes.add_node(to)).filter(|&other| lanes.join(node, other, lanes.radius)) {
        Some(_) => Ok(()),
        None => Err(Error::invalid(format!("a robot of radius {} has no room to move", lanes.radius))),
    }
}

fn fill(graph: &mut Graph, lanes: &LaneGraph) {
    let kept: Vec<usize> =
        (0..lanes.nodes.len()).filter(|&node| !lanes.nodes[node].lanes.is_empty()).collect();
    for node in kept.iter().map(|&node| &lanes.nodes[node]) {
        graph.add_node(Node { radius: Some(node.room), ..Node::at(node.position) });
    }
    for (number, &a) in (0..).zip(&kept) {
        for &b in lanes.nodes[a].lanes.keys().filter(|&&b| a < b) {
            graph.link_both_ways(
                [number, kept.partition_point(|&node| node < b) as u32],
                lanes.clearance(a, b),
            );
        }
    }
}
