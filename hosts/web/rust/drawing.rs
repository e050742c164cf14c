//! A world as bytes to save and as vertex data to draw.

use clearway::{DebugMesh, DebugVertex, Map, World};
use js_sys::{Float32Array, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Outcome};
use crate::input::number;
use crate::output::{list, object};
use crate::world::RawWorld;

pub fn floats(values: impl IntoIterator<Item = f32>) -> JsValue {
    Float32Array::from(&Vec::from_iter(values)[..]).into()
}

fn vertices(vertices: &[DebugVertex]) -> JsValue {
    let colours: Vec<u8> = vertices.iter().flat_map(|vertex| vertex.colour).collect();
    object!(
        positions: floats(vertices.iter().flat_map(|vertex| vertex.position)),
        colours: JsValue::from(Uint8Array::from(&colours[..])),
    )
}

pub fn debug_mesh(mesh: &DebugMesh) -> JsValue {
    object!(lines: vertices(&mesh.lines), triangles: vertices(&mesh.triangles))
}

impl RawWorld {
    pub fn map(&self) -> Outcome<&Map> {
        if let World::Corridors(map) = &self.0 {
            Ok(map)
        } else {
            Err(Failure::invalid("this needs a baked map"))
        }
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    pub fn report(&self) -> JsValue {
        let Some((map, report)) = self.map().ok().and_then(|map| Some((map, map.report()?))) else {
            return JsValue::UNDEFINED;
        };
        let stages =
            report.stages.iter().map(|(name, time)| object!(name: name, ms: time.as_secs_f64() * 1e3));
        object!(
            backend: if report.adapter.is_some() { "gpu" } else { "cpu" },
            adapter: report.adapter,
            cells: map.cells().map(f64::from),
            ms: report.duration.as_secs_f64() * 1e3,
            stages: list(stages),
        )
    }

    pub fn debug_mesh(&self) -> JsValue {
        debug_mesh(&self.0.debug_mesh())
    }

    pub fn graph(&self) -> JsValue {
        let graph = self.0.graph();
        let edges: Vec<u32> = graph.edges().flat_map(|edge| [edge.from as u32, edge.to as u32]).collect();
        object!(
            positions: floats(graph.nodes().flat_map(|node| <[f32; 3]>::from(node.position))),
            radii: floats(graph.nodes().map(|node| node.radius.unwrap_or(0.0) as f32)),
            edges: JsValue::from(Uint32Array::from(&edges[..])),
            clearances: floats(graph.edges().map(|edge| edge.clearance.unwrap_or(f64::INFINITY) as f32)),
        )
    }

    pub fn islands(&self, radius: &JsValue) -> Outcome {
        Ok(list(self.map()?.islands(number(radius, "radius")?)?))
    }

    pub fn bottlenecks(&self, radius: &JsValue) -> Outcome {
        Ok(list(self.map()?.bottlenecks(number(radius, "radius")?)?))
    }

    pub fn island_floors(&self, radius: &JsValue) -> Outcome {
        let floors = self.map()?.island_floors(number(radius, "radius")?)?;
        Ok(list(
            floors.into_iter().map(|floor| floats(floor.into_iter().flatten().flat_map(<[f32; 3]>::from))),
        ))
    }
}
