//! Runs the shaders with one major version of wgpu. Only this module and `bake/embed` call wgpu.

pub mod device;
pub mod kernels;
mod plan;
pub mod shader_bake;
pub mod stages;
pub mod submission;
mod upload;
pub mod workspace;

pub use self::device::DRIVER;
use super::{mapped, wgpu};
use crate::values::error::{Error, Result};

/// Runs GPU work inside error scopes, so that no error reaches the device's own handler, which may panic.
pub fn catching_errors<T>(device: &wgpu::Device, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let filters =
        [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::OutOfMemory];
    /// Scopes must close in reverse order, even in a panic.
    struct Scopes(Vec<wgpu::ErrorScopeGuard>);
    impl Drop for Scopes {
        fn drop(&mut self) {
            self.0.drain(..).rev().for_each(drop);
        }
    }
    let mut scopes = Scopes(filters.map(|filter| device.push_error_scope(filter)).into());
    let result = work();
    let errors: Vec<wgpu::Error> =
        scopes.0.drain(..).rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(result, |error| Err(Error::Gpu(format!("the GPU reported: {error}"))))
}

pub fn unfinished(cause: impl std::fmt::Display) -> Error {
    Error::Gpu(format!("the GPU did not finish the bake: {cause}"))
}

/// Polls a device. wgpu panics there when the hardware is lost. Any other panic is a callback's, and carries on.
pub fn poll(device: &wgpu::Device, how: wgpu::PollType) -> Result<()> {
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| device.poll(how))) {
        Ok(polled) => polled.map(drop).map_err(unfinished),
        Err(panic)
            if panic
                .downcast_ref::<String>()
                .is_some_and(|text| text.starts_with("Error in Device::poll")) =>
        {
            Err(unfinished("the device was lost"))
        }
        Err(panic) => std::panic::resume_unwind(panic),
    }
}
