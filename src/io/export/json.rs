//! A graph as plain JSON, or as GeoJSON features.

use serde_json::{Value, json};

use crate::values::frame::Axes;
use crate::values::graph::{Edge, Graph, Node};
use crate::values::path::Path;
use crate::values::point::Point;

/// Leaves out the keys that this kind of world has no value for.
fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

/// Adds how a platformer's character moves along an edge.
fn with_motion(mut object: Value, edge: Edge) -> Value {
    if let Some((kind, velocity)) = edge.kind.zip(edge.velocity) {
        object["kind"] = kind.to_string().into();
        object["velocity"] = json!(*velocity);
        object["duration"] = edge.cost.into();
    }
    without_nulls(object)
}

fn station_name(graph: &Graph, node: Node) -> Option<&str> {
    graph.stations.iter().find(|(_, position)| *position == node.position).map(|(name, _)| name.as_str())
}

pub fn plain(graph: &Graph, paths: &[Path]) -> String {
    let node = |node: Node| {
        let Node { position, radius, group, normal, .. } = node;
        without_nulls(
            json!({"name": station_name(graph, node), "position": *position, "radius": radius, "group": group, "normal": normal.as_deref()}),
        )
    };
    let edge = |edge: Edge| {
        let Edge { from, to, cost, clearance, .. } = edge;
        with_motion(json!({"from": from, "to": to, "cost": cost, "clearance": clearance}), edge)
    };
    let path = |path: &Path| {
        let points: Value = path.points().iter().map(|point| point.to_vec()).collect();
        json!({"length": path.length(), "points": points})
    };
    let paths = (!paths.is_empty()).then(|| Value::from_iter(paths.iter().map(path)));
    let [nodes, edges] =
        [Value::from_iter(graph.nodes().map(node)), Value::from_iter(graph.edges().map(edge))];
    let (gravity, timestep) = graph.gravity.map(|(gravity, timestep)| (gravity.to_vec(), timestep)).unzip();
    let document = json!({"gravity": gravity, "timestep": timestep, "max_fall_speed": graph.max_fall_speed, "nodes": nodes, "edges": edges, "paths": paths});
    format!("{}\n", without_nulls(document))
}

/// GeoJSON puts the height last, whichever axis is up in the world. The properties are those of a Nav2 route graph.
pub fn features(graph: &Graph, paths: &[Path]) -> String {
    let position =
        |point: Point| json!(graph.axes.upright(point.vector()).to_array()[..graph.axes.dimensions()]);
    let positions: Vec<Value> = graph.nodes().map(|node| position(node.position)).collect();
    let feature = |kind: &str, coordinates: Value, properties: Value| {
        let geometry = json!({"type": kind, "coordinates": coordinates});
        json!({"type": "Feature", "geometry": geometry, "properties": without_nulls(properties)})
    };
    let nodes = graph.nodes().enumerate().map(|(id, node)| {
        let frame = (graph.axes == Axes::FlatYUp && node.radius.is_some()).then_some("map");
        let metadata = without_nulls(
            json!({"name": station_name(graph, node), "radius": node.radius, "group": node.group, "normal": node.normal.map(position)}),
        );
        feature("Point", positions[id].clone(), json!({"id": id, "frame": frame, "metadata": metadata}))
    });
    let edges = (positions.len()..).zip(graph.edges()).map(|(id, edge)| {
        let Edge { from, to, cost, clearance, .. } = edge;
        let metadata = with_motion(json!({"clearance": clearance}), edge);
        let properties = json!({"id": id, "startid": from, "endid": to, "cost": cost, "overridable": true, "metadata": metadata});
        feature("LineString", json!([positions[from], positions[to]]), properties)
    });
    // Nav2 takes every bare line for an edge, and passes over collections.
    let paths = paths.iter().map(|path| {
        let line = json!({"type": "LineString", "coordinates": Value::from_iter(path.points().iter().copied().map(position))});
        let geometry = json!({"type": "GeometryCollection", "geometries": [line]});
        json!({"type": "Feature", "geometry": geometry, "properties": {"length": path.length()}})
    });
    let features: Value = nodes.chain(edges).chain(paths).collect();
    format!("{}\n", json!({"type": "FeatureCollection", "features": features}))
}
