//! Feeds bytes to a reader, which must neither panic nor hang. The first line is the file's extension.
//!
//! `fuzz/run` builds and runs it.
#![no_main]

use clearway::{Areas, BakeOptions, Level, LevelOptions, Query, Scene, World};

const SCENES: [&str; 9] = ["obj", "gltf", "glb", "pgm", "tif", "exr", "raw", "map", "yaml"];

fn read(extension: &str, bytes: &[u8]) -> clearway::Result<()> {
    let file = std::env::temp_dir().join(format!("clearway-fuzz-{}.{extension}", std::process::id()));
    let saved = || std::fs::write(&file, bytes).map(|()| &file).expect("the temporary folder is writable");
    match extension {
        _ if SCENES.contains(&extension) => Scene::import(saved(), &BakeOptions::new()).map(drop),
        "tmx" | "ldtk" | "level" => Level::import(saved(), &LevelOptions::new()).map(drop),
        "areas" => Areas::import(saved()).map(drop),
        "jsonl" | "csv" | "scen" => clearway::read_queries(saved()).map(drop),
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
