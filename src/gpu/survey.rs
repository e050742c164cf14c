//! Takes a volume through the shaders: again with more room if a buffer overflows, and band by band
//! if the device's limit allows no more.

use std::ops::Range;

use rayon::prelude::*;

use super::stages::{self, Plan};
use super::trip::{Delivery, Receipt, Trip};
use super::workspace::{Total, Workspace};
use crate::bake::Accept;
use crate::error::{Error, Result};
use crate::field::bands::{Band, join, with_margins};
use crate::field::outline::{Outline, Run, Step};
use crate::field::{MAX_HEIGHT, MAX_STOREYS, Volume, too_many_storeys};
use crate::groups::Groups;
use crate::progress::Stages;

/// The buffers that a bake reads back, each with its total and the bytes of one value.
const RESULTS: [(&str, Total, u64); 4] =
    [("sites", Total::Sites, 12), ("runs", Total::Runs, 12), ("levels", Total::Levels, 8), ("discs", Total::Discs, 12)];
/// The cells in a band, at most. Larger ones would save no time.
const BAND_CELLS: u32 = 1 << 22;

/// Gets trips to the device and back.
pub trait Courier {
    fn send(&self, trip: &Trip, stages: &mut Stages) -> Result<Receipt>;
    fn wait(&self, receipt: Receipt) -> Result<Delivery>;
}

pub struct Survey<'a> {
    pub workspace: &'a mut Workspace,
    pub volume: &'a Volume,
    pub courier: &'a dyn Courier,
    pub stages: &'a mut Stages,
}

/// Ends a bake's plan with a read-back of a little more than the last one needed.
pub fn read_ahead(plan: Plan) -> Trip {
    let expected = plan.workspace.expected.map(|count| u64::from(count + count / 8));
    plan.finish(&RESULTS.map(|(name, total, size)| (name, expected[total as usize] * size)))
}

impl Survey<'_> {
    /// The volume's outline. `recorded` is for a bake of all of it that is already on its way.
    pub fn run(&mut self, recorded: Option<Receipt>, accept: Accept) -> Result<Outline> {
        let Some(delivery) = self.bake(&(0..self.volume.size[1]), recorded)? else { return self.in_bands() };
        let (mut outline, discs) = self.collect(delivery)?;
        if !accept(&outline, &discs, self.stages) {
            outline.fans = self.fans(&outline)?;
        }
        Ok(outline)
    }

    fn in_bands(&mut self) -> Result<Outline> {
        let [columns, rows] = self.volume.size;
        let (mut bands, mut start, mut height) = (Vec::new(), 0, (BAND_CELLS / columns).min(rows / 2));
        while start < rows && height > 0 {
            let own = start..rows.min(start + height);
            let Some(delivery) = self.bake(&with_margins(&own, self.volume), None)? else {
                height /= 2;
                continue;
            };
            let (outline, _) = self.collect(delivery)?;
            start = own.end;
            bands.push(Band::new(Outline { fans: self.fans(&outline)?, ..outline }, own));
        }
        if start < rows {
            return Err(Error::Gpu(format!(
                "row {start} of the scene does not fit this device's buffers of {} KiB; use a larger --cell or --backend cpu",
                self.workspace.limit >> 10
            )));
        }
        self.stages.time("bands", || join(&bands))
    }

    /// Leaves the results for some rows on the device, unless they do not fit it.
    fn bake(&mut self, rows: &Range<u32>, mut recorded: Option<Receipt>) -> Result<Option<Delivery>> {
        loop {
            let delivery = if let Some(receipt) = recorded.take() {
                self.stages.time("shaders", || self.courier.wait(receipt))?
            } else {
                let trip = self.stages.time("upload", || {
                    let mut plan = Plan::new(self.workspace);
                    plan.start(self.volume, rows);
                    stages::bake(&mut plan, self.volume, rows).map(|()| read_ahead(plan))
                });
                let Some(trip) = trip else { return Ok(None) };
                self.make(&trip)?
            };
            if delivery.totals.storeys as usize > MAX_STOREYS {
                return Err(too_many_storeys());
            }
            if delivery.totals.overflowed == 0 {
                return Ok(Some(delivery));
            }
            if !self.workspace.grow(&delivery.totals)? {
                return Ok(None);
            }
        }
    }

    fn make(&mut self, trip: &Trip) -> Result<Delivery> {
        let receipt = self.courier.send(trip, self.stages)?;
        self.stages.time("read-back", || self.courier.wait(receipt))
    }

    fn fetch(&mut self, reads: &[(&'static str, u64)]) -> Result<Delivery> {
        let trip = Plan::new(self.workspace).finish(reads);
        self.make(&trip)
    }

    /// The outline without its fans, and the discs.
    fn collect(&mut self, mut delivery: Delivery) -> Result<(Outline, Vec<[u32; 3]>)> {
        let counts = delivery.totals.counts;
        self.workspace.expected = counts;
        let needed = RESULTS.map(|(name, total, size)| (name, u64::from(counts[total as usize]) * size));
        if needed.iter().any(|&(name, size)| delivery.size(name) < size) {
            drop(delivery);
            delivery = self.fetch(&needed)?;
        }
        self.stages.time("read-back", || {
            let runs = delivery.values("runs", counts[Total::Runs as usize])?;
            let steps = steps(delivery.values("levels", counts[Total::Levels as usize])?, &runs);
            let sites = delivery.values("sites", counts[Total::Sites as usize])?;
            let discs = delivery.values("discs", counts[Total::Discs as usize])?;
            Ok((Outline { sites, fans: Vec::new(), runs, steps }, discs))
        })
    }

    fn fans(&mut self, outline: &Outline) -> Result<Vec<[u32; 4]>> {
        let count = outline.sites.len() as u32;
        self.fetch(&[("fans", u64::from(count) * 16)])?.values("fans", count)
    }
}

/// Unpacks `Level` in `outline.wgsl`. They come by row and column, so only stacked runs need sorting.
fn steps(mut levels: Vec<[u32; 2]>, runs: &[Run]) -> Groups<Step> {
    let run_of = |&[low, high]: &[u32; 2]| (low >> 15) | ((high / MAX_HEIGHT) << 17);
    let row_of = |level: &[u32; 2]| runs.get(run_of(level) as usize).map(|run| run.start[1]);
    levels.par_chunk_by_mut(|a, b| row_of(a) == row_of(b)).for_each(|row| row.sort_by_key(run_of));
    let starts = (0..=runs.len() as u32).into_par_iter().map(|run| levels.partition_point(|level| run_of(level) < run) as u32);
    let step = |&[low, high]: &[u32; 2]| Step { x: (low % (1 << 15)) as u16, height: high % MAX_HEIGHT };
    Groups::from_parts(starts.collect(), levels.par_iter().map(step).collect())
}
