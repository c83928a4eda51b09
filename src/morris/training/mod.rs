//! Training a network by self-play. A tablebase labels every position that it covers, and temporal
//! difference learning labels the others.

mod learner;
mod self_play;

use std::io;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use self::learner::Learner;
use self::self_play::{Sample, SelfPlay};
use super::evaluation::{blocks_points, feature_rules};
use super::hardware::cpu::{Cpu, with_best_cpu};
use super::rules::{FastRules, Variant};
use super::tablebase::Tablebase;

const GAMES_IN_A_ROUND: u64 = 1000;
/// Exact labels are slow to get and never go stale, so this many old ones are replayed for each new one.
const REPLAYS: usize = 4;
/// How many of a round's exact labels its error is measured on.
const MAX_CHECKED: usize = 4000;

/// How training stands after a round of games.
#[derive(Clone, Copy, Debug)]
pub struct TrainingProgress {
    pub games: u64,
    /// The share of the round's labels that the tablebase gave.
    pub exact_share: f32,
    /// The root mean squared error on those, before the network learned from them.
    pub error: f32,
}

/// What a network is trained for, and from.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    variant: &'a Variant,
    feature_rules: FastRules,
    /// A tablebase, with the variant that it was solved for. One of another variant labels only the
    /// moving phase.
    pub teacher: Option<(&'a Tablebase, &'a Variant)>,
    /// The teacher labels only the positions that its files store, and ignores their bans.
    pub probes_quickly: bool,
    /// The precision of the rows' weights, from 1 to 8. With fewer bits the file is smaller.
    pub weight_bits: u32,
}

impl<'a> Training<'a> {
    /// Training by self-play alone, if the variant's board has the three rings that a network needs.
    pub fn new(variant: &'a Variant) -> Option<Self> {
        Some(Self {
            variant,
            feature_rules: feature_rules(variant.rules())?,
            teacher: None,
            probes_quickly: false,
            weight_bits: i8::BITS,
        })
    }

    /// Trains a network, and returns its file. The result does not depend on the number of threads.
    pub fn run(self, games: u64, report: &mut dyn FnMut(TrainingProgress)) -> io::Result<Vec<u8>> {
        with_best_cpu!(|cpu| train_on(cpu, self, games, report))
            .network(self.weight_bits)
            .to_bytes()
    }
}

fn train_on(
    cpu: impl Cpu,
    training: Training<'_>,
    games: u64,
    report: &mut dyn FnMut(TrainingProgress),
) -> Learner {
    let rules = training.feature_rules;
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut learner = Learner::new(blocks_points(training.variant.rules()), &mut rng);
    let mut exact = Vec::new();
    for first in (0..games).step_by(GAMES_IN_A_ROUND as usize) {
        let (network, last) = (
            learner.network(training.weight_bits),
            games.min(first + GAMES_IN_A_ROUND),
        );
        let play = SelfPlay {
            cpu,
            training,
            network: &network,
        };
        let seeds: Vec<u64> = (first..last).map(|_| rng.random()).collect();
        let mut samples: Vec<_> = seeds
            .into_par_iter()
            .flat_map_iter(|seed| play.game(&mut ChaCha8Rng::seed_from_u64(seed)))
            .collect();

        let known = exact.len();
        exact.extend(samples.iter().filter(|sample| sample.is_exact));
        let new: &[Sample] = &exact[known..];
        let checked = &new[..new.len().min(MAX_CHECKED)];
        let squares: f32 = checked
            .iter()
            .map(|sample| (network.predict(cpu, rules, sample.layout) - sample.target).powi(2))
            .sum();
        let error = (squares / checked.len().max(1) as f32).sqrt();
        report(TrainingProgress {
            games: last,
            exact_share: new.len() as f32 / samples.len() as f32,
            error,
        });

        samples.extend(
            exact
                .choose_iter(&mut rng)
                .into_iter()
                .flatten()
                .take(REPLAYS * new.len()),
        );
        samples.shuffle(&mut rng);
        learner.learn(cpu, rules, &samples, 1.0 - first as f32 / games as f32);
    }
    learner
}
