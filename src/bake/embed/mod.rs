//! Re-baking on a renderer's own device, without blocking its thread.
//!
//! Only the host's thread submits or polls, because either can run the host's own callbacks.

mod buffers;
mod fields;
mod rebake;
mod source;
mod texture;

use std::collections::BTreeMap;
use std::fmt;

pub use self::fields::Fields;
use self::rebake::{BakerCache, Rebake, RunningRebake};
pub use self::source::Source;
use super::gpu::workspace::Workspace;
use super::{gpu, plain_texture, wgpu};
use crate::bake::BakeOptions;
use crate::values::error::{Error, Result};
use crate::values::obstacle::{Obstacle, ObstacleId};
use crate::worlds::corridor::Map;

/// Bakes again and again on a device that a renderer owns.
///
/// [`record`](Self::record) adds a bake's passes to the host's encoder, and [`poll`](Self::poll) returns
/// its map some frames later. Neither waits. No error reaches the device's own error handler.
pub struct Baker {
    options: BakeOptions,
    obstacles: BTreeMap<ObstacleId, Obstacle>,
    ids_given: u64,
    /// Has the compiled shaders, for starting again after a failure.
    blank: Workspace,
    /// The bake in flight has it.
    cache: Option<BakerCache>,
    running: Option<RunningRebake>,
    fields: Option<Fields>,
}

impl Baker {
    /// Compiles the shaders, which takes a moment: do it while a level loads. The options' backend is ignored.
    ///
    /// The device needs wgpu's default limits for compute, and no features.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: &BakeOptions) -> Result<Self> {
        options.check()?;
        let (blank, obstacles) = (Workspace::new(device, queue)?, BTreeMap::new());
        Ok(Self {
            options: options.clone(),
            obstacles,
            ids_given: 0,
            blank,
            cache: None,
            running: None,
            fields: None,
        })
    }

    /// Adds an obstacle to every later bake.
    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<ObstacleId> {
        obstacle.check()?;
        self.ids_given += 1;
        self.obstacles.insert(ObstacleId(self.ids_given), obstacle);
        Ok(ObstacleId(self.ids_given))
    }

    /// Replaces an obstacle, to move, turn or reshape it.
    pub fn set_obstacle(&mut self, id: ObstacleId, obstacle: Obstacle) -> Result<()> {
        obstacle.check()?;
        *self.obstacles.get_mut(&id).ok_or_else(|| Error::invalid("this baker has no such obstacle"))? =
            obstacle;
        Ok(())
    }

    /// Removes an obstacle and returns it, if it was there.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Option<Obstacle> {
        self.obstacles.remove(&id)
    }

    /// Whether the last bake's outcome has been returned, so that another can start.
    pub fn is_idle(&self) -> bool {
        self.running.is_none()
    }

    /// Starts a bake of the source, as it is at this point in the encoder, and of the obstacles as they are now.
    ///
    /// Submit the encoder as usual, and keep the source alive until then. If this fails, nothing was recorded.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, source: Source<'_>) -> Result<()> {
        if !self.is_idle() {
            return Err(Error::invalid("a bake is in flight; poll until its outcome is returned"));
        }
        let mut cache = self.cache.take().unwrap_or_else(|| BakerCache::new(self.blank.fresh()));
        let obstacles = self.obstacles.values().cloned().collect();
        let mut rebake = Rebake::new(self.options.clone(), obstacles);
        let (work, submission) =
            gpu::catching_errors(&self.blank.device, || rebake.prepare(&mut cache, source))?;
        self.running =
            Some(rebake.start(cache, work, || submission.map(|submission| submission.record(encoder)))?);
        Ok(())
    }

    /// Moves the bake in flight along, and returns its outcome once there is one. Call it every frame.
    ///
    /// It polls the device, and submits further passes when a bake needs them.
    pub fn poll(&mut self) -> Option<Result<Map>> {
        let (cache, outcome) = self.running.as_mut()?.advance(&self.blank.device, &self.blank.queue)?;
        self.running = None;
        if outcome.is_ok() {
            self.fields = cache.as_ref().and_then(BakerCache::published);
        }
        // After a failure on the device, its buffers may be half written or still waiting to be mapped.
        self.cache = cache.filter(|_| !matches!(outcome, Err(Error::Gpu(_))));
        Some(outcome)
    }

    /// The height and distance fields, once a bake has succeeded. A scene baked in bands has none.
    pub fn fields(&self) -> Option<&Fields> {
        self.fields.as_ref()
    }
}

impl fmt::Debug for Baker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut baker = formatter.debug_struct("Baker");
        baker
            .field("obstacles", &self.obstacles.len())
            .field("is_idle", &self.is_idle())
            .finish_non_exhaustive()
    }
}
