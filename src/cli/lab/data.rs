//! `moriarty lab train` and `moriarty lab book`

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::{check_tablebase, open_tablebase, save};
use crate::cli::error::{CliError, remark};
use crate::cli::tables::TablesArg;
use crate::morris::training::Training;
use crate::morris::{Tablebase, Variant, make_book};

/// Every exact label is kept in memory, which takes up to a kilobyte for each game.
const MAX_GAMES: u64 = 10_000_000;
/// Each move of a winning line leaves about a kilobyte of positions waiting in memory.
const MAX_LINE_MOVES: i64 = 1_000_000;

/// Train an evaluation network by self-play, with exact labels from the tables
#[derive(Args)]
pub struct Train {
    /// Any rule set on a board of three squares
    variant: Variant,
    /// Where to write the weights
    file: PathBuf,
    /// How many games to learn from
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    /// Label only the moving phase, by the tables of this other rule set
    #[arg(long, value_name = "VARIANT")]
    endgames_of: Option<Variant>,
    /// Learn by self-play alone
    #[arg(long, conflicts_with = "endgames_of")]
    no_tables: bool,
    /// Label only the positions that the files store, which is far quicker with large tables
    #[arg(long, conflicts_with = "no_tables")]
    quick_probes: bool,
    /// The precision of most weights. Each bit fewer takes about a sixth off the file
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(4..=8))]
    weight_bits: u32,
    #[command(flatten)]
    tables: TablesArg,
}

impl Train {
    pub fn run(self) -> Result<(), CliError> {
        let variant = &self.variant;
        let mut training = Training::new(variant).ok_or_else(|| {
            CliError::Usage(format!(
                "a network needs a board of three squares, and {variant} has another"
            ))
        })?;
        let solved = self.endgames_of.as_ref().unwrap_or(variant);
        if solved.board().rings() != variant.board().rings() {
            return Err(CliError::Usage(format!(
                "{solved} and {variant} have different boards"
            )));
        }
        let tablebase = (!self.no_tables).then(|| open_tablebase(&self.tables, solved));
        let tablebase = tablebase.transpose()?.map(Tablebase::with_large_cache);
        training.teacher = tablebase.as_ref().map(|tablebase| (tablebase, solved));
        training.probes_quickly = self.quick_probes;
        training.weight_bits = self.weight_bits;
        let weights = training.run(self.games, &mut |progress| {
            if progress.exact_share == 0.0 {
                return remark(format_args!("{} games", progress.games));
            }
            remark(format_args!(
                "{} games; {:.0}% of labels exact, with an error of {:.3}",
                progress.games,
                100.0 * progress.exact_share,
                progress.error
            ));
        })?;
        tablebase.iter().try_for_each(check_tablebase)?;
        save(&self.file, &weights)
    }
}

/// Make an opening book from a rule set's full tables
#[derive(Args)]
pub struct Book {
    /// Where to write the book
    file: PathBuf,
    /// The rule set
    #[arg(long, value_name = "V", default_value_t)]
    variant: Variant,
    /// Keep the tables of this many plies
    #[arg(long, value_name = "N", default_value_t = 7)]
    plies: u8,
    /// From the openings that are won, add winning lines of this many moves in all
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=MAX_LINE_MOVES))]
    line_moves: u32,
    #[command(flatten)]
    tables: TablesArg,
}

impl Book {
    pub fn run(self) -> Result<(), CliError> {
        let tablebase = open_tablebase(&self.tables, &self.variant)?;
        let book = make_book(
            &self.variant,
            &tablebase,
            self.plies,
            self.line_moves as usize,
        );
        check_tablebase(&tablebase)?;
        save(&self.file, &book.map_err(CliError::failed)?)
    }
}
