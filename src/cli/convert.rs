//! `moriarty convert`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::games::RulesArgs;
use super::problem::Problem;
use super::records::{for_each_game, unwritten};

const EXAMPLES: &str = "\
The game flags apply to records that do not say what they are.

Examples:
  moriarty convert playok.txt --to pgn > game.pgn
  echo 'd2 d6 f4 b4' | moriarty convert - --to fen
  moriarty convert list.txt --variant twelve --to moves";

/// Read game records in any common form, and write them in one
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    /// PGN, a game from playok.com or a list of moves; - for stdin
    file: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORM")]
    to: Form,
    #[command(flatten)]
    rules: RulesArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// PGN, with all tags, comments and variations
    Pgn,
    /// A line a game, as it follows 'position' in the protocol
    Moves,
    /// A line a game: its final position
    Fen,
}

impl Convert {
    pub fn run(self) -> Result<(), Problem> {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let read = for_each_game(&self.file, &self.rules.rules()?, |_, record| {
            Ok(match self.to {
                Form::Pgn => write!(out, "{record}"),
                Form::Moves => writeln!(out, "{}", record.position_line()),
                Form::Fen => writeln!(out, "{}", record.game.fen()),
            }?)
        });
        out.flush().map_err(unwritten)?;
        read
    }
}
