//! The engine for callers that have nothing else to do while it thinks.

use std::ops::{Deref, DerefMut};
use std::sync::mpsc::{self, Receiver};

use super::error::Error;
use super::go::{Ending, Event, Go, Info};
use super::state::Engine;

/// An [`Engine`] that is always idle between calls.
pub struct BlockingEngine {
    engine: Engine,
    events: Receiver<Event>,
}

/// The outcome of one search.
pub struct Thought {
    pub token: String,
    /// The last line that was reported.
    pub info: Option<Info>,
}

impl BlockingEngine {
    pub fn new() -> Result<Self, Error> {
        let (sender, events) = mpsc::channel();
        let engine = Engine::new(move |event| drop(sender.send(event)))?;
        Ok(Self { engine, events })
    }

    /// Waits for the answer to a `go`, which must have a limit in Morris. It plays nothing.
    pub fn think(&mut self, go: &Go) -> Result<Thought, Error> {
        let mut info = self.engine.go(go)?;
        loop {
            match self.engine.take_ending() {
                Some(Ending::Move(Some(best))) => {
                    let token = best.token;
                    return Ok(Thought { token, info });
                }
                Some(_) => return Err(Error::GameOver),
                None => {}
            }
            match self.events.recv() {
                Ok(Event::Progress(line)) => info = Some(line),
                Ok(Event::Finished) | Err(_) => self.engine.join_search(),
            }
        }
    }
}

impl Deref for BlockingEngine {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

impl DerefMut for BlockingEngine {
    fn deref_mut(&mut self) -> &mut Engine {
        &mut self.engine
    }
}
