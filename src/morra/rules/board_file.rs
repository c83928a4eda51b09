//! Boards as TOML files, the built-in one included. `spec/morra.md` gives the format.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use toml::Spanned;
use toml::de::DeTable;
use toml_parser::lexer::TokenKind;

use super::board::{Board, PLACES_IN_A_RING, RINGS};
use super::notation;
use super::place::{Direction, Place};
use crate::text::{self, echo};

/// Twice what the largest board takes in UTF-16. Parsed TOML can be 500 times the size of its text.
const MAX_BYTES: usize = 128 << 10;
/// A board needs 2.
const MAX_NESTING: usize = 8;
const MAX_NAME_CHARS: usize = 80;

static BUILT_IN: LazyLock<Arc<Board>> = LazyLock::new(|| {
    Arc::new(Board::parse(include_str!("built_in.toml")).expect("the built-in board is valid"))
});

/// Why a board was refused. The caller names the file.
#[derive(Debug, thiserror::Error)]
pub enum BoardError {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error("a board file may be at most {} KiB", MAX_BYTES >> 10)]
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

/// What is wrong with a board's text.
struct Fault {
    /// The byte at which it starts.
    at: usize,
    cause: String,
}

impl Fault {
    fn new<T>(item: &Spanned<T>, cause: impl Into<String>) -> Self {
        Self {
            at: item.span().start,
            cause: cause.into(),
        }
    }

    fn line(&self, text: &str) -> usize {
        text.get(..self.at).unwrap_or(text).matches('\n').count() + 1
    }
}

impl Board {
    /// The board of this project's own design.
    pub fn built_in() -> Arc<Self> {
        Arc::clone(&BUILT_IN)
    }

    /// Whether this is that board, under any name.
    pub fn is_built_in(&self) -> bool {
        self.rings() == BUILT_IN.rings() && self.spots().eq(BUILT_IN.spots())
    }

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
        if text.chars().count() > MAX_BYTES {
            return Err(BoardError::TooLong);
        }
        // Typographic marks are fine inside a name, so no more are replaced than it takes.
        let spaced = plain_spacing(text);
        let quoted = plain_quotes(&spaced);
        let mut faults = Vec::new();
        for reading in [text, &spaced, &quoted] {
            match build(reading) {
                Ok(board) => return Ok(board),
                Err(fault) => faults.push((is_toml(reading), fault.line(reading), fault.cause)),
            }
        }
        // The reading that got furthest has the fault that the author made.
        let furthest = faults
            .into_iter()
            .max_by_key(|&(toml, line, _)| (toml, line));
        let (_, line, cause) = furthest.expect("every reading has failed");
        Err(BoardError::Invalid { line, cause })
    }

    /// The text of a file that gives this board.
    pub fn to_toml(&self) -> String {
        let name = toml::Value::from(self.name());
        let rings = toml::Value::from(self.rings().to_vec());
        let mut lines = vec![
            format!("name = {name}"),
            format!("rings = {rings}\n"),
            "[spots]".to_owned(),
        ];
        lines.extend(self.spots().map(|(from, to)| format!("{from} = \"{to}\"")));
        lines.join("\n") + "\n"
    }
}

/// Undoes what web pages and chats put round and between words. Every line keeps its number.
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

fn build(text: &str) -> Result<Board, Fault> {
    check_nesting(text)?;
    checked(toml::from_str(text)?)
}

/// The parser limits brackets and dotted keys only apart, and together they can overflow the stack.
fn check_nesting(text: &str) -> Result<(), Fault> {
    let mut awaited = Vec::new();
    let mut dots = 0;
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::LeftSquareBracket => awaited.push(TokenKind::RightSquareBracket),
            TokenKind::LeftCurlyBracket => awaited.push(TokenKind::RightCurlyBracket),
            TokenKind::Dot => dots += 1,
            TokenKind::Equals | TokenKind::Comma | TokenKind::Newline => dots = 0,
            kind => _ = awaited.pop_if(|closer| *closer == kind),
        }
        if awaited.len() + dots > MAX_NESTING {
            return Err(Fault {
                at: token.span().start(),
                cause: format!("brackets and dotted keys nest at most {MAX_NESTING} deep"),
            });
        }
    }
    Ok(())
}

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Self {
        // The parser's message may quote the file at any length.
        let words = error.message().split_whitespace().take(30);
        Self {
            at: error.span().map_or(0, |span| span.start),
            cause: words.map(echo).collect::<Vec<_>>().join(" "),
        }
    }
}

fn checked(fields: Fields) -> Result<Board, Fault> {
    let mut board = Board::blank(name(fields.name)?, rings(&fields.rings)?);
    let mut spots: Vec<_> = fields.spots.iter().collect();
    spots.sort_by_key(|(from, _)| from.span().start);
    for (from, to) in &spots {
        add_spot(&mut board, from, to)?;
    }
    if Direction::BOTH.into_iter().any(|way| board.can_be_won(way)) {
        return Ok(board);
    }
    let cause = "no piece can ever reach the centre: spots must lead there from ring a";
    Err(match spots.first() {
        Some((from, _)) => Fault::new(from, cause),
        None => Fault::new(&fields.rings, cause),
    })
}

fn name(name: Option<Spanned<String>>) -> Result<String, Fault> {
    match name.filter(|name| !name.get_ref().trim().is_empty()) {
        None => Ok("unnamed".to_owned()),
        Some(name) if name.get_ref().chars().count() > MAX_NAME_CHARS => {
            let cause = format!("a name has at most {MAX_NAME_CHARS} characters");
            Err(Fault::new(&name, cause))
        }
        Some(name) => Ok(name.into_inner()),
    }
}

fn rings(rings: &Spanned<Vec<Spanned<i64>>>) -> Result<Vec<u8>, Fault> {
    let count = rings.get_ref().len();
    if !RINGS.contains(&count) {
        let (least, most) = RINGS.into_inner();
        let cause = format!("a board has {least} to {most} rings, not {count}");
        return Err(Fault::new(rings, cause));
    }
    rings.get_ref().iter().map(ring).collect()
}

fn ring(places: &Spanned<i64>) -> Result<u8, Fault> {
    let count = *places.get_ref();
    match u8::try_from(count) {
        Ok(size) if PLACES_IN_A_RING.contains(&size) => Ok(size),
        _ => {
            let (least, most) = PLACES_IN_A_RING.into_inner();
            let cause = format!("a ring has {least} to {most} places, not {count}");
            Err(Fault::new(places, cause))
        }
    }
}

fn add_spot(board: &mut Board, from: &Spanned<String>, to: &Spanned<String>) -> Result<(), Fault> {
    let place = |name: &Spanned<String>| {
        notation::place(name.get_ref().trim())
            .filter(|&place| place == Place::CENTRE || board.has(place))
            .ok_or_else(|| {
                let cause = format!("'{}' is not a place on this board", echo(name.get_ref()));
                Fault::new(name, cause)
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
    Err(Fault::new(from, cause))
}
