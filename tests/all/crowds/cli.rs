//! `clearway crowd`

use serde_json::{Value, json};

use crate::support::{Run, clearway};

fn run(agents: &str, flags: &str) -> (Run, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("room.json"), r#"{"areas": [{"id": 1, "rect": [0, 0, 20, 6]}]}"#)
        .unwrap();
    std::fs::write(folder.path().join("agents.jsonl"), agents).unwrap();
    assert_eq!(clearway(folder.path(), "areas room.json -o room.nav").status, 0);
    (clearway(folder.path(), &format!("crowd room.nav --agents agents.jsonl {flags}")), folder)
}

fn lines(run: &Run) -> Vec<Value> {
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn it_prints_each_step_and_a_summary_and_draws_the_tracks() {
    let agents = r#"{"from": [1, 2], "to": [9, 2], "speed": 2, "leaves": true, "within": 1, "name": "first"}
                    {"from": [18, 5]}
                    {"from": [1, 4], "to": [5, 4], "radius": 0.5}"#;
    let (run, folder) = run(agents, "--seconds 5 --rate 10 --json --draw tracks.svg");
    let lines = lines(&run);
    assert_eq!((lines.len(), &lines[0]["positions"]), (52, &json!([[1.0, 2.0], [18.0, 5.0], [1.0, 4.0]])));
    assert_eq!((&lines[50]["time"], &lines[50]["positions"][0]), (&json!(5.0), &Value::Null));
    assert!(lines[51]["arrived"] == 2 && lines[51]["step_ms"].is_number());
    assert!(folder.path().join("tracks.svg").exists());
}

#[test]
fn an_edit_line_changes_the_world_at_its_time() {
    let agents = r#"{"time": 4, "edit": {"remove": ["wall"]}}
                    {"from": [1, 2], "to": [12, 2], "speed": 2}
                    {"time": 1, "edit": {"obstacles": [{"id": "wall", "box": [1, 9], "at": [10, 3]}]}}"#;
    let lines = lines(&run(agents, "--seconds 10 --rate 10 --json").0);
    let x = |step: usize| lines[step]["positions"][0][0].as_f64().unwrap();
    assert!(x(10) > 2.5 && x(39) < 3.5 && (x(100) - 12.0).abs() < 0.01);
}

#[test]
fn the_summary_lists_an_agent_that_is_stuck_near_its_goal() {
    // The walls leave a blind alley, whose end the idler is pushed to.
    let agents = r#"{"time": 0, "edit": {"obstacles": [{"id": 1, "box": [6, 3], "at": [17, 1.1]}, {"id": 2, "box": [6, 3], "at": [17, 4.9]}]}}
                    {"from": [17, 3]}
                    {"from": [12, 3], "to": [19.6, 3]}"#;
    let stdout = run(agents, "--seconds 40").0.stdout;
    assert!(stdout.contains("arrived: 0 of 1") && stdout.contains("line 3: stuck"), "{stdout}");
}

#[test]
fn a_bad_line_is_named() {
    for (line, cause) in [
        (r#"{"to": [1, 2]}"#, "from"),
        (r#"{"from": [1, 2], "radius": -1}"#, "radius"),
        (r#"{"from": [1, 2], "speed": 0}"#, "speed"),
        (r#"{"from": [1, 2], "priority": 1.5}"#, "priority"),
        (r#"{"from": [1, 2], "to": [1, 2, 3]}"#, "two numbers"),
        (r#"{"from": [9, 2], "radius": 40}"#, "near its start"),
        (r#"{"from": [1, 2], "time": 3}"#, "only an edit"),
        (r#"{"edit": {}}"#, "time"),
        (r#"{"time": 0.5, "edit": {"remove": ["ghost"]}}"#, "ghost"),
        (r#"{"time": 1, "edit": {}, "from": [1, 2]}"#, "a line each"),
        (r#"{"from": [1, 2], "weights": {"mud": 0}}"#, "mud"),
        ("1, 2", "one line like"),
    ] {
        let (run, _folder) = run(&format!("{{\"from\": [5, 5]}}\n\n{line}\n"), "--seconds 1");
        assert!(
            run.status == 2 && run.stderr.contains("line 3") && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
    }
}
