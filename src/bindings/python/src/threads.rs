//! Long calls, which release the interpreter lock and answer Ctrl-C.
//!
//! Python runs its signal handlers only on the main thread, and only when asked to. So the work
//! goes to another thread, while the caller waits and asks.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use moriarty::bindings::STACK_BYTES;
use pyo3::prelude::*;

use crate::errors::Error;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// Runs `work` on a thread of its own. If a signal's handler raises an exception, this calls
/// `stop`, waits for `work` to return, and passes the exception on.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    stop: impl FnOnce(),
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    thread::scope(|scope| {
        let (is_running, mut has_ended) = mpsc::channel::<()>();
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, move || {
            let _is_running = is_running;
            work()
        })?;
        let waited = receive(py, &mut has_ended).inspect_err(|_| stop());
        let result = py.detach(|| worker.join());
        waited?;
        result.map_err(|_| panicked())
    })
}

/// Like [`interruptible`], for work of some seconds that cannot be stopped. After an exception it
/// is left to finish by itself.
pub fn abandonable<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || _ = sender.send(work()))?;
    receive(py, &mut receiver)?.ok_or_else(panicked)
}

fn panicked() -> PyErr {
    Error::new_err("the engine failed, and gave the cause on stderr")
}

/// Waits for a message, or returns `None` once no more can come.
pub fn receive<T: Send>(py: Python<'_>, receiver: &mut Receiver<T>) -> PyResult<Option<T>> {
    loop {
        py.check_signals()?;
        let receiver = &mut *receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

/// Runs `work` in a new thread pool. A pool that outlived the call would hang a process that
/// `multiprocessing` forks, since the child has none of its threads.
pub fn on_every_core<T: Send>(work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().build();
    let pool = pool.map_err(|cause| Error::new_err(format!("cannot start threads: {cause}")))?;
    Ok(pool.install(work))
}
