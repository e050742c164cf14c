//! Brings a mesh back from a host's buffers.
//!
//! A map keeps its triangles for snapping, so they have to reach the CPU. Putting them on the grid
//! there too gives the same bytes as a bake of the same mesh in memory.

use std::ops::Range;

use super::gpu::stages::Plan;
use super::gpu::submission::{ReadBack, Submission};
use super::gpu::workspace::Workspace;
use super::wgpu::{self, BufferSlice, IndexFormat};
use crate::values::error::{Error, Result};
use crate::values::scene::Scene;

const POSITION: usize = size_of::<[f32; 3]>();

#[derive(Clone, Debug)]
pub struct MeshBuffers<'a> {
    pub vertices: BufferSlice<'a>,
    pub stride: u64,
    pub indices: Option<(BufferSlice<'a>, IndexFormat)>,
}

/// Where a mesh lies in what was copied.
pub struct MeshLayout {
    vertices: Range<usize>,
    stride: usize,
    indices: Option<(Range<usize>, IndexFormat)>,
}

impl MeshBuffers<'_> {
    pub fn fetch(&self, workspace: &mut Workspace) -> Result<(MeshLayout, Submission)> {
        if self.stride < POSITION as u64 {
            return Err(Error::invalid(format!(
                "the vertex stride must be {POSITION} or more, not {}",
                self.stride
            )));
        }
        let mut submission = Plan::new(workspace).finish(&[]);
        let vertices = copy("vertex", self.vertices, workspace, &mut submission)?;
        let indices = self.indices.map(|(slice, format)| {
            copy("index", slice, workspace, &mut submission).map(|bytes| (bytes, format))
        });
        Ok((MeshLayout { vertices, stride: self.stride as usize, indices: indices.transpose()? }, submission))
    }
}

/// Adds a copy of the whole words round a slice, and returns where the slice is in it.
fn copy(
    name: &'static str,
    slice: BufferSlice,
    workspace: &mut Workspace,
    submission: &mut Submission,
) -> Result<Range<usize>> {
    #[allow(clippy::useless_conversion, reason = "the type differs between majors")]
    let (buffer, start, size) = (slice.buffer(), slice.offset(), u64::from(slice.size()));
    let words = start / 4 * 4..(start + size).next_multiple_of(4);
    if !buffer.usage().contains(wgpu::BufferUsages::COPY_SRC) {
        return Err(Error::invalid(format!("the {name} buffer needs COPY_SRC")));
    }
    if size == 0 || words.end > buffer.size() {
        return Err(Error::invalid(format!(
            "the {name} buffer's size must be a multiple of 4, and its slice not empty"
        )));
    }
    let staging = workspace.staging(name, words.end - words.start);
    // A buffer that is destroyed, mapped or another device's must fail here, not in the host's encoder.
    let mut rehearsal = workspace.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
    rehearsal.copy_buffer_to_buffer(buffer, words.start, &staging, 0, 4);
    workspace.queue.submit([rehearsal.finish()]);
    submission.read(name, buffer.clone(), words, staging);
    Ok((start % 4) as usize..(start % 4 + size) as usize)
}

impl MeshLayout {
    pub fn unpack(&self, read_back: &ReadBack) -> Result<Scene> {
        let words = |name: &str| read_back.values::<u32>(name, (read_back.size(name) / 4) as u32);
        let (vertex_words, index_words) = (words("vertex")?, words("index")?);
        let vertices =
            bytemuck::cast_slice::<u32, u8>(&vertex_words)[self.vertices.clone()].chunks(self.stride);
        let vertices: Vec<[f32; 3]> =
            vertices.filter_map(|vertex| vertex.get(..POSITION)).map(bytemuck::pod_read_unaligned).collect();
        let indices: Vec<u32> = match &self.indices {
            None => (0..vertices.len() as u32).collect(),
            Some((range, format)) => {
                let bytes = &bytemuck::cast_slice::<u32, u8>(&index_words)[range.clone()];
                let index =
                    |bytes: &[u8]| bytes.iter().rev().fold(0, |index, &byte| index << 8 | u32::from(byte));
                bytes.chunks_exact(if *format == IndexFormat::Uint16 { 2 } else { 4 }).map(index).collect()
            }
        };
        match indices.as_chunks() {
            (triangles, []) => Scene::mesh(&vertices, triangles),
            _ => Err(Error::invalid(format!(
                "the buffers hold {} corners, which is not a whole number of triangles",
                indices.len()
            ))),
        }
    }
}
