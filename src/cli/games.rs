//! The flags that say which game is played or read.

use std::cell::OnceCell;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::error::CliError;
use crate::any::{Rules, Variant};
use crate::morra::{Board, Direction, PLAYERS};
use crate::morris::{self, VariantFileError, Variants};

#[derive(Args)]
#[command(next_help_heading = "Game")]
pub struct RulesArgs {
    /// three, six, nine, twelve, lasker, morabaraba or another Morris variant, with any suffixes, or morra [default: nine]
    #[arg(long, value_name = "V")]
    pub variant: Option<String>,
    /// Morris: a file of your own variants, which --variant may then name
    #[arg(long, value_name = "FILE")]
    pub variant_file: Option<PathBuf>,
    /// What that file holds. It is read once, since it may be a pipe.
    #[arg(skip)]
    variants: OnceCell<Variants>,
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

/// The flags of a subcommand that takes only Morris.
#[derive(Args)]
#[command(next_help_heading = "Game")]
pub struct VariantArgs {
    /// three, six, nine, twelve, lasker, morabaraba or another Morris variant, with any suffixes [default: nine]
    #[arg(long, value_name = "V")]
    variant: Option<String>,
    /// A file of your own variants, which --variant and positions may then name
    #[arg(long, value_name = "FILE")]
    pub variant_file: Option<PathBuf>,
}

impl VariantArgs {
    /// The variant, and all those that may be named.
    pub fn morris(&self) -> Result<(morris::Variant, Variants), CliError> {
        let variants = read_variant_file(self.variant_file.as_deref()).map_err(CliError::Failed)?;
        match named_variant(self.variant.as_deref(), &variants)? {
            Variant::Morris(variant) => Ok((variant, variants)),
            Variant::Morra => Err(CliError::Usage(
                "--variant: this takes only Morris, since a position of Morra-board has no one \
                 best move; 'moriarty analyse' gives the values of such a position"
                    .into(),
            )),
        }
    }
}

/// The variant that `--variant` names, or else the usual one.
fn named_variant(name: Option<&str>, variants: &Variants) -> Result<Variant, CliError> {
    let named = name.map(|name| Variant::named(name, variants)).transpose();
    let named = named.map_err(|error| CliError::Usage(format!("--variant: {error}")))?;
    Ok(named.unwrap_or_default())
}

pub fn players(text: &str) -> Result<usize, &'static str> {
    text.parse()
        .ok()
        .filter(|players| PLAYERS.contains(players))
        .ok_or("2 to 4 can play")
}

pub fn draw_plies(text: &str) -> Result<u32, String> {
    at_most(Rules::MAX_DRAW_PLIES, text)
}

pub fn draw_repetitions(text: &str) -> Result<u32, String> {
    at_most(Rules::MAX_DRAW_REPETITIONS, text)
}

pub fn max_rounds(text: &str) -> Result<u32, String> {
    at_most(Rules::MAX_ROUND_LIMIT, text)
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

/// The built-in variants, and those of the file if there is one. The error names the file.
pub fn read_variant_file(path: Option<&Path>) -> Result<Variants, String> {
    let Some(path) = path else {
        return Ok(Variants::default());
    };
    let variants = File::open(path)
        .map_err(VariantFileError::from)
        .and_then(Variants::read);
    variants.map_err(|error| format!("{}: {error}", path.display()))
}

impl RulesArgs {
    /// The variants that `--variant` may name.
    pub fn variants(&self) -> Result<Variants, CliError> {
        if let Some(variants) = self.variants.get() {
            return Ok(variants.clone());
        }
        let variants = read_variant_file(self.variant_file.as_deref()).map_err(CliError::Failed)?;
        if self.variant_file.is_some() {
            self.variants.get_or_init(|| variants.clone());
        }
        Ok(variants)
    }

    /// The variant that `--variant` names, or else the usual one.
    pub fn variant(&self, variants: &Variants) -> Result<Variant, CliError> {
        named_variant(self.variant.as_deref(), variants)
    }

    pub fn rules(&self) -> Result<Rules, CliError> {
        let variants = self.variants()?;
        let mut rules = Rules {
            variant: self.variant(&variants)?,
            variants,
            ..Rules::default()
        };
        let is_for_morra =
            self.board.is_some() || self.direction.is_some() || self.players > Some(2);
        if is_for_morra && rules.variant != Variant::Morra {
            return Err(CliError::Usage(
                "--board, --players and --direction need --variant morra".into(),
            ));
        }
        if let Some(path) = &self.board {
            rules.board = read_board_file(path).map_err(CliError::Failed)?;
        }
        rules.players = self.players.unwrap_or(rules.players);
        rules.direction = self.direction.unwrap_or(rules.direction);
        rules.draws.plies = self.draw_plies.unwrap_or(rules.draws.plies);
        rules.draws.repetitions = self.draw_repetitions.unwrap_or(rules.draws.repetitions);
        rules.max_rounds = self.max_rounds.unwrap_or(rules.max_rounds);
        Ok(rules)
    }
}
