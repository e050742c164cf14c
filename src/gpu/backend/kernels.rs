//! Compiles the shaders, and learns from their source what each entry point binds.

use std::collections::HashMap;

use super::wgpu;
#[cfg(not(target_family = "wasm"))]
use super::wgpu::naga;
use crate::gpu::shaders::SHADERS;
use crate::values::error::{Error, Result};

pub struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    /// The name and number of each resource that it uses.
    pub bindings: Vec<(String, u32)>,
}

/// Every entry point, by name.
pub type Kernels = HashMap<String, Kernel>;

pub fn compile(device: &wgpu::Device) -> Result<Kernels> {
    let mut kernels = Kernels::new();
    for source in SHADERS.map(<[&str]>::concat) {
        let parsed = naga::front::wgsl::parse_str(&source)
            .map_err(|error| Error::Gpu(error.emit_to_string(&source)))?;
        let uses = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default())
            .validate(&parsed)
            .map_err(|error| Error::Gpu(format!("a shader is invalid: {error:?}")))?;
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("clearway"),
            source: wgpu::ShaderSource::Wgsl(source.as_str().into()),
        });
        for (index, entry_point) in parsed.entry_points.iter().enumerate() {
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&entry_point.name),
                layout: None,
                module: &module,
                entry_point: Some(&entry_point.name),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                cache: None,
            });
            let bindings = (parsed.global_variables.iter())
                .filter(|&(handle, _)| !uses.get_entry_point(index)[handle].is_empty())
                .filter_map(|(_, global)| Some((global.name.clone()?, global.binding.as_ref()?.binding)));
            kernels.insert(entry_point.name.clone(), Kernel { pipeline, bindings: bindings.collect() });
        }
    }
    Ok(kernels)
}
