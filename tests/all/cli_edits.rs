//! Edits on the command line: from files, among queries, and from a process that is kept open.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{assert_near, clearway, command};

const ACROSS: &str = "--from 1.5,2.5 --to 5.5,2.5";
const DOOR: &str = r#"{"obstacles": [{"id": "door", "box": [0.2, 1.4], "at": [3.5, 2.5]}]}"#;

/// Two rooms with a doorway at (3.5, 2.5), the same with their wall breached, a square of floor, and some edits.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let grid =
        |first: &str| format!("type octile\nheight 4\nwidth 7\nmap\n{first}\n...@...\n.......\n...@...\n");
    for (name, text) in [
        ("rooms.map", grid("...@...").as_str()),
        ("breached.map", &grid("@......")),
        ("floor.obj", "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n"),
        ("shut.json", DOOR),
        ("open.json", r#"{"remove": ["door"]}"#),
        (
            "fence.json",
            r#"{"obstacles": [{"id": "fence", "box": [20, 1], "degrees": 90, "at": [4, 0, 4], "height": 2}]}"#,
        ),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn a_saved_door_shuts_the_way_until_it_is_removed() {
    let folder = folder();
    let (run, bytes) =
        (|line: &str| clearway(folder.path(), line), |name| fs::read(folder.path().join(name)).unwrap());
    assert_eq!(run("bake rooms.map -o rooms.nav --backend cpu").status, 0);
    let report = run("edit rooms.nav -o shut.nav --edits shut.json --json").json();
    assert!(report["edit_ms"].as_f64() > Some(0.0) && report["obstacles"] == 1, "{report}");
    assert_eq!(report["bounds"], json!([[3.4, 1.8], [3.6, 3.2]]));
    assert_eq!(run(&format!("path shut.nav {ACROSS} --json")).json()["status"], "unreachable");
    assert_eq!(run(&format!("path shut.nav {ACROSS} --edits open.json --json")).json()["length"], 4.0);
    assert_eq!(run("bake rooms.map -o baked.nav --backend cpu --edits shut.json").status, 0);
    assert!(bytes("baked.nav") == bytes("shut.nav"));
    assert_eq!(run("edit shut.nav -o shut.nav --edits open.json").status, 0);
    assert!(bytes("shut.nav") == bytes("rooms.nav"));
}

#[test]
fn every_command_sees_the_edits_on_a_map_and_a_navmesh() {
    let folder = folder();
    let run = |line: &str| clearway(folder.path(), line);
    for build in ["bake floor.obj -o floor.nav --cell 0.25 --backend cpu", "navmesh floor.obj -o floor.nav"] {
        assert_eq!(run(build).status, 0);
        let fenced = |verb: &str| run(&format!("{verb} floor.nav --edits fence.json"));
        assert_eq!(fenced("path --from 1,0,1 --to 8,0,1").status, 1);
        assert_near(
            fenced("trace --from 1,0,1 --to 8,0,1 --json").json()["distance"].as_f64().unwrap(),
            2.5,
            1e-4,
        );
        let info = fenced("info --json").json();
        assert_eq!((info["islands"].as_array().unwrap().len(), &info["obstacles"]), (2, &json!(["fence"])));
        for (verb, file) in [("draw --pixels 100 -o a.svg", "a.svg"), ("export -o a.json", "a.json")] {
            let written =
                |status: i32| (status == 0).then(|| fs::read(folder.path().join(file)).unwrap()).unwrap();
            assert!(
                written(fenced(verb).status) != written(run(&format!("{verb} floor.nav")).status),
                "{build}: {verb}"
            );
        }
    }
}

#[test]
fn a_box_is_baked_again_and_keeps_its_obstacles() {
    let folder = folder();
    let run = |line: &str| clearway(folder.path(), line);
    assert_eq!(run("bake rooms.map -o a.nav --backend cpu --edits shut.json").status, 0);
    let edited = run("edit a.nav -o a.nav --rebake breached.map --bounds 3,0,4,3 --json");
    assert_eq!((&edited.json()["obstacles"], edited.stderr.as_str()), (&json!(1), ""));
    // The way is through the breach, round the end of what is left of the wall.
    let length = run(&format!("path a.nav {ACROSS} --json")).json()["length"].as_f64().unwrap();
    assert_near(length, 1.0 + 2.0 * 4.5_f64.sqrt(), 1e-6);
    assert_eq!(run("path a.nav --from 0.5,0.5 --to 2,2 --snap 0").status, 0, "that cell is outside the box");
}

#[test]
fn a_bad_edit_names_its_cause_and_writes_nothing() {
    let folder = folder();
    let run = |line: &str| clearway(folder.path(), line);
    assert_eq!(run("navmesh floor.obj -o mesh.nav").status, 0);
    for (line, cause) in [
        ("edit rooms.map -o a.nav --edits open.json", r#"open.json: no obstacle is named "door""#),
        ("edit rooms.map -o a.nav --edits fence.json", r#"fence.json: obstacle "fence""#),
        ("edit rooms.map -o a.nav --edits floor.obj", "floor.obj: not valid JSON"),
        ("edit rooms.map -o a.nav --rebake breached.map", "--bounds"),
        ("edit rooms.map -o a.nav --bounds 0,0,1,1", "--rebake"),
        ("edit mesh.nav -o a.nav --rebake floor.obj --bounds 0,0,1,1", "needs a baked map"),
        ("edit rooms.map -o rooms.map --edits shut.json", "replace the input"),
        ("edit rooms.map -o breached.map --rebake breached.map --bounds 0,0,1,1", "replace the input"),
        ("export rooms.map -o shut.json --edits shut.json", "replace the input"),
    ] {
        let failed = run(&format!("{line} --backend cpu"));
        assert!(failed.status == 2 && failed.stderr.contains(cause), "{line}: {}", failed.stderr);
    }
    assert!(!folder.path().join("a.nav").exists());
}

/// Each line, and its answer's status and id.
fn conversation() -> Vec<(String, Value)> {
    let query = |id: &str| format!(r#"{{"id": {id}, "from": [1.5, 2.5], "to": [5.5, 2.5]}}"#);
    vec![
        (query("1"), json!(["ok", 1])),
        (format!(r#"{{"edit": {DOOR}, "id": "shut"}}"#), json!(["ok", "shut"])),
        (query(r#"{"npc": 18446744073709551615}"#), json!(["unreachable", {"npc": u64::MAX}])),
        (r#"{"edit": {"remove": ["door", "gate"]}}"#.into(), json!(["error", null])),
        (
            r#"{"edit": {"remove": ["door"], "obstacles": [{"id": "x"}]}, "id": 5}"#.into(),
            json!(["error", 5]),
        ),
        (query("null"), json!(["unreachable", null])),
        (r#"{"edit": {"remove": ["door"]}}"#.into(), json!(["ok", null])),
        (query(r#""last""#), json!(["ok", "last"])),
    ]
}

#[track_caller]
fn assert_answers(line: &str, answer: &str, expected: &Value) {
    let answer: Value = serde_json::from_str(answer).unwrap();
    assert_eq!(&json!([answer["status"], answer["id"]]), expected, "{line}: {answer}");
    assert_eq!(answer["message"].is_string(), expected[0] == "error");
    assert_eq!(answer["edit_us"].is_number(), expected[0] == "ok" && line.contains("edit"));
}

#[test]
fn an_edit_among_queries_holds_for_the_lines_after_it() {
    let (folder, (lines, expected)) = (folder(), conversation().into_iter().unzip::<_, _, Vec<_>, Vec<_>>());
    for text in [lines.join("\n"), format!("[{}]", lines.join(",\n"))] {
        fs::write(folder.path().join("q.json"), text).unwrap();
        let run = clearway(folder.path(), "path rooms.map --backend cpu --queries q.json --json");
        assert_eq!((run.status, run.stdout.lines().count()), (0, lines.len()), "{}", run.stderr);
        for ((line, answer), expected) in lines.iter().zip(run.stdout.lines()).zip(&expected) {
            assert_answers(line, answer, expected);
        }
    }
    let refusal = clearway::read_queries(folder.path().join("q.json")).unwrap_err().to_string();
    assert!(refusal.contains("line 2: it is an edit"), "{refusal}");
}

#[test]
fn standard_input_gets_each_answer_before_the_next_line() {
    let folder = folder();
    let mut command = command(folder.path(), "path rooms.map --backend cpu --queries - --json".split(' '));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let bad = [
        ("\u{FEFF}# no answer\n\nhello".into(), json!(["error", null])),
        (r#"{"id": 8, "from": [1, 1]}"#.into(), json!(["error", 8])),
        (r#"{"id": 9, "from": [1, 0, 1], "to": [2, 0, 2]}"#.into(), json!(["error", 9])),
    ];
    for (line, expected) in bad.into_iter().chain(conversation()) {
        write!(input, "{line}\r\n").unwrap();
        assert_answers(&line, &answers.next().unwrap().unwrap(), &expected);
    }
    drop(input);
    assert!(answers.next().is_none() && child.wait().unwrap().success());
}
