//! The pieces that a record is made of, before any rule of a game applies.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, satisfy};
use nom::combinator::opt;

use super::playok;
use crate::record::PgnResult;

/// `d2-d3xg7`, and a slip or two.
const LONGEST_NEAR_MISS: usize = 10;

#[derive(Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Tag(&'a str, String),
    BadTag,
    /// A comment, or as much of it as is on its first line.
    Comment(&'a str),
    /// A further line of a comment.
    CommentLine(&'a str),
    VariationStart,
    VariationEnd,
    /// `12.`
    Number(u32),
    /// `12...`, before a move by Black.
    SecondNumber(u32),
    Glyph(u8),
    /// A result, or `*` for none.
    Result(Option<PgnResult>),
    /// Anything else, in its plain spelling.
    Word(Cow<'a, str>),
}

pub struct Spanned<'a> {
    /// Where in its line the token starts.
    pub start: usize,
    pub token: Token<'a>,
}

impl Token<'_> {
    pub fn is_tag(&self) -> bool {
        matches!(self, Self::Tag(..) | Self::BadTag)
    }

    pub fn is_comment(&self) -> bool {
        matches!(self, Self::Comment(_) | Self::CommentLine(_))
    }

    /// The text of a word, and nothing for any other token.
    pub fn word(&self) -> &str {
        if let Self::Word(word) = self {
            word
        } else {
            ""
        }
    }
}

/// Whether a plain word is a move or a near miss, which must not pass for a word of a title.
/// A bare number is neither: it may be a point, a hand, a move number or a year.
pub fn resembles_move(word: &str) -> bool {
    let digit = || satisfy::<_, _, ()>(|c| c.is_ascii_digit());
    let point = (opt(char('x')), satisfy(|c| c.is_ascii_lowercase()), digit());
    let round = (digit(), char('+'), digit());
    let starts_well = alt((point.map(drop), round.map(drop))).parse(word).is_ok();
    (starts_well && word.len() <= LONGEST_NEAR_MISS)
        || word.starts_with("seal:")
        || (word.contains(['-', 'x']) && playok::in_coordinates(word).is_some())
}
