//! Games that a network plays against itself, and the labels of their positions.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::morris::evaluation::network::Network;
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::{FastRules, Layout, PackedMove, Position, Wdl};
use crate::morris::tablebase::{Dtz, Material, Tablebase};

/// A game is cut off after this many plies with no placement and no capture.
const MAX_QUIET_PLIES: u32 = 14;
/// How often a move is random, and how much noise every other choice gets.
const RANDOM_MOVES: f64 = 0.07;
const NOISE: f32 = 0.12;
/// Beside each position of a game, one up to this many random plies away is sampled, as those are
/// the positions that a search evaluates.
const DETOUR: u32 = 3;
/// The lambda of TD(lambda): the weight of what really followed, against the network's own estimate.
const LAMBDA: f32 = 0.7;
const DISCOUNT: f32 = 0.995;
/// The value of a game that is won. It is above that of any position that is only known to be won.
const TERMINAL_VALUE: f32 = 1.4;

/// A position with its label.
#[derive(Clone, Copy)]
pub struct Sample {
    pub layout: Layout,
    /// The value of the layout for the side to move.
    pub target: f32,
    /// The tablebase gave the target.
    pub is_exact: bool,
}

pub struct SelfPlay<'a, C> {
    pub cpu: C,
    pub rules: FastRules,
    pub network: &'a Network,
    pub tablebase: &'a Tablebase,
}

impl<C: Cpu> SelfPlay<'_, C> {
    pub fn game(&self, rng: &mut impl Rng) -> Vec<Sample> {
        let (mut layout, mut clock) = (Position::start(self.rules.variant()).layout(), 0);
        let (mut line, mut samples) = (Vec::new(), Vec::new());
        while clock < MAX_QUIET_PLIES && self.rules.terminal(layout).is_none() {
            let values = self.move_values(layout);
            let (played, value) = choose(&values, rng);
            line.push((layout, best_of(&values), value));
            samples.extend(self.detour(layout, rng));
            clock = if played.is_zeroing() { 0 } else { clock + 1 };
            layout = layout.after(played);
        }
        let mut later = self.evaluate(layout);
        for (layout, best, value) in line.into_iter().rev() {
            // What followed a worse move says little about the position, so the trace is cut there.
            let td_error = if best - value < NOISE {
                -later - value
            } else {
                0.0
            };
            let sample = self.label(layout, || DISCOUNT * (best + LAMBDA * td_error));
            later = sample.target;
            samples.push(sample);
        }
        samples
    }

    fn detour(&self, mut layout: Layout, rng: &mut impl Rng) -> Option<Sample> {
        for _ in 0..rng.random_range(1..=DETOUR) {
            layout = layout.after(*self.rules.moves(layout).choose(rng)?);
            if self.rules.terminal(layout).is_some() {
                return None;
            }
        }
        Some(self.label(layout, || DISCOUNT * best_of(&self.move_values(layout))))
    }

    fn label(&self, layout: Layout, estimate: impl FnOnce() -> f32) -> Sample {
        let is_covered = self.tablebase.may_cover(layout)
            && !(self.rules.slide_while_placing && Material::of(layout).is_placing());
        let exact = is_covered
            .then(|| self.tablebase.dtz(layout).ok())
            .flatten()
            .map(|dtz| exact_target(layout, dtz));
        Sample {
            layout,
            target: exact.unwrap_or_else(estimate),
            is_exact: exact.is_some(),
        }
    }

    fn move_values(&self, layout: Layout) -> Vec<(PackedMove, f32)> {
        tuned!(self.cpu, {
            let mut values = Vec::with_capacity(32);
            for &played in &self.rules.moves(layout) {
                values.push((played, -self.evaluate(layout.after(played))));
            }
            values
        })
    }

    #[inline(always)]
    fn evaluate(&self, layout: Layout) -> f32 {
        match self.rules.terminal(layout) {
            Some((Wdl::Win, _)) => TERMINAL_VALUE,
            Some((Wdl::Draw | Wdl::CursedWin | Wdl::BlessedLoss, _)) => 0.0,
            Some((Wdl::Loss, _)) => -TERMINAL_VALUE,
            None => self
                .network
                .predict(self.cpu, self.rules, layout)
                .clamp(-TERMINAL_VALUE, TERMINAL_VALUE),
        }
    }
}

/// A tablebase's result as a label. It is adjusted a little, so that a search makes progress in a
/// win and keeps its chances in a draw.
fn exact_target(layout: Layout, dtz: Dtz) -> f32 {
    let won = |loser: u32| {
        0.7 + 0.05 * 9_u32.saturating_sub(loser) as f32
            + 0.07 * 40_u32.saturating_sub(dtz.plies().unwrap_or(0)) as f32 / 40.0
    };
    let result = match dtz.wdl() {
        Wdl::Win => won(layout.other_men()),
        Wdl::CursedWin => 0.35,
        Wdl::Draw => 0.0,
        Wdl::BlessedLoss => -0.35,
        Wdl::Loss => -won(layout.mover_men()),
    };
    let lead = (layout.mover_men() as f32 - layout.other_men() as f32).clamp(-4.0, 4.0);
    result + 0.04 * lead
}

fn best_of(values: &[(PackedMove, f32)]) -> f32 {
    values
        .iter()
        .map(|&(_, value)| value)
        .fold(-TERMINAL_VALUE, f32::max)
}

/// The best move after noise is added. There is always one, as the game is not over.
fn choose(values: &[(PackedMove, f32)], rng: &mut impl Rng) -> (PackedMove, f32) {
    let noise = if rng.random_bool(RANDOM_MOVES) {
        100.0
    } else {
        NOISE
    };
    let noisy = values
        .iter()
        .map(|&choice| (choice.1 + noise * rng.random::<f32>(), choice));
    noisy
        .max_by(|one, other| one.0.total_cmp(&other.0))
        .map_or(values[0], |(_, choice)| choice)
}
