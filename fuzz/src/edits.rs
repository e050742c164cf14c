//! Applies edits made from the fuzzer's bytes to a map and a navmesh. Routes must stay clear of every obstacle, and
//! must be those of the same world saved and loaded.
//!
//! Positions are on a lattice with small offsets, so that shapes touch, coincide and nearly coincide.
#![no_main]

use std::collections::BTreeMap;
use std::sync::LazyLock;

use clearway::{Backend, BakeOptions, Edit, Navmesh, NavmeshOptions, Obstacle, Query, Scene, World};

const OFFSETS: [f64; 8] = [0.0, 0.0, 0.0, 1e-12, -1e-9, 1e-6, -1e-4, 0.013];

/// A yard with a ramp up to a deck above it.
static WORLDS: LazyLock<[World; 2]> = LazyLock::new(|| {
    let strip = |[near, far]: [f32; 2], [west, east]: [f32; 2], [low, high]: [f32; 2]| {
        [[west, low, near], [west, low, far], [east, high, far], [east, high, near]]
    };
    let quads = [
        strip([0.0, 6.0], [0.0, 8.0], [0.0; 2]),
        strip([6.0, 8.0], [0.0, 1.0], [0.0; 2]),
        strip([6.0, 8.0], [1.0, 6.0], [0.0, 3.0]),
        strip([3.0, 8.0], [6.0, 8.0], [3.0; 2]),
    ];
    let triangles: Vec<[u32; 3]> = (0..4)
        .flat_map(|quad| [[0, 1, 2], [0, 2, 3]].map(|face| face.map(|corner| 4 * quad + corner)))
        .collect();
    let scene = Scene::mesh(quads.as_flattened(), &triangles).expect("the yard is sound");
    let map = clearway::bake(&scene, &BakeOptions::new().cell_size(0.25).backend(Backend::Cpu));
    let navmesh = Navmesh::new(&scene, &NavmeshOptions::new());
    [map.expect("it bakes").into(), navmesh.expect("it is a navmesh").into()]
});

fn coordinate(byte: u8) -> f64 {
    f64::from(byte / 8) * 0.25 + OFFSETS[usize::from(byte % 8)]
}

/// Also returns a disc on the ground that the obstacle covers, where that is known.
fn obstacle(&[kind, x, z, width, depth, turn]: &[u8; 6]) -> (Obstacle, Option<[f64; 3]>) {
    let [x, z, width, depth] = [x, z, width / 2, depth / 2].map(coordinate);
    let (base, height) =
        [(0.0, f64::INFINITY), (0.0, 1.0), (3.0, 1.0), (1.5, 0.5)][usize::from(kind / 4 % 4)];
    let (shape, inner) = match kind % 4 {
        0 => (Obstacle::cylinder(width, height), width),
        1 => (Obstacle::prism(&[[0.0, 0.0], [width, 0.0], [0.25, 0.25], [0.0, depth]], height), 0.0),
        _ => (Obstacle::cuboid([width, depth], height), width.min(depth) / 2.0),
    };
    let turn = f64::from(turn / 8) * std::f64::consts::PI / 16.0 + OFFSETS[usize::from(turn % 8)];
    (shape.at([x, base, z]).turned(turn), height.is_infinite().then_some([x, z, inner]))
}

fn check_routes(world: &World, discs: &[[f64; 3]]) {
    let loaded = World::from_bytes(&world.to_bytes()).expect("a saved world loads");
    for (to, radius) in [([7.3, 0.0, 5.1], 0.0), ([7.1, 3.0, 4.2], 0.21), ([4.1, 0.0, 3.3], 0.43)] {
        let query = Query::new().radius(radius).snap(0.0);
        let [path, again] = [world, &loaded].map(|world| world.path([0.61, 0.0, 0.57], to, &query));
        assert_eq!(path.is_ok(), again.is_ok(), "to {to:?} with radius {radius}");
        for leg in path.iter().flat_map(|path| path.points().windows(2)) {
            let [along, across] = [0, 2].map(|axis| leg[1][axis] - leg[0][axis]);
            for &[x, z, inner] in discs {
                let [x, z] = [x - leg[0][0], z - leg[0][2]];
                let share =
                    ((x * along + z * across) / (along * along + across * across).max(1e-30)).clamp(0.0, 1.0);
                assert!(
                    inner <= 0.0 || (x - share * along).hypot(z - share * across) > inner + radius - 1e-3,
                    "{leg:?}"
                );
            }
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for first in &*WORLDS {
        let (mut world, mut standing) = (first.clone(), BTreeMap::new());
        for [id, shape @ ..] in input.as_chunks::<7>().0.iter().take(24) {
            let (name, (obstacle, disc)) = ((id % 8).to_string(), obstacle(shape));
            if *id >= 192 {
                assert_eq!(world.edit(&Edit::new().remove(&name)).is_ok(), standing.remove(&name).is_some());
            } else if world.edit(&Edit::new().obstacle(&name, obstacle)).is_ok() {
                standing.insert(name, disc);
            }
        }
        check_routes(&world, &Vec::from_iter(standing.values().flatten().copied()));
        world.edit(&standing.into_keys().fold(Edit::new(), Edit::remove)).expect("each id stands");
        assert!(world.to_bytes() == first.to_bytes());
    }
});
