//! Gathers an editor's shapes into a level, joining boxes that share a side.

use glam::DVec2;

use crate::base::geom::bounds;
use crate::values::error::{Error, Result};
use crate::worlds::platformer::level::{Level, MAX_SEGMENTS, Material, is_in_range};

/// The most cells that are read from one file's layers.
pub const MAX_CELLS: usize = 1 << 26;

#[derive(Clone)]
pub struct EditorShape {
    pub points: Vec<DVec2>,
    pub is_closed: bool,
}

impl EditorShape {
    pub fn rectangle(low: DVec2, high: DVec2) -> Self {
        Self { points: vec![low, low.with_x(high.x), high, low.with_y(high.y)], is_closed: true }
    }

    pub fn moved(&self, to: impl Fn(DVec2) -> DVec2) -> Self {
        Self { points: self.points.iter().copied().map(to).collect(), ..*self }
    }

    fn as_box(&self) -> Option<[DVec2; 2]> {
        let [low, high] = bounds(self.points.iter().copied());
        let has_corners =
            || Self::rectangle(low, high).points.iter().all(|corner| self.points.contains(corner));
        (self.is_closed && self.points.len() == 4 && has_corners()).then_some([low, high])
    }
}

/// A Tiled map or an LDtk project, in pixels.
pub struct EditorMap {
    pub level: Level,
    /// The boxes that the map or its levels cover, with y down.
    pub extents: Vec<[DVec2; 2]>,
    /// The sides of its grids' cells.
    pub tile_sides: Vec<u32>,
}

type Block = (Material, [DVec2; 2]);

pub struct Shapes {
    level: Level,
    blocks: Vec<Block>,
    segments: usize,
}

impl Shapes {
    pub fn new() -> Self {
        Self { level: Level::with_y_down(), blocks: Vec::new(), segments: 0 }
    }

    pub fn add(&mut self, material: Material, shape: &EditorShape) -> Result<()> {
        if let Some(point) = shape.points.iter().find(|&&point| !is_in_range(point)) {
            return Err(Error::invalid(format!(
                "a shape reaches {:?},{:?}, which is too far out",
                point.x, point.y
            )));
        }
        if let Some(corners) = shape.as_box() {
            if self.blocks.last_mut().is_some_and(|last| join(last, (material, corners), 0)) {
                return Ok(());
            }
            self.blocks.push((material, corners));
        } else if shape.is_closed && shape.points.len() > 2 {
            self.level.add_polygon(material, &shape.points.iter().map(DVec2::to_array).collect::<Vec<_>>());
        } else {
            for pair in shape.points.windows(2) {
                self.level.add_segment(material, [pair[0].to_array(), pair[1].to_array()]);
            }
        }
        self.segments += shape.points.len();
        if self.segments > MAX_SEGMENTS {
            return Err(Error::invalid(format!(
                "the level has more than the limit of {MAX_SEGMENTS} segments"
            )));
        }
        Ok(())
    }

    pub fn finish(mut self, notes: Vec<String>) -> Level {
        for axis in 0..2 {
            let key =
                |(material, [low, high]): &Block| (*material, [low[1 - axis], high[1 - axis], low[axis]]);
            self.blocks.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
            self.blocks.dedup_by(|next, last| join(last, *next, axis));
        }
        for (material, [low, high]) in self.blocks {
            let corners: Vec<_> =
                EditorShape::rectangle(low, high).points.iter().map(DVec2::to_array).collect();
            self.level.add_polygon(material, &corners);
        }
        self.level.notes = notes;
        self.level
    }
}

/// Extends a block along an axis by another, if together they make a box that acts the same.
fn join(
    (material, [low, high]): &mut Block,
    (next_material, [next_low, next_high]): Block,
    axis: usize,
) -> bool {
    // Ladders side by side stay two ladders, and stacked platforms two platforms.
    let joins = *material == next_material
        && *material != [Material::Ladder, Material::OneWay][axis]
        && [low[1 - axis], high[1 - axis]] == [next_low[1 - axis], next_high[1 - axis]]
        && (low[axis]..=high[axis]).contains(&next_low[axis]);
    if joins {
        high[axis] = high[axis].max(next_high[axis]);
    }
    joins
}
