//! Game records: read in the forms that people exchange, and written as PGN.
//!
//! Text travels one way: `lines` decodes it, `lexer` makes tokens, `reader` finds where each game
//! begins and ends, and `draft` plays one game's moves by the rules.

mod draft;
mod lexer;
mod lines;
mod notes;
mod numbering;
mod opener;
mod reader;
mod score;
mod setup;
#[cfg(test)]
mod tests;
mod word;
mod writer;

pub use reader::{Layout, Reading, open, read};
pub use score::{Points, Score};
pub use setup::tags_of;
pub use word::plain;
pub use writer::printable;

use crate::game::Game;

/// The tags that name the player in each seat.
pub const SEAT_TAGS: [&str; 4] = ["White", "Black", "Seat3", "Seat4"];

/// One game, checked by the rules, with all that was written about it.
/// It displays as PGN.
#[derive(Clone, Debug)]
pub struct Record {
    /// The text before the first tag or move.
    pub title: String,
    pub tags: Vec<(String, String)>,
    /// The final position, and the moves that led to it.
    pub game: Game,
    /// In order, each with the number of moves that come before it.
    pub notes: Vec<(usize, Note)>,
    /// The result that follows the moves.
    pub ending: Option<Score>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Comment(String),
    /// One of PGN's numeric annotation glyphs: 1 is `!`, 2 is `?`, and so on.
    Glyph(u8),
    /// Alternative moves as PGN text, in their brackets. They are kept, not checked.
    Variation(String),
}

/// Where in a file something was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: u64,
    pub game: u64,
    pub move_number: Option<u32>,
}

/// A game that could not be read. The caller names the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "line {}, game {}{}: {cause}",
    place.line,
    place.game,
    place.move_number.map(|number| format!(", move {number}")).unwrap_or_default()
)]
pub struct BadRecord {
    pub place: Place,
    pub cause: String,
}

impl Record {
    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
    }

    /// The name of the player in a seat, if the record gives one.
    pub fn player(&self, seat: usize) -> Option<&str> {
        let name = self.tag(SEAT_TAGS[seat])?;
        Some(name).filter(|name| !["", "?"].contains(name))
    }

    /// `None` if the game is unfinished, and an error if the record contradicts itself.
    pub fn result(&self) -> Result<Option<Score>, String> {
        let seats = self.game.seats();
        // Only a win is certain: draws by repetition or by count differ from place to place.
        let won = self
            .game
            .outcome()
            .filter(|outcome| outcome.winner.is_some())
            .map(|outcome| Score::of(outcome, seats));
        let Some(stated) = self.stated_result() else {
            return Ok(None);
        };
        if stated.by_seat().len() != seats {
            return Err(format!("the result {stated} is not for {seats} players"));
        }
        match [&self.ending, &won]
            .into_iter()
            .flatten()
            .find(|&other| *other != stated)
        {
            Some(other) => Err(format!(
                "the result is given as {stated}, but the game ends {other}"
            )),
            None => Ok(Some(stated)),
        }
    }

    /// What follows `position` in the protocol to reach the end of the game.
    pub fn position_line(&self) -> String {
        let (start, moves) = (self.game.start_fen(), self.game.moves().join(" "));
        if moves.is_empty() {
            format!("fen {start}")
        } else {
            format!("fen {start} moves {moves}")
        }
    }

    /// By the tag, or else after the moves. The rules only speak for a record that has no such tag.
    fn stated_result(&self) -> Option<Score> {
        let by_rules = || Some(Score::of(self.game.outcome()?, self.game.seats()));
        match self.tag("Result") {
            Some(tagged) => Score::parse(&word::plain(tagged)).or_else(|| self.ending.clone()),
            None => self.ending.clone().or_else(by_rules),
        }
    }
}

fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .map(|(_, value)| value.as_str())
}
