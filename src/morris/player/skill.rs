//! Playing below full strength, as a person does: by looking less far ahead, judging more
//! crudely, and sometimes preferring a move that looks only a little worse.

use rand::{Rng, RngExt};

use crate::morris::evaluation::Evaluation;
use crate::morris::rules::FastRules;
use crate::morris::search::Line;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skill(pub u8);

impl Skill {
    /// Holds nothing back. Only this level uses the tables and the book.
    pub const FULL: Self = Self(20);
    /// Lower levels judge by counting men and moves.
    const LEARNED: Self = Self(13);

    pub(super) fn depth(self) -> u32 {
        1 + u32::from(self.0) * 2 / 5
    }

    pub(super) fn evaluation(self, variant: FastRules) -> Evaluation {
        if self < Self::LEARNED {
            Evaluation::Plain
        } else {
            Evaluation::best_for(variant)
        }
    }

    /// The index of a line. Each is less likely by a factor of e for every `blur` that it is worse.
    pub(super) fn pick(self, lines: &[Line], dice: &mut impl Rng) -> usize {
        let blur = 90.0 * 0.82_f32.powi(self.0.into());
        // Even a win in one is only so striking, and a beginner may miss it.
        let most_striking = 200 + 100 * i32::from(self.0);
        let appeal = |line: &Line| {
            let luck = -(-dice.random::<f32>().ln()).ln();
            line.score.clamp(-most_striking, most_striking) as f32 + blur * luck
        };
        let appeals = lines.iter().map(appeal).enumerate();
        let picked = appeals
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .map_or(0, |(index, _)| index);
        // Among wins that it sees, it takes the quickest, so that it does finish a game.
        if lines
            .get(picked)
            .is_some_and(|line| line.score > most_striking)
        {
            0
        } else {
            picked
        }
    }
}
