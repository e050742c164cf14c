//! One re-bake: what the host's thread prepares, and the thread that does the rest.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::buffers::MeshLayout;
use super::fields::{Fields, is_flipped};
use super::gpu::pending::PendingReadBack;
use super::gpu::shader_bake::{ShaderBake, Submitter, read_ahead};
use super::gpu::stages::{self, Plan};
use super::gpu::submission::{ReadBack, Submission};
use super::gpu::workspace::{Resource, Workspace};
use super::gpu::{self, catching_errors, unfinished};
use super::source::{Source, SourceKind};
use super::wgpu;
use crate::bake::backend::triangulate;
use crate::bake::quantise::quantise;
use crate::bake::{BakeOptions, Job};
use crate::grid::Volume;
use crate::grid::quantiser::Quantiser;
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;
use crate::values::obstacle::Obstacle;
use crate::values::progress::Stages;
use crate::values::scene::Scene;
use crate::worlds::corridor::Map;

/// The buffers, textures and scene that a baker reuses from one bake to the next.
pub struct BakerCache {
    workspace: Workspace,
    fields: Option<Fields>,
    last: Option<Quantised>,
}

/// A scene in memory, on its grid.
#[derive(Clone)]
struct Quantised {
    scene: Arc<Scene>,
    grid: (Frame, Volume),
    notes: Vec<String>,
}

impl BakerCache {
    pub fn new(workspace: Workspace) -> Self {
        Self { workspace, fields: None, last: None }
    }

    /// The fields, if the last bake wrote them.
    pub fn published(&self) -> Option<Fields> {
        self.fields.clone().filter(|fields| self.workspace.uploaded_rows() == Some(0..fields.height.height()))
    }

    fn set_grid(&mut self, job: &Job) {
        self.fields = Fields::prepare(self.fields.take(), &mut self.workspace, job.frame, job.volume.size);
    }
}

/// What is left to do after the passes in the host's encoder.
pub enum Work {
    /// They were a whole bake.
    Collect(Job),
    /// They captured a texture too large to bake at once.
    Bake(Job),
    /// They copied a mesh.
    Unpack(MeshLayout),
    /// There were none, because the scene is not on the device yet.
    Upload(Arc<Scene>),
}

pub struct Rebake {
    options: BakeOptions,
    obstacles: Vec<Obstacle>,
    /// Unless the source is a texture.
    scene: Option<Arc<Scene>>,
    notes: Vec<String>,
    started: Instant,
}

/// A bake on its own thread. Dropping it abandons the bake.
pub struct RunningRebake {
    thread: Option<JoinHandle<(BakerCache, Result<Map>)>>,
    outbox: std::sync::Mutex<mpsc::Receiver<wgpu::CommandBuffer>>,
    abandoned: Arc<AtomicBool>,
    failure: Option<Error>,
}

/// Leaves submitting to the host's thread.
struct HostSubmitter {
    device: wgpu::Device,
    sender: mpsc::Sender<wgpu::CommandBuffer>,
    abandoned: Arc<AtomicBool>,
}

impl Rebake {
    pub fn new(options: BakeOptions, obstacles: Vec<Obstacle>) -> Self {
        Self { options, obstacles, scene: None, notes: Vec::new(), started: Instant::now() }
    }

    /// Plans the passes for the host's encoder.
    pub fn prepare(&mut self, cache: &mut BakerCache, source: Source) -> Result<(Work, Option<Submission>)> {
        match source.0 {
            SourceKind::Texture(top) => {
                let (view, (frame, volume, quantiser)) =
                    (top.view(cache.workspace.limit)?, top.grid(&self.options)?);
                cache.workspace.resources.insert("source", Resource::View(view));
                Ok(plan(cache, Job::new((frame, volume), &self.obstacles)?, Some(quantiser)))
            }
            SourceKind::Buffers(buffers) => buffers
                .fetch(&mut cache.workspace)
                .map(|(mesh_layout, submission)| (Work::Unpack(mesh_layout), Some(submission))),
            SourceKind::Scene(scene) => match cache.last.clone() {
                Some(Quantised { scene: last, grid, notes })
                    if Arc::ptr_eq(&last, scene) && cache.workspace.holds(&grid.1, &(0..grid.1.size[1])) =>
                {
                    (self.scene, self.notes) = (Some(last), notes);
                    Ok(plan(cache, Job::new(grid, scene.obstacles.iter().chain(&self.obstacles))?, None))
                }
                _ => Ok((Work::Upload(scene.clone()), None)),
            },
        }
    }

    /// Starts the thread, and only then records, so that a failure leaves the encoder as it was.
    pub fn start(
        self,
        mut cache: BakerCache,
        work: Work,
        record: impl FnOnce() -> Option<PendingReadBack>,
    ) -> Result<RunningRebake> {
        let ((sender, outbox), (handover, pendings)) = (mpsc::channel(), mpsc::channel());
        let abandoned = Arc::new(AtomicBool::new(false));
        let submitter =
            HostSubmitter { device: cache.workspace.device.clone(), sender, abandoned: abandoned.clone() };
        let thread = std::thread::Builder::new().name("clearway bake".into()).spawn(move || {
            let pending = pendings.recv().ok().flatten();
            let outcome =
                catching_errors(&submitter.device, || self.finish(&mut cache, work, pending, &submitter));
            (cache, outcome)
        });
        let thread =
            thread.map_err(|error| Error::Gpu(format!("cannot start the bake's thread: {error}")))?;
        handover.send(record()).map_err(unfinished)?;
        Ok(RunningRebake { thread: Some(thread), outbox: outbox.into(), abandoned, failure: None })
    }

    fn finish(
        mut self,
        cache: &mut BakerCache,
        work: Work,
        mut pending: Option<PendingReadBack>,
        submitter: &HostSubmitter,
    ) -> Result<Map> {
        let mut stages = self.options.stages();
        let mut wait = || submitter.wait(pending.take().ok_or_else(|| unfinished("nothing was recorded"))?);
        let job = match work {
            Work::Collect(job) => job,
            Work::Bake(job) => wait().map(|_| job)?,
            Work::Unpack(mesh_layout) => {
                let scene = Arc::new(stages.time("mesh", || mesh_layout.unpack(&wait()?))?);
                stages.time("quantise", || self.quantise(cache, scene))?
            }
            Work::Upload(scene) => stages.time("quantise", || self.quantise(cache, scene))?,
        };
        let recorded =
            pending.map(|pending| stages.time("shaders", || submitter.wait(pending))).transpose()?;
        let (workspace, volume) = (&mut cache.workspace, &job.volume);
        let found = pollster::block_on(
            ShaderBake { workspace, volume, submitter, stages: &mut stages }.run(recorded),
        )?;
        let found = triangulate(found, &mut stages)?;
        let mut map = job.finish(found, self.scene.as_deref(), &self.options, &mut stages)?;
        map.report = Some(stages.report(Some(submitter.device.adapter_info().name), self.started));
        map.notes = self.notes;
        Ok(map)
    }

    fn quantise(&mut self, cache: &mut BakerCache, scene: Arc<Scene>) -> Result<Job> {
        self.notes.clone_from(&scene.notes);
        let grid = quantise(&scene, &self.options, &mut self.notes)?;
        let job = Job::new(grid.clone(), scene.obstacles.iter().chain(&self.obstacles))?;
        self.scene = Some(scene.clone());
        cache.last = Some(Quantised { scene, grid, notes: self.notes.clone() });
        cache.set_grid(&job);
        Ok(job)
    }
}

/// Plans a whole bake, after capturing the source texture if there is a quantiser to read it with.
fn plan(cache: &mut BakerCache, job: Job, quantiser: Option<Quantiser>) -> (Work, Option<Submission>) {
    cache.set_grid(&job);
    let (mut plan, rows) = (Plan::new(&mut cache.workspace), 0..job.volume.size[1]);
    plan.start(&job.volume, &rows);
    if let Some(quantiser) = quantiser {
        stages::capture(&mut plan, quantiser, is_flipped(job.frame));
    }
    match stages::bake(&mut plan, &job.volume, &rows) {
        Some(()) => (Work::Collect(job), Some(read_ahead(plan))),
        None => (Work::Bake(job), Some(plan.finish(&[]))),
    }
}

impl Submitter for HostSubmitter {
    async fn round_trip(&self, submission: &Submission, stages: &mut Stages) -> Result<ReadBack> {
        let (commands, pending) = catching_errors(&self.device, || {
            let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
            let pending = submission.record(&mut encoder);
            Ok((encoder.finish(), pending))
        })?;
        self.sender.send(commands).map_err(|_| unfinished("the baker was dropped"))?;
        stages.time("read-back", || self.wait(pending))
    }
}

impl HostSubmitter {
    /// A host may pause for as long as it likes.
    fn wait(&self, pending: PendingReadBack) -> Result<ReadBack> {
        pending.wait(Duration::MAX, || self.abandoned.load(Relaxed))
    }
}

impl RunningRebake {
    /// The outcome once there is one, with the cache unless the thread panicked.
    pub fn advance(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Option<(Option<BakerCache>, Result<Map>)> {
        // Polling runs the host's callbacks, so no scope may be open. It goes first, to leave few for a submission.
        let polled = gpu::poll(device, wgpu::PollType::Poll).and_then(|()| {
            let mut waiting = self.outbox.get_mut().into_iter().flat_map(|outbox| outbox.try_iter());
            waiting.try_for_each(|commands| submit(device, queue, commands))
        });
        if let Err(error) = polled {
            self.abandoned.store(true, Relaxed);
            self.failure.get_or_insert(error);
        }
        match self.thread.take_if(|thread| thread.is_finished())?.join() {
            Ok((cache, outcome)) => Some((Some(cache), self.failure.take().map_or(outcome, Err))),
            _ => Some((None, Err(unfinished("its thread panicked")))),
        }
    }
}

/// Submits on the host's thread, which also runs any of its callbacks that have come due.
fn submit(device: &wgpu::Device, queue: &wgpu::Queue, commands: wgpu::CommandBuffer) -> Result<()> {
    let caught = catching_errors(device, || {
        let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
        queue.submit([commands]);
        Ok(pollster::block_on(scope.pop()))
    })?;
    match caught.map(|error| error.to_string()) {
        Some(error) if error.contains("Queue::submit") => return Err(unfinished(error)),
        // wgpu cannot raise an error again, so a call that always fails carries it to the host as its label.
        Some(error) => {
            let label = Some(&*format!("an error in a callback that Baker::poll ran: {error}"));
            let usage = wgpu::BufferUsages::empty();
            _ = device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: 0,
                usage,
                mapped_at_creation: false,
            });
        }
        None => {}
    }
    Ok(())
}

impl Drop for RunningRebake {
    fn drop(&mut self) {
        self.abandoned.store(true, Relaxed);
    }
}
