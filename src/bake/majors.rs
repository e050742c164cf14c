//! Compiles `embed/` once for each major version of wgpu, on that version's backend.
#![allow(clippy::duplicate_mod)]

/// Re-baking on the device of a renderer that uses wgpu 31.
///
/// Start with [`Baker`](wgpu31::Baker). `docs/embedding.md` is the guide.
#[cfg(feature = "wgpu-31")]
#[path = "."]
pub mod wgpu31 {
    mod embed;
    #[cfg(test)]
    mod shader_tests;

    pub use self::embed::{Baker, Fields, Source};
    use crate::gpu::v31::{backend as gpu, plain_texture, wgpu};
}

/// Re-baking on the device of a renderer that uses wgpu 30.
///
/// Start with [`Baker`](wgpu30::Baker). `docs/embedding.md` is the guide.
#[cfg(feature = "wgpu-30")]
#[path = "."]
pub mod wgpu30 {
    mod embed;
    #[cfg(test)]
    mod shader_tests;

    pub use self::embed::{Baker, Fields, Source};
    use crate::gpu::v30::{backend as gpu, plain_texture, wgpu};
}

/// Re-baking on the device of a renderer that uses wgpu 29.
///
/// Start with [`Baker`](wgpu29::Baker). `docs/embedding.md` is the guide.
#[cfg(feature = "wgpu-29")]
#[path = "."]
pub mod wgpu29 {
    mod embed;
    #[cfg(test)]
    mod shader_tests;

    pub use self::embed::{Baker, Fields, Source};
    use crate::gpu::v29::{backend as gpu, plain_texture, wgpu};
}
