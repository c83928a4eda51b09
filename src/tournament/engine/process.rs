//! A child process that is spoken to in lines, and can neither block the referee nor outlive it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::time::{Duration, Instant};
use std::{iter, thread};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::entrant::Entrant;
use super::log::Log;
use crate::tournament::fault::{Cause, Failure};

const MAX_LINE_BYTES: usize = 1 << 20;
/// The most that an engine may print in answer to one request.
const MAX_ANSWER_LINES: usize = 100_000;
const MAX_ANSWER_BYTES: usize = 16 << 20;
/// Lines in either direction wait in a queue of this length, which bounds the memory.
const QUEUE: usize = 16;
const STOP_POLL: Duration = Duration::from_millis(50);
/// How long a process that should be ending is waited for.
const GRACE: Duration = Duration::from_millis(500);

/// A line of output, timed on arrival so that a busy referee costs the engine nothing.
pub struct Line {
    pub text: String,
    pub arrived: Instant,
}

pub struct Process {
    child: Box<dyn ChildWrapper>,
    input: SyncSender<String>,
    output: Receiver<Line>,
    last_complaint: Receiver<String>,
    answer_lines: usize,
    answer_bytes: usize,
    stop: Arc<AtomicBool>,
    tap: Tap,
}

/// Where a process's lines are logged, if anywhere.
#[derive(Clone)]
struct Tap(Option<(Arc<Log>, String)>);

impl Process {
    /// On Linux the process ends with the calling thread, even if the match is killed outright.
    pub fn spawn(
        entrant: &Entrant,
        log: Option<&Arc<Log>>,
        stop: Arc<AtomicBool>,
    ) -> io::Result<Self> {
        let tap = Tap(log.map(|log| (Arc::clone(log), log.label(&entrant.label()))));
        let (stdin, to_stdin) = io::pipe()?;
        let (from_stdout, stdout) = io::pipe()?;
        let (from_stderr, stderr) = io::pipe()?;
        let (input, requests) = mpsc::sync_channel(QUEUE);
        let (answers, output) = mpsc::sync_channel(QUEUE);
        let (complaints, last_complaint) = mpsc::sync_channel(1);
        let complaint_tap = tap.clone();
        thread::Builder::new().spawn(move || feed(to_stdin, &requests))?;
        thread::Builder::new()
            .spawn(move || lines(from_stdout).try_for_each(|line| answers.send(line)))?;
        thread::Builder::new()
            .spawn(move || complaints.send(last_line(from_stderr, &complaint_tap)))?;

        let mut command = command(entrant)?;
        command
            .stdin(Stdio::from(stdin))
            .stdout(stdout)
            .stderr(stderr);
        let child = spawn_contained(command)?;
        Ok(Self {
            child,
            input,
            output,
            last_complaint,
            answer_lines: 0,
            answer_bytes: 0,
            stop,
            tap,
        })
    }

    /// Sends lines in one write. A process that has died shows when its answer is awaited.
    pub fn send(&mut self, mut lines: String) -> Result<(), Failure> {
        self.tap.write('>', &lines);
        lines.push('\n');
        (self.answer_lines, self.answer_bytes) = (0, 0);
        match self.input.try_send(lines) {
            Err(TrySendError::Full(_)) => Err(Cause::Hang.because("it does not read its input")),
            Ok(()) | Err(TrySendError::Disconnected(_)) => Ok(()),
        }
    }

    /// The next line, or `None` if there is none by the deadline.
    pub fn receive(&mut self, deadline: Instant) -> Result<Option<Line>, Failure> {
        loop {
            if self.stop.load(Ordering::Relaxed) {
                return Err(Failure::Stopped);
            }
            let left = deadline.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(left.min(STOP_POLL)) {
                Ok(line) => return self.admit(line).map(Some),
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
                Err(RecvTimeoutError::Timeout) if left <= STOP_POLL => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// Sends some last lines, and gives the process a moment to end by itself.
    pub fn finish(mut self, farewell: &str) {
        let deadline = Instant::now() + GRACE;
        if self.send(farewell.to_owned()).is_ok() {
            // Dropping the queue closes the engine's input.
            self.input = mpsc::sync_channel(0).0;
            while let Some(left) = deadline.checked_duration_since(Instant::now())
                && let Ok(line) = self.output.recv_timeout(left)
                && self.admit(line).is_ok()
            {}
        }
    }

    fn admit(&mut self, line: Line) -> Result<Line, Failure> {
        self.answer_lines += 1;
        self.answer_bytes += line.text.len();
        if line.text.len() > MAX_LINE_BYTES {
            return Err(Cause::Flood.because("a line over 1 MiB"));
        }
        if self.answer_lines > MAX_ANSWER_LINES || self.answer_bytes > MAX_ANSWER_BYTES {
            return Err(Cause::Flood.because("over 100,000 lines or 16 MiB in one answer"));
        }
        self.tap.write('<', &line.text);
        Ok(line)
    }

    fn crash(&mut self) -> Failure {
        // A signal that is ending the match may have reached the engine first.
        thread::sleep(STOP_POLL);
        if self.stop.load(Ordering::Relaxed) {
            return Failure::Stopped;
        }
        let complaint = self.last_complaint.recv_timeout(GRACE).unwrap_or_default();
        let status = self.end().unwrap_or_else(|| "its output ended".to_owned());
        let complaint: String = complaint.chars().take(200).collect();
        Cause::Crash.because(if complaint.is_empty() {
            status
        } else {
            format!("{status}; {complaint}")
        })
    }

    /// Kills the process and all that it started, and tells how it ended.
    fn end(&mut self) -> Option<String> {
        // This fails only if nothing is left to kill.
        let _ = self.child.start_kill();
        self.child.wait().ok().map(|status| status.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

impl Tap {
    fn write(&self, direction: char, text: &str) {
        if let Some((log, label)) = &self.0 {
            text.lines()
                .for_each(|line| log.write(label, direction, line));
        }
    }
}

/// A relative path is looked for in the engine's folder, then in the current one, then on `PATH`.
fn command(entrant: &Entrant) -> io::Result<Command> {
    let in_folder = entrant
        .folder
        .as_ref()
        .map(|folder| folder.join(&entrant.command));
    let program = match in_folder
        .iter()
        .chain([&entrant.command])
        .find(|path| path.is_file())
    {
        Some(path) => std::path::absolute(path)?,
        None => entrant.command.clone(),
    };
    let mut command = Command::new(program);
    command.args(&entrant.arguments);
    if let Some(folder) = &entrant.folder {
        command.current_dir(folder);
    }
    Ok(command)
}

/// Starts a process so that it can be killed together with its descendants.
fn spawn_contained(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(target_os = "linux")]
    {
        const SIGKILL: i32 = 9;
        command.wrap(process_wrap::std::PropagateThreadDeath::new(SIGKILL)?);
    }
    #[cfg(windows)]
    command
        .wrap(process_wrap::std::KillOnDrop)
        .wrap(process_wrap::std::JobObject);
    command.spawn()
}

fn feed(mut stdin: impl Write, requests: &Receiver<String>) -> io::Result<()> {
    requests
        .iter()
        .try_for_each(|text| stdin.write_all(text.as_bytes()))
}

/// The lines of a stream. One that is too long comes in pieces, each just over the limit.
fn lines(stream: impl Read) -> impl Iterator<Item = Line> {
    let mut stream = BufReader::new(stream);
    let mut bytes = Vec::new();
    iter::from_fn(move || {
        bytes.clear();
        let mut piece = stream.by_ref().take(MAX_LINE_BYTES as u64 + 1);
        piece
            .read_until(b'\n', &mut bytes)
            .ok()
            .filter(|&count| count > 0)?;
        bytes.pop_if(|last| *last == b'\n');
        bytes.pop_if(|last| *last == b'\r');
        Some(Line {
            text: String::from_utf8_lossy(&bytes).into_owned(),
            arrived: Instant::now(),
        })
    })
}

/// Drains an engine's stderr, logs its start, and keeps the last line to explain a crash.
fn last_line(stderr: impl Read, tap: &Tap) -> String {
    let (mut last, mut bytes) = (String::new(), 0_usize);
    for line in lines(stderr) {
        bytes = bytes.saturating_add(line.text.len() + 1);
        if bytes <= MAX_LINE_BYTES {
            tap.write('!', &line.text);
        }
        if !line.text.trim().is_empty() {
            last = line.text;
        }
    }
    last
}
