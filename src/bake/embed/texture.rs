//! Checks a host's top-down texture, and works out the grid that it stands for.

use std::sync::Arc;

use glam::DVec2;

use super::wgpu::{self, TextureAspect, TextureSampleType};
use crate::bake::BakeOptions;
use crate::bake::quantise::{fills_notches, quantiser, terrain_frame};
use crate::grid::quantiser::Quantiser;
use crate::grid::{Volume, VolumeShape};
use crate::values::error::{Error, Result};
use crate::values::frame::{Axes, Frame};
use crate::values::point::Point;
use crate::values::scene::check_size;

#[derive(Clone, Copy, Debug)]
pub enum TexelMeaning {
    Depth,
    ReversedDepth,
    Height,
}

#[derive(Clone, Debug)]
pub struct TopView<'a> {
    pub texture: &'a wgpu::Texture,
    pub bounds: [Point; 2],
    pub meaning: TexelMeaning,
}

impl TopView<'_> {
    /// A view that the shader can bind, or why there is none.
    pub fn view(&self, limit: u64) -> Result<wgpu::TextureView> {
        let (texture, format) = (self.texture, self.texture.format());
        let aspect = if format.has_depth_aspect() { TextureAspect::DepthOnly } else { TextureAspect::All };
        let texels = u64::from(texture.width()) * u64::from(texture.height());
        let fault = match format.sample_type(Some(aspect), None) {
            _ if !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) => {
                "needs TEXTURE_BINDING".into()
            }
            _ if texture.dimension() != wgpu::TextureDimension::D2 => "must be two-dimensional".into(),
            _ if texture.sample_count() != 1 => "must not be multisampled".into(),
            _ if texels * 4 > limit => format!("has {texels} texels, and this device allows {}", limit / 4),
            Some(TextureSampleType::Depth | TextureSampleType::Float { .. })
                if format.remove_srgb_suffix() == format =>
            {
                return Ok(texture.create_view(&wgpu::TextureViewDescriptor {
                    dimension: Some(wgpu::TextureViewDimension::D2),
                    aspect,
                    mip_level_count: Some(1),
                    array_layer_count: Some(1),
                    ..Default::default()
                }));
            }
            _ => format!("must hold depth or linear floats, not {format:?}"),
        };
        Err(Error::invalid(format!("the texture {fault}")))
    }

    pub fn grid(&self, options: &BakeOptions) -> Result<(Frame, Volume, Quantiser)> {
        let size = [self.texture.width(), self.texture.height()];
        check_size(size)?;
        let [a, b] = self.bounds.map(|corner| Axes::Solid(options.up).read(corner));
        let (low, high) = (a.clone()?.min(b.clone()?), a?.max(b?));
        let texel = (high - low).truncate() / DVec2::from(size.map(f64::from));
        let cell = options.cell_size.unwrap_or(texel.x);
        if !(cell.is_normal() && (high - low).is_finite() && low.z < high.z) {
            return Err(Error::invalid("the texture's bounds must have a width, a depth and a height"));
        }
        // Across the whole texture, the difference must stay well under a cell.
        if ((texel / cell - 1.0) * DVec2::from(size.map(f64::from))).abs().max_element() > 0.05 {
            return Err(Error::invalid(format!(
                "the bounds make each texel {}×{}, which must be a square cell of {cell}",
                texel.x, texel.y
            )));
        }
        let (frame, agent) = terrain_frame(low.truncate(), [low.z, high.z], cell, options)?;
        let quantiser = match self.meaning {
            TexelMeaning::Depth => quantiser(frame, [low.z - high.z, high.z], [0.0, 1_f32.next_down()]),
            TexelMeaning::ReversedDepth => {
                quantiser(frame, [high.z - low.z, low.z], [f32::MIN_POSITIVE, 1.0])
            }
            TexelMeaning::Height => quantiser(frame, [1.0, 0.0], [low.z as f32, high.z as f32]),
        };
        Ok((
            frame,
            Volume {
                size,
                agent,
                shape: Arc::new(VolumeShape::Captured),
                obstacle_tops: Vec::new(),
                fills_notches: fills_notches(frame, options),
            },
            quantiser,
        ))
    }
}
