//! Each shader stage against its CPU reference, and the distance field against brute force.

use std::io::Write;

use bytemuck::Pod;

use super::gpu::catching_errors;
use super::gpu::device::Gpu;
use super::gpu::shader_bake::{ShaderBake, Submitter};
use super::gpu::stages::{self, Plan};
use super::gpu::submission::ReadBack;
use super::gpu::workspace::{Total, Workspace};
use crate::bake::quantise::quantise;
use crate::bake::{BakeOptions, Job};
use crate::grid::borders::LinkedFloors;
use crate::grid::driver::WallsAndAxis;
use crate::grid::flood::Floors;
use crate::grid::heightfield::Heightfield;
use crate::grid::outline::{Outline, outline};
use crate::grid::straighten::{Walls, straighten};
use crate::grid::{Volume, bands};
use crate::mesh::delaunay::Ties;
use crate::mesh::editor::MeshEditor;
use crate::values::error::{Error, Result};
use crate::values::obstacle::Obstacle;
use crate::values::progress::Stages;
use crate::values::scene::Scene;
use crate::worlds::corridor::discs::{from_axis, from_walls};

fn volume(scene: Result<Scene>, options: BakeOptions) -> Volume {
    quantise(&scene.unwrap(), &options, &mut Vec::new()).unwrap().1
}

fn plan(seed: u64, [columns, rows]: [u32; 2], blocked: f64) -> Volume {
    let mut random = fastrand::Rng::with_seed(seed);
    let free = (0..columns * rows).map(|index| index == 0 || random.f64() > blocked).collect();
    volume(Scene::occupancy(columns, rows, free), BakeOptions::new())
}

fn terrain(seed: u64) -> Volume {
    let mut random = fastrand::Rng::with_seed(seed);
    let height = |index: u32| {
        if random.u8(..40) == 0 { f32::NAN } else { (index as f32 * 0.21).sin() * 4.0 + random.f32() }
    };
    volume(Scene::heightmap(61, 43, (0..61 * 43).map(height).collect()), BakeOptions::new())
}

/// Overlapping floors, ramps and walls, with a dense clump that crowds a few columns.
fn soup(seed: u64) -> Volume {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut vertices = Vec::new();
    for index in 0..160 {
        let (level, spread, tilt) =
            (f64::from(random.u8(..4)), if index < 25 { 14.0 } else { 1.0 }, random.f64().powi(3) * 5.0);
        let mut corners =
            [(); 3].map(|()| [random.f64() * spread, level + random.f64() * tilt, random.f64() * spread]);
        if index % 5 == 0 {
            corners = corners.map(|corner| corner.map(f64::round));
        }
        vertices.extend(corners);
    }
    let triangles: Vec<[u32; 3]> = (0..160).map(|index| [0, 1, 2].map(|corner| index * 3 + corner)).collect();
    volume(Scene::mesh(&vertices, &triangles), BakeOptions::new().cell_size(0.25).height(0.5).step(0.3))
}

/// Treads that wind twice round a single corner.
fn newel() -> Volume {
    let quadrants = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
    let tread = |(index, [x, z]): (u32, [f64; 2])| {
        [[0.0, 0.0], [x, 0.0], [x, z], [0.0, z]].map(|[x, z]| [x, f64::from(index) * 0.3, z])
    };
    let vertices: Vec<[f64; 3]> = (0..9).zip(quadrants.into_iter().cycle()).flat_map(tread).collect();
    let triangles: Vec<[u32; 3]> = (0..9)
        .flat_map(|index| [[0, 1, 2], [0, 2, 3]].map(|face| face.map(|corner| index * 4 + corner)))
        .collect();
    volume(Scene::mesh(&vertices, &triangles), BakeOptions::new().cell_size(0.25).height(0.6).step(0.3))
}

/// Terrain under a crowd of obstacles, some of them in the air.
fn cluttered() -> Volume {
    let (mut random, scene) =
        (fastrand::Rng::with_seed(3), Scene::heightmap(40, 150, vec![0.0; 6000]).unwrap());
    let obstacle = |index: u32| {
        let position = [
            random.f64() * 40.0,
            f64::from(index % 4) * 2.5,
            random.f64() * if index < 90 { 150.0 } else { 2.0 },
        ];
        Obstacle::cuboid([random.f64() * 30.0 + 0.1, 6.0], random.f64() + 0.1)
            .at(position)
            .turned(random.f64())
    };
    let obstacles: Vec<Obstacle> = (0..200).map(obstacle).collect();
    Job::new(quantise(&scene, &BakeOptions::new(), &mut Vec::new()).unwrap(), &obstacles).unwrap().volume
}

/// A long staircase that takes more than one pass to fill, a round wall and a ledge.
fn slants() -> Volume {
    let is_floor = |x: f32, y: f32| {
        (y - x * 0.97).abs() < 3.0
            || (x - 30.0).hypot(y - 30.0) < 27.0
            || (y < 60.0 + f32::from(x > 140.0) && x < 200.0 && y > 55.0)
    };
    let height =
        |index: u32| if is_floor((index % 1200) as f32, (index / 1200) as f32) { 0.0 } else { f32::NAN };
    volume(Scene::heightmap(1200, 1100, (0..1200 * 1100).map(height).collect()), BakeOptions::new())
}

fn volumes() -> Vec<Volume> {
    let plans =
        [plan(1, [1, 1], 0.0), plan(2, [65, 3], 0.1), plan(3, [300, 70], 0.002), plan(4, [47, 53], 0.35)];
    plans.into_iter().chain([terrain(5), newel(), cluttered(), slants()]).chain((6..12).map(soup)).collect()
}

/// Stages 1 and 2 on the CPU, with no bands.
fn link(volume: &Volume) -> (LinkedFloors, Outline) {
    let (mut linked, triangles) =
        (LinkedFloors::default(), volume.shape.triangles().iter().chain(&volume.obstacle_tops).collect());
    bands::link(volume, 0..volume.size[1], triangles, &mut Heightfield::default(), &mut linked).unwrap();
    let outline = outline(&mut linked, volume.fills_notches, &mut Default::default());
    (linked, outline)
}

fn straightened(volume: &Volume) -> Walls {
    straighten(link(volume).1, volume.fills_notches)
}

/// One volume on the device.
struct DeviceVolume<'a> {
    gpu: &'a Gpu,
    workspace: Workspace,
    volume: &'a Volume,
}

impl DeviceVolume<'_> {
    /// Runs some passes and reads whole buffers back.
    fn run(&mut self, names: &[&'static str], passes: impl Fn(&mut Plan)) -> Result<ReadBack> {
        loop {
            let mut plan = Plan::new(&mut self.workspace);
            plan.start(self.volume, &(0..self.volume.size[1]));
            passes(&mut plan);
            let submission = plan.finish(&names.iter().map(|&name| (name, u64::MAX)).collect::<Vec<_>>());
            let read_back = pollster::block_on(self.gpu.round_trip(&submission, &mut Stages::default()))?;
            if read_back.totals.overflowed == 0 {
                return Ok(read_back);
            }
            assert!(self.workspace.grow(&read_back.totals)?);
        }
    }

    /// One value for each floor, after every stage.
    fn per_floor<T: Pod>(&mut self, name: &'static str) -> Result<Vec<T>> {
        let volume = self.volume;
        let read_back =
            self.run(&[name], |plan| stages::bake(plan, volume, &(0..volume.size[1])).unwrap())?;
        read_back.values(name, read_back.totals.counts[Total::Floors as usize])
    }

    fn seeds(&mut self) -> Result<Vec<u32>> {
        self.per_floor(["seeds", "next_seeds"][stages::jumps(self.volume.size).len() % 2])
    }

    fn bake(&mut self) -> Result<WallsAndAxis> {
        let (workspace, stages) = (&mut self.workspace, &mut Stages::default());
        pollster::block_on(
            ShaderBake { workspace, volume: self.volume, submitter: self.gpu, stages }.run(None),
        )
    }
}

/// Runs a check on each volume, with its floors and outline as the CPU finds them.
fn for_each(volumes: Vec<Volume>, check: impl Fn(&mut DeviceVolume, &LinkedFloors, &Outline) -> Result<()>) {
    let Some(gpu) = Gpu::shared(true).unwrap() else {
        assert!(
            std::env::var_os("CLEARWAY_REQUIRE_GPU").is_none(),
            "CLEARWAY_REQUIRE_GPU is set, and there is no adapter"
        );
        return writeln!(std::io::stderr(), "skipped a shader test: there is no adapter").unwrap();
    };
    for volume in &volumes {
        let ((linked, outline), mut device_volume) =
            (link(volume), DeviceVolume { gpu: &gpu, workspace: gpu.blank.fresh(), volume });
        catching_errors(&gpu.blank.device, || check(&mut device_volume, &linked, &outline)).unwrap();
    }
}

#[test]
fn scan_matches_a_running_sum() {
    for_each(vec![plan(0, [1, 1], 0.0)], |device_volume, _, _| {
        for count in [40_000, 0, 1, 31, 32, 1023, 1024] {
            let values: Vec<u32> = (0..=count).map(|index| index % 7).collect();
            let expected: Vec<u32> =
                values.iter().scan(0, |sum, value| Some(std::mem::replace(sum, *sum + value))).collect();
            device_volume.workspace.upload("values", &values);
            let read_back = device_volume.run(&["values"], |plan| plan.scan("values", count))?;
            assert_eq!(read_back.values::<u32>("values", count + 1)?, expected);
        }
        Ok(())
    });
}

#[test]
fn heightfield_matches_the_cpu() {
    // Long steep triangles need the whole 48 bits of the shader's division.
    let long = [[0.0, 0.0, 0.0], [30_000.0, 29_000.0, 0.3], [29_000.0, 28_034.0, 3.0]];
    let long =
        volume(Scene::mesh(&long, &[[0, 1, 2]]), BakeOptions::new().cell_size(1.0).height(9.0).slope(89.0));
    for_each(volumes().into_iter().chain([long]).collect(), |device_volume, _, _| {
        let (volume, mut expected) = (device_volume.volume, Vec::new());
        for y in 0..volume.size[1] {
            let triangles = volume.shape.triangles().iter().chain(&volume.obstacle_tops);
            let touching: Vec<_> =
                triangles.filter(|triangle| triangle.cells(1, volume.size).contains(&y)).collect();
            let mut heightfield = Heightfield::default();
            let layers = heightfield.row(volume, y, touching)?.iter().flatten();
            let mut floors: Vec<_> = layers
                .flat_map(|floor| (floor.x..floor.end).map(|x| [x | y << 16, floor.height, floor.ceiling]))
                .collect();
            floors.sort_unstable();
            expected.extend(floors);
        }
        let names = ["positions", "heights", "ceilings"];
        let read_back = device_volume
            .run(&names, |plan| stages::heightfield(plan, volume, &(0..volume.size[1])).unwrap())?;
        assert!(!expected.is_empty());
        for (index, name) in names.into_iter().enumerate() {
            let found = read_back.values::<u32>(name, read_back.totals.counts[Total::Floors as usize])?;
            assert_eq!(found, expected.iter().map(|floor| floor[index]).collect::<Vec<_>>(), "{name}");
        }
        Ok(())
    });
}

#[test]
fn borders_and_outline_match_the_cpu() {
    for_each(volumes(), |device_volume, linked, outline| {
        let floors = Floors::new(linked, outline);
        assert_eq!(
            device_volume.per_floor::<[u8; 4]>("links")?,
            floors.cells.iter().map(|&cell| floors.links(cell)).collect::<Vec<_>>()
        );
        assert_eq!(device_volume.bake()?.0, straightened(device_volume.volume));
        Ok(())
    });
}

#[test]
fn flood_and_axis_match_the_cpu() {
    for_each(volumes(), |device_volume, linked, outline| {
        let reference = Floors::new(linked, outline);
        let seeds = reference.flood(&stages::jumps(device_volume.volume.size));
        assert_eq!(device_volume.seeds()?, seeds);
        assert_eq!(device_volume.bake()?.1, Some(reference.axis(&seeds, device_volume.volume.fills_notches)));
        Ok(())
    });
}

#[test]
fn distance_field_matches_brute_force() {
    for_each(
        vec![plan(1, [200, 150], 0.003), plan(2, [90, 70], 0.2), terrain(3)],
        |device_volume, linked, outline| {
            let floors = Floors::new(linked, outline);
            let errors = floors.cells.iter().zip(device_volume.seeds()?).map(|(&cell, seed)| {
                let nearest = (0..outline.sites.len() as u32)
                    .map(|site| floors.squared_distance(cell, site))
                    .min()
                    .unwrap();
                f64::from(floors.squared_distance(cell, seed)).sqrt() - f64::from(nearest).sqrt()
            });
            // A jump flood may err where a site's region is a sliver, and nothing trusts it unchecked.
            let wrong: Vec<f64> = errors.filter(|&error| error != 0.0).collect();
            assert!(
                wrong.len() * 2000 <= floors.cells.len() && wrong.iter().all(|&error| error < 1.0),
                "{wrong:?}"
            );
            Ok(())
        },
    );
}

#[test]
fn bands_join_with_no_seams() {
    volumes().iter().for_each(|volume| assert_eq!(bands::find_outline(volume).unwrap(), link(volume).1));
    for_each(
        vec![plan(3, [30, 270], 0.2), terrain(5), cluttered(), soup(6), soup(7)],
        |device_volume, _, outline| {
            device_volume.workspace.limit = outline.sites.len() as u64 / 2 * 16;
            assert_eq!(device_volume.bake()?, (straightened(device_volume.volume), None));
            Ok(())
        },
    );
}

#[test]
fn flood_errors_never_reach_the_discs() {
    let (mut mended, mut tried) = (0, 0);
    for volume in volumes() {
        let (linked, outline) = link(&volume);
        let (floors, corners) = (Floors::new(&linked, &outline), straightened(&volume));
        let in_order = |mesh| MeshEditor::new(mesh, Ties::Break).in_order(|_| true).0;
        let after = |jumps: &[u32]| {
            from_axis(&corners, &floors.axis(&floors.flood(jumps), volume.fills_notches)).map(in_order)
        };
        let expected = in_order(from_walls(&corners).unwrap());
        assert_eq!(after(&stages::jumps(volume.size)).as_ref(), Some(&expected));
        for too_few in [&[][..], &[1], &[8, 2]] {
            let discs = after(too_few);
            assert!(discs.as_ref().is_none_or(|discs| *discs == expected));
            (mended, tried) = (mended + usize::from(discs.is_some()), tried + 1);
        }
    }
    // The rest are so wrong that a bake would start afresh from the runs.
    assert!(mended * 2 >= tried, "mended {mended} of {tried}");
}

#[test]
fn a_row_past_the_limit_is_an_error() {
    for_each(vec![plan(0, [300, 9], 0.0)], |device_volume, _, _| {
        device_volume.workspace.limit = 1024;
        assert!(matches!(device_volume.bake(), Err(Error::Gpu(cause)) if cause.contains("--backend cpu")));
        Ok(())
    });
}
