//! `moriarty play`: a person against the engine, in the terminal.
//!
//! A [`PlaySession`] runs the dialogue, and each game has a [`GameUi`] for its own part in it. The
//! [`PlayState`] is what is saved and resumed.

mod clocks;
mod console;
mod input;
mod morra;
mod morris;
mod scoresheet;
mod session;
mod state;
mod target;

use std::path::{Path, PathBuf};

use clap::Args;

use self::clocks::Clocks;
#[cfg(any(test, fuzzing))]
pub use self::input::Input;
use self::morra::MorraUi;
use self::morris::MorrisUi;
use self::scoresheet::Scoresheet;
use self::session::{GameUi, PlaySession};
use self::state::{PlayState, Sides};
use super::error::{CliError, warn};
use super::files::{check_files_differ, named_file};
use super::games::RulesArgs;
use super::tables::TablesArg;
use crate::any::{Game, Rules};
use crate::morra::{SolutionCache, Style};
use crate::morris::{Skill, TablebaseCache};
use crate::record::{self, InputFormat, Record};
use crate::storage;
use crate::tournament::ClockSetting;

const USUAL_LEVEL: Skill = Skill(10);

const EXAMPLES: &str = "\
During a game, type 'help'. Colour is left out if NO_COLOR is set.

Examples:
  moriarty play
  moriarty play --variant six --side black --level 3 --pgn mine.pgn
  moriarty play --resume mine.pgn --pgn mine.pgn
  moriarty play --variant morabaraba --side both --tc 300+2
  moriarty play --fen 'three WW./BB./... w 1 1'
  moriarty play --variant morra --players 3 --style adaptive";

/// Play against the engine in the terminal
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    /// Your side: white, black, a seat from 1, or both [default: the side to move]
    #[arg(long, value_name = "S", value_parser = parse_sides)]
    side: Option<Sides>,
    /// Morris: how well the engine plays, from 0 to 20, or beginner, casual, intermediate, advanced, expert or master [default: 10]
    #[arg(long, value_name = "N", value_parser = input::parse_level)]
    level: Option<Skill>,
    /// Morra: equilibrium, or adaptive to have your habits used against you
    #[arg(long, value_name = "STYLE", default_value_t, value_parser = parse_style)]
    style: Style,
    /// Start from this position
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    fen: Option<String>,
    /// Go on with the last game in this file, with its side, level and clocks
    #[arg(long, value_name = "FILE", conflicts_with = "fen", value_parser = named_file())]
    resume: Option<PathBuf>,
    /// Play on a clock: seconds for the game, and seconds more for each move
    #[arg(long, value_name = "S+INC", value_parser = clocks::parse_setting)]
    tc: Option<ClockSetting>,
    /// Add each game to this file, finished or not
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    tables: TablesArg,
    #[command(flatten)]
    rules: RulesArgs,
}

fn parse_sides(text: &str) -> Result<Sides, &'static str> {
    match text.to_lowercase().as_str() {
        "white" | "w" | "1" => Ok(Sides::One(0)),
        "black" | "b" | "2" => Ok(Sides::One(1)),
        "3" => Ok(Sides::One(2)),
        "4" => Ok(Sides::One(3)),
        "both" | "all" => Ok(Sides::All),
        _ => Err("expected white, black, both or a seat from 1 to 4"),
    }
}

fn parse_style(text: &str) -> Result<Style, &'static str> {
    Style::named(text).ok_or("expected equilibrium or adaptive")
}

impl Play {
    pub fn run(self) -> Result<(), CliError> {
        let (state, level) = self.first_game()?;
        check_files_differ(
            &[("--pgn", self.pgn.as_deref())],
            &[
                ("--board", self.rules.board.as_deref()),
                ("--variant-file", self.rules.variant_file.as_deref()),
            ],
        )?;
        let folder = self.tables.folder_to_read()?;
        let ui: Box<dyn GameUi> = match state.game.clone() {
            Game::Morris(game) => {
                let tablebases = TablebaseCache::new(folder);
                Box::new(MorrisUi::new(game, state.sides, level, tablebases))
            }
            Game::Morra(game) => {
                let solutions = SolutionCache::new(folder);
                Box::new(MorraUi::new(game, state.sides, self.style, solutions))
            }
        };
        if self.resume.is_some() && self.pgn.is_none() {
            warn("without --pgn FILE, the moves from here on are not saved");
        }
        let scoresheet = Scoresheet::new(self.pgn)?;
        let played = PlaySession::new(ui, state, &scoresheet).and_then(PlaySession::run);
        scoresheet.save().and(played)
    }

    /// The game to start with, and the engine's level. A resumed record keeps its own rules, but a
    /// flag overrides its side, level and clocks.
    fn first_game(&self) -> Result<(PlayState, Skill), CliError> {
        let rules = self.rules.rules()?;
        let (mut state, mut level) = (PlayState::new(Game::new(&rules)?), self.level);
        if let Some(fen) = &self.fen {
            let game = Game::from_fen(&rules, fen);
            state =
                PlayState::new(game.map_err(|error| CliError::Usage(format!("--fen: {error}")))?);
        } else if let Some(path) = &self.resume {
            let record = last_record(path, &rules)?;
            level = level.or(state::level_of(&record));
            state = PlayState::resume(record);
        }
        state.sides = self.side.unwrap_or(state.sides);
        if let Sides::One(seat) = state.sides
            && seat >= state.game.seats()
        {
            let (seat, seats) = (seat + 1, state.game.seats());
            return Err(CliError::Usage(format!(
                "--side {seat}: this game has {seats} seats"
            )));
        }
        if let Some(setting) = self.tc
            && state.clocks.as_ref().map(Clocks::setting) != self.tc
        {
            state.clocks = Some(Clocks::new(setting, &state.game));
        }
        Ok((state, level.unwrap_or(USUAL_LEVEL)))
    }
}

/// The last game of a file. Whether the earlier ones can be read does not matter.
fn last_record(path: &Path, rules: &Rules) -> Result<Record, CliError> {
    let mut last = None;
    let keep = |parsed| {
        last = Some(parsed);
        Ok(())
    };
    storage::open(path)
        .and_then(|source| record::read(source, rules, InputFormat::Free, keep))
        .map_err(|error| CliError::in_file(path, error))?;
    match last {
        Some(Ok((_, record))) => Ok(record),
        Some(Err(error)) => Err(CliError::in_file(path, error)),
        None => Err(CliError::in_file(path, "it holds no game")),
    }
}
