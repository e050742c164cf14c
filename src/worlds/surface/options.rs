//! The options of a surface graph.

use std::sync::Arc;

use crate::values::error::Result;
use crate::values::frame::Up;
use crate::values::progress::Listener;
use crate::values::range::check_ranges;

/// No coordinate or distance is larger than this.
pub(super) const LARGEST: f64 = 1e12;

/// How to build a [`Surface`](crate::Surface). Distances are in world units.
#[derive(Clone, Debug)]
#[must_use]
pub struct SurfaceOptions {
    pub(super) spacing: Option<f64>,
    pub(super) range: Option<f64>,
    pub(super) neighbours: usize,
    pub(super) radius: f64,
    pub(super) two_sided: bool,
    pub(super) up: Up,
    pub(super) scale: f64,
    pub(super) listener: Listener,
}

impl Default for SurfaceOptions {
    fn default() -> Self {
        Self {
            spacing: None,
            range: None,
            neighbours: 48,
            radius: 0.0,
            two_sided: false,
            up: Up::Y,
            scale: 1.0,
            listener: Listener::default(),
        }
    }
}

impl SurfaceOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The side of the grid of points: more than 0. By default the mesh's area holds about 4,000 squares.
    pub fn spacing(self, distance: f64) -> Self {
        Self { spacing: Some(distance), ..self }
    }

    /// The longest shot: more than 0. The default is six spacings.
    pub fn range(self, distance: f64) -> Self {
        Self { range: Some(distance), ..self }
    }

    /// The most links that leave a point: 1 or more, and 48 by default.
    /// A point has more only where it is the sole way to more places than that.
    pub fn neighbours(self, neighbours: usize) -> Self {
        Self { neighbours, ..self }
    }

    /// The radius of the bot, which is a ball: 0 or more.
    pub fn radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Whether the bot sticks to both sides of each face, for a mesh whose winding cannot be trusted.
    /// By default it sticks to the side from which the corners run counter-clockwise.
    pub fn two_sided(self, two_sided: bool) -> Self {
        Self { two_sided, ..self }
    }

    /// The axis that points up, which tells floors from walls. The default is Y.
    pub fn up(self, up: Up) -> Self {
        Self { up, ..self }
    }

    /// Multiplies the mesh's coordinates before any other option applies: more than 0.
    pub fn scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Calls this with the name of each stage as it starts.
    pub fn on_stage(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { listener: Listener(Some(Arc::new(listener))), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        const SMALLEST: f64 = 1.0 / LARGEST;
        check_ranges(&[
            ("--spacing", self.spacing, SMALLEST..=LARGEST),
            ("--range", self.range, SMALLEST..=LARGEST),
            ("--neighbours", Some(self.neighbours as f64), 1.0..=LARGEST),
            ("--radius", Some(self.radius), 0.0..=LARGEST),
            ("--scale", Some(self.scale), SMALLEST..=LARGEST),
        ])
    }
}
