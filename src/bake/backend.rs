//! From a volume to its outline and discs, on whichever backend serves.

use super::Backend;
use crate::gpu::DRIVERS;
use crate::grid::driver::{Adapter, Device, MendDiscs};
use crate::grid::outline::Outline;
use crate::grid::{Volume, bands};
use crate::values::error::{Error, Result};
use crate::values::progress::Stages;
use crate::worlds::corridor::discs::{self, Discs};

/// The adapters that can run the shaders. A bake uses the first.
pub fn adapters() -> Vec<Adapter> {
    DRIVERS.first().map_or_else(Vec::new, |driver| (driver.adapters)())
}

/// The device for a backend, or nothing for the CPU.
pub fn open(backend: Backend, notes: &mut Vec<String>) -> Result<Option<Device>> {
    match backend {
        Backend::Cpu => Ok(None),
        Backend::Gpu => open_gpu(true).map(Some),
        Backend::Auto => Ok(open_gpu(false).inspect_err(|cause| notes.push(fallback_note(cause))).ok()),
    }
}

pub fn fallback_note(cause: &Error) -> String {
    format!("The CPU backend served, because {cause}.")
}

fn open_gpu(allow_software: bool) -> Result<Device> {
    const NO_SHADERS: &str = "this build has no shaders, which the wgpu-31 feature adds";
    const NO_ADAPTER: &str = "no Vulkan, Metal or DX12 adapter was found. Install your GPU's driver, or a \
        software adapter (on Debian and Ubuntu: apt install mesa-vulkan-drivers), or use --backend cpu";
    let driver = DRIVERS.first().ok_or_else(|| Error::Gpu(NO_SHADERS.into()))?;
    let cause = if allow_software { NO_ADAPTER } else { "there is no hardware GPU" };
    (driver.open)(allow_software)?.ok_or_else(|| Error::Gpu(cause.into()))
}

/// Runs a backend, and repairs the triangles that its flood found. Failing that, builds them from the runs.
pub fn find_discs(
    stages: &mut Stages,
    find_outline: impl FnOnce(&mut Stages, MendDiscs) -> Result<Outline>,
) -> Result<(Outline, Discs)> {
    let mut mended = None;
    let outline = find_outline(stages, &mut |outline, found, stages| {
        mended = stages.time("discs", || discs::from_axis(&outline.sites, found));
        mended.is_some()
    })?;
    let discs = mended.unwrap_or_else(|| stages.time("discs from runs", || discs::from_rows(&outline)));
    Ok((outline, discs))
}

pub fn find_outline(
    device: Option<&Device>,
    volume: &Volume,
    stages: &mut Stages,
) -> Result<(Outline, Discs)> {
    find_discs(stages, |stages, mend| match device {
        Some(device) => device.find_outline(volume, stages, mend),
        None => stages.time("outline", || bands::find_outline(volume)),
    })
}
