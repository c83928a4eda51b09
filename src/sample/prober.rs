//! The values of positions and of their moves, for work that probes all over a tablebase.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::SampledPosition;
use crate::morris::{
    Bitboard, DrawRules, Dtz, FastRules, Game, MoveValues, Point, Position, ProbeError, Tablebase,
    Variant,
};

/// Probes a tablebase under the usual draw rules.
pub struct Prober<'a> {
    tablebase: &'a Tablebase,
    /// Only a small game has one. A large sample of it meets each position many times.
    memo: Option<RefCell<Memo>>,
    has_met_corruption: Cell<bool>,
}

impl<'a> Prober<'a> {
    pub fn new(tablebase: &'a Tablebase, variant: &Variant) -> Self {
        let small = variant.fast_rules().filter(|rules| rules.board.is_small());
        let memo = small.map(|rules| Memo {
            rules,
            slices: HashMap::new(),
        });
        Self {
            tablebase,
            memo: memo.map(RefCell::new),
            has_met_corruption: Cell::new(false),
        }
    }

    /// The position with its values, if the game goes on and the tables know every move.
    pub fn sample(&self, position: Position) -> Option<SampledPosition> {
        self.value(&position)?;
        let game = Game::from_position(position.clone(), DrawRules::USUAL);
        let found = MoveValues::new(&game, |game| self.value(game.position()));
        let mut values = Vec::with_capacity(found.values.len());
        for (played, value) in found.values {
            values.push((played, value?));
        }
        (!values.is_empty()).then_some(SampledPosition {
            position,
            values,
            solution: None,
        })
    }

    /// The value for the side to move, if the tables know it.
    pub fn value(&self, position: &Position) -> Option<Dtz> {
        let probe = || match self.tablebase.probe_dtz(position) {
            Err(ProbeError::Corrupt(_)) => {
                self.has_met_corruption.set(true);
                None
            }
            other => other.ok(),
        };
        match &self.memo {
            Some(memo) if position.clock() <= 1 && !position.owes_capture() => {
                memo.borrow_mut().get_or_probe(position, probe)
            }
            _ => probe(),
        }
    }

    /// Whether a probe has needed a table that is damaged.
    pub fn has_met_corruption(&self) -> bool {
        self.has_met_corruption.get()
    }
}

/// The values found so far, at a byte for each position up to symmetry. A probe has to search a ply
/// or two, so it takes many times as long.
struct Memo {
    rules: FastRules,
    /// By the canonical form of the mover's men, and the two hands. A slice has a byte for each set of
    /// the other points: 0 for a draw, or else one more than the distance, and negative for a loss.
    slices: HashMap<(Bitboard, [u8; 2]), Vec<i8>>,
}

impl Memo {
    const UNKNOWN: i8 = i8::MIN;

    /// The position must have used one ply at most. A value that this ply could change is not kept.
    fn get_or_probe(
        &mut self,
        position: &Position,
        probe: impl FnOnce() -> Option<Dtz>,
    ) -> Option<Dtz> {
        let (board, layout) = (self.rules.board, position.layout());
        let (mover, symmetry) = board.canonical(layout.mover);
        let others = board.points() & !mover;
        let slice = self
            .slices
            .entry((mover, [layout.mover_hand, layout.other_hand]));
        let slice = slice.or_insert_with(|| vec![Self::UNKNOWN; 1 << others.len()]);
        let bit = |man: Point| 1 << (others.0 & (man.bitboard().0 - 1)).count_ones();
        let men = board.image(symmetry, layout.other).into_iter();
        let code = &mut slice[men.map(bit).sum::<usize>()];
        let plies = u32::from(code.unsigned_abs()).saturating_sub(1);
        match *code {
            Self::UNKNOWN => {}
            0 => return Some(Dtz::Draw),
            1.. => return Some(Dtz::Win(plies)),
            _ => return Some(Dtz::Loss(plies)),
        }
        let value = probe()?;
        *code = match value {
            Dtz::Draw => 0,
            Dtz::Win(plies) if plies < DrawRules::USUAL.plies => plies as i8 + 1,
            Dtz::Loss(plies) if plies < DrawRules::USUAL.plies => -(plies as i8) - 1,
            _ => Self::UNKNOWN,
        };
        Some(value)
    }
}
