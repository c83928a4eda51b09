//! Bounds the memory of commands that are read and not yet executed.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// Past this the sender has to wait.
pub const MAX_BACKLOG_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Backlog {
    bytes: Mutex<usize>,
    shrunk: Condvar,
}

/// Bytes that count against the backlog until this is dropped.
pub struct Share {
    backlog: Arc<Backlog>,
    bytes: usize,
}

impl Backlog {
    /// Waits until there is room.
    pub fn take(self: &Arc<Self>, bytes: usize) -> Share {
        let is_full = |held: &mut usize| *held >= MAX_BACKLOG_BYTES;
        let held = self.shrunk.wait_while(self.held(), is_full);
        *held.unwrap_or_else(PoisonError::into_inner) += bytes;
        Share {
            backlog: Arc::clone(self),
            bytes,
        }
    }

    fn held(&self) -> MutexGuard<'_, usize> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut held = self.backlog.held();
        if *held >= MAX_BACKLOG_BYTES {
            self.backlog.shrunk.notify_one();
        }
        *held -= self.bytes;
    }
}
