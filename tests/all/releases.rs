//! What every release must keep: files written by earlier ones, and the verbs that all five worlds share.

use clearway::{Query, World};

const FIXTURES: [&[u8]; 5] = [
    include_bytes!("../fixtures/corridors.nav"),
    include_bytes!("../fixtures/navmesh.nav"),
    include_bytes!("../fixtures/areas.nav"),
    include_bytes!("../fixtures/platformer.nav"),
    include_bytes!("../fixtures/surface.nav"),
];

#[test]
fn the_corridor_fixture_still_goes_up_its_ramp() {
    let path = World::from_bytes(FIXTURES[0]).unwrap().path(
        [5.0, 0.0, 3.0],
        [5.0, 2.0, 3.0],
        &Query::new().radius(0.2),
    );
    // Round to the foot of the ramp, up it, and on along the upper floor.
    assert!((8.0..11.0).contains(&path.unwrap().length()));
}

#[test]
fn every_kind_loads_whole_and_refuses_damage_and_newer_versions() {
    for bytes in FIXTURES {
        assert!(World::from_bytes(bytes).unwrap().to_bytes() == bytes);
        assert!((0..bytes.len()).all(|length| World::from_bytes(&bytes[..length]).is_err()));
        let newer = [&bytes[..8], &[2, 0, 0, 0], &bytes[12..]].concat();
        assert!(World::from_bytes(&newer).unwrap_err().to_string().contains("version 2"));
    }
}

#[test]
fn every_kind_gives_debug_lines_and_triangles_round_its_graph() {
    for world in FIXTURES.map(|bytes| World::from_bytes(bytes).unwrap()) {
        let (debug, graph) = (world.debug_mesh(), world.graph());
        assert!(
            debug.lines.len() % 2 == 0 && debug.triangles.len() % 3 == 0 && !debug.triangles.is_empty(),
            "{world:?}"
        );
        assert!(
            debug.lines.iter().chain(&debug.triangles).flat_map(|vertex| vertex.position).all(f32::is_finite)
        );
        let positions: Vec<[f32; 3]> = graph.nodes().map(|node| node.position.into()).collect();
        let is_drawn = |node: usize| debug.lines.iter().any(|vertex| vertex.position == positions[node]);
        assert!(graph.edges().len() > 0 && graph.edges().all(|edge| is_drawn(edge.from)), "{world:?}");
    }
}
