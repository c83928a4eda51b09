//! The lines of a stream of any length, in any encoding that people save.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::text;

pub const MAX_LINE_BYTES: usize = 1 << 20;
/// Enough of a stream's start to tell whether it is UTF-16.
const SAMPLE_BYTES: u64 = 256;

pub struct Lines<'a> {
    source: Box<dyn BufRead + 'a>,
    bytes: Vec<u8>,
    after_return: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Line<'a> {
    Text(Cow<'a, str>),
    /// A line past the limit, which was skipped.
    TooLong,
}

impl<'a> Lines<'a> {
    pub fn new(mut source: impl Read + 'a) -> io::Result<Self> {
        let mut sample = Vec::new();
        source
            .by_ref()
            .take(SAMPLE_BYTES)
            .read_to_end(&mut sample)?;
        let wide =
            Encoding::for_bom(&sample).map_or(text::guess_encoding(&sample), |(marked, _)| marked);
        let whole = Cursor::new(sample).chain(source);
        let source: Box<dyn Read> = if wide.is_ascii_compatible() {
            Box::new(whole)
        } else {
            Box::new(
                DecodeReaderBytesBuilder::new()
                    .encoding(Some(wide))
                    .build(whole),
            )
        };
        let source = Box::new(BufReader::with_capacity(1 << 16, source));
        Ok(Self {
            source,
            bytes: Vec::new(),
            after_return: false,
        })
    }

    /// Each line is UTF-8 if it can be and Windows-1252 if not, since files get joined together.
    pub fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        if !self.read_bytes()? {
            return Ok(None);
        }
        if self.bytes.len() > MAX_LINE_BYTES {
            return Ok(Some(Line::TooLong));
        }
        let bytes = self
            .bytes
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&self.bytes);
        Ok(Some(Line::Text(match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
        })))
    }

    /// Reads past the next LF, CRLF or CR, and tells whether there was a line.
    fn read_bytes(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        if self.after_return && self.source.fill_buf()?.starts_with(b"\n") {
            self.source.consume(1);
        }
        loop {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!self.bytes.is_empty());
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            if self.bytes.len() <= MAX_LINE_BYTES {
                self.bytes.extend_from_slice(&buffer[..length]);
            }
            self.after_return = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(bytes: &[u8]) -> Vec<String> {
        let (mut lines, mut all) = (Lines::new(bytes).unwrap(), Vec::new());
        while let Some(line) = lines.next_line().unwrap() {
            all.push(if let Line::Text(text) = line {
                text.into_owned()
            } else {
                "too long".into()
            });
        }
        all
    }

    #[test]
    fn every_ending_ends_one_line() {
        assert_eq!(all(b"a\r\nb\rc\n\r\n\rd"), ["a", "b", "c", "", "", "d"]);
    }

    #[test]
    fn joined_files_may_differ_in_encoding() {
        assert_eq!(
            all(b"\xef\xbb\xbfS\xc3\xb8ren\nS\xf8ren\n\xef\xbb\xbfa"),
            ["Søren", "Søren", "a"]
        );
    }

    #[test]
    fn a_line_past_the_limit_is_skipped() {
        let longest = "a".repeat(MAX_LINE_BYTES);
        assert!(
            all(format!("{longest}\n{longest}a\nb").as_bytes())
                == [longest.as_str(), "too long", "b"]
        );
    }
}
