//! The adaptive style: modelling opponents, and leaving the equilibrium to exploit them.

mod best_response;
mod model;
mod predictor;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use self::model::OpponentModel;
use crate::morra::rules::{Board, Checkpoint, Game, Hands, Position};
use crate::morra::solver::{MixedStrategy, Solution};

/// Beyond this many opponents, the one met longest ago is forgotten.
const MAX_OPPONENTS: usize = 256;
/// The most rounds of one game that are remembered. Beyond that, earlier rounds would count again
/// if they were resent.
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

/// The hash of a name, which may be as long as a line of input.
#[derive(Debug, PartialEq, Eq)]
struct OpponentId([u8; 32]);

impl OpponentId {
    fn named(name: &str) -> Self {
        Self(Sha256::digest(name).into())
    }
}

/// Follows the games that the engine is shown, and keeps a model of each opponent.
#[derive(Debug)]
pub struct Opponents {
    style: Style,
    /// In hundredths of a point.
    risk: u32,
    opponent: OpponentId,
    model: OpponentModel,
    /// The other opponents' models, the one met longest ago first.
    others: Vec<(OpponentId, OpponentModel)>,
    /// The board that the models were learned on.
    board: Option<Arc<Board>>,
    /// This game's rounds by their number, so that a resent one counts once.
    seen: HashMap<u32, (Position, Hands)>,
    /// How much of the game has been observed.
    observed: Checkpoint,
    /// The seat that we last acted for in this game.
    seat: Option<usize>,
}

impl Default for Opponents {
    fn default() -> Self {
        Self {
            style: Style::default(),
            risk: Style::DEFAULT_RISK,
            opponent: OpponentId::named(""),
            model: OpponentModel::default(),
            others: Vec::new(),
            board: None,
            seen: HashMap::new(),
            observed: Checkpoint::default(),
            seat: None,
        }
    }
}

impl Opponents {
    pub fn set_style(&mut self, style: Style) {
        if std::mem::replace(&mut self.style, style) != style {
            self.forget();
        }
    }

    pub fn set_risk(&mut self, risk: u32) {
        if std::mem::replace(&mut self.risk, risk) != risk {
            self.model.forfeit_stakes();
        }
    }

    /// Switches to the model of this opponent.
    pub fn select(&mut self, name: &str) {
        let name = OpponentId::named(name);
        if name == self.opponent {
            return;
        }
        let known = self.others.iter().position(|(known, _)| *known == name);
        let model = known
            .map(|index| self.others.remove(index).1)
            .unwrap_or_default();
        self.model.suspend();
        let name = std::mem::replace(&mut self.opponent, name);
        self.others
            .push((name, std::mem::replace(&mut self.model, model)));
        if self.others.len() >= MAX_OPPONENTS {
            self.others.remove(0);
        }
    }

    pub fn new_game(&mut self) {
        self.seen.clear();
        self.observed = Checkpoint::default();
        self.seat = None;
        self.model.end_game();
    }

    pub fn observe(&mut self, game: &Game) {
        if self.style == Style::Equilibrium {
            return;
        }
        if self.board.as_ref() != Some(game.board()) {
            self.forget();
            self.board = Some(Arc::clone(game.board()));
        }
        for (position, hands) in game.rounds_since(self.observed) {
            self.record_round(position, hands);
        }
        self.observed = game.checkpoint();
    }

    /// Unlearns the rounds that were taken back from `game`. `rounds_begun` is how many rounds had
    /// begun before that.
    pub fn take_back(&mut self, game: &Game, rounds_begun: u32) {
        let rounds = game.rounds_played()..rounds_begun;
        for round in rounds.clone() {
            self.seen.remove(&round);
        }
        self.model.take_back(rounds);
        // The same rounds may be played again, and must then be seen as new.
        if self.observed != Checkpoint::default() {
            self.observed = game.checkpoint();
        }
    }

    /// Says that we have been asked for a move of `seat`.
    pub fn take_seat(&mut self, game: &Game, seat: usize) {
        self.observe(game);
        self.seat = Some(seat);
    }

    pub fn record_round(&mut self, position: &Position, hands: Hands) {
        let round = (position.clone(), hands);
        if self.style == Style::Adaptive && self.seen.get(&position.rounds) != Some(&round) {
            if self.seen.len() == MAX_SEEN_ROUNDS {
                self.seen.clear();
            }
            self.seen.insert(position.rounds, round);
            let our_seat = self.seat.filter(|&seat| seat < position.players);
            self.model.record_round(position, hands, our_seat);
        }
    }

    /// The strategy to draw `seat`'s hand from. It must never be shown, as it may be a pure strategy.
    pub fn strategy(
        &mut self,
        solution: &Arc<Solution>,
        position: &Position,
        seat: usize,
    ) -> MixedStrategy {
        // The values of a stopped solve are too rough to say what a strategy risks.
        if self.style == Style::Equilibrium || solution.was_stopped() {
            return solution.strategy_at(position, seat);
        }
        // A round that is played again counts again, even if it ends as it did before.
        self.seen.remove(&position.rounds);
        self.model
            .strategy(solution, position, seat, f64::from(self.risk) / 100.0)
    }

    fn forget(&mut self) {
        self.model = OpponentModel::default();
        self.others.clear();
        self.new_game();
    }
}
