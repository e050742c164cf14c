//! The field stages as compute shaders. Nothing outside this module uses wgpu.

mod job;
mod kernels;
mod stages;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, PoisonError};

use self::kernels::Kernels;
use crate::bake::Adapter;
use crate::error::{Error, Result};

/// An open device with the shaders compiled on it.
pub struct Gpu {
    pub adapter: Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    kernels: Kernels,
}

/// Opening a device can take most of a second, so bakes share one.
static SHARED: Mutex<Option<Arc<Gpu>>> = Mutex::new(None);

/// Every adapter that can run compute shaders, best first.
fn find_adapters() -> Vec<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    });
    adapters
}

fn describe(adapter: &wgpu::Adapter) -> Adapter {
    let info = adapter.get_info();
    Adapter {
        name: info.name,
        api: info.backend.to_string(),
        is_hardware: info.device_type != wgpu::DeviceType::Cpu,
    }
}

pub fn adapters() -> Vec<Adapter> {
    find_adapters().iter().map(describe).collect()
}

impl Gpu {
    /// The best adapter's device, unless there is none or it is software and that is not allowed.
    pub fn shared(allow_software: bool) -> Result<Option<Arc<Self>>> {
        let allowed = |adapter: &Adapter| allow_software || adapter.is_hardware;
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if shared.is_none() {
            let best = find_adapters().into_iter().next().filter(|best| allowed(&describe(best)));
            *shared = best.map(|best| Self::open(&best)).transpose()?.map(Arc::new);
        }
        Ok(shared.clone().filter(|gpu| allowed(&gpu.adapter)))
    }

    /// Makes the next bake open a new device, in case this one was lost.
    fn forget_shared() {
        *SHARED.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    fn open(source: &wgpu::Adapter) -> Result<Self> {
        let adapter = describe(source);
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("clearway"),
            required_limits: source.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(source.request_device(&descriptor))
            .map_err(|error| Error::Gpu(format!("cannot open {}: {error}", adapter.name)))?;
        let kernels = catching_errors(&device, || Ok(Kernels::compile(&device)))?;
        Ok(Self { adapter, device, queue, kernels })
    }
}

/// Runs GPU work inside error scopes, because wgpu panics on an error that nothing catches.
fn catching_errors<T>(device: &wgpu::Device, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let filters =
        [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::OutOfMemory];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
    let result = work();
    let errors: Vec<wgpu::Error> =
        scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(result, |error| Err(Error::Gpu(format!("the GPU reported: {error}"))))
}
