//! The file that keeps every line exchanged with the engines.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use crate::text::printable;

#[derive(Debug)]
pub struct EngineLog {
    path: PathBuf,
    file: File,
    opened: Instant,
    processes: AtomicU64,
    /// A log is not worth a game, so it ends at its first error and the match goes on.
    error: OnceLock<io::Error>,
}

/// Logs the lines of one process, if there is a log.
#[derive(Clone)]
pub struct ProcessLog {
    log: Option<Arc<EngineLog>>,
    label: String,
}

#[derive(Clone, Copy)]
pub enum StdStream {
    Stdin,
    Stdout,
    Stderr,
}

impl EngineLog {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            file: File::options().create(true).append(true).open(path)?,
            opened: Instant::now(),
            processes: AtomicU64::new(0),
            error: OnceLock::new(),
        })
    }

    /// The file and the cause, if the log has ended early.
    pub fn failure(&self) -> Option<String> {
        Some(format!("{}: {}", self.path.display(), self.error.get()?))
    }
}

impl ProcessLog {
    pub fn new(log: Option<&Arc<EngineLog>>, engine: &str) -> Self {
        // The number tells this process from the other copies of its engine.
        let earlier = log.map_or(0, |log| log.processes.fetch_add(1, Ordering::Relaxed));
        Self {
            log: log.cloned(),
            label: format!("{engine}({})", earlier + 1),
        }
    }

    pub fn write(&self, stream: StdStream, line: &str) {
        let Some(log) = self.log.as_ref().filter(|log| log.error.get().is_none()) else {
            return;
        };
        let mark = match stream {
            StdStream::Stdin => '>',
            StdStream::Stdout => '<',
            StdStream::Stderr => '!',
        };
        let seconds = log.opened.elapsed().as_secs_f64();
        let entry = format!("{seconds:.3} {} {mark} {}\n", self.label, printable(line));
        if let Err(error) = (&log.file).write_all(entry.as_bytes()) {
            log.error.get_or_init(|| error);
        }
    }
}
