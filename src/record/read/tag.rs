//! The grammar of a tag pair: `[Name "value"]`.

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while, take_while1};
use nom::character::complete::{anychar, char, one_of};
use nom::combinator::{eof, not, opt, recognize, value};
use nom::multi::{fold_many0, many0_count};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::lexer::Token;

const QUOTES: &str = "\"“”„";

/// A tag, or a bad one that takes the rest of the line. A word in brackets is neither.
pub fn pair(text: &str) -> IResult<&str, Token<'_>> {
    let (rest, name) = delimited((char('['), blanks), alt((name, eof)), blanks).parse(text)?;
    not(char(']')).parse(rest)?;
    Ok(match opt(alt((quoted, unquoted))).parse(rest)? {
        (rest, Some(value)) => (rest, Token::Tag(name, value)),
        (_, None) => ("", Token::BadTag),
    })
}

/// What follows the tag that `text` starts with, if it starts with one.
pub fn skip(text: &str) -> Option<&str> {
    pair(text).ok().map(|(rest, _)| rest)
}

/// Whether `text` starts with a tag just as the standard has it, or ends between two of the four
/// parts of one. Only such a tag may span lines, or a missing bracket would join two tags.
pub fn is_well_begun(text: &str) -> bool {
    let string = (
        char('"'),
        many0_count(alt((is_not("\\\""), recognize((char('\\'), anychar))))),
        char('"'),
    );
    let end = || value((), eof);
    let after_value = (blanks, alt((end(), value((), char(']')))));
    let after_name = (blanks, alt((end(), value((), (string, after_value)))));
    let after_bracket = (blanks, alt((end(), value((), (name, after_name)))));
    (char('['), after_bracket).parse(text).is_ok()
}

/// Whether a tag with this name would be read back.
#[cfg(feature = "bindings")]
pub fn is_tag_name(text: &str) -> bool {
    matches!(name(text), Ok(("", _)))
}

fn name(text: &str) -> IResult<&str, &str> {
    take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_').parse(text)
}

/// With its closing bracket. People also type curly quotes, and leave inner ones unescaped.
fn quoted(text: &str) -> IResult<&str, String> {
    // Nearly every value has straight quotes, and neither a quote nor a backslash within it.
    if let Some(inside) = text.strip_prefix('"')
        && let Some(end) = memchr::memchr2(b'"', b'\\', inside.as_bytes())
        && let Some(rest) = inside[end..].strip_prefix("\"]")
    {
        return Ok((rest, inside[..end].to_owned()));
    }
    // Between straight quotes, a curly one is only text.
    let closers = if text.starts_with('"') { "\"" } else { QUOTES };
    let end = || (one_of(closers), blanks, char(']'));
    let ordinary = take_while1(|c| !matches!(c, '\\' | '"' | '“' | '”' | '„'));
    let escaped = preceded(char('\\'), recognize(one_of("\\\"")));
    let piece = alt((ordinary, escaped, preceded(not(end()), recognize(anychar))));
    let characters = fold_many0(piece, String::new, |value, piece| value + piece);
    delimited(one_of(QUOTES), characters, end()).parse(text)
}

/// With its closing bracket.
fn unquoted(text: &str) -> IResult<&str, String> {
    let characters = take_while1(|c| !QUOTES.contains(c) && !matches!(c, '[' | ']'));
    terminated(characters, char(']'))
        .map(|value: &str| value.trim().to_owned())
        .parse(text)
}

fn blanks(text: &str) -> IResult<&str, &str> {
    take_while(char::is_whitespace).parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_keeps_its_quotes_and_backslashes() {
        let expected = || Ok(("", Token::Tag("White", r#"A "B" C\D]"#.to_owned())));
        assert_eq!(pair(r#"[White "A \"B\" C\\D]"]"#), expected());
        assert_eq!(pair(r#"[ White “A "B" C\D]” ]"#), expected());
        assert_eq!(pair(r#"[White "A]"#), Ok(("", Token::BadTag)));
        assert!(pair("[draft]").is_err());
    }
}
