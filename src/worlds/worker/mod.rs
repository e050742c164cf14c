//! Answers queries on another thread, so that the game's never waits.
//!
//! Requests go out through one ring and replies come back through another, in the same order. So a reply
//! needs no id, and the version of the world that it is for is known as soon as the request is made.

mod message;
mod thread;

use std::any::Any;
use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::JoinHandle;

use rtrb::{Consumer, Producer, RingBuffer};

use self::message::{Assignment, PathRequest, Reply};
use self::thread::Signals;
use crate::values::error::{Error, QueryError, Result};
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::Query;
use crate::worlds::world::World;

const MAX_CAPACITY: usize = 1 << 20;

/// Names a request to the [`Worker`] that it was made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(u64);

/// The outcome of a request.
#[derive(Debug)]
#[non_exhaustive]
pub struct Answer<T = Path> {
    /// The request that this answers.
    pub ticket: Ticket,
    /// The [version](Worker::version) of the world that it is for.
    pub version: u64,
    /// What was found, or why nothing was.
    pub result: Result<T, QueryError>,
}

/// A request was refused because the worker has as many as it can hold. [`Worker::poll`] makes room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the worker's ring is full; poll it, and then ask again")]
#[non_exhaustive]
pub struct WorkerFull;

impl From<WorkerFull> for Error {
    fn from(error: WorkerFull) -> Self {
        Self::Invalid(error.to_string())
    }
}

type Callback<Game> = Box<dyn FnOnce(&mut Game, Reply) + Send>;

/// A thread that answers queries about a world of any kind.
///
/// No method waits for it or takes a lock, except that [`close`](Self::close) and dropping it join it.
/// Callbacks run in order inside [`poll`](Self::poll), which lends them the game's state.
///
/// ```
/// use clearway::{Answer, AreaPlan, Areas, Query, Worker};
///
/// let hall = Areas::new(AreaPlan::new().add_rectangle("hall", [0, 0], [9, 9]))?;
/// let mut worker = Worker::new(hall, 64)?;
/// worker.path([1.0, 1.0], [4.0, 5.0], &Query::new(), |lengths: &mut Vec<f64>, answer: Answer| {
///     lengths.push(answer.result.map_or(f64::INFINITY, |path| path.length()));
/// })?;
/// let mut lengths = Vec::new();
/// while worker.pending() > 0 {
///     worker.poll(&mut lengths); // Once a frame, in a game.
/// }
/// assert_eq!(lengths, [5.0]);
/// # Ok::<(), clearway::Error>(())
/// ```
pub struct Worker<Game = ()> {
    requests: Producer<Assignment>,
    replies: Consumer<Reply>,
    signals: Arc<Signals>,
    /// One for each request not yet polled, oldest first. There are never more than either ring holds.
    callbacks: VecDeque<Callback<Game>>,
    /// The number of the oldest.
    oldest: u64,
    version: u64,
    thread: Option<JoinHandle<()>>,
}

impl<Game> Worker<Game> {
    /// Starts the thread. `capacity`, from 1 to 1,048,576, is the most requests that may be waiting to be polled.
    ///
    /// Give it any kind of world, or an `Arc<World>` to share one with other workers.
    pub fn new(world: impl Into<Arc<World>>, capacity: usize) -> Result<Self> {
        if !(1..=MAX_CAPACITY).contains(&capacity) {
            return Err(Error::invalid(format!(
                "a worker's capacity must be 1 to {MAX_CAPACITY}, not {capacity}"
            )));
        }
        let ((requests, inbox), (outbox, replies)) = (RingBuffer::new(capacity), RingBuffer::new(capacity));
        let signals = Arc::new(Signals::new(capacity));
        let (world, shared) = (world.into(), signals.clone());
        let thread = std::thread::Builder::new()
            .name("clearway".into())
            .spawn(move || thread::serve(world, inbox, outbox, &shared))
            .map_err(|error| Error::invalid(format!("cannot start the worker's thread: {error}")))?;
        let callbacks = VecDeque::with_capacity(capacity);
        Ok(Self { requests, replies, signals, callbacks, oldest: 0, version: 0, thread: Some(thread) })
    }

    /// Asks for a path, as [`World::path`] finds it.
    pub fn path(
        &mut self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
        callback: impl FnOnce(&mut Game, Answer) + Send + 'static,
    ) -> Result<Ticket, WorkerFull> {
        self.submit(Assignment::Path(PathRequest::new([from.into(), to.into()], *query)), callback)
    }

    /// Asks for anything else, such as a trace or a nearest point. The job runs on the worker's thread.
    pub fn run<T: Any + Send>(
        &mut self,
        job: impl FnOnce(&World) -> T + Send + 'static,
        callback: impl FnOnce(&mut Game, Answer<T>) + Send + 'static,
    ) -> Result<Ticket, WorkerFull> {
        self.submit(Assignment::Run(Box::new(|world| Box::new(job(world)))), callback)
    }

    /// Replaces the world for every later request, and returns the new version. Earlier requests use the old
    /// world, which the worker's thread then lets go.
    pub fn swap(&mut self, world: impl Into<Arc<World>>) -> Result<u64, WorkerFull> {
        self.submit(Assignment::Swap(world.into()), |_, _: Answer<()>| {})?;
        Ok(self.version)
    }

    /// Changes the world for every later request, as by closing a gate, and returns the new version.
    ///
    /// The change runs on the worker's thread. If the world is shared, it runs on this worker's own
    /// snapshot. To get the edited world back, have the change return a clone of it.
    pub fn edit<T: Any + Send>(
        &mut self,
        change: impl FnOnce(&mut World) -> T + Send + 'static,
        callback: impl FnOnce(&mut Game, Answer<T>) + Send + 'static,
    ) -> Result<u64, WorkerFull> {
        self.submit(Assignment::Edit(Box::new(|world| Box::new(change(world)))), callback)?;
        Ok(self.version)
    }

    /// Makes a request's answer [`QueryError::Cancelled`], and spares the work if it has not begun.
    /// Returns false if its callback has run already.
    pub fn cancel(&mut self, Ticket(number): Ticket) -> bool {
        let is_pending = (self.oldest..self.oldest + self.pending() as u64).contains(&number);
        if is_pending {
            self.signals.cancelled(number).store(true, Ordering::Relaxed);
        }
        is_pending
    }

    /// Runs the callback of each request that has been answered, and returns how many that was.
    pub fn poll(&mut self, game: &mut Game) -> usize {
        let ready = self.replies.slots();
        for _ in 0..ready {
            self.deliver(game);
        }
        ready
    }

    /// How many requests have not been polled yet, swaps and edits included.
    pub fn pending(&self) -> usize {
        self.callbacks.len()
    }

    /// The version of the world that the next request will use: 0 at first, and one more after each swap or edit.
    /// An answer with a lower version may be out of date.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Waits for the request in progress, stops the thread, and runs every callback. Requests that had not
    /// begun are cancelled. Dropping the worker does the same without the callbacks.
    pub fn close(mut self, game: &mut Game) {
        self.stop();
        while self.pending() > 0 {
            self.deliver(game);
        }
    }

    fn submit<T: Any>(
        &mut self,
        request: Assignment,
        callback: impl FnOnce(&mut Game, Answer<T>) + Send + 'static,
    ) -> Result<Ticket, WorkerFull> {
        if self.pending() == self.requests.buffer().capacity() {
            return Err(WorkerFull);
        }
        let ticket = Ticket(self.oldest + self.pending() as u64);
        let version = self.version + u64::from(request.changes_the_world());
        self.signals.cancelled(ticket.0).store(false, Ordering::Relaxed);
        self.requests.push(request).map_err(|_| WorkerFull)?;
        self.version = version;
        self.callbacks.push_back(Box::new(move |game, reply| {
            callback(game, Answer { ticket, version, result: reply.open() })
        }));
        self.wake();
        Ok(ticket)
    }

    fn deliver(&mut self, game: &mut Game) {
        let is_wanted = !self.signals.cancelled(self.oldest).load(Ordering::Relaxed);
        let reply = self.replies.pop().ok().filter(|_| is_wanted).unwrap_or(Reply::Cancelled);
        // The books are straight before the callback runs, in case it panics.
        self.oldest += 1;
        if let Some(callback) = self.callbacks.pop_front() {
            callback(game, reply);
        }
    }

    fn wake(&self) {
        self.thread.iter().for_each(|handle| handle.thread().unpark());
    }

    fn stop(&mut self) {
        self.signals.stop.store(true, Ordering::Relaxed);
        self.wake();
        // Panics in requests are caught, so the result says nothing.
        drop(self.thread.take().map(JoinHandle::join));
    }
}

impl<Game> Drop for Worker<Game> {
    fn drop(&mut self) {
        self.stop();
    }
}

impl<Game> fmt::Debug for Worker<Game> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Worker")
            .field("pending", &self.pending())
            .field("version", &self.version)
            .finish_non_exhaustive()
    }
}
