//! Predicting one opponent's hands, by an ensemble of context models.
//!
//! Each model counts the hands shown in some context, such as after the same last hand. Their
//! forecasts are averaged with one of equilibrium play, each weighted by its recent likelihood.

use std::collections::HashMap;

use crate::morra::rules::{HANDS, Hands, Place, Position};
use crate::morra::solver::{MixedStrategy, Solution, argmax, max_of};

/// Later rounds are not told apart by their number.
const LAST_COUNTED_ROUND: u32 = 255;
/// The weight that [`RecentForecasts`] keeps of its older forecasts, each round.
const FORECAST_DECAY: f64 = 0.98;
/// How many past rounds a context can look at.
const HISTORY: usize = 8;
/// The prior: each context starts with this many hands of equilibrium play.
const PRIOR_HANDS: f64 = 0.3;
/// The weight that a model's log-likelihood keeps of its older rounds, each round.
const LIKELIHOOD_DECAY: f64 = 0.98;
/// This is added to every likelihood, so that one unexpected hand does not rule a model out.
const SMOOTHING: f64 = 0.01;

/// A round as the opponent sees it beforehand: what their choice of hand may depend on.
#[derive(Debug)]
pub struct Situation {
    /// 0 for the owner and 1 for the rival.
    pub role: usize,
    pub round: usize,
    /// The places of the owner's piece and the rival's.
    pub piece: usize,
    pub next_piece: usize,
    /// Their equilibrium strategy, and its likeliest hand.
    pub equilibrium: MixedStrategy,
    pub likeliest: usize,
    /// Their best response to each hand, and to the likeliest hand of the strategy that they face.
    pub responses: [usize; HANDS],
    pub response_to_likeliest: usize,
}

impl Situation {
    pub fn new(solution: &Solution, position: &Position, seat: usize) -> Self {
        let index = |seat: usize| solution.board().index(position.pieces[seat]);
        let payoffs = solution.payoffs_at(position, seat);
        let responses: [usize; HANDS] =
            std::array::from_fn(|faced| argmax(&payoffs[faced..faced + HANDS]));
        let equilibrium = solution.strategy_at(position, seat);
        Self {
            role: position.role(seat),
            round: position.rounds.min(LAST_COUNTED_ROUND) as usize,
            piece: index(position.owner),
            next_piece: index(position.rival()),
            equilibrium,
            likeliest: argmax(&equilibrium),
            responses,
            response_to_likeliest: responses
                [argmax(&solution.strategy_at(position, position.opponent_of(seat)))],
        }
    }

    /// Whether the rounds that the models look back on may belong to another game.
    pub fn is_opening(&self) -> bool {
        self.round < 2
    }
}

/// A round that has been played.
#[derive(Clone, Copy, Debug, Default)]
pub struct PastRound {
    /// Their hand, and the one that it met.
    pub own: usize,
    pub faced: usize,
    /// Whether the owner's piece went out (0), kept its ring (1) or went in (2).
    pub progress: usize,
    /// Whether their expected score fell (0) or not (1).
    pub gained: usize,
}

impl PastRound {
    pub fn new(solution: &Solution, position: &Position, seat: usize, hands: Hands) -> Self {
        let (after, _) = position.after_round(solution.board(), hands.sum());
        let [from, to]: [Place; 2] = [position, &after].map(|at| at.pieces[position.owner]);
        Self {
            own: hands.of_role(position.role(seat)),
            faced: hands.of_role(1 - position.role(seat)),
            progress: usize::from(to.ring >= from.ring) + usize::from(to.ring > from.ring),
            gained: usize::from(
                solution.values_at(&after)[seat] >= solution.values_at(position)[seat],
            ),
        }
    }
}

/// A prediction of a hand, in a form that carries over to other positions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forecast {
    /// The probability that it is drawn from the equilibrium strategy.
    pub equilibrium_weight: f64,
    /// The rest of the probability, by hand.
    pub bias: MixedStrategy,
}

impl Forecast {
    pub const EQUILIBRIUM: Self = Self {
        equilibrium_weight: 1.0,
        bias: [0.0; HANDS],
    };

    pub fn probabilities(&self, equilibrium: &MixedStrategy) -> MixedStrategy {
        std::array::from_fn(|hand| self.bias[hand] + self.equilibrium_weight * equilibrium[hand])
    }

    pub fn add(&mut self, other: &Self, weight: f64) {
        self.equilibrium_weight += weight * other.equilibrium_weight;
        self.bias = std::array::from_fn(|hand| self.bias[hand] + weight * other.bias[hand]);
    }
}

/// The forecasts to expect in later rounds: recent ones, grouped by the hand that they favour.
/// A cycle shows every hand equally often, yet each of its hands will be known when it comes.
#[derive(Clone, Copy, Debug)]
pub struct RecentForecasts {
    pub by_hand: [Forecast; HANDS],
}

impl Default for RecentForecasts {
    fn default() -> Self {
        let mut groups = [Forecast::default(); HANDS];
        groups[0] = Forecast::EQUILIBRIUM;
        Self { by_hand: groups }
    }
}

impl RecentForecasts {
    pub fn record(&mut self, forecast: &Forecast) {
        for group in &mut self.by_hand {
            let old = *group;
            group.add(&old, FORECAST_DECAY - 1.0);
        }
        self.by_hand[argmax(&forecast.bias)].add(forecast, 1.0 - FORECAST_DECAY);
    }
}

/// A way of telling contexts apart, and the weight that a context keeps of its older hands.
struct ContextModel {
    context: fn(&Situation, &[PastRound; HISTORY]) -> u64,
    decay: f64,
}

const fn by(context: fn(&Situation, &[PastRound; HISTORY]) -> u64) -> ContextModel {
    ContextModel {
        context,
        decay: 0.995,
    }
}

const MODELS: [ContextModel; 22] = [
    // Frequencies: overall, recent, and in this role.
    by(|_, _| 0),
    ContextModel {
        context: |_, _| 0,
        decay: 0.85,
    },
    by(|now, _| key([now.role])),
    // Recent hands: cycles, copying and the like. With two players, roles repeat every two rounds.
    by(|_, past| key([past[0].own])),
    by(|_, past| key([past[0].faced])),
    by(|now, past| key([now.role, past[0].own, past[0].faced])),
    by(|now, past| key([now.role, past[1].own])),
    by(|now, past| key([now.role, past[1].faced])),
    by(|now, past| key([now.role, past[1].own, past[1].faced])),
    by(|_, past| key(past[..2].iter().flat_map(|round| [round.own, round.faced]))),
    by(|_, past| key(past[..3].iter().map(|round| round.own))),
    by(|_, past| key(past.map(|round| round.own))),
    // Win-stay, lose-shift, with a win judged by progress or by expected score.
    by(|now, past| key([now.role, past[0].own, past[0].progress])),
    by(|_, past| key([past[0].own, past[0].gained])),
    by(|now, past| key([now.role, past[1].own, past[1].progress, past[1].gained])),
    // The situation.
    by(|now, _| key([now.round])),
    by(|now, _| key([now.role, now.piece])),
    by(|now, _| key([now.role, now.piece, now.next_piece])),
    by(|now, _| key([now.likeliest])),
    // Second-guessing us. The counts learn how many levels deep the opponent reasons.
    by(|now, _| key([now.response_to_likeliest])),
    by(|now, past| key([now.responses[past[0].faced]])),
    by(|now, past| key([now.responses[most_faced(past)]])),
];

fn key(parts: impl IntoIterator<Item = usize>) -> u64 {
    parts
        .into_iter()
        .fold(0, |key, part| key.wrapping_mul(4099) ^ part as u64)
}

fn most_faced(past: &[PastRound]) -> usize {
    let times = |&hand: &usize| past.iter().filter(|round| round.faced == hand).count();
    (0..HANDS).max_by_key(times).unwrap_or_default()
}

/// All that has been learned about one opponent's hands.
#[derive(Clone, Debug, Default)]
pub struct Predictor {
    /// Newest first.
    past: [PastRound; HISTORY],
    /// Many habits start afresh with each game, so a game's first rounds are learned separately.
    opening: Ensemble,
    later: Ensemble,
    /// By the opponent's role.
    pub recent_forecasts: [RecentForecasts; 2],
}

impl Predictor {
    pub fn forecast(&self, now: &Situation) -> Forecast {
        let ensemble = if now.is_opening() {
            &self.opening
        } else {
            &self.later
        };
        ensemble.forecast(&self.contexts(now))
    }

    pub fn learn(&mut self, now: &Situation, round: PastRound) {
        let forecast = self.forecast(now);
        self.recent_forecasts[now.role].record(&forecast);
        let contexts = self.contexts(now);
        let ensemble = if now.is_opening() {
            &mut self.opening
        } else {
            &mut self.later
        };
        ensemble.learn(&contexts, &now.equilibrium, round.own);
        self.past.rotate_right(1);
        self.past[0] = round;
    }

    fn contexts(&self, now: &Situation) -> Contexts {
        MODELS.map(|model| (model.context)(now, &self.past))
    }
}

type Contexts = [u64; MODELS.len()];

/// What each context model has seen, and how well it has predicted.
#[derive(Clone, Debug, Default)]
struct Ensemble {
    counts: [HashMap<u64, [f64; HANDS]>; MODELS.len()],
    /// The recent log-likelihood of each model, minus that of equilibrium play.
    log_likelihoods: [f64; MODELS.len()],
}

impl Ensemble {
    fn forecast(&self, contexts: &Contexts) -> Forecast {
        let best = max_of(self.log_likelihoods).max(0.0);
        let weights = self.log_likelihoods.map(|own| (own - best).exp());
        // Equilibrium play starts with as much weight as all the models together.
        let equilibrium_weight = MODELS.len() as f64 * (-best).exp();
        let total = equilibrium_weight + weights.iter().sum::<f64>();
        let mut forecast = Forecast::default();
        forecast.add(&Forecast::EQUILIBRIUM, equilibrium_weight / total);
        for (index, weight) in weights.into_iter().enumerate() {
            forecast.add(&self.model_forecast(index, contexts[index]), weight / total);
        }
        forecast
    }

    fn model_forecast(&self, index: usize, context: u64) -> Forecast {
        let counts = self.counts[index]
            .get(&context)
            .copied()
            .unwrap_or_default();
        let total = PRIOR_HANDS + counts.iter().sum::<f64>();
        Forecast {
            equilibrium_weight: PRIOR_HANDS / total,
            bias: counts.map(|count| count / total),
        }
    }

    fn learn(&mut self, contexts: &Contexts, equilibrium: &MixedStrategy, hand: usize) {
        let likelihood =
            |forecast: Forecast| (SMOOTHING + forecast.probabilities(equilibrium)[hand]).ln();
        for (index, (&context, model)) in contexts.iter().zip(&MODELS).enumerate() {
            let log_ratio =
                likelihood(self.model_forecast(index, context)) - likelihood(Forecast::EQUILIBRIUM);
            self.log_likelihoods[index] =
                LIKELIHOOD_DECAY * self.log_likelihoods[index] + log_ratio;
            let counts = self.counts[index].entry(context).or_default();
            *counts = counts.map(|count| model.decay * count);
            counts[hand] += 1.0;
        }
    }
}
