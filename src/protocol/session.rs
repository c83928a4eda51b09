//! The order in which commands take effect.
//!
//! A session reads no stream and runs no task. `threaded` or `cooperative` does both for it, and
//! tells it of each command and of all that a task does.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;

use super::engine::{Activity, Engine};
use super::input::QueuedCommand;
use super::task::{Task, TaskEvent, TaskResult};
use crate::morris::Signals;

/// Why a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionEnd {
    /// It met `quit` or the end of the input.
    InputEnded,
    /// It was strict, and printed an error.
    StrictError,
}

pub struct Session<W> {
    engine: Engine,
    output: W,
    /// Whether the first error ends the session.
    is_strict: bool,
    queue: VecDeque<QueuedCommand>,
    /// How many of the queued commands are `stop` or `quit`.
    queued_interrupts: usize,
    has_input_ended: bool,
    end: SessionEnd,
}

impl<W: Write> Session<W> {
    pub fn new(engine: Engine, output: W, is_strict: bool) -> Self {
        Self {
            engine,
            output,
            is_strict,
            queue: VecDeque::new(),
            queued_interrupts: 0,
            has_input_ended: false,
            end: SessionEnd::InputEnded,
        }
    }

    #[cfg(feature = "cooperative")]
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    pub fn has_input_ended(&self) -> bool {
        self.has_input_ended
    }

    /// Whether it takes no more commands, and owes no more replies.
    pub fn has_ended(&self) -> bool {
        !self.takes_commands() && self.engine.activity() == Activity::Idle
    }

    pub fn end(&self) -> SessionEnd {
        self.end
    }

    /// The slow work that is now due. Any of the methods below may leave some.
    pub fn take_task(&mut self) -> Option<(Task, Arc<Signals>)> {
        self.engine.take_task()
    }

    pub fn accept(&mut self, queued: QueuedCommand) -> io::Result<()> {
        if self.takes_commands() {
            self.queued_interrupts += usize::from(queued.command.interrupts());
            self.queue.push_back(queued);
        }
        self.advance()
    }

    pub fn end_input(&mut self) -> io::Result<()> {
        self.has_input_ended = true;
        self.advance()
    }

    pub fn report(&mut self, event: TaskEvent) -> io::Result<()> {
        self.engine.report(event);
        self.flush()?;
        self.advance()
    }

    pub fn finish(&mut self, result: TaskResult) -> io::Result<()> {
        self.engine.finish(result);
        self.flush()?;
        self.advance()
    }

    pub fn fail_to_start(&mut self, is_perft: bool, cause: io::Error) -> io::Result<()> {
        self.engine.fail_to_start(is_perft, cause);
        self.flush()?;
        self.advance()
    }

    fn takes_commands(&self) -> bool {
        !self.has_input_ended && self.end != SessionEnd::StrictError
    }

    /// Executes commands until one has to wait for the task.
    fn advance(&mut self) -> io::Result<()> {
        loop {
            let can_execute = |next: &mut QueuedCommand| self.engine.can_execute(&next.command);
            if let Some(next) = self.queue.pop_front_if(can_execute) {
                self.queued_interrupts -= usize::from(next.command.interrupts());
                self.engine.execute(next.command);
                self.flush()?;
                continue;
            }
            if !self.must_stop() {
                return Ok(());
            }
            // The command that asked for this stays queued, so that later ones follow the answer.
            self.engine.stop();
            self.flush()?;
            // A `go` that was only holding back its answer has ended at once.
            if self.engine.activity() != Activity::Idle {
                return Ok(());
            }
        }
    }

    fn must_stop(&self) -> bool {
        let is_interrupted = self.queued_interrupts > 0 || self.end == SessionEnd::StrictError;
        match (self.engine.activity(), self.queue.front()) {
            (Activity::Idle, _) => false,
            _ if is_interrupted => true,
            (Activity::Solving | Activity::Bounded, _) => false,
            (Activity::Unbounded, Some(next)) => !self.engine.leaves_search_running(&next.command),
            (Activity::Unbounded, None) => self.has_input_ended,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        let has_error = self.engine.write_replies(&mut self.output)?;
        if has_error && self.is_strict {
            self.end = SessionEnd::StrictError;
            self.queue.clear();
            self.queued_interrupts = 0;
        }
        Ok(())
    }
}
