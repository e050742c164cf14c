//! Where a world has changed lately.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use glam::DVec3;

use crate::base::geom::segment_meets_box;
use crate::base::paged::Paged;
use crate::values::frame::Frame;
use crate::values::path::Path;

/// How many boxes are remembered. A path that is older than them all counts as changed.
const REMEMBERED: usize = 1 << 14;

/// A number that no other call in this process gets. Later ones are greater, and all are above any index.
pub fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1 << 32);
    NEXT.fetch_add(1, Relaxed)
}

#[derive(Clone)]
pub struct ChangeLog {
    stamp: u64,
    /// A ring of boxes on the grid, each with the stamp from before its change.
    boxes: Arc<Paged<(u64, [DVec3; 2]), 128>>,
    written: usize,
}

impl Default for ChangeLog {
    fn default() -> Self {
        Self { stamp: unique_number(), boxes: Arc::default(), written: 0 }
    }
}

impl ChangeLog {
    /// It differs for each state of each world.
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    pub fn record(&mut self, touched: &[[DVec3; 2]]) {
        if touched.is_empty() {
            return;
        }
        let boxes = Arc::make_mut(&mut self.boxes);
        for &bounds in touched {
            boxes.grow(REMEMBERED.min(self.written + 1), Default::default());
            boxes[self.written % REMEMBERED] = (self.stamp, bounds);
            self.written += 1;
        }
        self.stamp = unique_number();
    }

    /// The boxes touched since a stamp. Nothing if the stamp is another world's, or too old.
    pub fn since(&self, stamp: u64) -> Option<impl Iterator<Item = [DVec3; 2]> + Clone + '_> {
        let (oldest, entry) =
            (self.written - self.boxes.len(), |index: usize| self.boxes[index % REMEMBERED]);
        let first = (oldest..self.written).rev().take_while(|&index| entry(index).0 >= stamp).last();
        // The oldest change may have lost some of its boxes.
        let is_known = first
            .map_or(stamp == self.stamp, |first| entry(first).0 == stamp && (first > oldest || oldest == 0));
        is_known.then(|| (first.unwrap_or(self.written)..self.written).map(move |index| entry(index).1))
    }

    /// Whether a change since a path was found came within its agent's reach of it. `step` is in cells.
    pub fn concerns(&self, path: &Path, frame: Frame, step: f64) -> bool {
        /// A path that bends round a shape touches it but for rounding.
        const SLACK: f64 = 0.01;
        let Some(touched) = self.since(path.origin.stamp) else { return true };
        if self.stamp == path.origin.stamp {
            return false;
        }
        let Ok(points) =
            path.points().iter().map(|&point| frame.to_grid(point)).collect::<Result<Vec<_>, _>>()
        else {
            return true;
        };
        let margin = frame.to_cells(path.origin.reach) * (1.0 + SLACK) + SLACK;
        // A path of corners alone says little of the heights between them.
        let rise = if path.origin.follows_ground { step } else { f64::INFINITY };
        touched.into_iter().any(|[low, high]| {
            let near = [low.truncate() - margin, high.truncate() + margin];
            points.windows(2).any(|leg| {
                segment_meets_box([leg[0].truncate(), leg[1].truncate()], near)
                    && leg[0].z.max(leg[1].z) + rise >= low.z
                    && leg[0].z.min(leg[1].z) - rise <= high.z
            })
        })
    }
}
