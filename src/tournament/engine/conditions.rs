//! What all engines of a match play under.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::log::EngineLog;
use crate::any::Rules;

pub struct Conditions {
    pub rules: Rules,
    /// An absolute path, since engines may run in other folders.
    pub board_file: Option<PathBuf>,
    /// An absolute path too.
    pub variant_file: Option<PathBuf>,
    /// How late an engine may be: on each move with a fixed time, and over the game on a clock.
    pub margin: Duration,
    /// How long any answer may take that has no time limit of its own.
    pub ready_timeout: Duration,
    pub log: Option<Arc<EngineLog>>,
    /// Once it is set, games in progress are given up.
    pub stop: Arc<AtomicBool>,
    /// Shows a warning at once. It is called from the threads that play.
    pub on_warning: Box<dyn Fn(&str) + Send + Sync>,
    warnings_given: Mutex<HashSet<String>>,
}

impl Conditions {
    /// Conditions with no files, a margin of a second, and warnings that go to the `log` crate.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            board_file: None,
            variant_file: None,
            margin: Duration::from_secs(1),
            ready_timeout: Duration::from_mins(1),
            log: None,
            stop: Arc::default(),
            on_warning: Box::new(|warning| log::warn!("{warning}")),
            warnings_given: Mutex::default(),
        }
    }

    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Gives each warning once, however many games or copies of an engine give cause for it.
    pub fn warn(&self, warning: &str) {
        let given = self.warnings_given.lock();
        let is_new = (given.unwrap_or_else(PoisonError::into_inner)).insert(warning.to_owned());
        if is_new {
            (self.on_warning)(warning);
        }
    }
}
