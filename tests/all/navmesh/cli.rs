//! `clearway navmesh`, and the other commands on its output.

use serde_json::json;

use crate::support::{assert_near, clearway};

#[test]
fn a_mesh_is_imported_changed_queried_drawn_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| clearway(folder.path(), arguments);
    std::fs::write(
        folder.path().join("marsh.obj"),
        include_str!("../../../examples/marsh.obj").to_owned() + "f 1 2 2\n",
    )
    .unwrap();
    let built = run("navmesh marsh.obj -o m.nav --json");
    assert!(built.stderr.contains("warning: 1 degenerate face"), "{}", built.stderr);
    assert_eq!(built.json()["islands"].as_array().unwrap().len(), 1);

    let length = |flags: &str| run(&format!("path m.nav --json {flags}")).json()["length"].as_f64().unwrap();
    assert_near(length("--from 1,0,5 --to 11,0,5"), 10.0, 1e-9);
    assert_near(length("--from 1,0,5 --to 11,0,5 --weight swamp=9"), 4.0 + 2.0 * 13_f64.sqrt(), 1e-3);
    assert_near(length("--from 11,0,1 --to 15,0,1"), 4.0, 1e-9);
    assert!(length("--from 11,0,1 --to 15,0,1 --close bridge") > 12.0);
    let unknown = run("path m.nav --from 1,0,5 --to 11,0,5 --close brige");
    assert!(unknown.status == 2 && unknown.stderr.contains("\"bridge\""), "{}", unknown.stderr);

    let cone = run("trace m.nav --from 10,0,5 --to 15,0,5 --cone 40 --json").json();
    assert_eq!((&cone["point"], &cone["normal"]), (&json!([12.0, 0.0, 5.0]), &json!([-1.0, 0.0, 0.0])));
    assert!(cone["open_distance"].as_f64().unwrap() > 2.1);
    for command in [
        "draw m.nav -o m.png --pixels 200 --storey 1",
        "draw m.nav -o m.svg --pixels 200",
        "export m.nav -o m.json",
    ] {
        assert_eq!(run(command).status, 0, "{command}");
    }
    let graph: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("m.json")).unwrap()).unwrap();
    assert_eq!(json!(graph["nodes"].as_array().unwrap().len()), run("info m.nav --json").json()["faces"]);
}
