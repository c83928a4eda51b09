//! The smallest `nom` parsers, which every grammar shares.

use nom::bytes::complete::{take_till1, take_while};
use nom::combinator::{all_consuming, verify};
use nom::error::{Error, ParseError};
use nom::sequence::preceded;
use nom::{IResult, Parser};

pub fn spaces<'a, E: ParseError<&'a str>>(input: &'a str) -> IResult<&'a str, &'a str, E> {
    take_while(char::is_whitespace).parse(input)
}

pub fn word<'a, E: ParseError<&'a str>>(input: &'a str) -> IResult<&'a str, &'a str, E> {
    preceded(spaces, take_till1(char::is_whitespace)).parse(input)
}

/// This word, in either case.
pub fn keyword<'a, E: ParseError<&'a str>>(
    name: &'static str,
) -> impl Parser<&'a str, Output = &'a str, Error = E> {
    verify(word, move |word: &str| word.eq_ignore_ascii_case(name))
}

/// What `parser` makes of `text`, if it takes all of it.
pub fn whole<'a, T>(
    text: &'a str,
    parser: impl Parser<&'a str, Output = T, Error = Error<&'a str>>,
) -> Option<T> {
    let (_, parsed) = all_consuming(parser).parse(text).ok()?;
    Some(parsed)
}
