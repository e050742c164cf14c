//! Changing a world that is in use.

use clearway::Edit;
use wasm_bindgen::prelude::*;

use crate::failure::Outcome;
use crate::output::{ToJs, list, object};
use crate::world::RawWorld;

#[wasm_bindgen]
impl RawWorld {
    /// What edits have put in it.
    pub fn contents(&self) -> JsValue {
        object!(
            obstacles: list(self.0.obstacles().map(|(id, _)| id)),
            zones: list(self.0.zones().map(|(id, ..)| id)),
            links: list(self.0.links().map(|(id, _)| id)),
            looseLinks: list(self.0.loose_links()),
            kinds: list(self.0.kinds()),
        )
    }

    pub fn snapshot(&self) -> RawWorld {
        Self(self.0.clone())
    }

    pub fn edit(&mut self, json: &str) -> Outcome {
        Ok(self.0.edit(&Edit::from_json(json)?)?.bounds.to_js())
    }
}
