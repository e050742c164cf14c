//! The grid stages as compute shaders.
//!
//! A device can be shared only within one major version of wgpu, so `backend/` is compiled once for each.
#![allow(clippy::duplicate_mod)]

#[cfg(feature = "__gpu")]
mod shaders;

use crate::grid::driver::Driver;

/// The calls that differ between majors.
#[cfg(feature = "__gpu")]
macro_rules! differences {
    (mapped: $mapped:expr, texture: { $($newer_fields:tt)* }) => {
        /// The start of a mapped buffer, unless the device was lost. wgpu 29 panics then.
        pub fn mapped(buffer: &wgpu::Buffer, length: u64) -> Option<wgpu::BufferView> {
            let view = std::panic::AssertUnwindSafe(|| $mapped(buffer.get_mapped_range(..length)));
            std::panic::catch_unwind(view).ok().flatten()
        }

        /// A texture with one level, one sample and one format.
        pub fn plain_texture(
            label: &str,
            size: wgpu::Extent3d,
            format: wgpu::TextureFormat,
            usage: wgpu::TextureUsages,
        ) -> wgpu::TextureDescriptor<'_> {
            wgpu::TextureDescriptor {
                label: Some(label),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage,
                view_formats: &[],
                $($newer_fields)*
            }
        }
    };
}

#[cfg(feature = "wgpu-31")]
#[path = "."]
pub mod v31 {
    pub use ::wgpu_31 as wgpu;
    pub mod backend;
    differences!(mapped: Result::ok, texture: { texture_binding_view_dimension: None });
}

#[cfg(feature = "wgpu-30")]
#[path = "."]
pub mod v30 {
    pub use ::wgpu_30 as wgpu;
    pub mod backend;
    differences!(mapped: Result::ok, texture: {});
}

#[cfg(feature = "wgpu-29")]
#[path = "."]
pub mod v29 {
    pub use ::wgpu_29 as wgpu;
    pub mod backend;
    differences!(mapped: Some, texture: {});
}

/// The ways to open a device of our own, newest first.
pub const DRIVERS: &[Driver] = &[
    #[cfg(all(feature = "wgpu-31", not(target_family = "wasm")))]
    v31::backend::DRIVER,
    #[cfg(feature = "wgpu-30")]
    v30::backend::DRIVER,
    #[cfg(feature = "wgpu-29")]
    v29::backend::DRIVER,
];
