//! Builds `gpu/` and `embed/` once for each major of wgpu, because a device can be shared only within one.
#![allow(clippy::duplicate_mod)]

macro_rules! major {
    ($feature:literal, $module:ident, $library:ident, $version:literal, mapped: $mapped:expr, texture: { $($newer_fields:tt)* }) => {
        #[doc = concat!("Re-baking on the device of a renderer that uses wgpu ", $version, "")]
        ///
        /// Start with `Baker`. `docs/embedding.md` is the guide.
        #[cfg(feature = $feature)]
        #[path = "."]
        pub mod $module {
            use ::$library as wgpu;

            mod embed;
            pub(crate) mod gpu;

            pub use self::embed::{Baker, Fields, Source};

            /// The start of a mapped buffer, unless the device was lost. wgpu 29 panics then.
            fn mapped(buffer: &wgpu::Buffer, length: u64) -> Option<wgpu::BufferView> {
                let view = std::panic::AssertUnwindSafe(|| $mapped(buffer.get_mapped_range(..length)));
                std::panic::catch_unwind(view).ok().flatten()
            }

            /// A texture with one level, one sample and one format.
            fn plain_texture(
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
        }
    };
}

major!("wgpu-31", wgpu31, wgpu_31, "31", mapped: Result::ok, texture: { texture_binding_view_dimension: None });
major!("wgpu-30", wgpu30, wgpu_30, "30", mapped: Result::ok, texture: {});
major!("wgpu-29", wgpu29, wgpu_29, "29", mapped: Some, texture: {});

use crate::bake::Driver;

/// The ways to open a device of our own, newest first.
pub(crate) const DRIVERS: &[Driver] = &[
    #[cfg(feature = "wgpu-31")]
    wgpu31::gpu::DRIVER,
    #[cfg(feature = "wgpu-30")]
    wgpu30::gpu::DRIVER,
    #[cfg(feature = "wgpu-29")]
    wgpu29::gpu::DRIVER,
];
