//! `moriarty play`: a person against the engine, in the terminal.
//!
//! A [`PlaySession`] runs the dialogue, and each game has a [`GameUi`] for its own part in it.

mod console;
mod input;
mod morra;
mod morris;
mod scoresheet;
mod session;

use std::path::PathBuf;

use clap::Args;

#[cfg(any(test, fuzzing))]
pub use self::input::Input;
use self::morra::MorraUi;
use self::morris::MorrisUi;
use self::scoresheet::Scoresheet;
use self::session::{GameUi, PlaySession};
use super::error::CliError;
use super::files::{check_are_apart, output_file};
use super::games::RulesArgs;
use super::tables::TablesArg;
use crate::any::{Game, Seat};
use crate::morra::{SolutionCache, Style};
use crate::morris::{Color, Skill, TablebaseCache};

const EXAMPLES: &str = "\
During a game, type 'help'. Colour is left out if NO_COLOR is set.

Examples:
  moriarty play
  moriarty play --variant six --side black --level 3 --pgn mine.pgn
  moriarty play --variant morabaraba
  moriarty play --variant morra --players 3 --style adaptive";

/// Play against the engine in the terminal
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    /// Your side: white or black, or a seat from 1
    #[arg(long, value_name = "S", default_value = "1", value_parser = parse_seat)]
    side: Seat,
    /// Morris: how well the engine plays, from 0 to 20, or beginner, casual, intermediate, advanced, expert or master
    #[arg(long, value_name = "N", default_value = "10", value_parser = input::parse_level)]
    level: Skill,
    /// Morra: equilibrium, or adaptive to have your habits used against you
    #[arg(long, value_name = "STYLE", default_value_t, value_parser = parse_style)]
    style: Style,
    /// Add each game to this file, finished or not
    #[arg(long, value_name = "FILE", value_parser = output_file())]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    tables: TablesArg,
    #[command(flatten)]
    rules: RulesArgs,
}

fn parse_seat(text: &str) -> Result<Seat, &'static str> {
    match text.to_lowercase().as_str() {
        "white" | "w" | "1" => Ok(0),
        "black" | "b" | "2" => Ok(1),
        "3" => Ok(2),
        "4" => Ok(3),
        _ => Err("expected white, black or a seat from 1 to 4"),
    }
}

fn parse_style(text: &str) -> Result<Style, &'static str> {
    Style::named(text).ok_or("expected equilibrium or adaptive")
}

impl Play {
    pub fn run(self) -> Result<(), CliError> {
        let game = Game::new(&self.rules.rules()?)?;
        if self.side >= game.seats() {
            let (seat, seats) = (self.side + 1, game.seats());
            return Err(CliError::Usage(format!(
                "--side {seat}: this game has {seats} seats"
            )));
        }
        check_are_apart(
            &[("--pgn", self.pgn.as_deref())],
            &[
                ("--board", self.rules.board.as_deref()),
                ("--variant-file", self.rules.variant_file.as_deref()),
            ],
        )?;
        let folder = self.tables.folder_to_read()?;
        let ui: Box<dyn GameUi> = match game {
            Game::Morris(game) => {
                let person = [Color::White, Color::Black][self.side];
                let tablebases = TablebaseCache::new(folder);
                Box::new(MorrisUi::new(game, person, self.level, tablebases))
            }
            Game::Morra(game) => {
                let solutions = SolutionCache::new(folder);
                Box::new(MorraUi::new(game, self.side, self.style, solutions))
            }
        };
        let scoresheet = Scoresheet::new(self.pgn)?;
        let played = PlaySession::new(ui, self.side, &scoresheet).and_then(PlaySession::run);
        scoresheet.save().and(played)
    }
}
