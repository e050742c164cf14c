//! A stand-in for a renderer. Its error handler is wgpu's default, which panics.

use clearway::{BakeOptions, Map, Result};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::api::{Baker, Source};
use super::{descriptor, mapped, wgpu};
use crate::support::has_adapter;

const COPY_TO_DEPTH: &str = "
    @group(0) @binding(0) var values: texture_2d<f32>;
    @vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
        return vec4<f32>(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.5, 1.0);
    }
    @fragment fn copy(@builtin(position) at: vec4<f32>) -> @builtin(frag_depth) f32 {
        return textureLoad(values, vec2<u32>(at.xy), 0).x;
    }";

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Host {
    pub fn new() -> Option<Self> {
        Self::with_limits(wgpu::Limits::default())
    }

    pub fn with_limits(required_limits: wgpu::Limits) -> Option<Self> {
        has_adapter().then_some(())?;
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let wanted = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
        Some(Self { device, queue })
    }

    pub fn baker(&self, options: &BakeOptions) -> Baker {
        Baker::new(&self.device, &self.queue, options).unwrap()
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Submits the encoder even if recording fails, as a host would.
    pub fn bake(&self, baker: &mut Baker, source: Source) -> Result<Map> {
        let mut encoder = self.encoder();
        let recorded = baker.record(&mut encoder, source);
        self.queue.submit([encoder.finish()]);
        recorded.and_then(|()| outcome(baker))
    }

    pub fn buffer(&self, bytes: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        let (size, usage) = (bytes.len().next_multiple_of(4), usage | BufferUsages::COPY_DST);
        let wanted =
            wgpu::BufferDescriptor { label: None, size: size as u64, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&wanted);
        self.queue.write_buffer(&buffer, 0, &[bytes, &[0; 3]].concat()[..size]);
        buffer
    }

    pub fn floats(&self, size: [u32; 2], values: &[f32]) -> wgpu::Texture {
        let texture = self.device.create_texture(&descriptor(size, TextureFormat::R32Float));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size[0] * 4), ..Default::default() };
        self.queue.write_texture(
            texture.as_image_copy(),
            bytemuck::cast_slice(values),
            layout,
            texture.size(),
        );
        texture
    }

    /// A depth texture cannot be written, so this draws it.
    pub fn depths(&self, size: [u32; 2], values: &[f32], format: TextureFormat) -> wgpu::Texture {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        let texture =
            self.device.create_texture(&wgpu::TextureDescriptor { usage, ..descriptor(size, format) });
        let source = wgpu::ShaderSource::Wgsl(COPY_TO_DEPTH.into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[],
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let values = self.floats(size, values).create_view(&Default::default());
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&values),
            }],
        });
        let (mut encoder, view) = (self.encoder(), &texture.create_view(&Default::default()));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        texture
    }

    /// The texels of a float texture at most 64 wide, row by row.
    pub fn read(&self, texture: &wgpu::Texture) -> Vec<f32> {
        let (buffer, mut encoder) =
            (&self.buffer(&vec![0; texture.height() as usize * 256], BufferUsages::MAP_READ), self.encoder());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., Result::unwrap);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let texels: Vec<f32> = bytemuck::pod_collect_to_vec(&mapped(buffer));
        texels.chunks(64).flat_map(|row| row[..texture.width() as usize].to_vec()).collect()
    }
}

pub fn outcome(baker: &mut Baker) -> Result<Map> {
    for _ in 0..500_000 {
        match baker.poll() {
            Some(outcome) => return outcome,
            None => std::thread::sleep(std::time::Duration::from_micros(200)),
        }
    }
    panic!("the bake hung")
}
