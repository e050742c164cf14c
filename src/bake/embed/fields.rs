//! The height and distance fields, as textures that a host can sample.

use glam::{DVec2, DVec3};

use super::gpu::workspace::{Resource, Workspace};
use super::plain_texture;
use super::wgpu::{self, TextureUsages};
use crate::values::frame::Frame;
use crate::values::point::Point;

/// Each column's highest floor, as `R32Float` textures with one texel to a cell, laid out as a source's are.
///
/// They have `TEXTURE_BINDING` and `COPY_SRC`. Each bake of the same size writes over them, in queue order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fields {
    /// The floor's height in world units, or `f32::MIN` where there is none.
    pub height: wgpu::Texture,
    /// From the cell's centre to the nearest wall or drop in world units, or 0 where there is no floor.
    ///
    /// It comes straight from the flood, which can overstate it and knows nothing of straightening, so use it for looks and not for collision.
    pub distance: wgpu::Texture,
    /// The world positions of the first texel's outer corner and the last one's. Their heights mean nothing.
    pub corners: [Point; 2],
}

/// Whether a top-down texture's rows run the other way from the grid's.
pub fn is_flipped(frame: Frame) -> bool {
    !frame.axes.runs_down_the_page()
}

impl Fields {
    /// Has the workspace's next bake write the fields, to the old textures if they are the right size.
    pub(super) fn prepare(
        old: Option<Self>,
        workspace: &mut Workspace,
        frame: Frame,
        size: [u32; 2],
    ) -> Option<Self> {
        workspace.publish = None;
        if size[0].max(size[1]) > workspace.device.limits().max_texture_dimension_2d {
            return None;
        }
        let extent = wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 };
        let create = |name| {
            let usage =
                TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
            let texture = workspace.device.create_texture(&plain_texture(
                name,
                extent,
                wgpu::TextureFormat::R32Float,
                usage,
            ));
            workspace.resources.insert(name, Resource::View(texture.create_view(&Default::default())));
            texture
        };
        let [height, distance] = (old.filter(|old| old.height.size() == extent))
            .map_or_else(|| ["height_field", "distance_field"].map(create), |old| [old.height, old.distance]);
        let floats = [frame.origin.z, frame.cell].map(|value| (value as f32).to_bits());
        workspace.publish = Some([is_flipped(frame).into(), floats[0], floats[1]]);
        let far = DVec2::from(size.map(f64::from)).extend(0.0);
        let corners = if is_flipped(frame) { [far.with_x(0.0), far.with_y(0.0)] } else { [DVec3::ZERO, far] };
        Some(Self { height, distance, corners: corners.map(|corner| frame.to_world(corner)) })
    }
}
