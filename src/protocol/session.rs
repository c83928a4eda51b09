//! The engine's threads, and the order in which commands take effect.
//!
//! One thread reads the input, and another runs the engine's task while there is one. Both send
//! messages to the caller's thread, which drives the engine and alone writes the output.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::engine::{Activity, Engine};
use super::input::{self, QueuedCommand};
use super::task::{Task, TaskEvent, TaskResult};
use crate::morris::{STACK_BYTES, Signals};

/// A thread that has sent so many unread messages waits for the session.
const CHANNEL_CAPACITY: usize = 64;
/// How often the session checks, while a task runs, that its output still has a reader.
const OUTPUT_CHECK_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Default)]
pub struct SessionOptions {
    /// Whether the first error ends the session.
    pub is_strict: bool,
    /// Tells whether the output's reader has gone. A task that prints nothing would never find out.
    pub is_output_closed: Option<fn() -> bool>,
}

/// Why a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionEnd {
    /// It met `quit` or the end of the input.
    InputEnded,
    /// It was strict, and printed an error.
    StrictError,
}

/// Speaks the protocol until the session ends. It fails only if a stream does, or if the system
/// has no thread or memory for an engine.
///
/// The input thread has ended by the return, unless an error or a failing output cut the session
/// short. A blocked read cannot be cancelled, so that thread is then left to end by itself.
pub fn run(
    input: impl Read + Send + 'static,
    output: impl Write,
    options: SessionOptions,
) -> io::Result<SessionEnd> {
    let (sender, messages) = mpsc::sync_channel(CHANNEL_CAPACITY);
    let engine = Engine::new().map_err(io::Error::other)?;
    let input_thread = spawn_input_thread(input, sender.clone())?;
    let mut session = Session {
        messages,
        sender,
        task_thread: None,
        engine,
        output,
        options,
        queue: VecDeque::new(),
        queued_interrupts: 0,
        has_input_ended: false,
        end: SessionEnd::InputEnded,
        next_output_check: Instant::now(),
    };
    session.run()?;
    if session.has_input_ended {
        join(input_thread)?;
    }
    Ok(session.end)
}

enum Message {
    Command(QueuedCommand),
    InputEnded,
    Task(TaskEvent),
    TaskEnded,
}

/// Sends a thread's last message even if the thread panics, so that the session never waits for ever.
struct ExitGuard {
    sender: SyncSender<Message>,
    last_message: fn() -> Message,
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        // Sending fails only if the session has ended.
        let _ = self.sender.send((self.last_message)());
    }
}

fn spawn_input_thread(
    input: impl Read + Send + 'static,
    sender: SyncSender<Message>,
) -> io::Result<JoinHandle<io::Result<()>>> {
    thread::Builder::new().name("input".into()).spawn(move || {
        let last_message = || Message::InputEnded;
        let guard = ExitGuard {
            sender,
            last_message,
        };
        let deliver = |command| match guard.sender.send(Message::Command(command)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        input::read_commands(input, deliver)
            .map_err(|cause| io::Error::new(cause.kind(), format!("cannot read input: {cause}")))
    })
}

/// The thread of a running task, which is stopped and joined if the session ends first.
struct TaskThread {
    handle: Option<JoinHandle<TaskResult>>,
    signals: Arc<Signals>,
}

impl TaskThread {
    fn spawn(task: Task, signals: Arc<Signals>, sender: SyncSender<Message>) -> io::Result<Self> {
        let task_signals = Arc::clone(&signals);
        let builder = thread::Builder::new().name("search".into());
        let handle = builder.stack_size(STACK_BYTES).spawn(move || {
            let last_message = || Message::TaskEnded;
            let guard = ExitGuard {
                sender,
                last_message,
            };
            task.run(&task_signals, |event| {
                let _ = guard.sender.send(Message::Task(event));
            })
        })?;
        let handle = Some(handle);
        Ok(Self { handle, signals })
    }
}

impl Drop for TaskThread {
    fn drop(&mut self) {
        if let Some(handle) = self.handle.take() {
            self.signals.stop();
            // Nobody wants the result, and a panic has already been printed.
            let _ = handle.join();
        }
    }
}

/// Waits for a thread, and passes on its panic.
fn join<T>(handle: JoinHandle<T>) -> T {
    handle.join().unwrap_or_else(|panic| resume_unwind(panic))
}

struct Session<W> {
    /// This is dropped before `task_thread` is joined, as the task may be blocked on sending to it.
    messages: Receiver<Message>,
    sender: SyncSender<Message>,
    task_thread: Option<TaskThread>,
    engine: Engine,
    output: W,
    options: SessionOptions,
    queue: VecDeque<QueuedCommand>,
    /// How many of the queued commands are `stop` or `quit`.
    queued_interrupts: usize,
    has_input_ended: bool,
    end: SessionEnd,
    next_output_check: Instant,
}

impl<W: Write> Session<W> {
    fn run(&mut self) -> io::Result<()> {
        while self.takes_commands() || self.engine.activity() != Activity::Idle {
            match self.receive()? {
                Message::Command(queued) if self.takes_commands() => {
                    self.queued_interrupts += usize::from(queued.command.interrupts());
                    self.queue.push_back(queued);
                }
                Message::Command(_) => {}
                Message::InputEnded => self.has_input_ended = true,
                Message::Task(event) => {
                    self.engine.report(event);
                    self.flush()?;
                }
                Message::TaskEnded => {
                    let thread = self.task_thread.take();
                    if let Some(handle) = thread.and_then(|mut thread| thread.handle.take()) {
                        self.engine.finish(join(handle));
                    }
                    self.flush()?;
                }
            }
            self.advance()?;
        }
        Ok(())
    }

    fn takes_commands(&self) -> bool {
        !self.has_input_ended && self.end != SessionEnd::StrictError
    }

    /// Waits for a message. It fails if a task is running and nobody is left to read its result.
    fn receive(&mut self) -> io::Result<Message> {
        let check = self.options.is_output_closed;
        let Some(is_output_closed) = check.filter(|_| self.task_thread.is_some()) else {
            return Ok(self.messages.recv().expect("the session holds a sender"));
        };
        loop {
            let now = Instant::now();
            if now >= self.next_output_check {
                if is_output_closed() {
                    return Err(ErrorKind::BrokenPipe.into());
                }
                self.next_output_check = now + OUTPUT_CHECK_INTERVAL;
            }
            if let Ok(message) = self.messages.recv_timeout(self.next_output_check - now) {
                return Ok(message);
            }
        }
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

    /// Starts the engine's task if it has a new one, and writes its replies.
    fn flush(&mut self) -> io::Result<()> {
        if let Some((task, signals)) = self.engine.take_task() {
            let is_perft = matches!(task, Task::Perft { .. });
            match TaskThread::spawn(task, signals, self.sender.clone()) {
                Ok(thread) => self.task_thread = Some(thread),
                Err(cause) => self.engine.fail_to_start(is_perft, cause),
            }
        }
        let has_error = self.engine.write_replies(&mut self.output)?;
        if has_error && self.options.is_strict {
            self.end = SessionEnd::StrictError;
            self.queue.clear();
            self.queued_interrupts = 0;
        }
        Ok(())
    }
}
