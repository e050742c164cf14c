//! Each shader stage against its CPU reference, and the distance field against brute force.

use std::io::Write;

use super::job::Job;
use super::{Gpu, catching_errors, stages};
use crate::bake::{BakeOptions, quantise};
use crate::corridor::discs::{from_axis, from_rows};
use crate::error::{Error, Result};
use crate::field::Volume;
use crate::field::borders::{Linked, borders};
use crate::field::flood::Floors;
use crate::field::heightfield::heightfield;
use crate::field::outline::outline;
use crate::scene::Scene;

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

fn volumes() -> Vec<Volume> {
    let plans =
        [plan(1, [1, 1], 0.0), plan(2, [65, 3], 0.1), plan(3, [300, 70], 0.002), plan(4, [47, 53], 0.35)];
    plans.into_iter().chain([terrain(5), newel()]).chain((6..12).map(soup)).collect()
}

/// Runs a check on each volume, with its floors as the CPU links them.
fn for_each(volumes: Vec<Volume>, check: impl Fn(&mut Job, &Volume, &Linked) -> Result<()>) {
    let Some(gpu) = Gpu::shared(true).unwrap() else {
        assert!(
            std::env::var_os("CLEARWAY_REQUIRE_GPU").is_none(),
            "CLEARWAY_REQUIRE_GPU is set, and there is no adapter"
        );
        return writeln!(std::io::stderr(), "skipped a shader test: there is no adapter").unwrap();
    };
    for volume in volumes {
        let linked = borders(&volume, heightfield(&volume).unwrap());
        catching_errors(&gpu.device, || {
            check(&mut Job::new(&gpu, &volume, stages::bands(&volume)), &volume, &linked)
        })
        .unwrap();
    }
}

fn up_to_outline(job: &mut Job, volume: &Volume) -> Result<(stages::Linked, stages::Traced)> {
    let floors = stages::heightfield(job, volume)?;
    let linked = stages::borders(job, floors)?;
    let traced = stages::outline(job, &linked, volume.size)?;
    Ok((linked, traced))
}

#[test]
fn scan_matches_a_running_sum() {
    for_each(vec![plan(0, [1, 1], 0.0)], |job, _, _| {
        for count in [0, 1, 31, 32, 1023, 1024, 40_000] {
            let values: Vec<u32> = (0..=count).map(|index| index % 7).collect();
            let expected: Vec<u32> =
                values.iter().scan(0, |sum, value| Some(std::mem::replace(sum, *sum + value))).collect();
            let buffer = job.upload(&values)?;
            job.scan(&buffer, count)?;
            assert_eq!(job.read_values::<u32>(&buffer, count + 1)?, expected);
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
    for_each(volumes().into_iter().chain([long]).collect(), |job, volume, expected| {
        let floors = stages::heightfield(job, volume)?;
        let cpu = || expected.rows.iter().flat_map(|row| &row.floors);
        assert!(floors.count > 0);
        assert_eq!(
            job.read_values::<u32>(&floors.heights, floors.count)?,
            cpu().map(|floor| floor.height).collect::<Vec<_>>()
        );
        assert_eq!(
            job.read_values::<u32>(&floors.ceilings, floors.count)?,
            cpu().map(|floor| floor.ceiling).collect::<Vec<_>>()
        );
        let positions: Vec<[u16; 2]> =
            Floors::new(expected, &[]).cells.iter().map(|cell| [cell.x as u16, cell.y as u16]).collect();
        assert_eq!(job.read_values::<[u16; 2]>(&floors.positions, floors.count)?, positions);
        Ok(())
    });
}

#[test]
fn borders_and_outline_match_the_cpu() {
    for_each(volumes(), |job, volume, expected| {
        let (linked, traced) = up_to_outline(job, volume)?;
        assert_eq!(job.read_values::<[u8; 4]>(&linked.links, linked.floors.count)?, expected.links.concat());
        assert_eq!(traced.read(job)?, outline(expected));
        Ok(())
    });
}

#[test]
fn flood_and_axis_match_the_cpu() {
    for_each(volumes(), |job, volume, expected| {
        let ((linked, traced), jumps, outline) =
            (up_to_outline(job, volume)?, stages::jumps(volume.size), outline(expected));
        let reference = Floors::new(expected, &outline.sites);
        let seeds = stages::flood(job, &linked, &traced, &jumps)?;
        assert_eq!(job.read_values::<u32>(&seeds, linked.floors.count)?, reference.flood(&jumps));
        let (discs, count) = stages::axis(job, &linked, &traced, &seeds)?;
        assert_eq!(job.read_values::<[u32; 3]>(&discs, count)?, reference.axis(&reference.flood(&jumps)));
        Ok(())
    });
}

#[test]
fn distance_field_matches_brute_force() {
    for_each(
        vec![plan(1, [200, 150], 0.003), plan(2, [90, 70], 0.2), terrain(3)],
        |job, volume, expected| {
            let ((linked, traced), outline) = (up_to_outline(job, volume)?, outline(expected));
            let seeds = stages::flood(job, &linked, &traced, &stages::jumps(volume.size))?;
            let (seeds, floors) =
                (job.read_values::<u32>(&seeds, linked.floors.count)?, Floors::new(expected, &outline.sites));
            let errors = floors.cells.iter().zip(seeds).map(|(&cell, seed)| {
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
fn flood_errors_never_reach_the_discs() {
    let (mut mended, mut tried) = (0, 0);
    for volume in volumes() {
        let linked = borders(&volume, heightfield(&volume).unwrap());
        let outline = outline(&linked);
        let (floors, expected) = (Floors::new(&linked, &outline.sites), from_rows(&outline));
        assert_eq!(
            from_axis(&outline.sites, &floors.axis(&floors.flood(&stages::jumps(volume.size)))).as_ref(),
            Some(&expected)
        );
        for too_few in [&[][..], &[1], &[8, 2]] {
            let discs = from_axis(&outline.sites, &floors.axis(&floors.flood(too_few)));
            assert!(discs.as_ref().is_none_or(|discs| *discs == expected));
            (mended, tried) = (mended + usize::from(discs.is_some()), tried + 1);
        }
    }
    // The rest are so wrong that a bake would start afresh from the runs.
    assert!(mended * 2 >= tried, "mended {mended} of {tried}");
}

#[test]
fn a_buffer_past_the_limit_is_an_error() {
    for_each(vec![plan(0, [1, 1], 0.0)], |job, _, _| {
        assert!(
            matches!(job.buffer::<u64>(u32::MAX), Err(Error::Gpu(cause)) if cause.contains("--backend cpu"))
        );
        Ok(())
    });
}
