//! Games that a network plays against itself, and the labels of their positions.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::Training;
use crate::morris::evaluation::network::Network;
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::{Bitboard, Layout, MAX_MOVES, Move, Position, State, Wdl};
use crate::morris::tablebase::Dtz;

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
    pub blocked: Bitboard,
    /// The value of the layout for the side to move.
    pub target: f32,
    /// The tablebase gave the target.
    pub is_exact: bool,
}

pub struct SelfPlay<'a, C> {
    pub cpu: C,
    pub training: Training<'a>,
    pub network: &'a Network,
}

impl<C: Cpu> SelfPlay<'_, C> {
    pub fn game(&self, rng: &mut impl Rng) -> Vec<Sample> {
        let mut position = Position::start(self.training.variant.clone());
        let (mut line, mut samples) = (Vec::new(), Vec::new());
        while position.clock() < MAX_QUIET_PLIES && position.outcome().is_none() {
            let values = self.move_values(&position);
            let (played, value) = choose(&values, rng);
            line.push((position.state, best_of(&values), value));
            samples.extend(self.detour(position.clone(), rng));
            position = position.after(played);
        }
        let (mut later, mut later_turn) = (self.evaluate(&position.state), position.turn());
        for (state, best, value) in line.into_iter().rev() {
            let followed = if later_turn == state.turn {
                later
            } else {
                -later
            };
            // What followed a worse move says little about the position, so the trace is cut there.
            let td_error = if best - value < NOISE {
                followed - value
            } else {
                0.0
            };
            let sample = self.label(&state, || DISCOUNT * (best + LAMBDA * td_error));
            (later, later_turn) = (sample.target, state.turn);
            samples.push(sample);
        }
        samples
    }

    fn detour(&self, mut position: Position, rng: &mut impl Rng) -> Option<Sample> {
        for _ in 0..rng.random_range(1..=DETOUR) {
            position = position.after(*position.first_legal_moves(MAX_MOVES).choose(rng)?);
            if position.outcome().is_some() {
                return None;
            }
        }
        Some(self.label(&position.state, || {
            DISCOUNT * best_of(&self.move_values(&position))
        }))
    }

    fn label(&self, state: &State, estimate: impl FnOnce() -> f32) -> Sample {
        let layout = state.layout();
        let exact = self.probe(state).map(|dtz| exact_target(layout, dtz));
        Sample {
            layout,
            blocked: state.blocked,
            target: exact.unwrap_or_else(estimate),
            is_exact: exact.is_some(),
        }
    }

    fn probe(&self, state: &State) -> Option<Dtz> {
        let (tablebase, variant) = self.training.teacher?;
        let state = if variant == self.training.variant {
            *state
        } else if state.is_placing_over() && !state.owes_removal() {
            State::new(state.men, state.hands, state.turn)
        } else {
            return None;
        };
        if self.training.probes_quickly && !state.owes_removal() {
            return tablebase.quick_dtz(state.layout());
        }
        let position = Position {
            state,
            ..Position::start(variant.clone())
        };
        tablebase.probe_dtz(&position).ok()
    }

    /// Where removals come in more orders than a move list holds, only the first are tried.
    fn move_values(&self, position: &Position) -> Vec<(Move, f32)> {
        let (rules, moves) = (position.rules(), position.first_legal_moves(MAX_MOVES));
        tuned!(self.cpu, {
            let mut values = Vec::with_capacity(moves.len());
            for &played in &moves {
                let actions = played.actions();
                let after =
                    actions.fold(position.state, |state, action| rules.after(&state, action));
                let value = self.evaluate(&after);
                values.push((
                    played,
                    if after.turn == position.turn() {
                        value
                    } else {
                        -value
                    },
                ));
            }
            values
        })
    }

    #[inline(always)]
    fn evaluate(&self, state: &State) -> f32 {
        let Training {
            variant,
            feature_rules,
            ..
        } = self.training;
        match variant.rules().outcome(state).map(|outcome| outcome.winner) {
            Some(Some(winner)) if winner == state.turn => TERMINAL_VALUE,
            Some(Some(_)) => -TERMINAL_VALUE,
            Some(None) => 0.0,
            None => self
                .network
                .predict_with_blocked(self.cpu, feature_rules, state.layout(), state.blocked)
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

fn best_of(values: &[(Move, f32)]) -> f32 {
    values
        .iter()
        .map(|&(_, value)| value)
        .fold(-TERMINAL_VALUE, f32::max)
}

/// The best move after noise is added. There is always one, as the game is not over.
fn choose(values: &[(Move, f32)], rng: &mut impl Rng) -> (Move, f32) {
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
