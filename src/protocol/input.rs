//! Reads commands ahead of the session, within a fixed amount of memory.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::Arc;

use super::backlog::{Backlog, Share};
use super::command::Command;
use super::error::LineError;
use super::grammar;
use crate::text::lines::{ByteLines, LoneCr, MAX_LINE_BYTES};

/// What a waiting command is taken to hold besides its line.
const BYTES_PER_COMMAND: usize = 128;

/// A command that counts against the backlog until it is dropped.
pub struct Request {
    pub command: Command,
    _share: Share,
}

/// Hands on the commands of a stream, until it ends, says `quit`, or no more are wanted.
pub fn read_requests(
    source: impl Read,
    mut deliver: impl FnMut(Request) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut lines = ByteLines::with_lone_cr(source, LoneCr::EndsLineWithoutLf);
    let backlog = Arc::new(Backlog::default());
    while let Some(line) = lines.read()? {
        let Some(command) = decode(line) else {
            continue;
        };
        let is_last = command == Command::Quit;
        let request = Request {
            command,
            _share: backlog.take(BYTES_PER_COMMAND + line.len()),
        };
        if deliver(request).is_break() || is_last {
            break;
        }
    }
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
    // Parsed first, so that a comment may be in any encoding.
    let command = grammar::parse(line)?;
    if let Cow::Borrowed(_) = text {
        return Some(command);
    }
    let is_mended = |word: &&str| word.contains(char::REPLACEMENT_CHARACTER);
    let word = line.split_whitespace().find(is_mended).unwrap_or(line);
    Some(grammar::malformed(line, LineError::NotUtf8(word.into())))
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;
    use crate::protocol::backlog::MAX_BACKLOG_BYTES;

    #[test]
    fn reading_pauses_while_the_backlog_is_full() {
        let line = format!("move {}\n", "a".repeat(MAX_LINE_BYTES - 5));
        let capacity = MAX_BACKLOG_BYTES / MAX_LINE_BYTES;
        let flood = io::Cursor::new(line.repeat(capacity + 2));
        let (sender, read) = mpsc::channel();
        std::thread::spawn(move || {
            read_requests(flood, |request| {
                sender.send(request).unwrap();
                ControlFlow::Continue(())
            })
        });

        let held: Vec<Request> = read.iter().take(capacity).collect();
        assert!(read.recv_timeout(Duration::from_millis(100)).is_err());
        drop(held);
        assert_eq!(read.iter().count(), 2);
    }
}
