//! Boards as TOML files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::board::{Board, PLACES_IN_A_RING, RINGS};
use super::notation;
use super::place::{Direction, Place};
use crate::text::{self, echo};

const MAX_BYTES: usize = 1 << 20;
const MAX_NAME_CHARS: usize = 80;

/// Why a board was refused. The caller names the file.
#[derive(Debug, thiserror::Error)]
pub enum BoardError {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error("a board file may be at most 1 MiB")]
    TooLong,
    #[error("line {line}: {cause}")]
    Invalid { line: usize, cause: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    name: Option<Spanned<String>>,
    rings: Spanned<Vec<Spanned<i64>>>,
    #[serde(default)]
    spots: BTreeMap<Spanned<String>, Spanned<String>>,
}

/// What is wrong, and the bytes of the text that it concerns.
struct Fault(Range<usize>, String);

impl Board {
    /// Reads a board file, in any encoding that people save.
    pub fn load(path: &Path) -> Result<Self, BoardError> {
        Self::read(File::open(path)?)
    }

    /// As [`Self::load`], from any source.
    pub fn read(source: impl Read) -> Result<Self, BoardError> {
        let mut bytes = Vec::new();
        source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > MAX_BYTES {
            return Err(BoardError::TooLong);
        }
        Self::parse(&text::decode(&bytes))
    }

    /// Parses the text of a board file.
    pub fn parse(text: &str) -> Result<Self, BoardError> {
        // Typographic marks are fine inside a name, so they are only replaced as a second try.
        build(text).or_else(|_| build(&plain_punctuation(text)))
    }

    /// The text of a file that gives this board.
    pub fn to_toml(&self) -> String {
        let name = toml::Value::from(self.name());
        let mut lines = vec![
            format!("name = {name}"),
            format!("rings = {:?}\n", self.rings()),
            "[spots]".to_owned(),
        ];
        lines.extend(self.spots().map(|(from, to)| format!("{from} = \"{to}\"")));
        lines.join("\n") + "\n"
    }
}

/// Undoes what word processors and web pages do to typed text. Every line keeps its number.
fn plain_punctuation(text: &str) -> String {
    let is_fence = |line: &str| line.trim_start().starts_with("```");
    text.split_inclusive('\n')
        .flat_map(|line| if is_fence(line) { "\n" } else { line }.chars())
        .filter_map(|c| match c {
            '“' | '”' | '„' => Some('"'),
            '‘' | '’' => Some('\''),
            '\u{200b}' | '\u{feff}' | '\u{1a}' => None,
            _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
            _ => Some(c),
        })
        .collect()
}

fn build(text: &str) -> Result<Board, BoardError> {
    let fields = toml::from_str(text)
        .map_err(|error| Fault(error.span().unwrap_or(0..0), syntax_cause(&error)));
    fields.and_then(checked).map_err(|Fault(span, cause)| {
        let before = text.get(..span.start).unwrap_or(text);
        let line = before.matches('\n').count() + 1;
        BoardError::Invalid { line, cause }
    })
}

/// The parser's message, which may quote the file at any length.
fn syntax_cause(error: &toml::de::Error) -> String {
    let words: Vec<String> = error
        .message()
        .split_whitespace()
        .take(30)
        .map(echo)
        .collect();
    words.join(" ")
}

fn checked(fields: Fields) -> Result<Board, Fault> {
    let mut board = Board::blank(name(fields.name)?, rings(&fields.rings)?);
    let mut spots: Vec<_> = fields.spots.iter().collect();
    spots.sort_by_key(|(from, _)| from.span().start);
    for (from, to) in &spots {
        add_spot(&mut board, from, to)?;
    }
    let winnable = |&way: &Direction| board.reach(board.starts(), way).contains(&Place::CENTRE);
    if !Direction::BOTH.iter().any(winnable) {
        let span = spots
            .first()
            .map_or(fields.rings.span(), |(from, _)| from.span());
        let cause = "no piece can ever reach the centre: spots must lead there from ring a";
        return Err(Fault(span, cause.to_owned()));
    }
    Ok(board)
}

fn name(name: Option<Spanned<String>>) -> Result<String, Fault> {
    match name.filter(|name| !name.get_ref().trim().is_empty()) {
        None => Ok("unnamed".to_owned()),
        Some(name) if name.get_ref().chars().count() > MAX_NAME_CHARS => {
            let cause = format!("a name has at most {MAX_NAME_CHARS} characters");
            Err(Fault(name.span(), cause))
        }
        Some(name) => Ok(name.into_inner()),
    }
}

fn rings(rings: &Spanned<Vec<Spanned<i64>>>) -> Result<Vec<u8>, Fault> {
    let count = rings.get_ref().len();
    if !RINGS.contains(&count) {
        let cause = format!("a board has 1 to 26 rings, not {count}");
        return Err(Fault(rings.span(), cause));
    }
    let size = |places: &Spanned<i64>| {
        let count = *places.get_ref();
        let size = u8::try_from(count).ok();
        size.filter(|size| PLACES_IN_A_RING.contains(size))
            .ok_or_else(|| {
                Fault(
                    places.span(),
                    format!("a ring has 2 to 99 places, not {count}"),
                )
            })
    };
    rings.get_ref().iter().map(size).collect()
}

fn add_spot(board: &mut Board, from: &Spanned<String>, to: &Spanned<String>) -> Result<(), Fault> {
    let place = |name: &Spanned<String>| {
        notation::place(name.get_ref().trim())
            .filter(|&place| place == Place::CENTRE || board.has(place))
            .ok_or_else(|| {
                let cause = format!("'{}' is not a place on this board", echo(name.get_ref()));
                Fault(name.span(), cause)
            })
    };
    let (source, target) = (place(from)?, place(to)?);
    let cause = if source == Place::CENTRE {
        "the centre cannot have a spot".to_owned()
    } else if source.ring == target.ring {
        format!("the spot on {source} leads to {target}, in its own ring")
    } else if board.spot(source).is_some() {
        format!("{source} has two spots")
    } else {
        board.set_spot(source, Some(target));
        return Ok(());
    };
    Err(Fault(from.span(), cause))
}
