//! A world's obstacles by id, and the cuts that they make.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use rpds::RedBlackTreeMapSync;

use super::changes::{ChangeLog, unique_number};
use crate::base::geom::{bounds, boxes_meet, clip_to_box, orient};
use crate::mesh::carve::{Cut, HeightBand, Ring, WELD};
use crate::values::edit::{Change, Edit};
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;
use crate::values::obstacle::Obstacle;

/// Heights that differ by less than this, in cells, are equal. A map rounds its own to 1/256.
const SAME_HEIGHT: f64 = 0.01;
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
}

/// An obstacle, and its cut unless it is off the map.
type Entry = (Obstacle, Option<Arc<Cut>>);

#[derive(Clone, Default)]
pub struct Ledger {
    obstacles: RedBlackTreeMapSync<String, Entry>,
    pub log: ChangeLog,
}

/// The cuts to put back, and those to make.
pub type CutChanges = [Vec<Arc<Cut>>; 2];

impl Ledger {
    /// In order of id.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = (&str, &Obstacle)> {
        self.obstacles.iter().map(|(id, entry)| (id.as_str(), &entry.0))
    }

    pub fn cuts(&self) -> Vec<Arc<Cut>> {
        self.obstacles.values().filter_map(|entry| entry.1.clone()).collect()
    }

    /// Enters all of an edit or, with an error, none of it.
    pub fn apply(&mut self, edit: &Edit, setting: Setting) -> Result<(CutChanges, Change)> {
        let (mut obstacles, [mut removed, mut added]) = (self.obstacles.clone(), CutChanges::default());
        let first_new = unique_number();
        for (id, obstacle) in &edit.steps {
            let old = obstacles.get(id).cloned();
            match obstacle {
                Some(obstacle) if old.as_ref().is_some_and(|old| old.0 == *obstacle) => continue,
                Some(obstacle) => {
                    let cut = setting
                        .cut(obstacle)
                        .map_err(|fault| Error::invalid(format!("obstacle {id:?}: {fault}")))?;
                    added.extend(cut.clone());
                    obstacles.insert_mut(id.clone(), (obstacle.clone(), cut));
                }
                None if obstacles.remove_mut(id) => {}
                None => {
                    return Err(Error::unknown_name(
                        "obstacle",
                        id,
                        obstacles.keys().map(String::as_str).collect(),
                    ));
                }
            }
            match old.and_then(|old| old.1) {
                Some(cut) if cut.number > first_new => added.retain(|other| other.number != cut.number),
                cut => removed.extend(cut),
            }
        }
        self.obstacles = obstacles;
        let touched: Vec<[DVec3; 2]> =
            removed.iter().chain(&added).filter_map(|cut| setting.box_round(cut)).collect();
        Ok(([removed, added], self.record(setting.frame, &touched)))
    }

    /// Logs a change to some boxes on the grid.
    pub fn record(&mut self, frame: Frame, touched: &[[DVec3; 2]]) -> Change {
        self.log.record(touched);
        let corners =
            touched.iter().flat_map(|&[low, high]| [low, high, low.with_x(high.x), high.with_x(low.x)]);
        let round_all =
            || bounds(corners.map(|corner| frame.to_upright(corner))).map(|corner| frame.axes.point(corner));
        Change { bounds: (!touched.is_empty()).then(round_all) }
    }

    /// Places every obstacle again, after the floor's box or frame has changed.
    pub fn reset(&mut self, setting: Setting) {
        let place = |(id, (obstacle, _)): (&String, &Entry)| {
            (id.clone(), (obstacle.clone(), setting.cut(obstacle).ok().flatten()))
        };
        self.obstacles = self.obstacles.iter().map(place).collect();
    }
}

impl Setting {
    fn cut(&self, obstacle: &Obstacle) -> Result<Option<Arc<Cut>>, String> {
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
        let band = if frame.axes.is_flat() || top.is_infinite() {
            HeightBand::ALL
        } else {
            HeightBand {
                low: foot - self.headroom + SAME_HEIGHT,
                high: top - self.step - SAME_HEIGHT,
                top: top - SAME_HEIGHT,
            }
        };
        Ok(Some(Cut { number: unique_number(), ring: Ring::new(&corners), band, sheet: None }.into()))
    }

    /// The box round the floors that a cut may cover, if there are any.
    pub fn box_round(&self, Cut { ring, band, .. }: &Cut) -> Option<[DVec3; 2]> {
        let [low, high] = bounds(ring.sides.iter().map(|side| side.from));
        let (low, high) =
            (low.extend(band.low).max(self.extent[0]), high.extend(band.top).min(self.extent[1]));
        (low.cmple(high + 4.0 * WELD).all() && band.high >= self.extent[0].z).then_some([low, high])
    }
}
