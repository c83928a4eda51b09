//! Text from outside: decoding files as people save them, cutting it up, and quoting it safely.

pub mod lines;
pub mod toml;
pub mod words;

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The most characters of a user's token that an error repeats.
const ECHO_LIMIT: usize = 40;

/// Reads and [decodes](decode) a whole file, or gives `None` if it is longer than `max_bytes`.
pub fn read(source: impl Read, max_bytes: usize) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    source.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= max_bytes).then(|| decode(&bytes).into_owned()))
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and anything else as Windows-1252.
/// Every line of the result ends in `\n` alone.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // A byte order mark overrides the guess.
    let (text, _, _) = guess_encoding(bytes).decode(bytes);
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    }
}

/// The encoding of text that has no byte order mark.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // Mostly Latin text in UTF-16 has a zero in every other byte.
    let mostly_zero = |first: usize| {
        let zeros = bytes.iter().skip(first).step_by(2).filter(|&&b| b == 0);
        zeros.count() * 4 > bytes.len()
    };
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => UTF_16LE,
        (true, false) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// Makes a user's token safe to quote in an error: [`one_line`], cut to 40 characters.
pub fn echo(token: &str) -> String {
    let start: String = stripped(token).take(ECHO_LIMIT).collect();
    one_line(&start).chars().take(ECHO_LIMIT).collect()
}

/// A count with its noun, such as `1 table` or `2 tables`.
pub fn so_many(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Makes text safe inside a protocol line: it cannot end the line or be taken for a `bestmove`.
pub fn one_line(text: &str) -> String {
    let text: String = stripped(text).collect();
    text.replace("bestmove", "best-move")
}

/// Text that stays on its line and cannot steer a terminal. Its words stay apart.
pub fn printable(text: &str) -> Cow<'_, str> {
    // Records hold a great deal of plain text, which is quicker to check by the byte.
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    text.replace(is_unprintable, " ").into()
}

fn stripped(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| !is_unprintable(c))
}

/// Control characters, and Unicode's own ends of a line and of a paragraph.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "name = \"Søren’s\"\n";
        let marked = format!("\u{feff}{text}");
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(order).collect()
        };
        for bytes in [
            text.as_bytes().to_vec(),
            marked.as_bytes().to_vec(),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            b"name = \"S\xf8ren\x92s\"\n".to_vec(),
        ] {
            assert_eq!(decode(&bytes), text);
        }
    }

    #[test]
    fn every_line_ending_becomes_a_line_feed() {
        assert_eq!(decode(b"a\r\nb\rc\n"), "a\nb\nc\n");
    }

    #[test]
    fn printable_text_keeps_its_words_apart() {
        assert_eq!(printable("Søren\n\u{1b}[2J\u{2028}b"), "Søren  [2J b");
    }

    #[test]
    fn an_echo_is_short_and_cannot_pass_for_a_reply() {
        assert_eq!(echo("a\r\nbest\u{7}move\u{2028}"), "abest-move");
        assert_eq!(echo(&"é".repeat(100)), "é".repeat(40));
        assert_eq!(echo(&"bestmove".repeat(9)).len(), 40);
    }
}
