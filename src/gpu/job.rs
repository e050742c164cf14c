//! One bake's use of the device: buffers, dispatches, prefix sums and read-back.

use std::sync::mpsc;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use wgpu::util::DeviceExt;
use wgpu::{Buffer, BufferUsages};

use super::Gpu;
use crate::error::{Error, Result};
use crate::field::Volume;

const GROUP_SIZE: u32 = 64;
/// Keeps a dispatch under the limit of 65,535 groups, and a submission too short for a watchdog.
const ITEMS_PER_SUBMISSION: u32 = 1 << 21;
/// The values that one thread of `scan.wgsl` sums.
const SCAN_BLOCK: u32 = 32;
/// A software adapter can need minutes for a large scene; a device that takes longer has hung.
const PATIENCE: Duration = Duration::from_secs(900);

/// `Params` in `common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Params {
    size: [u32; 2],
    headroom: u32,
    step: u32,
    rise: u32,
    climb: u32,
    bands: u32,
    first: u32,
    end: u32,
    argument: u32,
}

pub struct Job<'a> {
    gpu: &'a Gpu,
    params: Params,
    encoder: wgpu::CommandEncoder,
    unsubmitted_items: u32,
    marks_made: u32,
}

impl<'a> Job<'a> {
    pub fn new(gpu: &'a Gpu, volume: &Volume, bands: u32) -> Self {
        let (size, body) = (volume.size, volume.body);
        let params = Params {
            size,
            headroom: body.headroom,
            step: body.step,
            rise: body.rise,
            climb: body.climb,
            bands,
            ..Params::zeroed()
        };
        let encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        Self { gpu, params, encoder, unsubmitted_items: 0, marks_made: 0 }
    }

    /// A zeroed buffer of `count` values.
    pub fn buffer<T: Pod>(&self, count: u32) -> Result<Buffer> {
        let size = u64::from(count.max(1)) * size_of::<T>() as u64;
        let limits = self.gpu.device.limits();
        let limit = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u32::MAX.into());
        if size > limit {
            let [needed, allowed] = [size, limit].map(|bytes| bytes.div_ceil(1 << 20));
            let name = &self.gpu.adapter.name;
            return Err(Error::Gpu(format!(
                "the scene needs a {needed} MiB buffer and {name} allows {allowed} MiB; use a larger --cell or --backend cpu"
            )));
        }
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Ok(self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        }))
    }

    /// `N` zeroed buffers of `count` words each.
    pub fn words<const N: usize>(&self, count: u32) -> Result<[Buffer; N]> {
        let buffers: Vec<Buffer> = (0..N).map(|_| self.buffer::<u32>(count)).collect::<Result<_>>()?;
        Ok(std::array::from_fn(|index| buffers[index].clone()))
    }

    pub fn upload<T: Pod>(&self, values: &[T]) -> Result<Buffer> {
        let buffer = self.buffer::<T>(u32::try_from(values.len()).unwrap_or(u32::MAX))?;
        self.gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        Ok(buffer)
    }

    /// Runs an entry point once for each item, with buffers named as the shader names them.
    pub fn run(&mut self, entry_point: &str, items: u32, argument: u32, buffers: &[(&str, &Buffer)]) {
        let (device, kernel) = (&self.gpu.device, &self.gpu.kernels.0[entry_point]);
        for first in (0..items).step_by(ITEMS_PER_SUBMISSION as usize) {
            let count = (items - first).min(ITEMS_PER_SUBMISSION);
            // Writes to a shared uniform would all land before the first dispatch, so each has its own.
            let params = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::bytes_of(&Params { first, end: first + count, argument, ..self.params }),
                usage: BufferUsages::UNIFORM,
            });
            let entries: Vec<wgpu::BindGroupEntry> = (buffers.iter().copied().chain([("params", &params)]))
                .map(|(name, buffer)| wgpu::BindGroupEntry {
                    binding: kernel.bindings[name],
                    resource: buffer.as_entire_binding(),
                })
                .collect();
            let layout = kernel.pipeline.get_bind_group_layout(0);
            let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(entry_point),
                layout: &layout,
                entries: &entries,
            });
            let mut pass = self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            pass.set_pipeline(&kernel.pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(count.div_ceil(GROUP_SIZE), 1, 1);
            drop(pass);
            self.unsubmitted_items += count;
            if self.unsubmitted_items >= ITEMS_PER_SUBMISSION {
                self.submit();
            }
        }
    }

    /// Replaces each of `count` values by the sum of those before it, and puts the total after them.
    pub fn scan(&mut self, values: &Buffer, count: u32) -> Result<()> {
        let (length, blocks) = (count + 1, (count + 1).div_ceil(SCAN_BLOCK));
        let sums = self.buffer::<u32>(blocks)?;
        let buffers = [("values", values), ("sums", &sums)];
        if blocks > 1 {
            self.run("sum_blocks", blocks, length, &buffers);
            self.scan(&sums, blocks - 1)?;
        }
        self.run("spread_sums", blocks, length, &buffers);
        Ok(())
    }

    /// Finishes the work so far, and reads one word from each buffer.
    pub fn read_words<const N: usize>(&mut self, places: [(&Buffer, u32); N]) -> Result<[u32; N]> {
        let words = self.read(places.map(|(buffer, index)| (buffer, u64::from(index) * 4, 4)))?;
        Ok(words.map(|word| word[0]))
    }

    /// Finishes the work so far, and reads a buffer's first `count` values.
    pub fn read_values<T: Pod>(&mut self, buffer: &Buffer, count: u32) -> Result<Vec<T>> {
        let [words] = self.read([(buffer, 0, u64::from(count) * size_of::<T>() as u64)])?;
        Ok(bytemuck::allocation::try_cast_vec(words)
            .unwrap_or_else(|(_, words)| bytemuck::pod_collect_to_vec(&words)))
    }

    /// Reads stretches of buffers, each given by its offset and length in bytes.
    fn read<const N: usize>(&mut self, stretches: [(&Buffer, u64, u64); N]) -> Result<[Vec<u32>; N]> {
        self.marks_made += 1;
        let mark = self.buffer::<u32>(1)?;
        self.run("mark_complete", 1, self.marks_made, &[("values", &mark)]);
        let (sender, receiver) = mpsc::channel();
        let mut copy = |(source, offset, length): (&Buffer, u64, u64)| {
            let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
            let copy = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: length.max(4),
                usage,
                mapped_at_creation: false,
            });
            self.encoder.copy_buffer_to_buffer(source, offset, &copy, 0, length);
            (copy, length as usize)
        };
        let copies: Vec<(Buffer, usize)> =
            stretches.into_iter().chain([(&mark, 0, 4)]).map(&mut copy).collect();
        let submission_index = Some(self.submit().ok_or_else(|| unfinished("it refused the work"))?);
        for (copy, _) in &copies {
            let sender = sender.clone();
            copy.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        }
        self.gpu
            .device
            .poll(wgpu::PollType::Wait { submission_index, timeout: Some(PATIENCE) })
            .map_err(unfinished)?;
        for _ in &copies {
            receiver.recv_timeout(PATIENCE).map_err(unfinished)?.map_err(unfinished)?;
        }
        let contents = |(copy, length): &(Buffer, usize)| {
            Ok(bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..).map_err(unfinished)?[..*length]))
        };
        let mut contents: Vec<Vec<u32>> = copies.iter().map(contents).collect::<Result<_>>()?;
        if contents.pop() != Some(vec![self.marks_made]) {
            return Err(unfinished("its last pass did not run"));
        }
        Ok(std::array::from_fn(|index| std::mem::take(&mut contents[index])))
    }

    fn submit(&mut self) -> Option<wgpu::SubmissionIndex> {
        let fresh = self.gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        self.unsubmitted_items = 0;
        self.gpu.queue.submit([std::mem::replace(&mut self.encoder, fresh).finish()])
    }
}

fn unfinished(cause: impl std::fmt::Display) -> Error {
    Gpu::forget_shared();
    Error::Gpu(format!("the GPU did not finish the bake: {cause}"))
}
