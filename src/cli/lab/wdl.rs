//! `moriarty lab wdl`

use std::io::{self, ErrorKind, Write};
use std::num::NonZero;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::thread;

use clap::{Args, value_parser};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::save;
use crate::cli::error::CliError;
use crate::morris::{
    Color, Game, Limits, STACK_BYTES, Score, Searcher, Signals, TablebaseCache, Variant, Wdl,
    WinRateFeatures, WinRateModel, WinRateModels,
};
use crate::stdio::stdout;

/// The nodes for each move of a game, with how often a game has them. Each doubling gets more of the
/// time, but fewer of the games.
const NODES: [(u64, u32); 7] = [
    (500, 32),
    (1000, 23),
    (2000, 16),
    (4000, 11),
    (8000, 8),
    (16_000, 6),
    (32_000, 4),
];
const MOST_RANDOM_PLIES: u32 = 6;

/// A search whose score is only an estimate, with the game's result for the side to move.
type Sample = (WinRateFeatures, Wdl);

/// Fit the model behind wdl to the engine's games against itself, or check it on other games
#[derive(Args)]
pub struct FitWdl {
    /// The rule set
    variant: Variant,
    /// The file of models. A fit replaces this variant's model, and keeps the others
    file: PathBuf,
    /// How many games to play
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=100_000))]
    games: u64,
    /// The nodes for each move [default: from 500 to 32000, by game]
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Change nothing, and compare the model with games that no fit plays
    #[arg(long)]
    check: bool,
}

impl FitWdl {
    pub fn run(self) -> Result<(), CliError> {
        let in_file = |cause: String| CliError::in_file(&self.file, cause);
        let mut models: WinRateModels = match std::fs::read_to_string(&self.file) {
            Ok(text) => toml::from_str(&text).map_err(|error| in_file(error.message().into()))?,
            Err(error) if error.kind() == ErrorKind::NotFound => WinRateModels::new(),
            Err(error) => return Err(in_file(error.to_string())),
        };
        let name = self.variant.name();
        if self.check {
            let model = models.get(name);
            let model = model.ok_or_else(|| in_file(format!("it has no model of {name}")))?;
            return Ok(write_calibration(model, &self.samples()?)?);
        }
        let samples = self.samples()?;
        if samples.is_empty() {
            let cause = format!("every score in these games of {name} is proven");
            return Err(CliError::Failed(cause));
        }
        models.insert(name.into(), WinRateModel::fit(&samples));
        let text = toml::to_string(&models).map_err(|error| in_file(error.to_string()))?;
        save(
            &self.file,
            format!("# Made by `moriarty lab wdl`.\n\n{text}").as_bytes(),
        )
    }

    /// Plays on every core. These are not rayon's threads, since they wait for endgames that rayon's
    /// threads solve.
    fn samples(&self) -> io::Result<Vec<Sample>> {
        let tablebases = TablebaseCache::new(None);
        // Odd seeds are kept for checking.
        let seeds: Vec<_> = (0..self.games)
            .map(|game| 2 * game + u64::from(self.check))
            .collect();
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        thread::scope(|scope| {
            let mut workers = Vec::new();
            for share in seeds.chunks(seeds.len().div_ceil(cores)) {
                let games = share.iter().map(|&seed| self.play(&tablebases, seed));
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                workers
                    .push(builder.spawn_scoped(scope, || games.collect::<io::Result<Vec<_>>>())?);
            }
            let mut samples = Vec::new();
            for worker in workers {
                let games = worker.join().unwrap_or_else(|panic| resume_unwind(panic))?;
                samples.extend(games.into_iter().flatten());
            }
            Ok(samples)
        })
    }

    fn play(&self, tablebases: &TablebaseCache, seed: u64) -> io::Result<Vec<Sample>> {
        let (mut rng, mut game) = (
            ChaCha8Rng::seed_from_u64(seed),
            Game::new(self.variant.clone()),
        );
        for _ in 0..rng.random_range(0..=MOST_RANDOM_PLIES) {
            if let Some(&played) = game.legal_moves().choose(&mut rng) {
                game.play_unchecked(played);
            }
        }
        let drawn = NODES.choose_weighted(&mut rng, |&(_, weight)| weight);
        let limits = Limits::nodes(self.nodes.unwrap_or(drawn.map_err(io::Error::other)?.0));
        let (mut searcher, signals) = (Searcher::with_hash(1)?, Signals::default());
        searcher.set_seed(rng.random());
        let mut searches = Vec::new();
        let winner = loop {
            let Some(result) = tablebases.search(&mut searcher, &game, &limits, &signals, |_| {})
            else {
                break game.outcome().and_then(|outcome| outcome.winner);
            };
            let (position, info) = (game.position(), result.info);
            let mover = position.turn();
            // From a mate or a solved endgame on, the engine plays perfectly. From the book it does not.
            let is_endgame = Color::BOTH.map(|color| position.hand(color)) == [0; 2];
            let is_solved = info.value.is_some() && is_endgame;
            match info.score {
                score
                    if score.is_decisive()
                        && (is_solved || matches!(score, Score::Mate { .. })) =>
                {
                    break Some(if score.centipawns() > 0 {
                        mover
                    } else {
                        !mover
                    });
                }
                _ if is_solved => break None,
                Score::Centipawns(score) if info.value.is_none() && !info.score.is_decisive() => {
                    searches.push((WinRateFeatures::new(position, score, info.nodes), mover));
                }
                _ => {}
            }
            game.play_unchecked(result.best_move);
        };
        let result_for = |mover| match winner {
            Some(winner) if winner == mover => Wdl::Win,
            Some(_) => Wdl::Loss,
            None => Wdl::Draw,
        };
        let label = |(features, mover)| (features, result_for(mover));
        Ok(searches.into_iter().map(label).collect())
    }
}

/// For each tenth of the predicted chance of each result, and of the expected score, prints how many
/// searches it has, their mean prediction, and what happened.
fn write_calibration(model: &WinRateModel, samples: &[Sample]) -> io::Result<()> {
    let mut out = stdout();
    writeln!(out, "measure  tenth  searches  predicted  happened")?;
    let measures = [
        ("win", [1.0, 0.0, 0.0]),
        ("draw", [0.0, 1.0, 0.0]),
        ("loss", [0.0, 0.0, 1.0]),
        ("score", [1.0, 0.5, 0.0]),
    ];
    for (name, worth) in measures {
        let mut tenths = [(0_u32, 0.0, 0.0); 10];
        for (features, result) in samples {
            let chances = model.predict(features).into_iter().zip(worth);
            let expected: f64 = chances.map(|(chance, worth)| chance * worth).sum();
            let (count, predicted, happened) = &mut tenths[((10.0 * expected) as usize).min(9)];
            *count += 1;
            *predicted += expected;
            *happened += match result {
                Wdl::Win => worth[0],
                Wdl::Loss => worth[2],
                _ => worth[1],
            };
        }
        let mut widest: f64 = 0.0;
        for (tenth, (count, predicted, happened)) in
            (1..).zip(tenths).filter(|(_, sums)| sums.0 > 0)
        {
            let [predicted, happened] =
                [predicted, happened].map(|sum| 100.0 * sum / f64::from(count));
            writeln!(
                out,
                "{name:<7}  {tenth:>5}  {count:>8}  {predicted:>8.1}%  {happened:>7.1}%"
            )?;
            widest = widest.max((predicted - happened).abs());
        }
        writeln!(out, "The widest gap for {name} is {widest:.1} points.")?;
    }
    Ok(())
}
