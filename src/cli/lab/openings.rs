//! `moriarty lab openings`

use std::collections::HashSet;
use std::io::Write;

use clap::{Args, value_parser};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::{check_tablebase, open_tablebase};
use crate::cli::error::CliError;
use crate::cli::tables::TablesArg;
use crate::morris::{Dtz, Position, Variant};
use crate::stdio::stdout;

/// It gives up after this many random tries for each opening that is asked for.
const TRIES: usize = 1000;

/// Print distinct random openings that the full tables call drawn
#[derive(Args)]
pub struct Openings {
    /// The rule set
    #[arg(long, value_name = "V", default_value_t)]
    variant: Variant,
    /// How many to print
    #[arg(long, value_name = "N", default_value_t = 200)]
    count: u16,
    /// How many plies each has
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=18))]
    plies: u8,
    /// Chooses them
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    tables: TablesArg,
}

impl Openings {
    pub fn run(self) -> Result<(), CliError> {
        let tablebase = open_tablebase(&self.tables, &self.variant)?;
        let (mut rng, mut seen) = (ChaCha8Rng::seed_from_u64(self.seed), HashSet::new());
        let count = usize::from(self.count);
        let random = |_| {
            (0..self.plies).try_fold(Position::start(self.variant.clone()), |position, _| {
                Some(position.after(*position.legal_moves().choose(&mut rng)?))
            })
        };
        let drawn = (0..count * TRIES)
            .filter_map(random)
            .filter(|position| tablebase.probe_dtz(position) == Ok(Dtz::Draw));
        let key = |position: &Position| match self.variant.board().rings() {
            Some(rings) => (rings.canonical_key(position.layout()), None),
            None => (0, Some(position.clone())),
        };
        let openings: Vec<_> = drawn
            .filter(|position| seen.insert(key(position)))
            .take(count)
            .collect();
        check_tablebase(&tablebase)?;
        if openings.len() < count {
            return Err(CliError::Failed(format!(
                "the tables show only {} such openings",
                openings.len()
            )));
        }
        Ok(openings
            .iter()
            .try_for_each(|opening| writeln!(stdout(), "{opening}"))?)
    }
}
