//! Baking a box of a map again.

mod cases;
mod random;

use clearway::{Backend, BakeOptions, Map, Scene};

fn on_cpu(scene: &Scene, options: &BakeOptions) -> Map {
    clearway::bake(scene, &options.clone().backend(Backend::Cpu)).unwrap()
}
