//! Compiles the shaders, and learns from their source what each buffer and entry point is called.

use std::collections::HashMap;

const COMMON: &str = include_str!("../../shaders/common.wgsl");
const FLOORS: &str = include_str!("../../shaders/floors.wgsl");

/// Each shader, after any that it builds on.
const SHADERS: [&[&str]; 8] = [
    &[COMMON, include_str!("../../shaders/scan.wgsl")],
    &[COMMON, include_str!("../../shaders/raster.wgsl")],
    &[COMMON, include_str!("../../shaders/heightfield.wgsl")],
    &[COMMON, FLOORS, include_str!("../../shaders/borders.wgsl")],
    &[COMMON, FLOORS, include_str!("../../shaders/runs.wgsl")],
    &[COMMON, FLOORS, include_str!("../../shaders/outline.wgsl")],
    &[COMMON, FLOORS, include_str!("../../shaders/flood.wgsl")],
    &[COMMON, FLOORS, include_str!("../../shaders/axis.wgsl")],
];

pub struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    /// The binding of each buffer that its shader declares.
    pub bindings: HashMap<String, u32>,
}

/// Every entry point, by name.
pub struct Kernels(pub HashMap<String, Kernel>);

impl Kernels {
    pub fn compile(device: &wgpu::Device) -> Self {
        let mut kernels = HashMap::new();
        for source in SHADERS.map(<[&str]>::concat) {
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.as_str().into()),
            });
            for name in source.split("@compute").skip(1).filter_map(|rest| between(rest, "fn ", '(')) {
                let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(name),
                    layout: None,
                    module: &module,
                    entry_point: Some(name),
                    compilation_options: wgpu::PipelineCompilationOptions::default(),
                    cache: None,
                });
                kernels.insert(
                    name.to_owned(),
                    Kernel { pipeline, bindings: source.lines().filter_map(binding).collect() },
                );
            }
        }
        Self(kernels)
    }
}

fn binding(line: &str) -> Option<(String, u32)> {
    Some((between(line, "> ", ':')?.to_owned(), between(line, "@binding(", ')')?.parse().ok()?))
}

fn between<'a>(text: &'a str, opening: &str, closing: char) -> Option<&'a str> {
    Some(text.split_once(opening)?.1.split_once(closing)?.0)
}
