//! Playing below full strength, as a person does: by looking less far ahead, evaluating more
//! crudely, and sometimes preferring a move that looks only a little worse.

use rand::{Rng, RngExt};

use crate::morris::search::RootLine;

/// A skill level, from 0 for a beginner to 20 for full strength. A higher one plays as 20.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Skill(pub u8);

impl Skill {
    /// Full strength. Only this level uses tablebases and the book.
    pub const FULL: Self = Self(20);
    /// Lower levels use the handcrafted evaluation.
    const LOWEST_WITH_NETWORK: Self = Self(13);

    pub(super) fn depth(self) -> u32 {
        1 + u32::from(self.0) * 2 / 5
    }

    pub(super) fn uses_network(self) -> bool {
        self >= Self::LOWEST_WITH_NETWORK
    }

    /// Picks one of the lines, which come best first, by a softmax of their scores. It returns the
    /// index. The temperature falls as the level rises.
    pub(super) fn pick(self, lines: &[RootLine], rng: &mut impl Rng) -> usize {
        let temperature = 90.0 * 0.82_f32.powi(self.0.into());
        // Scores are capped, so that a beginner may miss even a win in one.
        let cap = 200 + 100 * i32::from(self.0);
        let noisy_score = |line: &RootLine| {
            let gumbel_noise = -(-rng.random::<f32>().ln()).ln();
            line.score.clamp(-cap, cap) as f32 + temperature * gumbel_noise
        };
        let noisy_scores = lines.iter().map(noisy_score).enumerate();
        let picked = noisy_scores
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .map_or(0, |(index, _)| index);
        // Having picked a win, it takes the quickest one, so that it does finish the game.
        let is_win = lines.get(picked).is_some_and(|line| line.score > cap);
        if is_win { 0 } else { picked }
    }
}
