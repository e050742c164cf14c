//! What a bake needs from a GPU, with no wgpu types in it.

use std::sync::Arc;

use super::Volume;
use super::straighten::Walls;
use crate::values::error::Result;
use crate::values::progress::Stages;

/// A GPU, or a program that imitates one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// As its driver gives it.
    pub name: String,
    /// `vulkan`, `metal` or `dx12`.
    pub api: String,
    /// [`Backend::Auto`](crate::Backend::Auto) uses only hardware.
    pub is_hardware: bool,
}

/// One major of wgpu.
pub struct Driver {
    pub adapters: fn() -> Vec<Adapter>,
    /// Whether an earlier bake has opened a hardware device.
    pub is_open: fn() -> bool,
    /// Takes whether a software adapter will do.
    pub open: fn(bool) -> Result<Option<Device>>,
}

pub type Device = Arc<dyn GpuBackend>;

/// A volume's walls, and the three nodes of each disc that the flood found. A volume baked in bands is not flooded.
pub type WallsAndAxis = (Walls, Option<Vec<[u32; 3]>>);

/// A device with the shaders on it.
pub trait GpuBackend: Send + Sync {
    fn adapter(&self) -> &Adapter;

    fn run(&self, volume: &Volume, stages: &mut Stages) -> Result<WallsAndAxis>;
}
