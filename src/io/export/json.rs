//! A graph as plain JSON, or as GeoJSON features.

use serde_json::{Value, json};

use crate::values::frame::{Axes, Frame};
use crate::values::graph::{Edge, Graph, GraphMarks, Node};
use crate::values::markings::{LinkMark, ZoneEffect, ZoneMark};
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

fn zone_properties(zone: &ZoneMark, frame: Frame) -> Value {
    let heights = zone.heights.map(|height| frame.origin.z + height * frame.cell);
    let heights = Some(heights)
        .filter(|heights| !frame.axes.is_flat() && heights.iter().all(|height| height.is_finite()));
    let mut properties = without_nulls(json!({"id": zone.id, "kind": zone.kind, "heights": heights}));
    match zone.effect {
        ZoneEffect::Weight(weight) => properties["weight"] = weight.into(),
        ZoneEffect::Closed => properties["closed"] = true.into(),
        ZoneEffect::Low(headroom) => properties["headroom"] = (headroom * frame.cell).into(),
    }
    properties
}

fn polygon(zone: &ZoneMark, frame: Frame) -> Vec<[f64; 2]> {
    zone.outline.iter().map(|corner| frame.to_upright(corner.extend(0.0)).truncate().into()).collect()
}

fn link_properties(link: &LinkMark) -> Value {
    without_nulls(
        json!({"id": link.id, "kind": link.kind, "one_way": link.is_one_way, "usable": link.is_usable}),
    )
}

/// The lists of zones and links, unless they are empty.
fn plain_marks(GraphMarks { frame, zones, links }: &GraphMarks) -> [Option<Vec<Value>>; 2] {
    let zones = zones.iter().map(|(zone, _)| {
        let mut object = zone_properties(zone, *frame);
        object["polygon"] = json!(polygon(zone, *frame));
        object
    });
    let links = links.iter().map(|link| {
        let (mut object, point) = (link_properties(link), |end| frame.to_world(end).to_vec());
        [object["from"], object["to"]] = link.middle().map(|end| point(end).into());
        object["ledge"] = json!(link.id.is_none().then(|| link.from.map(point)));
        without_nulls(object)
    });
    [zones.collect::<Vec<_>>(), links.collect()].map(|list| Some(list).filter(|list| !list.is_empty()))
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
    let [zones, links] = graph.marks.as_deref().map(plain_marks).unwrap_or_default();
    let document = json!({"gravity": gravity, "timestep": timestep, "max_fall_speed": graph.max_fall_speed, "nodes": nodes, "edges": edges, "zones": zones, "links": links, "paths": paths});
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
    let extra = |kind: &str, coordinates: Value, properties: Value| {
        let geometry =
            json!({"type": "GeometryCollection", "geometries": [{"type": kind, "coordinates": coordinates}]});
        json!({"type": "Feature", "geometry": geometry, "properties": properties})
    };
    let paths = paths.iter().map(|path| {
        extra(
            "LineString",
            path.points().iter().copied().map(position).collect(),
            json!({"length": path.length()}),
        )
    });
    let marks = graph.marks.as_deref().into_iter().flat_map(|&GraphMarks { frame, ref zones, ref links }| {
        let zones = zones.iter().map(move |(zone, _)| {
            let mut corners = polygon(zone, frame);
            corners.extend(corners.first().copied());
            extra("Polygon", json!([corners]), json!({"zone": zone_properties(zone, frame)}))
        });
        zones.chain(links.iter().map(move |link| {
            let ends = link.middle().map(|end| position(frame.to_world(end)));
            extra("LineString", json!(ends), json!({"link": link_properties(link)}))
        }))
    });
    let features: Value = nodes.chain(edges).chain(paths).chain(marks).collect();
    format!("{}\n", json!({"type": "FeatureCollection", "features": features}))
}
