//! Puts shapes on a world's grid.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::changes::unique_number;
use crate::base::geom::{bounds, boxes_meet, clip_to_box, orient};
use crate::mesh::carve::{Cut, HeightBand, Ring, WELD};
use crate::values::frame::Frame;
use crate::values::obstacle::Obstacle;

/// Heights that differ by less than this, in cells, are equal. A map rounds its own to 1/256.
pub const SAME_HEIGHT: f64 = 0.01;
/// A cylinder's sides stand outside it by at most this many cells, and this share of its radius.
const ROUNDNESS: [f64; 2] = [1.0 / 16.0, 1.0 / 450.0];

/// What a shape's place on the grid depends on. Distances are in cells.
#[derive(Clone, Copy)]
pub struct Setting {
    pub frame: Frame,
    /// The box round every floor.
    pub extent: [DVec3; 2],
    /// The agent's.
    pub step: f64,
    pub headroom: f64,
    /// How far beyond its radius an agent snaps by default.
    pub snap: f64,
}

impl Setting {
    /// The floors on which an agent would meet an obstacle, unless it is off the map.
    pub fn blocked_by(&self, obstacle: &Obstacle) -> Result<Option<Arc<Cut>>, String> {
        self.cut(obstacle, |foot, top| HeightBand {
            low: foot - self.headroom + SAME_HEIGHT,
            high: top - self.step - SAME_HEIGHT,
            top: top - SAME_HEIGHT,
        })
    }

    /// The floors inside a shape, unless it is off the map.
    pub fn inside(&self, shape: &Obstacle) -> Result<Option<Arc<Cut>>, String> {
        self.cut(shape, |foot, top| HeightBand::between([foot, top], SAME_HEIGHT))
    }

    fn cut(
        &self,
        obstacle: &Obstacle,
        band: impl Fn(f64, f64) -> HeightBand,
    ) -> Result<Option<Arc<Cut>>, String> {
        obstacle.check_simple().map_err(|fault| format!("its {fault}"))?;
        let frame = self.frame;
        let tolerance = |radius: f64| (ROUNDNESS[0] * frame.cell).min(ROUNDNESS[1] * radius);
        let (mut corners, foot) = obstacle.on_grid(frame, tolerance).map_err(|error| error.to_string())?;
        let [low, high] = [self.extent[0].truncate() - 1.0, self.extent[1].truncate() + 1.0];
        let round @ [least, most] = bounds(corners.iter().copied());
        if !boxes_meet(round, [low, high]) {
            return Ok(None);
        }
        let sides = || corners.iter().zip(corners.iter().cycle().skip(1));
        let area: f64 = sides().map(|(&from, &to)| orient(corners[0], from, to)).sum::<f64>().abs();
        if area < 4.0 * WELD * sides().map(|(from, &to)| from.distance(to)).sum::<f64>() {
            return Err(format!(
                "it is too thin for this world; it must be over {:.1e} across",
                8.0 * WELD * frame.cell
            ));
        }
        // Corners that are very far out would round the sides near the floor.
        if (least - low).min(high - most).min_element() < -1e4 {
            let lifted = corners.iter().map(|corner| corner.extend(0.0)).collect();
            corners = clip_to_box(lifted, low.extend(0.0), high.extend(0.0))
                .into_iter()
                .map(DVec3::truncate)
                .collect::<Vec<DVec2>>();
        }
        let top = foot + obstacle.height / frame.cell;
        let band = if frame.axes.is_flat() || top.is_infinite() { HeightBand::ALL } else { band(foot, top) };
        Ok(Some(
            Cut { number: unique_number(), ring: Ring::new(&corners).within([low, high]), band, sheet: None }
                .into(),
        ))
    }

    /// The box round the floors that a cut may cover, if there are any.
    pub fn box_round(&self, Cut { ring, band, .. }: &Cut) -> Option<[DVec3; 2]> {
        let [low, high] = bounds(ring.corners());
        let (low, high) =
            (low.extend(band.low).max(self.extent[0]), high.extend(band.top).min(self.extent[1]));
        (low.cmple(high + 4.0 * WELD).all() && band.high >= self.extent[0].z).then_some([low, high])
    }
}
