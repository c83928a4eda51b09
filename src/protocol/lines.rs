//! From a stream of bytes to its lines. Unlike in a file, a stray CR must not end one.

use std::io::{self, BufRead, BufReader, Read};

use crate::text::lines::MAX_LINE_BYTES;

pub struct Lines<R> {
    input: BufReader<LineEndings<R>>,
    line: Vec<u8>,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        Self {
            input: BufReader::new(LineEndings {
                source,
                uses_line_feeds: false,
            }),
            line: Vec::new(),
        }
    }

    /// The next line without its ending. One that is over [`MAX_LINE_BYTES`] is cut just past that.
    pub fn read(&mut self) -> io::Result<Option<&[u8]>> {
        let Self { input, line } = self;
        line.clear();
        let with_ending = MAX_LINE_BYTES + "\r\n".len();
        if input.take(with_ending as u64).read_until(b'\n', line)? == 0 {
            return Ok(None);
        }
        let has_ended = line.pop_if(|last| *last == b'\n').is_some();
        if !has_ended && line.len() == with_ending {
            input.skip_until(b'\n')?;
        }
        line.pop_if(|last| *last == b'\r');
        Ok(Some(line))
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn all_lines(text: &str) -> Vec<String> {
        let mut lines = Lines::new(text.as_bytes());
        let next = || Some(String::from_utf8_lossy(lines.read().unwrap()?).into_owned());
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn a_carriage_return_ends_a_line_only_where_line_feeds_do_not() {
        assert_eq!(all_lines("undo\rhelp\r"), ["undo", "help"]);
        assert_eq!(all_lines("undo\r2\r\nhelp"), ["undo\r2", "help"]);
    }

    #[test]
    fn a_huge_line_is_not_stored() {
        let huge = io::repeat(b'a').take(20 * MAX_LINE_BYTES as u64);
        let mut lines = Lines::new(huge.chain(&b"\nnext"[..]));
        assert!(lines.read().unwrap().unwrap().len() > MAX_LINE_BYTES);
        assert!(lines.line.capacity() <= 2 * MAX_LINE_BYTES);
        assert_eq!(lines.read().unwrap().unwrap(), b"next");
    }
}
