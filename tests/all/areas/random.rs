//! Seeded scenes, with random gates closed, against slow answers.

use clearway::{AreaGate, AreaPlan, Areas, QueryError, Route};
use glam::DVec2;
use petgraph::graph::{NodeIndex, UnGraph};

use crate::navmesh::from_above;
use crate::support::quilt::Quilt;
use crate::support::{assert_near, radius, seeds};

fn ends(gate: &AreaGate) -> [DVec2; 2] {
    gate.ends.map(|end| DVec2::from_slice(&end))
}

/// Each patch is an area, and the quilt gains a wall at each closed gate.
fn scene(random: &mut fastrand::Rng) -> (Quilt, Areas) {
    let mut quilt = Quilt::new(random, [5, 5], 0.12);
    let mut plan = AreaPlan::new();
    for (id, (_, quad)) in quilt.patches.iter().enumerate() {
        plan.add_area(&id.to_string(), &quad.map(<[f64; 2]>::from));
    }
    let mut areas = Areas::new(&plan).unwrap();
    let names: Vec<String> = areas.gates().map(|gate| gate.name.to_owned()).collect();
    for change in 0..12 {
        areas.set_open(&names[random.usize(..names.len())], change % 4 == 3).unwrap();
    }
    quilt.walls.extend(areas.gates().filter(|gate| !gate.is_open).map(|gate| ends(&gate)));
    (quilt, areas)
}

#[test]
fn the_matrix_matches_dijkstra() {
    for seed in 0..seeds(30) {
        let (_, areas) = scene(&mut fastrand::Rng::with_seed(seed));
        let gates: Vec<AreaGate> = areas.gates().collect();
        // The areas are convex, so the walk between two of an area's gates is straight.
        let walk = |a: usize, b: usize| {
            let [from, to] = [a, b].map(|gate| ends(&gates[gate]).into_iter().sum::<DVec2>() / 2.0);
            let share_an_area = gates[a].between.iter().any(|area| gates[b].between.contains(area));
            (share_an_area && gates[a].is_open && gates[b].is_open).then(|| from.distance(to))
        };
        let mut graph = UnGraph::<(), f64>::default();
        let nodes: Vec<NodeIndex> = gates.iter().map(|_| graph.add_node(())).collect();
        let pairs = || (0..gates.len()).flat_map(|a| (0..gates.len()).map(move |b| (a, b)));
        graph.extend_with_edges(pairs().filter_map(|(a, b)| Some((nodes[a], nodes[b], walk(a, b)?))));
        let costs: Vec<_> = nodes
            .iter()
            .map(|&node| petgraph::algo::dijkstra(&graph, node, None, |edge| *edge.weight()))
            .collect();
        for (from, to) in pairs() {
            let (route, expected) =
                (areas.gate_route(from, to), costs[from].get(&nodes[to]).filter(|_| gates[from].is_open));
            assert_eq!(route.is_some(), expected.is_some(), "seed {seed}");
            if let Some((route, &expected)) = route.zip(expected) {
                assert_near(route.cost, expected, 1e-9);
                assert_near(walk(from, route.next).unwrap() + costs[route.next][&nodes[to]], expected, 1e-9);
                assert_eq!(route.next == from, from == to);
            }
        }
    }
}

#[test]
fn every_route_is_found_stays_on_the_floor_and_names_its_gates() {
    let (mut found, mut refused) = (0, 0);
    for seed in 0..seeds(50) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (quilt, areas) = scene(random);
        for size in [0.0, 0.0, 0.0, 0.0, 0.15, 0.3, 0.4, 0.5] {
            let Some((from, to)) = quilt.point(random, size).zip(quilt.point(random, size)) else { continue };
            let routes = [Route::Exact, Route::Short, Route::Centre, Route::Direct];
            let answers =
                routes.map(|route| areas.path(from.to_array(), to.to_array(), &radius(size).route(route)));
            if !quilt.connects([from, to], size) {
                assert!(
                    answers.iter().all(|answer| *answer == Err(QueryError::Unreachable)),
                    "seed {seed}, radius {size}"
                );
                refused += 1;
                continue;
            }
            let paths = answers
                .map(|answer| answer.unwrap_or_else(|error| panic!("seed {seed}, radius {size}: {error}")));
            for path in &paths {
                quilt.assert_walkable(&from_above(path), size);
                assert!(
                    path.length() >= paths[0].length() * if size == 0.0 { 1.0 - 1e-9 } else { 0.998 },
                    "seed {seed}"
                );
                let last =
                    path.gates().iter().fold(quilt.patch_at(from).unwrap().to_string(), |area, name| {
                        let gate = areas.gates().find(|gate| gate.name == name).unwrap();
                        assert!(gate.is_open && gate.between.contains(&&*area), "seed {seed}: {path:?}");
                        gate.between[usize::from(gate.between[0] == area)].to_owned()
                    });
                assert_eq!(last, quilt.patch_at(to).unwrap().to_string(), "seed {seed}: {path:?}");
            }
            assert!(paths[1].length() <= paths[0].length() * 1.1, "seed {seed}");
            found += 1;
        }
    }
    assert!(found > 150 && refused > 30, "{found} found and {refused} refused");
}
