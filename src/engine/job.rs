//! One `go` from its start to its answer: the thread that works on it, and what holds the answer back.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::error::Error;
use super::go::{BestMove, Ending, Event, Go, Info};
use crate::morris::{STACK_BYTES, Signals};

pub type Notify = Arc<dyn Fn(Event) + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Idle,
    /// Searching, and will answer by itself.
    Bounded,
    /// Searching, and will not answer until it is told to.
    Unbounded,
}

/// What must happen before the answer is given, however early it is known.
#[derive(Clone, Copy, Default)]
pub struct Hold {
    pub until_stop: bool,
    pub until_ponder_hit: bool,
}

impl Hold {
    /// What `go` asks for in so many words.
    pub fn of(go: &Go) -> Self {
        Self {
            until_stop: go.infinite,
            until_ponder_hit: go.ponder,
        }
    }
}

pub struct Job {
    hold: Hold,
    signals: Arc<Signals>,
    thread: Option<JoinHandle<Ending>>,
    ending: Option<Ending>,
}

impl Job {
    /// A job whose answer is known already.
    pub fn ready(hold: Hold, best: Option<BestMove>) -> Self {
        Self {
            hold,
            signals: Arc::default(),
            thread: None,
            ending: Some(Ending::Move(best)),
        }
    }

    /// Runs `work` on a thread of its own, with a function for reporting progress.
    pub fn spawn(
        hold: Hold,
        notify: &Notify,
        work: impl FnOnce(&Signals, &dyn Fn(Info)) -> Ending + Send + 'static,
    ) -> Result<Self, Error> {
        let signals = Arc::new(Signals::default());
        let (shared, notify) = (Arc::clone(&signals), Arc::clone(notify));
        let builder = thread::Builder::new()
            .name("search".into())
            .stack_size(STACK_BYTES);
        let thread = builder.spawn(move || {
            let messenger = Messenger(notify);
            work(&shared, &|info| messenger.0(Event::Progress(info)))
        });
        Ok(Self {
            hold,
            signals,
            thread: Some(thread.map_err(Error::Search)?),
            ending: None,
        })
    }

    pub fn activity(&self) -> Activity {
        if self.hold.until_stop || self.hold.until_ponder_hit {
            Activity::Unbounded
        } else {
            Activity::Bounded
        }
    }

    pub fn stop(&mut self) {
        self.signals.stop();
        self.hold = Hold::default();
    }

    pub fn ponder_hit(&mut self) {
        self.signals.ponder_hit();
        self.hold.until_ponder_hit = false;
    }

    pub fn join(&mut self) {
        if let Some(thread) = self.thread.take() {
            self.ending = Some(thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
    }

    pub fn take_ending(&mut self) -> Option<Ending> {
        let is_due = self.activity() == Activity::Bounded;
        self.ending.take_if(|_| is_due)
    }
}

/// No search outlives its engine, so [`Notify`] must not be blocked by then.
impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
        if let Some(thread) = self.thread.take() {
            // Nobody wants the answer, and a panic has had its say.
            let _ = thread.join();
        }
    }
}

/// Announces the thread's end even if it panics, so that nobody waits for ever.
struct Messenger(Notify);

impl Drop for Messenger {
    fn drop(&mut self) {
        self.0(Event::Finished);
    }
}
