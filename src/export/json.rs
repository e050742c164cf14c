//! A graph as plain JSON, or as GeoJSON features.

use serde_json::{Value, json};

use crate::graph::{Edge, Graph, Node};
use crate::path::Path;
use crate::point::Point;

/// Leaves out the keys that this kind of world has no value for.
fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

pub fn plain(graph: &Graph, paths: &[Path]) -> String {
    let node = |node: &Node| without_nulls(json!({"position": *node.position, "radius": node.radius}));
    let edge = |Edge { from, to, cost, clearance }| {
        without_nulls(json!({"from": from, "to": to, "cost": cost, "clearance": clearance}))
    };
    let path = |path: &Path| {
        let points: Value = path.points().iter().map(|point| point.to_vec()).collect();
        json!({"length": path.length(), "points": points})
    };
    let paths = (!paths.is_empty()).then(|| Value::from_iter(paths.iter().map(path)));
    let [nodes, edges] =
        [Value::from_iter(graph.nodes().map(node)), Value::from_iter(graph.edges().map(edge))];
    format!("{}\n", without_nulls(json!({"nodes": nodes, "edges": edges, "paths": paths})))
}

/// GeoJSON puts the height last, whichever axis is up in the world.
pub fn features(graph: &Graph, paths: &[Path]) -> String {
    let position = |point: Point| json!(graph.axes.upright(point.vector()).to_array()[..graph.dimensions()]);
    let positions: Vec<Value> = graph.nodes().map(|node| position(node.position)).collect();
    let feature = |kind: &str, coordinates: Value, properties: Value| {
        let geometry = json!({"type": kind, "coordinates": coordinates});
        json!({"type": "Feature", "geometry": geometry, "properties": without_nulls(properties)})
    };
    let nodes = graph
        .nodes()
        .enumerate()
        .map(|(id, node)| feature("Point", positions[id].clone(), json!({"id": id, "radius": node.radius})));
    let edges = (positions.len()..).zip(graph.edges()).map(|(id, Edge { from, to, cost, clearance })| {
        let properties =
            json!({"id": id, "startid": from, "endid": to, "cost": cost, "clearance": clearance});
        feature("LineString", json!([positions[from], positions[to]]), properties)
    });
    let paths = paths.iter().map(|path| {
        feature(
            "LineString",
            path.points().iter().copied().map(position).collect(),
            json!({"length": path.length()}),
        )
    });
    let features: Value = nodes.chain(edges).chain(paths).collect();
    format!("{}\n", json!({"type": "FeatureCollection", "features": features}))
}
