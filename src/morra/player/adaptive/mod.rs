//! The adaptive style: reading opponents, and leaving the equilibrium to profit from them.

mod habits;
mod model;
mod situation;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use self::model::Model;
use crate::morra::rules::{Board, Game, Hands, Mark, Position};
use crate::morra::solver::{Mix, Solution};

/// Beyond this many opponents, the one met longest ago is forgotten.
const MAX_OPPONENTS: usize = 256;
/// Beyond this many rounds of one game, the earlier ones would count again if they were resent.
const MAX_SEEN_ROUNDS: usize = 100_000;

/// How hands are picked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Equilibrium,
    Adaptive,
}

impl Style {
    pub const ALL: [Self; 2] = [Self::Equilibrium, Self::Adaptive];
    pub const DEFAULT_RISK: u32 = 100;

    pub fn name(self) -> &'static str {
        match self {
            Self::Equilibrium => "equilibrium",
            Self::Adaptive => "adaptive",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|style| style.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Stands for a name, which may be as long as a line of input.
#[derive(Debug, PartialEq, Eq)]
struct Opponent([u8; 32]);

impl Opponent {
    fn named(name: &str) -> Self {
        Self(Sha256::digest(name).into())
    }
}

/// Follows the games that the engine is shown, and keeps a model of each opponent.
#[derive(Debug)]
pub struct Reader {
    style: Style,
    /// In hundredths of a point.
    risk: u32,
    opponent: Opponent,
    model: Model,
    /// The other opponents' models, the one met longest ago first.
    shelf: Vec<(Opponent, Model)>,
    /// The board that the models were learned on.
    board: Option<Arc<Board>>,
    /// This game's rounds by their number, so that a resent one counts once.
    seen: HashMap<u32, (Position, Hands)>,
    /// How much of the game has been observed.
    observed: Mark,
    /// The seat that we last acted for in this game.
    seat: Option<usize>,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            style: Style::default(),
            risk: Style::DEFAULT_RISK,
            opponent: Opponent::named(""),
            model: Model::default(),
            shelf: Vec::new(),
            board: None,
            seen: HashMap::new(),
            observed: Mark::default(),
            seat: None,
        }
    }
}

impl Reader {
    /// A change of style forgets every opponent.
    pub fn set_style(&mut self, style: Style) {
        if std::mem::replace(&mut self.style, style) != style {
            self.forget();
        }
    }

    /// How far, in hundredths of a point, the expected total score may fall below the games' values.
    pub fn set_risk(&mut self, risk: u32) {
        if std::mem::replace(&mut self.risk, risk) != risk {
            self.model.forfeit_stakes();
        }
    }

    pub fn set_opponent(&mut self, name: &str) {
        let name = Opponent::named(name);
        if name == self.opponent {
            return;
        }
        let known = self.shelf.iter().position(|(known, _)| *known == name);
        let model = known
            .map(|index| self.shelf.remove(index).1)
            .unwrap_or_default();
        self.model.shelve();
        let name = std::mem::replace(&mut self.opponent, name);
        self.shelf
            .push((name, std::mem::replace(&mut self.model, model)));
        if self.shelf.len() >= MAX_OPPONENTS {
            self.shelf.remove(0);
        }
    }

    /// Says that the next rounds are of another game, even if they repeat this one's.
    pub fn new_game(&mut self) {
        self.seen.clear();
        self.observed = Mark::default();
        self.seat = None;
        self.model.forfeit_stakes();
    }

    /// Takes note of the game's finished rounds. To be called whenever the game has changed.
    pub fn observe(&mut self, game: &Game) {
        if self.style == Style::Equilibrium {
            return;
        }
        if self.board.as_ref() != Some(game.board()) {
            self.forget();
            self.board = Some(Arc::clone(game.board()));
        }
        for (position, hands) in game.rounds_since(self.observed) {
            self.note_round(position, hands);
        }
        self.observed = game.mark();
    }

    /// Says that we have been asked for a token of `seat`.
    pub(super) fn take_seat(&mut self, game: &Game, seat: usize) {
        self.observe(game);
        self.seat = Some(seat);
    }

    pub(super) fn note_round(&mut self, position: &Position, hands: Hands) {
        let round = (position.clone(), hands);
        if self.style == Style::Adaptive && self.seen.get(&position.rounds) != Some(&round) {
            if self.seen.len() == MAX_SEEN_ROUNDS {
                self.seen.clear();
            }
            self.seen.insert(position.rounds, round);
            let our_seat = self.seat.filter(|&seat| seat < position.players);
            self.model.note_round(position, hands, our_seat);
        }
    }

    /// The mix to draw `seat`'s hand from. It must never be shown, as it may be a single hand.
    pub(super) fn mix(
        &mut self,
        solution: &Arc<Solution>,
        position: &Position,
        seat: usize,
    ) -> Mix {
        if self.style == Style::Equilibrium {
            return solution.mix(position, seat);
        }
        // A round that is played anew counts anew, even if it ends as it did before.
        self.seen.remove(&position.rounds);
        self.model
            .mix(solution, position, seat, f64::from(self.risk) / 100.0)
    }

    fn forget(&mut self) {
        self.model = Model::default();
        self.shelf.clear();
        self.new_game();
    }
}
