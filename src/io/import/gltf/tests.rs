use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::*;

const TRIANGLE: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];

fn floats(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as f32).to_le_bytes()).collect()
}

/// One node showing one triangle, whose positions are accessor 0.
fn one_triangle() -> Value {
    let mut file = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [], "bufferViews": [], "buffers": [],
    });
    add_accessor(&mut file, &floats(TRIANGLE.as_flattened()), 5126, "VEC3", 3);
    file
}

/// Adds an accessor with a view and a buffer of its own, all three at the index returned.
fn add_accessor(file: &mut Value, bytes: &[u8], component: u32, shape: &str, count: u32) -> usize {
    let index = file["buffers"].as_array().unwrap().len();
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes));
    for (list, entry) in [
        ("buffers", json!({"uri": uri, "byteLength": bytes.len()})),
        ("bufferViews", json!({"buffer": index, "byteLength": bytes.len()})),
        (
            "accessors",
            json!({"bufferView": index, "componentType": component, "type": shape, "count": count}),
        ),
    ] {
        file[list].as_array_mut().unwrap().push(entry);
    }
    index
}

fn read_in(file: &Value, folder: &Path) -> Result<Vec<[[f64; 3]; 3]>> {
    let mesh = parse(file.to_string().as_bytes(), folder, &mut Vec::new())?;
    let corner = |vertex: u32| ((mesh.vertices[vertex as usize] * 1e6).round() / 1e6).to_array();
    Ok(mesh.triangles.iter().map(|triangle| triangle.map(corner)).collect())
}

fn read(file: &Value) -> Result<Vec<[[f64; 3]; 3]>> {
    read_in(file, Path::new(""))
}

#[test]
fn transforms_nest_in_double_precision() {
    let mut file = one_triangle();
    let far =
        [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0].map(f64::from).into_iter().chain([4_000_000.001, 0.0, 0.0, 1.0]);
    file["nodes"] = json!([
        {"children": [1], "matrix": far.collect::<Vec<_>>()},
        {"mesh": 0, "translation": [0, 5, 0], "rotation": [0, 0.7, 0, 0.7], "scale": [2, 1, 1]},
    ]);
    let expected = [[4_000_000.001, 5.0, 0.0], [4_000_000.001, 5.0, -2.0], [4_000_001.001, 5.0, 0.0]];
    assert_eq!(read(&file).unwrap(), [expected]);
}

#[test]
fn nodes_meshes_and_materials_name_their_triangles() {
    let mut file = one_triangle();
    file["scenes"][0]["nodes"] = json!([0, 1]);
    file["nodes"] = json!([{"mesh": 0, "name": "west"}, {"mesh": 0, "name": "east"}]);
    file["meshes"][0]["name"] = json!("tile");
    file["meshes"][0]["primitives"][0]["material"] = json!(0);
    file["materials"] = json!([{"name": "mud"}]);
    let parts = parse(file.to_string().as_bytes(), Path::new(""), &mut Vec::new()).unwrap().parts;
    let named = |name: &str| -> Vec<u32> {
        parts.iter().filter(|part| part.name == name).flat_map(|part| part.triangles.clone()).collect()
    };
    assert_eq!(["west", "east", "tile", "mud"].map(named), [&[0][..], &[1], &[0, 1], &[0, 1]]);
}

#[test]
fn an_index_may_be_written_with_a_point() {
    let mut file = one_triangle();
    file["nodes"][0]["mesh"] = json!(0.0);
    assert_eq!(read(&file).unwrap(), [TRIANGLE]);
    file["nodes"][0]["mesh"] = json!(0.5);
    assert!(read(&file).unwrap_err().to_string().contains("`0.5`"));
}

#[test]
fn a_mirrored_copy_faces_the_same_way() {
    let mut file = one_triangle();
    file["nodes"] = json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "scale": [-1, 1, 1]}]);
    assert_eq!(read(&file).unwrap(), [TRIANGLE, [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [-1.0, 0.0, 0.0]]]);
}

#[test]
fn instances_are_placed_inside_their_node() {
    let mut file = one_triangle();
    let offsets = add_accessor(&mut file, &floats(&[0.0, 0.0, 0.0, 0.0, 3.0, 0.0]), 5126, "VEC3", 2);
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": offsets}}});
    file["nodes"] = json!([{"mesh": 0, "scale": [1, 2, 1], "extensions": instancing}]);
    assert_eq!(read(&file).unwrap(), [TRIANGLE, TRIANGLE.map(|[x, _, z]| [x, 6.0, z])]);

    file["accessors"][offsets]["count"] = json!(4_000_000_000_u32);
    assert!(read(&file).unwrap_err().to_string().contains("4000000000 triangles and the limit"));
}

#[test]
fn strips_and_fans_keep_one_winding() {
    let mut file = one_triangle();
    let square = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0]];
    let positions = add_accessor(&mut file, &floats(square.as_flattened()), 5126, "VEC3", 4);
    let round = add_accessor(&mut file, &[0, 1, 3, 2], 5121, "SCALAR", 4);
    file["meshes"][0]["primitives"] = json!([
        {"attributes": {"POSITION": positions}, "mode": 5},
        {"attributes": {"POSITION": positions}, "mode": 1},
        {"attributes": {"POSITION": positions}, "mode": 6, "indices": round},
    ]);
    let expected = [[0, 1, 2], [1, 3, 2], [1, 3, 0], [3, 2, 0]].map(|corners| corners.map(|at| square[at]));
    assert_eq!(read(&file).unwrap(), expected);
}

#[test]
fn quantised_positions_may_be_interleaved() {
    let mut file = one_triangle();
    let bytes = [9, 0, 0, 0, 9, 127, 0, 0, 9, 0, 0, -128_i8].map(|number| number as u8);
    let positions = add_accessor(&mut file, &bytes, 5120, "VEC3", 3);
    file["bufferViews"][positions]["byteStride"] = json!(4);
    file["accessors"][positions]["byteOffset"] = json!(1);
    file["accessors"][positions]["normalized"] = json!(true);
    file["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = json!(positions);
    assert_eq!(read(&file).unwrap(), [TRIANGLE.map(|[x, y, z]| [x, y, -z])]);
}

#[test]
fn sparse_values_replace_dense_ones_or_zeros() {
    let mut file = one_triangle();
    let indices = add_accessor(&mut file, &[1], 5121, "SCALAR", 1);
    let values = add_accessor(&mut file, &floats(&[7.0; 3]), 5126, "VEC3", 1);
    file["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    assert_eq!(read(&file).unwrap(), [[TRIANGLE[0], [7.0; 3], TRIANGLE[2]]]);
    file["accessors"][0]["bufferView"] = Value::Null;
    assert_eq!(read(&file).unwrap(), [[[0.0; 3], [7.0; 3], [0.0; 3]]]);
}

#[test]
fn only_the_files_that_hold_geometry_must_exist() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("data")).unwrap();
    std::fs::write(folder.path().join("data/café 1.bin"), floats(TRIANGLE.as_flattened())).unwrap();
    let mut file = one_triangle();
    file["extensionsRequired"] = json!(["EXT_texture_webp", "KHR_animation_pointer"]);
    file["asset"] = json!({"version": "2.1", "minVersion": "2.0"});
    file["images"] = json!([{"uri": "missing.webp"}]);
    for uri in ["data/caf%C3%A9%201.bin", "data\\café 1.bin"] {
        file["buffers"] = json!([{"uri": uri}, {"uri": "missing.bin"}]);
        assert_eq!(read_in(&file, folder.path()).unwrap(), [TRIANGLE]);
    }
}

#[test]
fn errors_name_the_part_and_the_cause() {
    let mut good = one_triangle();
    good["extensionsRequired"] = json!([]);
    let too_high = add_accessor(&mut good, &[0, 1, 3], 5121, "SCALAR", 3);
    let not_finite = add_accessor(&mut good, &floats(&[f64::NAN; 9]), 5126, "VEC3", 3);
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "version \"1.0\""),
        ("/asset", json!({"version": "2.1", "minVersion": "2.1"}), "needs glTF version \"2.1\""),
        ("/extensionsRequired", json!(["ACME_curves"]), "ACME_curves"),
        ("/nodes", json!([{"children": [1]}, {"mesh": 0, "children": [0]}]), "node 0 is in a cycle"),
        ("/nodes/0", json!({"mesh": 0, "rotation": [0, 0, 0, 0]}), "node 0: a rotation"),
        ("/nodes/0/mesh", json!(1), "no mesh 1"),
        (
            "/meshes/0/primitives/0",
            json!({"attributes": {"POSITION": 0}, "indices": too_high}),
            "vertex 3 of 3",
        ),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(not_finite), "mesh 0: vertex 0 is not finite"),
        ("/accessors/0/count", json!(6), "past the end of buffer view 0"),
        ("/accessors/0/count", json!(2), "not whole triangles"),
        ("/accessors/0/bufferView", Value::Null, "no data"),
        ("/bufferViews/0/byteLength", json!(40), "past the end of buffer 0"),
        ("/buffers/0/uri", json!("missing.bin"), "missing.bin"),
    ] {
        let mut file = good.clone();
        *file.pointer_mut(pointer).unwrap() = value;
        let message = read(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_with_no_scene_shows_every_node_unless_they_form_a_cycle() {
    let mut file = one_triangle();
    file["scenes"] = json!([]);
    assert_eq!(read(&file).unwrap(), [TRIANGLE]);
    file["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "children": [1]}]);
    assert!(read(&file).unwrap_err().to_string().contains("node 1 is in or below a cycle"));
}

#[test]
fn a_shared_node_is_placed_under_each_parent_up_to_a_limit() {
    let mut file = one_triangle();
    file["nodes"] = json!([{"children": [2, 1]}, {"children": [2], "translation": [0, 1, 0]}, {"mesh": 0}]);
    assert_eq!(read(&file).unwrap(), [TRIANGLE, TRIANGLE.map(|[x, _, z]| [x, 1.0, z])]);

    let doubling = (1..64).map(|next| json!({"children": [next, next]}));
    file["nodes"] = doubling.chain([json!({})]).collect();
    assert!(read(&file).unwrap_err().to_string().contains("limit of 2000000 nodes"));
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_own_node() {
    let mut file = one_triangle();
    let joints = add_accessor(&mut file, &[0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0], 5121, "VEC4", 3);
    let weights = add_accessor(&mut file, &[255, 0, 0, 0, 255, 0, 0, 0, 127, 127, 0, 0], 5121, "VEC4", 3);
    file["accessors"][weights]["normalized"] = json!(true);
    file["meshes"][0]["primitives"][0]["attributes"] =
        json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file["nodes"] = json!([
        {"translation": [100, 5, 0], "children": [1, 2]},
        {"mesh": 0, "skin": 0, "translation": [7, 7, 7]},
        {"children": [3]},
        {"translation": [0, 2, 0]},
    ]);
    file["skins"] = json!([{"joints": [2, 3]}]);
    assert_eq!(read(&file).unwrap(), [[[100.0, 5.0, 0.0], [101.0, 7.0, 0.0], [100.0, 6.0, 1.0]]]);

    let unbind = [0.0, -2.0].map(|y| glam::DMat4::from_translation(glam::DVec3::Y * y).to_cols_array());
    file["skins"][0]["inverseBindMatrices"] =
        json!(add_accessor(&mut file, &floats(unbind.as_flattened()), 5126, "MAT4", 2));
    assert_eq!(read(&file).unwrap(), [TRIANGLE.map(|[x, _, z]| [x + 100.0, 5.0, z])]);
    file["skins"][0]["joints"] = json!([2]);
    assert!(read(&file).unwrap_err().to_string().contains("no joint 1"));
}

/// Each is a grid of 4×4 squares with y = x / 4, packed by the format's reference encoder.
const COMPRESSED: [&str; 3] = [
    include_str!("../../../../tests/fixtures/ramp-draco.gltf"),
    include_str!("../../../../tests/fixtures/ramp-meshopt.gltf"),
    include_str!("../../../../tests/fixtures/ramp-meshopt-khr.gltf"),
];

#[test]
fn compressed_meshes_are_read_within_their_declared_size() {
    for text in COMPRESSED {
        let triangles = read(&serde_json::from_str(text).unwrap()).unwrap();
        let area = |corners: &[[f64; 3]; 3]| {
            let [a, b, c] = corners.map(glam::DVec3::from);
            (b - a).cross(c - a).y / 2.0
        };
        assert!(
            triangles.len() == 32 && triangles.iter().all(|triangle| (area(triangle) - 0.5).abs() < 0.01)
        );
        assert!(triangles.as_flattened().iter().all(|[x, y, _]| (y - x / 4.0).abs() < 0.002));
    }
    let refusal = |text: &str, from: &str, to: &str| {
        parse(text.replace(from, to).as_bytes(), Path::new(""), &mut Vec::new()).unwrap_err().to_string()
    };
    assert!(refusal(COMPRESSED[0], r#""count":96"#, r#""count":9"#).contains("Draco"));
    assert!(refusal(COMPRESSED[0], r#""count":96"#, r#""count":3000000000"#).contains("the limit"));
    assert!(refusal(COMPRESSED[1], r#""count":25"#, r#""count":25000000"#).contains("cannot hold"));
}

#[test]
fn damage_to_compressed_data_gives_an_error_or_a_mesh() {
    for text in COMPRESSED {
        let file: Value = serde_json::from_str(text).unwrap();
        let packed =
            BASE64_STANDARD.decode(file["buffers"][0]["uri"].as_str().unwrap().split_once(',').unwrap().1);
        crate::io::import::tests::mutation::survives(&packed.unwrap(), |bytes| {
            let mut file = file.clone();
            file["buffers"][0]["uri"] = json!(format!("data:;base64,{}", BASE64_STANDARD.encode(bytes)));
            read(&file).map(drop)
        });
    }
}
