//! One round trip to the device: passes to record, and the read-back that they end in.

use std::cell::Cell;
use std::ops::Range;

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
pub struct StagedBuffer {
    name: &'static str,
    pub staging: Buffer,
    pub size: u64,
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

    /// Copies what comes back into buffers, which are left to be mapped.
    pub fn record_copies(&self, encoder: &mut CommandEncoder) -> Vec<StagedBuffer> {
        for (source, offset, StagedBuffer { staging, size, .. }) in &self.reads {
            encoder.copy_buffer_to_buffer(source, *offset, staging, 0, *size);
        }
        self.reads.iter().map(|(.., staged)| staged.clone()).collect()
    }
}

impl ReadBack {
    /// Takes the mapped buffers of the submission with this mark.
    pub fn new(staged_buffers: Vec<StagedBuffer>, mark: u32) -> Result<Self> {
        let mut read_back = Self { totals: Totals::default(), staged_buffers, has_failed: Cell::new(false) };
        read_back.totals = read_back.values("totals", 1)?[0];
        if read_back.totals.mark == mark {
            Ok(read_back)
        } else {
            Err(unfinished("its last pass did not run"))
        }
    }

    /// How many bytes came in all.
    pub fn total_size(&self) -> u64 {
        self.staged_buffers.iter().map(|staged| staged.size).sum()
    }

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
