//! Training the evaluation. The network plays itself; the tables label every position that they
//! cover, and the rest of the game labels the others.

mod learner;
mod sample;
mod self_play;

use std::io;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use self::learner::Learner;
use self::sample::Sample;
use self::self_play::SelfPlay;
use super::hardware::cpu::{Cpu, with_best_cpu};
use super::rules::FastRules;
use super::tables::Tables;

const GAMES_IN_A_ROUND: u64 = 1000;
/// Exact labels are dear and never go stale, so this many old ones are revisited for each new one.
const REVISITS: usize = 4;
/// How many of a round's exact labels its error is measured on.
const MOST_CHECKED: usize = 4000;

/// How training stands after a round of games.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub games: u64,
    /// The share of the round's labels that the tables gave.
    pub exact_share: f32,
    /// The root mean squared error on those, before the network learned from them.
    pub error: f32,
}

/// Trains a network for a variant on three rings, and returns its file. `tables` must have the
/// variant's rules for the moving phase. The result does not depend on the number of threads.
pub fn train(
    variant: FastRules,
    tables: &Tables,
    games: u64,
    report: &mut dyn FnMut(Round),
) -> io::Result<Vec<u8>> {
    with_best_cpu!(|cpu| train_on(cpu, variant, tables, games, report))
        .network()
        .to_bytes()
}

fn train_on(
    cpu: impl Cpu,
    variant: FastRules,
    tables: &Tables,
    games: u64,
    report: &mut dyn FnMut(Round),
) -> Learner {
    let mut dice = ChaCha8Rng::seed_from_u64(0);
    let (mut learner, mut exact) = (Learner::new(&mut dice), Vec::new());
    for first in (0..games).step_by(GAMES_IN_A_ROUND as usize) {
        let (network, last) = (learner.network(), games.min(first + GAMES_IN_A_ROUND));
        let play = SelfPlay {
            cpu,
            variant,
            network: &network,
            tables,
        };
        let seeds: Vec<u64> = (first..last).map(|_| dice.random()).collect();
        let mut samples: Vec<_> = seeds
            .into_par_iter()
            .flat_map_iter(|seed| play.game(&mut ChaCha8Rng::seed_from_u64(seed)))
            .collect();

        let known = exact.len();
        exact.extend(samples.iter().filter(|sample| sample.is_exact));
        let new: &[Sample] = &exact[known..];
        let checked = &new[..new.len().min(MOST_CHECKED)];
        let squares: f32 = checked
            .iter()
            .map(|sample| (network.predict(cpu, variant, sample.layout) - sample.target).powi(2))
            .sum();
        let error = (squares / checked.len().max(1) as f32).sqrt();
        report(Round {
            games: last,
            exact_share: new.len() as f32 / samples.len() as f32,
            error,
        });

        samples.extend(
            exact
                .choose_iter(&mut dice)
                .into_iter()
                .flatten()
                .take(REVISITS * new.len()),
        );
        samples.shuffle(&mut dice);
        learner.learn(cpu, variant, &samples, 1.0 - first as f32 / games as f32);
    }
    learner
}
