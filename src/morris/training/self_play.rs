//! Games that a network plays against itself, and what their positions are worth.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::sample::Sample;
use crate::morris::evaluation::network::Network;
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::{FastRules, Layout, PackedMove, Position, Wdl};
use crate::morris::tables::{Entry, Material, Tables};

/// A game is cut off after this many plies with no placement and no capture.
const PATIENCE: u32 = 14;
/// How often a move is random, and how much noise every other choice gets.
const RANDOM_MOVES: f64 = 0.07;
const NOISE: f32 = 0.12;
/// Beside each position of a game, one up to this many random plies away is sampled, as those are
/// the positions that a search evaluates.
const DETOUR: u32 = 3;
/// Where no table reaches: the weight of what really followed, against the network's own view.
const HINDSIGHT: f32 = 0.7;
const DISCOUNT: f32 = 0.995;
/// The worth of a finished game, above that of any position that is only known to be won.
const FINAL: f32 = 1.4;

pub struct SelfPlay<'a, C> {
    pub cpu: C,
    pub variant: FastRules,
    pub network: &'a Network,
    pub tables: &'a Tables,
}

impl<C: Cpu> SelfPlay<'_, C> {
    pub fn game(&self, dice: &mut impl Rng) -> Vec<Sample> {
        let (mut layout, mut clock) = (Position::start(self.variant.variant()).layout(), 0);
        let (mut line, mut samples) = (Vec::new(), Vec::new());
        while clock < PATIENCE && self.variant.terminal(layout).is_none() {
            let worths = self.worths_of_moves(layout);
            let (played, worth) = choose(&worths, dice);
            line.push((layout, best_of(&worths), worth));
            samples.extend(self.detour(layout, dice));
            clock = if played.is_zeroing() { 0 } else { clock + 1 };
            layout = layout.after(played);
        }
        let mut later = self.guess(layout);
        for (layout, best, worth) in line.into_iter().rev() {
            // What followed a worse move says less about the position.
            let surprise = if best - worth < NOISE {
                -later - worth
            } else {
                0.0
            };
            let sample = self.label(layout, || DISCOUNT * (best + HINDSIGHT * surprise));
            later = sample.target;
            samples.push(sample);
        }
        samples
    }

    fn detour(&self, mut layout: Layout, dice: &mut impl Rng) -> Option<Sample> {
        for _ in 0..dice.random_range(1..=DETOUR) {
            layout = layout.after(*self.variant.moves(layout).choose(dice)?);
            if self.variant.terminal(layout).is_some() {
                return None;
            }
        }
        Some(self.label(layout, || DISCOUNT * best_of(&self.worths_of_moves(layout))))
    }

    fn label(&self, layout: Layout, estimate: impl FnOnce() -> f32) -> Sample {
        let is_covered = self.tables.may_cover(layout)
            && !(self.variant.slide_while_placing && Material::of(layout).is_placing());
        let exact = is_covered
            .then(|| self.tables.entry(layout))
            .flatten()
            .map(|entry| self.worth(layout, entry));
        Sample {
            layout,
            target: exact.unwrap_or_else(estimate),
            is_exact: exact.is_some(),
        }
    }

    /// The result, tilted so that a search makes progress in a win and keeps its chances in a draw.
    fn worth(&self, layout: Layout, entry: Entry) -> f32 {
        let won = |loser: u32| {
            0.7 + 0.05 * 9_u32.saturating_sub(loser) as f32
                + 0.07 * 40_u32.saturating_sub(entry.distance().unwrap_or(0)) as f32 / 40.0
        };
        let result = match self.tables.limit.grade(entry) {
            Wdl::Win => won(layout.other_men()),
            Wdl::CursedWin => 0.35,
            Wdl::Draw => 0.0,
            Wdl::BlessedLoss => -0.35,
            Wdl::Loss => -won(layout.mover_men()),
        };
        let lead = (layout.mover_men() as f32 - layout.other_men() as f32).clamp(-4.0, 4.0);
        result + 0.04 * lead
    }

    fn worths_of_moves(&self, layout: Layout) -> Vec<(PackedMove, f32)> {
        tuned!(self.cpu, {
            let mut worths = Vec::with_capacity(32);
            for &played in &self.variant.moves(layout) {
                worths.push((played, -self.guess(layout.after(played))));
            }
            worths
        })
    }

    #[inline(always)]
    fn guess(&self, layout: Layout) -> f32 {
        match self.variant.terminal(layout) {
            Some((Wdl::Win, _)) => FINAL,
            Some((Wdl::Draw | Wdl::CursedWin | Wdl::BlessedLoss, _)) => 0.0,
            Some((Wdl::Loss, _)) => -FINAL,
            None => self
                .network
                .predict(self.cpu, self.variant, layout)
                .clamp(-FINAL, FINAL),
        }
    }
}

fn best_of(worths: &[(PackedMove, f32)]) -> f32 {
    worths
        .iter()
        .map(|&(_, worth)| worth)
        .fold(-FINAL, f32::max)
}

/// There is always a move, as the game is not over.
fn choose(worths: &[(PackedMove, f32)], dice: &mut impl Rng) -> (PackedMove, f32) {
    let noise = if dice.random_bool(RANDOM_MOVES) {
        100.0
    } else {
        NOISE
    };
    let blurred = worths
        .iter()
        .map(|&choice| (choice.1 + noise * dice.random::<f32>(), choice));
    blurred
        .max_by(|one, other| one.0.total_cmp(&other.0))
        .map_or(worths[0], |(_, choice)| choice)
}
