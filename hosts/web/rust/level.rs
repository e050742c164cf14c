//! Reading a level and baking it.

use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use clearway::{BakeOptions, Map, Scene};
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::drawing::debug_mesh;
use crate::failure::{Failure, Outcome};
use crate::input::{query, whole};
use crate::output::ToJs;
use crate::world::{RawWorld, ends};

#[wasm_bindgen]
pub struct RawLevel {
    scene: Rc<Scene>,
    options: BakeOptions,
}

impl RawLevel {
    fn new(options: &str, read: impl FnOnce(&BakeOptions) -> clearway::Result<Scene>) -> Outcome<Self> {
        let options = BakeOptions::from_json(options)?;
        Ok(Self { scene: read(&options)?.into(), options })
    }
}

fn size(columns: &JsValue, rows: &JsValue) -> Outcome<[u32; 2]> {
    Ok([whole(columns, "columns", u32::MAX)?, whole(rows, "rows", u32::MAX)?])
}

fn in_threes<'a, T>(values: &'a [T], name: &str) -> Outcome<&'a [[T; 3]]> {
    match values.as_chunks() {
        (threes, []) => Ok(threes),
        _ => Err(Failure::invalid(format!("`{name}` must come in threes, and there are {}", values.len()))),
    }
}

#[wasm_bindgen]
impl RawLevel {
    /// The first file is the level.
    pub fn from_files(names: Vec<String>, contents: Vec<Uint8Array>, options: &str) -> Outcome<RawLevel> {
        let level = names.first().ok_or_else(|| Failure::invalid("there are no files to bake"))?;
        let files = names.iter().zip(contents.iter().map(Uint8Array::to_vec));
        Self::new(options, |options| clearway::with_files(files, || Scene::import(level, options)))
    }

    pub fn from_mesh(vertices: &[f64], indices: &[u32], options: &str) -> Outcome<RawLevel> {
        let (vertices, triangles) = (in_threes(vertices, "vertices")?, in_threes(indices, "indices")?);
        Self::new(options, |_| Scene::mesh(vertices, triangles))
    }

    pub fn from_heights(
        columns: &JsValue,
        rows: &JsValue,
        heights: Vec<f32>,
        options: &str,
    ) -> Outcome<RawLevel> {
        let [columns, rows] = size(columns, rows)?;
        Self::new(options, |_| Scene::heightmap(columns, rows, heights))
    }

    pub fn from_plan(columns: &JsValue, rows: &JsValue, free: &[u8], options: &str) -> Outcome<RawLevel> {
        let [columns, rows] = size(columns, rows)?;
        Self::new(options, |_| Scene::occupancy(columns, rows, free.iter().map(|&cell| cell != 0).collect()))
    }

    pub fn debug_mesh(&self) -> Outcome {
        Ok(debug_mesh(&self.scene.debug_mesh(&self.options)?))
    }

    pub fn explain(&self, world: &RawWorld, from: &JsValue, to: &JsValue, options: &JsValue) -> Outcome {
        let ([from, to], bake) = (ends(from, to)?, self.options.clone().backend(clearway::Backend::Cpu));
        Ok(world.map()?.explain_with(&self.scene, &bake, from, to, &query(options)?)?.to_js())
    }

    pub fn bake(&self, on_stage: Function, times_shaders: bool) -> RawBake {
        let announce = move |stage: &str| _ = on_stage.call1(&JsValue::NULL, &stage.into());
        let options = self.options.clone().time_shaders(times_shaders).on_stage(announce);
        let scene = self.scene.clone();
        RawBake(Box::pin(async move { clearway::bake_async(&scene, &options).await }))
    }
}

/// A bake under way. JavaScript polls it, so that running out of memory rejects the caller's promise: in an
/// executor's task, it would leave that waiting for ever.
#[wasm_bindgen]
pub struct RawBake(Pin<Box<dyn Future<Output = clearway::Result<Map>>>>);

struct Callback(Function);

impl Wake for Callback {
    fn wake(self: Arc<Self>) {
        _ = self.0.call0(&JsValue::NULL);
    }
}

#[wasm_bindgen]
impl RawBake {
    /// Returns nothing if it has to wait, and calls `wake` when it can go on.
    pub fn poll(&mut self, wake: Function) -> Outcome<Option<RawWorld>> {
        match self.0.as_mut().poll(&mut Context::from_waker(&Waker::from(Arc::new(Callback(wake))))) {
            Poll::Pending => Ok(None),
            Poll::Ready(map) => Ok(Some(RawWorld(map?.into()))),
        }
    }
}
