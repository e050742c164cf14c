//! Seeded damage to a small file of each format gives a result or an error, never a panic.

use std::io::Cursor;
use std::panic::{RefUnwindSafe, catch_unwind};
use std::path::Path;

use fastrand::Rng;
use image::{ImageFormat, RgbImage};

use crate::io::import::{Format, ImportOptions, LevelOptions, level, parse, queries};
use crate::values::error::{Error, Result};
use crate::worlds::platformer::{Platformer, PlatformerOptions};

const ROUNDS: u64 = 2_000;
const EXTREME_NUMBERS: &[&str] =
    &["0", "1", "2", "-1", "1e308", "-1e308", "1e-320", "nan", "65536", "4294967295", "18446744073709551615"];

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    if bytes.is_empty() {
        return;
    }
    let start = rng.usize(..bytes.len());
    let end = bytes.len().min(start + rng.usize(1..12));
    match rng.u8(..8) {
        0 => bytes.truncate(start),
        1 => bytes[start] = rng.u8(..),
        2 => bytes[start] ^= 1 << rng.u8(..8),
        3 => drop(bytes.drain(start..end)),
        4 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
        // A changed number keeps the syntax, and so reaches the checks behind the parser.
        kind => {
            if let Some(digit) = (start..bytes.len()).find(|&at| bytes[at].is_ascii_digit()) {
                let number = if kind == 5 {
                    rng.choice(EXTREME_NUMBERS).unwrap().to_string()
                } else {
                    rng.digit(10).into()
                };
                bytes.splice(digit..=digit, number.bytes());
            }
        }
    }
}

pub fn survives(sample: &[u8], read: impl Fn(&[u8]) -> Result<()> + RefUnwindSafe) {
    read(sample).unwrap();
    let mut refused = 0;
    for seed in 0..ROUNDS {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = sample.to_vec();
        for _ in 0..rng.usize(1..4) {
            mutate(&mut bytes, &mut rng);
        }
        match catch_unwind(|| read(&bytes)) {
            Ok(Ok(())) => {}
            // This is the kind that is given the file's name.
            Ok(Err(Error::Invalid(_))) => refused += 1,
            other => panic!("seed {seed} gave {other:?} for {}", bytes.escape_ascii()),
        }
    }
    assert!(refused > 0, "no damage was noticed");
}

pub fn scene_survives(format: Format, sample: &[u8], folder: &Path) {
    survives(sample, |bytes| parse(format, bytes, folder, &ImportOptions::default()).map(drop));
}

#[test]
fn obj() {
    let sample =
        "o ell\nv 0 0 0\nv 4 0 0\nv 4 0 1\nv 1 0 1\nv 1 0 4\nv 0 0 4\nf 3 4 5 \\\n6 1 2\nf -1/1 -2//2 -3\n";
    scene_survives(Format::Obj, sample.as_bytes(), Path::new(""));
}

#[test]
fn glb() {
    let json = r#"{"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
        "nodes":[{"children":[1],"rotation":[0,1,0,0],"scale":[1,2,3]},
            {"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,"mode":5}]}],
        "accessors":[{"bufferView":0,"byteOffset":1,"componentType":5120,"type":"VEC3","count":4,
                "sparse":{"count":2,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0}}},
            {"bufferView":1,"componentType":5121,"type":"SCALAR","count":4}],
        "bufferViews":[{"buffer":0,"byteLength":16,"byteStride":4},{"buffer":1,"byteOffset":0,"byteLength":4}],
        "buffers":[{"byteLength":16},{"uri":"data:;base64,AAECAw=="}]}"#;
    let wrap = |json: &[u8]| {
        let word = |length: usize| (length as u32).to_le_bytes();
        let binary: Vec<u8> = (0..16).collect();
        let header = [*b"glTF", word(2), word(44 + json.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), json, &word(binary.len()), b"BIN\0", &binary].concat()
    };
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    scene_survives(Format::Gltf, &wrap(json.as_bytes()), folder);
    survives(json.as_bytes(), |json| {
        parse(Format::Gltf, &wrap(json), folder, &ImportOptions::default()).map(drop)
    });
}

#[test]
fn images() {
    let picture = RgbImage::from_fn(9, 5, |x, y| [(x * y * 7) as u8; 3].into());
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Jpeg, ImageFormat::Tiff] {
        let mut sample = Vec::new();
        picture.write_to(&mut Cursor::new(&mut sample), format).unwrap();
        scene_survives(Format::Image, &sample, Path::new(""));
    }
    for sample in
        [&b"P2\n# plain\n2 2\n100\n0 10\n50 100\n"[..], b"P5 2 1 1000\n\x00\x10\x03\xE8", b"P4 3 2\n\x80\x20"]
    {
        scene_survives(Format::Image, sample, Path::new(""));
    }
}

#[test]
fn moving_ai() {
    scene_survives(Format::MovingAi, b"type octile\nheight 2\nwidth 3\nmap\n.@.\nT..\n", Path::new(""));
}

#[test]
fn ros() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("map.pgm"), "P2 3 1 255 0 205 254").unwrap();
    let sample = "image: map.pgm\nmode: scale\nresolution: 0.05\norigin: [-1.0, 2.0, 0]\nnegate: 0\n\
                  occupied_thresh: 0.65\nfree_thresh: 0.25\n";
    scene_survives(Format::Ros, sample.as_bytes(), folder.path());
}

/// Whatever is read must also build, or say why not.
fn level_survives(sample: &str, folder: &Path) {
    let character = PlatformerOptions::new().physics(20.0, 10.0, 4.0).body(0.5, 1.0).spacing(1e5);
    survives(sample.as_bytes(), |bytes| {
        Platformer::new(&level::parse(bytes, folder, &LevelOptions::new())?, &character).map(drop)
    });
}

#[test]
fn platformer_json() {
    let sample = r#"{"surfaces": [[[0,0],[9,0]], [[9,0],[12,2]]], "one_way": [[[4,2],[7,2]]], "ladders": [[[5,0],[5,2]]]}"#;
    level_survives(sample, Path::new(""));
}

#[test]
fn tiled() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.tx"), r#"<template><object width="2" height="1"/></template>"#)
        .unwrap();
    let xml = r#"<map tilewidth="2" tileheight="2"><tileset firstgid="1" tilewidth="2" tileheight="2"><tile id="1">
        <objectgroup><object x="0" y="2"><polygon points="0,0 2,0 2,-2"/></object></objectgroup></tile></tileset>
        <layer name="solid" width="2" height="1"><data encoding="csv">1,2147483650</data></layer><group offsetx="1">
        <objectgroup name="spikes"><object template="a.tx" x="7" rotation="30"><ellipse/></object><object gid="2" y="9"/>
        </objectgroup></group></map>"#;
    let json = r#"{"tilewidth":2,"tileheight":2,"tilesets":[{"firstgid":1,"tilewidth":2,"tileheight":3,"tileoffset":{"x":1}}],
        "layers":[{"type":"tilelayer","encoding":"base64","compression":"zlib",
        "chunks":[{"x":-1,"y":0,"width":1,"height":1,"data":"eJxjZGBgAAAACAAC"}]}]}"#;
    [xml, json].into_iter().for_each(|sample| level_survives(sample, folder.path()));
}

#[test]
fn ldtk() {
    let sample = r#"{"defs":{"layers":[{"__type":"IntGrid","identifier":"a","intGridValues":[{"value":2,"identifier":"ladder"}]}]},
        "levels":[{"worldX":4,"worldY":0,"layerInstances":[{"__identifier":"a","__cWid":2,"__cHei":2,"__gridSize":2,"intGridCsv":[0,2,1,1]}]}]}"#;
    level_survives(sample, Path::new(""));
}

#[test]
fn maps_from_above() {
    let tiled = r#"<map width="4" height="3" tilewidth="2" tileheight="2"><objectgroup name="a">
        <object id="1" x="1" y="1"><polygon points="0,0 5,0 5,4 0,3"/></object><object id="2" type="hole" x="2" y="2" width="1" height="1"/>
        <object id="3" x="7"><polyline points="0,0 0,5"/></object></objectgroup></map>"#;
    let ldtk = r#"{"defs":{"layers":[{"__type":"IntGrid","identifier":"a"},{"identifier":"b"}]},"levels":[{"worldX":4,"pxWid":4,"pxHei":4,
        "layerInstances":[{"__identifier":"a","__cWid":2,"__cHei":2,"__gridSize":2,"intGridCsv":[0,2,1,1]},
        {"__identifier":"b","entityInstances":[{"__identifier":"spike","px":[1,1],"__pivot":[0.5,1],"width":2,"height":2}]}]}]}"#;
    [tiled, ldtk]
        .into_iter()
        .for_each(|sample| scene_survives(Format::Editor, sample.as_bytes(), Path::new("")));
    survives(tiled.as_bytes(), |bytes| {
        crate::worlds::areas::Areas::new(&level::parse_areas(bytes, Path::new(""), &[], &mut Vec::new())?)
            .map(drop)
    });
}

#[test]
fn query_files() {
    for sample in [
        r#"{"from": [1.5, 2], "to": [3, 4], "radius": 0.5}"#,
        "[{\"from\": [1, 2],\n\"to\": [3, 4]}, {\"from\": [1, 2], \"to\": [3, 4]}]",
        "Title\nx1 (m);y1;x2;y2;r\n1,5;2;3;4;1\nTotal;2;3;4\n",
        "version 1\n0\ta.map\t9\t9\t1\t2\t3\t4\t2.8\n",
    ] {
        survives(sample.as_bytes(), |bytes| queries::parse(bytes, false, &mut Vec::new()).map(drop));
    }
}

#[test]
fn areas() {
    let read =
        |bytes: &[u8]| crate::worlds::areas::Areas::new(&crate::io::import::areas::parse(bytes)?).map(drop);
    survives(include_bytes!("../../../../examples/manor.json"), read);
}
