//! Boards as TOML files, the built-in one included. `spec/morra.md` gives the format.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use toml::Spanned;

use super::board::{Board, Direction, PLACES_IN_A_RING, Place, RINGS};
use crate::text::toml::SpannedError;
use crate::text::{self, echo};

/// Twice what the largest board takes in UTF-16. Parsed TOML can be 500 times the size of its text.
const MAX_BYTES: usize = 128 << 10;
const MAX_NAME_CHARS: usize = 80;

static BUILT_IN: LazyLock<Arc<Board>> = LazyLock::new(|| {
    Arc::new(Board::parse(include_str!("built_in.toml")).expect("the built-in board is valid"))
});

/// Why a board was refused. The caller names the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The source could not be read.
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    /// The text is longer than any board needs.
    #[error("a board file may be at most {} KiB", MAX_BYTES >> 10)]
    TooLong,
    /// The text is not TOML, or does not describe a board that can be won.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The line of the mistake, counted from 1.
        line: usize,
        /// The mistake, in words.
        cause: String,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BoardFields {
    name: Option<Spanned<String>>,
    rings: Spanned<Vec<Spanned<i64>>>,
    #[serde(default)]
    spots: BTreeMap<Spanned<String>, Spanned<String>>,
}

impl Board {
    /// The default board. It is this project's own design, not Piet Hein's.
    #[must_use]
    pub fn built_in() -> Arc<Self> {
        Arc::clone(&BUILT_IN)
    }

    /// Whether this is the built-in board, under any name.
    pub(crate) fn is_built_in(&self) -> bool {
        self.has_same_layout(&BUILT_IN)
    }

    /// Reads a board file in UTF-8, UTF-16 or Windows-1252, with any line ending.
    ///
    /// # Errors
    /// If `source` fails, and as for [`Self::parse`].
    pub fn read(source: impl Read) -> Result<Self, BoardError> {
        Self::parse(&text::read(source, MAX_BYTES)?.ok_or(BoardError::TooLong)?)
    }

    /// Parses the TOML text of a board file.
    ///
    /// # Errors
    /// If the text is too long, is malformed, or describes a board that no piece can win on.
    pub fn parse(text: &str) -> Result<Self, BoardError> {
        if text.chars().count() > MAX_BYTES {
            return Err(BoardError::TooLong);
        }
        let parsed = text::toml::parse(text, build_board);
        parsed.map_err(|(line, cause)| BoardError::Invalid { line, cause })
    }

    /// The text of a file that gives this board.
    #[must_use]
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

fn build_board(fields: BoardFields) -> Result<Board, SpannedError> {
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
        Some((from, _)) => SpannedError::new(from, cause),
        None => SpannedError::new(&fields.rings, cause),
    })
}

fn name(name: Option<Spanned<String>>) -> Result<String, SpannedError> {
    match name.filter(|name| !name.get_ref().trim().is_empty()) {
        None => Ok("unnamed".to_owned()),
        Some(name) if name.get_ref().chars().count() > MAX_NAME_CHARS => {
            let cause = format!("a name has at most {MAX_NAME_CHARS} characters");
            Err(SpannedError::new(&name, cause))
        }
        Some(name) => Ok(name.into_inner()),
    }
}

fn rings(rings: &Spanned<Vec<Spanned<i64>>>) -> Result<Vec<u8>, SpannedError> {
    let count = rings.get_ref().len();
    if !RINGS.contains(&count) {
        let (least, most) = RINGS.into_inner();
        let cause = format!("a board has {least} to {most} rings, not {count}");
        return Err(SpannedError::new(rings, cause));
    }
    rings.get_ref().iter().map(ring).collect()
}

fn ring(places: &Spanned<i64>) -> Result<u8, SpannedError> {
    let count = *places.get_ref();
    match u8::try_from(count) {
        Ok(size) if PLACES_IN_A_RING.contains(&size) => Ok(size),
        _ => {
            let (least, most) = PLACES_IN_A_RING.into_inner();
            let cause = format!("a ring has {least} to {most} places, not {count}");
            Err(SpannedError::new(places, cause))
        }
    }
}

fn add_spot(
    board: &mut Board,
    from: &Spanned<String>,
    to: &Spanned<String>,
) -> Result<(), SpannedError> {
    let place = |name: &Spanned<String>| {
        name.get_ref()
            .trim()
            .parse()
            .ok()
            .filter(|&place| place == Place::CENTRE || board.has(place))
            .ok_or_else(|| {
                let cause = format!("'{}' is not a place on this board", echo(name.get_ref()));
                SpannedError::new(name, cause)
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
    Err(SpannedError::new(from, cause))
}
