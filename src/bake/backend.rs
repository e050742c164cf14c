//! From a volume to its outline and discs, on whichever backend serves.

use super::Backend;
use crate::corridor::discs::{self, Discs};
use crate::error::{Error, Result};
use crate::field::Volume;
use crate::field::borders::borders;
use crate::field::heightfield::heightfield;
use crate::field::outline::{Outline, outline};
#[cfg(feature = "wgpu-31")]
use crate::gpu::Gpu;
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
    #[cfg(feature = "wgpu-31")]
    return crate::gpu::adapters();
    #[cfg(not(feature = "wgpu-31"))]
    Vec::new()
}

pub enum Device {
    Cpu,
    #[cfg(feature = "wgpu-31")]
    Gpu(std::sync::Arc<Gpu>),
}

impl Device {
    pub fn open(backend: Backend, notes: &mut Vec<String>) -> Result<Self> {
        match backend {
            Backend::Cpu => Ok(Self::Cpu),
            Backend::Gpu => Self::open_gpu(true),
            Backend::Auto => Ok(Self::open_gpu(false).unwrap_or_else(|cause| Self::fall_back(&cause, notes))),
        }
    }

    pub fn fall_back(cause: &Error, notes: &mut Vec<String>) -> Self {
        notes.push(format!("The CPU backend served, because {cause}."));
        Self::Cpu
    }

    #[cfg(feature = "wgpu-31")]
    fn open_gpu(allow_software: bool) -> Result<Self> {
        const NO_ADAPTER: &str = "no Vulkan, Metal or DX12 adapter was found. Install your GPU's driver, or a \
            software adapter (on Debian and Ubuntu: apt install mesa-vulkan-drivers), or use --backend cpu";
        let cause = if allow_software { NO_ADAPTER } else { "there is no hardware GPU" };
        Gpu::shared(allow_software)?.map(Self::Gpu).ok_or_else(|| Error::Gpu(cause.into()))
    }

    #[cfg(not(feature = "wgpu-31"))]
    fn open_gpu(_: bool) -> Result<Self> {
        Err(Error::Gpu("this build has no shaders, which the wgpu-31 feature adds".into()))
    }

    pub fn adapter_name(&self) -> Option<String> {
        match self {
            Self::Cpu => None,
            #[cfg(feature = "wgpu-31")]
            Self::Gpu(gpu) => Some(gpu.adapter.name.clone()),
        }
    }

    pub fn find_discs(&self, volume: &Volume, stages: &mut Stages) -> Result<(Outline, Discs)> {
        match self {
            Self::Cpu => {
                let rows = stages.time("heightfield", || heightfield(volume))?;
                let outline = stages.time("borders", || outline(&borders(volume, rows)));
                let discs = stages.time("discs", || discs::from_rows(&outline));
                Ok((outline, discs))
            }
            #[cfg(feature = "wgpu-31")]
            Self::Gpu(gpu) => {
                let (outline, found) = gpu.survey(volume, stages)?;
                let mended = stages.time("discs", || discs::from_axis(&outline.sites, &found));
                let discs =
                    mended.unwrap_or_else(|| stages.time("discs afresh", || discs::from_rows(&outline)));
                Ok((outline, discs))
            }
        }
    }
}
