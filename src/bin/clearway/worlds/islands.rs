//! Islands as `info` prints them for any world.

use clearway::Island;
use serde_json::{Value, json};

use crate::output::{Digits, Outcome, Output, list};

pub fn write(output: &mut Output, radius: f64, islands: &[Island], digits: Digits) -> Outcome {
    let islands = islands.iter().map(|&Island { area, widest, heights, .. }| {
        let [area, radius, low, high] =
            [area, widest.radius, heights[0], heights[1]].map(|value| digits.number(value));
        let heights =
            if widest.centre.len() == 3 { format!(", heights {low} to {high}") } else { String::new() };
        format!("area {area}{heights}, room for radius {radius} at {}", digits.text(widest.centre))
    });
    list(output, &format!("islands for radius {radius}"), islands)
}

pub fn to_json(islands: &[Island], digits: Digits) -> Value {
    let island = |&Island { area, widest, heights, .. }| {
        let heights = (widest.centre.len() == 3).then(|| heights.map(|height| digits.number(height)));
        json!({"area": digits.number(area), "position": digits.point(widest.centre), "radius": digits.number(widest.radius), "heights": heights})
    };
    islands.iter().map(island).collect()
}
