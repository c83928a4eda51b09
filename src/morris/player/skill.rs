//! Playing below full strength, as a person does: by looking less far ahead, evaluating more
//! crudely, and sometimes preferring a move that looks only a little worse.

use rand::{Rng, RngExt};

use crate::morris::search::RootLine;

/// The [`Ability`] of each level below the full one. They were chosen by matches, so that each level
/// is about as many Elo above the one before it.
const ABILITIES: [f32; 20] = [
    0.0, 1.2, 2.1, 2.85, 3.5, 4.15, 4.7, 5.3, 5.85, 6.6, 7.45, 8.3, 9.2, 10.1, 10.95, 11.8, 12.7,
    13.7, 14.8, 16.5,
];

/// A skill level, from 0 for a beginner to 20 for full strength. A higher one plays as 20.
///
/// ```
/// use moriarty::morris::Skill;
///
/// assert_eq!(Skill::NAMED[0], ("beginner", Skill(0)));
/// assert_eq!(Skill::named("Master"), Some(Skill::FULL));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Skill(pub u8);

impl Skill {
    /// Full strength. Only this level uses tablebases and the book.
    pub const FULL: Self = Self(20);

    /// A few evenly spaced levels with their names, weakest first, for a front end to offer.
    pub const NAMED: &[(&str, Self)] = &[
        ("beginner", Self(0)),
        ("casual", Self(4)),
        ("intermediate", Self(8)),
        ("advanced", Self(12)),
        ("expert", Self(16)),
        ("master", Self::FULL),
    ];

    /// The level with one of the [names](Self::NAMED), in either case.
    #[must_use]
    pub fn named(name: &str) -> Option<Self> {
        let mut levels = Self::NAMED.iter();
        let found = levels.find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, level)| level)
    }

    /// How this level plays, unless it is full strength.
    pub(super) fn ability(self) -> Option<Ability> {
        ABILITIES.get(usize::from(self.0)).copied().map(Ability)
    }
}

/// One number that sets the depth, the evaluation and the noise of weakened play. Depth and
/// evaluation are drawn for each move, so that strength rises smoothly with it.
#[derive(Clone, Copy)]
pub(super) struct Ability(f32);

impl Ability {
    pub fn depth(self, rng: &mut impl Rng) -> u32 {
        (1.0 + 0.4 * self.0 + rng.random::<f32>()) as u32
    }

    pub fn uses_network(self, rng: &mut impl Rng) -> bool {
        rng.random::<f32>() < (self.0 - 8.0) / 6.0
    }

    /// Picks one of the lines, which come best first, by a softmax of their scores. It returns the
    /// index. The temperature falls as the ability rises.
    pub fn pick(self, lines: &[RootLine], rng: &mut impl Rng) -> usize {
        let temperature = 90.0 * 0.82_f32.powf(self.0);
        // Scores are capped, so that a beginner may miss even a win in one.
        let cap = (200.0 + 100.0 * self.0) as i32;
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
