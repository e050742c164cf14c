//! One round trip to the device: passes to record, and the read-back that they end in.

use std::cell::Cell;
use std::ops::Range;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use bytemuck::Pod;

use super::wgpu::{self, Buffer, CommandEncoder};
use super::workspace::Totals;
use super::{mapped, unfinished};
use crate::values::error::Result;

const GROUP_SIZE: u32 = 64;
/// Keeps a dispatch under the limit of 65,535 groups.
pub const ITEMS_PER_DISPATCH: u32 = 1 << 21;
/// A piece of about this many items is too short for a watchdog, even on a slow adapter.
const ITEMS_PER_PIECE: u32 = 1 << 25;

pub struct Dispatch {
    pub stage: &'static str,
    pub pipeline: wgpu::ComputePipeline,
    pub group: wgpu::BindGroup,
    pub items: u32,
}

/// The bytes of a buffer that come back.
#[derive(Clone)]
struct StagedBuffer {
    name: &'static str,
    staging: Buffer,
    size: u64,
}

#[derive(Default)]
pub struct Submission {
    /// Buffers and how many of their bytes to clear.
    pub clears: Vec<(Buffer, u64)>,
    pub dispatches: Vec<Dispatch>,
    /// Each staged buffer with its source and offset.
    reads: Vec<(Buffer, u64, StagedBuffer)>,
    /// What the last dispatch writes among the totals.
    pub mark: u32,
}

/// A read-back that has been recorded.
pub struct PendingReadBack {
    staged_buffers: Vec<StagedBuffer>,
    outcomes: Receiver<MapOutcome>,
    mark: u32,
}

enum MapOutcome {
    Mapped,
    Failed,
    /// A host's callback panicked, and wgpu dropped this request's before it ran.
    Dropped(MapRequest),
}

/// A wish to map a staged buffer, which outlives a panic in the host's callbacks.
struct MapRequest(Option<(StagedBuffer, Sender<MapOutcome>)>);

impl MapRequest {
    fn answer(mut self, outcome: Result<(), wgpu::BufferAsyncError>) {
        if let Some((_, sender)) = self.0.take() {
            _ = sender.send(outcome.map_or(MapOutcome::Failed, |()| MapOutcome::Mapped));
        }
    }

    /// A panic in a poll leaves the buffer mapped, and one in a submission leaves it never asked for.
    fn renew(self) {
        let Some((StagedBuffer { staging, size, .. }, _)) = self.0.clone() else { return };
        if mapped(&staging, size).is_some() {
            return self.answer(Ok(()));
        }
        staging.map_async(wgpu::MapMode::Read, ..size, move |outcome| self.answer(outcome));
    }
}

impl Drop for MapRequest {
    fn drop(&mut self) {
        if let Some((staged, sender)) = self.0.take().filter(|_| std::thread::panicking())
            && let Err(mpsc::SendError(MapOutcome::Dropped(mut unheard))) =
                sender.send(MapOutcome::Dropped(Self(Some((staged, sender.clone())))))
        {
            unheard.0 = None;
        }
    }
}

/// A read-back that has arrived. Its buffers stay mapped until it is dropped.
pub struct ReadBack {
    pub totals: Totals,
    staged_buffers: Vec<StagedBuffer>,
    /// After a failed read, wgpu 29 would panic on unmapping. The buffers are discarded anyway.
    has_failed: Cell<bool>,
}

impl Submission {
    pub fn read(&mut self, name: &'static str, source: Buffer, bytes: Range<u64>, staging: Buffer) {
        self.reads.push((source, bytes.start, StagedBuffer { name, staging, size: bytes.end - bytes.start }));
    }

    /// Records all of it.
    pub fn record(&self, encoder: &mut CommandEncoder) -> PendingReadBack {
        self.record_piece(encoder, 0..self.dispatches.len());
        self.record_read_back(encoder)
    }

    /// The dispatches in order, cut between stages and wherever a stage is long.
    pub fn pieces(&self) -> Vec<(&'static str, Range<usize>)> {
        let (mut pieces, mut items): (Vec<(&str, Range<usize>)>, u32) = (Vec::new(), 0);
        for (index, dispatch) in self.dispatches.iter().enumerate() {
            match pieces.last_mut() {
                Some((stage, piece)) if *stage == dispatch.stage && items < ITEMS_PER_PIECE => piece.end += 1,
                _ => {
                    pieces.push((dispatch.stage, index..index + 1));
                    items = 0;
                }
            }
            items += dispatch.items;
        }
        pieces
    }

    pub fn record_piece(&self, encoder: &mut CommandEncoder, piece: Range<usize>) {
        if piece.start == 0 {
            self.clears.iter().for_each(|(buffer, size)| encoder.clear_buffer(buffer, 0, Some(*size)));
        }
        let descriptor = wgpu::ComputePassDescriptor { label: Some("clearway"), ..Default::default() };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        for dispatch in &self.dispatches[piece] {
            pass.set_pipeline(&dispatch.pipeline);
            pass.set_bind_group(0, &dispatch.group, &[]);
            pass.dispatch_workgroups(dispatch.items.div_ceil(GROUP_SIZE), 1, 1);
        }
    }

    pub fn record_read_back(&self, encoder: &mut CommandEncoder) -> PendingReadBack {
        let (sender, outcomes) = mpsc::channel();
        for (source, offset, staged @ StagedBuffer { staging, size, .. }) in &self.reads {
            let request = MapRequest(Some((staged.clone(), sender.clone())));
            encoder.copy_buffer_to_buffer(source, *offset, staging, 0, *size);
            encoder.map_buffer_on_submit(staging, wgpu::MapMode::Read, ..*size, move |outcome| {
                request.answer(outcome)
            });
        }
        PendingReadBack {
            staged_buffers: self.reads.iter().map(|(.., staged)| staged.clone()).collect(),
            outcomes,
            mark: self.mark,
        }
    }
}

impl PendingReadBack {
    /// How many bytes are coming.
    pub fn size(&self) -> u64 {
        self.staged_buffers.iter().map(|staged| staged.size).sum()
    }

    /// Waits while some thread polls the device, until the patience runs out or the bake is abandoned.
    pub fn wait(self, patience: Duration, is_abandoned: impl Fn() -> bool) -> Result<ReadBack> {
        const GLANCE: Duration = Duration::from_millis(50);
        let (started, mut awaited) = (Instant::now(), self.staged_buffers.len());
        while awaited > 0 {
            match self.outcomes.recv_timeout(GLANCE) {
                Ok(MapOutcome::Mapped) => awaited -= 1,
                Ok(MapOutcome::Dropped(request)) => request.renew(),
                Ok(MapOutcome::Failed) => return Err(unfinished("the device was lost, or refused the work")),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(unfinished(
                        "the encoder was dropped before it was submitted, or the device was lost",
                    ));
                }
                Err(RecvTimeoutError::Timeout) if started.elapsed() < patience && !is_abandoned() => (),
                Err(RecvTimeoutError::Timeout) => return Err(unfinished("it did not answer")),
            }
        }
        let mut read_back = ReadBack {
            totals: Totals::default(),
            staged_buffers: self.staged_buffers,
            has_failed: Cell::new(false),
        };
        read_back.totals = read_back.values("totals", 1)?[0];
        if read_back.totals.mark == self.mark {
            Ok(read_back)
        } else {
            Err(unfinished("its last pass did not run"))
        }
    }
}

impl ReadBack {
    /// How many bytes of a buffer came.
    pub fn size(&self, name: &str) -> u64 {
        self.staged_buffers.iter().find(|staged| staged.name == name).map_or(0, |staged| staged.size)
    }

    pub fn values<T: Pod>(&self, name: &str, count: u32) -> Result<Vec<T>> {
        let size = u64::from(count) * size_of::<T>() as u64;
        if size == 0 {
            return Ok(Vec::new());
        }
        let staged = self.staged_buffers.iter().find(|staged| staged.name == name && staged.size >= size);
        let view = staged.and_then(|staged| mapped(&staged.staging, size));
        self.has_failed.set(self.has_failed.get() || view.is_none());
        view.map(|view| bytemuck::pod_collect_to_vec(&view)).ok_or_else(|| unfinished("the device was lost"))
    }
}

impl Drop for ReadBack {
    fn drop(&mut self) {
        if !self.has_failed.get() {
            self.staged_buffers.iter().for_each(|staged| staged.staging.unmap());
        }
    }
}
