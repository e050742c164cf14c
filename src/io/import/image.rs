//! An image on its own, as a plan, a heightmap or a depth image.

use super::ImportOptions;
use super::elevation::{exr, tiff};
use super::raster::{Pixel, Raster};
use crate::values::error::Result;
use crate::values::scene::{Heightmap, Occupancy, Shape};

/// What an image shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageKind {
    /// A flat floor plan: white is free and black is blocked.
    Plan,
    /// Terrain: a larger value is higher.
    Heightmap,
    /// The view of a camera looking down: a larger value is farther, and the largest means no floor.
    Depth,
}

/// How far from black or white a shade may be and still count as it, as in a scan or a JPEG.
const SHADE_TOLERANCE: f64 = 0.1;
/// The share of a plan's pixels that may be grey, as its smoothed edges are.
const GREY_SHARE: f64 = 0.1;

pub(super) fn parse(bytes: &[u8], options: &ImportOptions, notes: &mut Vec<String>) -> Result<Shape> {
    let samples = match bytes {
        [b'I', b'I', ..] | [b'M', b'M', ..] => tiff::parse(bytes, notes)?,
        _ => bytes
            .starts_with(exr::MAGIC)
            .then(|| exr::parse(bytes, options.image == Some(ImageKind::Depth), notes))
            .transpose()?,
    };
    if let Some(samples) = samples {
        return samples.into_shape(options, notes);
    }
    let raster = Raster::decode(bytes, notes)?;
    let kind = choose_kind(&raster, options.image, notes);
    if raster.pixels().any(|pixel| !pixel.is_grey && !is_transparent(pixel)) {
        notes.push("The image has colours; the mean of red, green and blue is used.".into());
    }
    if raster.pixels().any(is_transparent) {
        match kind {
            ImageKind::Plan if options.unknown_is_free => {}
            ImageKind::Plan => {
                notes.push("Transparent pixels are blocked; --unknown-is-free frees them.".into())
            }
            _ => notes.push("Transparent pixels have no floor.".into()),
        }
    }
    match kind {
        ImageKind::Plan => plan(&raster, options.unknown_is_free),
        ImageKind::Heightmap => terrain(&raster, options, |shade| shade),
        ImageKind::Depth => {
            terrain(&raster, options, |shade| if shade == 1.0 { f64::NAN } else { 1.0 - shade })
        }
    }
}

fn choose_kind(raster: &Raster, chosen: Option<ImageKind>, notes: &mut Vec<String>) -> ImageKind {
    let (kind, note) = match chosen {
        None if is_black_and_white(raster) => (
            ImageKind::Plan,
            "The image is black and white, so it was read as a plan with white free; \
             use --image heightmap or --image depth if it shows heights.",
        ),
        None => (
            ImageKind::Heightmap,
            "The image is not black and white, so it was read as a heightmap with white highest; \
             use --image plan or --image depth if it is one of those.",
        ),
        Some(ImageKind::Plan) if !is_black_and_white(raster) => {
            (ImageKind::Plan, "The plan is not black and white; every pixel lighter than mid-grey is free.")
        }
        Some(kind) => return kind,
    };
    notes.push(note.into());
    kind
}

fn is_black_and_white(raster: &Raster) -> bool {
    let (mut all, mut white, mut grey) = (0_u32, 0_u32, 0_u32);
    for pixel in raster.pixels() {
        all += 1;
        if is_transparent(pixel) || pixel.shade >= 1.0 - SHADE_TOLERANCE {
            white += 1;
        } else if pixel.shade > SHADE_TOLERANCE {
            grey += 1;
        }
    }
    // Low terrain, or an island in a black sea, has little grey but even less white.
    white > grey && f64::from(grey) <= GREY_SHARE * f64::from(all)
}

fn is_transparent(pixel: Pixel) -> bool {
    pixel.opacity < 0.5
}

fn plan(raster: &Raster, unknown_is_free: bool) -> Result<Shape> {
    let is_free = |pixel| if is_transparent(pixel) { unknown_is_free } else { pixel.shade > 0.5 };
    Occupancy::new(raster.size, raster.pixels().map(is_free).collect(), None).map(Shape::Occupancy)
}

fn terrain(raster: &Raster, options: &ImportOptions, height_of: fn(f64) -> f64) -> Result<Shape> {
    let is_gap = |pixel: Pixel| options.no_data == Some((pixel.shade * f64::from(raster.white())).round());
    let height =
        |pixel| if is_transparent(pixel) || is_gap(pixel) { f32::NAN } else { height_of(pixel.shade) as f32 };
    Heightmap::new(raster.size, raster.pixels().map(height).collect(), true).map(Shape::Heightmap)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use image::{DynamicImage, GrayAlphaImage, ImageBuffer, ImageFormat, Luma};

    use super::*;

    fn png(picture: impl Into<DynamicImage>) -> Vec<u8> {
        let mut bytes = Vec::new();
        picture.into().write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png).unwrap();
        bytes
    }

    fn heights(bytes: &[u8], image: Option<ImageKind>) -> Vec<f32> {
        match parse(bytes, &ImportOptions { image, ..Default::default() }, &mut Vec::new()).unwrap() {
            Shape::Heightmap(map) if map.normalised => map.heights,
            other => panic!("{other:?}"),
        }
    }

    fn plan_and_notes(bytes: &[u8], options: &ImportOptions) -> (Vec<bool>, String) {
        let mut notes = Vec::new();
        match parse(bytes, options, &mut notes).unwrap() {
            Shape::Occupancy(map) => (map.free, notes.join(" ")),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_sixteen_bit_ramp_has_no_terraces() {
        let ramp = png(ImageBuffer::from_fn(300, 1, |x, _| Luma([10 * x as u16])));
        let even: Vec<_> = (0..300).map(|x| (f64::from(10 * x) / 65_535.0) as f32).collect();
        assert_eq!(heights(&ramp, None), even);
    }

    #[test]
    fn depth_falls_away_from_the_camera_and_ends_in_no_floor() {
        let depths = heights(b"P2 3 1 255 0 51 255", Some(ImageKind::Depth));
        assert_eq!(depths[..2], [1.0, 0.8]);
        assert!(depths[2].is_nan());
    }

    #[test]
    fn black_and_white_is_a_plan_unless_told_otherwise() {
        let picture = b"P2 2 2 255 0 255 250 255";
        let (free, notes) = plan_and_notes(picture, &ImportOptions::default());
        assert_eq!(free, [false, true, true, true]);
        assert!(notes.contains("--image heightmap"), "{notes}");
        assert_eq!(heights(picture, Some(ImageKind::Heightmap))[..2], [0.0, 1.0]);
    }

    #[test]
    fn an_island_in_a_black_sea_is_a_heightmap() {
        let island = png(ImageBuffer::from_fn(100, 1, |x, _| Luma([255_u32.saturating_sub(60 * x) as u8])));
        assert_eq!(heights(&island, None)[0], 1.0);
    }

    #[test]
    fn transparent_pixels_are_unknown() {
        let picture = png(GrayAlphaImage::from_vec(3, 1, vec![0, 255, 255, 255, 0, 0]).unwrap());
        let (free, notes) = plan_and_notes(&picture, &ImportOptions::default());
        assert_eq!(free, [false, true, false]);
        assert!(notes.contains("--unknown-is-free"), "{notes}");
        let options = ImportOptions { unknown_is_free: true, ..Default::default() };
        assert_eq!(plan_and_notes(&picture, &options).0, [false, true, true]);
        assert!(heights(&picture, Some(ImageKind::Heightmap))[2].is_nan());
    }
}
