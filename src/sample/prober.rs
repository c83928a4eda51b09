//! The values of positions and of their moves, for work that probes all over a tablebase.

use std::cell::{Cell, RefCell};

use super::SampledPosition;
use super::memo::Memo;
use crate::morris::{
    DrawRules, Dtz, Game, Move, MoveValues, Position, ProbeError, Tablebase, Variant,
};

/// Probes a tablebase under the ply limit that it was solved for.
pub struct Prober<'a> {
    tablebase: &'a Tablebase,
    draw_rules: DrawRules,
    /// Only a small game has one. A large sample of it meets each position many times.
    memo: Option<RefCell<Memo<'a>>>,
    has_met_corruption: Cell<bool>,
}

impl<'a> Prober<'a> {
    pub fn new(tablebase: &'a Tablebase, variant: &Variant) -> Self {
        let is_small = (variant.fast_rules()).is_some_and(|rules| rules.board.is_small());
        let mut draw_rules = DrawRules::USUAL;
        draw_rules.plies = tablebase.rules.limit.0.into();
        Self {
            tablebase,
            draw_rules,
            memo: is_small.then(|| Memo::new(tablebase).into()),
            has_met_corruption: Cell::new(false),
        }
    }

    /// A game from this position, under the tablebase's ply limit.
    pub fn game(&self, start: Position) -> Game {
        Game::from_position(start, self.draw_rules)
    }

    /// The position with its values, if the game goes on and the tables know every move. It must be
    /// at the start of a turn, with no plies used.
    pub fn sample(&self, position: Position) -> Option<SampledPosition> {
        let values = match &self.memo {
            Some(memo) => self.known(memo.borrow_mut().move_values(position.layout())),
            None => self.probe_moves(&position),
        }?;
        (!values.is_empty()).then_some(SampledPosition {
            position,
            draw_plies: self.draw_rules.plies,
            values,
            solution: None,
        })
    }

    /// The value for the side to move, if the tables know it.
    pub fn value(&self, position: &Position) -> Option<Dtz> {
        match &self.memo {
            Some(memo) if !position.owes_capture() => {
                let value = self.known(memo.borrow_mut().value(position.layout()))?;
                Some(value.adjusted(position, self.draw_rules))
            }
            _ => self.known(self.tablebase.probe_game(&self.game(position.clone()))),
        }
    }

    /// Whether a probe has needed a table that is damaged.
    pub fn has_met_corruption(&self) -> bool {
        self.has_met_corruption.get()
    }

    fn probe_moves(&self, position: &Position) -> Option<Vec<(Move, Dtz)>> {
        self.value(position)?;
        let game = self.game(position.clone());
        let found = MoveValues::new(&game, |game| self.value(game.position()));
        let values = found.values.into_iter();
        values
            .map(|(played, value)| Some((played, value?)))
            .collect()
    }

    fn known<T>(&self, probed: Result<T, ProbeError>) -> Option<T> {
        if let Err(ProbeError::Corrupt(_)) = probed {
            self.has_met_corruption.set(true);
        }
        probed.ok()
    }
}
