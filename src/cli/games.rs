//! The flags that say which game is played or read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, value_parser};

use super::problem::Problem;
use crate::any::{Rules, Variant};
use crate::morra::{Board, BoardError, Direction, PLAYERS};
use crate::storage;

#[derive(Args)]
#[command(next_help_heading = "Game")]
pub struct RulesArgs {
    /// three, six, nine, twelve or lasker, with any suffixes, or morra
    #[arg(long, value_name = "V", default_value_t)]
    variant: Variant,
    /// Morra: a board file, in place of the built-in board
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    /// Morra: how many play, 2 to 4 [default: 2]
    #[arg(long, value_name = "N", value_parser = players)]
    players: Option<usize>,
    /// Morra: cw or ccw [default: cw]
    #[arg(long, value_name = "D")]
    direction: Option<Direction>,
    /// Morris: draw after this many plies with no placement or capture; 0 for never [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=10_000))]
    draw_plies: Option<u32>,
    /// Morris: draw when a position occurs this many times; 0 for never [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=100))]
    draw_repetitions: Option<u32>,
    /// Morra: draw after this many rounds; 0 for never [default: 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=1_000_000))]
    max_rounds: Option<u32>,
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

impl RulesArgs {
    pub fn rules(&self) -> Result<Rules, Problem> {
        let mut rules = Rules {
            variant: self.variant.clone(),
            ..Rules::default()
        };
        let is_for_morra =
            self.board.is_some() || self.direction.is_some() || self.players > Some(2);
        if is_for_morra && self.variant != Variant::Morra {
            return Err(Problem::Usage(
                "--board, --players and --direction need --variant morra".into(),
            ));
        }
        if let Some(path) = &self.board {
            rules.board =
                Arc::new(Board::load(path).map_err(|error| Problem::in_file(path, error))?);
        }
        rules.players = self.players.unwrap_or(rules.players);
        rules.direction = self.direction.unwrap_or(rules.direction);
        rules.draws.plies = self.draw_plies.unwrap_or(rules.draws.plies);
        rules.draws.repetitions = self.draw_repetitions.unwrap_or(rules.draws.repetitions);
        rules.max_rounds = self.max_rounds.unwrap_or(rules.max_rounds);
        Ok(rules)
    }
}
