//! Runs a session on threads.
//!
//! One thread reads the input, and another runs the engine's task while there is one. Both send
//! messages to the caller's thread, which drives the session and alone writes the output.

use std::io::{self, ErrorKind, Read, Write};
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::engine::Engine;
use super::input::{self, QueuedCommand};
use super::session::{Session, SessionEnd};
use super::task::{Task, TaskEvent, TaskResult};
use crate::morris::{InstantTime, STACK_BYTES, Signals};

/// A thread that has sent this many unread messages waits for the session.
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
    let engine = Engine::new(rand::random(), InstantTime::default()).map_err(io::Error::other)?;
    let input_thread = spawn_input_thread(input, sender.clone())?;
    let mut driver = Driver {
        messages,
        sender,
        task_thread: None,
        session: Session::new(engine, output, options.is_strict),
        is_output_closed: options.is_output_closed,
        next_output_check: Instant::now(),
    };
    driver.run()?;
    if driver.session.has_input_ended() {
        join(input_thread)?;
    }
    Ok(driver.session.end())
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

struct Driver<W> {
    /// This is dropped before `task_thread` is joined, as the task may be blocked on sending to it.
    messages: Receiver<Message>,
    sender: SyncSender<Message>,
    task_thread: Option<TaskThread>,
    session: Session<W>,
    is_output_closed: Option<fn() -> bool>,
    next_output_check: Instant,
}

impl<W: Write> Driver<W> {
    fn run(&mut self) -> io::Result<()> {
        while !self.session.has_ended() {
            match self.receive()? {
                Message::Command(queued) => self.session.accept(queued)?,
                Message::InputEnded => self.session.end_input()?,
                Message::Task(event) => self.session.report(event)?,
                Message::TaskEnded => {
                    let thread = self.task_thread.take();
                    if let Some(handle) = thread.and_then(|mut thread| thread.handle.take()) {
                        self.session.finish(join(handle))?;
                    }
                }
            }
            self.start_task()?;
        }
        Ok(())
    }

    /// Starts the engine's task if it has a new one. A failure lets the next commands run.
    fn start_task(&mut self) -> io::Result<()> {
        while let Some((task, signals)) = self.session.take_task() {
            let is_perft = matches!(task, Task::Perft { .. });
            match TaskThread::spawn(task, signals, self.sender.clone()) {
                Ok(thread) => self.task_thread = Some(thread),
                Err(cause) => self.session.fail_to_start(is_perft, cause)?,
            }
        }
        Ok(())
    }

    /// Waits for a message. It fails if a task is running and nobody is left to read its result.
    fn receive(&mut self) -> io::Result<Message> {
        let check = self.is_output_closed;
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
}
