//! Announces and times the stages of a build.

use std::sync::Arc;
use std::time::Duration;
#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

// The standard clock traps in a browser.
#[cfg(target_family = "wasm")]
pub use web_time::Instant;

/// Told the name of each stage as it starts.
#[derive(Clone, Default)]
pub struct Listener(pub Option<Arc<Announce>>);

type Announce = dyn Fn(&str) + Send + Sync;

impl std::fmt::Debug for Listener {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}

#[derive(Default)]
pub struct Stages {
    pub listener: Listener,
    pub times: Vec<(&'static str, Duration)>,
    /// Whether to wait for each stage on a GPU, to time it.
    #[cfg_attr(not(feature = "__gpu"), expect(dead_code))]
    pub times_shaders: bool,
    pub bytes_read: u64,
}

impl Stages {
    pub fn report(self, adapter: Option<String>, started: Instant) -> BakeReport {
        BakeReport {
            adapter,
            duration: started.elapsed(),
            stages: self.times,
            bytes_read_back: self.bytes_read,
        }
    }

    pub fn time<T>(&mut self, name: &'static str, stage: impl FnOnce() -> T) -> T {
        let started = self.begin(name);
        let result = stage();
        self.end(name, started);
        result
    }

    pub fn begin(&self, name: &'static str) -> Instant {
        if let Some(listener) = &self.listener.0 {
            listener(name);
        }
        Instant::now()
    }

    pub fn end(&mut self, name: &'static str, started: Instant) {
        match self.times.iter_mut().find(|(earlier, _)| *earlier == name) {
            Some((_, time)) => *time += started.elapsed(),
            None => self.times.push((name, started.elapsed())),
        }
    }
}

/// How a bake went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakeReport {
    /// The adapter that ran the shaders, or `None` if the CPU backend served.
    pub adapter: Option<String>,
    /// The time from a scene in memory to a map that answers queries, without opening the device.
    /// The waypoints and the graph for exact routes are not in it: a map makes them when first asked.
    pub duration: Duration,
    /// The time of each stage, in order. The shaders are one stage, unless
    /// [`BakeOptions::time_shaders`](crate::BakeOptions::time_shaders) is set.
    pub stages: Vec<(&'static str, Duration)>,
    /// How much came back from the GPU.
    pub bytes_read_back: u64,
}
