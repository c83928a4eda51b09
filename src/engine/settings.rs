//! What can be set, and where each setting goes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Engine, Error, lock};
use crate::game::{Rules, Variant};
use crate::{morra, morris};

/// An option with its new value.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Variant(Variant),
    /// Switches `twelve` on, or from `twelve` back to `nine`.
    TwelveMen(bool),
    /// `None` is the built-in board.
    BoardFile(Option<PathBuf>),
    Players(usize),
    Direction(morra::Direction),
    /// In megabytes.
    Hash(usize),
    MultiPv(usize),
    Ponder(bool),
    MoveOverhead(Duration),
    /// 0 is the system's randomness.
    Seed(u64),
    DrawPlies(u32),
    DrawRepetitions(u32),
    MaxRounds(u32),
    SplitCaptures(bool),
    Style(morra::Style),
    /// In hundredths of a point.
    Risk(u32),
    Opponent(String),
    /// `None` is no table files.
    TablePath(Option<PathBuf>),
    Threads(usize),
    Skill(morris::Skill),
    OwnBook(bool),
    Traps(bool),
}

/// How the engine thinks and answers, as against the [`Rules`] that it plays by.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub morris: morris::Settings,
    pub ponder: bool,
    pub split_captures: bool,
}

impl Settings {
    /// The size that the transposition table starts with.
    pub const HASH_MEGABYTES: usize = 16;
}

impl Engine {
    /// A refused setting changes nothing.
    pub fn set(&mut self, setting: Setting) -> Result<(), Error> {
        match setting {
            Setting::Variant(variant) => self.restart_with(|rules| rules.variant = variant)?,
            Setting::TwelveMen(on) => self.restart_with(|rules| switch_twelve(rules, on))?,
            Setting::BoardFile(path) => {
                let board = load_board(path)?;
                self.restart_with(|rules| rules.board = board)?;
            }
            Setting::Players(players) => self.restart_with(|rules| rules.players = players)?,
            Setting::Direction(way) => self.restart_with(|rules| rules.direction = way)?,
            Setting::Hash(megabytes) => {
                lock(&self.morris).resize(megabytes).map_err(Error::Hash)?;
            }
            Setting::TablePath(folder) => {
                self.morra.set_tables(folder.clone());
                self.oracle = morris::Oracle::new(folder);
                lock(&self.morris).new_game();
            }
            Setting::Threads(threads) => self.settings.morris.threads = threads,
            Setting::Skill(skill) => {
                self.settings.morris.skill = skill;
                lock(&self.morris).new_game();
            }
            Setting::OwnBook(on) => self.settings.morris.own_book = on,
            Setting::Traps(on) => self.settings.morris.traps = on,
            Setting::MultiPv(lines) => self.settings.morris.multi_pv = lines,
            Setting::Ponder(on) => self.settings.ponder = on,
            Setting::MoveOverhead(overhead) => self.settings.morris.move_overhead = overhead,
            Setting::Seed(seed) => {
                lock(&self.morris).set_seed(seed);
                self.morra.set_seed(seed);
            }
            Setting::DrawPlies(plies) => self
                .current
                .set_draw_rules(|rules| rules.draws.plies = plies),
            Setting::DrawRepetitions(times) => {
                self.current
                    .set_draw_rules(|rules| rules.draws.repetitions = times);
            }
            Setting::MaxRounds(rounds) => self
                .current
                .set_draw_rules(|rules| rules.max_rounds = rounds),
            Setting::Style(style) => self.morra.reader.set_style(style),
            Setting::Risk(risk) => self.morra.reader.set_risk(risk),
            Setting::Opponent(name) => self.morra.reader.set_opponent(name),
            Setting::SplitCaptures(on) => self.settings.split_captures = on,
        }
        Ok(())
    }
}

fn switch_twelve(rules: &mut Rules, on: bool) {
    const TWELVE: Variant = Variant::Morris(morris::Variant::TWELVE);
    if on {
        rules.variant = TWELVE;
    } else if rules.variant == TWELVE {
        rules.variant = Variant::Morris(morris::Variant::NINE);
    }
}

fn load_board(path: Option<PathBuf>) -> Result<Arc<morra::Board>, Error> {
    let Some(path) = path else {
        return Ok(morra::Board::built_in());
    };
    morra::Board::load(&path)
        .map(Arc::new)
        .map_err(|cause| Error::Board { path, cause })
}
