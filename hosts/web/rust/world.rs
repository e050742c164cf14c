//! Loading and the main queries, which both builds have.

use clearway::{Point, QueryError, World};
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Outcome, in_camel_case};
use crate::input::{self, point, query};
use crate::output::{ToJs, list, object, path_answer};

#[cfg(feature = "full")]
type Held = World;
/// The other kinds of world would make the small build half as large again.
#[cfg(not(feature = "full"))]
type Held = clearway::Map;

#[wasm_bindgen]
pub struct RawWorld(pub(crate) Held);

pub fn ends(from: &JsValue, to: &JsValue) -> Outcome<[Point; 2]> {
    Ok([point(from, "from")?, point(to, "to")?])
}

#[wasm_bindgen]
impl RawWorld {
    /// A name makes an error say which file it is about.
    pub fn load(bytes: &[u8], name: Option<String>) -> Outcome<RawWorld> {
        Held::from_bytes(bytes).map(Self).map_err(|error| {
            let file = name.map(|name| name + ": ").unwrap_or_default();
            Failure::new(clearway::ErrorCode::BadFile, format!("{file}{error}"))
        })
    }

    /// What no edit changes.
    pub fn facts(&self) -> JsValue {
        let world = self.0.clone();
        #[cfg(not(feature = "full"))]
        let world = World::from(world);
        let (kind, cell) = match &world {
            World::Corridors(map) => ("corridors", Some(map.cell_size())),
            World::Navmesh(_) => ("navmesh", None),
            World::Areas(_) => ("areas", None),
            World::Platformer(_) => ("platformer", None),
            _ => ("surface", None),
        };
        let notes = list(self.0.notes().iter().map(|note| in_camel_case(note)));
        object!(kind: kind, cell: cell, bounds: self.0.bounds(), upward: world.upward(), notes: notes)
    }

    pub fn filtered(&self, filter: &JsValue) -> Outcome<RawWorld> {
        Ok(Self(self.0.filtered(&input::filter(filter)?)?))
    }

    pub fn path(&self, from: &JsValue, via: &JsValue, to: &JsValue, options: &JsValue) -> Outcome {
        let ([from, to], query) = (ends(from, to)?, query(options)?);
        path_answer(if via.is_undefined() {
            self.0.path(from, to, &query)
        } else {
            self.0.path_via(from, &input::items(via, "via", point)?, to, &query)
        })
    }

    pub fn nearest(&self, at: &JsValue, options: &JsValue) -> Outcome {
        match self.0.nearest(point(at, "point")?, &query(options)?) {
            Err(QueryError::StartOffMap) => Ok(JsValue::UNDEFINED),
            found => Ok(found?.to_js()),
        }
    }

    pub fn trace(&self, from: &JsValue, to: &JsValue, options: &JsValue) -> Outcome {
        let [from, to] = ends(from, to)?;
        Ok(self.0.trace(from, to, &query(options)?)?.to_js())
    }
}
