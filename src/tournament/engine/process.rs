//! An engine's process, which is spoken to in lines and can neither block the referee nor outlive it.

use std::env::consts::EXE_SUFFIX;
use std::io::{self, Read, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::time::{Duration, Instant};
use std::{iter, thread};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::conditions::Conditions;
use super::entrant::Entrant;
use super::log::{ProcessLog, StdStream};
use super::message::quotable;
use crate::text::lines::{ByteLines, MAX_LINE_BYTES};
use crate::tournament::forfeit::{AbortError, ForfeitCause, PlayError};

/// The most that an engine may print in answer to one request.
const MAX_ANSWER_LINES: usize = 100_000;
const MAX_ANSWER_BYTES: usize = 16 << 20;
const MAX_LOGGED_STDERR_BYTES: usize = 1 << 20;
/// Lines in either direction wait in a queue of this length, which bounds the memory.
const QUEUE: usize = 16;
const STOP_POLL: Duration = Duration::from_millis(50);
/// How long a process that should be ending is waited for.
const GRACE: Duration = Duration::from_millis(500);

pub struct OutputLine {
    /// Without its ending. Bytes that are not UTF-8 are replaced.
    pub text: String,
    /// The length before that replacement.
    pub bytes: usize,
    /// Taken as the line is read, so that a busy referee costs the engine nothing.
    pub arrived: Instant,
}

/// A thread serves each of its three pipes, and ends when that pipe closes.
pub struct EngineProcess {
    child: ProcessTree,
    input: SyncSender<String>,
    output: Receiver<OutputLine>,
    last_stderr_line: Receiver<String>,
    answer_lines: usize,
    answer_bytes: usize,
    /// The last line since the last request that was not blank, as a forfeit quotes it.
    last_line: String,
    last_heard: Instant,
    stop: Arc<AtomicBool>,
    log: ProcessLog,
    /// Each line that is sent is added to this, if there is one.
    pub transcript: Option<Vec<String>>,
}

impl EngineProcess {
    pub fn spawn(entrant: &Entrant, conditions: &Conditions) -> io::Result<Self> {
        let log = ProcessLog::new(conditions.log.as_ref(), &entrant.label());
        let (stdin, to_stdin) = io::pipe()?;
        let (from_stdout, stdout) = io::pipe()?;
        let (from_stderr, stderr) = io::pipe()?;
        let (input, requests) = mpsc::sync_channel(QUEUE);
        let (answers, output) = mpsc::sync_channel(QUEUE);
        let (stderr_sender, last_stderr_line) = mpsc::sync_channel(1);
        let stderr_log = log.clone();
        thread::Builder::new().spawn(move || feed(to_stdin, &requests))?;
        thread::Builder::new()
            .spawn(move || output_lines(from_stdout).try_for_each(|line| answers.send(line)))?;
        thread::Builder::new()
            .spawn(move || stderr_sender.send(drain_stderr(from_stderr, &stderr_log)))?;

        let mut command = command(entrant)?;
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        Ok(Self {
            child: ProcessTree::spawn(command)?,
            input,
            output,
            last_stderr_line,
            answer_lines: 0,
            answer_bytes: 0,
            last_line: String::new(),
            last_heard: Instant::now(),
            stop: Arc::clone(&conditions.stop),
            log,
            transcript: None,
        })
    }

    /// Sends lines in one write, and returns the time of sending. If the process has died, that is
    /// noticed only when its answer is awaited.
    pub fn send(&mut self, lines: &[&str]) -> Result<Instant, PlayError> {
        for line in lines {
            self.log.write(StdStream::Stdin, line);
        }
        if let Some(transcript) = &mut self.transcript {
            transcript.extend(lines.iter().map(|&line| line.to_owned()));
        }
        (self.answer_lines, self.answer_bytes) = (0, 0);
        self.last_line.clear();
        let (text, now) = (lines.join("\n") + "\n", Instant::now());
        match self.input.try_send(text) {
            Err(TrySendError::Full(_)) => {
                Err(ForfeitCause::Hang.because("it does not read its input"))
            }
            Ok(()) | Err(TrySendError::Disconnected(_)) => Ok(now),
        }
    }

    /// The last line that it has printed since the last request.
    pub fn last_line(&self) -> Option<&str> {
        Some(self.last_line.as_str()).filter(|line| !line.is_empty())
    }

    /// When it last printed a line, or else when it was started.
    pub fn last_heard(&self) -> Instant {
        self.last_heard
    }

    /// The next line, or `None` if there is none by the deadline.
    pub fn receive(&mut self, deadline: Instant) -> Result<Option<OutputLine>, PlayError> {
        loop {
            if self.stop.load(Ordering::Relaxed) {
                return Err(AbortError::Stopped.into());
            }
            let left = deadline.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(left.min(STOP_POLL)) {
                Ok(line) => return self.count_and_log(line).map(Some),
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
                Err(RecvTimeoutError::Timeout) if left <= STOP_POLL => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// Sends a last line, and tells whether the process then ends by itself. It is allowed
    /// `margin` or [`GRACE`] to do so, whichever is longer.
    pub fn finish(mut self, last_line: &str, margin: Duration) -> bool {
        let deadline = Instant::now() + GRACE.max(margin);
        if self.send(&[last_line]).is_err() {
            return false;
        }
        // Dropping the queue closes the engine's input.
        self.input = mpsc::sync_channel(0).0;
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(left) {
                Ok(line) => {
                    if self.count_and_log(line).is_err() {
                        return false;
                    }
                }
                Err(error) => return error == RecvTimeoutError::Disconnected,
            }
        }
    }

    fn count_and_log(&mut self, line: OutputLine) -> Result<OutputLine, PlayError> {
        self.answer_lines += 1;
        self.answer_bytes += line.bytes;
        let excess = if line.bytes > MAX_LINE_BYTES {
            "a line over 1 MiB"
        } else if self.answer_lines > MAX_ANSWER_LINES {
            "over 100,000 lines in one answer"
        } else if self.answer_bytes > MAX_ANSWER_BYTES {
            "over 16 MiB in one answer"
        } else {
            self.log.write(StdStream::Stdout, &line.text);
            self.last_heard = line.arrived;
            if !line.text.trim().is_empty() {
                self.last_line = quotable(&line.text);
            }
            return Ok(line);
        };
        Err(ForfeitCause::Flood.because(excess))
    }

    fn crash(&mut self) -> PlayError {
        // A signal that is ending the match may have reached the engine first.
        thread::sleep(STOP_POLL);
        if self.stop.load(Ordering::Relaxed) {
            return AbortError::Stopped.into();
        }
        let stderr_line = self
            .last_stderr_line
            .recv_timeout(GRACE)
            .unwrap_or_default();
        let status = match self.child.kill() {
            Some(status) => status.to_string(),
            None => "its output ended".to_owned(),
        };
        ForfeitCause::Crash.because(if stderr_line.is_empty() {
            status
        } else {
            format!("{status}; {stderr_line}")
        })
    }
}

fn feed(mut stdin: impl Write, requests: &Receiver<String>) -> io::Result<()> {
    requests
        .iter()
        .try_for_each(|text| stdin.write_all(text.as_bytes()))
}

/// Drains an engine's stderr, logs its start, and keeps the last line to explain a crash.
fn drain_stderr(stderr: impl Read, log: &ProcessLog) -> String {
    let (mut last, mut bytes) = (String::new(), 0_usize);
    for line in output_lines(stderr) {
        bytes = bytes.saturating_add(line.bytes + 1);
        if bytes <= MAX_LOGGED_STDERR_BYTES {
            log.write(StdStream::Stderr, &line.text);
        }
        if !line.text.trim().is_empty() {
            last = line.text;
        }
    }
    quotable(&last)
}

/// UCI lets a line end in LF, CRLF or CR. One that is too long is cut just over the limit.
pub fn output_lines(stream: impl Read) -> impl Iterator<Item = OutputLine> {
    let mut lines = ByteLines::new(stream);
    iter::from_fn(move || {
        let bytes = lines.read().ok()??;
        Some(OutputLine {
            text: String::from_utf8_lossy(bytes).into_owned(),
            bytes: bytes.len(),
            arrived: Instant::now(),
        })
    })
}

/// A child and all that it has started, which are killed when this is dropped.
/// It holds `None` after a kill, since the id may then be another process's.
struct ProcessTree(Option<Box<dyn ChildWrapper>>);

impl ProcessTree {
    /// On Linux the child ends with the calling thread, even if the match is killed outright.
    fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(target_os = "linux")]
        command.wrap(process_wrap::std::PropagateThreadDeath::new(libc::SIGKILL)?);
        // `KillOnDrop` also has Windows end the job when the match is killed. It must come last.
        #[cfg(windows)]
        command
            .wrap(process_wrap::std::JobObject)
            .wrap(process_wrap::std::KillOnDrop);
        command.spawn().map(|child| Self(Some(child)))
    }

    /// Tells how the child ended, if that is known.
    fn kill(&mut self) -> Option<ExitStatus> {
        let mut child = self.0.take()?;
        match child.start_kill() {
            Ok(()) => child.wait().ok(),
            // It has ended already, or is out of reach and might never end.
            Err(_) => child.try_wait().ok()?,
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The command that starts an engine. No shell is involved.
fn command(entrant: &Entrant) -> io::Result<Command> {
    let program = match locate(&entrant.command, entrant.folder.as_deref(), EXE_SUFFIX) {
        // Platforms differ on whether a relative path counts from the child's folder or ours.
        Some(path) => path::absolute(path)?,
        None => entrant.command.clone(),
    };
    let mut command = Command::new(program);
    command.args(&entrant.arguments);
    if let Some(folder) = &entrant.folder {
        command.current_dir(folder);
    }
    Ok(command)
}

/// Looks in the engine's folder and then in the current one. The system looks on `PATH`.
fn locate(program: &Path, folder: Option<&Path>, suffix: &str) -> Option<PathBuf> {
    let mut with_suffix = program.as_os_str().to_owned();
    with_suffix.push(suffix);
    folder
        .into_iter()
        .chain([Path::new("")])
        .flat_map(|folder| [folder.join(&with_suffix), folder.join(program)])
        .find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_are_text_and_count_as_they_came() {
        let line = output_lines(&b"\xffe\r\n"[..]).next().unwrap();
        assert_eq!((line.text.as_str(), line.bytes), ("\u{fffd}e", 2));
    }

    #[test]
    fn a_program_is_found_with_or_without_the_suffix_that_windows_adds() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("my engine 1.2.exe");
        std::fs::write(&program, "").unwrap();
        let found = |name: &str| locate(name.as_ref(), Some(folder.path()), ".exe");
        assert_eq!(found("my engine 1.2").as_ref(), Some(&program));
        assert_eq!(found("my engine 1.2.exe").as_ref(), Some(&program));
        assert_eq!(found("my engine 1"), None);
    }
}
