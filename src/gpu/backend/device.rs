//! A device of our own, for bakes outside a renderer.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::shader_bake::{ShaderBake, Submitter};
use super::submission::{ReadBack, Submission};
use super::workspace::Workspace;
use super::{catching_errors, poll, wgpu};
use crate::grid::Volume;
use crate::grid::driver::{Adapter, Driver, GpuBackend, WallsAndAxis};
use crate::values::error::{Error, Result};
use crate::values::progress::Stages;

/// A software adapter can need minutes for a large scene; a device that takes longer has hung.
const PATIENCE: Duration = Duration::from_secs(900);

pub const DRIVER: Driver = Driver {
    is_open: || SHARED.lock().is_ok_and(|shared| shared.as_ref().is_some_and(|gpu| gpu.adapter.is_hardware)),
    adapters: || find_adapters().iter().map(describe).collect(),
    open: |allow_software| Ok(Gpu::shared(allow_software)?.map(|gpu| gpu as Arc<dyn GpuBackend>)),
};

/// An open device with the shaders compiled on it.
pub struct Gpu {
    adapter: Adapter,
    pub blank: Workspace,
    /// The last bake's buffers, for the next.
    spare: Mutex<Option<Workspace>>,
}

/// Opening a device can take most of a second, so bakes share one.
static SHARED: Mutex<Option<Arc<Gpu>>> = Mutex::new(None);

/// Every adapter that can run compute shaders, best first.
fn find_adapters() -> Vec<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    });
    adapters
}

fn describe(adapter: &wgpu::Adapter) -> Adapter {
    let info = adapter.get_info();
    Adapter {
        name: info.name,
        api: info.backend.to_string(),
        is_hardware: info.device_type != wgpu::DeviceType::Cpu,
    }
}

impl Gpu {
    /// The best adapter's device, unless there is none or it is software and that is not allowed.
    pub fn shared(allow_software: bool) -> Result<Option<Arc<Self>>> {
        let allowed = |adapter: &Adapter| allow_software || adapter.is_hardware;
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if shared.is_none() {
            let best = find_adapters().into_iter().next().filter(|best| allowed(&describe(best)));
            *shared = best.map(|best| Self::open(&best)).transpose()?.map(Arc::new);
        }
        Ok(shared.clone().filter(|gpu| allowed(&gpu.adapter)))
    }

    fn open(source: &wgpu::Adapter) -> Result<Self> {
        let adapter = describe(source);
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("clearway"),
            required_limits: source.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(source.request_device(&descriptor))
            .map_err(|error| Error::Gpu(format!("cannot open {}: {error}", adapter.name)))?;
        Ok(Self { adapter, blank: Workspace::new(&device, &queue)?, spare: Mutex::default() })
    }

    fn finish(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.blank.queue.submit([encoder.finish()]);
        poll(&self.blank.device, wgpu::PollType::Wait { submission_index: None, timeout: Some(PATIENCE) })
    }
}

impl Submitter for Gpu {
    /// Each piece is submitted alone, which keeps it too short for a watchdog.
    async fn round_trip(&self, submission: &Submission, stages: &mut Stages) -> Result<ReadBack> {
        let encoder = || self.blank.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        for (stage, piece) in submission.pieces() {
            let mut encoder = encoder();
            submission.record_piece(&mut encoder, piece);
            if stages.times_shaders {
                stages.time(stage, || self.finish(encoder))?;
            } else {
                stages.time("shaders", || self.blank.queue.submit([encoder.finish()]));
            }
        }
        let mut encoder = encoder();
        let pending = submission.record_read_back(&mut encoder);
        stages.time(if stages.times_shaders { "read-back" } else { "shaders" }, || self.finish(encoder))?;
        stages.time("read-back", || pending.wait(PATIENCE, || false))
    }
}

impl GpuBackend for Gpu {
    fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    fn run(&self, volume: &Volume, stages: &mut Stages) -> Result<WallsAndAxis> {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let mut workspace = spare().take().unwrap_or_else(|| self.blank.fresh());
        let mut bake = ShaderBake { workspace: &mut workspace, volume, submitter: self, stages };
        let found = catching_errors(&self.blank.device, || pollster::block_on(bake.run(None)));
        match found {
            // The device may be lost, so the next bake opens another.
            Err(Error::Gpu(_)) => *SHARED.lock().unwrap_or_else(PoisonError::into_inner) = None,
            _ => *spare() = workspace.for_another_scene(),
        }
        found
    }
}
