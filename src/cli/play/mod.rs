//! `moriarty play`

mod console;
mod dialogue;
mod morra;
mod morris;
mod paint;
mod request;
mod rules;
mod scoresheet;
mod sitting;

use std::path::PathBuf;

use clap::Args;

#[cfg(any(test, fuzzing))]
pub use self::request::Request;
use self::scoresheet::Scoresheet;
use self::sitting::Sitting;
use super::files::output_file;
use super::games::RulesArgs;
use super::problem::Problem;
use super::tables::TablesArg;
use crate::any::{Game, Seat};
use crate::engine::Setting;
use crate::morra::Style;
use crate::morris::Skill;

const EXAMPLES: &str = "\
During a game, type 'help'. Colour is left out if NO_COLOR is set.

Examples:
  moriarty play
  moriarty play --variant six --side black --level 3 --pgn mine.pgn
  moriarty play --variant morra --players 3 --style adaptive";

/// Play against the engine in the terminal
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    /// Your side: white or black, or a seat from 1
    #[arg(long, value_name = "S", default_value = "1", value_parser = seat)]
    side: Seat,
    /// Morris: how well the engine plays, from 0 to 20
    #[arg(long, value_name = "N", default_value = "10", value_parser = request::level)]
    level: Skill,
    /// Morra: equilibrium, or adaptive to have your habits used against you
    #[arg(long, value_name = "STYLE", default_value_t, value_parser = style)]
    style: Style,
    /// Add each game to this file, finished or not
    #[arg(long, value_name = "FILE", value_parser = output_file())]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    tables: TablesArg,
    #[command(flatten)]
    rules: RulesArgs,
}

fn seat(text: &str) -> Result<Seat, &'static str> {
    match text.to_lowercase().as_str() {
        "white" | "w" | "1" => Ok(0),
        "black" | "b" | "2" => Ok(1),
        "3" => Ok(2),
        "4" => Ok(3),
        _ => Err("expected white, black or a seat from 1 to 4"),
    }
}

fn style(text: &str) -> Result<Style, &'static str> {
    Style::named(text).ok_or("expected equilibrium or adaptive")
}

impl Play {
    pub fn run(self) -> Result<(), Problem> {
        let game = Game::new(&self.rules.rules()?).map_err(crate::engine::Error::from)?;
        if self.side >= game.seats() {
            let (seat, seats) = (self.side + 1, game.seats());
            return Err(Problem::Usage(format!(
                "--side {seat}: this game has {seats} seats"
            )));
        }
        let mut engine = self.tables.engine()?;
        engine.set(Setting::Style(self.style))?;
        engine.set_game(game);
        let sitting = Sitting {
            engine,
            seat: self.side,
            level: self.level,
        };
        let scoresheet = Scoresheet::new(self.pgn)?;
        let played = dialogue::hold(sitting, &scoresheet);
        scoresheet.save().and(played)
    }
}
