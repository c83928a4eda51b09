//! `moriarty lab critical`

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::cli::problem::Problem;
use crate::cli::records::for_each_game;
use crate::cli::tables::TablesArg;
use crate::game::{Game, Rules};
use crate::morris::tables::Tables;
use crate::morris::{Color, Position, Value, Variant};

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
    pub fn run(self) -> Result<(), Problem> {
        let tables = Tables::open(&self.tables.folder()?, Variant::NINE);
        let (mut seen, mut phases) = (HashSet::new(), [Vec::new(), Vec::new()]);
        for_each_game(&self.file, &Rules::default(), |_, record| {
            let Game::Morris(game) = record.game else {
                return Ok(());
            };
            let positions = game
                .history()
                .iter()
                .map(|(position, _)| position.with_no_plies_used());
            for position in positions.filter(|position| {
                position.variant() == Variant::NINE && seen.insert(position.class())
            }) {
                phases[usize::from(position.hand(Color::Black) == 0)]
                    .extend(row(&tables, &position));
            }
            Ok(())
        })?;
        if phases.iter().all(Vec::is_empty) {
            return Err(Problem::Failed(
                "the tables show no critical position in these games".into(),
            ));
        }
        writeln!(io::stdout(), "# position\tresult\tmoves that keep it")?;
        for mut rows in phases {
            rows.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
            rows.iter()
                .take(self.count)
                .try_for_each(|row| writeln!(io::stdout(), "{row}"))?;
        }
        Ok(())
    }
}

fn row(tables: &Tables, position: &Position) -> Option<String> {
    // Cursed wins and blessed losses are draws, so the result is -1, 0 or 1.
    let result = |value: Value| value.outlook() / 2;
    let (best, moves) = (result(tables.value_of(position)?), position.legal_moves());
    let mut keeping = Vec::new();
    for &played in &moves {
        if -result(tables.value_of(&position.after(played))?) == best {
            keeping.push(played.text(position.variant().board()));
        }
    }
    keeping.sort_unstable();
    let name = if best > 0 { "win" } else { "draw" };
    (2 * keeping.len() <= moves.len()).then(|| format!("{position}\t{name}\t{}", keeping.join(" ")))
}
