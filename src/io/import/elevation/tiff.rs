//! TIFF and GeoTIFF elevation models.

use std::io::Cursor;

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::Samples;
use crate::io::import::raster::check_pixels;
use crate::values::error::{Error, Result};

/// The GeoTIFF key that says what kind of coordinates a file has, and its value for latitude and longitude.
const GEOGRAPHIC: [u16; 2] = [1024, 2];
/// Along a meridian, averaged over the Earth.
const METRES_PER_DEGREE: f64 = 111_195.0;
const UNSIGNED: u16 = 1;

fn undecodable(error: TiffError) -> Error {
    Error::invalid(format!("the TIFF image cannot be read: {error}"))
}

/// The heights, unless the file is an ordinary picture.
pub fn parse(bytes: &[u8]) -> Result<Option<Samples>> {
    let mut limits = Limits::default();
    // No lossless compression in the format comes near this ratio.
    limits.decoding_buffer_size = bytes.len().saturating_mul(4096);
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(undecodable)?.with_limits(limits);
    let size: [u32; 2] = decoder.dimensions().map_err(undecodable)?.into();
    check_pixels(size)?;
    let (pixel, no_data) =
        (pixel_size(&mut decoder, size[1]), decoder.get_tag_ascii_string(Tag::GdalNodata).ok());
    let is_shade = decoder.get_tag_unsigned(Tag::SampleFormat).unwrap_or(UNSIGNED) == UNSIGNED;
    let ColorType::Gray(bits @ 8..) = decoder.colortype().map_err(undecodable)? else { return Ok(None) };
    if bits <= 16 && is_shade && pixel.is_none() && no_data.is_none() {
        return Ok(None);
    }
    let unit_less = |white: f32| pixel.is_none().then_some(white);
    let (values, white) = match decoder.read_image().map_err(undecodable)? {
        DecodingResult::U8(values) => (values.into_iter().map(f32::from).collect(), Some(255.0)),
        DecodingResult::U16(values) => (values.into_iter().map(f32::from).collect(), unit_less(65_535.0)),
        DecodingResult::U32(values) => {
            (values.into_iter().map(|value| value as f32).collect(), unit_less(u32::MAX as f32))
        }
        DecodingResult::I8(values) => (values.into_iter().map(f32::from).collect(), None),
        DecodingResult::I16(values) => (values.into_iter().map(f32::from).collect(), None),
        DecodingResult::I32(values) => (values.into_iter().map(|value| value as f32).collect(), None),
        DecodingResult::F16(values) => (values.into_iter().map(f32::from).collect(), None),
        DecodingResult::F32(values) => (values, None),
        DecodingResult::F64(values) => (values.into_iter().map(|value| value as f32).collect(), None),
        DecodingResult::U64(_) | DecodingResult::I64(_) => {
            return Err(Error::invalid("64-bit integer heights are not read; save them as floats"));
        }
    };
    let no_data = no_data.and_then(|text| text.trim_matches(['\0', ' ']).parse().ok());
    Ok(Some(Samples { size, values, white, no_data, pixel }))
}

/// In the projection's units, or in metres at the middle row where the file has degrees.
fn pixel_size(decoder: &mut Decoder<Cursor<&[u8]>>, rows: u32) -> Option<[f64; 2]> {
    let [width, height] = *decoder.get_tag_f64_vec(Tag::ModelPixelScaleTag).ok()?.first_chunk()?;
    let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let mut size = [width.abs(), height.abs()];
    if keys.chunks_exact(4).skip(1).any(|key| [key[0], key[3]] == GEOGRAPHIC) {
        let [_, row, _, _, latitude, _] =
            *decoder.get_tag_f64_vec(Tag::ModelTiepointTag).ok()?.first_chunk()?;
        let middle = latitude - (f64::from(rows) / 2.0 - row) * height;
        size = [size[0] * middle.to_radians().cos(), size[1]].map(|degrees| degrees * METRES_PER_DEGREE);
    }
    size.iter().all(|side| (1e-9..1e9).contains(side)).then_some(size)
}
