//! `moriarty lab critical`

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::{check_tablebase, open_tablebase};
use crate::any::{Game, Rules};
use crate::cli::error::CliError;
use crate::cli::records::for_each_game;
use crate::cli::tables::TablesArg;
use crate::morris::{Color, FastRules, Position, Tablebase, Wdl};
use crate::stdio::stdout;

/// Print positions from games of nine in which at least half of the moves throw the result away
#[derive(Args)]
pub struct Critical {
    /// The games; - for stdin
    file: PathBuf,
    /// How many to print from the placing phase, and from the moving phase
    #[arg(long, value_name = "N", default_value_t = 200)]
    count: usize,
    #[command(flatten)]
    tables: TablesArg,
}

impl Critical {
    pub fn run(self) -> Result<(), CliError> {
        let tablebase = open_tablebase(&self.tables, &FastRules::NINE.variant())?;
        let (mut seen, mut phases) = (HashSet::new(), [Vec::new(), Vec::new()]);
        for_each_game(&self.file, &Rules::default(), |_, record| {
            let Game::Morris(game) = record.game else {
                return Ok(());
            };
            for (position, _) in game.history() {
                if position.variant().fast_rules() == Some(FastRules::NINE)
                    && seen.insert(FastRules::NINE.board.canonical_key(position.layout()))
                {
                    let is_moving = position.hand(Color::Black) == 0;
                    phases[usize::from(is_moving)]
                        .extend(row(&tablebase, &position.clone().with_no_plies_used()));
                }
            }
            Ok(())
        })?;
        check_tablebase(&tablebase)?;
        if phases.iter().all(Vec::is_empty) {
            return Err(CliError::Failed(
                "the tables show no critical position in these games".into(),
            ));
        }
        writeln!(stdout(), "# position\tresult\tmoves that keep it")?;
        for mut rows in phases {
            rows.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
            rows.iter()
                .take(self.count)
                .try_for_each(|row| writeln!(stdout(), "{row}"))?;
        }
        Ok(())
    }
}

/// The line to print for a position, if it is critical.
fn row(tablebase: &Tablebase, position: &Position) -> Option<String> {
    // Cursed wins and blessed losses are draws, so the result is -1, 0 or 1.
    let result = |position: &Position| {
        let wdl = tablebase.probe_wdl(position).ok()?;
        Some(i32::from(wdl == Wdl::Win) - i32::from(wdl == Wdl::Loss))
    };
    let (best, moves) = (result(position)?, position.legal_moves());
    let mut keeping = Vec::new();
    for &played in &moves {
        if -result(&position.after(played))? == best {
            keeping.push(position.format_move(played));
        }
    }
    keeping.sort_unstable();
    let name = if best > 0 { "win" } else { "draw" };
    (2 * keeping.len() <= moves.len()).then(|| format!("{position}\t{name}\t{}", keeping.join(" ")))
}
