//! From a volume to its walls and triangles, on whichever backend serves.

use super::Backend;
use crate::gpu::DRIVERS;
use crate::grid::driver::{Adapter, Device, WallsAndAxis};
use crate::grid::straighten::{Walls, straighten};
use crate::grid::{Triangle, Volume, bands};
use crate::mesh::TriMesh;
use crate::values::error::{Error, Result};
use crate::values::progress::Stages;
use crate::worlds::corridor::discs;

/// The adapters that can run the shaders. A bake uses the first.
pub fn adapters() -> Vec<Adapter> {
    DRIVERS.first().map_or_else(Vec::new, |driver| (driver.adapters)())
}

/// The device for a backend, or nothing for the CPU.
pub fn open(backend: Backend, volume: &Volume, notes: &mut Vec<String>) -> Result<Option<Device>> {
    let is_open = DRIVERS.first().is_some_and(|driver| (driver.is_open)());
    match backend {
        Backend::Cpu => Ok(None),
        Backend::Gpu => open_gpu(true).map(Some),
        Backend::Auto if !is_worth_a_gpu(volume, rayon::current_num_threads(), is_open) => {
            notes.push("The CPU backend served, because a GPU would not finish this scene sooner.".into());
            Ok(None)
        }
        Backend::Auto => Ok(open_gpu(false).inspect_err(|cause| notes.push(fallback_note(cause))).ok()),
    }
}

/// Compares the grid stages' expected time on the CPU with a GPU's fixed costs. The later stages are the same for both.
fn is_worth_a_gpu(volume: &Volume, threads: usize, is_open: bool) -> bool {
    const SECONDS_TO_OPEN: f64 = 0.7;
    const SECONDS_PER_SUBMISSION: f64 = 0.01;
    const SECONDS_PER_FRAGMENT: f64 = 15e-9;
    let fragments = |triangle: &Triangle| {
        triangle.area()
            + [0, 1].into_iter().map(|axis| triangle.cells(axis, volume.size).len() as f64).sum::<f64>()
    };
    let triangles = volume.shape.triangles().iter().chain(&volume.obstacle_tops);
    let work = f64::from(volume.size[0]) * f64::from(volume.size[1]) + triangles.map(fragments).sum::<f64>();
    work * SECONDS_PER_FRAGMENT / threads as f64
        > SECONDS_PER_SUBMISSION + if is_open { 0.0 } else { SECONDS_TO_OPEN }
}

pub fn fallback_note(cause: &Error) -> String {
    format!("The CPU backend served, because {cause}.")
}

fn open_gpu(allow_software: bool) -> Result<Device> {
    const NO_SHADERS: &str = if cfg!(target_family = "wasm") {
        "in a browser only bake_async runs the shaders, and the wgpu-31 feature adds it"
    } else {
        "this build has no shaders, which the wgpu-31 feature adds"
    };
    const NO_ADAPTER: &str = "no Vulkan, Metal or DX12 adapter was found. Install your GPU's driver, or a \
        software adapter (on Debian and Ubuntu: apt install mesa-vulkan-drivers), or use --backend cpu";
    let driver = DRIVERS.first().ok_or_else(|| Error::Gpu(NO_SHADERS.into()))?;
    let cause = if allow_software { NO_ADAPTER } else { "there is no hardware GPU" };
    (driver.open)(allow_software)?.ok_or_else(|| Error::Gpu(cause.into()))
}

/// Repairs the triangles that the flood found. Failing that, or with no flood, builds them from the walls.
pub fn triangulate((walls, axis): WallsAndAxis, stages: &mut Stages) -> Result<(Walls, TriMesh)> {
    /// Each takes up to 500 bytes in a map.
    const MAX_CORNERS: usize = 8_000_000;
    if walls.corners.len() > MAX_CORNERS {
        return Err(Error::invalid(format!(
            "the walls have {} corners, and the limit is {MAX_CORNERS}; use a larger --cell, or crop or despeckle an image",
            walls.corners.len()
        )));
    }
    let repaired = axis.and_then(|axis| stages.time("discs", || discs::from_axis(&walls, &axis)));
    let mesh = repaired.or_else(|| stages.time("discs from runs", || discs::from_walls(&walls)));
    Ok((walls, mesh.ok_or_else(|| Error::invalid("the bake went wrong: its walls enclose no floor"))?))
}

pub fn run_on_cpu(volume: &Volume, stages: &mut Stages) -> Result<WallsAndAxis> {
    let outline = stages.time("outline", || bands::find_outline(volume))?;
    Ok((stages.time("walls", || straighten(outline, volume.fills_notches)), None))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bake::BakeOptions;
    use crate::bake::quantise::quantise;
    use crate::values::scene::Scene;

    #[test]
    fn only_a_large_scene_waits_for_a_device_to_open() {
        let corners = [[0.0, 0.0, 0.0], [100.0, 0.0, 0.0], [0.0, 0.0, 100.0]];
        let choices = |cell: f64| {
            let (scene, options) =
                (Scene::mesh(&corners, &[[0, 1, 2]]).unwrap(), BakeOptions::new().cell_size(cell));
            let (_, volume) = quantise(&scene, &options, &mut Vec::new()).unwrap();
            [(2, false), (2, true), (64, false)]
                .map(|(threads, is_open)| is_worth_a_gpu(&volume, threads, is_open))
        };
        assert_eq!([0.5, 0.05, 0.01].map(choices), [[false; 3], [false, true, false], [true, true, false]]);
    }
}
