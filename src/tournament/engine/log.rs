//! The file that keeps every line exchanged with the engines.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

#[derive(Debug)]
pub struct Log {
    file: File,
    opened: Instant,
    processes: AtomicU64,
    failed: AtomicBool,
}

impl Log {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        Ok(Self {
            file,
            opened: Instant::now(),
            processes: AtomicU64::new(0),
            failed: AtomicBool::new(false),
        })
    }

    /// Tells a new process from the other copies of its engine.
    pub(super) fn label(&self, engine: &str) -> String {
        format!(
            "{engine}({})",
            self.processes.fetch_add(1, Ordering::Relaxed) + 1
        )
    }

    /// A log that cannot be written is not worth a game, so the match goes on without it.
    pub(super) fn write(&self, label: &str, direction: char, line: &str) {
        let seconds = self.opened.elapsed().as_secs_f64();
        let line = line.replace(char::is_control, " ");
        let entry = format!("{seconds:.3} {label} {direction} {line}\n");
        if let Err(error) = (&self.file).write_all(entry.as_bytes())
            && !self.failed.swap(true, Ordering::Relaxed)
        {
            log::error!("cannot write the log: {error}");
        }
    }
}
