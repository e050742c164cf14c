//! Tiled and LDtk maps seen from above: baked, or as areas.

use clearway::{Areas, Backend, BakeOptions, LevelOptions, Map, Material, Query, QueryError};
use serde_json::json;

use crate::support::{assert_near, clearway, radius, shared};

fn folder_with(name: &str, text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    folder
}

fn bake(name: &str, text: &str, layers: LevelOptions) -> clearway::Result<Map> {
    let options = BakeOptions::new().backend(Backend::Cpu).layers(layers);
    clearway::bake_file(folder_with(name, text).path().join(name), &options)
}

fn area(map: &Map) -> f64 {
    map.islands(0.0).unwrap().iter().map(|island| island.area).sum()
}

/// 5×3 tiles of 16 pixels. The wall leaves a door in the bottom row.
const ROOMS: &str = r#"<map width="5" height="3" tilewidth="16" tileheight="16">
    <tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="1" type="water"/>
        <tile id="2"><objectgroup><object x="4" y="4" width="8" height="4"/></objectgroup></tile></tileset>
    <layer name="Ground" width="5" height="3"><data encoding="csv">1,1,1,1,3, 1,1,1,1,1, 1,1,1,1,1</data></layer>
    <layer name="Walls" width="5" height="3"><data encoding="csv">0,0,4,0,0, 0,0,2,0,0, 0,0,0,0,0</data></layer></map>"#;

#[test]
fn a_tile_map_bakes_exactly_in_its_own_pixels() {
    let solid = |name: &str| bake("m.tmx", ROOMS, LevelOptions::new().layer(name, Material::Solid)).unwrap();
    for map in ["walls", "2,4"].map(solid) {
        assert_eq!((map.cell_size(), area(&map)), (16.0, 13.0 * 256.0));
        assert_near(
            map.path([8.0, 8.0], [72.0, 8.0], &Query::new()).unwrap().length(),
            16.0 + 48.0 * 2_f64.sqrt(),
            0.01,
        );
        assert!(map.path([16.0, 16.0], [64.0, 16.0], &radius(7.9)).is_ok());
        assert_eq!(map.path([16.0, 16.0], [64.0, 16.0], &radius(8.1)), Err(QueryError::Unreachable));
    }
    let shapes = solid("tile-shapes");
    assert_eq!((shapes.cell_size(), area(&shapes)), (4.0, 15.0 * 256.0 - 32.0));
    assert!(
        bake("m.tmx", ROOMS, LevelOptions::new()).unwrap_err().to_string().contains(r#""Ground", "Walls""#)
    );

    let folder = folder_with("m.tmx", ROOMS);
    let run = |arguments: &str| clearway(folder.path(), &format!("{arguments} --backend cpu --json")).json();
    assert_eq!(run("bake m.tmx -o m.nav --layer Walls --cell 2")["cells"], json!([40, 24]));
    assert_eq!(run("path m.tmx --layer Walls --ignore water --from 8,24 --to 72,24")["length"], 64.0);
}

#[test]
fn no_wall_is_too_thin_or_too_slanted_to_block() {
    for points in ["20,0 20,40", "0,20 40,20", "20.4,0 20.5,40", "0,40 40,0", "0,31.7 17,20 40,9.2"] {
        for kind in ["polyline", "polygon"] {
            let text = format!(
                r#"<map width="4" height="4" tilewidth="10" tileheight="10"><objectgroup name="a"><object><{kind} points="{points}"/></object></objectgroup></map>"#
            );
            let map = bake("m.tmx", &text, LevelOptions::new()).unwrap();
            assert_eq!(
                map.path([5.0, 5.0], [35.0, 35.0], &Query::new()),
                Err(QueryError::Unreachable),
                "{kind} {points}"
            );
            assert!(area(&map) > 1480.0, "{kind} {points}");
        }
    }
}

#[test]
fn an_infinite_map_reaches_as_far_as_its_tiles() {
    let chunk = |data: [u32; 4]| json!([{"x": -4, "y": -1, "width": 4, "height": 1, "data": data}]);
    let text = json!({"infinite": true, "width": 30, "height": 20, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "tilewidth": 8, "tileheight": 8}], "layers": [
        {"type": "tilelayer", "name": "Floor", "chunks": chunk([0, 1, 1, 0])},
        {"type": "tilelayer", "name": "Collisions", "chunks": chunk([0, 0, 0, 1])}]});
    let map = bake("m.json", &text.to_string(), LevelOptions::new()).unwrap();
    assert_eq!(map.bounds().map(|corner| corner.to_vec()), [[-24.0, -8.0], [-8.0, 0.0]]);
}

#[test]
fn ldtk_levels_join_and_nothing_lies_between_them() {
    let level = |x: i32, y: i32, cells: [u32; 2]| {
        json!({"worldX": x, "worldY": y, "pxWid": 16, "pxHei": 8,
            "layerInstances": [{"__identifier": "Grid", "__cWid": 2, "__cHei": 1, "__gridSize": 8, "intGridCsv": cells}]})
    };
    let values = json!([{"value": 1, "identifier": "wall"}, {"value": 2, "identifier": "carpet"}]);
    let text =
        json!({"defs": {"layers": [{"__type": "IntGrid", "identifier": "Grid", "intGridValues": values}]},
        "levels": [level(-16, 0, [1, 0]), level(0, 0, [2, 0]), level(8, 8, [0, 0])]})
        .to_string();
    let map = bake("p.ldtk", &text, LevelOptions::new().layer("wall", Material::Solid)).unwrap();
    assert_eq!((area(&map), map.islands(0.0).unwrap().len()), (5.0 * 64.0, 1));
    assert_eq!(bake("p.ldtk", &text, LevelOptions::new()).unwrap().islands(0.0).unwrap().len(), 2);
}

#[test]
fn real_maps_bake_from_above() {
    let Some(shared) = shared() else { return };
    let file = shared.join("data/platformer/ldtk/AutoLayers_5_Advanced.ldtk");
    let project: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let layers = project["levels"][0]["layerInstances"].as_array().unwrap();
    let grid = layers.iter().find(|layer| layer["__type"] == "IntGrid").unwrap();
    let empty = grid["intGridCsv"].as_array().unwrap().iter().filter(|value| **value == 0).count();
    let map = clearway::bake_file(&file, &BakeOptions::new().backend(Backend::Cpu)).unwrap();
    assert_eq!(area(&map), empty as f64 * grid["__gridSize"].as_f64().unwrap().powi(2));
}

#[test]
fn tiled_shapes_are_areas_holes_and_exits() {
    let text = r#"<map tilewidth="8" tileheight="8"><objectgroup name="Props"><object id="9" width="500" height="500"/></objectgroup>
        <objectgroup name="Walk" offsetx="100"><object id="1" name="hall" width="40" height="20"/>
        <object id="2" x="40"><polygon points="0,0 50,0 50,50 0,50"/></object>
        <object id="3" type="hole" x="60" y="5" width="10" height="30"/><object id="4" name="spawn" x="5" y="5"><point/></object>
        <object id="5" name="street" class="Exit" x="80" y="0" width="10" height="20"/></objectgroup></map>"#;
    let folder = folder_with("m.tmx", text);
    let areas = Areas::import_tiled(folder.path().join("m.tmx"), &["walk"]).unwrap();
    let path = areas.path([110.0, 5.0], [188.0, 18.0], &Query::new()).unwrap();
    assert_eq!((path.gates(), path.exit()), (&["hall-2".to_owned()][..], Some("street")));
    assert_near(path.length(), 60.0 + 15_f64.hypot(5.0), 0.01);
    assert!(areas.notes().iter().any(|note| note.starts_with("1 objects were skipped")));
    assert_eq!(
        clearway(folder.path(), "areas m.tmx -o m.nav --layer Walk --json").json()["areas"],
        json!(["hall", "2"])
    );
    assert!(clearway(folder.path(), "areas m.tmx -o m.nav").stderr.contains(r#"["Props", "Walk"]"#));
}
