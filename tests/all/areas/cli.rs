//! `clearway areas`, and the other commands on its output.

use serde_json::json;

use crate::support::clearway;

const SCENE: &str = r#"{"areas": [{"id": 1, "rect": [0, 0, 4, 2]}, {"id": "<b>", "polygon": [[4,0],[9,0],[9,5],[4,5]]},
                                  {"id": 3, "rect": [0, 2, 4, 3]}, {"id": 4, "rect": [0, 5, 4, 3]}],
    "gates": [{"between": [1, "<b>"], "segment": [[4,0.5],[4,1.5]], "id": "door"}, {"between": [1, 3]}, {"between": [3, "<b>"]}, {"between": [3, 4]}],
    "exits": [{"id": "street", "polygon": [[9,1],[10,1],[10,3],[9,3]], "walk_to": [8.8,2]}]}"#;

#[test]
fn a_scene_is_built_closed_queried_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| clearway(folder.path(), arguments);
    std::fs::write(folder.path().join("scene.json"), SCENE).unwrap();
    assert_eq!(run("areas scene.json -o s.nav").stdout, "s.nav: 4 areas, 4 gates, 1 exits\n");
    let path = |flags: &str| run(&format!("path s.nav --from 1,1 --to 9.5,2 --json {flags}")).json();
    assert_eq!((&path("")["gates"], &path("")["exit"]), (&json!(["door"]), &json!("street")));
    assert_eq!(path("--close door --route direct")["gates"], json!(["1-3", "3-<b>"]));
    assert_eq!(path("--close door --close 3-1"), json!({"status": "unreachable"}));
    assert_eq!(run("path s.nav --from 1,1 --to 2,1 --json").json()["gates"], json!([]));
    assert_eq!(run("info s.nav --matrix --json").json()["matrix"][3][1], json!({"cost": 3.0, "next": 1}));
    assert!(run("info s.nav --matrix").stdout.contains("(1-3)"));

    assert_eq!(run("path s.nav --from 1,1 --to 1,7 --draw s.svg").status, 0);
    let picture = std::fs::read_to_string(folder.path().join("s.svg")).unwrap();
    assert!(
        ["#ffffff", "#fff06e", "#78e6f0", "#14aa3c", ">&#60;b&#62;<"]
            .iter()
            .all(|part| picture.contains(part))
    );
    assert_eq!([run("draw s.nav -o s.png").status, run("export s.nav -o s.geojson").status], [0, 0]);
}

#[test]
fn a_mistake_in_the_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (right, wrong, cause) in [
        ("\"gates\"", "\"Gate\"", "must be spelled \"gates\""),
        ("[0, 2, 4, 3]", "[0, 2, 4]", "area \"3\": \"rect\""),
        ("[1, 3]", "[1]", "gate number 2: \"between\""),
        ("[1, 3]", "[1, 4]", "share no border"),
        ("[8.8,2]", "\"here\"", "exit \"street\": \"walk_to\""),
        ("}]}", "}]", "line 4"),
    ] {
        std::fs::write(folder.path().join("scene.json"), SCENE.replace(right, wrong)).unwrap();
        let run = clearway(folder.path(), "areas scene.json -o s.nav");
        assert!(
            run.status == 2 && run.stderr.contains("scene.json") && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
    }
}
