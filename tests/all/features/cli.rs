//! Zones, links, heights and speed masks on the command line.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{assert_near, clearway};

const EDITS: &str = r#"{"zones": [{"id": "bog", "kind": "mud", "box": [2, 40], "at": [5, 0, 4]}], "weights": {"mud": 3},
    "links": [{"id": "zip", "kind": "<wire>", "from": [1, 0, 8], "to": [8, 0, 8], "cost": 1, "one_way": true},
              {"id": "lost", "from": [1, 0, 1], "to": [50, 0, 1]}]}"#;

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let yaml = |image: &str, rest: &str| {
        format!(
            "image: {image}.pgm\norigin: [10, 20, 0]\nnegate: 0\nfree_thresh: 0\noccupied_thresh: 1\n{rest}"
        )
    };
    for (name, text) in [
        ("floor.obj", "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n"),
        ("crossing.obj", include_str!("../../../examples/crossing.obj")),
        ("e.json", EDITS),
        ("hall.pgm", &format!("P2 8 2 255 {}", "255 ".repeat(16))),
        ("hall.yaml", &yaml("hall", "resolution: 1")),
        ("mask.pgm", "P2 4 1 255 255 102 40 0"),
        ("scale.yaml", &yaml("mask", "resolution: 2\nmode: scale")),
        ("raw.yaml", &yaml("mask", "resolution: 2\nmode: raw")),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn each_line_has_its_own_filter_on_a_map_and_a_navmesh() {
    let folder = folder();
    let run = |line: &str| clearway(folder.path(), line);
    let lines = [
        (r#""from": [1, 0, 1], "to": [8, 0, 1]"#, 9.0),
        (r#""from": [1, 0, 1], "to": [8, 0, 1], "weights": {"mud": 1}"#, 7.0),
        (r#""from": [1, 0, 1], "to": [8, 0, 1], "close": ["bog"]"#, 15.0),
        (r#""from": [1, 0, 8], "to": [8, 0, 8], "weights": {"<wire>": 4}"#, 4.0),
        (r#""from": [8, 0, 8], "to": [1, 0, 8]"#, 9.0),
    ];
    let bad = r#"{"from": [1, 0, 1], "to": [8, 0, 1], "weights": {"mud": 0}}"#;
    fs::write(folder.path().join("q.jsonl"), lines.map(|line| format!("{{{}}}\n", line.0)).concat() + bad)
        .unwrap();
    for build in ["bake floor.obj --backend cpu", "navmesh floor.obj"] {
        assert!(
            run(&format!("{build} -o a.nav --edits e.json"))
                .stderr
                .contains(r#"no path takes them: ["lost"]"#)
        );
        let answers = run("path a.nav --queries q.jsonl --weight mud=2 --json").stdout;
        let answers: Vec<Value> = answers.lines().map(|line| line.parse().unwrap()).collect();
        answers
            .iter()
            .zip(lines)
            .for_each(|(answer, (_, cost))| assert_near(answer["cost"].as_f64().unwrap(), cost, 0.01));
        let moves = Vec::from_iter(
            answers[2]["moves"].as_array().unwrap().iter().map(|step| json!([step["kind"], step["link"]])),
        );
        assert_eq!(json!(moves), json!([["walk", null], ["link", "zip"], ["walk", null]]));
        assert!(answers[0]["moves"].is_null() && answers[5]["message"].as_str().unwrap().contains("above 0"));

        let across = |flags: &str| run(&format!("path a.nav --from 1,0,1 --to 8,0,1 --json {flags}"));
        assert_near(across("").json()["cost"].as_f64().unwrap(), 11.0, 0.01);
        assert_eq!(across("--close mud --close zip").json()["status"], "unreachable");
        assert!(
            across("--close mdu").stderr.contains("\"mdu\"")
                && across("--weight bog=2").stderr.contains("is an id")
        );
        assert!(run("edit a.nav -o a.nav --close mud").stderr.contains("is not saved"));
        assert_eq!(run("edit a.nav -o a.nav --weight mud=1.5 --json").json()["loose_links"], json!(["lost"]));
        assert_near(across("").json()["cost"].as_f64().unwrap(), 8.0, 0.01);
    }
}

#[test]
fn pictures_exports_and_info_show_zones_and_links() {
    let folder = folder();
    let (run, read) = (
        |line: &str| clearway(folder.path(), line),
        |name| fs::read_to_string(folder.path().join(name)).unwrap(),
    );
    for build in ["bake floor.obj --backend cpu", "navmesh floor.obj"] {
        run(&format!("{build} -o a.nav --edits e.json"));
        let info = run("info a.nav --json").json();
        assert_eq!(
            json!([info["zones"], info["loose_links"]]),
            json!([[{"id": "bog", "kind": "mud"}], ["lost"]])
        );
        assert!(run("info a.nav").stdout.contains("with an end off the floor"));
        for verb in
            ["draw --pixels 400 -o a.svg", "export -o a.json", "export -o a.geojson", "export -o a.obj"]
        {
            assert_eq!(run(&format!("{verb} a.nav")).status, 0);
        }
        assert!(read("a.svg").contains(">mud ×3<") && read("a.svg").contains(">zip<"));
        assert!(
            read("a.obj").contains("o zones_mud\nv ") && read("a.geojson").contains(r#""zone":{"id":"bog""#)
        );
        let graph: Value = read("a.json").parse().unwrap();
        assert_eq!(
            json!([graph["zones"][0]["weight"], graph["links"][0]["usable"], graph["links"][1]["one_way"]]),
            json!([3.0, false, true])
        );
        let lines = clearway::World::load(folder.path().join("a.nav")).unwrap().debug_mesh().lines;
        for end in [[8.0, 0.0, 8.0], [4.0, 0.0, 0.0], [6.0, 0.0, 9.0]].map(glam::Vec3::from) {
            assert!(lines.iter().any(|vertex| end.distance(vertex.position.into()) < 0.06), "{build}: {end}");
        }
    }
}

#[test]
fn a_speed_mask_makes_cost_the_time_taken() {
    let folder = folder();
    let run = |line: &str| clearway(folder.path(), line);
    // In scale mode the greys leave 40% and 16%. In raw mode only the second is a limit, of 40%.
    for (mask, expected) in [("scale", 3.0 + 2.0 / 0.4 + 2.0 / 0.16), ("raw", 5.0 + 2.0 / 0.4)] {
        assert_eq!(run(&format!("bake hall.yaml -o a.nav --backend cpu --speed {mask}.yaml")).status, 0);
        assert_near(
            run("path a.nav --from 10.5,21 --to 17.5,21 --json").json()["cost"].as_f64().unwrap(),
            expected,
            0.01,
        );
    }
    assert_eq!(run("path a.nav --from 10.5,21 --to 17.5,21 --close speed-40").status, 1);
    assert!(run("bake floor.obj -o a.nav --speed raw.yaml").stderr.contains("--speed needs a ROS map"));
    assert!(run("bake hall.yaml -o mask.pgm --speed raw.yaml").stderr.contains("replace the input"));
}

#[test]
fn the_bake_flags_give_drops_and_low_stretches() {
    let folder = folder();
    let run = |line: &str| clearway(folder.path(), line);
    run("bake crossing.obj -o a.nav --cell 0.1 --backend cpu --step 0.2 --low-height 0.3 --drop-height 3");
    let rat = run("path a.nav --from 3,0,12 --to 37,0,12 --agent-height 0.3 --json").json();
    assert_eq!(json!([rat["length"], rat["low"].as_array().unwrap().len()]), json!([34.0, 1]));
    assert_eq!(
        run("path a.nav --from 20,3,4 --to 30,0,4 --radius 0.4 --json").json()["moves"][1]["kind"],
        "drop"
    );
    assert!(
        run("bake crossing.obj -o a.nav --low-height 0.3").stderr.contains("--low-height must be between")
    );
    assert_eq!(run("export a.nav -o floor-of.obj --polygons --radius 0.3").status, 0);
}
