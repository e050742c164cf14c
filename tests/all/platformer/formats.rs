//! Tiled, LDtk and our JSON, through the library and the command line.

use std::fs;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use clearway::{Level, LevelOptions, Material, Platformer, PlatformerOptions};
use serde_json::{Value, json};

use super::saved_segments;
use crate::support::clearway;

/// Reads the first of some files.
fn read(files: &[(&str, &str)], options: &LevelOptions) -> Result<Level, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    Level::import(folder.path().join(files[0].0), options).map_err(|error| error.to_string())
}

/// The corners of what is made of a material, in pixels with y down.
fn corners(level: &Level, material: Material) -> Vec<[i32; 2]> {
    let segments = saved_segments(&Platformer::new(level, &PlatformerOptions::new()).unwrap());
    let ends = segments.iter().filter(|it| it.0 == material).flat_map(|it| it.1);
    let corners: std::collections::BTreeSet<_> =
        ends.map(|[x, y]| [x.round() as i32, -y.round() as i32]).collect();
    corners.into_iter().collect()
}

/// Tile 1 is full, and tile 2 is a wedge in its top left corner.
const TILESET: &str = r#"<tileset firstgid="1" tilewidth="10" tileheight="10">
    <tile id="1"><objectgroup><object x="0" y="0"><polygon points="0,0 6,0 0,3"/></object></objectgroup></tile>
    <tile id="2" type="spikes"/></tileset>"#;

fn tmx(layers: &str) -> String {
    format!(r#"<map orientation="orthogonal" tilewidth="10" tileheight="10">{TILESET}{layers}</map>"#)
}

fn read_tmx(layers: &str) -> Result<Level, String> {
    read(&[("map.tmx", &tmx(layers))], &LevelOptions::new())
}

#[test]
fn every_encoding_of_a_tile_layer_gives_the_same_level() {
    let raw: Vec<u8> = [0_u32, 3, 1, 1].iter().flat_map(|id| id.to_le_bytes()).collect();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&raw).and_then(|()| gzip.write_all(&raw)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&raw[..], ruzstd::encoding::CompressionLevel::Uncompressed);
    let packed =
        [("", raw), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)].map(
            |(name, bytes)| {
                format!(
                    r#"<data encoding="base64" compression="{name}"> {} </data>"#,
                    BASE64_STANDARD.encode(bytes)
                )
            },
        );
    let plain = [
        "<data encoding=\"csv\">\n0,3,\n1,1\n</data>",
        r#"<data><tile/><tile gid="3"/><tile gid="1"/><tile gid="1"/></data>"#,
        r#"<data encoding="csv"><chunk x="1" y="0" width="1" height="2">3,1</chunk><chunk x="-1" y="1" width="2" height="1">0,1</chunk></data>"#,
    ];
    let as_json = json!({"tilewidth": 10, "tileheight": 10,
        "tilesets": [{"firstgid": 1, "tilewidth": 10, "tileheight": 10, "tiles": [{"id": 2, "type": "spikes"}]}],
        "layers": [{"type": "tilelayer", "name": "a", "width": 2, "height": 2, "data": [0, 3, 1, 1]}]});
    let layers = packed.iter().map(String::as_str).chain(plain);
    let levels =
        layers.map(|data| read_tmx(&format!(r#"<layer name="a" width="2" height="2">{data}</layer>"#)));
    for level in
        levels.chain([read(&[("map.TMJ", &as_json.to_string())], &LevelOptions::new())]).map(Result::unwrap)
    {
        assert_eq!(corners(&level, Material::Solid), [[0, 10], [0, 20], [20, 10], [20, 20]]);
        assert_eq!(corners(&level, Material::Hazard), [[10, 0], [10, 10], [20, 0], [20, 10]]);
    }
}

#[test]
fn flips_turn_a_tiles_collision_shape() {
    // The diagonal flip comes first, so with a horizontal one it is a quarter turn clockwise.
    for (flips, expected) in [
        (0b000, [[0, 0], [0, 3], [6, 0]]),
        (0b100, [[4, 0], [10, 0], [10, 3]]),
        (0b010, [[0, 7], [0, 10], [6, 10]]),
        (0b001, [[0, 0], [0, 6], [3, 0]]),
        (0b101, [[7, 0], [10, 0], [10, 6]]),
    ] {
        let id: u32 = flips << 29 | 2;
        let level = read_tmx(&format!(
            r#"<layer name="a" width="1" height="1"><data encoding="csv">{id}</data></layer>"#
        ));
        assert_eq!(corners(&level.unwrap(), Material::Solid), expected, "{flips:03b}");
    }
}

#[test]
fn objects_take_templates_rotation_and_group_offsets() {
    let map = tmx(r#"<group name="g" offsetx="100"><objectgroup name="a" offsety="200">
        <object id="1" template="parts\crate.tx" x="0" y="0" height="40" rotation="90"/>
        <object id="2" x="0" y="50" width="9" height="2"><properties><property name="oneWay" type="bool" value="true"/></properties></object>
        <object id="3" x="5" y="5"><point/></object></objectgroup></group>"#);
    let template = r#"<template><tileset firstgid="7" source="set.tsx"/><object gid="8" width="20" height="20"/></template>"#;
    let level = read(
        &[("map.tmx", &map), ("parts/crate.tx", template), ("parts/set.tsx", TILESET)],
        &LevelOptions::new(),
    )
    .unwrap();
    // The wedge is stretched to 12×12 at the top of a box 40 tall, which then turns about its bottom left corner.
    assert_eq!(corners(&level, Material::Solid), [[128, 200], [140, 200], [140, 212]]);
    assert_eq!(corners(&level, Material::OneWay), [[100, 250], [109, 250]]);
    assert!(
        read(&[("map.tmx", &map)], &LevelOptions::new())
            .unwrap_err()
            .contains("layer \"a\": object 1: cannot read")
    );
}

#[test]
fn an_unclear_layer_is_asked_for() {
    let layer = |name: &str, x: u32| {
        format!(r#"<objectgroup name="{name}"><object x="{x}" width="1" height="1"/></objectgroup>"#)
    };
    let map = tmx(&(layer("Trees", 0) + &layer("Ground", 5)));
    let message = read(&[("map.tmx", &map)], &LevelOptions::new()).unwrap_err();
    assert!(message.contains("--layer") && message.contains(r#""Trees", "Ground""#), "{message}");
    let ground = LevelOptions::new().layer("ground", Material::Solid);
    assert_eq!(corners(&read(&[("map.tmx", &map)], &ground).unwrap(), Material::Solid)[0], [5, 0]);
    assert!(
        read(&[("map.tmx", &map)], &ground.layer("Vines", Material::Ladder))
            .unwrap_err()
            .contains("\"Vines\"")
    );
    let named = read_tmx(&(layer("Trees", 0) + &layer("Collisions", 7))).unwrap();
    assert!(corners(&named, Material::Solid)[0] == [7, 0] && named.notes()[0].contains("Collisions"));
    assert!(read_tmx(&"<group>".repeat(5000)).unwrap_err().contains("nested"));
}

#[test]
fn ldtk_levels_lie_at_their_places_in_the_world() {
    let layers = json!([{"__identifier": "Grid", "__cWid": 2, "__cHei": 2, "__gridSize": 8, "intGridCsv": [0, 2, 1, 2]}]);
    let project = |layout: &str| {
        json!({"worldLayout": layout,
            "defs": {"layers": [{"__type": "IntGrid", "identifier": "Grid", "intGridValues": [{"value": 1}, {"value": 2, "identifier": "ladder"}]}]},
            "levels": [{"identifier": "A", "worldX": 0, "worldY": 0, "layerInstances": layers},
                {"identifier": "B", "worldX": 0, "worldY": 16, "layerInstances": null, "externalRelPath": "parts/B.ldtkl"}]})
    };
    let external = json!({"layerInstances": layers}).to_string();
    let read = |layout, options| {
        read(&[("p.ldtk", &project(layout).to_string()), ("parts/B.ldtkl", &external)], &options)
    };
    let world = read("Free", LevelOptions::new()).unwrap();
    assert_eq!(corners(&world, Material::Ladder), [[12, 0], [12, 32]]);
    assert_eq!(corners(&world, Material::Solid).len(), 8);
    assert!(read("LinearVertical", LevelOptions::new()).unwrap_err().contains(r#"--level, from "A", "B""#));
    let one = read("LinearVertical", LevelOptions::new().level("b")).unwrap();
    assert_eq!(corners(&one, Material::Solid), [[0, 8], [0, 16], [8, 8], [8, 16]]);
}

#[test]
fn an_instances_own_shape_replaces_its_templates() {
    let shapes =
        [r#"<polygon points="0,0 8,0 8,-8"/>"#, "<ellipse/>", "<point/>", r#"<polyline points="0,0 9,9"/>"#];
    for inherited in shapes {
        let template = format!(r#"<template><object width="8" height="8">{inherited}</object></template>"#);
        let map = tmx(
            r#"<objectgroup name="a"><object template="t.tx" y="100"><polyline points="0,0 50,0"/></object></objectgroup>"#,
        );
        let level = read(&[("map.tmx", &map), ("t.tx", &template)], &LevelOptions::new()).unwrap();
        assert_eq!(corners(&level, Material::Solid), [[0, 100], [50, 100]], "{inherited}");
    }
}

#[test]
fn a_class_is_found_in_any_layer_and_a_skipped_hazard_gets_a_note() {
    let floor = r#"<objectgroup name="collision"><object y="90" width="90" height="10"/></objectgroup>"#;
    for (other, name) in [
        (
            r#"<objectgroup name="things"><object type="coin" width="5" height="5"/><object type="spikes" x="10" width="10" height="10"/></objectgroup>"#,
            "spikes",
        ),
        (
            r#"<objectgroup name="things" class="hazard"><object x="10" width="10" height="10"/></objectgroup>"#,
            "hazard",
        ),
        (
            r#"<group name="g" class="Lava"><objectgroup name="things"><object x="10" width="10" height="10"/></objectgroup></group>"#,
            "lava",
        ),
        (r#"<layer name="art" width="2" height="1"><data encoding="csv">1,3</data></layer>"#, "spikes"),
    ] {
        let map = tmx(&format!("{floor}{other}"));
        let with = |options: LevelOptions| read(&[("map.tmx", &map)], &options).unwrap();
        let warns = |level: &Level| level.notes().iter().any(|note| note.contains("sounds like a hazard"));
        let named = with(LevelOptions::new().layer(name, Material::Hazard));
        assert_eq!(corners(&named, Material::Hazard), [[10, 0], [10, 10], [20, 0], [20, 10]], "{other}");
        assert_eq!(corners(&named, Material::Solid).len(), 4);
        assert_eq!(
            corners(&with(LevelOptions::new().layer(name, Material::Ladder)), Material::Ladder),
            [[15, 0], [15, 10]]
        );
        assert_eq!(
            [named, with(LevelOptions::new()), with(LevelOptions::new().ignore(name))].each_ref().map(warns),
            [false, true, false]
        );
    }
    let lost =
        read_tmx(&format!(r#"{floor}<objectgroup name="art"><object template="lost.tx"/></objectgroup>"#))
            .unwrap();
    assert!(
        lost.notes().iter().any(|note| note.contains("could not be searched") && note.contains("lost.tx"))
    );
}

#[test]
fn tiles_are_chosen_by_id_or_range() {
    let map = r#"<map tilewidth="10" tileheight="10"><tileset firstgid="11" name="Cave" tilewidth="10" tileheight="10"/>
        <layer name="all" width="5" height="1"><data encoding="csv">11,12,2147483661,14,15</data></layer></map>"#;
    for (solid, one_way) in [("12-13", "15"), ("13,12", "14-90"), ("cave:1-2", "Cave:4")] {
        let options =
            LevelOptions::new().layer(solid, Material::Solid).layer(one_way, Material::OneWay).ignore("14");
        let level = read(&[("map.tmx", map)], &options).unwrap();
        assert_eq!(corners(&level, Material::Solid), [[10, 0], [10, 10], [30, 0], [30, 10]], "{solid}");
        assert_eq!(corners(&level, Material::OneWay), [[40, 0], [50, 0]], "{one_way}");
    }
    assert!(read(&[("map.tmx", map)], &LevelOptions::new().ignore("1-4")).unwrap_err().contains("\"1-4\""));
}

#[test]
fn ldtk_groups_entities_and_tags_are_found() {
    let project = json!({
        "defs": {"tilesets": [{"uid": 9, "enumTags": [{"enumValueId": "Vine", "tileIds": [4]}]}], "layers": [
            {"__type": "Entities", "identifier": "Things"}, {"__type": "Tiles", "identifier": "Art"},
            {"__type": "IntGrid", "identifier": "Grid", "intGridValuesGroups": [{"uid": 1, "identifier": "Hazards"}],
             "intGridValues": [{"value": 1, "groupUid": 0}, {"value": 2, "identifier": "saw", "groupUid": 1}]}]},
        "levels": [{"layerInstances": [
            {"__identifier": "Things", "__gridSize": 8, "entityInstances": [
                {"__identifier": "Lift", "__tags": ["moves"], "px": [40, 8], "__pivot": [0.5, 1], "width": 16, "height": 4}]},
            {"__identifier": "Art", "__gridSize": 8, "__tilesetDefUid": 9, "gridTiles": [{"px": [64, 0], "t": 4}, {"px": [0, 0], "t": 5}]},
            {"__identifier": "Grid", "__cWid": 2, "__cHei": 1, "__gridSize": 8, "intGridCsv": [1, 2]}]}]});
    let with = |options: LevelOptions| read(&[("p.ldtk", &project.to_string())], &options).unwrap();
    let options = LevelOptions::new().layer("hazards", Material::Hazard).layer("moves", Material::OneWay);
    assert_eq!(corners(&with(options.clone()), Material::Hazard), [[8, 0], [8, 8], [16, 0], [16, 8]]);
    assert_eq!(corners(&with(options), Material::OneWay), [[32, 4], [48, 4]]);
    assert_eq!(
        corners(&with(LevelOptions::new().layer("vine", Material::Ladder)), Material::Ladder),
        [[68, 0], [68, 8]]
    );
    assert!(with(LevelOptions::new()).notes().iter().any(|note| note.starts_with("\"Hazards\" sounds like")));
}

#[test]
fn one_depth_of_an_ldtk_world_is_read() {
    let level = |name: &str, x: i32, depth: i32| {
        json!({"identifier": name, "worldX": x, "worldDepth": depth,
            "layerInstances": [{"__identifier": "Grid", "__cWid": 1, "__cHei": 1, "__gridSize": 8, "intGridCsv": [1]}]})
    };
    let project = json!({"defs": {"layers": [{"__type": "IntGrid", "identifier": "Grid"}]},
        "levels": [level("Cellar", 10, -1), level("Hall", 20, 0), level("Yard", 30, 0), level("Attic", 40, 1)]});
    let with = |options: LevelOptions| read(&[("p.ldtk", &project.to_string())], &options);
    for (options, expected, has_note) in [
        (LevelOptions::new(), &[20, 30][..], true),
        (LevelOptions::new().depth(-1), &[10], false),
        (LevelOptions::new().levels(["attic", "hall"]), &[20, 40], false),
    ] {
        let level = with(options).unwrap();
        let lefts: Vec<i32> =
            corners(&level, Material::Solid).iter().step_by(4).map(|corner| corner[0]).collect();
        assert_eq!((&lefts[..], level.notes()[0].contains("--depth")), (expected, has_note));
    }
    assert!(with(LevelOptions::new().depth(2)).unwrap_err().contains("{-1, 0, 1}"));
}

#[test]
fn the_command_line_builds_routes_draws_and_exports() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| clearway(folder.path(), arguments);
    fs::write(
        folder.path().join("a.json"),
        r#"{"surfaces": [[[0,0],[10,0]], [[12,2],[18,2]]], "one_way": [[[4,2],[7,2]]]}"#,
    )
    .unwrap();
    let report = run(
        "platformer a.json -o a.nav --gravity 20 --jump-speed 10 --run-speed 4 --body 0.6x1.2 --timestep 1/60 --json",
    );
    assert_eq!(
        (&report.json()["groups"], &run("info a.nav --json").json()["kind"]),
        (&json!(3), &json!("platformer"))
    );
    let answer = run("path a.nav --from 1,0 --to 17,2 --json --draw a.svg").json();
    let kinds: Vec<_> =
        answer["moves"].as_array().unwrap().iter().map(|step| step["kind"].as_str().unwrap()).collect();
    assert_eq!((kinds, &answer["moves"][2]["to"]), (vec!["walk", "jump", "walk"], &json!([17.0, 2.0])));
    assert_eq!(run("path a.nav --from 1,0 --to 1,0 --json").json()["moves"], json!([]));
    assert_eq!((run("export a.nav -o out.json").status, run("draw a.nav -o a.png").status), (0, 0));
    let export: Value = serde_json::from_slice(&fs::read(folder.path().join("out.json")).unwrap()).unwrap();
    assert_eq!((&export["gravity"], &export["nodes"][0]["group"]), (&json!([0.0, -20.0]), &json!(0)));
    assert!(
        export["edges"]
            .as_array()
            .unwrap()
            .iter()
            .any(|edge| edge["kind"] == "jump" && edge["velocity"][1].as_f64() > Some(0.0))
    );

    fs::write(folder.path().join("b.json"), r#"{"surfaces": [[[0,0],[10,0]], [[1,2],[3]]]}"#).unwrap();
    for (arguments, expected) in [
        ("b.json", "b.json: surfaces[1]"),
        ("a.json --gravity 9", "--jump-speed"),
        ("a.json --spacing 0", "--spacing"),
    ] {
        let failed = run(&format!("platformer {arguments} -o b.nav"));
        assert!(failed.status == 2 && failed.stderr.contains(expected), "{}", failed.stderr);
    }
}
