//! Runs a session on one thread, for a host such as a browser that has no other to offer.
//!
//! A task runs on the session's own thread. Whenever a time slice is over, the task's next yield
//! point gives the host a turn, and then executes the commands that have arrived. Slow work that
//! the session does itself gives the host its turns too, but the commands have to wait.

use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::engine::Engine;
use super::input::CommandReader;
use super::session::Session;
use super::task::Task;
use crate::morris::{Signals, TimeSource};
use crate::yielding;

/// How long the engine works before it gives the host a turn.
const TIME_SLICE: Duration = Duration::from_millis(5);
/// After this long without a command, the next is probably far off, so background work starts.
const IDLE_DELAY: Duration = Duration::from_millis(500);

/// All that the engine needs of the outside world. Clones stand for the same streams and clock.
///
/// A read never waits: it fails with [`ErrorKind::WouldBlock`] if there is no input yet.
pub trait Host: Read + Write + TimeSource + Clone + 'static {
    /// Secure randomness, which Morra's hands and commitments are drawn from.
    fn entropy(&self) -> [u8; 32];

    /// Fills `buffer` with a built-in network or book, and tells whether it could. If not, the host
    /// reports that, and the engine plays without the file. Only WebAssembly asks for them.
    fn fetch(name: &str, buffer: &mut [u8]) -> bool;

    /// Lets the host take in new input, and returns at once if there is none.
    fn yield_now(&self);

    /// Whether there is input to read, or the input has ended.
    fn has_input(&self) -> bool;

    /// Returns when there is input to read, when the input has ended, or after `timeout`.
    fn wait_for_input(&self, timeout: Option<Duration>);
}

/// Speaks the protocol until `quit` or the end of the input.
///
/// # Errors
///
/// If either stream fails, or there is no memory for an engine.
pub fn serve<H: Host>(host: H) -> io::Result<()> {
    #[cfg(target_family = "wasm")]
    crate::morris::embedded::set_fetcher(H::fetch);
    let mut engine = Engine::new(host.entropy(), host.clone()).map_err(io::Error::other)?;
    // With one slow thread and no folder to keep a solution in, every long solve is waited for.
    engine.reports_progress = true;
    let driver = SharedDriver(Arc::new(Mutex::new(Driver {
        session: Session::new(engine, BufWriter::new(host.clone()), false),
        commands: CommandReader::new(host.clone()),
        slice_end: host.now() + TIME_SLICE,
        host,
        failure: None,
    })));
    while !driver.lock().session.has_ended() {
        let task = driver.lock().session.take_task();
        match task {
            Some((task, signals)) => driver.run(task, &signals)?,
            None => driver.lock().read_or_wait()?,
        }
        driver.lock().yield_if_due()?;
    }
    Ok(())
}

struct Driver<H: Host> {
    host: H,
    session: Session<BufWriter<H>>,
    commands: CommandReader<H>,
    slice_end: Duration,
    /// The error of a stream that failed in the middle of a task.
    failure: Option<io::Error>,
}

/// A hook for yield points, which gives the host its turns and executes no command.
fn give_turns<H: Host>(host: H, is_interrupted: fn(&H) -> bool) -> impl FnMut() -> bool {
    let mut slice_end = host.now() + TIME_SLICE;
    move || {
        if host.now() >= slice_end {
            host.yield_now();
            slice_end = host.now() + TIME_SLICE;
        }
        is_interrupted(&host)
    }
}

impl<H: Host> Driver<H> {
    /// Calls the session with a hook of its own. The call may execute commands, and their yield
    /// points must not run the hook of the task that is in progress.
    fn in_session<R>(&mut self, call: impl FnOnce(&mut Session<BufWriter<H>>) -> R) -> R {
        let hook = give_turns(self.host.clone(), |_| false);
        yielding::with_hook(hook, || call(&mut self.session))
    }

    /// Passes the session a command or the end of the input, and tells whether there was either.
    fn read(&mut self) -> io::Result<bool> {
        if self.session.has_input_ended() || self.commands.is_backlog_full() {
            return Ok(false);
        }
        match self.commands.read() {
            Ok(Some(queued)) => self.in_session(|session| session.accept(queued))?,
            Ok(None) => self.in_session(Session::end_input)?,
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(false),
            Err(error) => return Err(error),
        }
        Ok(true)
    }

    /// Reads the next command, or waits for input. This is called only when no task is running.
    fn read_or_wait(&mut self) -> io::Result<()> {
        if self.read()? {
            return Ok(());
        }
        self.host.wait_for_input(Some(IDLE_DELAY));
        if !self.read()? {
            let hook = give_turns(self.host.clone(), H::has_input);
            yielding::with_hook(hook, || self.session.engine().prepare_tablebases());
            self.host.wait_for_input(None);
        }
        self.slice_end = self.host.now() + TIME_SLICE;
        Ok(())
    }

    /// If the time slice is over, gives the host a turn and reads ahead. Reading gets a slice of its
    /// own, so that a flood of commands cannot starve a task.
    fn yield_if_due(&mut self) -> io::Result<()> {
        if self.host.now() < self.slice_end {
            return Ok(());
        }
        self.host.yield_now();
        let reading_end = self.host.now() + TIME_SLICE;
        while self.read()? && self.host.now() < reading_end {}
        self.slice_end = self.host.now() + TIME_SLICE;
        Ok(())
    }
}

/// The driver, as a task's reports and its yield points share it. The lock is never contended.
#[derive(Clone)]
struct SharedDriver<H: Host>(Arc<Mutex<Driver<H>>>);

impl<H: Host> SharedDriver<H> {
    fn lock(&self) -> MutexGuard<'_, Driver<H>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run(&self, task: Task, signals: &Arc<Signals>) -> io::Result<()> {
        let (shared, hook_signals) = (self.clone(), Arc::clone(signals));
        let hook = move || {
            shared.during_task(&hook_signals, Driver::yield_if_due);
            hook_signals.is_stopped()
        };
        let report = |event| {
            self.during_task(signals, |driver| {
                driver.in_session(|session| session.report(event))
            });
        };
        let result = yielding::with_hook(hook, || task.run(signals, report));
        let mut driver = self.lock();
        match driver.failure.take() {
            Some(error) => Err(error),
            None => driver.in_session(|session| session.finish(result)),
        }
    }

    /// A task cannot be handed an error, so one stops the task and is kept until it has ended.
    fn during_task(&self, signals: &Signals, step: impl FnOnce(&mut Driver<H>) -> io::Result<()>) {
        let mut driver = self.lock();
        if driver.failure.is_none()
            && let Err(error) = step(&mut driver)
        {
            driver.failure = Some(error);
            signals.stop();
        }
    }
}
