//! The one line splitter, for the protocol, engines' output, records and `play`. No line can fill the memory.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

pub const MAX_LINE_BYTES: usize = 1 << 20;

/// What a carriage return means when no line feed follows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoneCr {
    EndsLine,
    /// It ends a line only until the stream turns out to have line feeds.
    EndsLineWithoutLf,
    IsText,
}

/// Splits a stream into lines that end in LF or CRLF, or in CR as [`LoneCr`] says.
pub struct ByteLines<R> {
    source: BufReader<R>,
    lone_cr: LoneCr,
    line: Vec<u8>,
    /// The last line ended in CR, so an LF that comes next is part of that ending.
    is_after_cr: bool,
    /// The last line was cut, and its end is still to come.
    is_cut: bool,
    /// A read failed in the middle of `line`, as that of a non-blocking stream may.
    is_unfinished: bool,
}

impl<R: Read> ByteLines<R> {
    /// Lines that end in LF, CRLF or CR.
    pub fn new(source: R) -> Self {
        Self::with_lone_cr(source, LoneCr::EndsLine)
    }

    pub fn with_lone_cr(source: R, lone_cr: LoneCr) -> Self {
        Self {
            source: BufReader::with_capacity(1 << 16, source),
            lone_cr,
            line: Vec::new(),
            is_after_cr: false,
            is_cut: false,
            is_unfinished: false,
        }
    }

    /// The next line without its ending. One that is over [`MAX_LINE_BYTES`] is cut just past
    /// that, with no wait for its end, and the rest of it is skipped. After an error, the next
    /// call goes on with the same line.
    pub fn read(&mut self) -> io::Result<Option<&[u8]>> {
        while self.is_cut {
            self.read_piece()?;
        }
        if !self.read_piece()? {
            return Ok(None);
        }
        self.line.pop_if(|last| *last == b'\r');
        Ok(Some(&self.line))
    }

    /// Reads up to a line's ending or to the limit, and tells whether there was anything to read.
    fn read_piece(&mut self) -> io::Result<bool> {
        if !std::mem::replace(&mut self.is_unfinished, true) {
            self.line.clear();
        }
        while self.fill_buffer()? {
            if std::mem::take(&mut self.is_after_cr) && self.source.buffer().starts_with(b"\n") {
                self.source.consume(1);
                continue;
            }
            // Where CR is text, the longest line is stored with the CR of its CRLF.
            let is_cr_text = self.lone_cr == LoneCr::IsText;
            let free = MAX_LINE_BYTES + 1 + usize::from(is_cr_text) - self.line.len();
            let buffer = self.source.buffer();
            let buffer = buffer.get(..free).unwrap_or(buffer);
            let end = if is_cr_text {
                memchr::memchr(b'\n', buffer)
            } else {
                memchr::memchr2(b'\n', b'\r', buffer)
            };
            let length = end.unwrap_or(buffer.len());
            self.line.extend_from_slice(&buffer[..length]);
            self.is_after_cr = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() || length == free {
                (self.is_cut, self.is_unfinished) = (length == free, false);
                return Ok(true);
            }
        }
        (self.is_cut, self.is_unfinished) = (false, false);
        Ok(!self.line.is_empty())
    }

    /// Reads more if the buffer is empty, and tells whether the stream goes on.
    fn fill_buffer(&mut self) -> io::Result<bool> {
        while self.source.buffer().is_empty() {
            match self.source.fill_buf() {
                Ok([]) => return Ok(false),
                Ok(bytes) => {
                    if self.lone_cr == LoneCr::EndsLineWithoutLf && bytes.contains(&b'\n') {
                        self.lone_cr = LoneCr::IsText;
                    }
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(source: impl Read) -> impl Iterator<Item = usize> {
        let mut lines = ByteLines::new(source);
        std::iter::from_fn(move || lines.read().unwrap().map(<[u8]>::len))
    }

    #[test]
    fn every_ending_ends_one_line() {
        let lengths: Vec<_> = lengths(&b"a\r\nbb\rccc\n\r\n\rd"[..]).collect();
        assert_eq!(lengths, [1, 2, 3, 0, 0, 1]);
    }

    #[test]
    fn a_line_past_the_limit_is_cut_and_the_next_is_whole() {
        const MOST: usize = MAX_LINE_BYTES;
        for length in [MOST, MOST + 1, MOST + 2, 2 * MOST + 2, 5 * MOST] {
            let stream = io::repeat(b'a').take(length as u64).chain(&b"\r\nbb"[..]);
            let lengths: Vec<_> = lengths(stream).collect();
            assert_eq!(lengths, [length.min(MOST + 1), 2]);
        }
    }

    #[test]
    fn an_endless_line_is_not_waited_for() {
        assert_eq!(lengths(io::repeat(b'a')).next(), Some(MAX_LINE_BYTES + 1));
    }

    /// Every other read would block, and the others give three bytes at most.
    struct Stutter<R>(R, bool);

    impl<R: Read> Read for Stutter<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.1 = !self.1;
            if self.1 {
                return Err(ErrorKind::WouldBlock.into());
            }
            self.0.read(&mut buffer[..3])
        }
    }

    #[test]
    fn a_read_that_would_block_loses_nothing() {
        let long = io::repeat(b'a').take(MAX_LINE_BYTES as u64 + 20);
        let stream = b"first\r\n".chain(long).chain(&b"\nlast"[..]);
        let (mut lines, mut lengths) = (ByteLines::new(Stutter(stream, false)), Vec::new());
        while let Some(line) = lines.read().transpose() {
            lengths.extend(line.map(<[u8]>::len));
        }
        assert_eq!(lengths, [5, MAX_LINE_BYTES + 1, 4]);
    }

    /// Each chunk arrives in a read of its own.
    fn protocol_lines(chunks: [&str; 2]) -> Vec<String> {
        let source = chunks[0].as_bytes().chain(chunks[1].as_bytes());
        let mut lines = ByteLines::with_lone_cr(source, LoneCr::EndsLineWithoutLf);
        let next = || Some(String::from_utf8_lossy(lines.read().unwrap()?).into_owned());
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn a_lone_cr_may_end_a_line_only_where_line_feeds_do_not() {
        assert_eq!(protocol_lines(["undo\r", "help\r"]), ["undo", "help"]);
        assert_eq!(protocol_lines(["undo\r2\r\n", "d\r"]), ["undo\r2", "d"]);
        assert_eq!(protocol_lines(["d\r", "\nundo\r2"]), ["d", "undo\r2"]);
    }

    #[test]
    fn where_cr_is_text_the_limit_is_the_same_and_a_huge_line_is_not_stored() {
        const MOST: usize = MAX_LINE_BYTES;
        for length in [MOST, MOST + 1, MOST + 2, 20 * MOST] {
            for ending in ["\nbb", "\r\nbb"] {
                let stream = io::repeat(b'a')
                    .take(length as u64)
                    .chain(ending.as_bytes());
                let mut lines = ByteLines::with_lone_cr(stream, LoneCr::IsText);
                assert_eq!(lines.read().unwrap().unwrap().len() > MOST, length > MOST);
                assert_eq!(lines.read().unwrap().unwrap(), b"bb");
                assert!(lines.line.capacity() <= 2 * MOST);
            }
        }
    }
}
