//! Writes labels on a PNG's pixels.

use glam::DVec2;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use tiny_skia::{Color, Paint, Pixmap, PremultipliedColorU8, Rect, Transform};

use crate::values::sketch::{LABEL_INK, LABEL_PAPER, LETTER, label_size};

/// Draws text centred on a position. A letter outside the Latin alphabets becomes a question mark.
pub fn draw(pixmap: &mut Pixmap, centre: DVec2, text: &str) {
    let size = label_size(text);
    let corner = (centre - size / 2.0).round();
    if let Some(plate) = Rect::from_xywh(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32) {
        let [red, green, blue, opacity] = LABEL_PAPER;
        let mut paint = Paint::default();
        paint.set_color(Color::from_rgba8(red, green, blue, opacity));
        pixmap.fill_rect(plate, &paint, Transform::identity(), None);
    }
    let (width, height) = (i64::from(pixmap.width()), i64::from(pixmap.height()));
    let raster = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size20);
    for (index, glyph) in text.chars().filter_map(|letter| raster(letter).or_else(|| raster('?'))).enumerate()
    {
        let left = (corner.x + LETTER.x * (index as f64 + 0.5)) as i64;
        for (y, row) in (corner.y as i64..).zip(glyph.rows()).filter(|(y, _)| (0..height).contains(y)) {
            for (x, &cover) in (left..).zip(row).filter(|(x, _)| (0..width).contains(x)) {
                let pixel = &mut pixmap.pixels_mut()[(y * width + x) as usize];
                let mix = |behind: u8, ink: u8| {
                    ((u32::from(behind) * u32::from(255 - cover) + u32::from(ink) * u32::from(cover)) / 255)
                        as u8
                };
                let [red, green, blue] = [
                    mix(pixel.red(), LABEL_INK[0]),
                    mix(pixel.green(), LABEL_INK[1]),
                    mix(pixel.blue(), LABEL_INK[2]),
                ];
                *pixel = PremultipliedColorU8::from_rgba(red, green, blue, 255).unwrap_or(*pixel);
            }
        }
    }
}
