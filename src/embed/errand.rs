//! One re-bake: what the host's thread prepares, and the thread that does the rest.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::buffers::Packing;
use super::fields::{Fields, is_flipped};
use super::gpu::stages::{self, Plan};
use super::gpu::survey::{Courier, Survey, read_ahead};
use super::gpu::trip::{Delivery, Receipt, Trip};
use super::gpu::workspace::{Resource, Workspace};
use super::gpu::{self, catching_errors, unfinished};
use super::source::{Kind, Source};
use super::wgpu;
use crate::bake::quantise::quantise;
use crate::bake::{BakeOptions, Job, find_discs};
use crate::corridor::Map;
use crate::error::{Error, Result};
use crate::field::Volume;
use crate::field::gauge::Gauge;
use crate::frame::Frame;
use crate::obstacle::Obstacle;
use crate::progress::{BakeReport, Stages};
use crate::scene::Scene;

/// What lasts from one bake to the next.
pub struct Desk {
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

impl Desk {
    pub fn new(workspace: Workspace) -> Self {
        Self { workspace, fields: None, last: None }
    }

    /// The fields, if the last bake wrote them.
    pub fn published(&self) -> Option<Fields> {
        self.fields.clone().filter(|fields| self.workspace.resident_rows() == Some(0..fields.height.height()))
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
    Unpack(Packing),
    /// There were none, because the scene is not on the device yet.
    Upload(Arc<Scene>),
}

pub struct Errand {
    options: BakeOptions,
    obstacles: Vec<Obstacle>,
    notes: Vec<String>,
    started: Instant,
}

/// A bake on its own thread. Dropping it abandons the bake.
pub struct Flight {
    thread: Option<JoinHandle<(Desk, Result<Map>)>>,
    outbox: std::sync::Mutex<mpsc::Receiver<wgpu::CommandBuffer>>,
    abandoned: Arc<AtomicBool>,
    failure: Option<Error>,
}

/// Leaves submitting to the host's thread.
struct Outbox {
    device: wgpu::Device,
    sender: mpsc::Sender<wgpu::CommandBuffer>,
    abandoned: Arc<AtomicBool>,
}

impl Errand {
    pub fn new(options: BakeOptions, obstacles: Vec<Obstacle>) -> Self {
        Self { options, obstacles, notes: Vec::new(), started: Instant::now() }
    }

    /// Plans the passes for the host's encoder.
    pub fn prepare(&mut self, desk: &mut Desk, source: Source) -> Result<(Work, Option<Trip>)> {
        match source.0 {
            Kind::Texture(top) => {
                let (view, (frame, volume, gauge)) = (top.view(desk.workspace.limit)?, top.grid(&self.options)?);
                desk.workspace.resources.insert("source", Resource::View(view));
                Ok(plan(desk, Job::new((frame, volume), &self.obstacles)?, Some(gauge)))
            }
            Kind::Buffers(buffers) => {
                buffers.fetch(&mut desk.workspace).map(|(packing, trip)| (Work::Unpack(packing), Some(trip)))
            }
            Kind::Scene(scene) => match desk.last.clone() {
                Some(Quantised { scene: last, grid, notes }) if Arc::ptr_eq(&last, scene) && desk.workspace.holds(&grid.1, &(0..grid.1.size[1])) => {
                    self.notes = notes;
                    Ok(plan(desk, Job::new(grid, scene.obstacles.iter().chain(&self.obstacles))?, None))
                }
                _ => Ok((Work::Upload(scene.clone()), None)),
            },
        }
    }

    /// Starts the thread, and only then records, so that a failure leaves the encoder as it was.
    pub fn start(self, mut desk: Desk, work: Work, record: impl FnOnce() -> Option<Receipt>) -> Result<Flight> {
        let ((sender, outbox), (handover, receipts)) = (mpsc::channel(), mpsc::channel());
        let abandoned = Arc::new(AtomicBool::new(false));
        let courier = Outbox { device: desk.workspace.device.clone(), sender, abandoned: abandoned.clone() };
        let thread = std::thread::Builder::new().name("clearway bake".into()).spawn(move || {
            let receipt = receipts.recv().ok().flatten();
            let outcome = catching_errors(&courier.device, || self.finish(&mut desk, work, receipt, &courier));
            (desk, outcome)
        });
        let thread = thread.map_err(|error| Error::Gpu(format!("cannot start the bake's thread: {error}")))?;
        handover.send(record()).map_err(unfinished)?;
        Ok(Flight { thread: Some(thread), outbox: outbox.into(), abandoned, failure: None })
    }

    fn finish(mut self, desk: &mut Desk, work: Work, mut receipt: Option<Receipt>, courier: &Outbox) -> Result<Map> {
        let mut stages = self.options.stages();
        let mut wait = || courier.wait(receipt.take().ok_or_else(|| unfinished("nothing was recorded"))?);
        let job = match work {
            Work::Collect(job) => job,
            Work::Bake(job) => wait().map(|_| job)?,
            Work::Unpack(packing) => {
                let scene = Arc::new(stages.time("mesh", || packing.unpack(&wait()?))?);
                stages.time("quantise", || self.quantise(desk, scene))?
            }
            Work::Upload(scene) => stages.time("quantise", || self.quantise(desk, scene))?,
        };
        let found = find_discs(&mut stages, |stages, accept| {
            Survey { workspace: &mut desk.workspace, volume: &job.volume, courier, stages }.run(receipt, accept)
        })?;
        let mut map = job.finish(found, &self.options, &mut stages)?;
        let (adapter, duration) = (Some(courier.device.adapter_info().name), self.started.elapsed());
        map.report = Some(BakeReport { adapter, duration, stages: stages.times });
        map.notes = self.notes;
        Ok(map)
    }

    fn quantise(&mut self, desk: &mut Desk, scene: Arc<Scene>) -> Result<Job> {
        self.notes.clone_from(&scene.notes);
        let grid = quantise(&scene, &self.options, &mut self.notes)?;
        let job = Job::new(grid.clone(), scene.obstacles.iter().chain(&self.obstacles))?;
        desk.last = Some(Quantised { scene, grid, notes: self.notes.clone() });
        desk.set_grid(&job);
        Ok(job)
    }
}

/// Plans a whole bake, after capturing the source texture if there is a gauge to read it with.
fn plan(desk: &mut Desk, job: Job, gauge: Option<Gauge>) -> (Work, Option<Trip>) {
    desk.set_grid(&job);
    let (mut plan, rows) = (Plan::new(&mut desk.workspace), 0..job.volume.size[1]);
    plan.start(&job.volume, &rows);
    if let Some(gauge) = gauge {
        stages::capture(&mut plan, gauge, is_flipped(job.frame));
    }
    match stages::bake(&mut plan, &job.volume, &rows) {
        Some(()) => (Work::Collect(job), Some(read_ahead(plan))),
        None => (Work::Bake(job), Some(plan.finish(&[]))),
    }
}

impl Courier for Outbox {
    fn send(&self, trip: &Trip, _: &mut Stages) -> Result<Receipt> {
        let (commands, receipt) = catching_errors(&self.device, || {
            let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
            let receipt = trip.record(&mut encoder);
            Ok((encoder.finish(), receipt))
        })?;
        self.sender.send(commands).map(|()| receipt).map_err(|_| unfinished("the baker was dropped"))
    }

    /// A host may pause for as long as it likes.
    fn wait(&self, receipt: Receipt) -> Result<Delivery> {
        receipt.redeem(Duration::MAX, || self.abandoned.load(Relaxed))
    }
}

impl Flight {
    /// The outcome once there is one, with the desk unless the thread panicked.
    pub fn advance(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Option<(Option<Desk>, Result<Map>)> {
        let polled = catching_errors(device, || {
            self.outbox.get_mut().into_iter().flat_map(|outbox| outbox.try_iter()).for_each(|commands| _ = queue.submit([commands]));
            gpu::poll(device, wgpu::PollType::Poll)
        });
        if let Err(error) = polled {
            self.abandoned.store(true, Relaxed);
            self.failure.get_or_insert(error);
        }
        match self.thread.take_if(|thread| thread.is_finished())?.join() {
            Ok((desk, outcome)) => Some((Some(desk), self.failure.take().map_or(outcome, Err))),
            _ => Some((None, Err(unfinished("its thread panicked")))),
        }
    }
}

impl Drop for Flight {
    fn drop(&mut self) {
        self.abandoned.store(true, Relaxed);
    }
}
