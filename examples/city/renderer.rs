//! A small renderer with two passes: the city as the player sees it, and its depth from straight above.

use clearway::DebugVertex;
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, vec3};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::people::Person;
use crate::town::{Block, SIZE};
use crate::wgpu;

/// A texel of the top-down depth, and so a cell of the map, in metres.
pub const CELL: f32 = 0.25;
/// The box that the top-down camera sees.
pub const BOUNDS: [[f32; 3]; 2] = [[0.0, -1.0, 0.0], [SIZE.x, 15.0, SIZE.y]];
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;
const AGENT_SIDES: u32 = 12;

/// `Instance` in `city.wgsl`.
type Instance = [f32; 10];

pub struct Renderer {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub top_down: wgpu::Texture,
    depth_only: wgpu::RenderPipeline,
    solid: wgpu::RenderPipeline,
    lines: wgpu::RenderPipeline,
    /// The multisampled colour and depth for the last target's size.
    attachments: Option<[wgpu::Texture; 2]>,
}

pub fn texture(
    device: &wgpu::Device,
    size: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn block_instances(blocks: &[Block]) -> Vec<Instance> {
    let ground = Block { centre: SIZE / 2.0, size: SIZE, height: 0.0, turn: 0.0, colour: [0.3, 0.32, 0.35] };
    let instance = |&Block { centre, size, height, turn, colour: [red, green, blue] }| {
        [centre.x, centre.y, size.x, size.y, height, turn, 4.0, red, green, blue]
    };
    blocks.iter().chain([&ground]).map(instance).collect()
}

fn person_instance(&Person { position, radius, colour: [red, green, blue], .. }: &Person) -> Instance {
    [
        position.x,
        position.y,
        2.0 * radius,
        2.0 * radius,
        1.2 + radius,
        0.0,
        AGENT_SIDES as f32,
        red,
        green,
        blue,
    ]
}

impl Renderer {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue, format: TextureFormat) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("city.wgsl"));
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Float32x3],
        };
        let vertices = wgpu::VertexBufferLayout {
            array_stride: size_of::<DebugVertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4],
        };
        let targets = &[Some(format.into())];
        let pipeline = |vertex: &str, fragment: Option<&str>, layout, topology| {
            let compilation_options = wgpu::PipelineCompilationOptions::default;
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: compilation_options(),
                    buffers: &[Some(layout)],
                },
                fragment: fragment.map(|name| wgpu::FragmentState {
                    module,
                    entry_point: Some(name),
                    compilation_options: compilation_options(),
                    targets,
                }),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::Less),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                multisample: wgpu::MultisampleState {
                    count: if fragment.is_some() { SAMPLES } else { 1 },
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            depth_only: pipeline("prism", None, instances.clone(), wgpu::PrimitiveTopology::TriangleList),
            solid: pipeline("prism", Some("shade"), instances, wgpu::PrimitiveTopology::TriangleList),
            lines: pipeline("line", Some("unlit"), vertices, wgpu::PrimitiveTopology::LineList),
            top_down: texture(
                &device,
                (SIZE / CELL).as_uvec2().into(),
                DEPTH,
                1,
                TextureUsages::TEXTURE_BINDING,
            ),
            attachments: None,
            device,
            queue,
        }
    }

    pub fn draw_from_above(&self, encoder: &mut wgpu::CommandEncoder, blocks: &[Block]) {
        let [[west, bottom, north], [east, top, south]] = BOUNDS;
        let looking_down = view::look_at_mat4(Vec3::Y * top, Vec3::ZERO, Vec3::NEG_Z);
        let camera = directx::orthographic(west, east, -south, -north, 0.0, top - bottom) * looking_down;
        let mut pass = begin(encoder, &[], &self.top_down);
        // A texel is drawn only if its centre is covered, so boxes are widened by half its diagonal.
        self.select(&mut pass, &self.depth_only, camera, CELL * 0.71);
        self.draw_prisms(&mut pass, &block_instances(blocks), 4);
    }

    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture, frame: &Frame) {
        let (size, old) = ([target.width(), target.height()], self.attachments.take());
        let [colour, depth] = old.filter(|[colour, _]| colour.size() == target.size()).unwrap_or_else(|| {
            [target.format(), DEPTH]
                .map(|format| texture(&self.device, size, format, SAMPLES, TextureUsages::empty()))
        });
        let [samples, resolved, distances] =
            [&colour, target, frame.distances].map(|texture| texture.create_view(&Default::default()));
        let sky = wgpu::Color { r: 0.024, g: 0.028, b: 0.04, a: 1.0 };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store: wgpu::StoreOp::Discard };
        let attachment = wgpu::RenderPassColorAttachment {
            view: &samples,
            depth_slice: None,
            resolve_target: Some(&resolved),
            ops,
        };
        let mut pass = begin(encoder, &[Some(attachment)], &depth);

        let middle = vec3(SIZE.x / 2.0, 0.0, SIZE.y / 2.0 + 2.0);
        let eye = view::look_at_mat4(middle + vec3(0.0, 125.0, 72.0), middle, Vec3::Y);
        let camera = directx::perspective(0.52, size[0] as f32 / size[1] as f32, 50.0, 300.0) * eye;
        self.select(&mut pass, &self.solid, camera, 0.0);
        pass.set_bind_group(
            1,
            &self.bind(&self.solid, 1, wgpu::BindingResource::TextureView(&distances)),
            &[],
        );
        self.draw_prisms(&mut pass, &block_instances(frame.blocks), 4);
        self.draw_prisms(
            &mut pass,
            &frame.people.iter().map(person_instance).collect::<Vec<_>>(),
            AGENT_SIDES,
        );
        self.select(&mut pass, &self.lines, camera, 0.0);
        pass.set_vertex_buffer(0, self.buffer(frame.lines, BufferUsages::VERTEX).slice(..));
        pass.draw(0..frame.lines.len() as u32, 0..1);
        self.attachments = Some([colour, depth]);
    }

    fn buffer<T: bytemuck::Pod>(&self, values: &[T], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(values),
            usage,
        })
    }

    fn bind(
        &self,
        pipeline: &wgpu::RenderPipeline,
        group: u32,
        resource: wgpu::BindingResource,
    ) -> wgpu::BindGroup {
        let (layout, entries) =
            (&pipeline.get_bind_group_layout(group), &[wgpu::BindGroupEntry { binding: 0, resource }]);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    fn select(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        camera: Mat4,
        margin: f32,
    ) {
        let uniform = self.buffer(
            &[&camera.to_cols_array()[..], &[SIZE.x, SIZE.y, margin, 0.0]].concat(),
            BufferUsages::UNIFORM,
        );
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.bind(pipeline, 0, uniform.as_entire_binding()), &[]);
    }

    fn draw_prisms(&self, pass: &mut wgpu::RenderPass, instances: &[Instance], sides: u32) {
        pass.set_vertex_buffer(0, self.buffer(instances, BufferUsages::VERTEX).slice(..));
        pass.draw(0..sides * 9, 0..instances.len() as u32);
    }
}

/// What one picture shows.
pub struct Frame<'a> {
    pub blocks: &'a [Block],
    pub people: &'a [Person],
    pub lines: &'a [DebugVertex],
    pub distances: &'a wgpu::Texture,
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
    depth: &wgpu::Texture,
) -> wgpu::RenderPass<'a> {
    let view = &depth.create_view(&Default::default());
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
    let depth_stencil_attachment =
        Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments,
        depth_stencil_attachment,
        ..Default::default()
    })
}
