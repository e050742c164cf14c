//! TIFF and GeoTIFF elevation models: the first band, less whatever the file marks as missing.

use std::io::Cursor;

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::{ByteOrder, Tag};
use tiff::{ColorType, TiffError};

use super::Samples;
use super::georeference::{Georeference, TiffFile};
use crate::io::import::raster::check_pixels;
use crate::values::error::{Error, Result};

// Values of the tags that are read.
const UNSIGNED: u16 = 1;
const ALPHAS: [u16; 2] = [1, 2];
const SEPARATE_PLANES: u16 = 2;
const FULL_SIZE_MASK: u32 = 4;
const PALETTE: u16 = 3;
const UNREAD_COMPRESSIONS: [(&[u16], &str); 6] = [
    (&[50_000], "Zstandard"),
    (&[34_887], "LERC"),
    (&[34_925], "LZMA"),
    (&[50_001], "WebP"),
    (&[50_002, 52_546], "JPEG XL"),
    (&[34_712], "JPEG 2000"),
];

/// No lossless compression in the format comes near this ratio.
const BEST_RATIO: usize = 4096;
/// A mask follows the image and its overviews, of which there are never this many.
const MAX_IMAGES: usize = 64;

fn undecodable(error: TiffError) -> Error {
    Error::invalid(match error {
        TiffError::UnsupportedError(cause) => format!("this kind of TIFF image is not read: {cause}"),
        cause => format!("the TIFF image cannot be read: {cause}"),
    })
}

fn open(bytes: &[u8]) -> Result<TiffFile<'_>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = bytes.len().saturating_mul(BEST_RATIO);
    Ok(Decoder::new(Cursor::new(bytes)).map_err(undecodable)?.with_limits(limits))
}

/// The heights, unless the file is an ordinary picture.
pub fn parse(bytes: &[u8], notes: &mut Vec<String>) -> Result<Option<Samples>> {
    let file = &mut open(bytes)?;
    let size: [u32; 2] = file.dimensions().map_err(undecodable)?.into();
    check_pixels(size)?;
    check_is_read(file)?;
    let (mask, is_sparse) = (find_mask(bytes, size), chunk_lengths(file).contains(&0));
    let (bits, bands) = match file.colortype().map_err(undecodable)? {
        ColorType::Gray(bits @ 8..) => (bits, 1),
        ColorType::Multiband { bit_depth: bits @ 8.., num_samples } => (bits, usize::from(num_samples)),
        _ if is_sparse => {
            return Err(Error::invalid("the picture has missing tiles; save it whole, or as one band"));
        }
        _ => {
            notes.extend(
                mask.map(|_| "The picture's mask is ignored; an alpha channel would be read.".into()),
            );
            return Ok(None);
        }
    };
    let extras = file.get_tag_u16_vec(Tag::ExtraSamples).unwrap_or_default();
    let alpha = (1..bands)
        .rev()
        .zip(extras.iter().rev())
        .find(|(_, kind)| ALPHAS.contains(kind))
        .map(|(band, _)| band);
    let has_other_bands = bands > 1 + usize::from(alpha.is_some());
    let is_shade =
        file.get_tag_u16_vec(Tag::SampleFormat).unwrap_or_default().iter().all(|&it| it == UNSIGNED);
    let georeference = Georeference::read(file);
    let (pixel, transform) = (georeference.pixel_size(size, notes), georeference.height_transform());
    let no_data = file.get_tag_ascii_string(Tag::GdalNodata).ok();
    let is_survey = pixel.is_some() || transform.is_some() || no_data.is_some();
    if bits <= 16 && is_shade && !(is_survey || is_sparse || has_other_bands || mask.is_some()) {
        return Ok(None);
    }
    if has_other_bands {
        notes.push(format!("The file has {bands} bands; the first was read as the heights."));
    }

    let mut values = read_band(file, 0)?;
    let mut keep_where = |opacities: Vec<f32>| {
        let hidden =
            values.iter_mut().zip(opacities).filter(|(_, opacity)| *opacity <= 0.0 || opacity.is_nan());
        hidden.for_each(|(value, _)| *value = f32::NAN);
    };
    if let Some(band) = alpha {
        keep_where(read_band(file, band)?);
    }
    if let Some(mask) = mask {
        keep_where(read_mask(bytes, mask).map_err(|cause| Error::invalid(format!("its mask: {cause}")))?);
    }
    let is_fraction = is_shade && transform.is_none() && (bits == 8 || pixel.is_none());
    let white = is_fraction.then(|| (f64::from(bits).exp2() - 1.0) as f32);
    let no_data = no_data.and_then(|text| text.trim_matches(['\0', ' ']).parse().ok());
    Ok(Some(Samples { size, values, white, no_data, pixel, transform }))
}

fn check_is_read(file: &mut TiffFile) -> Result<()> {
    let code = file.get_tag_unsigned(Tag::Compression).unwrap_or(1);
    if let Some((_, name)) = UNREAD_COMPRESSIONS.iter().find(|(codes, _)| codes.contains(&code)) {
        return Err(Error::invalid(format!(
            "{name} compression in a TIFF is not read; convert it with `gdal_translate -co COMPRESS=DEFLATE`"
        )));
    }
    if file.get_tag_unsigned(Tag::PhotometricInterpretation).is_ok_and(|kind: u16| kind == PALETTE) {
        return Err(Error::invalid("a TIFF with a palette is not read; save it as greys or as PNG"));
    }
    Ok(())
}

/// The bytes in each tile or strip. A sparse file has none for those that it leaves out.
fn chunk_lengths(file: &mut TiffFile) -> Vec<u64> {
    file.get_tag_u64_vec(Tag::TileByteCounts)
        .or_else(|_| file.get_tag_u64_vec(Tag::StripByteCounts))
        .unwrap_or_default()
}

/// One band of the current image, with NaN where a tile or strip is left out.
fn read_band(file: &mut TiffFile, band: usize) -> Result<Vec<f32>> {
    let [columns, rows] = <[u32; 2]>::from(file.dimensions().map_err(undecodable)?).map(|side| side as usize);
    let [width, height] = <[u32; 2]>::from(file.chunk_dimensions()).map(|side| side as usize);
    let bands = usize::from(file.colortype().map_err(undecodable)?.num_samples());
    let is_bits = file.colortype().is_ok_and(|colour| colour == ColorType::Gray(1));
    let is_planar =
        file.get_tag_unsigned(Tag::PlanarConfiguration).is_ok_and(|it: u16| it == SEPARATE_PLANES);
    let (plane, lane, lanes) = if is_planar { (band, 0, 1) } else { (0, band, bands) };
    let (lengths, across) = (chunk_lengths(file), columns.div_ceil(width));
    let per_plane = across * rows.div_ceil(height);
    let stored =
        || (0..per_plane).filter(|chunk| lengths.get(plane * per_plane + chunk).is_some_and(|&it| it > 0));
    let stored_pixels = stored().count().saturating_mul(width.saturating_mul(height.min(rows)));
    if stored_pixels / BEST_RATIO > file.inner().get_ref().len() {
        return Err(Error::invalid("the TIFF image is cut short"));
    }

    let mut values = vec![f32::NAN; columns * rows];
    for chunk in stored() {
        let (left, top) = (chunk % across * width, chunk / across * height);
        let width = width.min(columns - left);
        let numbers = to_floats(file.read_chunk((plane * per_plane + chunk) as u32).map_err(undecodable)?)?;
        let row_length = if is_bits { width.div_ceil(8) } else { width * lanes };
        for (row, numbers) in values.chunks_mut(columns).skip(top).zip(numbers.chunks_exact(row_length)) {
            for (column, value) in row[left..left + width].iter_mut().enumerate() {
                *value = match is_bits {
                    true => f32::from(numbers[column / 8] as u8 >> (7 - column % 8) & 1),
                    false => numbers[column * lanes + lane],
                };
            }
        }
    }
    Ok(values)
}

fn to_floats(numbers: DecodingResult) -> Result<Vec<f32>> {
    Ok(match numbers {
        DecodingResult::U8(values) => values.into_iter().map(f32::from).collect(),
        DecodingResult::U16(values) => values.into_iter().map(f32::from).collect(),
        DecodingResult::U32(values) => values.into_iter().map(|value| value as f32).collect(),
        DecodingResult::I8(values) => values.into_iter().map(f32::from).collect(),
        DecodingResult::I16(values) => values.into_iter().map(f32::from).collect(),
        DecodingResult::I32(values) => values.into_iter().map(|value| value as f32).collect(),
        DecodingResult::F16(values) => values.into_iter().map(f32::from).collect(),
        DecodingResult::F32(values) => values,
        DecodingResult::F64(values) => values.into_iter().map(|value| value as f32).collect(),
        DecodingResult::U64(_) | DecodingResult::I64(_) => {
            return Err(Error::invalid("64-bit integer heights are not read; save them as floats"));
        }
    })
}

/// The number of the image that is the first one's mask.
fn find_mask(bytes: &[u8], size: [u32; 2]) -> Option<usize> {
    let mut file = open(bytes).ok()?;
    (1..MAX_IMAGES).find(|_| {
        file.next_image().is_ok()
            && file.get_tag_u32(Tag::NewSubfileType).is_ok_and(|kind| kind == FULL_SIZE_MASK)
            && file.dimensions().is_ok_and(|found| found == size.into())
    })
}

/// The decoder refuses a mask, which is stored just as a grey image is, so a copy is relabelled as one.
fn read_mask(bytes: &[u8], image: usize) -> Result<Vec<f32>> {
    fn open_at(bytes: &[u8], image: usize) -> Result<TiffFile<'_>> {
        let mut file = open(bytes)?;
        file.seek_to_image(image).map_err(undecodable)?;
        Ok(file)
    }
    let mut file = open_at(bytes, image)?;
    let is_little = file.byte_order() == ByteOrder::LittleEndian;
    let short = |number: u16| if is_little { number.to_le_bytes() } else { number.to_be_bytes() };
    // BigTIFF's counts are wider.
    let (count_length, entry_length) = if bytes[2..4] == short(43) { (8, 20) } else { (2, 12) };
    let entries = file.ifd_pointer().map_or(0, |pointer| pointer.0 as usize) + count_length;
    let mut copy = bytes.to_vec();
    let mut entries = copy.get_mut(entries..).unwrap_or_default().chunks_exact_mut(entry_length);
    if let Some(entry) = entries.find(|entry| entry[..2] == short(Tag::PhotometricInterpretation.to_u16())) {
        entry[entry_length / 2 + 2..][..2].copy_from_slice(&short(1));
    }
    let mut file = open_at(&copy, image)?;
    match file.colortype().map_err(undecodable)? {
        ColorType::Gray(1 | 8) => read_band(&mut file, 0),
        other => Err(Error::invalid(format!("it is {other:?}, where one band of 1 or 8 bits is read"))),
    }
}
