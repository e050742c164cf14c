//! A sketch as a PNG image.

use glam::DVec2;
use tiny_skia::{FillRule, IntSize, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

use crate::values::error::{Error, Result};
use crate::values::sketch::{Figure, Sketch};

/// The sketch's backdrop with some shapes and labels on it.
pub fn encode(sketch: &Sketch, shapes: &[Figure], labels: &[(DVec2, String)]) -> Result<Vec<u8>> {
    let pixmap = IntSize::from_wh(sketch.size[0], sketch.size[1])
        .and_then(|size| Pixmap::from_vec(sketch.backdrop.concat(), size));
    let mut pixmap = pixmap.ok_or_else(|| Error::invalid("the picture is too large"))?;
    for shape in shapes {
        let (Figure::Lines { colour, .. }
        | Figure::Discs { colour, .. }
        | Figure::Rings { colour, .. }
        | Figure::Polygon { colour, .. }) = shape;
        let mut paint = Paint::default();
        paint.set_color_rgba8(colour[0], colour[1], colour[2], colour[3]);
        let (paths, width): (Vec<_>, _) = match shape {
            Figure::Lines { lines, width, .. } => {
                (lines.chunks(1).filter_map(polylines).collect(), Some(*width))
            }
            Figure::Polygon { rings, .. } => (polylines(rings).into_iter().collect(), None),
            Figure::Discs { discs, .. } => (discs.iter().filter_map(circle).collect(), None),
            Figure::Rings { discs, width, .. } => (discs.iter().filter_map(circle).collect(), Some(*width)),
        };
        let pen = width.map(|width| Stroke {
            width: width as f32,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        });
        for path in &paths {
            match &pen {
                Some(pen) => pixmap.stroke_path(path, &paint, pen, Transform::identity(), None),
                None => pixmap.fill_path(path, &paint, FillRule::EvenOdd, Transform::identity(), None),
            }
        }
    }
    labels.iter().for_each(|(centre, text)| super::text::draw(&mut pixmap, *centre, text));
    pixmap.encode_png().map_err(|error| Error::invalid(format!("cannot encode the picture: {error}")))
}

fn polylines(lines: &[Vec<DVec2>]) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    for (first, rest) in lines.iter().filter_map(|line| line.split_first()) {
        builder.move_to(first.x as f32, first.y as f32);
        rest.iter().for_each(|point| builder.line_to(point.x as f32, point.y as f32));
    }
    builder.finish()
}

fn circle(&(centre, radius): &(DVec2, f64)) -> Option<tiny_skia::Path> {
    PathBuilder::from_circle(centre.x as f32, centre.y as f32, radius as f32)
}
