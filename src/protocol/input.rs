//! Reads commands ahead of the session, within a fixed amount of memory.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::command::Command;
use super::grammar;

const MAX_LINE_BYTES: usize = 1 << 20;

/// How much unexecuted input may be held before the sender has to wait.
const MAX_BACKLOG_BYTES: usize = 16 << 20;

/// A command that counts against the backlog until it is dropped.
pub struct Request {
    pub command: Command,
    _share: Share,
}

/// The commands of a stream, up to its end or its first failure.
pub fn requests(source: impl Read) -> impl Iterator<Item = Request> {
    let mut input = BufReader::new(LineEndings {
        source,
        uses_line_feeds: false,
    });
    let backlog = Arc::new(Backlog::default());
    let mut line = Vec::new();
    std::iter::from_fn(move || {
        loop {
            let fit = read_line(&mut input, &mut line)
                .inspect_err(|error| log::error!("cannot read input: {error}"))
                .ok()??;
            if let Some(command) = decode(&line, fit) {
                let boxed = if let Command::Go(go) = &command {
                    size_of_val(&**go)
                } else {
                    0
                };
                let share = backlog.take(size_of::<Request>() + boxed + line.len());
                return Some(Request {
                    command,
                    _share: share,
                });
            }
        }
    })
}

/// UCI lets a carriage return end a line. In a stream that has line feeds, one is only a space.
struct LineEndings<R> {
    source: R,
    uses_line_feeds: bool,
}

impl<R: Read> Read for LineEndings<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        let bytes = &mut buffer[..length];
        self.uses_line_feeds = self.uses_line_feeds || bytes.contains(&b'\n');
        if !self.uses_line_feeds {
            for byte in bytes.iter_mut().filter(|byte| **byte == b'\r') {
                *byte = b'\n';
            }
        }
        Ok(length)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Whole,
    /// Only the line's beginning was kept.
    TooLong,
}

/// Reads a line without its ending; `None` at the end of input.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Option<Fit>> {
    line.clear();
    let with_ending = MAX_LINE_BYTES + "\r\n".len();
    if input.take(with_ending as u64).read_until(b'\n', line)? == 0 {
        return Ok(None);
    }
    if line.pop_if(|last| *last == b'\n').is_none() && line.len() == with_ending {
        input.skip_until(b'\n')?;
    }
    line.pop_if(|last| *last == b'\r');
    Ok(Some(if line.len() > MAX_LINE_BYTES {
        Fit::TooLong
    } else {
        Fit::Whole
    }))
}

fn decode(bytes: &[u8], fit: Fit) -> Option<Command> {
    let text = String::from_utf8_lossy(bytes);
    let line = text.trim_start_matches('\u{feff}');
    if fit == Fit::TooLong {
        let start = crate::text::echo(line.trim_start());
        return Some(grammar::malformed(
            line,
            format!("the line '{start}' is over 1 MiB"),
        ));
    }
    log::debug!("< {}", line.escape_debug());
    // Parsed first, so that a comment may be in any encoding.
    let command = grammar::parse(line)?;
    if str::from_utf8(bytes).is_ok() {
        return Some(command);
    }
    let word = line
        .split_whitespace()
        .find(|word| word.contains(char::REPLACEMENT_CHARACTER));
    let reason = format!(
        "'{}' is not valid UTF-8",
        crate::text::echo(word.unwrap_or(line))
    );
    Some(grammar::malformed(line, reason))
}

/// The bytes held by requests that are read and not yet executed.
#[derive(Default)]
struct Backlog {
    bytes: Mutex<usize>,
    shrunk: Condvar,
}

impl Backlog {
    /// Waits until there is room.
    fn take(self: &Arc<Self>, bytes: usize) -> Share {
        let held = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        let room = self
            .shrunk
            .wait_while(held, |held| *held >= MAX_BACKLOG_BYTES);
        *room.unwrap_or_else(PoisonError::into_inner) += bytes;
        Share {
            backlog: Arc::clone(self),
            bytes,
        }
    }
}

struct Share {
    backlog: Arc<Backlog>,
    bytes: usize,
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut held = self
            .backlog
            .bytes
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if *held >= MAX_BACKLOG_BYTES {
            self.backlog.shrunk.notify_one();
        }
        *held -= self.bytes;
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
            requests(flood).try_for_each(|request| sender.send(request).ok())
        });

        let held: Vec<Request> = read.iter().take(capacity).collect();
        assert!(read.recv_timeout(Duration::from_millis(100)).is_err());
        drop(held);
        assert_eq!(read.iter().count(), 2);
    }

    #[test]
    fn a_carriage_return_ends_a_line_only_where_line_feeds_do_not() {
        let commands = |text: &str| {
            requests(text.as_bytes())
                .map(|request| request.command)
                .collect::<Vec<_>>()
        };
        assert_eq!(commands("undo\rhelp\r"), [Command::Undo(1), Command::Help]);
        assert_eq!(
            commands("undo\r2\r\nhelp"),
            [Command::Undo(2), Command::Help]
        );
    }

    #[test]
    fn a_huge_line_is_not_stored() {
        let huge = io::repeat(b'a').take(20 * MAX_LINE_BYTES as u64);
        let mut input = BufReader::new(huge.chain(&b"\nnext"[..]));
        let mut line = Vec::new();
        assert!(read_line(&mut input, &mut line).unwrap() == Some(Fit::TooLong));
        assert!(line.capacity() <= 2 * MAX_LINE_BYTES);
        read_line(&mut input, &mut line).unwrap();
        assert_eq!(line, b"next");
    }
}
