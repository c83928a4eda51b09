//! The grammar's building blocks: parsers that take whole words, and what they say when they fail.

use std::ops::RangeInclusive;
use std::str::FromStr;

use nom::combinator::{eof, map_opt, recognize, rest, verify};
use nom::error::{ContextError, ErrorKind, ParseError, context};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::error::LineError;
use crate::text::words::{spaces, word};

pub type Parsed<'a, T> = IResult<&'a str, T, Fault<'a>>;

/// A parser of protocol text.
pub trait Rule<'a, T>: Parser<&'a str, Output = T, Error = Fault<'a>> {}

impl<'a, T, P: Parser<&'a str, Output = T, Error = Fault<'a>>> Rule<'a, T> for P {}

/// Where a line stopped making sense, and what should have stood there.
#[derive(Debug)]
pub struct Fault<'a> {
    rest: &'a str,
    expected: Option<&'static str>,
}

impl Fault<'_> {
    /// Names the word at fault and the one before it in `line`.
    pub fn locate(&self, line: &str) -> LineError {
        let before = &line[..line.len() - self.rest.len()];
        let previous = before.split_whitespace().next_back();
        let previous = previous.unwrap_or_default().into();
        let expected = self.expected.unwrap_or("something else");
        match self.rest.split_whitespace().next() {
            Some(found) => LineError::WrongWord {
                expected,
                previous,
                found: found.into(),
            },
            None => LineError::MissingWord { expected, previous },
        }
    }
}

impl<'a> ParseError<&'a str> for Fault<'a> {
    fn from_error_kind(rest: &'a str, _: ErrorKind) -> Self {
        Self {
            rest,
            expected: None,
        }
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }

    /// Of two alternatives, the one that read further knows better what went wrong.
    fn or(self, other: Self) -> Self {
        if self.rest.len() < other.rest.len() {
            self
        } else {
            other
        }
    }
}

impl<'a> ContextError<&'a str> for Fault<'a> {
    /// An outer rule speaks only if no inner one got past its first word.
    fn add_context(start: &'a str, expected: &'static str, inner: Self) -> Self {
        if inner.expected.is_some() && inner.rest.len() < start.trim_start().len() {
            inner
        } else {
            Self {
                rest: start,
                expected: Some(expected),
            }
        }
    }
}

/// One or more words, up to the end of the line or the first that `ends` them.
pub fn words_until<'a>(ends: impl Fn(&str) -> bool) -> impl Rule<'a, &'a str> {
    let words = recognize(many0_count(verify(word, move |word: &str| !ends(word))));
    verify(words.map(str::trim), |words: &str| !words.is_empty())
}

pub fn remainder(input: &str) -> Parsed<'_, &str> {
    rest.map(str::trim).parse(input)
}

pub fn end(input: &str) -> Parsed<'_, &str> {
    context("the end of the line", preceded(spaces, eof)).parse(input)
}

pub fn number<'a, N: FromStr + PartialOrd>(
    expected: &'static str,
    range: RangeInclusive<N>,
) -> impl Rule<'a, N> {
    let in_range = move |word: &str| word.parse().ok().filter(|number| range.contains(number));
    context(expected, map_opt(word, in_range))
}
