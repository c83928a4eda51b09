//! What the player has to say besides its answers.

use crate::morra::rules::{BySeat, Place, Position, SUMS};
use crate::morra::solver::{Mix, Solution};

#[derive(Clone, Debug)]
pub enum Note {
    Lesson(Box<Lesson>),
    /// The answer rests on strategies that a best reply may gain this much against.
    Uncertified {
        gap: f64,
    },
}

/// Best play in one round. It depends on the position alone, so it gives no hand away.
#[derive(Clone, Debug)]
pub struct Lesson {
    pub seat: usize,
    pub equilibrium: Mix,
    /// For each sum: where the pieces would stand, and what the seat would then expect.
    pub sums: [(BySeat<Place>, f64); SUMS],
}

impl Lesson {
    pub(super) fn new(solution: &Solution, position: &Position, seat: usize) -> Self {
        let outcome = |sum: usize| {
            let (after, _) = position.after_round(solution.board(), sum as u8);
            let expected = solution.values(&after)[seat];
            (after.pieces, expected)
        };
        Self {
            seat,
            equilibrium: solution.mix(position, seat),
            sums: std::array::from_fn(outcome),
        }
    }
}
