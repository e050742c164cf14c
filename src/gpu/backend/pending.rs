//! A read-back that a thread waits for.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::submission::{ReadBack, StagedBuffer, Submission};
use super::wgpu::{self, CommandEncoder};
use super::{REFUSED, mapped, unfinished};
use crate::values::error::Result;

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

impl Submission {
    /// Records all of it.
    pub fn record(&self, encoder: &mut CommandEncoder) -> PendingReadBack {
        self.record_piece(encoder, 0..self.dispatches.len());
        self.record_read_back(encoder)
    }

    pub fn record_read_back(&self, encoder: &mut CommandEncoder) -> PendingReadBack {
        let ((sender, outcomes), staged_buffers) = (mpsc::channel(), self.record_copies(encoder));
        for staged @ StagedBuffer { staging, size, .. } in &staged_buffers {
            let request = MapRequest(Some((staged.clone(), sender.clone())));
            encoder.map_buffer_on_submit(staging, wgpu::MapMode::Read, ..*size, move |outcome| {
                request.answer(outcome)
            });
        }
        PendingReadBack { staged_buffers, outcomes, mark: self.mark }
    }
}

impl PendingReadBack {
    /// Waits while some thread polls the device, until the patience runs out or the bake is abandoned.
    pub fn wait(self, patience: Duration, is_abandoned: impl Fn() -> bool) -> Result<ReadBack> {
        const GLANCE: Duration = Duration::from_millis(50);
        let (started, mut awaited) = (Instant::now(), self.staged_buffers.len());
        while awaited > 0 {
            match self.outcomes.recv_timeout(GLANCE) {
                Ok(MapOutcome::Mapped) => awaited -= 1,
                Ok(MapOutcome::Dropped(request)) => request.renew(),
                Ok(MapOutcome::Failed) => return Err(unfinished(REFUSED)),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(unfinished(
                        "the encoder was dropped before it was submitted, or the device was lost",
                    ));
                }
                Err(RecvTimeoutError::Timeout) if started.elapsed() < patience && !is_abandoned() => (),
                Err(RecvTimeoutError::Timeout) => return Err(unfinished("it did not answer")),
            }
        }
        ReadBack::new(self.staged_buffers, self.mark)
    }
}
