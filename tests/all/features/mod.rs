//! What a bake finds besides floors, and how it is shown.

mod cli;
mod crouching;
mod in_the_way;
mod ledges;
mod names;
mod polygons;

use clearway::{Backend, BakeOptions, Map, Scene};
use glam::{DQuat, DVec3};

use crate::support::soup::Soup;

const ANGLES: [f64; 3] = [0.0, 0.4, 2.3];

fn options() -> BakeOptions {
    BakeOptions::new().cell_size(0.1).backend(Backend::Cpu)
}

/// Each map has been saved and loaded.
fn baked(scene: &Scene, options: &BakeOptions) -> Map {
    Map::from_bytes(&clearway::bake(scene, options).unwrap().to_bytes()).unwrap()
}

fn turned(angle: f64, point: [f64; 3]) -> [f64; 3] {
    (DQuat::from_rotation_y(angle) * DVec3::from(point)).into()
}

/// An OBJ level with a material for each part.
fn with_materials(parts: &[(&str, Soup)]) -> Scene {
    let mut text = String::new();
    for (name, soup) in parts {
        text += &format!("g {name}\nusemtl {name}\n");
        for triangle in &soup.0 {
            text.extend(triangle.map(|DVec3 { x, y, z }| format!("v {x} {y} {z}\n")));
            text += "f -3 -2 -1\n";
        }
    }
    let file = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    std::fs::write(&file, text).unwrap();
    Scene::import(&file, &BakeOptions::new()).unwrap()
}
