//! Terrain stored as numbers rather than shades: headerless files, TIFF and OpenEXR.

pub(super) mod exr;
mod georeference;
pub(super) mod raw;
pub(super) mod tiff;

#[cfg(test)]
mod geotiff_tests;
#[cfg(test)]
mod tests;

use super::{ImageKind, ImportOptions};
use crate::values::error::Result;
use crate::values::scene::{Heightmap, Occupancy, Shape};

/// What survey data holds where it has no height, often without saying so.
const USUAL_GAPS: [f32; 3] = [-9999.0, -32767.0, -32768.0];
/// Floats this large stand for the type's own limits.
const HUGE: f32 = 1e30;

/// One number per pixel, row by row from the top.
pub(super) struct Samples {
    size: [u32; 2],
    values: Vec<f32>,
    /// The value of white, if the numbers are shades.
    white: Option<f32>,
    /// The value that the file says means no data.
    no_data: Option<f32>,
    /// A pixel's width and height on the ground, if the file says.
    pixel: Option<[f64; 2]>,
    /// The scale and offset from a value to a height, if the file has them.
    transform: Option<[f64; 2]>,
}

impl Samples {
    fn new(size: [u32; 2], values: Vec<f32>) -> Self {
        Self { size, values, white: None, no_data: None, pixel: None, transform: None }
    }

    pub fn into_shape(mut self, options: &ImportOptions, notes: &mut Vec<String>) -> Result<Shape> {
        let declared = [self.no_data, options.no_data.map(|value| value as f32)];
        let is_gap = |value: f32| {
            let is_usual = declared == [None; 2] && USUAL_GAPS.contains(&value);
            value.is_nan() || value.abs() > HUGE || is_usual || declared.contains(&Some(value))
        };
        let gaps = self.values.iter_mut().filter(|value| is_gap(**value)).map(|gap| *gap = f32::NAN).count();
        if gaps > 0 {
            notes.push(format!(
                "{gaps} pixels hold no data, and have no floor; --no-data names the value that means so."
            ));
        }
        if let Some([scale, offset]) = self.transform {
            notes.push(format!(
                "The file's scale of {scale} and offset of {offset} were applied to its values."
            ));
            self.values.iter_mut().for_each(|value| *value = (f64::from(*value) * scale + offset) as f32);
        }
        let is_fraction = self.pixel.is_none()
            && self.transform.is_none()
            && self.values.iter().all(|value| value.is_nan() || (0.0..=1.0).contains(value));
        let white = self.white.or(is_fraction.then_some(1.0));
        if white.is_none() {
            notes.push("The values are heights in world units; --height-scale multiplies them.".into());
        }
        let shades = self.values.iter().map(|value| value / white.unwrap_or(1.0));
        let heights = match options.image {
            Some(ImageKind::Plan) => {
                let is_free = |shade: f32| shade > 0.5 || (shade.is_nan() && options.unknown_is_free);
                return Occupancy::new(self.size, shades.map(is_free).collect(), None).map(Shape::Occupancy);
            }
            Some(ImageKind::Depth) if white.is_none() => shades.map(|depth| -depth).collect(),
            Some(ImageKind::Depth) => {
                shades.map(|depth| if depth == 1.0 { f32::NAN } else { 1.0 - depth }).collect()
            }
            Some(ImageKind::Heightmap) | None => shades.collect(),
        };
        let heightmap = Heightmap::new(self.size, heights, white.is_some())?;
        Ok(Shape::Heightmap(Heightmap { pixel: self.pixel, ..heightmap }))
    }
}
