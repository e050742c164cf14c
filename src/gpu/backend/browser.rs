//! A browser's WebGPU device, which answers only while the caller yields.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use futures_channel::oneshot;

use super::kernels::compile;
use super::shader_bake::{ShaderBake, Submitter};
use super::submission::{ReadBack, StagedBuffer, Submission};
use super::workspace::Workspace;
use super::{REFUSED, in_error_scopes, unfinished, wgpu};
use crate::grid::Volume;
use crate::grid::driver::WallsAndAxis;
use crate::values::error::{Error, Result};
use crate::values::progress::Stages;

thread_local! {
    /// The last bake's device. A bake takes it, because two at once would mix their error scopes.
    static IDLE: Cell<Option<BrowserGpu>> = const { Cell::new(None) };
}

/// An open device with the shaders compiled on it.
pub struct BrowserGpu {
    name: String,
    blank: Workspace,
    is_lost: Arc<AtomicBool>,
}

impl BrowserGpu {
    pub async fn open() -> Result<Self> {
        if let Some(idle) = IDLE.take().filter(|idle| !idle.is_lost.load(Relaxed)) {
            return Ok(idle);
        }
        let no_adapter = || Error::Gpu("there is no WebGPU adapter".into());
        // Without WebGPU, making an instance would panic.
        if !wgpu::util::is_browser_webgpu_supported().await {
            return Err(no_adapter());
        }
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = instance.request_adapter(&Default::default()).await.map_err(|_| no_adapter())?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = (adapter.request_device(&descriptor).await)
            .map_err(|error| Error::Gpu(format!("the WebGPU device did not open: {error}")))?;
        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = is_lost.clone();
        device.set_device_lost_callback(move |_, _| flag.store(true, Relaxed));
        let kernels = in_error_scopes(&device, async || compile(&device)).await?;
        let blank = Workspace::with(&device, &queue, Arc::new(kernels));
        Ok(Self { name: name_of(adapter.get_info()), blank, is_lost })
    }

    /// Returns the adapter's name too.
    pub async fn run(self, volume: &Volume, stages: &mut Stages) -> Result<(WallsAndAxis, String)> {
        let (mut workspace, name) = (self.blank.fresh(), self.name.clone());
        let mut bake = ShaderBake { workspace: &mut workspace, volume, submitter: &self, stages };
        let found = in_error_scopes(&self.blank.device, async || bake.run(None).await).await;
        workspace.destroy();
        if !matches!(found, Err(Error::Gpu(_))) {
            IDLE.set(Some(self));
        }
        Ok((found?, name))
    }

    fn submit<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.blank.device.create_command_encoder(&Default::default());
        let recorded = record(&mut encoder);
        self.blank.queue.submit([encoder.finish()]);
        recorded
    }

    async fn work_done(&self) -> Result<()> {
        let (sender, receiver) = oneshot::channel();
        self.blank.queue.on_submitted_work_done(move || _ = sender.send(()));
        receiver.await.map_err(unfinished)
    }
}

/// Most browsers keep the adapter's own name to themselves.
fn name_of(adapter: wgpu::AdapterInfo) -> String {
    match adapter.device_type {
        _ if !adapter.name.is_empty() => adapter.name,
        wgpu::DeviceType::Cpu => "WebGPU in software".into(),
        _ => "WebGPU".into(),
    }
}

async fn map(StagedBuffer { staging, size, .. }: &StagedBuffer) -> Result<()> {
    let (sender, receiver) = oneshot::channel();
    staging.map_async(wgpu::MapMode::Read, ..*size, move |outcome| _ = sender.send(outcome));
    receiver.await.ok().and_then(Result::ok).ok_or_else(|| unfinished(REFUSED))
}

impl Submitter for BrowserGpu {
    async fn round_trip(&self, submission: &Submission, stages: &mut Stages) -> Result<ReadBack> {
        let pieces = submission.pieces();
        for (number, (stage, piece)) in (1..).zip(pieces.iter().cloned()) {
            let stage = if stages.times_shaders { stage } else { "shaders" };
            let started = stages.begin(stage);
            self.submit(|encoder| submission.record_piece(encoder, piece));
            if stages.times_shaders || number == pieces.len() {
                self.work_done().await?;
            }
            stages.end(stage, started);
        }
        let started = stages.begin("read-back");
        let staged_buffers = self.submit(|encoder| submission.record_copies(encoder));
        for staged in &staged_buffers {
            map(staged).await?;
        }
        stages.end("read-back", started);
        ReadBack::new(staged_buffers, submission.mark)
    }
}
