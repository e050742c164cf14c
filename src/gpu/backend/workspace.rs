//! What one baker keeps on a device between bakes: named buffers that only grow, and their bind groups.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::kernels::{Kernels, compile};
use super::wgpu::{self, Buffer, BufferUsages};
use super::{catching_errors, unfinished};
use crate::grid::VolumeShape;
use crate::values::error::Result;

/// A bake has about twenty large buffers. Past this size it goes band by band, whatever the device allows.
const LARGEST_BUFFER: u64 = 256 << 20;

/// The most bytes of buffers that stay on our own device between bakes.
const MOST_KEPT: u64 = 2 << 30;

/// What the passes count, in the order of `Totals` in `common.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Total {
    Slots,
    Floors,
    Sites,
    Runs,
    Levels,
    Discs,
    Corners,
    Storeys,
}

/// The totals that size buffers.
const COUNTS: usize = 7;
/// The bytes that one more of each takes in its widest buffer.
const WIDEST: [u64; COUNTS] = [4, 4, 16, 12, 8, 12, 12];

/// `Totals` in `common.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Totals {
    pub counts: [u32; COUNTS],
    pub storeys: u32,
    pub overflowed: u32,
    pub mark: u32,
    padding: [u32; 2],
}

#[derive(Clone, PartialEq)]
pub enum Resource {
    Buffer(Buffer),
    View(wgpu::TextureView),
}

/// A dispatch's bind group from the last bake, and what it was made from.
pub struct CachedBindGroup {
    pub entry_point: &'static str,
    pub resources: Vec<Resource>,
    pub group: wgpu::BindGroup,
}

/// Triangles on the device.
#[derive(Clone, Copy, Default)]
pub struct Batch {
    /// The buffers of the triangles and of their first items.
    pub names: [&'static str; 2],
    pub count: u32,
    pub items: u32,
    /// The highest that any fragment starts.
    pub top: u32,
    /// About how many fragments they make, and how many of those are walkable.
    pub fragments: [u64; 2],
}

/// The part of a scene that is on the device.
#[derive(Clone)]
pub struct UploadedScene {
    pub shape: Arc<VolumeShape>,
    pub rows: Range<u32>,
    pub batch: Batch,
    /// The rows that the terrain buffer holds, if there is terrain.
    pub terrain: Option<Range<u32>>,
}

pub struct Workspace {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub kernels: Arc<Kernels>,
    /// The most bytes in one buffer.
    pub limit: u64,
    pub resources: HashMap<&'static str, Resource>,
    /// Where buffers of the same names are copied to be read.
    staging: HashMap<&'static str, Buffer>,
    /// Pages of parameters.
    pub pages: Vec<Buffer>,
    pub bound: Vec<CachedBindGroup>,
    pub uploaded: Option<UploadedScene>,
    /// How many of each total the next bake has room for.
    pub capacities: [u32; COUNTS],
    /// The last bake's totals, which say how much to read back without waiting to be told.
    pub expected: [u32; COUNTS],
    /// The arguments of `publish.wgsl`, if the host wants the fields.
    pub publish: Option<[u32; 3]>,
    pub marks_made: u32,
    /// The grid that the capacities and the expected totals are for.
    pub size: [u32; 2],
}

impl Workspace {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let kernels = Arc::new(catching_errors(device, || compile(device))?);
        Ok(Self::with(device, queue, kernels))
    }

    pub fn with(device: &wgpu::Device, queue: &wgpu::Queue, kernels: Arc<Kernels>) -> Self {
        let limits = device.limits();
        Self {
            device: device.clone(),
            queue: queue.clone(),
            kernels,
            limit: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(LARGEST_BUFFER)
                / 16
                * 16,
            resources: HashMap::new(),
            staging: HashMap::new(),
            pages: Vec::new(),
            bound: Vec::new(),
            uploaded: None,
            capacities: [0; COUNTS],
            expected: [0; COUNTS],
            publish: None,
            marks_made: 0,
            size: [0; 2],
        }
    }

    /// Another on the same device, with no buffers yet.
    pub fn fresh(&self) -> Self {
        Self::with(&self.device, &self.queue, self.kernels.clone())
    }

    /// Keeps the buffers, unless they are too large to hold on to, and lets the scene go.
    pub fn for_another_scene(mut self) -> Option<Self> {
        let held: u64 = self.resources.keys().filter_map(|name| self.buffer(name)).map(Buffer::size).sum();
        self.uploaded = None;
        (held <= MOST_KEPT).then_some(self)
    }

    /// Frees the buffers now. A browser would wait until it next collects garbage.
    #[cfg(target_family = "wasm")]
    pub fn destroy(self) {
        let named = self.resources.keys().filter_map(|name| self.buffer(name));
        named.chain(self.staging.values()).chain(&self.pages).for_each(Buffer::destroy);
    }

    pub fn create(&self, label: &str, size: u64, usage: BufferUsages) -> Buffer {
        let (label, size, usage) = (Some(label), size.max(16), usage | BufferUsages::COPY_DST);
        self.device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false })
    }

    pub fn buffer(&self, name: &str) -> Option<&Buffer> {
        if let Some(Resource::Buffer(buffer)) = self.resources.get(name) { Some(buffer) } else { None }
    }

    /// Makes a buffer hold at least this many bytes. Its contents are lost if it has to grow.
    pub fn reserve(&mut self, name: &'static str, size: u64) -> Buffer {
        if let Some(buffer) = self.buffer(name).filter(|buffer| buffer.size() >= size) {
            return buffer.clone();
        }
        let uniform = if matches!(name, "totals" | "quantiser") {
            BufferUsages::UNIFORM
        } else {
            BufferUsages::empty()
        };
        let buffer = self.create(name, size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | uniform);
        self.resources.insert(name, Resource::Buffer(buffer.clone()));
        buffer
    }

    /// The values land before whatever is submitted next.
    pub fn upload<T: Pod>(&mut self, name: &'static str, values: &[T]) {
        let buffer = self.reserve(name, self.with_slack(size_of_val(values) as u64, self.buffer(name)));
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
    }

    /// A buffer that the CPU can map, of at least this many bytes.
    pub fn staging(&mut self, name: &'static str, size: u64) -> Buffer {
        let size = self.with_slack(size, self.staging.get(name));
        if self.staging.get(name).is_none_or(|buffer| buffer.size() < size) {
            self.staging.insert(name, self.create(name, size, BufferUsages::MAP_READ));
        }
        self.staging[name].clone()
    }

    /// A buffer that has been outgrown once is likely to be again.
    fn with_slack(&self, size: u64, present: Option<&Buffer>) -> u64 {
        let outgrown = present.is_some_and(|buffer| buffer.size() < size);
        if outgrown { (size + size / 4).next_multiple_of(16).min(self.limit).max(size) } else { size }
    }

    /// The most of a total that fits the limit, with one to spare for a prefix sum.
    fn most(&self, total: usize) -> u32 {
        (self.limit / WIDEST[total]).saturating_sub(1) as u32
    }

    /// Raises the capacities that are below these, as far as the limit allows.
    pub fn make_room(&mut self, wanted: [u64; COUNTS]) {
        for (total, wanted) in wanted.into_iter().enumerate() {
            if wanted > self.capacities[total].into() {
                self.capacities[total] = (wanted + wanted / 8).min(self.most(total).into()) as u32;
            }
        }
    }

    /// Makes room after an overflow. Returns whether the limit allows it.
    pub fn grow(&mut self, totals: &Totals) -> Result<bool> {
        if (0..COUNTS).all(|total| totals.counts[total] <= self.capacities[total]) {
            return Err(unfinished("its totals contradict each other"));
        }
        let mut wanted = totals.counts.map(u64::from);
        // The later totals are not counted yet. Guessing them now saves repeating the flood.
        let sites = wanted[Total::Sites as usize];
        let corners = wanted[Total::Corners as usize];
        for (total, guess) in
            [(Total::Runs, sites / 2), (Total::Corners, sites / 4), (Total::Discs, corners * 2 + sites / 8)]
        {
            wanted[total as usize] = wanted[total as usize].max(guess);
        }
        self.make_room(wanted);
        Ok((0..COUNTS).all(|total| totals.counts[total] <= self.most(total)))
    }
}
