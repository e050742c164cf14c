//! Tests that span the readers.

pub mod mutation;
mod real_files;

use super::*;

#[test]
fn the_extension_chooses_the_reader_in_any_case() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("première salle.OBJ");
    std::fs::write(&path, "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n").unwrap();
    assert_eq!(read_mesh(&path).unwrap().triangles, [[0, 1, 2]]);
}

#[test]
fn an_unknown_extension_lists_those_read() {
    let message = read_scene(Path::new("level.fbx"), &ImportOptions::default()).unwrap_err().to_string();
    assert!(message.starts_with("level.fbx: ") && message.contains(".glb, .png"), "{message}");
    let message = read_mesh(Path::new("level.png")).unwrap_err().to_string();
    assert!(message.ends_with(".obj, .gltf, .glb"), "{message}");
}

#[test]
fn errors_name_the_file_and_the_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("broken.obj");
    assert!(matches!(read_mesh(&path), Err(Error::Io { .. })));
    std::fs::write(&path, "\nv 0 0\n").unwrap();
    for error in [read_mesh(&path).unwrap_err(), read_queries(&path).unwrap_err()] {
        assert!(error.to_string().starts_with(&format!("{}: line 2: ", path.display())), "{error}");
    }
}
