//! What a bake needs from a GPU, with no wgpu types in it.

use std::sync::Arc;

use super::Volume;
use super::outline::Outline;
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
    /// Takes whether a software adapter will do.
    pub open: fn(bool) -> Result<Option<Device>>,
}

pub type Device = Arc<dyn GpuBackend>;

/// Takes an outline and the flood's triangles. Returns whether they could be repaired into a valid mesh.
pub type MendDiscs<'a> = &'a mut dyn FnMut(&Outline, &[[u32; 3]], &mut Stages) -> bool;

/// A device with the shaders on it.
pub trait GpuBackend: Send + Sync {
    fn adapter(&self) -> &Adapter;

    /// The outline of a volume's floors. It has its fans unless `mend` took the discs.
    fn find_outline(&self, volume: &Volume, stages: &mut Stages, mend: MendDiscs) -> Result<Outline>;
}
