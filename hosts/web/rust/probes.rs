//! The queries that the small build goes without.

use clearway::World;
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Outcome};
use crate::input::{self, number, point, query};
use crate::output::{ToJs, list};
use crate::world::{RawWorld, ends};

macro_rules! on_a_floor {
    ($any:expr, $world:ident => $call:expr) => {
        match &$any.0 {
            World::Corridors($world) => Ok($call?),
            World::Navmesh($world) => Ok($call?),
            World::Areas($world) => Ok($call?),
            _ => Err(Failure::invalid("this needs a baked map, a navmesh or areas")),
        }
    };
}

#[wasm_bindgen]
impl RawWorld {
    pub fn explain(&self, from: &JsValue, to: &JsValue, options: &JsValue) -> Outcome {
        let [from, to] = ends(from, to)?;
        Ok(self.0.explain(from, to, &query(options)?)?.to_js())
    }

    pub fn slide(&self, from: &JsValue, to: &JsValue, options: &JsValue) -> Outcome {
        let ([from, to], query) = (ends(from, to)?, query(options)?);
        on_a_floor!(self, world => world.slide(from, to, &query)).map(|end| end.to_js())
    }

    pub fn clearance(&self, at: &JsValue) -> Outcome<f64> {
        on_a_floor!(self, world => world.clearance(point(at, "point")?))
    }

    pub fn walls_near(&self, at: &JsValue, within: &JsValue, options: &JsValue) -> Outcome {
        let (at, within, query) = (point(at, "point")?, number(within, "within")?, query(options)?);
        on_a_floor!(self, world => world.walls_near(at, within, &query)).map(list)
    }

    pub fn random_point(
        &self,
        from: &JsValue,
        within: &JsValue,
        seed: &JsValue,
        options: &JsValue,
    ) -> Outcome {
        let (from, within, query) = (point(from, "from")?, number(within, "within")?, query(options)?);
        let seed = input::whole(seed, "seed", u32::MAX)?.into();
        on_a_floor!(self, world => world.random_point(from, within, seed, &query)).map(|found| found.to_js())
    }
}
