//! The options of a picture.

use crate::values::error::{Error, Result};
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::range::{ZERO_OR_MORE, check_ranges};

/// A stage of the bake to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The floors, from blue where they are low to yellow where they are high.
    Height,
    /// The walls and drops, with each island in its own colour.
    Borders,
    /// The distance to the nearest wall, from dark to bright, in bands.
    Distance,
    /// The medial axis, faint where pruning dropped it.
    Axis,
    /// The waypoints with their discs and links, and in red what the view's radius cannot pass.
    #[default]
    Corridors,
}

/// What to draw of a world.
#[derive(Clone, Debug)]
#[must_use]
pub struct View {
    pub(crate) stage: Stage,
    pub(crate) radius: f64,
    pub(crate) heights: [f64; 2],
    pub(crate) storey: Option<usize>,
    pub(crate) pixels: u32,
    pub(crate) active: Option<Point>,
    /// Of the paths whose storeys are shown.
    pub(crate) segments: Vec<[Point; 2]>,
}

impl Default for View {
    fn default() -> Self {
        Self {
            stage: Stage::default(),
            radius: 0.0,
            heights: [f64::NEG_INFINITY, f64::INFINITY],
            storey: None,
            pixels: 1400,
            active: None,
            segments: Vec::new(),
        }
    }
}

impl View {
    /// The corridors of every storey, for an agent of no size.
    pub fn new() -> Self {
        Self::default()
    }

    /// The stage to draw.
    pub fn stage(self, stage: Stage) -> Self {
        Self { stage, ..self }
    }

    /// Colours islands as an agent of this radius finds them, and greys the floor where it does not fit.
    pub fn radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Shows only floors between two heights, in world units.
    pub fn heights(self, low: f64, high: f64) -> Self {
        Self { heights: [low, high], ..self }
    }

    /// Shows only one floor of each column, counting from 0 for the lowest.
    pub fn storey(self, storey: usize) -> Self {
        Self { storey: Some(storey), ..self }
    }

    /// Where floors overlap, shows the one that the nearest part of a path is on, instead of the highest.
    ///
    /// Each call adds a path. It does not draw it: [`Sketch::add_path`](crate::Sketch::add_path) does.
    pub fn storeys_of(mut self, path: &Path) -> Self {
        self.segments.extend(path.points().windows(2).map(|ends| [ends[0], ends[1]]));
        self
    }

    /// The length of the picture's longer side: 16 to 16,384. The default is 1,400.
    pub fn pixels(self, pixels: u32) -> Self {
        Self { pixels, ..self }
    }

    /// In [`Areas`](crate::Areas), picks out the area that a point is in or nearest to, and its neighbours.
    pub fn active(self, point: impl Into<Point>) -> Self {
        Self { active: Some(point.into()), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_ranges(&[
            ("--pixels", Some(self.pixels.into()), 16.0..=16_384.0),
            ("--radius", Some(self.radius), ZERO_OR_MORE),
        ])?;
        if self.heights.is_sorted() {
            Ok(())
        } else {
            Err(Error::invalid("--heights needs two numbers, the lower first"))
        }
    }
}
