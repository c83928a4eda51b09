//! The win rate model: the chances of a win, a draw and a loss that go with a search's score.
//!
//! It is an ordinal logistic regression, which `moriarty lab wdl` fits to the engine's games
//! against itself. A rule set without a model of its own takes the nearest one.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::morris::evaluation::distance;
use crate::morris::rules::{Color, FEWEST_MEN, Position, Variant, Wdl};
use crate::morris::search::{Info, Score};
use crate::morris::tablebase::Dtz;

const CONTEXT_FEATURES: usize = 8;
/// A network's score levels off, so the lead is a piecewise linear function of the score. These are
/// the scores, in men, at which one piece ends and the next begins.
const KNOTS: [f64; PIECES + 1] = [0.0, 0.2, 0.5, 1.0, 1.5, 2.2, 5.0];
const PIECES: usize = 6;
/// Self-play seldom has a lead of more men than this, so a network underrates a greater one. For each
/// further man, a score in favour of the leader is raised by half.
const USUAL_LEAD: u32 = 3;
/// The more nodes a search has, the more its score is trusted, but only within this range.
const FEWEST_NODES: u64 = 500;
const MOST_NODES: u64 = 128_000;

/// A file of models is TOML, with a table for each variant's name.
pub type WinRateModels = BTreeMap<String, WinRateModel>;

static MODELS: LazyLock<Vec<(Variant, WinRateModel)>> = LazyLock::new(|| {
    let models: WinRateModels =
        toml::from_str(include_str!("win_rates.toml")).expect("the built-in models are valid");
    let named = |(name, model): (String, _)| Some((name.parse().ok()?, model));
    models.into_iter().filter_map(named).collect()
});

/// The chances of a win, a draw and a loss for the side that plays a line of `position`, in
/// thousandths that add up to 1000. Only a proven result gets 1000, and only then does another get 0.
pub fn win_rates(position: &Position, info: &Info) -> [u16; 3] {
    match (info.score, info.value.map(Dtz::wdl)) {
        (Score::Mate { plies: 1.. }, _) | (_, Some(Wdl::Win)) => [1000, 0, 0],
        (Score::Mate { .. }, _) | (_, Some(Wdl::Loss)) => [0, 0, 1000],
        (_, Some(_)) => [0, 1000, 0],
        (Score::Centipawns(1..), None) if info.score.is_decisive() => [998, 1, 1],
        (_, None) if info.score.is_decisive() => [1, 1, 998],
        (Score::Centipawns(score), None) => {
            let models = MODELS.iter();
            let nearest =
                models.min_by_key(|(fitted, _)| distance(position.rules(), fitted.rules()));
            let (_, model) = nearest.expect("there is a built-in model");
            thousandths(model.predict(&WinRateFeatures::new(position, score, info.nodes)))
        }
    }
}

/// Gives each result 1, so that none looks impossible, and shares out the other 997 by the chances.
fn thousandths([win, draw, _]: [f64; 3]) -> [u16; 3] {
    let [wins, wins_and_draws] = [win, win + draw].map(|sum| (997.0 * sum.min(1.0)).round() as u16);
    [1 + wins, 1 + wins_and_draws - wins, 998 - wins_and_draws]
}

/// What the model knows of a position and its search.
#[derive(Clone, Copy, Debug)]
pub struct WinRateFeatures {
    /// How much of the score lies in each piece, with its sign.
    score: [f64; PIECES],
    /// A 1 for having the move, and a number that tells the colours apart while placing.
    side: [f64; 2],
    context: [f64; CONTEXT_FEATURES],
}

impl WinRateFeatures {
    pub fn new(position: &Position, centipawns: i32, nodes: u64) -> Self {
        let state = &position.state;
        let all_men = 2.0 * f64::from(position.rules().men);
        let men = Color::BOTH.map(|color| state.material(color));
        let in_hand = f64::from(state.hands[0] + state.hands[1]) / all_men;
        let white = if state.turn == Color::White {
            1.0
        } else {
            -1.0
        };
        let leader = state.turn as usize ^ usize::from(centipawns < 0);
        let unusual_lead = men[leader].saturating_sub(men[1 - leader] + USUAL_LEAD);
        let score = f64::from(centipawns) / 100.0 * (1.0 + f64::from(unusual_lead) / 2.0);
        let up_to = |knot: f64| score.clamp(-knot, knot);
        Self {
            score: std::array::from_fn(|piece| up_to(KNOTS[piece + 1]) - up_to(KNOTS[piece])),
            side: [1.0, white * in_hand],
            context: [
                1.0,
                in_hand,
                1.0 - f64::from(men[0] + men[1]) / all_men,
                f64::from(men[0].abs_diff(men[1]).min(4)) / 4.0,
                f64::from(men.contains(&FEWEST_MEN)),
                f64::from(position.clock().min(50)) / 50.0,
                (nodes.clamp(FEWEST_NODES, MOST_NODES) as f64 / 4000.0).ln() / 2.0,
                // A score of exactly 0 usually comes from a repetition or a drawn endgame.
                f64::from(centipawns == 0 && state.is_placing_over()),
            ],
        }
    }
}

/// The side to move wins if its lead, with logistic noise added, is above a draw margin, and loses
/// if it is as far below zero. The margin and the lead's slopes are exponentials of weighted sums
/// of the context. So they are positive, and a higher score is never worse.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WinRateModel {
    /// Each piece's own term in the logarithm of its slope.
    pieces: [f64; PIECES],
    /// The context's weights in that logarithm: one set for the lower pieces, and one for the higher.
    slopes: [[f64; CONTEXT_FEATURES]; 2],
    side: [f64; 2],
    margin: [f64; CONTEXT_FEATURES],
}

impl WinRateModel {
    /// The chances of a win, a draw and a loss.
    pub fn predict(&self, features: &WinRateFeatures) -> [f64; 3] {
        let (leads, margin) = self.terms(features);
        let lead = leads.iter().sum::<f64>() + dot(&self.side, &features.side);
        let [win, loss] = [lead, -lead].map(|lead| 1.0 / (1.0 + (margin - lead).exp()));
        [win, (1.0 - win - loss).max(0.0), loss]
    }

    /// What each piece of the score adds to the lead, and the draw margin.
    fn terms(&self, features: &WinRateFeatures) -> ([f64; PIECES], f64) {
        let shared = self.slopes.map(|weights| dot(&weights, &features.context));
        let slope = |piece: usize| (self.pieces[piece] + shared[2 * piece / PIECES]).exp();
        let leads = std::array::from_fn(|piece| slope(piece) * features.score[piece]);
        (leads, dot(&self.margin, &features.context).exp())
    }

    /// The model under which these results are likeliest, by stochastic gradient ascent. A result is
    /// for the side to move.
    #[cfg(feature = "lab")]
    pub fn fit(samples: &[(WinRateFeatures, Wdl)]) -> Self {
        use rand::seq::IndexedRandom;
        use rand::{SeedableRng, rngs::ChaCha8Rng};

        const STEPS_PER_SAMPLE: usize = 100;
        const FIRST_RATE: f64 = 0.002;
        /// This keeps one freak result from throwing the weights far off.
        const STEEPEST: f64 = 20.0;
        /// This keeps small the weights on which the samples say little.
        const WEIGHT_DECAY: f64 = 0.0002;
        let (mut model, mut rng) = (Self::default(), ChaCha8Rng::seed_from_u64(0));
        let steps = STEPS_PER_SAMPLE * samples.len();
        let drawn = samples.choose_iter(&mut rng).into_iter().flatten();
        for (step, (features, result)) in (0..steps).zip(drawn) {
            let rate = FIRST_RATE * (1.0 - step as f64 / steps as f64).powi(2);
            let ascend = |weights: &mut [f64], inputs: &[f64], gradient: f64| {
                for (weight, input) in weights.iter_mut().zip(inputs) {
                    *weight += rate
                        * (gradient.clamp(-STEEPEST, STEEPEST) * input - WEIGHT_DECAY * *weight);
                }
            };
            // These are the derivatives of the log likelihood by the lead and by the margin.
            let [win, draw, loss] = model.predict(features);
            let (by_lead, by_margin) = match result {
                Wdl::Win => (1.0 - win, win - 1.0),
                Wdl::Loss => (loss - 1.0, loss - 1.0),
                _ => (
                    loss - win,
                    (win * (1.0 - win) + loss * (1.0 - loss)) / draw.max(f64::EPSILON),
                ),
            };
            let (leads, margin) = model.terms(features);
            ascend(&mut model.pieces, &leads, by_lead);
            for (weights, half) in model.slopes.iter_mut().zip(leads.chunks(PIECES / 2)) {
                ascend(
                    weights,
                    &features.context,
                    by_lead * half.iter().sum::<f64>(),
                );
            }
            ascend(&mut model.side, &features.side, by_lead);
            ascend(&mut model.margin, &features.context, by_margin * margin);
        }
        let slopes = model.slopes.iter_mut().flatten().chain(&mut model.pieces);
        for weight in slopes.chain(&mut model.side).chain(&mut model.margin) {
            *weight = (*weight * 1000.0).round() / 1000.0;
        }
        model
    }
}

fn dot(weights: &[f64], inputs: &[f64]) -> f64 {
    weights
        .iter()
        .zip(inputs)
        .map(|(weight, input)| weight * input)
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_is_never_sure_and_adds_up() {
        for chances in [
            [1.0, 0.0, 0.0],
            [0.0, 1.0, 0.0],
            [0.0, 0.0, 1.0],
            [0.5, 0.5, 0.0],
            [0.333; 3],
        ] {
            let rates = thousandths(chances);
            assert_eq!(rates.iter().sum::<u16>(), 1000);
            assert!(
                rates.iter().all(|rate| (1..=998).contains(rate)),
                "{rates:?}"
            );
        }
    }

    #[test]
    fn in_every_model_a_higher_score_expects_no_less() {
        assert!(MODELS.len() >= 4);
        for (variant, model) in MODELS.iter() {
            let mut position = Position::start(variant.clone());
            while let Some(&played) = position.legal_moves().last()
                && position.move_number() < 40
            {
                for nodes in [0, 4000, u64::MAX] {
                    let expected = (-500..=500).step_by(40).map(|score| {
                        let features = WinRateFeatures::new(&position, score, nodes);
                        let [win, _, loss] = model.predict(&features);
                        win - loss
                    });
                    assert!(
                        expected.is_sorted_by(|low, high| low - high < 1e-9),
                        "{position}"
                    );
                }
                position = position.after(played);
            }
        }
    }

    #[cfg(feature = "lab")]
    #[test]
    fn a_fit_finds_the_model_that_made_its_samples() {
        use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

        let mut truth = WinRateModel::default();
        (truth.slopes[0][0], truth.margin[0]) = (0.7, 0.4);
        let (position, mut rng) = (
            Position::start(Variant::default()),
            ChaCha8Rng::seed_from_u64(1),
        );
        let features = |score| WinRateFeatures::new(&position, score, 4000);
        let sample = |_| {
            let features = features(rng.random_range(-300..=300));
            let [win, draw, _] = truth.predict(&features);
            match rng.random::<f64>() {
                luck if luck < win => (features, Wdl::Win),
                luck if luck < win + draw => (features, Wdl::Draw),
                _ => (features, Wdl::Loss),
            }
        };
        let fitted = WinRateModel::fit(&(0..5000).map(sample).collect::<Vec<_>>());
        for score in [-200, -50, 0, 100] {
            let [found, expected] = [&fitted, &truth].map(|model| model.predict(&features(score)));
            assert!(
                (0..3).all(|index| (found[index] - expected[index]).abs() < 0.05),
                "{found:?}"
            );
        }
    }
}
