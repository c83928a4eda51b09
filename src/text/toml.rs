//! TOML files as people save and paste them, with errors that give the line.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};
use toml_parser::lexer::TokenKind;

use super::echo;

/// No file of ours needs more than 3.
const MAX_NESTING: usize = 8;

/// What is wrong with a file, and the byte at which it starts.
#[derive(Debug)]
pub struct SpannedError {
    offset: usize,
    cause: String,
}

impl SpannedError {
    pub fn new<T>(item: &Spanned<T>, cause: impl Display) -> Self {
        Self::at(item.span().start, cause)
    }

    pub fn at(offset: usize, cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self { offset, cause }
    }

    fn line(&self, text: &str) -> usize {
        let before = text.get(..self.offset).unwrap_or(text);
        before.matches('\n').count() + 1
    }
}

impl From<toml::de::Error> for SpannedError {
    fn from(error: toml::de::Error) -> Self {
        // The parser's message may quote the file at any length.
        let words: Vec<_> = error
            .message()
            .split_whitespace()
            .take(30)
            .map(echo)
            .collect();
        Self::at(error.span().map_or(0, |span| span.start), words.join(" "))
    }
}

/// Deserialises `text` and hands its fields to `build`. An error is a line number and a cause.
pub fn parse<Fields: DeserializeOwned, T>(
    text: &str,
    build: impl Fn(Fields) -> Result<T, SpannedError>,
) -> Result<T, (usize, String)> {
    parse_table(text, |table| {
        build(Fields::deserialize(Deserializer::from(table))?)
    })
}

/// As [`parse`], for a file whose keys are not known beforehand.
pub fn parse_table<T>(
    text: &str,
    build: impl Fn(Spanned<DeTable<'_>>) -> Result<T, SpannedError>,
) -> Result<T, (usize, String)> {
    // Typographic marks are fine inside a string, so they are replaced only if the file fails with them.
    let spaced = plain_spacing(text);
    let quoted = plain_quotes(&spaced);
    let mut errors = Vec::new();
    for reading in [text, &spaced, &quoted] {
        match check_nesting(reading).and_then(|()| build(DeTable::parse(reading)?)) {
            Ok(built) => return Ok(built),
            Err(error) => errors.push((is_toml(reading), error.line(reading), error.cause)),
        }
    }
    // The reading that got furthest shows the mistake that the author made.
    let furthest = errors
        .into_iter()
        .max_by_key(|&(is_toml, line, _)| (is_toml, line));
    let (_, line, cause) = furthest.expect("every reading has failed");
    Err((line, cause))
}

/// Undoes what web pages and chats put around and between words. Every line keeps its number.
fn plain_spacing(text: &str) -> String {
    let is_fence = |line: &str| line.trim_start().starts_with("```");
    text.split_inclusive('\n')
        .flat_map(|line| if is_fence(line) { "\n" } else { line }.chars())
        .filter_map(|c| match c {
            '\u{200b}' | '\u{feff}' | '\u{1a}' => None,
            _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
            _ => Some(c),
        })
        .collect()
}

/// Undoes what word processors do to quotes.
fn plain_quotes(text: &str) -> String {
    text.replace(['“', '”', '„'], "\"").replace(['‘', '’'], "'")
}

fn is_toml(text: &str) -> bool {
    check_nesting(text).is_ok() && DeTable::parse(text).is_ok()
}

/// The parser limits brackets and dotted keys separately, and together they can overflow the stack.
fn check_nesting(text: &str) -> Result<(), SpannedError> {
    let mut open_brackets = Vec::new();
    let mut dots = 0;
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::LeftSquareBracket => open_brackets.push(TokenKind::RightSquareBracket),
            TokenKind::LeftCurlyBracket => open_brackets.push(TokenKind::RightCurlyBracket),
            TokenKind::Dot => dots += 1,
            TokenKind::Equals | TokenKind::Comma | TokenKind::Newline => dots = 0,
            kind => _ = open_brackets.pop_if(|closer| *closer == kind),
        }
        if open_brackets.len() + dots > MAX_NESTING {
            let cause = format!("brackets and dotted keys nest at most {MAX_NESTING} deep");
            return Err(SpannedError::at(token.span().start(), cause));
        }
    }
    Ok(())
}
