//! Random changes, each within its box, leave the very bytes of a whole bake.

use clearway::{BakeOptions, Map, Obstacle, Scene, Up};
use fastrand::Rng;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::on_cpu;
use crate::support::seeds;
use crate::support::soup::Soup;

const SIDE: f64 = 24.0;

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + random.f64() * (high - low)
}

fn random_options(random: &mut Rng, cell: f64) -> BakeOptions {
    // With the larger step, a floor can be within a step of two others.
    let options = BakeOptions::new().cell_size(cell).step([0.4, 0.4, 1.2][random.usize(..3)]);
    match random.u8(..5) {
        0 => options.straighten(0.0),
        1 => options.straighten(1.5 * cell),
        _ => options,
    }
}

/// Something that stands within 4 of the origin.
fn random_part(random: &mut Rng, is_round: bool) -> Soup {
    let mut size = |most: f64| {
        let size = between(random, 0.3, most);
        if is_round { (size * 4.0).round() / 4.0 } else { size }
    };
    let ([x, z], y, soup) = ([size(2.8), size(2.8)], size(3.0), Soup::default());
    let (xs, zs) = ([-x, x], [-z, z]);
    match random.u8(..7) {
        0 => soup.block(xs, zs, [0.0, y]),
        1 => soup.wall([-x, -z], [x, z], [0.0, y]),
        2 => soup.ramp(xs, zs, [0.0, y]),
        3 => soup.floor(xs, zs, y + 1.0),
        4 => soup.ramp(xs, zs, [y + 1.0, 2.0 * y + 1.0]).floor(xs, zs, 0.25),
        // A step with a ceiling beside it that leaves room on either floor, and none to pass between.
        _ => soup.floor(xs, [0.0, z], 0.35).floor(xs, [-z, -0.01], 1.95).floor([-x, 0.0], [0.0, z], 2.25),
    }
}

fn placed(random: &mut Rng, is_round: bool) -> Soup {
    let mut at = DVec3::new(between(random, 4.0, SIDE - 4.0), 0.0, between(random, 4.0, SIDE - 4.0));
    let mut part = random_part(random, is_round);
    if is_round {
        at = at.round();
    } else {
        part = part.turned(between(random, 0.0, 7.0));
    }
    part.map_points(|point| point + at)
}

#[track_caller]
fn assert_as_whole(map: &Map, scene: &Scene, options: &BakeOptions, context: [u64; 2]) {
    assert!(map.to_bytes() == on_cpu(scene, options).to_bytes(), "seed and round {context:?}");
}

#[test]
fn parts_of_a_mesh_come_and_go() {
    for seed in 0..seeds(40) {
        let random = &mut Rng::with_seed(seed);
        let (is_round, up) = (seed % 3 == 0, if seed % 4 == 0 { Up::Z } else { Up::Y });
        let cell = if is_round { 0.25 } else { between(random, 0.15, 0.3) };
        let shift = if is_round { DVec3::ZERO } else { DVec3::new(-1000.3, 77.7, 31.4) * random.f64() };
        let (scale, crack) = ([1.0, 0.5][random.usize(..2)], [0.0, 0.0, 0.2][random.usize(..3)]);
        let options = random_options(random, cell).up(up).scale(scale).close_cracks(crack);
        let in_world = |point: DVec3| if up == Up::Z { (point + shift).xzy() } else { point + shift };
        let scene_of = |parts: &[Soup]| {
            let mut all = Soup::default().floor([0.0, SIDE], [0.0, SIDE], 0.0);
            all.0.extend(parts.iter().flat_map(|part| &part.0));
            all.map_points(|point| in_world(point) / scale).scene()
        };
        let mut parts: Vec<Soup> = (0..random.usize(6..25)).map(|_| placed(random, is_round)).collect();
        let mut map = on_cpu(&scene_of(&parts), &options);
        for round in 0..6 {
            let changed = if random.bool() {
                parts.swap_remove(random.usize(..parts.len()))
            } else {
                // Some are cellars, each lower than anything before.
                let depth = if round % 3 == 2 { 2.0 * round as f64 } else { 0.0 };
                parts.push(placed(random, is_round).map_points(|point| point - DVec3::Y * depth));
                parts[parts.len() - 1].clone()
            };
            let corners = changed.0.iter().flatten().copied();
            let (low, high) =
                (corners.clone().reduce(DVec3::min).unwrap(), corners.reduce(DVec3::max).unwrap());
            if low.y < 0.0 && !parts.iter().any(|part| part.0 == changed.0) {
                // A whole bake would now count heights from higher up.
                parts.push(changed);
                continue;
            }
            if round % 2 == 1 {
                map = Map::from_bytes(&map.to_bytes()).unwrap();
            }
            let (scene, margin) = (scene_of(&parts), 1.5 * crack);
            map.rebake(&scene, in_world(low - margin).to_array(), in_world(high + margin).to_array())
                .unwrap();
            assert_as_whole(&map, &scene, &options, [seed, round]);
        }
    }
}

/// Two corners in whole cells, which may lie on the grid's sides.
fn random_cells(random: &mut Rng, size: [u32; 2]) -> [[u32; 2]; 2] {
    let low = size.map(|side| random.u32(..side + 4).saturating_sub(4).min(side - 1));
    let most = if random.u8(..5) == 0 { 150 } else { 15 };
    [low, [0, 1].map(|axis| (low[axis] + random.u32(1..most)).min(size[axis]))]
}

fn pixels([low, high]: [[u32; 2]; 2], columns: u32) -> impl Iterator<Item = usize> {
    (low[1]..high[1]).flat_map(move |y| (low[0]..high[0]).map(move |x| (y * columns + x) as usize))
}

#[test]
fn pixels_of_a_plan_change() {
    for seed in 0..seeds(40) {
        let random = &mut Rng::with_seed(seed);
        let (size, cell) = ([random.u32(20..90), random.u32(20..150)], [1.0, 0.05, 0.3][random.usize(..3)]);
        let (options, blocked) = (random_options(random, cell), [2, 10, 40][random.usize(..3)]);
        let mut free: Vec<bool> = (0..size[0] * size[1]).map(|_| random.u8(..100) >= blocked).collect();
        let scene_of = |free: &[bool]| Scene::occupancy(size[0], size[1], free.to_vec()).unwrap();
        let mut map = on_cpu(&scene_of(&free), &options);
        for round in 0..6 {
            let (cells, blocked) = (random_cells(random, size), [0, 30, 98][random.usize(..3)]);
            pixels(cells, size[0]).for_each(|pixel| free[pixel] = random.u8(..100) >= blocked);
            let [low, high] = cells.map(|corner| corner.map(|cells| f64::from(cells) * cell));
            map.rebake(&scene_of(&free), high, low).unwrap();
            assert_as_whole(&map, &scene_of(&free), &options, [seed, round]);
        }
    }
}

#[test]
fn terrain_is_dug_out_and_built_up() {
    for seed in 0..seeds(40) {
        let random = &mut Rng::with_seed(seed);
        let (size, cell) = ([random.u32(30..90), random.u32(30..150)], [1.0, 0.25, 0.1][random.usize(..3)]);
        let options = random_options(random, cell).height_scale(2.0);
        let hill =
            |pixel: u32| (f64::from(pixel % size[0]) * 0.1).sin() + (f64::from(pixel / size[0]) * 0.13).cos();
        let mut heights: Vec<f32> = (0..size[0] * size[1]).map(|pixel| (hill(pixel) * cell) as f32).collect();
        let extent = DVec2::from(size.map(f64::from)) * cell;
        let mut deck = || {
            let at = [extent.x * random.f64(), between(random, 0.0, 3.0), extent.y * random.f64()];
            Obstacle::cuboid([12.0 * cell, 5.0 * cell], 0.3).at(at).turned(random.f64() * 3.0)
        };
        let decks = [(); 8].map(|()| deck());
        let scene_of = |heights: &[f32]| {
            let mut scene = Scene::heightmap(size[0], size[1], heights.to_vec()).unwrap();
            decks.iter().for_each(|deck| scene.add_obstacle(deck.clone()).unwrap());
            scene
        };
        let mut map = on_cpu(&scene_of(&heights), &options);
        for round in 0..6 {
            let (cells, level) = (random_cells(random, size), between(random, -4.0, 4.0) as f32);
            let holes = random.u8(..20);
            pixels(cells, size[0])
                .for_each(|pixel| heights[pixel] = if random.u8(..100) < holes { f32::NAN } else { level });
            // A pixel's slope depends on those beside it.
            let [low, high] = [(0, -1.0), (1, 1.0)]
                .map(|(corner, margin)| cells[corner].map(|cells| (f64::from(cells) + margin) * cell));
            map.rebake(&scene_of(&heights), low, high).unwrap();
            assert_as_whole(&map, &scene_of(&heights), &options, [seed, round]);
        }
    }
}
