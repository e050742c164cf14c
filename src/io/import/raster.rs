//! Decoding an image file into shades of grey, at its full bit depth.

use std::io::Cursor;

use image::codecs::pnm::{PnmDecoder, SampleEncoding};
use image::metadata::Orientation;
use image::{ColorType, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::text;
use crate::values::error::{Error, Result};
use crate::values::scene::check_size;

/// The most pixels in an image. A few bytes of header could otherwise claim gigabytes.
const MAX_PIXELS: u64 = 1 << 29;

pub(super) struct Raster {
    pub size: [u32; 2],
    colour: ColorType,
    /// Samples of one or two native-endian bytes, top row first.
    bytes: Vec<u8>,
    /// The sample that means white in the file, where that is not the type's largest.
    maxval: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Pixel {
    /// The mean of the colour channels, from 0 (black) to 1 (white).
    pub shade: f64,
    /// Their Rec. 601 luma, on the same scale.
    pub luma: f64,
    /// From 0 (transparent) to 1 (opaque).
    pub opacity: f64,
    pub is_grey: bool,
}

impl Raster {
    /// The contents decide the format: map tools often save under the wrong extension.
    pub fn decode(bytes: &[u8], notes: &mut Vec<String>) -> Result<Self> {
        match image::guess_format(bytes) {
            Ok(ImageFormat::Pnm) if !is_plain_pnm(bytes) => Self::decode_pnm(bytes),
            Ok(ImageFormat::Jpeg) if !has_jpeg_end(bytes) => {
                Err(Error::invalid("the JPEG image is cut short"))
            }
            Ok(format @ (ImageFormat::Png | ImageFormat::Bmp | ImageFormat::Jpeg | ImageFormat::Tiff)) => {
                let reader = ImageReader::with_format(Cursor::new(bytes), format);
                let mut decoder = reader.into_decoder().map_err(undecodable)?;
                if decoder.orientation().is_ok_and(|turn| turn != Orientation::NoTransforms) {
                    notes.push("The image's Exif rotation is ignored: pixels are read as stored.".into());
                }
                Self::read(decoder, None)
            }
            // The plain PNM forms are text, which an editor may have given a byte-order mark.
            _ => match text::decode(bytes) {
                Ok(text) if is_plain_pnm(text.trim_start().as_bytes()) => Self::decode_plain_pnm(&text),
                Err(cause) if is_plain_pnm(bytes) => Err(cause),
                _ => Err(Error::invalid("this is not a PNG, PGM, PBM, PPM, BMP, JPEG, TIFF or EXR image")),
            },
        }
    }

    /// The decoder takes no comments among the samples, and does not mind too many or too large ones.
    fn decode_plain_pnm(text: &str) -> Result<Self> {
        let text =
            text::lines(text).map(|(_, line)| text::without_comment(line)).collect::<Vec<_>>().join("\n")
                + "\n";
        let raster = Self::decode_pnm(text.as_bytes())?;
        let is_bits = text.starts_with("P1");
        let (samples, [columns, rows]) =
            (|| text.split_whitespace().skip(4 - usize::from(is_bits)), raster.size);
        // Bits need no spaces between them.
        let count: usize = samples().map(|word| if is_bits { word.len() } else { 1 }).sum();
        if count != columns as usize * rows as usize * usize::from(raster.colour.channel_count()) {
            return Err(Error::invalid(format!(
                "the image has more samples than the {columns}×{rows} of its header"
            )));
        }
        match samples()
            .find(|sample| !is_bits && sample.parse().is_ok_and(|value: u32| value > raster.white()))
        {
            Some(sample) => Err(Error::invalid(format!(
                "a sample of {sample} is above the header's maxval of {}",
                raster.white()
            ))),
            None => Ok(raster),
        }
    }

    fn decode_pnm(bytes: &[u8]) -> Result<Self> {
        let (raster, header) = PnmDecoder::new(bytes).map_err(undecodable)?.into_inner();
        let header_end = bytes.len() - raster.len();
        let (head, raster) = bytes.split_at(header_end);
        // One byte ends a binary header, so the LF of a CRLF would shift the image by a sample.
        let is_binary = header.subtype().sample_encoding() == SampleEncoding::Binary;
        let is_crlf =
            is_binary && head.ends_with(b"\r") && raster.starts_with(b"\n") && head.contains(&b'\n');
        let reader = std::io::Read::chain(head, &raster[usize::from(is_crlf)..]);
        Self::read(PnmDecoder::new(reader).map_err(undecodable)?, Some(header.maximal_sample()))
    }

    fn read(decoder: impl ImageDecoder, maxval: Option<u32>) -> Result<Self> {
        let (columns, rows) = decoder.dimensions();
        check_pixels([columns, rows])?;
        let colour = decoder.color_type();
        if colour.bytes_per_pixel() > 2 * colour.channel_count() {
            return Err(Error::invalid(
                "the image has several channels of floats; save the heights alone, or as EXR",
            ));
        }
        let zeroed = usize::try_from(decoder.total_bytes())
            .ok()
            .and_then(|length| bytemuck::try_zeroed_vec(length).ok());
        let mut bytes = zeroed
            .ok_or_else(|| Error::invalid(format!("an image of {columns}×{rows} does not fit in memory")))?;
        decoder.read_image(&mut bytes).map_err(undecodable)?;
        Ok(Self { size: [columns, rows], colour, bytes, maxval })
    }

    fn type_max(&self) -> u32 {
        if self.colour.bytes_per_pixel() > self.colour.channel_count() { 65_535 } else { 255 }
    }

    /// The stored value of white.
    pub fn white(&self) -> u32 {
        self.maxval.unwrap_or(self.type_max())
    }

    /// Row by row from the top.
    pub fn pixels(&self) -> impl Iterator<Item = Pixel> {
        let (type_max, white) = (self.type_max(), self.white());
        let is_wide = type_max > 255;
        self.bytes.chunks_exact(self.colour.bytes_per_pixel().into()).map(move |pixel| {
            let sample = |channel: u8| {
                let at = usize::from(channel);
                let stretched = if is_wide {
                    u16::from_ne_bytes([pixel[2 * at], pixel[2 * at + 1]])
                } else {
                    pixel[at].into()
                };
                // The decoder stretches samples to the type's range, which makes even steps uneven.
                if white == type_max {
                    stretched.into()
                } else {
                    (u32::from(stretched) * white + type_max / 2) / type_max
                }
            };
            let [red, green, blue] =
                if self.colour.has_color() { [0, 1, 2].map(sample) } else { [sample(0); 3] };
            let alpha = if self.colour.has_alpha() { sample(self.colour.channel_count() - 1) } else { white };
            Pixel {
                shade: f64::from(red + green + blue) / f64::from(3 * white),
                luma: f64::from(299 * red + 587 * green + 114 * blue) / f64::from(1000 * white),
                opacity: f64::from(alpha) / f64::from(white),
                is_grey: red == green && green == blue,
            }
        })
    }
}

/// Readers call this on a header, before they take the memory.
pub(super) fn check_pixels([columns, rows]: [u32; 2]) -> Result<()> {
    check_size([columns, rows])?;
    if u64::from(columns) * u64::from(rows) > MAX_PIXELS {
        return Err(Error::invalid(format!(
            "the image is {columns}×{rows}; the limit is {MAX_PIXELS} pixels, so crop or shrink it"
        )));
    }
    Ok(())
}

fn is_plain_pnm(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'1'..=b'3', ..])
}

/// Whether an end marker follows the last scan. The decoder would fill a missing part with grey.
fn has_jpeg_end(bytes: &[u8]) -> bool {
    const START_OF_SCAN: [u8; 2] = [0xFF, 0xDA];
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    let last = |marker: [u8; 2]| bytes.windows(2).rposition(|pair| pair == marker);
    last(END_OF_IMAGE) > last(START_OF_SCAN)
}

fn undecodable(error: ImageError) -> Error {
    Error::invalid(match error {
        ImageError::Unsupported(cause) => format!("this kind of image is not read: {cause}"),
        ImageError::Limits(cause) => format!("the image is too large to decode: {cause}"),
        cause => format!("the image is damaged or cut short: {cause}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shades(bytes: &[u8]) -> Result<Vec<f64>> {
        Ok(Raster::decode(bytes, &mut Vec::new())?.pixels().map(|pixel| pixel.shade).collect())
    }

    #[test]
    fn every_form_of_pgm_is_scaled_by_its_maxval() {
        for bytes in [
            &b"P2\n# made by a script\n3 1\n100\n0 33 100\n"[..],
            b"\xEF\xBB\xBFP2\r\n3 1\r\n100\r\n0 33 100",
            b"\nP2 3 1 100 # white\n0 # first\n33 100",
            b"P5 3 1 100\n\x00\x21\x64",
            b"P5\r\n3 1\r\n100\r\n\x00\x21\x64",
            b"P5 3 1 1000\n\x00\x00\x01\x4A\x03\xE8",
        ] {
            assert_eq!(shades(bytes).unwrap(), [0.0, 0.33, 1.0], "{bytes:?}");
        }
    }

    #[test]
    fn plain_samples_must_agree_with_their_header() {
        assert!(shades(b"P2 2 2 9 1 2 3 4 5 6").unwrap_err().to_string().contains("more samples"));
        assert!(shades(b"P1 2 1 101").is_err() && shades(b"P1 3 1 101").is_ok());
        assert!(shades(b"P2 2 1 9 1 10").unwrap_err().to_string().contains("maxval of 9"));
    }

    #[test]
    fn a_set_bit_is_black() {
        assert_eq!(shades(b"P1 2 1\n1 0").unwrap(), [0.0, 1.0]);
        assert_eq!(shades(b"P4 2 1\n\x80").unwrap(), [0.0, 1.0]);
    }

    #[test]
    fn an_image_cut_short_is_refused_or_whole() {
        let picture = image::GrayImage::from_fn(24, 24, |x, y| [(x * y) as u8].into());
        for format in
            [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Jpeg, ImageFormat::Pnm, ImageFormat::Tiff]
        {
            let mut bytes = Vec::new();
            picture.write_to(&mut Cursor::new(&mut bytes), format).unwrap();
            let whole = shades(&bytes).unwrap();
            for length in 0..bytes.len() {
                assert!(
                    shades(&bytes[..length]).ok().is_none_or(|cut| cut == whole),
                    "{format:?} at {length}"
                );
            }
        }
    }

    #[test]
    fn absurd_sizes_are_refused_from_the_header() {
        assert!(shades(b"P5 40000 1 255\n").unwrap_err().to_string().contains("each side"));
        assert!(shades(b"P5 32000 32000 255\n").unwrap_err().to_string().contains("the limit"));
    }
}
