//! The worker's own thread.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rtrb::{Consumer, Producer};

use super::message::{Assignment, JobResult, Reply};
use crate::values::error::QueryError;
use crate::worlds::world::World;

/// What the game's thread says out of turn. The rings and unparking order these, so they can be relaxed.
pub struct Signals {
    pub stop: AtomicBool,
    /// One for each place in the ring.
    cancelled: Box<[AtomicBool]>,
}

impl Signals {
    pub fn new(capacity: usize) -> Self {
        Self { stop: false.into(), cancelled: (0..capacity).map(|_| false.into()).collect() }
    }

    pub fn cancelled(&self, number: u64) -> &AtomicBool {
        &self.cancelled[(number % self.cancelled.len() as u64) as usize]
    }
}

pub fn serve(
    mut world: Arc<World>,
    mut inbox: Consumer<Assignment>,
    mut outbox: Producer<Reply>,
    signals: &Signals,
) {
    let mut number = 0;
    while !signals.stop.load(Ordering::Relaxed) {
        let Ok(request) = inbox.pop() else {
            // An unpark that came since the pop makes this return at once, so no request is slept through.
            std::thread::park();
            continue;
        };
        let is_cancelled = signals.cancelled(number).load(Ordering::Relaxed) && !request.changes_the_world();
        // A request that is skipped is still dropped in here, since that too can run the game's code.
        let work = || {
            if is_cancelled {
                drop(request);
                Ok(None)
            } else {
                answer(&mut world, request).map(Some)
            }
        };
        let reply = match catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(describe(&*panic)))
        {
            Ok(value) => value.map_or(Reply::Cancelled, Reply::Done),
            Err(error) => Reply::Failed(Box::new(error)),
        };
        // A request keeps its place until its reply is polled, so there is always room.
        drop(outbox.push(reply));
        number += 1;
    }
}

fn answer(world: &mut Arc<World>, request: Assignment) -> Result<JobResult, QueryError> {
    Ok(match request {
        Assignment::Path(trip) => Box::new(world.path(trip.end(0), trip.end(1), &trip.query)?),
        Assignment::Run(job) => job(world),
        Assignment::Edit(change) => change(Arc::make_mut(world)),
        Assignment::Swap(new) => {
            *world = new;
            Box::new(())
        }
    })
}

fn describe(panic: &(dyn Any + Send)) -> QueryError {
    let message =
        panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
    QueryError::Panicked(message.unwrap_or("no message").into())
}
