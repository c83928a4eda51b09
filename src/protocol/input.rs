//! Reads commands ahead of the engine, within a fixed amount of memory.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::command::Command;
use super::error::LineError;
use super::grammar;
use crate::text::lines::{ByteLines, LoneCr, MAX_LINE_BYTES};

/// Reading pauses while the queued commands take this much memory.
const MAX_BACKLOG_BYTES: usize = 16 << 20;
/// An estimate of the memory that a queued command takes besides its line.
const BYTES_PER_COMMAND: usize = 128;

/// A command that counts against the backlog until it is dropped.
pub struct QueuedCommand {
    pub command: Command,
    _permit: Permit,
}

/// The commands of a stream, until it ends or says `quit`.
pub struct CommandReader<R> {
    lines: ByteLines<R>,
    backlog: Arc<Backlog>,
    has_quit: bool,
}

impl<R: Read> CommandReader<R> {
    pub fn new(source: R) -> Self {
        Self {
            // UCI lets a CR end a line, but a stray one must not split a command in two.
            lines: ByteLines::with_lone_cr(source, LoneCr::EndsLineWithoutLf),
            backlog: Arc::default(),
            has_quit: false,
        }
    }

    /// The next command. It waits while the backlog is full, and may be called again after an error.
    pub fn read(&mut self) -> io::Result<Option<QueuedCommand>> {
        while !self.has_quit
            && let Some(line) = self.lines.read()?
        {
            if let Some(command) = decode(line) {
                self.has_quit = command == Command::Quit;
                return Ok(Some(QueuedCommand {
                    command,
                    _permit: self.backlog.acquire(BYTES_PER_COMMAND + line.len()),
                }));
            }
        }
        Ok(None)
    }

    /// Whether [`Self::read`] would wait for earlier commands to be executed.
    #[cfg(feature = "cooperative")]
    pub fn is_backlog_full(&self) -> bool {
        *self.backlog.lock() >= MAX_BACKLOG_BYTES
    }
}

/// Delivers the commands of a stream, until it ends, it says `quit`, or `deliver` breaks.
pub fn read_commands(
    source: impl Read,
    mut deliver: impl FnMut(QueuedCommand) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut commands = CommandReader::new(source);
    while let Some(queued) = commands.read()?
        && deliver(queued).is_continue()
    {}
    Ok(())
}

fn decode(bytes: &[u8]) -> Option<Command> {
    let text = String::from_utf8_lossy(bytes);
    let line = text.trim_start_matches('\u{feff}');
    if bytes.len() > MAX_LINE_BYTES {
        let cause = LineError::TooLong(line.trim_start().into());
        return Some(grammar::malformed(line, cause));
    }
    log::debug!("< {}", line.escape_debug());
    // Parsing comes before the check for UTF-8, so that a comment may be in any encoding.
    let command = grammar::parse(line)?;
    if let Cow::Borrowed(_) = text {
        return Some(command);
    }
    let is_invalid = |word: &&str| word.contains(char::REPLACEMENT_CHARACTER);
    let word = line.split_whitespace().find(is_invalid).unwrap_or(line);
    Some(grammar::malformed(line, LineError::NotUtf8(word.into())))
}

/// A counting semaphore over the bytes of the commands that are read and not yet executed.
#[derive(Default)]
struct Backlog {
    bytes: Mutex<usize>,
    has_shrunk: Condvar,
}

/// Bytes that count against the backlog until this is dropped.
struct Permit {
    backlog: Arc<Backlog>,
    bytes: usize,
}

impl Backlog {
    /// Waits while the backlog is full.
    fn acquire(self: &Arc<Self>, bytes: usize) -> Permit {
        let is_full = |total: &mut usize| *total >= MAX_BACKLOG_BYTES;
        let total = self.has_shrunk.wait_while(self.lock(), is_full);
        *total.unwrap_or_else(PoisonError::into_inner) += bytes;
        Permit {
            backlog: Arc::clone(self),
            bytes,
        }
    }

    fn lock(&self) -> MutexGuard<'_, usize> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut total = self.backlog.lock();
        if *total >= MAX_BACKLOG_BYTES {
            self.backlog.has_shrunk.notify_one();
        }
        *total -= self.bytes;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    #[test]
    fn reading_pauses_while_the_backlog_is_full() {
        let line = format!("move {}\n", "a".repeat(MAX_LINE_BYTES - 5));
        let capacity = MAX_BACKLOG_BYTES / MAX_LINE_BYTES;
        let flood = io::Cursor::new(line.repeat(capacity + 2));
        let (sender, read) = mpsc::channel();
        std::thread::spawn(move || {
            read_commands(flood, |queued| {
                sender.send(queued).unwrap();
                ControlFlow::Continue(())
            })
        });

        let held: Vec<QueuedCommand> = read.iter().take(capacity).collect();
        assert!(read.recv_timeout(Duration::from_millis(100)).is_err());
        drop(held);
        assert_eq!(read.iter().count(), 2);
    }
}
