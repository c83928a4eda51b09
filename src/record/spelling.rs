//! Text as people type and paste it, made plain for reading and safe for writing.

use std::borrow::Cow;

use crate::text::printable;

/// The dash and the cross, however a word processor or a web page has dressed them.
pub fn plain_char(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}' | '→' => '-',
        '×' | '✕' | '✖' | '⨯' => 'x',
        _ => c.to_ascii_lowercase(),
    }
}

pub fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{1a}'
    )
}

/// Whether it leaves no mark on a page.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

/// A word in lower case, with plain signs and no spaces.
pub fn plain(word: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !byte.is_ascii_uppercase();
    if word.bytes().all(is_plain) {
        return word.into();
    }
    word.chars()
        .filter(|&c| !is_blank(c))
        .map(plain_char)
        .collect()
}

/// Adds a comment in its braces. PGN has no way to escape a closing brace, so it becomes a bracket.
pub fn push_comment(text: &mut String, comment: &str) {
    let comment = printable(comment);
    let comment = comment.trim_ascii();
    text.push('{');
    if comment.contains('}') {
        text.push_str(&comment.replace('{', "(").replace('}', ")"));
    } else {
        text.push_str(comment);
    }
    text.push('}');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typography_is_undone() {
        assert_eq!(plain("C3\u{a0}– C4×\u{200b}D2"), "c3-c4xd2");
    }
}
