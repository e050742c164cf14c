//! Route graphs, keep-out masks, via points and poses.

use std::f64::consts::{FRAC_PI_2, PI};
use std::fs;

use clearway::{Backend, BakeOptions, Graph, Map, Point, Query, QueryError, Scene, Up};
use petgraph::unionfind::UnionFind;
use serde_json::{Value, json};

use crate::support::soup::Soup;
use crate::support::{assert_near, clearway, radius, seeds, shared};

fn grid([columns, rows]: [u32; 2], is_free: impl Fn(u32, u32) -> bool) -> Map {
    let free = (0..columns * rows).map(|index| is_free(index % columns, index / columns)).collect();
    clearway::bake(&Scene::occupancy(columns, rows, free).unwrap(), &BakeOptions::new().backend(Backend::Cpu))
        .unwrap()
}

/// Checks that the graph is in one piece, and that the clearance holds at every tenth of a cell along each edge.
fn assert_drivable(map: &Map, graph: &Graph, radius: f64) {
    let positions: Vec<[f64; 2]> = graph.nodes().map(|node| node.position.into()).collect();
    let mut pieces = UnionFind::new(positions.len());
    for edge in graph.edges() {
        pieces.union(edge.from, edge.to);
        let ([a, b], steps) =
            ([edge.from, edge.to].map(|node| positions[node]), (10.0 * edge.cost / map.cell_size()).ceil());
        let at = |step: u32| [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * f64::from(step) / steps);
        let claimed = edge.clearance.unwrap();
        let in_place = Query::new().radius(claimed).snap(1e-4 * map.cell_size());
        let fits = (0..=steps as u32).all(|step| map.nearest(at(step), &in_place).is_ok());
        assert!(claimed >= radius && fits, "{a:?} to {b:?} for {claimed}");
    }
    assert!(positions.len() > 1 && (0..positions.len()).all(|node| pieces.equiv(0, node)));
}

#[test]
fn a_route_graph_joins_its_stations_by_straight_lanes() {
    for seed in 0..seeds(40) {
        let mut random = fastrand::Rng::with_seed(seed);
        let blocks: Vec<[u32; 4]> =
            (0..seed % 20).map(|_| [60, 50, 14, 14].map(|limit| random.u32(..limit))).collect();
        let map = grid([60, 50], |x, y| {
            !blocks.iter().any(|&[left, top, width, height]| {
                (left..=left + width).contains(&x) && (top..=top + height).contains(&y)
            })
        });
        let size = [0.0, 1.0, 1.5, 0.4 + 3.0 * random.f64()][seed as usize % 4];
        assert_drivable(&map, &map.route_graph(size, &[]).unwrap(), size);

        let home = map.islands(size).unwrap()[0].widest.centre;
        let place =
            |name| (name, map.random_point(home, f64::INFINITY, random.u64(..), &radius(size)).unwrap());
        let stations = ["dock", "shelf", "door"].map(place);
        let graph = map.route_graph(size, &stations).unwrap();
        assert_drivable(&map, &graph, size);
        for (name, point) in stations {
            assert_near(
                graph.nodes().nth(graph.station(name).unwrap()).unwrap().position.distance(point),
                0.0,
                1e-6,
            );
        }
    }
}

#[test]
fn a_route_graph_keeps_the_loop_round_a_block_and_little_else() {
    let ring = grid([100, 60], |x, y| !((10..90).contains(&x) && (10..50).contains(&y)));
    let graph = ring.route_graph(2.0, &[]).unwrap();
    // One loop, with one or two nodes at each corner.
    assert!((4..=8).contains(&graph.nodes().len()) && graph.edges().len() == 2 * graph.nodes().len());
    let room = grid([9, 9], |_, _| true);
    assert_drivable(&room, &room.route_graph(1.0, &[]).unwrap(), 1.0);
}

#[test]
fn a_station_that_cannot_be_used_is_named() {
    let rooms = grid([21, 10], |x, _| x != 10);
    let at = |x: f64| Point::from([x, 5.0]);
    for (second, cause) in [
        (("b", at(15.0)), "\"b\" cannot be reached from \"a\""),
        (("b", at(90.0)), "does not fit"),
        (("a", at(4.0)), "same name"),
    ] {
        let message = rooms.route_graph(1.0, &[("a", at(5.0)), second]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(rooms.route_graph(6.0, &[]).unwrap_err().to_string().contains("fits nowhere"));
}

#[test]
fn real_route_graphs_are_sparse_and_drivable() {
    let Some(shared) = shared() else { return };
    for (name, most) in [
        ("depot/depot", 100),
        ("warehouse/warehouse", 100),
        ("aws_bookstore/map", 100),
        ("tb3_sandbox/tb3_sandbox", 30),
    ] {
        let map = clearway::bake_file(
            shared.join(format!("data/ros/{name}.yaml")),
            &BakeOptions::new().backend(Backend::Cpu),
        )
        .unwrap();
        let graph = map.route_graph(0.3, &[]).unwrap();
        assert_drivable(&map, &graph, 0.3);
        assert!(graph.nodes().len() < most, "{name} has {} nodes", graph.nodes().len());
    }
}

#[test]
fn ids_that_nav2_cannot_hold_get_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let row = |y: u32| {
        (0..360).map(|x| if x % 3 == 1 && y % 3 == 1 { '@' } else { '.' }).chain(['\n']).collect::<String>()
    };
    let text = format!("type octile\nheight 360\nwidth 360\nmap\n{}", (0..360).map(row).collect::<String>());
    fs::write(folder.path().join("posts.map"), text).unwrap();
    let run = clearway(folder.path(), "export posts.map -o g.geojson --radius 0.9 --backend cpu");
    assert!(run.status == 0 && run.stderr.contains("Nav2's messages hold 65536"), "{}", run.stderr);
}

#[test]
fn a_path_passes_its_via_points_in_order() {
    let map = grid([21, 10], |x, _| x != 15);
    let query = radius(1.0).corridor(true);
    let path = map.path_via([2.0, 2.0], &[[10.0, 2.0], [10.0, 9.9]], [2.0, 9.0], &query).unwrap();
    assert_eq!(path.points().len(), 4);
    assert_near(path.length(), 23.0, 1e-3);
    let corridor = path.corridor().unwrap();
    assert_eq!(corridor.discs.len(), corridor.gates.len() + 1);
    assert_eq!(map.path_via([2.0, 2.0], &[], [9.0, 9.0], &query), map.path([2.0, 2.0], [9.0, 9.0], &query));

    let beyond = |query: &Query| map.path_via([2.0, 8.0], &[[2.0, 2.0], [18.0, 2.0]], [3.0, 3.0], query);
    assert_eq!(beyond(&query), Err(QueryError::Unreachable));
    let Err(QueryError::Partial(part)) = beyond(&query.partial(true)) else { panic!("no partial path") };
    assert_near(part.length(), 18.0, 0.05);
}

#[test]
fn poses_are_even_and_face_along_the_path() {
    let map = grid([20, 20], |_, _| true);
    let path = map.path_via([8.0, 2.0], &[[8.0, 7.0]], [4.0, 7.0], &Query::new()).unwrap();
    let poses = path.poses(3.2, Up::Y).unwrap();
    let expected = [([8.0, 2.0], FRAC_PI_2), ([8.0, 5.0], FRAC_PI_2), ([7.0, 7.0], PI), ([4.0, 7.0], PI)];
    assert_eq!(poses.len(), expected.len());
    for (pose, (position, heading)) in poses.iter().zip(expected) {
        assert_near(pose.position.distance(position) + (pose.heading - heading).abs(), 0.0, 1e-9);
    }
    assert!([0.0, -1.0, f64::NAN, 1e-12].iter().all(|&spacing| path.poses(spacing, Up::Y).is_err()));
    assert_eq!(map.path([1.0, 1.0], [1.0, 1.0], &Query::new()).unwrap().poses(1.0, Up::Y).unwrap().len(), 2);

    let floor = Soup::default().floor([0.0, 6.0], [0.0, 6.0], 2.0).bake(0.25);
    let pose =
        floor.path([1.0, 2.0, 1.0], [1.0, 2.0, 5.0], &Query::new()).unwrap().poses(1.0, Up::Y).unwrap()[1];
    assert_near(pose.position.distance([1.0, 2.0, 2.0]) + (pose.heading - FRAC_PI_2).abs(), 0.0, 1e-6);
}

#[test]
fn the_command_line_takes_masks_stations_via_points_and_spacing() {
    let folder = tempfile::tempdir().unwrap();
    for (name, pixels, place) in [
        ("map", format!("P2 40 20 255 {}", "254 ".repeat(800)), "resolution: 0.1\norigin: [10, 20, -nan]"),
        ("mask", "P2 1 1 255 0".into(), "resolution: 1\norigin: [11.5, 20, 0]"),
    ] {
        let yaml =
            format!("image: {name}.pgm\n{place}\nnegate: 0\nfree_thresh: 0.196\noccupied_thresh: 0.65");
        fs::write(folder.path().join(format!("{name}.yaml")), yaml).unwrap();
        fs::write(folder.path().join(format!("{name}.pgm")), pixels).unwrap();
    }
    let run = |arguments: &str| clearway(folder.path(), &format!("{arguments} --backend cpu"));
    let across = "path map.yaml --from 11,20.5 --to 13,20.5 --json";
    assert_near(
        run(&format!("{across} --keepout mask.yaml")).json()["length"].as_f64().unwrap(),
        1.0 + 2_f64.sqrt(),
        1e-3,
    );
    assert_eq!(
        run(&format!("{across} --route center")).json(),
        run(&format!("{across} --route centre")).json()
    );
    let poses = &run(&format!("{across} --via 10.5,20.5 --spacing 1")).json()["poses"];
    assert_eq!(
        (poses.as_array().unwrap().len(), &poses[2]),
        (4, &json!({"position": [12.0, 20.5], "heading": 0.0}))
    );
    assert!(run(&format!("{across} --via 0,0")).stderr.contains("--via [0.0, 0.0]"));
    assert!(run("bake mask.pgm -o a.nav --keepout mask.yaml").stderr.contains("needs a ROS map"));
    assert!(run("bake map.yaml -o mask.pgm --keepout mask.yaml").stderr.contains("would replace the input"));

    assert_eq!(run("export map.yaml -o g.geojson --radius 0.2 --station dock=10.5,21.5").status, 0);
    let graph: Value = serde_json::from_slice(&fs::read(folder.path().join("g.geojson")).unwrap()).unwrap();
    let dock = graph["features"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["properties"]["metadata"]["name"] == "dock");
    assert_eq!(dock.unwrap()["geometry"]["coordinates"], json!([10.5, 21.5]));
}
