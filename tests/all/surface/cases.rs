//! Small scenes whose answers can be worked out on paper.

use std::fs;

use clearway::{Facing, Path, Query, QueryError, Scene, Surface, SurfaceOptions, Up, View, World};
use glam::{DQuat, DVec3, dvec3};
use petgraph::graph::{DiGraph, NodeIndex};
use serde_json::json;

use super::reference::{self, Triangle, assert_links_are_clear, components, most_links, vector};
use crate::support::{assert_near, clearway, damage};

/// Faces the side from which `across` turns counter-clockwise to `along`.
fn quad(corner: DVec3, across: DVec3, along: DVec3) -> Vec<Triangle> {
    let far = corner + across + along;
    vec![[corner, corner + across, far], [corner, far, corner + along]]
}

fn floor([x, z]: [f64; 2], [width, depth]: [f64; 2], y: f64) -> Vec<Triangle> {
    quad(dvec3(x, y, z), DVec3::Z * depth, DVec3::X * width)
}

fn flipped(triangles: Vec<Triangle>) -> Vec<Triangle> {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

/// Its underside comes first.
fn block(low: [f64; 3], high: [f64; 3]) -> Vec<Triangle> {
    let (low, high) = (DVec3::from(low), DVec3::from(high));
    let [x, y, z] = DVec3::AXES.map(|axis| axis * (high - low));
    [[x, z], [y, x], [z, y]]
        .into_iter()
        .flat_map(|[a, b]| [quad(low, a, b), quad(high, -b, -a)].concat())
        .collect()
}

fn room(size: [f64; 3]) -> Vec<Triangle> {
    flipped(block([0.0; 3], size))
}

fn scene(parts: &[Vec<Triangle>]) -> Scene {
    let vertices: Vec<[f64; 3]> = parts.concat().iter().flatten().map(DVec3::to_array).collect();
    let triangles: Vec<[u32; 3]> =
        (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Scene::mesh(&vertices, &triangles).unwrap()
}

fn unit() -> SurfaceOptions {
    SurfaceOptions::new().spacing(1.0)
}

fn build(parts: &[Vec<Triangle>], options: SurfaceOptions) -> Surface {
    Surface::new(&scene(parts), &options).unwrap()
}

fn positions(surface: &Surface) -> Vec<DVec3> {
    surface.graph().nodes().map(|node| vector(node.position)).collect()
}

fn assert_can_be_flown(surface: &Surface, path: &Path) {
    let stops: Vec<_> =
        path.points().iter().zip(path.normals()).map(|(&at, &normal)| [at, normal].map(vector)).collect();
    assert_eq!(stops.len(), path.points().len());
    let triangles = reference::triangles(surface);
    stops
        .windows(2)
        .for_each(|shot| reference::assert_shot_is_clear(surface, &triangles, [shot[0], shot[1]]));
}

#[test]
fn coplanar_triangles_share_one_grid() {
    let strips: Vec<_> = (0..16).map(|strip| floor([f64::from(strip) * 0.5, 0.0], [0.5, 6.0], 0.0)).collect();
    let whole = positions(&build(&[floor([0.0; 2], [8.0, 6.0], 0.0)], unit()));
    assert_eq!(whole.len(), 48);
    assert_eq!(positions(&build(&strips, unit())), whole);
    let copies = vec![floor([0.0; 2], [8.0, 6.0], 0.0); 10_000];
    assert_eq!(reference::triangles(&build(&copies, unit())), copies[0]);
    assert_eq!(positions(&build(&[strips.concat(), floor([0.2, 0.2], [4.0, 4.0], 0.0)], unit())), whole);
}

#[test]
fn a_walkway_a_tenth_of_the_spacing_wide_is_sampled_and_used() {
    // Two walls face each other out of range, and the walkway lies between grid lines.
    let walls = [
        quad(DVec3::ZERO, DVec3::Y * 3.0, DVec3::Z * 3.0),
        quad(DVec3::X * 10.0, DVec3::Z * 3.0, DVec3::Y * 3.0),
    ];
    let (from, to) = ([0.0, 2.0, 1.0], [10.0, 2.0, 1.0]);
    assert_eq!(build(&walls, unit()).path(from, to, &Query::new()), Err(QueryError::Unreachable));
    let surface = build(&[walls.concat(), floor([1.0, 1.0], [8.0, 0.1], 0.0)], unit());
    let path = surface.path(from, to, &Query::new()).unwrap();
    assert_eq!(
        (path.points().len(), path.points()[1][1], *path.normals()[1] == [0.0, 1.0, 0.0]),
        (3, 0.0, true)
    );
    assert_can_be_flown(&surface, &path);
    reference::assert_covered(&surface);
}

#[test]
fn j3_no_link_passes_a_slot_narrower_than_the_bot() {
    let parts = [
        room([8.0, 4.0, 5.0]),
        block([3.9, 0.0, 0.0], [4.1, 4.0, 2.3]),
        block([3.9, 0.0, 2.7], [4.1, 4.0, 5.0]),
    ];
    for (radius, passes) in [(0.0, true), (0.19, true), (0.21, false)] {
        let surface = build(&parts, unit().radius(radius).range(9.0));
        let (x, graph) = (positions(&surface), surface.graph());
        assert_eq!(graph.edges().any(|edge| x[edge.from].x < 4.0 && x[edge.to].x > 4.0), passes, "{radius}");
        assert_eq!(surface.path([1.0, 0.0, 1.0], [7.0, 4.0, 1.0], &Query::new()).is_ok(), passes);
        assert_links_are_clear(&surface);
    }
}

#[test]
fn buried_points_are_dropped() {
    let (one, other) = (block([1.0, 0.0, 1.0], [6.0, 3.0, 6.0]), block([4.0, 0.0, 2.0], [8.0, 2.0, 5.0]));
    for skipped in [0, 2] {
        let surface = build(
            &[floor([0.0; 2], [9.0; 2], 0.0), one[skipped..].to_vec(), other[skipped..].to_vec()],
            unit(),
        );
        // With no undersides the blocks enclose nothing for certain, and only the floor is sure to be cleared.
        for node in surface.graph().nodes().filter(|node| skipped == 0 || node.position[1] == 0.0) {
            let off = vector(node.position) + vector(node.normal.unwrap()) * 0.001;
            let is_in = |low: DVec3, high: DVec3| off.cmpgt(low).all() && off.cmplt(high).all();
            assert!(
                !is_in(dvec3(1.0, 0.0, 1.0), dvec3(6.0, 3.0, 6.0))
                    && !is_in(dvec3(4.0, 0.0, 2.0), dvec3(8.0, 2.0, 5.0)),
                "{off}"
            );
        }
        reference::assert_covered(&surface);
    }
}

#[test]
fn the_cap_keeps_the_link_across_the_room() {
    let corner = |x: f64| [floor([x, 0.0], [2.0; 2], 0.0), flipped(floor([x, 0.0], [2.0; 2], 2.0))].concat();
    let surface = build(&[corner(0.0), corner(10.0)], unit().spacing(0.2).range(9.0));
    assert_eq!((components(&surface.graph()).len(), most_links(&surface.graph())), (1, 48));
}

/// A room of tumbled blocks.
fn clutter(seed: u64) -> Vec<Vec<Triangle>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut vector = || dvec3(random.f64(), random.f64(), random.f64());
    let mut tumbled = |_| {
        let (size, turn, at) =
            (vector().powf(2.0) * 5.0 + 0.02, DQuat::from_scaled_axis(vector() * 3.0), vector() * 8.0);
        block([0.0; 3], size.into())
            .iter()
            .map(|triangle| triangle.map(|corner| at + turn * corner))
            .collect()
    };
    (0..7).map(&mut tumbled).chain([room([8.0; 3])]).collect()
}

#[test]
fn random_rooms_have_clear_links_and_whole_components() {
    for seed in 0..8 {
        let (parts, options) = (clutter(seed), unit().radius([0.0, 0.25][seed as usize % 2]).range(4.0));
        let (capped, uncapped) =
            (build(&parts, options.clone().neighbours(6)), build(&parts, options.neighbours(9999)));
        assert_links_are_clear(&capped);
        assert!(components(&capped.graph()) == components(&uncapped.graph()), "seed {seed}");
        if capped.radius() == 0.0 {
            reference::assert_covered(&capped);
        }
    }
}

#[test]
fn routes_match_petgraph_by_distance_by_hops_and_with_a_filter() {
    let surface = build(&clutter(20), unit().range(4.0).neighbours(12));
    let (graph, mut random) = (surface.graph(), fastrand::Rng::with_seed(1));
    let nodes: Vec<_> = graph.nodes().collect();
    let peer = DiGraph::<(), f64>::from_edges(
        graph.edges().map(|edge| (edge.from as u32, edge.to as u32, edge.cost)),
    );
    for round in 0..300 {
        let [from, to] = [(); 2].map(|()| random.usize(..peer.node_count()));
        let (by_hops, no_ceilings) = (round % 2 == 0, round % 3 == 0);
        let cost = |edge: petgraph::graph::EdgeReference<f64>| {
            let source = petgraph::visit::EdgeRef::source(&edge).index();
            let is_barred = no_ceilings && source != from && nodes[source].normal.unwrap()[1] < -0.707;
            edge.weight() + if by_hops { 1e3 } else { 0.0 } + if is_barred { 1e9 } else { 0.0 }
        };
        let costs = petgraph::algo::dijkstra(&peer, NodeIndex::new(from), None, cost);
        let expected = costs.get(&NodeIndex::new(to)).copied().filter(|&cost| cost < 1e9 && from != to);
        let query = Query::new().fewest_hops(by_hops);
        let query = if no_ceilings { query.avoid(Facing::Ceiling) } else { query };
        let path = surface.path(nodes[from].position, nodes[to].position, &query).ok().filter(|_| from != to);
        let found = path
            .map(|path| path.length() + if by_hops { 1e3 * (path.points().len() - 1) as f64 } else { 0.0 });
        assert_near(found.unwrap_or(-1.0), expected.unwrap_or(-1.0), 1e-5);
    }
}

#[test]
fn ends_anywhere_get_clear_shots_and_stay_put() {
    let (surface, mut random, mut routed) =
        (build(&clutter(21), unit().radius(0.2)), fastrand::Rng::with_seed(2), 0);
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| [(); 3].map(|()| random.f64() * 8.0));
        let Ok(path) = surface.path(from, to, &Query::new().snap(3.0)) else { continue };
        routed += 1;
        assert_can_be_flown(&surface, &path);
        let start = path.points()[0];
        assert!(start.distance(from) <= 3.001);
        assert_eq!(surface.nearest(start, &Query::new().snap(0.0)), Ok(start));
    }
    assert!(routed > 150, "{routed}");
}

#[test]
fn a_query_says_why_it_failed() {
    let surface =
        build(&[room([8.0, 4.0, 4.0]), block([3.99, -1.0, -1.0], [4.01, 5.0, 5.0])], unit().radius(0.3));
    let (query, start) = (Query::new(), [1.0, 0.0, 1.0]);
    assert_eq!(surface.path(start, [7.0, 0.0, 1.0], &query), Err(QueryError::Unreachable));
    assert_eq!(surface.path(start, [2.0, 2.0, 2.0], &query), Err(QueryError::GoalOffMap));
    assert_eq!(surface.path([-0.5, 2.0, 2.0], start, &query), Err(QueryError::StartOffMap));
    assert!(matches!(surface.path(start, start, &query.radius(0.5)), Err(QueryError::Invalid(_))));
    assert_eq!(surface.path(start, start, &query).unwrap().length(), 0.0);
    let Err(QueryError::Partial(path)) = surface.path(start, [7.0, 2.0, 2.0], &query.partial(true)) else {
        panic!()
    };
    assert_near(path.points().last().unwrap()[0], 3.99, 1e-9);
    // The nearest place is in a corner too tight for the bot, and the way out is on its own side of the wall.
    assert!(surface.nearest([3.98, 0.01, 2.0], &query).unwrap()[0] < 4.0);
    let only_far_wall = surface.path_where(start, [3.0, 0.0, 1.0], &query, |at, _| at[2] == 4.0).unwrap();
    assert_eq!(only_far_wall.points()[1][2], 4.0);

    let hit = surface.trace([1.0, 2.0, 2.0], [7.0, 2.0, 2.0], &query).unwrap().unwrap();
    assert!((hit.distance - 2.69).abs() < 1e-3 && hit.normal.distance([-1.0, 0.0, 0.0]) < 1e-9);
    assert_eq!(surface.trace(start, [2.0, 4.0, 2.0], &query), Ok(None));
}

#[test]
fn winding_decides_the_side_unless_both_are_asked_for() {
    let inside_out = [block([0.0; 3], [4.0; 3])];
    let (from, to) = ([1.0, 0.1, 1.0], [2.0, 3.9, 2.0]);
    let one_sided = build(&inside_out, unit());
    assert!(one_sided.path(from, to, &Query::new()).is_err() && one_sided.notes()[0].contains("--two-sided"));
    let path = build(&inside_out, unit().two_sided(true).up(Up::Z)).path(from, to, &Query::new()).unwrap();
    assert_eq!(path.normals(), [[0.0, 1.0, 0.0], [0.0, -1.0, 0.0]].map(Into::into));
}

#[test]
fn threads_change_nothing() {
    let bytes = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| build(&clutter(3), unit().neighbours(4)).to_bytes())
    };
    assert!(bytes(1) == bytes(5));
}

#[test]
fn bad_input_is_named() {
    let level = scene(&[room([100.0; 3])]);
    for (scene, options, expected) in [
        (&level, unit().spacing(0.005), "raise --spacing"),
        (&level, unit().spacing(f64::NAN), "--spacing"),
        (&level, unit().neighbours(0), "--neighbours"),
        (&level, unit().spacing(50.0).radius(60.0), "--radius"),
        (&scene(&[vec![[DVec3::ZERO, DVec3::X, DVec3::X * 2.0]]]), unit(), "area"),
        (&Scene::occupancy(1, 1, vec![true]).unwrap(), unit(), "mesh"),
    ] {
        let message = Surface::new(scene, &options).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_fixture_loads_and_damage_to_it_does_no_harm() {
    let bytes = include_bytes!("../../fixtures/surface.nav");
    let Ok(World::Surface(surface)) = World::from_bytes(bytes) else { panic!() };
    let (from, to) = ([0.5, 0.0, 0.6], [2.5, 0.0, 0.6]);
    assert_eq!(surface.path(from, to, &Query::new()).unwrap().points().len(), 3);
    assert!(damage::inflated(&surface.to_bytes())[44..].starts_with(&bytes[24..bytes.len() - 4]));
    damage::survives(bytes, Surface::from_bytes, |surface| {
        let _ = surface.path(from, to, &Query::new().partial(true).fewest_hops(true));
        let _ = (
            surface.trace(from, [1.0, 9.0, 1.0], &Query::new()),
            surface.graph(),
            surface.sketch(&View::new().pixels(16)),
        );
    });
}

#[test]
fn the_command_line_builds_routes_draws_and_exports() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| clearway(folder.path(), arguments);
    let obj =
        "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nv 0 2 0\nv 4 2 0\nv 4 2 4\nv 0 2 4\nf 1 2 3 4\nf 5 6 7 8\n";
    fs::write(folder.path().join("a.obj"), obj).unwrap();
    assert_eq!(run("surface a.obj -o a.nav --spacing 1 --neighbours 5 --json").json()["links"], 32 * 5);
    assert_eq!(run("info a.nav --json").json()["islands"], json!([32]));
    let answer = run("path a.nav --from 1,0,1 --to 3,0,1 --fewest-hops --json --draw a.png").json();
    assert_eq!(answer["normals"], json!([[0.0, 1.0, 0.0], [0.0, -1.0, 0.0], [0.0, 1.0, 0.0]]));
    assert_eq!(run("path a.nav --from 1,0,1 --to 3,0,1 --avoid ceilings").status, 1);
    assert_eq!((run("export a.nav -o b.json").status, run("export a.nav -o b.obj").status), (0, 0));
    assert!(fs::read_to_string(folder.path().join("b.json")).unwrap().contains(r#""normal":[0.0,-1.0,0.0]"#));
    let failed = run("surface a.obj -o b.nav --spacing 0.0001");
    assert!(failed.status == 2 && failed.stderr.contains("raise --spacing"));
}

#[test]
fn an_end_on_a_floor_never_snaps_to_a_face_under_it() {
    let ground = floor([0.0, 0.0], [10.0, 10.0], 0.0);
    let parts = [ground, block([4.0, 0.0, 4.0], [6.0, 2.0, 6.0]), floor([0.0, 0.0], [10.0, 10.0], -0.9)];
    let surface = build(&parts, unit().radius(0.4).spacing(2.0));
    for height in [0.0, 1e-3] {
        for x in [3.7, 3.8, 3.95] {
            let path = surface.path([x, height, 5.0], [x, height, 5.0], &Query::new()).unwrap();
            assert!(path.points()[0][1] >= 0.0 && path.normals()[0][1] >= 0.0, "{path:?}");
        }
    }
}
