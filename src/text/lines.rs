//! Cuts a stream into lines, none of which can fill the memory.

use std::io::{self, BufRead, BufReader, Read};

pub const MAX_LINE_BYTES: usize = 1 << 20;

/// Lines that end in LF, CRLF or CR.
pub struct ByteLines<R> {
    source: BufReader<R>,
    line: Vec<u8>,
    after_return: bool,
    /// The last line was cut, and its end is still to come.
    is_cut: bool,
}

impl<R: Read> ByteLines<R> {
    pub fn new(source: R) -> Self {
        Self {
            source: BufReader::with_capacity(1 << 16, source),
            line: Vec::new(),
            after_return: false,
            is_cut: false,
        }
    }

    /// The next line without its ending. One that is over [`MAX_LINE_BYTES`] is cut just past
    /// that, with no wait for its end, and the rest of it is skipped.
    pub fn read(&mut self) -> io::Result<Option<&[u8]>> {
        while self.is_cut {
            self.read_piece()?;
        }
        Ok(self.read_piece()?.then_some(&self.line))
    }

    /// Tells whether there was anything to read.
    fn read_piece(&mut self) -> io::Result<bool> {
        self.line.clear();
        self.is_cut = false;
        if self.after_return && self.source.fill_buf()?.starts_with(b"\n") {
            self.source.consume(1);
        }
        while self.line.len() <= MAX_LINE_BYTES {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!self.line.is_empty());
            }
            let room = MAX_LINE_BYTES + 1 - self.line.len();
            let buffer = buffer.get(..room).unwrap_or(buffer);
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            self.line.extend_from_slice(&buffer[..length]);
            self.after_return = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
        self.is_cut = true;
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
}
