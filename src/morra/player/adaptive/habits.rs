//! Foretelling one opponent's hands.
//!
//! Each predictor counts the hands shown in some context, such as after the same last hand. They
//! vote, weighted by their recent record, beside one that expects best play.

use std::collections::HashMap;

use super::situation::{Past, Situation};
use crate::morra::rules::HANDS;
use crate::morra::solver::{Forecast, Mix, Outlook, greatest};

/// How many past rounds a context can look at.
const HISTORY: usize = 8;
/// How many hands of best play a context is taken to have seen before its first.
const PRIOR_HANDS: f64 = 0.3;
/// The weight that a predictor's record keeps of its older rounds.
const RECORD_MEMORY: f64 = 0.98;
/// A hand that was thought impossible counts as this likely, so that one slip is not fatal.
const SURPRISE: f64 = 0.01;

/// A way of telling contexts apart, and the weight that a context keeps of its older hands.
struct Predictor {
    context: fn(&Situation, &[Past; HISTORY]) -> u64,
    memory: f64,
}

const fn by(context: fn(&Situation, &[Past; HISTORY]) -> u64) -> Predictor {
    Predictor {
        context,
        memory: 0.995,
    }
}

const PREDICTORS: [Predictor; 22] = [
    // Frequencies: of all time, of late, and in this role.
    by(|_, _| 0),
    Predictor {
        context: |_, _| 0,
        memory: 0.85,
    },
    by(|now, _| key([now.role])),
    // Recent hands: cycles, copying and the like. Two rounds back, two players had the same roles.
    by(|_, past| key([past[0].own])),
    by(|_, past| key([past[0].faced])),
    by(|now, past| key([now.role, past[0].own, past[0].faced])),
    by(|now, past| key([now.role, past[1].own])),
    by(|now, past| key([now.role, past[1].faced])),
    by(|now, past| key([now.role, past[1].own, past[1].faced])),
    by(|_, past| key(past[..2].iter().flat_map(|round| [round.own, round.faced]))),
    by(|_, past| key(past[..3].iter().map(|round| round.own))),
    by(|_, past| key(past.map(|round| round.own))),
    // Staying after a win, as a person or a solver would judge one.
    by(|now, past| key([now.role, past[0].own, past[0].progress])),
    by(|_, past| key([past[0].own, past[0].gained])),
    by(|now, past| key([now.role, past[1].own, past[1].progress, past[1].gained])),
    // The situation.
    by(|now, _| key([now.round])),
    by(|now, _| key([now.role, now.piece])),
    by(|now, _| key([now.role, now.piece, now.next_piece])),
    by(|now, _| key([now.favourite])),
    // Second-guessing us. The counts find out how many steps further the guess goes.
    by(|now, _| key([now.reply_to_favourite])),
    by(|now, past| key([now.replies[past[0].faced]])),
    by(|now, past| key([now.replies[most_faced(past)]])),
];

fn key(parts: impl IntoIterator<Item = usize>) -> u64 {
    parts
        .into_iter()
        .fold(0, |key, part| key.wrapping_mul(4099) ^ part as u64)
}

fn most_faced(past: &[Past]) -> usize {
    let times = |&hand: &usize| past.iter().filter(|round| round.faced == hand).count();
    (0..HANDS).max_by_key(times).unwrap_or_default()
}

/// All that has been learned of one opponent.
#[derive(Debug, Default)]
pub struct Habits {
    /// Newest first.
    past: [Past; HISTORY],
    /// Many habits start afresh with each game, so its first rounds are learned apart.
    opening: Panel,
    later: Panel,
    /// By the opponent's role.
    pub outlooks: [Outlook; 2],
}

impl Habits {
    pub fn forecast(&self, now: &Situation) -> Forecast {
        let panel = if now.is_opening() {
            &self.opening
        } else {
            &self.later
        };
        panel.vote(&self.contexts(now))
    }

    pub fn learn(&mut self, now: &Situation, round: Past) {
        let forecast = self.forecast(now);
        self.outlooks[now.role].record(&forecast);
        let contexts = self.contexts(now);
        let panel = if now.is_opening() {
            &mut self.opening
        } else {
            &mut self.later
        };
        panel.learn(&contexts, &now.equilibrium, round.own);
        self.past.rotate_right(1);
        self.past[0] = round;
    }

    fn contexts(&self, now: &Situation) -> Contexts {
        PREDICTORS.map(|predictor| (predictor.context)(now, &self.past))
    }
}

type Contexts = [u64; PREDICTORS.len()];

/// What each predictor has seen, and how well it has done.
#[derive(Debug, Default)]
struct Panel {
    counts: [HashMap<u64, [f64; HANDS]>; PREDICTORS.len()],
    /// The recent log-likelihood of each predictor, less that of best play.
    records: [f64; PREDICTORS.len()],
}

impl Panel {
    fn vote(&self, contexts: &Contexts) -> Forecast {
        let best = greatest(self.records).max(0.0);
        let weights = self.records.map(|record| (record - best).exp());
        // Best play starts with as much weight as all the predictors together.
        let best_play = PREDICTORS.len() as f64 * (-best).exp();
        let total = best_play + weights.iter().sum::<f64>();
        let mut forecast = Forecast::default();
        forecast.add(&Forecast::BEST_PLAY, best_play / total);
        for (index, weight) in weights.into_iter().enumerate() {
            forecast.add(&self.opinion(index, contexts[index]), weight / total);
        }
        forecast
    }

    fn opinion(&self, index: usize, context: u64) -> Forecast {
        let counts = self.counts[index]
            .get(&context)
            .copied()
            .unwrap_or_default();
        let total = PRIOR_HANDS + counts.iter().sum::<f64>();
        Forecast {
            best_play: PRIOR_HANDS / total,
            habit: counts.map(|count| count / total),
        }
    }

    fn learn(&mut self, contexts: &Contexts, equilibrium: &Mix, hand: usize) {
        let likelihood = |forecast: Forecast| (SURPRISE + forecast.odds(equilibrium)[hand]).ln();
        for (index, (&context, predictor)) in contexts.iter().zip(&PREDICTORS).enumerate() {
            let lead = likelihood(self.opinion(index, context)) - likelihood(Forecast::BEST_PLAY);
            self.records[index] = RECORD_MEMORY * self.records[index] + lead;
            let counts = self.counts[index].entry(context).or_default();
            *counts = counts.map(|count| predictor.memory * count);
            counts[hand] += 1.0;
        }
    }
}
