//! A sketch as SVG: vector shapes over an embedded image of the backdrop.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec2;

use crate::error::Result;
use crate::sketch::{Colour, Shape, Sketch};

pub fn encode(sketch: &Sketch) -> Result<Vec<u8>> {
    let ([width, height], backdrop) = (sketch.size, BASE64_STANDARD.encode(super::png::encode(sketch, &[])?));
    let size = format!("width=\"{width}\" height=\"{height}\"");
    let shapes: String = sketch.shapes.iter().map(element).collect();
    let text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\" \
         fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <image {size} href=\"data:image/png;base64,{backdrop}\"/>\n{shapes}</svg>\n"
    );
    Ok(text.into_bytes())
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Lines { lines, width, colour } => {
            let data: String = lines.iter().map(|line| polyline(line)).collect();
            format!("<path {} stroke-width=\"{width:.2}\" d=\"{data}\"/>\n", paint("stroke", *colour))
        }
        Shape::Discs { discs, colour } => format!("<g {}>\n{}</g>\n", paint("fill", *colour), circles(discs)),
        Shape::Rings { discs, width, colour } => {
            format!("<g {} stroke-width=\"{width:.2}\">\n{}</g>\n", paint("stroke", *colour), circles(discs))
        }
    }
}

fn paint(property: &str, [red, green, blue, opacity]: Colour) -> String {
    let opacity = f64::from(opacity) / 255.0;
    format!("{property}=\"#{red:02x}{green:02x}{blue:02x}\" {property}-opacity=\"{opacity:.2}\"")
}

fn polyline(line: &[DVec2]) -> String {
    let commands = std::iter::once('M').chain(std::iter::repeat('L'));
    commands.zip(line).map(|(command, DVec2 { x, y })| format!("{command}{x:.2} {y:.2}")).collect()
}

fn circles(discs: &[(DVec2, f64)]) -> String {
    discs
        .iter()
        .map(|(DVec2 { x, y }, radius)| format!("<circle cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{radius:.2}\"/>\n"))
        .collect()
}
