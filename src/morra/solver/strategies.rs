//! What a solver finds: a mix for every hand, what the mixes score, and how good they are.

use super::graph::Scores;
use super::matrix::Mix;

/// Scores that differ by less than this are equally good.
pub const TIE: f64 = 1e-9;

/// Strategies count as certified if no seat can gain more than this by its best reply.
pub fn certified_gap(players: usize) -> f64 {
    if players == 2 { 1e-6 } else { 0.01 }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Strategies {
    /// By live state, the owner's mix and the rival's.
    pub mixes: Vec<[Mix; 2]>,
    /// By state, each role's expected score.
    pub values: Vec<Scores>,
    /// No seat gains more than this by its best reply, from any state.
    pub gap: f64,
}

impl Strategies {
    /// The first attempt that is certified, or else the best of them all.
    pub fn first_certified(players: usize, attempts: impl Iterator<Item = Self>) -> Self {
        let mut best: Option<Self> = None;
        for attempt in attempts {
            log::debug!("found strategies with a gap of {:e}", attempt.gap);
            if attempt.whole_gap() <= certified_gap(players) {
                return attempt;
            }
            best = best.filter(|best| best.gap < attempt.gap).or(Some(attempt));
        }
        best.expect("a solver makes an attempt")
    }

    /// The gap from any position: a starting place that is only tied for best adds to it.
    pub fn whole_gap(&self) -> f64 {
        self.gap + TIE
    }
}
