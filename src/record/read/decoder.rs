//! The lines of a stream of any length, in any encoding that people save.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::text;
use crate::text::lines::{ByteLines, MAX_LINE_BYTES};

/// Enough of a stream's start to tell whether it is UTF-16.
const SAMPLE_BYTES: u64 = 256;

pub struct LineDecoder<'a>(ByteLines<Box<dyn Read + 'a>>);

/// A line was past the limit, and was skipped.
#[derive(Debug, thiserror::Error)]
#[error("the line is over {} MiB", MAX_LINE_BYTES >> 20)]
pub struct LongLineError;

impl<'a> LineDecoder<'a> {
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
        Ok(Self(ByteLines::new(source)))
    }

    /// Each line is UTF-8 if it can be and Windows-1252 if not, since files get joined together.
    pub fn next_line(&mut self) -> io::Result<Option<Result<Cow<'_, str>, LongLineError>>> {
        let Some(bytes) = self.0.read()? else {
            return Ok(None);
        };
        if bytes.len() > MAX_LINE_BYTES {
            return Ok(Some(Err(LongLineError)));
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let line = match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
        };
        Ok(Some(Ok(without_colour_codes(line))))
    }
}

/// Removes the colours of a log that was saved from a terminal. A tag's value is kept as it is written.
fn without_colour_codes(line: Cow<'_, str>) -> Cow<'_, str> {
    const ESCAPE: u8 = 0x1b;
    if memchr::memchr(ESCAPE, line.as_bytes()).is_none() || line.starts_with('[') {
        return line;
    }
    let mut pieces = line.split(char::from(ESCAPE));
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let parameters = piece.strip_prefix('[');
        let end = parameters
            .map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';'));
        match end.and_then(|end| end.strip_prefix('m')) {
            Some(text) => plain.push_str(text),
            None => plain.extend(["\u{1b}", piece]),
        }
    }
    plain.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(bytes: &[u8]) -> Vec<String> {
        let (mut lines, mut all) = (LineDecoder::new(bytes).unwrap(), Vec::new());
        while let Some(line) = lines.next_line().unwrap() {
            all.push(line.map_or("too long".into(), Cow::into_owned));
        }
        all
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
