//! Every source gives the map that a fresh bake on the CPU gives.

use std::sync::Arc;

use clearway::{Backend, BakeOptions, Map, Obstacle, Result, Scene, Up};
use fastrand::Rng;
use wgpu::{BufferUsages, IndexFormat, TextureFormat};

use super::api::Source;
use super::host::Host;
use super::wgpu;
use crate::support::soup::Soup;
use crate::support::{assert_near, radius};

#[track_caller]
fn assert_fresh(map: Result<Map>, scene: &Scene, options: &BakeOptions) {
    let fresh = clearway::bake(scene, &options.clone().backend(Backend::Cpu)).unwrap();
    assert!(map.unwrap().to_bytes() == fresh.to_bytes(), "the re-bake differs from a fresh one");
}

/// Rolling ground with cliffs and holes.
fn hills(random: &mut Rng, [columns, rows]: [u32; 2]) -> Vec<f32> {
    let height = |index: u32| match random.u8(..30) {
        0 => f32::NAN,
        kind => {
            ((index % columns) as f32 * 0.1).sin()
                + (index / columns) as f32 * 0.03
                + f32::from(kind / 28) * 2.0
                - 1.0
        }
    };
    (0..columns * rows).map(height).collect()
}

fn house() -> Soup {
    let ground = Soup::default().floor([0.0, 12.0], [0.0, 9.0], 0.0).wall([4.0, 0.0], [5.0, 6.0], [0.0, 3.0]);
    ground.floor([6.0, 12.0], [0.0, 4.0], 3.0).ramp([0.0, 6.0], [0.0, 2.0], [0.0, 3.0])
}

fn random_obstacle(random: &mut Rng) -> Obstacle {
    let (size, height) = (0.05 + random.f64() * 2.0, 0.1 + random.f64() * 3.0);
    let shape = match random.u8(..3) {
        0 => Obstacle::cuboid([size, random.f64() + 0.01], height),
        1 => Obstacle::cylinder(size, height),
        _ => Obstacle::prism(&[[0.0, 0.0], [0.0, size], [1.0, 0.3]], height),
    };
    shape
        .at([random.f64() * 14.0 - 1.0, random.f64() * 4.0 - 1.0, random.f64() * 11.0 - 1.0])
        .turned(random.f64() * 7.0)
}

#[test]
fn g3_depth_in_any_form_gives_the_map_of_the_same_heights() {
    let Some(host) = Host::new() else { return };
    let (size, options) = ([65, 3], BakeOptions::new().cell_size(0.1).slope(60.0));
    let (mut baker, bounds) = (host.baker(&options), [[0.0, -3.0, 0.0], [6.5, 5.0, 0.3]]);
    // Every value is different, and the last is the clear value.
    let depths: Vec<f32> = (0..194)
        .map(|index| ((index % 65 * 3 + index / 65) * 5 + 700) as f32 / 4096.0)
        .chain([1.0])
        .collect();
    let reversed: Vec<f32> = depths.iter().map(|depth| 1.0 - depth).collect();
    let heights: Vec<f32> =
        depths.iter().map(|&depth| if depth < 1.0 { 5.0 - depth * 8.0 } else { f32::NAN }).collect();
    let scene = Scene::heightmap(65, 3, heights.clone()).unwrap();
    for texture in [host.depths(size, &depths, TextureFormat::Depth32Float), host.floats(size, &depths)] {
        assert_fresh(host.bake(&mut baker, Source::depth(&texture, bounds)), &scene, &options);
    }
    let texture = host.depths(size, &reversed, TextureFormat::Depth32Float);
    assert_fresh(host.bake(&mut baker, Source::reversed_depth(&texture, bounds)), &scene, &options);
    assert_fresh(
        host.bake(&mut baker, Source::heights(&host.floats(size, &heights), bounds)),
        &scene,
        &options,
    );
    for format in [TextureFormat::Depth16Unorm, TextureFormat::Depth24PlusStencil8] {
        let map = host.bake(&mut baker, Source::depth(&host.depths(size, &depths, format), bounds)).unwrap();
        assert_near(map.nearest([0.05, 3.6, 0.05], &radius(0.0)).unwrap()[1], heights[0].into(), 0.05);
    }
}

#[test]
fn one_baker_follows_heights_of_any_size_and_either_up_axis() {
    let Some(host) = Host::new() else { return };
    let random = &mut Rng::with_seed(1);
    for up in [Up::Y, Up::Z] {
        let options = BakeOptions::new().cell_size(0.3).up(up);
        let mut baker = host.baker(&options);
        for size in [[9, 7], [120, 90], [1, 2], [120, 90], [33, 200]] {
            let (heights, [x, y]) = (hills(random, size), size.map(|side| f64::from(side) * 0.3));
            let mut rows: Vec<&[f32]> = heights.chunks(size[0] as usize).collect();
            let bounds = if up == Up::Y {
                [[0.0, -40.0, 0.0], [x, 20.0, y]]
            } else {
                [[0.0, 0.0, -7.0], [x, y, 20.0]]
            };
            if up == Up::Z {
                rows.reverse();
            }
            let map = host.bake(&mut baker, Source::heights(&host.floats(size, &rows.concat()), bounds));
            assert_fresh(map, &Scene::heightmap(size[0], size[1], heights).unwrap(), &options);
        }
    }
}

#[test]
fn obstacles_added_moved_and_removed_equal_a_fresh_bake() {
    let Some(host) = Host::new() else { return };
    let (random, options) = (&mut Rng::with_seed(2), BakeOptions::new().cell_size(0.125));
    let (heights, mut baker, mut standing) = (hills(random, [96, 72]), host.baker(&options), Vec::new());
    let (texture, bounds) = (host.floats([96, 72], &heights), [[0.0, -9.0, 0.0], [12.0, 9.0, 9.0]]);
    let scenes = [house().scene(), Scene::heightmap(96, 72, heights).unwrap()].map(Arc::new);
    for round in 0..18 {
        let obstacle = random_obstacle(random);
        standing.insert(0, (baker.add_obstacle(obstacle.clone()).unwrap(), obstacle));
        let changed = random.usize(..standing.len());
        if round % 3 == 1 {
            let (id, obstacle) = standing.swap_remove(changed);
            assert_eq!(baker.remove_obstacle(id), Some(obstacle.clone()));
            assert!(baker.set_obstacle(id, obstacle).is_err());
        } else {
            standing[changed].1 = random_obstacle(random);
            baker.set_obstacle(standing[changed].0, standing[changed].1.clone()).unwrap();
        }
        let scene = &scenes[usize::from(round >= 6)];
        let map = host.bake(
            &mut baker,
            if round < 12 { Source::scene(scene) } else { Source::heights(&texture, bounds) },
        );
        // After the first, each bake is recorded whole in the host's encoder.
        let stages = &map.as_ref().unwrap().report().unwrap().stages;
        assert!(round % 6 == 0 || stages.iter().all(|(name, _)| *name != "quantise"), "{stages:?}");
        let mut whole = Scene::clone(scene);
        standing.iter().for_each(|(_, obstacle)| whole.add_obstacle(obstacle.clone()).unwrap());
        assert_fresh(map, &whole, &options);
    }
}

#[test]
fn vertex_and_index_buffers_equal_the_mesh_in_memory() {
    let Some(host) = Host::new() else { return };
    let options = BakeOptions::new().cell_size(0.2);
    let (mut baker, scene) = (host.baker(&options), house().scene());
    let corners: Vec<[f32; 3]> =
        house().0.as_flattened().iter().map(|corner| corner.as_vec3().into()).collect();
    let upload = |bytes: &[u8]| {
        host.buffer(bytes, BufferUsages::COPY_SRC | BufferUsages::VERTEX | BufferUsages::INDEX)
    };
    let plain = upload(bytemuck::cast_slice(&corners));
    assert_fresh(host.bake(&mut baker, Source::triangles(plain.slice(..), 12, None)), &scene, &options);

    let interleaved: Vec<[f32; 5]> = corners.iter().rev().map(|&[x, y, z]| [7.0, 7.0, x, y, z]).collect();
    let (vertices, order) = (upload(bytemuck::cast_slice(&interleaved)), (0..corners.len()).rev());
    let long: Vec<u32> = order.clone().map(|index| index as u32).collect();
    let short: Vec<u16> = [999].into_iter().chain(order.map(|index| index as u16)).collect();
    let (long, short) = (upload(bytemuck::cast_slice(&long)), upload(bytemuck::cast_slice(&short)));
    for indices in [
        (long.slice(..), IndexFormat::Uint32),
        (short.slice(2..2 + 2 * corners.len() as u64), IndexFormat::Uint16),
    ] {
        assert_fresh(
            host.bake(&mut baker, Source::triangles(vertices.slice(8..), 20, Some(indices))),
            &scene,
            &options,
        );
    }
}

#[test]
fn g2_a_scene_past_the_binding_limit_gives_the_same_bytes() {
    let limits = wgpu::Limits { max_storage_buffer_binding_size: 24 << 10, ..Default::default() };
    let Some(host) = Host::with_limits(limits) else { return };
    let (random, options) = (&mut Rng::with_seed(3), BakeOptions::new().cell_size(0.125));
    let (mut baker, heights) = (host.baker(&options), hills(random, [64, 96]));
    let mut cluttered = house().scene();
    (0..9).for_each(|_| cluttered.add_obstacle(random_obstacle(random)).unwrap());
    let plan = Scene::occupancy(150, 130, (0..150 * 130).map(|_| random.u8(..9) > 0).collect()).unwrap();
    for scene in [cluttered, plan, Scene::heightmap(200, 70, hills(random, [200, 70])).unwrap()].map(Arc::new)
    {
        (0..2).for_each(|_| assert_fresh(host.bake(&mut baker, Source::scene(&scene)), &scene, &options));
        assert!(baker.fields().is_none());
    }
    let map = host.bake(
        &mut baker,
        Source::heights(&host.floats([64, 96], &heights), [[0.0, -9.0, 0.0], [8.0, 9.0, 12.0]]),
    );
    assert_fresh(map, &Scene::heightmap(64, 96, heights).unwrap(), &options);
}

#[test]
fn the_fields_hold_the_highest_floor_and_its_clearance() {
    let Some(host) = Host::new() else { return };
    // The distances are to the cells' own outline.
    let mut baker = host.baker(&BakeOptions::new().cell_size(0.25).straighten(0.0));
    assert!(baker.fields().is_none());
    let map = host.bake(&mut baker, Source::scene(&Arc::new(house().scene()))).unwrap();
    let fields = baker.fields().unwrap();
    assert_eq!(fields.corners.map(|corner| [corner[0], corner[2]]), [[0.0, 0.0], [12.0, 9.0]]);
    let (heights, distances) = (host.read(&fields.height), host.read(&fields.distance));
    assert_eq!([heights[8 * 48 + 40], heights[30 * 48 + 40], heights[14 * 48 + 18]], [3.0, 0.0, f32::MIN]);
    for (index, (height, distance)) in (0..).zip(heights.into_iter().zip(distances)) {
        let [x, z] = [index % 48, index / 48].map(|cell| (f64::from(cell) + 0.5) * 0.25);
        assert_near(distance.into(), map.clearance([x, height.into(), z]).unwrap(), 0.06);
    }
}
