//! `moriarty board`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::Args;

use super::error::{CliError, remark};
use super::games::players;
use super::tables::TablesArg;
use crate::morra::{Board, BoardError, Direction, Game, SolutionCache, SolveStatus};
use crate::storage;

const EXAMPLES: &str = "\
The built-in board is Moriarty's own design, not Piet Hein's. If you own his board, type it into a
file like this one, and play on it with 'setoption name BoardFile value mine.toml':

  name = \"mine\"
  rings = [8, 6]   # the places in each ring, outermost first: a1 to a8 clockwise, then b1 to b6
  [spots]
  a2 = \"b1\"        # a piece that lands on a2 goes to b1
  b3 = \"centre\"

Examples:
  moriarty board mine.toml
  moriarty board --players 3 --direction ccw
  moriarty board --svg > board.svg";

/// Check, solve and describe a Morra board
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Describe {
    /// A board file; - for stdin [default: the built-in board]
    file: Option<PathBuf>,
    /// How many play, 2 to 4
    #[arg(long, value_name = "N", value_parser = players, default_value_t = 2)]
    players: usize,
    /// cw or ccw [default: both for two players, otherwise cw]
    #[arg(long, value_name = "D")]
    direction: Option<Direction>,
    /// Only draw the board, as SVG to print and play on
    #[arg(long, conflicts_with_all = ["players", "direction"])]
    svg: bool,
    /// Design a board from a seed, and print its file. For developers: any release may change it
    #[cfg(feature = "lab")]
    #[arg(long, value_name = "SEED", exclusive = true, hide = true)]
    design: Option<u64>,
    #[command(flatten)]
    tables: TablesArg,
}

impl Describe {
    pub fn run(self) -> Result<(), CliError> {
        let mut output = io::stdout();
        #[cfg(feature = "lab")]
        if let Some(seed) = self.design {
            return Ok(output.write_all(Board::design(seed).to_toml().as_bytes())?);
        }
        let board = self
            .file
            .as_deref()
            .map_or_else(|| Ok(Board::built_in()), load_board)?;
        if self.svg {
            return Ok(output.write_all(board.to_svg().as_bytes())?);
        }
        self.describe(&board, &mut output)
    }

    fn describe(&self, board: &Arc<Board>, output: &mut impl Write) -> Result<(), CliError> {
        writeln!(output, "{}", board.drawing(&[]).join("\n"))?;
        let cache = SolutionCache::new(self.tables.folder().ok());
        let on_status = |status| {
            if status == SolveStatus::WaitingForLock {
                remark("waiting for another process that is solving this board");
            }
        };
        let mut verdict = Ok(());
        for direction in self.directions() {
            let game = Game::new(Arc::clone(board), self.players, direction)?;
            let solution = cache.get_with(&game, &AtomicBool::new(false), on_status)?;
            write!(output, "\n{}", solution.report())?;
            if !solution.is_certified() {
                verdict = Err(CliError::Failed(
                    "the strategies could not be certified".into(),
                ));
            }
        }
        verdict
    }

    fn directions(&self) -> Vec<Direction> {
        match self.direction {
            None if self.players == 2 => Direction::BOTH.into(),
            chosen => vec![chosen.unwrap_or_default()],
        }
    }
}

/// Reads a board file, or stdin for `-`.
fn load_board(path: &Path) -> Result<Arc<Board>, CliError> {
    let source = storage::open(path).map_err(BoardError::from);
    let board = source.and_then(Board::read);
    board
        .map(Arc::new)
        .map_err(|error| CliError::in_file(path, error))
}
