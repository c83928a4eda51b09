//! `moriarty convert`: rewrites game records in another format.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::error::{CliError, warn};
use super::games::RulesArgs;
use super::records::{VisitError, for_each_game};
use crate::stdio;

const EXAMPLES: &str = "\
The game flags apply to records that do not say what they are.

Examples:
  moriarty convert playok.txt --to pgn > game.pgn
  echo 'd2 d6 f4 b4' | moriarty convert - --to fen
  moriarty convert list.txt --variant twelve --to moves
  moriarty convert game.pgn --to sanmill";

/// Read game records in any common form, and write them in one
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    /// PGN, a list of moves, a position, or a game from another program; - for stdin
    file: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORM")]
    to: OutputFormat,
    #[command(flatten)]
    rules: RulesArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum OutputFormat {
    /// PGN, with all tags, comments and variations
    Pgn,
    /// A line a game, as it follows 'position' in the protocol
    Moves,
    /// A line a game: its final position
    Fen,
    /// PGN as the Sanmill app imports it
    Sanmill,
}

impl Convert {
    pub fn run(self) -> Result<(), CliError> {
        let mut out = BufWriter::with_capacity(1 << 16, stdio::Blocking(io::stdout().lock()));
        let mut last_warning = String::new();
        let read = for_each_game(&self.file, &self.rules.rules()?, |location, record| {
            Ok(match self.to {
                OutputFormat::Pgn => write!(out, "{record}"),
                OutputFormat::Moves => writeln!(out, "{}", record.position_line()),
                OutputFormat::Fen => writeln!(out, "{}", record.game.fen()),
                OutputFormat::Sanmill => {
                    let record = record.into_sanmill().map_err(VisitError::BadGame)?;
                    // The games of a file mostly share their rules, and so their warning.
                    if let Some(warning) = record.warning.filter(|warning| *warning != last_warning)
                    {
                        warn(format_args!(
                            "{}: {location}: {warning}",
                            self.file.display()
                        ));
                        last_warning = warning;
                    }
                    out.write_all(record.pgn.as_bytes())
                }
            }?)
        });
        out.flush().map_err(CliError::in_output)?;
        read
    }
}
