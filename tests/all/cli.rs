//! The command line, as scripts use it.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{assert_near, clearway, command, finish, has_adapter};

/// A folder with the example level, and a grid of two rooms and a closet.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("courtyard.obj"), include_str!("../../examples/courtyard.obj")).unwrap();
    fs::write(
        folder.path().join("rooms.map"),
        "type octile\nheight 4\nwidth 9\nmap\n...@...@.\n...@...@.\n.......@.\n...@...@.\n",
    )
    .unwrap();
    folder
}

#[test]
fn bake_reports_its_backend_and_stages() {
    let folder = folder();
    for backend in ["cpu", "gpu"].into_iter().filter(|&backend| backend == "cpu" || has_adapter()) {
        let report = clearway(
            folder.path(),
            &format!("bake rooms.map -o {backend}.nav --backend {backend} --threads 2 --json"),
        )
        .json();
        assert_eq!(
            (&report["backend"], &report["cells"], report["adapter"].is_string()),
            (&json!(backend), &json!([9, 4]), backend == "gpu")
        );
        assert!(
            report["waypoints"].as_u64() > Some(2)
                && report["bake_ms"].as_f64() >= report["stages_ms"]["discs"].as_f64()
        );
    }
}

#[test]
fn with_no_adapter_auto_says_so_and_gpu_refuses() {
    let folder = folder();
    let without_adapters =
        |arguments: &str| finish(command(folder.path(), arguments.split(' ')).env("WGPU_BACKEND", "noop"));
    let auto = without_adapters("bake rooms.map -o rooms.nav");
    assert!(auto.status == 0 && auto.stderr.contains("CPU backend"), "{}", auto.stderr);
    let gpu = without_adapters("bake rooms.map -o other.nav --backend gpu");
    assert!(gpu.status == 2 && !folder.path().join("other.nav").exists());
    assert!(
        gpu.stderr.contains(if cfg!(feature = "wgpu-31") { "mesa-vulkan-drivers" } else { "wgpu-31" }),
        "{}",
        gpu.stderr
    );
    assert_eq!(without_adapters("path rooms.nav --from 1,1 --to 5,1").status, 0);
    assert_eq!(without_adapters("adapters").stdout, "");
}

#[test]
fn path_statuses_and_exit_codes() {
    let folder = folder();
    let run = |arguments: &str| {
        clearway(folder.path(), &format!("path rooms.map --backend cpu --json {arguments}"))
    };
    let found = run("--from 2,1 --to 5,1");
    assert_eq!(
        (found.status, &found.json()["points"]),
        (0, &json!([[2.0, 1.0], [3.0, 2.0], [4.0, 2.0], [5.0, 1.0]]))
    );
    assert_near(found.json()["length"].as_f64().unwrap(), 1.0 + 8_f64.sqrt(), 1e-9);
    let cases = [
        ("--from 1,1 --to 8.5,1", "unreachable"),
        ("--from 1,1 --to 8.5,1 --partial", "partial"),
        ("--from -9,-1 --to 1,1", "start_off_map"),
        ("--from 1,1 --to 3.5,0.5 --snap 0.1", "goal_off_map"),
    ];
    for (arguments, status) in cases {
        assert_eq!((run(arguments).status, &run(arguments).json()["status"]), (1, &json!(status)));
    }
}

#[test]
fn query_files_get_a_line_each() {
    let folder = folder();
    let lines = "{\"from\": [1.5, 1.5], \"to\": [5.5, 1.5], \"note\": 1}\n{\"from\": [1.5, 1.5], \"to\": [5.5, 1.5], \"radius\": 0.5}\n";
    fs::write(folder.path().join("q.jsonl"), lines).unwrap();
    let run = clearway(folder.path(), "path rooms.map --queries q.jsonl --radius 0.6 --json");
    let statuses: Vec<Value> = run
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["status"].take())
        .collect();
    assert_eq!((run.status, statuses), (0, vec![json!("unreachable"), json!("ok")]));
    for bad in [
        "{\"from\": [1, 1]}",
        "{\"from\": [1, 1, 1], \"to\": [2, 2, 2]}",
        "{\"from\": [1, 1], \"to\": [2, 2], \"radius\": -1}",
    ] {
        fs::write(folder.path().join("q.jsonl"), format!("{lines}{bad}\n")).unwrap();
        let run = clearway(folder.path(), "path rooms.map --queries q.jsonl --json");
        assert!(run.status == 2 && run.stderr.contains("q.jsonl: line 3"), "{}", run.stderr);
    }
}

#[test]
fn trace_info_and_export_print_what_scripts_expect() {
    let folder = folder();
    let run = |arguments: &str| clearway(folder.path(), arguments);
    assert_eq!(run("trace rooms.map --from 1,1 --to 2,1 --json").json(), json!({"hit": false}));
    let hit = json!({"hit": true, "point": [2.5, 1.0], "normal": [-1.0, 0.0], "distance": 1.5});
    assert_eq!(run("trace rooms.map --from 1,1 --to 5,1 --radius 0.5 --json").json(), hit);

    let info = run("info rooms.map --radius 0.6 --json").json();
    assert_eq!(
        (info["islands"].as_array().unwrap().len(), &info["bottlenecks"][0]["width"]),
        (2, &json!(1.0))
    );

    for file in ["graph.json", "graph.geojson", "graph.obj"] {
        assert_eq!(run(&format!("export rooms.map -o {file} --from 1,1 --to 5,1")).status, 0);
    }
    let read = |file: &str| fs::read_to_string(folder.path().join(file)).unwrap();
    let [graph, features] =
        ["graph.json", "graph.geojson"].map(|file| serde_json::from_str::<Value>(&read(file)).unwrap());
    let (nodes, edges) = (graph["nodes"].as_array().unwrap(), graph["edges"].as_array().unwrap());
    assert!(nodes.iter().all(|node| node["radius"].as_f64() >= Some(0.5) && node["position"].is_array()));
    assert!(edges.iter().all(|edge| edges.iter().any(
        |back| (&back["from"], &back["to"], &back["cost"]) == (&edge["to"], &edge["from"], &edge["cost"])
    )));
    assert_eq!(features["features"].as_array().unwrap().len(), nodes.len() + edges.len() + 1);
    assert_eq!(
        read("graph.obj").lines().filter(|line| line.starts_with("o ")).collect::<Vec<_>>(),
        ["o waypoints", "o corridors", "o path_1"]
    );
}

#[test]
fn every_stage_and_storey_draws_differently() {
    let folder = folder();
    assert_eq!(clearway(folder.path(), "bake courtyard.obj -o courtyard.nav --backend cpu").status, 0);
    let views = [
        "--stage height",
        "--stage borders",
        "--stage distance",
        "--stage axis",
        "--stage corridors",
        "--radius 0.7",
        "--storey 0",
        "--heights 2,9",
    ];
    let mut pictures = std::collections::HashSet::new();
    for view in views {
        for file in ["out.png", "out.svg"] {
            assert_eq!(
                clearway(folder.path(), &format!("draw courtyard.nav -o {file} --pixels 300 {view}")).status,
                0
            );
            assert!(pictures.insert(fs::read(folder.path().join(file)).unwrap()), "{view}");
        }
        assert!(image::open(folder.path().join("out.png")).unwrap().width() > 100);
    }
}

#[test]
fn bad_input_names_the_file_and_leaves_the_output_whole() {
    let folder = folder();
    fs::write(folder.path().join("old.nav"), "precious").unwrap();
    fs::write(folder.path().join("broken.obj"), "v 0 0 0\nf 1 2 3\n").unwrap();
    let cases = [
        ("bake broken.obj -o old.nav", "broken.obj: line 2"),
        ("bake missing.obj -o old.nav", "missing.obj"),
        ("bake courtyard.obj -o old.nav --cell -1", "--cell"),
        ("bake courtyard.obj -o courtyard.obj", "would replace the input"),
        ("bake rooms.map -o nowhere/new.nav", "nowhere/new.nav"),
        ("info old.nav", "old.nav: not a Clearway"),
        ("draw rooms.map -o old.nav", ".png or .svg"),
        ("path rooms.map --from 1,1,1 --to 2,2", "two numbers"),
        ("path rooms.map --from 1,x --to 2,2", "not a number"),
    ];
    for (arguments, cause) in cases {
        let run = clearway(folder.path(), arguments);
        assert!(
            run.status == 2 && run.stderr.contains(cause) && run.stdout.is_empty(),
            "{arguments}: {}",
            run.stderr
        );
    }
    assert_eq!(fs::read_to_string(folder.path().join("old.nav")).unwrap(), "precious");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
}

#[test]
fn a_ros_map_exports_a_nav2_route_graph_for_one_robot() {
    let folder = tempfile::tempdir().unwrap();
    let pixel = |index: u32| if index % 40 == 20 && !(8..12).contains(&(index / 40)) { "0 " } else { "254 " };
    fs::write(
        folder.path().join("m.pgm"),
        format!("P2 40 20 255 {}", (0..800).map(pixel).collect::<String>()),
    )
    .unwrap();
    let yaml =
        "image: m.pgm\nresolution: 0.1\norigin: [10, 20, 0]\nfree_thresh: 0.196\noccupied_thresh: 0.65";
    fs::write(folder.path().join("m.yaml"), yaml).unwrap();
    for (radius, passes) in [(0.2, true), (0.25, false)] {
        let arguments = format!("export m.yaml -o g.geojson --radius {radius} --from 10.5,21 --to 11,21");
        assert_eq!(clearway(folder.path(), &arguments).status, 0);
        let graph: Value =
            serde_json::from_slice(&fs::read(folder.path().join("g.geojson")).unwrap()).unwrap();
        let features = graph["features"].as_array().unwrap();
        let of_type = |kind: &str| {
            Vec::from_iter(features.iter().filter(|feature| feature["geometry"]["type"] == kind))
        };
        let (nodes, edges) = (of_type("Point"), of_type("LineString"));
        let id = |feature: &&Value| feature["properties"]["id"].as_u64().unwrap();
        assert!(nodes.iter().chain(&edges).map(id).is_sorted_by(|a, b| a < b));
        assert!(nodes.iter().all(|node| node["properties"]["frame"] == "map"));
        let ends = |edge: &Value| {
            ["startid", "endid"].map(|key| {
                nodes[edge["properties"][key].as_u64().unwrap() as usize]["geometry"]["coordinates"].clone()
            })
        };
        assert!(edges.iter().all(|edge| edge["geometry"]["coordinates"] == json!(ends(edge))));
        let crosses = |edge: &&Value| ends(edge).map(|end| end[0].as_f64().unwrap() < 12.05) == [true, false];
        assert_eq!((edges.iter().any(crosses), nodes.len() > 1), (passes, true));
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let run = |arguments: &str| clearway(std::path::Path::new("."), arguments).stdout;
    let (help, script) = (run("--help"), run("completions bash"));
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|&command| command != "help").collect();
    assert!(commands.len() >= 10, "{help}");
    for command in commands {
        assert!(run(&format!("{command} --help")).contains(&format!("\n  clearway {command}")), "{command}");
        assert!(script.contains(&format!("clearway,{command})")), "{command}");
    }
}

#[test]
fn a_picture_never_replaces_the_image_of_its_ros_map() {
    let (folder, image) = (folder(), "P2 2 1 255 254 254");
    fs::write(folder.path().join("map.png"), image).unwrap();
    let yaml = "image: map.png\nresolution: 1\norigin: [0, 0, 0]\nfree_thresh: 0.2\noccupied_thresh: 0.6";
    fs::write(folder.path().join("map.yaml"), yaml).unwrap();
    fs::create_dir(folder.path().join("out")).unwrap();
    let statuses = ["map.png", "out/map.png", "out/map.png"]
        .map(|name| clearway(folder.path(), &format!("draw map.yaml --backend cpu -o {name}")).status);
    assert_eq!((statuses, &*fs::read_to_string(folder.path().join("map.png")).unwrap()), ([2, 0, 0], image));
}

#[test]
fn what_would_be_lost_or_ignored_is_named() {
    let folder = folder();
    let tiles = |width: u32, id: u32| {
        json!({"tilewidth": width, "tileheight": 8, "tilesets": [{"firstgid": 1, "tilecount": 4, "tilewidth": 8, "tileheight": 8}], "layers": [{"type": "tilelayer", "width": 1, "height": 1, "data": [id]}]}).to_string()
    };
    for (name, text) in [
        ("areas.json", r#"{"areas": [{"id": "a", "rect": [0, 0, 1, 1], "rect": [0, 0, 2, 2]}]}"#),
        ("level.json", r#"{"surfaces": [], "surfaces": [[[0, 0], [1, 0]]]}"#),
        ("lfs.obj", "version https://git-lfs.github.com/spec/v1"),
        ("flat.tmj", &tiles(0, 1)),
        ("past.tmj", &tiles(8, 5)),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for (arguments, status, words) in [
        ("areas areas.json -o a.nav", 2, "\"rect\" is repeated"),
        ("platformer level.json -o a.nav", 2, "\"surfaces\" is repeated"),
        ("platformer flat.tmj -o a.nav", 2, "tilewidth"),
        ("platformer past.tmj -o a.nav", 2, "tile 5"),
        ("info lfs.obj", 2, "git lfs pull"),
        ("info rooms.map --backend cpu --cell 1e300", 2, "--cell"),
        ("export rooms.map -o a.json --radius nan", 2, "finite"),
        ("info rooms.map --backend cpu --columns 3", 0, "--columns has no effect"),
        ("info rooms.map --backend cpu --heights 1,2", 0, "--heights has no effect"),
        ("path rooms.map --backend cpu --from 1,1 --to 2,2 --pixels 99", 0, "without --draw"),
    ] {
        let run = clearway(folder.path(), arguments);
        assert!(run.status == status && run.stderr.contains(words), "{arguments}: {}", run.stderr);
    }
}
