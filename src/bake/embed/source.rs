//! What a re-bake starts from.

use std::sync::Arc;

use super::buffers::MeshBuffers;
use super::texture::{TexelMeaning, TopView};
use super::wgpu::{BufferSlice, IndexFormat, Texture};
use crate::values::point::Point;
use crate::values::scene::Scene;

/// What a re-bake starts from.
///
/// A texture is the world seen straight down by an orthographic camera, one texel to a cell. `bounds` are two
/// opposite corners of the box that the camera sees, in world units. Columns run towards +x, and rows towards
/// +z when Y is up or −y when Z is up. It needs `TEXTURE_BINDING`, one sample, and a depth or float format.
#[derive(Clone, Debug)]
pub struct Source<'a>(pub(super) SourceKind<'a>);

#[derive(Clone, Debug)]
pub(super) enum SourceKind<'a> {
    Texture(TopView<'a>),
    Buffers(MeshBuffers<'a>),
    Scene(&'a Arc<Scene>),
}

impl<'a> Source<'a> {
    fn texture(texture: &'a Texture, bounds: [impl Into<Point>; 2], meaning: TexelMeaning) -> Self {
        Self(SourceKind::Texture(TopView { texture, bounds: bounds.map(Into::into), meaning }))
    }

    /// Depth that is 0 at the top of the box and 1 at its bottom. The clear value, 1, means no floor.
    pub fn depth(texture: &'a Texture, bounds: [impl Into<Point>; 2]) -> Self {
        Self::texture(texture, bounds, TexelMeaning::Depth)
    }

    /// Depth that is 1 at the top of the box and 0 at its bottom. The clear value, 0, means no floor.
    pub fn reversed_depth(texture: &'a Texture, bounds: [impl Into<Point>; 2]) -> Self {
        Self::texture(texture, bounds, TexelMeaning::ReversedDepth)
    }

    /// Heights in world units. Any outside the box, and NaN, mean no floor.
    pub fn heights(texture: &'a Texture, bounds: [impl Into<Point>; 2]) -> Self {
        Self::texture(texture, bounds, TexelMeaning::Height)
    }

    /// A triangle list in buffers that have `COPY_SRC`.
    ///
    /// Vertices are `stride` bytes apart, and each starts with its world position as three `f32`.
    pub fn triangles(
        vertices: BufferSlice<'a>,
        stride: u64,
        indices: Option<(BufferSlice<'a>, IndexFormat)>,
    ) -> Self {
        Self(SourceKind::Buffers(MeshBuffers { vertices, stride, indices }))
    }

    /// A scene in memory. It stays on the device for as long as each bake is given the same `Arc`.
    pub fn scene(scene: &'a Arc<Scene>) -> Self {
        Self(SourceKind::Scene(scene))
    }
}
