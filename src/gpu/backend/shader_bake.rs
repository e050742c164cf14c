//! Runs the shaders on a volume. It retries with larger buffers if one overflows, and goes band by band
//! if the device's limit allows no more.

use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;

use super::stages::{self, Plan};
use super::submission::{ReadBack, Submission};
use super::workspace::{Total, Workspace};
use crate::base::groups::Groups;
use crate::grid::HeightStep;
use crate::grid::bands::{Band, BandTally, join, with_margins};
use crate::grid::driver::WallsAndAxis;
use crate::grid::outline::{Outline, Run};
use crate::grid::straighten::{Walls, straighten};
use crate::grid::{MAX_HEIGHT, MAX_STOREYS, Volume, too_many_storeys};
use crate::values::error::{Error, Result};
use crate::values::progress::Stages;

/// A buffer that is read back, with its total and the bytes of one value.
type ShaderOutput = (&'static str, Total, u64);

const SITES: ShaderOutput = ("sites", Total::Sites, 12);
const FANS: ShaderOutput = ("fans", Total::Sites, 16);
const CORNERS: ShaderOutput = ("corners", Total::Corners, 12);
const CORNER_RUNS: ShaderOutput = ("corner_runs", Total::Corners, 4);
const RUNS: ShaderOutput = ("runs", Total::Runs, 12);
const LEVELS: ShaderOutput = ("levels", Total::Levels, 8);
const DISCS: ShaderOutput = ("discs", Total::Discs, 12);
const WHOLE: [ShaderOutput; 5] = [CORNERS, CORNER_RUNS, RUNS, LEVELS, DISCS];
/// The cells in a band, at most. Larger ones would save no time.
const BAND_CELLS: u32 = 1 << 22;

/// Gets submissions to the device and back. Only a browser's ever yields; the others block.
pub trait Submitter {
    async fn round_trip(&self, submission: &Submission, stages: &mut Stages) -> Result<ReadBack>;
}

pub struct ShaderBake<'a, S> {
    pub workspace: &'a mut Workspace,
    pub volume: &'a Volume,
    pub submitter: &'a S,
    pub stages: &'a mut Stages,
}

/// Ends a bake's plan with a read-back of a little more than the last one needed.
pub fn read_ahead(plan: Plan) -> Submission {
    let expected = plan.workspace.expected.map(|count| u64::from(count + count / 16));
    plan.finish(&WHOLE.map(|(name, total, size)| (name, expected[total as usize] * size)))
}

impl<S: Submitter> ShaderBake<'_, S> {
    /// `recorded` is for a bake of the whole volume that has already come back.
    pub async fn run(&mut self, recorded: Option<ReadBack>) -> Result<WallsAndAxis> {
        let Some(read_back) = self.bake(&(0..self.volume.size[1]), recorded).await? else {
            let outline = self.in_bands().await?;
            return Ok((self.stages.time("walls", || straighten(outline, self.volume.fills_notches)), None));
        };
        self.workspace.expected = read_back.totals.counts;
        let read_back = self.complete(read_back, WHOLE).await?;
        self.stages.time("read-back", || {
            let (runs, steps) = unpack(read(&read_back, RUNS)?, read(&read_back, LEVELS)?);
            let (corners, corner_runs) = (read(&read_back, CORNERS)?, read(&read_back, CORNER_RUNS)?);
            Ok((Walls { corners, corner_runs, runs, steps }, Some(read(&read_back, DISCS)?)))
        })
    }

    async fn in_bands(&mut self) -> Result<Outline> {
        let [columns, rows] = self.volume.size;
        let (mut bands, mut start, mut height) = (Vec::new(), 0, (BAND_CELLS / columns).min(rows / 2));
        let tally = BandTally::default();
        while start < rows && height > 0 {
            let own = start..rows.min(start + height);
            self.workspace.expected = Default::default();
            // With its margins a band may be the whole, which is known not to fit.
            let band = with_margins(&own, self.volume);
            let baked = if band.len() < rows as usize { self.bake(&band, None).await? } else { None };
            let Some(read_back) = baked else {
                height /= 2;
                continue;
            };
            let read_back = self.complete(read_back, [SITES, FANS, RUNS, LEVELS]).await?;
            let (runs, steps) = unpack(read(&read_back, RUNS)?, read(&read_back, LEVELS)?);
            let outline =
                Outline { sites: read(&read_back, SITES)?, fans: read(&read_back, FANS)?, runs, steps };
            start = own.end;
            bands.push(tally.add(Band::new(outline, own))?);
        }
        if start < rows {
            return Err(Error::Gpu(format!(
                "row {start} of the scene does not fit this device's buffers of {} KiB; use a larger --cell or --backend cpu",
                self.workspace.limit >> 10
            )));
        }
        Ok(self.stages.time("bands", || join(&bands)))
    }

    /// Leaves the results for some rows on the device, unless they do not fit it.
    async fn bake(&mut self, rows: &Range<u32>, mut recorded: Option<ReadBack>) -> Result<Option<ReadBack>> {
        loop {
            let read_back = if let Some(read_back) = recorded.take() {
                self.stages.bytes_read += read_back.total_size();
                read_back
            } else {
                let submission = self.stages.time("upload", || {
                    let mut plan = Plan::new(self.workspace);
                    plan.start(self.volume, rows);
                    stages::bake(&mut plan, self.volume, rows).map(|()| read_ahead(plan))
                });
                let Some(submission) = submission else { return Ok(None) };
                self.make(&submission).await?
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

    async fn make(&mut self, submission: &Submission) -> Result<ReadBack> {
        let read_back = self.submitter.round_trip(submission, self.stages).await?;
        self.stages.bytes_read += read_back.total_size();
        Ok(read_back)
    }

    /// A read-back with all of some outputs: this one, unless it guessed too little of them.
    async fn complete<const N: usize>(
        &mut self,
        read_back: ReadBack,
        outputs: [ShaderOutput; N],
    ) -> Result<ReadBack> {
        let needed = outputs
            .map(|(name, total, size)| (name, u64::from(read_back.totals.counts[total as usize]) * size));
        if needed.iter().all(|&(name, size)| read_back.size(name) >= size) {
            return Ok(read_back);
        }
        drop(read_back);
        let submission = Plan::new(self.workspace).finish(&needed);
        self.make(&submission).await
    }
}

fn read<T: Pod>(read_back: &ReadBack, (name, total, _): ShaderOutput) -> Result<Vec<T>> {
    read_back.values(name, read_back.totals.counts[total as usize])
}

/// Unpacks `Run` and `Level` in the shaders. Levels come by row and column, so only stacked runs need sorting.
fn unpack(packed: Vec<[u32; 3]>, mut levels: Vec<[u32; 2]>) -> (Vec<Run>, Groups<HeightStep>) {
    const COLUMNS: u32 = 1 << 15;
    let run_of = |&[low, high]: &[u32; 2]| (low / COLUMNS) | ((high / MAX_HEIGHT) << 17);
    let row_of = |level: &[u32; 2]| packed.get(run_of(level) as usize).map(|run| run[0] >> 16);
    levels.par_chunk_by_mut(|a, b| row_of(a) == row_of(b)).for_each(|row| row.sort_by_key(run_of));
    let (mut starts, mut steps) =
        (Vec::with_capacity(packed.len() + 1), Vec::with_capacity(packed.len() + levels.len()));
    let mut levels = levels.into_iter().peekable();
    let unpack_run = |(id, [start, middle, last]): (u32, [u32; 3])| {
        let start = [start as u16, (start >> 16) as u16];
        starts.push(steps.len() as u32);
        steps.push(HeightStep { x: start[0], height: middle / COLUMNS % (1 << 17) + (last >> 25 << 17) });
        while let Some([low, high]) = levels.next_if(|level| run_of(level) == id) {
            steps.push(HeightStep { x: (low % COLUMNS) as u16, height: high % MAX_HEIGHT });
        }
        Run { start, end: middle % COLUMNS, west_site: last % (1 << 25) }
    };
    let runs = (0..).zip(packed).map(unpack_run).collect();
    starts.push(steps.len() as u32);
    (runs, Groups::from_parts(starts, steps))
}
