//! Lays out dispatches, binding each resource by the name that its shader gives it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::submission::{Dispatch, ITEMS_PER_DISPATCH, Submission};
use super::wgpu::{self, BindingResource, BufferUsages};
use super::workspace::{CachedBindGroup, Resource, Total, Totals, Workspace};
use crate::grid::Volume;

/// The values that one thread of `scan.wgsl` sums.
const SCAN_BLOCK: u32 = 32;
/// The sums of each round of a scan. Six rounds cover any buffer.
const SUMS: [&str; 6] = ["sums_0", "sums_1", "sums_2", "sums_3", "sums_4", "sums_5"];
const PARAMS_PER_PAGE: usize = 256;

/// `Params` in `common.wgsl`, padded to the widest alignment that a device may ask of a uniform.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub size: [u32; 2],
    first_row: u32,
    agent: [u32; 4],
    pub layers: u32,
    items: [u32; 4],
    arguments: [u32; 4],
    padding: [u32; 48],
}

/// A shader's name for a resource, and the workspace's.
pub type Alias = (&'static str, &'static str);

pub struct Plan<'a> {
    pub workspace: &'a mut Workspace,
    pub params: Params,
    /// The stage that later dispatches are timed under.
    pub stage: &'static str,
    /// Writes to one uniform would all land before the first dispatch, so each has its own.
    every_params: Vec<Params>,
    submission: Submission,
}

impl<'a> Plan<'a> {
    pub fn new(workspace: &'a mut Workspace) -> Self {
        let plan = Self {
            workspace,
            params: Params::zeroed(),
            stage: "read-back",
            every_params: Vec::new(),
            submission: Submission::default(),
        };
        plan.workspace.reserve("totals", size_of::<Totals>() as u64);
        plan
    }

    /// Starts on some rows of a volume.
    pub fn start(&mut self, volume: &Volume, rows: &Range<u32>) {
        let agent = volume.agent;
        // Passes run over whole capacities, so a small scene must not inherit a large one's.
        if std::mem::replace(&mut self.workspace.size, volume.size) != volume.size {
            (self.workspace.capacities, self.workspace.expected) = Default::default();
        }
        self.params.size = [volume.size[0], rows.len() as u32];
        self.params.first_row = rows.start;
        self.params.agent = [agent.headroom, agent.step, agent.rise, agent.climb];
        self.zeroed(&["totals"], size_of::<Totals>() as u32 / 4);
    }

    pub fn columns(&self) -> u32 {
        self.params.size[0] * self.params.size[1]
    }

    pub fn capacity(&self, total: Total) -> u32 {
        self.workspace.capacities[total as usize]
    }

    /// Buffers of this many words, holding anything.
    pub fn reserve(&mut self, names: &[&'static str], words: u32) {
        names.iter().for_each(|name| _ = self.workspace.reserve(name, u64::from(words) * 4));
    }

    /// Buffers of this many words, cleared before the first dispatch.
    pub fn zeroed(&mut self, names: &[&'static str], words: u32) {
        let size = u64::from(words) * 4;
        self.submission.clears.extend(names.iter().map(|name| (self.workspace.reserve(name, size), size)));
    }

    pub fn run(&mut self, entry_point: &'static str, items: u32) {
        self.run_with(entry_point, items, &[], &[]);
    }

    /// Runs an entry point once for each item.
    pub fn run_with(&mut self, entry_point: &'static str, items: u32, arguments: &[u32], aliases: &[Alias]) {
        for first in (0..items).step_by(ITEMS_PER_DISPATCH as usize) {
            let count = (items - first).min(ITEMS_PER_DISPATCH);
            let group = self.bind(entry_point, aliases);
            let arguments = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
            self.every_params.push(Params { items: [first, first + count, 0, 0], arguments, ..self.params });
            let pipeline = self.workspace.kernels[entry_point].pipeline.clone();
            self.submission.dispatches.push(Dispatch { stage: self.stage, pipeline, group, items: count });
        }
    }

    /// The next dispatch's bind group: the last bake's, if nothing in it has changed.
    fn bind(&mut self, entry_point: &'static str, aliases: &[Alias]) -> wgpu::BindGroup {
        let (index, workspace) = (self.every_params.len(), &mut *self.workspace);
        if workspace.pages.len() <= index / PARAMS_PER_PAGE {
            let size = (PARAMS_PER_PAGE * size_of::<Params>()) as u64;
            workspace.pages.push(workspace.create("params", size, BufferUsages::UNIFORM));
        }
        let kernel = &workspace.kernels[entry_point];
        let find = |name: &str| {
            let alias = aliases.iter().find(|(shaders, _)| *shaders == name);
            workspace.resources.get(alias.map_or(name, |&(_, ours)| ours))
        };
        let resources = || kernel.bindings.iter().filter_map(|(name, _)| find(name));
        let is_same = |bound: &&CachedBindGroup| {
            bound.entry_point == entry_point && bound.resources.iter().eq(resources())
        };
        if let Some(bound) = workspace.bound.get(index).filter(is_same) {
            return bound.group.clone();
        }
        let entry = |(name, binding): &(String, u32)| {
            let resource = match find(name) {
                Some(Resource::Buffer(buffer)) => buffer.as_entire_binding(),
                Some(Resource::View(view)) => BindingResource::TextureView(view),
                None => (name == "params").then(|| {
                    BindingResource::Buffer(wgpu::BufferBinding {
                        buffer: &workspace.pages[index / PARAMS_PER_PAGE],
                        offset: (index % PARAMS_PER_PAGE * size_of::<Params>()) as u64,
                        size: (size_of::<Params>() as u64).try_into().ok(),
                    })
                })?,
            };
            Some(wgpu::BindGroupEntry { binding: *binding, resource })
        };
        let group = workspace.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(entry_point),
            layout: &kernel.pipeline.get_bind_group_layout(0),
            entries: &kernel.bindings.iter().filter_map(entry).collect::<Vec<_>>(),
        });
        let bound =
            CachedBindGroup { entry_point, resources: resources().cloned().collect(), group: group.clone() };
        match workspace.bound.get_mut(index) {
            Some(stale) => *stale = bound,
            None => workspace.bound.push(bound),
        }
        group
    }

    /// Replaces each of `count` values by the sum of those before it, and puts the sum of all after them.
    pub fn scan(&mut self, values: &'static str, count: u32) {
        self.scan_round(values, count + 1, 0);
    }

    fn scan_round(&mut self, values: &'static str, length: u32, round: usize) {
        let (blocks, aliases) = (length.div_ceil(SCAN_BLOCK), [("values", values), ("sums", SUMS[round])]);
        self.reserve(&[SUMS[round]], blocks);
        if blocks > 1 {
            self.run_with("sum_blocks", blocks, &[length], &aliases);
            self.scan_round(SUMS[round], blocks, round + 1);
        }
        self.run_with("spread_sums", blocks, &[length], &aliases);
    }

    /// Scans, and makes the sum a total.
    pub fn count(&mut self, total: Total, values: &'static str, count: u32) {
        self.scan(values, count);
        self.note(total, values, count, self.capacity(total));
    }

    /// Makes one of the values a total, and stops the bake if it is more than `most`.
    pub fn note(&mut self, total: Total, values: &'static str, index: u32, most: u32) {
        self.run_with(
            "note_total",
            1,
            &[total as u32, index, most],
            &[("values", values), ("tally", "totals")],
        );
    }

    /// Ends with a read-back of the totals and of the first bytes of some buffers.
    pub fn finish(mut self, reads: &[(&'static str, u64)]) -> Submission {
        self.workspace.marks_made = self.workspace.marks_made % u32::MAX + 1;
        self.submission.mark = self.workspace.marks_made;
        self.run_with("mark_complete", 1, &[self.submission.mark], &[("tally", "totals")]);
        for (page, params) in self.workspace.pages.iter().zip(self.every_params.chunks(PARAMS_PER_PAGE)) {
            self.workspace.queue.write_buffer(page, 0, bytemuck::cast_slice(params));
        }
        for &(name, size) in [("totals", size_of::<Totals>() as u64)].iter().chain(reads) {
            if let Some(source) = self.workspace.buffer(name).cloned().filter(|_| size > 0) {
                let size = size.min(source.size());
                self.submission.read(name, source, 0..size, self.workspace.staging(name, size));
            }
        }
        self.submission
    }
}
