//! Runs the shaders with one major version of wgpu. Only this module and `bake/embed` call wgpu.

#[cfg(target_family = "wasm")]
pub mod browser;
#[cfg(not(target_family = "wasm"))]
pub mod device;
pub mod kernels;
#[cfg(not(target_family = "wasm"))]
pub mod pending;
mod plan;
pub mod shader_bake;
pub mod stages;
pub mod submission;
mod upload;
pub mod workspace;

#[cfg(not(target_family = "wasm"))]
pub use self::device::DRIVER;
use super::{mapped, wgpu};
use crate::values::error::{Error, Result};

const REFUSED: &str = "the device was lost, or refused the work";

/// Runs GPU work inside error scopes, so that no error reaches the device's own handler, which may panic.
pub async fn in_error_scopes<T>(device: &wgpu::Device, work: impl AsyncFnOnce() -> Result<T>) -> Result<T> {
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
    let (result, mut first_error) = (work().await, None);
    while let Some(scope) = scopes.0.pop() {
        first_error = first_error.or(scope.pop().await);
    }
    first_error.map_or(result, |error| Err(Error::Gpu(format!("the GPU reported: {error}"))))
}

/// As [`in_error_scopes`], where a thread may block.
pub fn catching_errors<T>(device: &wgpu::Device, work: impl FnOnce() -> Result<T>) -> Result<T> {
    pollster::block_on(in_error_scopes(device, async || work()))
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
