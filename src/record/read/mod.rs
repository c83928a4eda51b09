//! Reading records.
//!
//! Text travels one way. `decoder` gives lines, and `lexer` cuts them into tokens. `reader` finds
//! where each game begins and ends, asking `prose` which text is no part of it. `builder` gathers
//! one game, whose moves `main_line` plays by the rules, and whose comments and variations
//! `annotations` keeps.
//!
//! The other files each recognise one thing: a `tag`, the moves of other programs' `notations`,
//! lines that are `positions`, and what a `title` says about its game.

mod annotations;
mod builder;
mod decoder;
mod lexer;
mod main_line;
mod notations;
mod positions;
mod prose;
mod reader;
mod tag;
mod title;

use std::fmt::{self, Display, Formatter};
use std::io::{self, Read};

pub(super) use self::annotations::variation_is_legal;
pub use self::decoder::LineDecoder;
use self::reader::RecordReader;
#[cfg(feature = "bindings")]
pub use self::tag::is_tag_name;
use super::Record;
use super::rule_tags::GameLoader;
use crate::any::Rules;

/// How the games of a file are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputFormat {
    /// Games may have titles and span lines.
    Free,
    /// As in an openings file: outside PGN, every line is a game.
    GamePerLine,
}

/// A game and where it begins, or why it was refused.
pub type ReadResult = Result<(Location, Record), RecordError>;

/// Where in a file something was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u64,
    pub game: u64,
    pub move_number: Option<u32>,
}

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, game {}", self.line, self.game)?;
        self.move_number
            .map_or(Ok(()), |number| write!(f, ", move {number}"))
    }
}

/// Why a game could not be read. The caller names the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct RecordError {
    pub location: Location,
    pub cause: String,
    /// The variants in which the game is legal, if its own was only assumed.
    legal_variants: Vec<String>,
}

impl RecordError {
    pub fn new(location: Location, cause: String) -> Self {
        Self {
            location,
            cause,
            legal_variants: Vec::new(),
        }
    }

    /// The message for a reader who has no command line.
    pub fn without_flag(&self) -> impl Display {
        fmt::from_fn(|f| {
            write!(f, "{}: {}", self.location, self.cause)?;
            if self.legal_variants.is_empty() {
                return Ok(());
            }
            let names = self.legal_variants.join(", ");
            write!(f, "; the game is legal in {names}")
        })
    }
}

impl Display for RecordError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.without_flag())?;
        let first = self.legal_variants.first();
        first.map_or(Ok(()), |name| write!(f, ": try --variant {name}"))
    }
}

/// Hands each game of a stream to `each`, holding one at a time.
/// `rules` apply to games that do not say what they are.
pub fn read(
    source: impl Read,
    rules: &Rules,
    format: InputFormat,
    mut each: impl FnMut(ReadResult) -> io::Result<()>,
) -> io::Result<()> {
    let mut lines = LineDecoder::new(source)?;
    let loader = GameLoader::new(rules);
    let mut reader = RecordReader::new(&loader, format, &mut each);
    while let Some(line) = lines.next_line()? {
        reader.take_line(line.as_deref())?;
    }
    reader.finish()
}
