//! Calling the library without the GIL, on threads that exist.

use std::sync::{Mutex, MutexGuard, PoisonError};

use clearway::Error;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::exception;

/// A forked process inherits rayon's global pool without its threads, and would wait for them for ever.
enum Pool {
    Global,
    LostInFork,
    Own(&'static ThreadPool),
}

/// It is locked only with the GIL held, and so never during a fork.
static POOL: Mutex<Pool> = Mutex::new(Pool::Global);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pyfunction]
pub fn after_fork() {
    *lock(&POOL) = Pool::LostInFork;
}

fn own_pool(_: Python<'_>) -> PyResult<Option<&'static ThreadPool>> {
    let mut pool = lock(&POOL);
    if let Pool::LostInFork = *pool {
        let fresh =
            ThreadPoolBuilder::new().build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        *pool = Pool::Own(Box::leak(Box::new(fresh)));
    }
    Ok(if let Pool::Own(own) = *pool { Some(own) } else { None })
}

fn on<T: Send>(pool: Option<&ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// Lets other Python threads run during some work.
pub fn run<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = own_pool(py)?;
    Ok(py.detach(|| on(pool, work)))
}

/// As [`run`], raising any error.
pub fn call<T: Send, E: Into<Error> + Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, E> + Send,
) -> PyResult<T> {
    run(py, work)?.map_err(|error| exception(py, error))
}

/// As [`call`], one thread at a time. The wait is outside the GIL and the pool, so it holds up neither.
pub fn call_locked<S: Send, T: Send, E: Into<Error> + Send>(
    py: Python<'_>,
    state: &Mutex<S>,
    work: impl FnOnce(&mut S) -> Result<T, E> + Send,
) -> PyResult<T> {
    let pool = own_pool(py)?;
    let outcome = py.detach(|| {
        let state = &mut *lock(state);
        on(pool, || work(state))
    });
    outcome.map_err(|error| exception(py, error))
}
