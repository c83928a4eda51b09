//! The solver's link to its caller: the stop flag and the progress callback.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::yielding::yield_point;

const ITEMS_BETWEEN_POLLS: usize = 128;

/// How far a solve has got.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Counts from 1. Another attempt follows one whose strategies could not be certified.
    pub attempt: usize,
    /// A rough share of this attempt's work that is done, from 0 to 1.
    pub fraction: f64,
}

/// The caller asked the solver to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// The stop flag, in a form that every thread can poll.
#[derive(Clone, Copy)]
pub struct StopFlag<'a>(Option<&'a AtomicBool>);

impl StopFlag<'_> {
    #[inline]
    pub fn check(self) -> Result<(), Stopped> {
        yield_point();
        match self.0 {
            Some(flag) if flag.load(Ordering::Relaxed) => Err(Stopped),
            _ => Ok(()),
        }
    }

    /// Collects a table. Filling a large one with fresh memory takes long enough to need polls.
    pub fn collect<T>(self, mut items: impl Iterator<Item = T>) -> Result<Vec<T>, Stopped> {
        let mut table = Vec::with_capacity(items.size_hint().0);
        loop {
            self.check()?;
            let filled = table.len();
            table.extend(items.by_ref().take(ITEMS_BETWEEN_POLLS));
            if table.len() == filled {
                return Ok(table);
            }
        }
    }
}

pub struct Monitor<'a> {
    stop: &'a AtomicBool,
    on_progress: &'a mut (dyn FnMut(Progress) + Send),
    attempt: usize,
    /// The state updates that may still be made before the stop flag counts.
    grace: usize,
}

impl<'a> Monitor<'a> {
    pub fn new(
        stop: &'a AtomicBool,
        on_progress: &'a mut (dyn FnMut(Progress) + Send),
        grace: usize,
    ) -> Self {
        Self {
            stop,
            on_progress,
            attempt: 1,
            grace,
        }
    }

    /// Runs `work` under a monitor that never stops it and reports to nobody.
    pub fn run_to_end<R>(work: impl FnOnce(&mut Monitor) -> Result<R, Stopped>) -> R {
        work(&mut Monitor::new(&AtomicBool::new(false), &mut |_| {}, 0))
            .expect("nobody can set the stop flag")
    }

    /// Announces a number of state `updates`, and returns the flag to poll while making them.
    pub fn begin(&mut self, updates: usize) -> StopFlag<'a> {
        self.grace = self.grace.saturating_sub(updates);
        self.stop_flag()
    }

    /// The flag to poll during work that updates no state.
    pub fn stop_flag(&self) -> StopFlag<'a> {
        StopFlag((self.grace == 0).then_some(self.stop))
    }

    pub fn report(&mut self, fraction: f64) {
        let attempt = self.attempt;
        (self.on_progress)(Progress { attempt, fraction });
    }

    pub fn next_attempt(&mut self) {
        self.attempt += 1;
    }
}
