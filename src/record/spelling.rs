//! Text as people type and paste it, made plain for reading and safe for writing.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::text::printable;

/// The ASCII character that `c` is a full-width or other typographic form of, or else `c` itself.
fn ascii_form(c: char) -> char {
    match c {
        _ if c.is_ascii() => c,
        '、' => ',',
        '。' => '.',
        '【' | '〔' => '(',
        '】' | '〕' => ')',
        _ => {
            let mut parts = c.nfkc();
            match (parts.next(), parts.next()) {
                (Some(ascii), None) if ascii.is_ascii() => ascii,
                _ => c,
            }
        }
    }
}

/// The Latin letter of a move that a Cyrillic or Greek letter looks like.
fn latin_look_alike(c: char) -> Option<char> {
    Some(match c {
        'а' | 'А' | 'α' | 'Α' => 'a',
        'В' | 'Β' => 'b',
        'с' | 'С' | 'ϲ' | 'Ϲ' => 'c',
        'ԁ' => 'd',
        'е' | 'Е' | 'Ε' => 'e',
        'х' | 'Х' | 'χ' | 'Χ' => 'x',
        _ => return None,
    })
}

/// A character in lower case, with every kind of dash and cross made the plain one.
pub fn plain_char(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}' | '→' => '-',
        '×' | '✕' | '✖' | '⨯' => 'x',
        _ => ascii_form(c).to_ascii_lowercase(),
    }
}

pub fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{1a}'
    )
}

/// Whether the character leaves no mark on a page.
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

/// Replaces the full-width and look-alike characters of a line by ASCII, one for one. Comments and
/// tags are the user's text, and stay as they are. `after_tag` skips a tag at the start of some text.
pub fn fold_to_ascii(
    line: &str,
    starts_in_comment: bool,
    is_pgn: bool,
    after_tag: fn(&str) -> Option<&str>,
) -> Cow<'_, str> {
    if line.is_ascii() {
        return line.into();
    }
    let mut folded = String::with_capacity(line.len());
    let mut rest = line;
    if starts_in_comment {
        rest = copy_comment(rest, &['}'], &mut folded);
    }
    while let Some(written) = rest.chars().next() {
        if let Some(after) = after_tag(rest) {
            folded.push_str(&rest[..rest.len() - after.len()]);
            rest = after;
            continue;
        }
        rest = &rest[written.len_utf8()..];
        let c = fold_char(written, rest);
        folded.push(c);
        // In a list, a semicolon may also separate moves.
        let is_move_next = || {
            let next = rest.trim_start().chars().next().map(ascii_form);
            next.is_some_and(|next| next.is_ascii_alphanumeric() || next == '"')
        };
        rest = match c {
            '{' if written == c => copy_comment(rest, &['}'], &mut folded),
            '{' => copy_comment(rest, &['}', '｝'], &mut folded),
            ';' if is_pgn || !is_move_next() => copy_comment(rest, &[], &mut folded),
            _ => rest,
        };
    }
    folded.into()
}

/// Copies a comment up to one of its `closers`, and gives what follows that.
fn copy_comment<'a>(text: &'a str, closers: &[char], folded: &mut String) -> &'a str {
    let Some((comment, rest)) = text.split_once(closers) else {
        folded.push_str(text);
        return "";
    };
    folded.extend([comment, "}"]);
    rest
}

/// A look-alike letter counts only where a move would have it: a file comes just before a rank,
/// and the cross of a capture just before a point.
fn fold_char(c: char, rest: &str) -> char {
    let Some(latin) = latin_look_alike(c) else {
        return ascii_form(c);
    };
    let mut ahead = rest.chars().map(ascii_form);
    let rank = match ahead.next() {
        Some(file) if latin == 'x' && file.is_alphabetic() => ahead.next(),
        next => next,
    };
    if rank.is_some_and(|rank| rank.is_ascii_digit()) {
        latin
    } else {
        c
    }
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
        assert_eq!(plain("C3\u{a0}– Ｃ４×\u{200b}D2"), "c3-c4xd2");
    }

    fn after_tag(text: &str) -> Option<&str> {
        Some(text.strip_prefix('[')?.split_once(']')?.1)
    }

    #[test]
    fn moves_are_folded_and_the_users_text_is_not() {
        for (line, folded) in [
            ("１．ｄ２，с3хе4（сейчас）", "1.d2,c3xe4(сейчас)"),
            ("ｄ２ {с3，} ｛好，｝ ｄ６", "d2 {с3，} {好，} d6"),
            ("[A \"（）\"] ｄ２ ; 好，", "[A \"（）\"] d2 ; 好，"),
        ] {
            assert_eq!(fold_to_ascii(line, false, false, after_tag), folded);
        }
        assert_eq!(
            fold_to_ascii("好｝，} ｄ２", true, true, after_tag),
            "好｝，} d2"
        );
    }
}
