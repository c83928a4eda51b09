//! Cuts what an engine prints into lines.

use std::io::Read;
use std::iter;
use std::time::Instant;

use crate::text::lines::ByteLines;

pub struct Line {
    /// Without its ending. Bytes that are not UTF-8 are replaced.
    pub text: String,
    /// The length before that replacement.
    pub bytes: usize,
    /// Taken as the line is read, so that a busy referee costs the engine nothing.
    pub arrived: Instant,
}

/// UCI lets a line end in LF, CRLF or CR. One that is too long is cut just over the limit.
pub fn lines(stream: impl Read) -> impl Iterator<Item = Line> {
    let mut lines = ByteLines::new(stream);
    iter::from_fn(move || {
        let bytes = lines.read().ok()??;
        Some(Line {
            text: String::from_utf8_lossy(bytes).into_owned(),
            bytes: bytes.len(),
            arrived: Instant::now(),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_are_text_and_count_as_they_came() {
        let line = lines(&b"\xffe\r\n"[..]).next().unwrap();
        assert_eq!((line.text.as_str(), line.bytes), ("\u{fffd}e", 2));
    }
}
