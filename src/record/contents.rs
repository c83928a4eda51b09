//! What a record holds, and what follows from it.

use super::result::PgnResult;
use super::spelling::plain;
use crate::any::Game;

pub const EVENT: &str = "Event";
pub const SITE: &str = "Site";
pub const DATE: &str = "Date";
pub const ROUND: &str = "Round";
pub const RESULT: &str = "Result";
/// The tags that name the player in each seat.
pub const SEAT_TAGS: [&str; 4] = ["White", "Black", "Seat3", "Seat4"];

/// A tag's value. The case of its name is ignored, since people type records by hand.
pub fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .map(|(_, value)| value.as_str())
}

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
    pub annotations: Vec<(usize, Annotation)>,
    /// The result that follows the moves, which PGN calls the game termination marker.
    pub termination: Option<PgnResult>,
}

/// What a record says between its moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Annotation {
    Comment(String),
    /// One of PGN's numeric annotation glyphs: 1 is `!`, 2 is `?`, and so on.
    Glyph(u8),
    /// Alternative moves as PGN text, in their brackets. They are kept, not checked.
    Variation(String),
}

impl Record {
    /// A record of the moves alone, with no tags, annotations or stated result.
    pub fn new(game: Game) -> Self {
        Self {
            title: String::new(),
            tags: Vec::new(),
            game,
            annotations: Vec::new(),
            termination: None,
        }
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
    }

    /// The name of the player in a seat, if the record gives one.
    pub fn player(&self, seat: usize) -> Option<&str> {
        let name = self.tag(SEAT_TAGS[seat])?;
        Some(name).filter(|name| !["", "?"].contains(name))
    }

    /// The result, which is `None` for an unfinished game. It is an error if the game contradicts it.
    pub fn result(&self) -> Result<Option<PgnResult>, String> {
        let Some(stated) = self.stated_result() else {
            return Ok(None);
        };
        let seats = self.game.seats();
        if stated.by_seat().len() != seats {
            return Err(format!("the result {stated} is not for {seats} players"));
        }
        // Only a win is certain: draws by repetition or by count differ from place to place.
        if let Some(outcome) = self.game.outcome()
            && outcome.winner.is_some()
        {
            stated.check_against(&PgnResult::of(outcome, seats))?;
        }
        Ok(Some(stated))
    }

    /// What follows `position` in the protocol to reach the end of the game.
    pub fn position_line(&self) -> String {
        let (start, moves) = (self.game.start_fen(), self.game.tokens().join(" "));
        if moves.is_empty() {
            format!("fen {start}")
        } else {
            format!("fen {start} moves {moves}")
        }
    }

    /// The result in the `Result` tag, or else the one after the moves. A record with neither has
    /// the result that the rules give.
    pub(super) fn stated_result(&self) -> Option<PgnResult> {
        let by_rules = || Some(PgnResult::of(self.game.outcome()?, self.game.seats()));
        match self.tag(RESULT) {
            Some(tagged) => PgnResult::parse(&plain(tagged)).or_else(|| self.termination.clone()),
            None => self.termination.clone().or_else(by_rules),
        }
    }
}
