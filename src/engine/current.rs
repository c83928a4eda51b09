//! The game that the engine is set to, and the rules for the next one.

use super::error::Error;
use crate::any::{Game, Rules, Variant};
use crate::{morra, morris};

/// Bounds a game's memory. It is more than a `position` line can hold.
const MAX_MOVES: usize = 300_000;

/// Where a move list starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    Initial,
    Fen(String),
    /// A Morris position as GBGP writes it.
    PieceLists(String),
}

pub struct Current {
    rules: Rules,
    /// `None` after a refused position, so that nobody is served the one before.
    game: Option<Game>,
    /// The start and the move list that gave `game`, unless it has changed since.
    source: Option<(Start, String)>,
}

impl Current {
    pub fn new(rules: Rules) -> Result<Self, Error> {
        Ok(Self {
            game: Some(Game::new(&rules)?),
            rules,
            source: None,
        })
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn game(&self) -> Result<&Game, Error> {
        self.game.as_ref().ok_or(Error::NoPosition)
    }

    /// The game, for a `request` that only Morra has.
    pub fn morra(&self, request: &'static str) -> Result<&morra::Game, Error> {
        match self.game()? {
            Game::Morra(game) => Ok(game),
            Game::Morris(_) => Err(Error::MorraOnly(request)),
        }
    }

    /// The game, if it has room for so many more moves.
    pub fn game_to_extend(&mut self, moves: usize) -> Result<&mut Game, Error> {
        let game = self.game_mut()?;
        if game.length() + moves > MAX_MOVES {
            return Err(Error::GameTooLong(MAX_MOVES));
        }
        Ok(game)
    }

    fn game_mut(&mut self) -> Result<&mut Game, Error> {
        self.source = None;
        self.game.as_mut().ok_or(Error::NoPosition)
    }

    pub fn set_draw_rules(&mut self, change: impl FnOnce(&mut Rules)) {
        change(&mut self.rules);
        if let Some(game) = &mut self.game {
            game.set_draw_rules(&self.rules);
        }
    }

    /// Leaves the engine without a game until it is given a new one.
    pub fn withhold(&mut self) {
        (self.game, self.source) = (None, None);
    }

    /// Plays only the moves that `moves` adds to the last list, if it can. A refusal withholds the game.
    pub fn set_position(&mut self, start: Start, moves: String) -> Result<(), Error> {
        let added = self.source.take().filter(|(known, _)| *known == start);
        let added = added.and_then(|(_, known)| continuation(&known, &moves));
        let (mut game, unplayed) = match self.game.take().zip(added) {
            Some(resumed) => resumed,
            None => (self.game_at(&start)?, moves.as_str()),
        };
        game.play_all(unplayed)?;
        self.set_game(game);
        self.source = Some((start, moves));
        Ok(())
    }

    pub fn set_game(&mut self, game: Game) {
        self.rules.variant = game.variant();
        if let Game::Morra(game) = &game {
            (self.rules.players, self.rules.direction) = (game.players(), game.direction());
            self.rules.board = game.board().clone();
        }
        (self.game, self.source) = (Some(game), None);
    }

    pub fn undo(&mut self, count: usize) -> Result<(), Error> {
        let game = self.game_mut()?;
        if count > game.length() {
            return Err(Error::Undo {
                count,
                played: game.length(),
            });
        }
        (0..count).for_each(|_| game.undo());
        Ok(())
    }

    fn game_at(&self, start: &Start) -> Result<Game, Error> {
        Ok(match (start, self.rules.variant.clone()) {
            (Start::Initial, _) => Game::new(&self.rules)?,
            (Start::Fen(fen), _) => Game::from_fen(&self.rules, fen)?,
            (Start::PieceLists(lists), Variant::Morris(variant)) => Game::morris(
                morris::Position::from_piece_lists(lists, &variant)?,
                &self.rules,
            ),
            (Start::PieceLists(_), Variant::Morra) => return Err(Error::MorrisOnly("pos")),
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
