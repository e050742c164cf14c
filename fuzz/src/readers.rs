//! Feeds bytes to a reader, which must neither panic nor hang. The first line is the file's extension, or a decoder's name.
//!
//! `fuzz/run` builds and runs it.
#![no_main]

use std::path::PathBuf;

use clearway::{Areas, BakeOptions, Edit, Level, LevelOptions, Query, Scene, World};

const SCENES: [&str; 8] = ["obj", "gltf", "glb", "pgm", "tif", "exr", "raw", "map"];

/// A fixture for each decoder of compressed glTF. The fuzzer's bytes replace its buffer.
const PACKED: [(&str, &str); 3] = [
    ("draco", include_str!("../../tests/fixtures/ramp-draco.gltf")),
    ("meshopt", include_str!("../../tests/fixtures/ramp-meshopt.gltf")),
    ("meshopt-khr", include_str!("../../tests/fixtures/ramp-meshopt-khr.gltf")),
];

const ROS_MAP: &str =
    "image: a.pgm\nresolution: 0.05\norigin: [1, 2, 0]\nfree_thresh: 0.2\noccupied_thresh: 0.6";

/// Writes a file into this process's own folder.
fn save(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let folder = std::env::temp_dir().join(format!("clearway-fuzz-{}", std::process::id()));
    let file = folder.join(name);
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(&file, bytes))
        .expect("the temporary folder is writable");
    file
}

fn read(extension: &str, bytes: &[u8]) -> clearway::Result<()> {
    let saved = || save(&format!("input.{extension}"), bytes);
    if let Some((_, gltf)) = PACKED.iter().find(|(name, _)| *name == extension) {
        // The fixture's views must stay inside the buffer.
        save("packed.bin", [bytes, &[0; 256]].concat());
        let gltf = gltf.replace(r#""uri":"#, r#""uri":"packed.bin","name":"#);
        return Scene::import(save("packed.gltf", gltf), &BakeOptions::new()).map(drop);
    }
    match extension {
        "yaml" => {
            save("a.pgm", "P2 2 2 255 0 205 254 0");
            drop(Scene::import(saved(), &BakeOptions::new()));
            Scene::import(save("map.yaml", ROS_MAP), &BakeOptions::new().keepout(saved())).map(drop)
        }
        _ if SCENES.contains(&extension) => Scene::import(saved(), &BakeOptions::new()).map(drop),
        "tmx" | "ldtk" | "level" => {
            drop(Scene::import(saved(), &BakeOptions::new()));
            drop(Areas::import_tiled(saved(), &[]));
            Level::import(saved(), &LevelOptions::new()).map(drop)
        }
        "areas" => Areas::import(saved()).map(drop),
        "jsonl" | "csv" | "scen" => {
            clearway::stream_requests(bytes).for_each(drop);
            clearway::read_requests(saved()).map(drop)
        }
        "edit" => {
            let mut map = clearway::bake(&Scene::occupancy(9, 9, vec![true; 81])?, &BakeOptions::new())?;
            map.edit(&Edit::import(saved())?)?;
            Ok(map.path([1.0, 1.0], [8.0, 8.0], &Query::new().radius(0.4)).map(drop)?)
        }
        "nav" => {
            // With its checksum repaired, damage reaches the checks behind it.
            let body = &bytes[..bytes.len().saturating_sub(4)];
            let world = World::from_bytes(&[body, &crc32fast::hash(body).to_le_bytes()].concat())?;
            let ends: Vec<_> = world.graph().nodes().map(|node| node.position).collect();
            if let [from, .., to] = ends[..] {
                world.path(from, to, &Query::new().partial(true))?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (extension, bytes) = input.split_at(input.iter().position(|&byte| byte == b'\n').unwrap_or(0));
    let _ = read(&String::from_utf8_lossy(extension), bytes.get(1..).unwrap_or_default());
});
