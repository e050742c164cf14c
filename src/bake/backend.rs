//! From a volume to its outline and discs, on whichever backend serves.

use std::sync::Arc;

use super::Backend;
use crate::corridor::discs::{self, Discs};
use crate::error::{Error, Result};
use crate::field::outline::Outline;
use crate::field::{Volume, bands};
use crate::majors::DRIVERS;
use crate::progress::Stages;

/// A GPU, or a program that imitates one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// As its driver gives it.
    pub name: String,
    /// `vulkan`, `metal` or `dx12`.
    pub api: String,
    /// [`Backend::Auto`] uses only hardware.
    pub is_hardware: bool,
}

/// The adapters that can run the shaders. A bake uses the first.
pub fn adapters() -> Vec<Adapter> {
    DRIVERS.first().map_or_else(Vec::new, |driver| (driver.adapters)())
}

/// One major of wgpu.
pub struct Driver {
    pub adapters: fn() -> Vec<Adapter>,
    /// Takes whether a software adapter will do.
    pub open: fn(bool) -> Result<Option<Device>>,
}

pub type Device = Arc<dyn Surveyor>;

/// Is offered an outline and the three sites of each disc that the flood found, and says whether they will do.
pub type Accept<'a> = &'a mut dyn FnMut(&Outline, &[[u32; 3]], &mut Stages) -> bool;

/// A device with the shaders on it.
pub trait Surveyor: Send + Sync {
    fn adapter(&self) -> &Adapter;

    /// The outline of a volume's floors. It has its fans unless `accept` took the discs.
    fn survey(&self, volume: &Volume, stages: &mut Stages, accept: Accept) -> Result<Outline>;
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

/// Runs a survey, and mends the discs that it offers or else finds them from its runs.
pub fn find_discs(
    stages: &mut Stages,
    survey: impl FnOnce(&mut Stages, Accept) -> Result<Outline>,
) -> Result<(Outline, Discs)> {
    let mut mended = None;
    let outline = survey(stages, &mut |outline, found, stages| {
        mended = stages.time("discs", || discs::from_axis(&outline.sites, found));
        mended.is_some()
    })?;
    let discs = mended.unwrap_or_else(|| stages.time("discs from runs", || discs::from_rows(&outline)));
    Ok((outline, discs))
}

pub fn survey(device: Option<&Device>, volume: &Volume, stages: &mut Stages) -> Result<(Outline, Discs)> {
    find_discs(stages, |stages, accept| match device {
        Some(device) => device.survey(volume, stages, accept),
        None => stages.time("outline", || bands::survey(volume)),
    })
}
