//! The flags that say which game is played or read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::problem::Problem;
use crate::any::{self, Rules, Variant};
use crate::morra::{Board, BoardError, Direction, PLAYERS};
use crate::storage;

#[derive(Args)]
#[command(next_help_heading = "Game")]
pub struct RulesArgs {
    /// three, six, nine, twelve or lasker, with any suffixes, or morra [default: nine]
    #[arg(long, value_name = "V")]
    pub variant: Option<String>,
    /// Morra: a board file, in place of the built-in board
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    /// Morra: how many play, 2 to 4 [default: 2]
    #[arg(long, value_name = "N", value_parser = players)]
    pub players: Option<usize>,
    /// Morra: cw or ccw [default: cw]
    #[arg(long, value_name = "D")]
    pub direction: Option<Direction>,
    /// Morris: draw after this many plies with no placement or capture; 0 for never [default: 100]
    #[arg(long, value_name = "N", value_parser = draw_plies)]
    pub draw_plies: Option<u32>,
    /// Morris: draw when a position occurs this many times; 0 for never [default: 3]
    #[arg(long, value_name = "N", value_parser = draw_repetitions)]
    pub draw_repetitions: Option<u32>,
    /// Morra: draw after this many rounds; 0 for never [default: 1000]
    #[arg(long, value_name = "N", value_parser = max_rounds)]
    pub max_rounds: Option<u32>,
}

/// Reads a board file, or stdin for `-`.
pub fn load_board(path: &Path) -> Result<Arc<Board>, Problem> {
    let source = storage::open(path).map_err(BoardError::from);
    let board = source.and_then(Board::read);
    board
        .map(Arc::new)
        .map_err(|error| Problem::in_file(path, error))
}

pub fn players(text: &str) -> Result<usize, &'static str> {
    text.parse()
        .ok()
        .filter(|players| PLAYERS.contains(players))
        .ok_or("2 to 4 can play")
}

pub fn draw_plies(text: &str) -> Result<u32, String> {
    at_most(10_000, text)
}

pub fn draw_repetitions(text: &str) -> Result<u32, String> {
    at_most(100, text)
}

pub fn max_rounds(text: &str) -> Result<u32, String> {
    at_most(1_000_000, text)
}

fn at_most(most: u32, text: &str) -> Result<u32, String> {
    let number = text.parse().ok().filter(|&number| number <= most);
    number.ok_or_else(|| format!("expected a whole number from 0 to {most}"))
}

/// Reads a board from a file alone, since stdin may have another use. The error names the file.
pub fn read_board_file(path: &Path) -> Result<Arc<Board>, String> {
    let board = Board::load(path).map(Arc::new);
    board.map_err(|error| format!("{}: {error}", path.display()))
}

impl RulesArgs {
    /// The variant that `--variant` names, or else the usual one.
    pub fn variant(&self) -> Result<Variant, Problem> {
        let named = self.variant.as_deref().map(|name| self.variant_named(name));
        let named = named.transpose();
        let named = named.map_err(|error| Problem::Usage(format!("--variant: {error}")))?;
        Ok(named.unwrap_or_default())
    }

    pub fn variant_named(&self, name: &str) -> Result<Variant, any::Error> {
        name.parse()
    }

    pub fn rules(&self) -> Result<Rules, Problem> {
        let mut rules = Rules {
            variant: self.variant()?,
            ..Rules::default()
        };
        let is_for_morra =
            self.board.is_some() || self.direction.is_some() || self.players > Some(2);
        if is_for_morra && rules.variant != Variant::Morra {
            return Err(Problem::Usage(
                "--board, --players and --direction need --variant morra".into(),
            ));
        }
        if let Some(path) = &self.board {
            rules.board = read_board_file(path).map_err(Problem::Failed)?;
        }
        rules.players = self.players.unwrap_or(rules.players);
        rules.direction = self.direction.unwrap_or(rules.direction);
        rules.draws.plies = self.draw_plies.unwrap_or(rules.draws.plies);
        rules.draws.repetitions = self.draw_repetitions.unwrap_or(rules.draws.repetitions);
        rules.max_rounds = self.max_rounds.unwrap_or(rules.max_rounds);
        Ok(rules)
    }
}
