//! Lists of tile ids or grid values, such as `3-7,12` or `cave:3-7`.

use std::ops::RangeInclusive;

pub struct IdList {
    /// In lower case. Empty for global ids and grid values.
    tileset: String,
    ranges: Vec<RangeInclusive<u32>>,
}

impl IdList {
    /// Nothing, if the text is an ordinary name.
    pub fn parse(text: &str) -> Option<Self> {
        let (tileset, list) = text.rsplit_once(':').unwrap_or(("", text));
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let [first, last]: [u32; 2] = [first.trim().parse().ok()?, last.trim().parse().ok()?];
            Some(first.min(last)..=first.max(last))
        };
        Some(Self {
            tileset: tileset.to_lowercase(),
            ranges: list.split(',').map(range).collect::<Option<_>>()?,
        })
    }

    pub fn contains(&self, tileset: &str, id: u32) -> bool {
        self.ranges.iter().any(|range| range.contains(&id)) && self.tileset == tileset.to_lowercase()
    }
}
