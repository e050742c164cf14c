//! The same embedding tests for each major of wgpu that is built.
#![allow(clippy::duplicate_mod)]

macro_rules! major {
    ($feature:literal, $module:ident, $library:ident, mapped: $mapped:expr, texture: { $($newer_fields:tt)* }) => {
        #[cfg(feature = $feature)]
        #[path = ""]
        mod $module {
            use ::$library as wgpu;
            use clearway::$module as api;

            mod callbacks;
            mod failures;
            mod host;
            mod sources;

            fn mapped(buffer: &wgpu::Buffer) -> wgpu::BufferView {
                $mapped(buffer.get_mapped_range(..))
            }

            fn descriptor([width, height]: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureDescriptor<'static> {
                wgpu::TextureDescriptor {
                    label: None,
                    size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                    mip_level_count: 1,
                    sample_count: 1,
                    dimension: wgpu::TextureDimension::D2,
                    format,
                    usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                    view_formats: &[],
                    $($newer_fields)*
                }
            }
        }
    };
}

major!("wgpu-31", wgpu31, wgpu_31, mapped: Result::unwrap, texture: { texture_binding_view_dimension: None });
major!("wgpu-30", wgpu30, wgpu_30, mapped: Result::unwrap, texture: {});
major!("wgpu-29", wgpu29, wgpu_29, mapped: std::convert::identity, texture: {});
