//! A sketch as SVG: vector shapes over an embedded image of the backdrop.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec2;

use crate::values::error::Result;
use crate::values::sketch::{Colour, Figure, LABEL_INK, LABEL_PAPER, Sketch, label_size};

pub fn encode(sketch: &Sketch) -> Result<String> {
    let ([width, height], backdrop) =
        (sketch.size, BASE64_STANDARD.encode(super::png::encode(sketch, &[], &[])?));
    let size = format!("width=\"{width}\" height=\"{height}\"");
    let shapes: String = sketch.shapes.iter().map(element).chain(sketch.labels.iter().map(label)).collect();
    let text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\" \
         fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <image {size} href=\"data:image/png;base64,{backdrop}\"/>\n{shapes}</svg>\n"
    );
    Ok(text)
}

fn element(shape: &Figure) -> String {
    match shape {
        Figure::Lines { lines, width, colour } => {
            let data: String = lines.iter().map(|line| polyline(line)).collect();
            format!("<path {} stroke-width=\"{width:.2}\" d=\"{data}\"/>\n", paint("stroke", *colour))
        }
        Figure::Polygon { rings, colour } => {
            let data: String = rings.iter().map(|ring| polyline(ring) + "Z").collect();
            format!("<path {} fill-rule=\"evenodd\" d=\"{data}\"/>\n", paint("fill", *colour))
        }
        Figure::Discs { discs, colour } => {
            format!("<g {}>\n{}</g>\n", paint("fill", *colour), circles(discs))
        }
        Figure::Rings { discs, width, colour } => {
            format!("<g {} stroke-width=\"{width:.2}\">\n{}</g>\n", paint("stroke", *colour), circles(discs))
        }
    }
}

/// Names come from users' files, so nothing in them may read as markup.
fn label((centre, text): &(DVec2, String)) -> String {
    let escape = |letter: char| match letter {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(letter)),
        _ if letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}') => "?".into(),
        _ => letter.to_string(),
    };
    let (size, escaped) = (label_size(text), text.chars().map(escape).collect::<String>());
    let ([x, y], [left, top], [width, height]) =
        (centre.to_array(), (centre - size / 2.0).to_array(), size.to_array());
    format!(
        "<rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width}\" height=\"{height}\" {}/>\n\
         <text x=\"{x:.1}\" y=\"{y:.1}\" dy=\"5\" text-anchor=\"middle\" font-family=\"monospace\" font-size=\"15\" {}>{escaped}</text>\n",
        paint("fill", LABEL_PAPER),
        paint("fill", LABEL_INK)
    )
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
