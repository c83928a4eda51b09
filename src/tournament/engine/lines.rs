//! Cuts what an engine prints into lines.

use std::io::{BufReader, Read};
use std::time::Instant;
use std::{iter, mem};

pub const MAX_LINE_BYTES: usize = 1 << 20;

pub struct Line {
    /// Without its ending. Bytes that are not UTF-8 are replaced.
    pub text: String,
    /// The length before that replacement.
    pub bytes: usize,
    /// Taken as the line is read, so that a busy referee costs the engine nothing.
    pub arrived: Instant,
}

/// The lines of a stream, which UCI lets end in LF, CRLF or CR. One that is too long comes in
/// pieces, each just over the limit.
pub fn lines(stream: impl Read) -> impl Iterator<Item = Line> {
    let mut bytes = BufReader::new(stream).bytes().map_while(Result::ok);
    let mut after_return = false;
    iter::from_fn(move || {
        let mut line = Vec::new();
        for byte in bytes.by_ref() {
            let follows_return = mem::replace(&mut after_return, byte == b'\r');
            match byte {
                b'\n' if follows_return => {}
                b'\n' | b'\r' => return Some(Line::of(&line)),
                _ => line.push(byte),
            }
            if line.len() > MAX_LINE_BYTES {
                break;
            }
        }
        (!line.is_empty()).then(|| Line::of(&line))
    })
}

impl Line {
    fn of(bytes: &[u8]) -> Self {
        Self {
            text: String::from_utf8_lossy(bytes).into_owned(),
            bytes: bytes.len(),
            arrived: Instant::now(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn any_ending_ends_a_line_and_any_bytes_are_text() {
        let lines = lines(&b"a\nb\r\nc\rd\r\n\n\xffe"[..]);
        let texts: Vec<_> = lines.map(|line| line.text).collect();
        assert_eq!(texts, ["a", "b", "c", "d", "", "\u{fffd}e"]);
    }

    #[test]
    fn a_line_at_the_limit_is_whole_and_an_endless_one_is_cut() {
        let longest = io::repeat(0xff).take(MAX_LINE_BYTES as u64);
        let stream = longest.chain(&b"\r\n"[..]).chain(io::repeat(b'a'));
        let lengths: Vec<_> = lines(stream).map(|line| line.bytes).take(2).collect();
        assert_eq!(lengths, [MAX_LINE_BYTES, MAX_LINE_BYTES + 1]);
    }
}
