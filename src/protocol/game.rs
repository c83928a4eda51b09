//! The game that the engine is set to, and the rules for the next one.

use std::io;
use std::sync::Arc;

use super::command::StartPosition;
use super::error::CommandError;
use super::options;
use crate::any::{self, Game, Rules, Variant};
use crate::record::{self, InputFormat, ReadResult, Record, RecordView};
use crate::{morra, morris};

/// Bounds a game's memory. It is more than a `position` line can hold.
const MAX_MOVES: usize = 300_000;
/// Bounds the answer to `query records`, in which a game of one move takes hundreds of bytes.
const MAX_RECORDS: usize = 1000;

pub struct CurrentGame {
    rules: Rules,
    /// `None` after a refused position, so that the one before it is never used by mistake.
    game: Option<Game>,
    /// The arguments of the `position` command that gave `game`, unless that has changed since.
    source: Option<(StartPosition, String)>,
    /// The name of a variant that was wanted and is not defined. A variant file may yet define it.
    awaited_variant: Option<String>,
}

impl CurrentGame {
    pub fn new() -> Result<Self, CommandError> {
        let rules = Rules::default();
        Ok(Self {
            game: Some(Game::new(&rules)?),
            rules,
            source: None,
            awaited_variant: None,
        })
    }

    /// Starts a new game, under the rules as `change` leaves them. A refusal changes nothing.
    pub fn restart(&mut self, change: impl FnOnce(&mut Rules)) -> Result<(), CommandError> {
        let mut rules = self.rules.clone();
        change(&mut rules);
        self.game = Some(Game::new(&rules)?);
        (self.rules, self.source) = (rules, None);
        Ok(())
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn game(&self) -> Result<&Game, CommandError> {
        self.game.as_ref().ok_or(CommandError::NoPosition)
    }

    /// The game, if it is one of Morra.
    pub fn morra(&self) -> Option<&morra::Game> {
        match &self.game {
            Some(Game::Morra(game)) => Some(game),
            _ => None,
        }
    }

    /// The game, unless adding this many moves would make it too long.
    pub fn game_to_extend(&mut self, moves: usize) -> Result<&mut Game, CommandError> {
        let game = self.game_mut()?;
        if game.length() + moves > MAX_MOVES {
            return Err(CommandError::GameTooLong(MAX_MOVES));
        }
        Ok(game)
    }

    fn game_mut(&mut self) -> Result<&mut Game, CommandError> {
        self.source = None;
        self.game.as_mut().ok_or(CommandError::NoPosition)
    }

    /// Changes a rule that draws by counting, for this game as well as the next.
    pub fn set_draw_rules(&mut self, change: impl FnOnce(&mut Rules)) {
        change(&mut self.rules);
        if let Some(game) = &mut self.game {
            game.set_draw_rules(&self.rules);
        }
    }

    pub fn variant_named(&self, name: &str) -> Result<Variant, any::Error> {
        Variant::named(name, &self.rules.variants)
    }

    /// Reads the value of `Variant` or its alias. An unknown name is refused, but is kept in
    /// case a variant file defines it later.
    pub fn choose_variant(
        &mut self,
        option: &'static str,
        name: String,
    ) -> Result<Variant, CommandError> {
        let found = self.variant_named(&name);
        if let Err(any::Error::UnknownVariant(_)) = found {
            let error = options::unknown_variant(option, &name);
            self.awaited_variant = Some(name);
            return Err(error.into());
        }
        self.awaited_variant = None;
        Ok(found?)
    }

    /// Called when play begins. After that, loading a variant file must not switch to a variant
    /// that was refused earlier.
    pub fn forget_awaited_variant(&mut self) {
        self.awaited_variant = None;
    }

    /// Replaces the variants from the variant file, and returns the variant of a new game if one
    /// must start. That is the awaited variant, the current one as it is now defined, or the default.
    pub fn set_variants(&mut self, variants: morris::Variants) -> Option<Variant> {
        self.rules.variants = variants;
        let current_name = self.rules.variant.to_string();
        let awaited = self.awaited_variant.as_deref();
        let variant = if let Some(Ok(variant)) = awaited.map(|name| self.variant_named(name)) {
            self.awaited_variant = None;
            variant
        } else if let Ok(variant) = self.variant_named(&current_name) {
            variant
        } else {
            self.awaited_variant.get_or_insert(current_name);
            Variant::default()
        };
        (variant != self.rules.variant).then_some(variant)
    }

    /// Leaves the engine without a game until it is given a new one.
    pub fn clear(&mut self) {
        (self.game, self.source) = (None, None);
    }

    /// Managers resend the whole game before every turn, so only the moves that `moves` adds to the
    /// last list are played. A refusal clears the game.
    pub fn set_position(
        &mut self,
        start: StartPosition,
        moves: String,
    ) -> Result<(), CommandError> {
        let added = self.source.take().filter(|(known, _)| *known == start);
        let added = added.and_then(|(_, known)| continuation(&known, &moves));
        let (mut game, unplayed) = match self.game.take().zip(added) {
            Some(resumed) => resumed,
            None => (self.game_at(&start)?, moves.as_str()),
        };
        game.play_all(unplayed)?;
        // A record or a board brings rules of its own, which must not outlast its game.
        if !matches!(start, StartPosition::Record(_) | StartPosition::Board(_)) {
            self.rules.variant = game.variant();
            if let Game::Morra(game) = &game {
                (self.rules.players, self.rules.direction) = (game.players(), game.direction());
            }
        }
        (self.game, self.source) = (Some(game), Some((start, moves)));
        Ok(())
    }

    /// Plays the words of `moves`, all or none.
    pub fn play(&mut self, moves: &str) -> Result<(), CommandError> {
        let count = moves.split_whitespace().count();
        Ok(self.game_to_extend(count)?.play_all(moves)?)
    }

    pub fn undo(&mut self, count: usize) -> Result<(), CommandError> {
        let game = self.game_mut()?;
        let played = game.length();
        if count > played {
            return Err(CommandError::Undo { count, played });
        }
        (0..count).for_each(|_| game.undo());
        Ok(())
    }

    /// Each game of a file of records, or without a file the current game.
    pub fn records(&self, file: Option<&[u8]>) -> Result<Vec<RecordView>, CommandError> {
        let Some(file) = file else {
            return Ok(vec![RecordView::from(&Record::new(self.game()?.clone()))]);
        };
        let games = self.first_records(file, MAX_RECORDS + 1);
        if games.len() > MAX_RECORDS {
            return Err(CommandError::TooManyRecords(MAX_RECORDS));
        }
        let view = |game: ReadResult| match &game {
            Ok((_, record)) => RecordView::from(record),
            Err(error) => RecordView::from(error),
        };
        Ok(games.into_iter().map(view).collect())
    }

    fn first_records(&self, file: &[u8], most: usize) -> Vec<ReadResult> {
        let mut games = Vec::new();
        // Reading from memory cannot fail, so the only error is the one that ends it early.
        let _ = record::read(file, &self.rules, InputFormat::Free, |game| {
            games.push(game);
            if games.len() < most {
                Ok(())
            } else {
                Err(io::ErrorKind::QuotaExceeded.into())
            }
        });
        games
    }

    fn game_at(&self, start: &StartPosition) -> Result<Game, CommandError> {
        Ok(match (start, &self.rules.variant) {
            (StartPosition::Initial, _) => Game::new(&self.rules)?,
            (StartPosition::Fen(fen), _) => Game::from_fen(&self.rules, fen)?,
            (StartPosition::PieceLists(lists), Variant::Morris(variant)) => {
                let position = morris::Position::from_piece_lists(lists, variant);
                Game::morris(position.map_err(any::Error::from)?, &self.rules)
            }
            (StartPosition::PieceLists(_), Variant::Morra) => {
                return Err(CommandError::MorrisOnly("pos"));
            }
            (StartPosition::Record(file), _) => {
                let first = self.first_records(file, 1).into_iter().next();
                let (_, record) = first.ok_or(CommandError::NoRecord)??;
                record.game
            }
            (StartPosition::Board(file), _) => Game::new(&Rules {
                variant: Variant::Morra,
                board: Arc::new(morra::Board::read(file.as_slice())?),
                ..self.rules.clone()
            })?,
        })
    }
}

/// The words that `moves` has after those of `known`, if it starts with them.
fn continuation<'a>(known: &str, moves: &'a str) -> Option<&'a str> {
    let added = moves.strip_prefix(known)?;
    (added.is_empty() || added.starts_with(char::is_whitespace)).then_some(added)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_continues_another_only_at_a_word_s_end() {
        assert_eq!(continuation("a1 g1", "a1 g1"), Some(""));
        assert_eq!(continuation("a1 g1", "a1 g1 xa7"), Some(" xa7"));
        assert_eq!(continuation("a1 g1", "a1 g1xa7"), None);
        assert_eq!(continuation("a1 g1", "a1"), None);
    }
}
