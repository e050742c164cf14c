//! Runs the shaders on a volume. It retries with larger buffers if one overflows, and goes band by band
//! if the device's limit allows no more.

use std::ops::Range;

use rayon::prelude::*;

use super::stages::{self, Plan};
use super::submission::{PendingReadBack, ReadBack, Submission};
use super::workspace::{Total, Workspace};
use crate::base::groups::Groups;
use crate::grid::bands::{Band, join, with_margins};
use crate::grid::driver::MendDiscs;
use crate::grid::outline::{HeightStep, Outline, Run};
use crate::grid::{MAX_HEIGHT, MAX_STOREYS, Volume, too_many_storeys};
use crate::values::error::{Error, Result};
use crate::values::progress::Stages;

/// The buffers that a bake reads back, each with its total and the bytes of one value.
const RESULTS: [(&str, Total, u64); 4] = [
    ("sites", Total::Sites, 12),
    ("runs", Total::Runs, 12),
    ("levels", Total::Levels, 8),
    ("discs", Total::Discs, 12),
];
/// The cells in a band, at most. Larger ones would save no time.
const BAND_CELLS: u32 = 1 << 22;

/// Gets submissions to the device and back.
pub trait Submitter {
    fn send(&self, submission: &Submission, stages: &mut Stages) -> Result<PendingReadBack>;
    fn wait(&self, pending: PendingReadBack) -> Result<ReadBack>;
}

pub struct ShaderBake<'a> {
    pub workspace: &'a mut Workspace,
    pub volume: &'a Volume,
    pub submitter: &'a dyn Submitter,
    pub stages: &'a mut Stages,
}

/// Ends a bake's plan with a read-back of a little more than the last one needed.
pub fn read_ahead(plan: Plan) -> Submission {
    let expected = plan.workspace.expected.map(|count| u64::from(count + count / 8));
    plan.finish(&RESULTS.map(|(name, total, size)| (name, expected[total as usize] * size)))
}

impl ShaderBake<'_> {
    /// The volume's outline. `recorded` is for a bake of all of it that is already on its way.
    pub fn run(&mut self, recorded: Option<PendingReadBack>, mend: MendDiscs) -> Result<Outline> {
        let Some(read_back) = self.bake(&(0..self.volume.size[1]), recorded)? else { return self.in_bands() };
        let (mut outline, discs) = self.collect(read_back)?;
        if !mend(&outline, &discs, self.stages) {
            outline.fans = self.fans(&outline)?;
        }
        Ok(outline)
    }

    fn in_bands(&mut self) -> Result<Outline> {
        let [columns, rows] = self.volume.size;
        let (mut bands, mut start, mut height) = (Vec::new(), 0, (BAND_CELLS / columns).min(rows / 2));
        while start < rows && height > 0 {
            let own = start..rows.min(start + height);
            let Some(read_back) = self.bake(&with_margins(&own, self.volume), None)? else {
                height /= 2;
                continue;
            };
            let (outline, _) = self.collect(read_back)?;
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
    fn bake(&mut self, rows: &Range<u32>, mut recorded: Option<PendingReadBack>) -> Result<Option<ReadBack>> {
        loop {
            let read_back = if let Some(pending) = recorded.take() {
                self.stages.time("shaders", || self.submitter.wait(pending))?
            } else {
                let submission = self.stages.time("upload", || {
                    let mut plan = Plan::new(self.workspace);
                    plan.start(self.volume, rows);
                    stages::bake(&mut plan, self.volume, rows).map(|()| read_ahead(plan))
                });
                let Some(submission) = submission else { return Ok(None) };
                self.make(&submission)?
            };
            if read_back.totals.storeys as usize > MAX_STOREYS {
                return Err(too_many_storeys());
            }
            if read_back.totals.overflowed == 0 {
                return Ok(Some(read_back));
            }
            if !self.workspace.grow(&read_back.totals)? {
                return Ok(None);
            }
        }
    }

    fn make(&mut self, submission: &Submission) -> Result<ReadBack> {
        let pending = self.submitter.send(submission, self.stages)?;
        self.stages.time("read-back", || self.submitter.wait(pending))
    }

    fn fetch(&mut self, reads: &[(&'static str, u64)]) -> Result<ReadBack> {
        let submission = Plan::new(self.workspace).finish(reads);
        self.make(&submission)
    }

    /// The outline without its fans, and the discs.
    fn collect(&mut self, mut read_back: ReadBack) -> Result<(Outline, Vec<[u32; 3]>)> {
        let counts = read_back.totals.counts;
        self.workspace.expected = counts;
        let needed = RESULTS.map(|(name, total, size)| (name, u64::from(counts[total as usize]) * size));
        if needed.iter().any(|&(name, size)| read_back.size(name) < size) {
            drop(read_back);
            read_back = self.fetch(&needed)?;
        }
        self.stages.time("read-back", || {
            let runs = read_back.values("runs", counts[Total::Runs as usize])?;
            let steps = steps(read_back.values("levels", counts[Total::Levels as usize])?, &runs);
            let sites = read_back.values("sites", counts[Total::Sites as usize])?;
            let discs = read_back.values("discs", counts[Total::Discs as usize])?;
            Ok((Outline { sites, fans: Vec::new(), runs, steps }, discs))
        })
    }

    fn fans(&mut self, outline: &Outline) -> Result<Vec<[u32; 4]>> {
        let count = outline.sites.len() as u32;
        self.fetch(&[("fans", u64::from(count) * 16)])?.values("fans", count)
    }
}

/// Unpacks `Level` in `outline.wgsl`. They come by row and column, so only stacked runs need sorting.
fn steps(mut levels: Vec<[u32; 2]>, runs: &[Run]) -> Groups<HeightStep> {
    let run_of = |&[low, high]: &[u32; 2]| (low >> 15) | ((high / MAX_HEIGHT) << 17);
    let row_of = |level: &[u32; 2]| runs.get(run_of(level) as usize).map(|run| run.start[1]);
    levels.par_chunk_by_mut(|a, b| row_of(a) == row_of(b)).for_each(|row| row.sort_by_key(run_of));
    let starts = (0..=runs.len() as u32)
        .into_par_iter()
        .map(|run| levels.partition_point(|level| run_of(level) < run) as u32);
    let step =
        |&[low, high]: &[u32; 2]| HeightStep { x: (low % (1 << 15)) as u16, height: high % MAX_HEIGHT };
    Groups::from_parts(starts.collect(), levels.par_iter().map(step).collect())
}
