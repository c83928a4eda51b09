//! A child process that is spoken to in lines, and can neither block the referee nor outlive it.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::{Duration, Instant};

use super::child::{self, Child};
use super::conditions::Conditions;
use super::entrant::Entrant;
use super::lines::{Line, lines};
use super::log::{Stream, Tap};
use crate::text::lines::MAX_LINE_BYTES;
use crate::tournament::fault::{Cause, Failure, Halt};

/// The most that an engine may print in answer to one request.
const MAX_ANSWER_LINES: usize = 100_000;
const MAX_ANSWER_BYTES: usize = 16 << 20;
const MAX_LOGGED_STDERR_BYTES: usize = 1 << 20;
/// How much of its last line on stderr explains a crash.
const MAX_COMPLAINT_CHARS: usize = 200;
/// Lines in either direction wait in a queue of this length, which bounds the memory.
const QUEUE: usize = 16;
const STOP_POLL: Duration = Duration::from_millis(50);
/// How long a process that should be ending is waited for.
const GRACE: Duration = Duration::from_millis(500);

/// A thread serves each of its three pipes, and ends when that pipe closes.
pub struct Process {
    child: Child,
    input: SyncSender<String>,
    output: Receiver<Line>,
    last_complaint: Receiver<String>,
    answer_lines: usize,
    answer_bytes: usize,
    stop: Arc<AtomicBool>,
    tap: Tap,
}

impl Process {
    pub fn spawn(entrant: &Entrant, conditions: &Conditions) -> io::Result<Self> {
        let tap = Tap::new(conditions.log.as_ref(), &entrant.label());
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

        let mut command = child::command(entrant)?;
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        Ok(Self {
            child: Child::spawn(command)?,
            input,
            output,
            last_complaint,
            answer_lines: 0,
            answer_bytes: 0,
            stop: Arc::clone(&conditions.stop),
            tap,
        })
    }

    /// Sends lines in one write. A process that has died shows when its answer is awaited.
    pub fn send(&mut self, lines: &[&str]) -> Result<(), Failure> {
        for line in lines {
            self.tap.write(Stream::Stdin, line);
        }
        (self.answer_lines, self.answer_bytes) = (0, 0);
        match self.input.try_send(lines.join("\n") + "\n") {
            Err(TrySendError::Full(_)) => Err(Cause::Hang.because("it does not read its input")),
            Ok(()) | Err(TrySendError::Disconnected(_)) => Ok(()),
        }
    }

    /// The next line, or `None` if there is none by the deadline.
    pub fn receive(&mut self, deadline: Instant) -> Result<Option<Line>, Failure> {
        loop {
            if self.stop.load(Ordering::Relaxed) {
                return Err(Halt::Stopped.into());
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

    /// Sends a last line, and gives the process a moment to end by itself.
    pub fn finish(mut self, farewell: &str) {
        let deadline = Instant::now() + GRACE;
        if self.send(&[farewell]).is_ok() {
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
        self.answer_bytes += line.bytes;
        let excess = if line.bytes > MAX_LINE_BYTES {
            "a line over 1 MiB"
        } else if self.answer_lines > MAX_ANSWER_LINES {
            "over 100,000 lines in one answer"
        } else if self.answer_bytes > MAX_ANSWER_BYTES {
            "over 16 MiB in one answer"
        } else {
            self.tap.write(Stream::Stdout, &line.text);
            return Ok(line);
        };
        Err(Cause::Flood.because(excess))
    }

    fn crash(&mut self) -> Failure {
        // A signal that is ending the match may have reached the engine first.
        thread::sleep(STOP_POLL);
        if self.stop.load(Ordering::Relaxed) {
            return Halt::Stopped.into();
        }
        let complaint = self.last_complaint.recv_timeout(GRACE).unwrap_or_default();
        let status = match self.child.kill() {
            Some(status) => status.to_string(),
            None => "its output ended".to_owned(),
        };
        Cause::Crash.because(if complaint.is_empty() {
            status
        } else {
            format!("{status}; {complaint}")
        })
    }
}

fn feed(mut stdin: impl Write, requests: &Receiver<String>) -> io::Result<()> {
    requests
        .iter()
        .try_for_each(|text| stdin.write_all(text.as_bytes()))
}

/// Drains an engine's stderr, logs its start, and keeps the last line to explain a crash.
fn last_line(stderr: impl Read, tap: &Tap) -> String {
    let (mut last, mut bytes) = (String::new(), 0_usize);
    for line in lines(stderr) {
        bytes = bytes.saturating_add(line.bytes + 1);
        if bytes <= MAX_LOGGED_STDERR_BYTES {
            tap.write(Stream::Stderr, &line.text);
        }
        if !line.text.trim().is_empty() {
            last = line.text;
        }
    }
    last.chars().take(MAX_COMPLAINT_CHARS).collect()
}
