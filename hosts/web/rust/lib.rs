//! Clearway for JavaScript. `../src` wraps these exports in the package's own types.
#![forbid(unsafe_code)]

#[cfg(feature = "full")]
mod crowd;
#[cfg(feature = "full")]
mod drawing;
#[cfg(feature = "full")]
mod edits;
mod failure;
mod input;
#[cfg(feature = "full")]
mod level;
mod output;
#[cfg(feature = "full")]
mod probes;
mod world;

use wasm_bindgen::prelude::*;

use crate::failure::Failure;

#[wasm_bindgen(start)]
fn start() {
    // A trap would say only "unreachable".
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_val(Failure::new(clearway::ErrorCode::Panicked, panic.to_string()).into())
    }));
}
