//! What every release must keep: files written by earlier ones, and the verbs that all five worlds share.

use clearway::{Error, Facing, Filter, MoveKind, Path, Query, QueryError, Route, View, World};

use crate::support::{assert_near, damage};

const FIXTURES: [&[u8]; 5] = [
    include_bytes!("../fixtures/corridors.nav"),
    include_bytes!("../fixtures/navmesh.nav"),
    include_bytes!("../fixtures/areas.nav"),
    include_bytes!("../fixtures/platformer.nav"),
    include_bytes!("../fixtures/surface.nav"),
];

/// Between them they have every section.
const FORMAT_2: [&[u8]; 6] = [
    include_bytes!("../fixtures/format2/corridors.nav"),
    include_bytes!("../fixtures/format2/plan.nav"),
    include_bytes!("../fixtures/format2/navmesh.nav"),
    include_bytes!("../fixtures/format2/areas.nav"),
    include_bytes!("../fixtures/format2/platformer.nav"),
    include_bytes!("../fixtures/format2/surface.nav"),
];

#[test]
fn the_second_formats_fixtures_load_whole_and_give_their_answers() {
    let [map, plan, navmesh, areas, platformer, surface] = FORMAT_2.map(|bytes| {
        let world = World::from_bytes(bytes).unwrap();
        assert!(damage::inflated(&world.to_bytes()) == damage::inflated(bytes));
        world
    });
    let (query, kinds) =
        (Query::new(), |path: Path| Vec::from_iter(path.moves().iter().map(|step| step.kind)));
    assert!(map.obstacles().map(|(id, _)| id).eq(["crate", "silo"]));
    // Six of these eight metres are mud at 1.1.
    assert_near(map.path([7.0, 0.0, 8.0], [15.0, 0.0, 8.0], &query).unwrap().cost(), 8.6, 1e-6);
    let over_the_wall = kinds(map.path([18.0, 0.0, 4.0], [22.0, 0.0, 4.0], &query.radius(0.3)).unwrap());
    assert!(over_the_wall.contains(&MoveKind::Link) && over_the_wall.contains(&MoveKind::Drop));
    let rat = map.filtered(&Filter::new().agent_height(0.3)).unwrap();
    assert_near(
        rat.path([18.0, 0.0, 12.0], [22.0, 0.0, 12.0], &query.radius(0.1)).unwrap().length(),
        4.0,
        1e-6,
    );
    // Two of these are at half speed, by a mask.
    assert_near(plan.path([2.0, 4.0], [10.0, 4.0], &query).unwrap().cost(), 10.0, 1e-6);
    assert_near(navmesh.path([1.0, 0.0, 6.0], [17.0, 0.0, 1.0], &query).unwrap().cost(), 2.0, 1e-6);
    // Half of this is on a rug at 3.
    assert_near(areas.path([60.0, 80.0], [100.0, 80.0], &query).unwrap().cost(), 80.0, 1e-6);
    assert!(kinds(platformer.path([1.0, 0.0], [13.0, 0.0], &query).unwrap()).contains(&MoveKind::Jump));
    assert_near(surface.path([0.5, 0.0, 0.5], [0.5, 2.0, 0.5], &query).unwrap().length(), 2.0, 1e-6);
}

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
fn the_other_fixtures_still_give_their_answers() {
    let [_, navmesh, areas, platformer, surface] = FIXTURES.map(|bytes| World::from_bytes(bytes).unwrap());
    let query = Query::new();
    // The bridge is saved closed, so the way is by the ford's corners.
    let path = navmesh.path([1.0, 0.0, 6.0], [17.0, 0.0, 1.0], &query).unwrap();
    assert_near(path.length(), 13_f64.sqrt() + 10.0 + 58_f64.sqrt(), 1e-6);
    let path = areas.path([60.0, 80.0], [980.0, 500.0], &query).unwrap();
    assert!(path.gates() == ["study-hall", "hall-terrace", "terrace-garden"] && path.exit() == Some("lane"));
    // Eight units at the run speed of 4, with one gap on the way.
    let path = platformer.path([0.5, 0.0], [8.5, 1.0], &query).unwrap();
    assert!(path.moves().iter().map(|step| step.kind).eq([MoveKind::Walk, MoveKind::Jump, MoveKind::Walk]));
    assert_near(path.moves().iter().map(|step| step.duration).sum(), 2.0, 1e-6);
    // Up to the ceiling and down again.
    let path = surface.path([0.5, 0.0, 0.5], [2.5, 0.0, 0.5], &query).unwrap();
    assert_near(path.length(), 2.0 * 5_f64.sqrt(), 1e-6);
}

#[test]
fn every_kind_answers_the_shared_verbs_or_says_that_it_cannot() {
    for world in FIXTURES.map(|bytes| World::from_bytes(bytes).unwrap()) {
        let graph = world.graph();
        let edge = graph.edges().next().unwrap();
        let [from, to] = [edge.from, edge.to].map(|node| graph.nodes().nth(node).unwrap().position);
        let is_refused = |query: Query| matches!(world.path(from, to, &query), Err(QueryError::Invalid(_)));
        let (query, is_surface) = (Query::new(), matches!(world, World::Surface(_)));
        let is_platformer = matches!(world, World::Platformer(_));
        assert_eq!(world.path(from, to, &query).unwrap().points()[0], world.nearest(from, &query).unwrap());
        assert_eq!(is_refused(query.route(Route::Direct)), !matches!(world, World::Areas(_)));
        assert_eq!([query.fewest_hops(true), query.avoid(Facing::Wall)].map(is_refused), [!is_surface; 2]);
        assert_eq!(world.trace(from, to, &query).is_err(), is_platformer);
        assert_eq!(world.trace_cone(from, to, 10.0, &query).is_err(), is_platformer || is_surface);
        assert!(world.bounds()[0].len() == from.len() && world.notes().is_empty());
        assert!(
            world.sketch(&View::new().pixels(16)).is_ok() && world.sketch(&View::new().radius(-1.0)).is_err()
        );
        let passed_on = Error::from(world.path(from, to, &query.radius(-1.0)).unwrap_err());
        assert!(matches!(&passed_on, Error::Query(_)) && passed_on.to_string().contains("not -1"));
    }
}

#[test]
fn a_surface_filter_may_ask_for_paths_itself() {
    let World::Surface(surface) = World::from_bytes(FIXTURES[4]).unwrap() else { panic!("not a surface") };
    let (from, to, query) = ([0.5, 0.0, 0.5], [2.5, 0.0, 0.5], Query::new());
    let filtered = surface.path_where(from, to, &query, |stop, _| surface.path(stop, from, &query).is_ok());
    assert_eq!(filtered.unwrap(), surface.path(from, to, &query).unwrap());
}

#[test]
fn every_kind_loads_whole_and_refuses_damage_and_newer_versions() {
    for bytes in FIXTURES {
        let world = World::from_bytes(bytes).unwrap();
        let saved = world.to_bytes();
        let reloaded = World::from_bytes(&saved).unwrap();
        assert!(saved[8] == 2 && saved.len() < bytes.len() && reloaded.to_bytes() == saved);
        assert!(
            reloaded.bounds() == world.bounds()
                && reloaded.graph().edges().len() == world.graph().edges().len()
        );
        // The payloads of all but a map are the same in both formats.
        let payload = |bytes: &[u8], start: usize| bytes[start..bytes.len() - 4].to_vec();
        assert!(
            matches!(world, World::Corridors(_))
                || payload(&damage::inflated(&saved), 44) == payload(bytes, 24)
        );
        assert!((0..bytes.len()).all(|length| World::from_bytes(&bytes[..length]).is_err()));
        let newer = [&bytes[..8], &[3, 0, 0, 0], &bytes[12..]].concat();
        assert!(World::from_bytes(&newer).unwrap_err().to_string().contains("version 3"));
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
