//! Where each setting goes.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::Error;
use super::room;
use super::settings::Setting;
use super::state::Engine;
use crate::any::{Rules, Variant};
use crate::{morra, morris};

impl Engine {
    /// A refused setting changes nothing.
    pub fn set(&mut self, setting: Setting) -> Result<(), Error> {
        let Self {
            current, settings, ..
        } = self;
        match setting {
            Setting::Variant(variant) => self.restart_with(|rules| rules.variant = variant)?,
            Setting::TwelveMen(on) => self.restart_with(|rules| switch_twelve(rules, on))?,
            Setting::BoardFile(path) => {
                let board = load_board(path)?;
                self.restart_with(|rules| rules.board = board)?;
            }
            Setting::Players(players) => self.restart_with(|rules| rules.players = players)?,
            Setting::Direction(way) => self.restart_with(|rules| rules.direction = way)?,

            Setting::DrawPlies(plies) => current.set_draw_rules(|rules| rules.draws.plies = plies),
            Setting::DrawRepetitions(times) => {
                current.set_draw_rules(|rules| rules.draws.repetitions = times);
            }
            Setting::MaxRounds(most) => current.set_draw_rules(|rules| rules.max_rounds = most),

            Setting::MultiPv(lines) => settings.morris.multi_pv = lines,
            Setting::MoveOverhead(overhead) => settings.morris.move_overhead = overhead,
            Setting::OwnBook(on) => settings.morris.own_book = on,
            Setting::Traps(on) => settings.morris.traps = on,
            Setting::Ponder(on) => settings.ponder = on,
            Setting::SplitCaptures(on) => settings.split_captures = on,
            Setting::Skill(skill) => {
                settings.morris.skill = skill;
                self.morris.lock().new_game();
            }

            Setting::Style(style) => self.morra.reader.set_style(style),
            Setting::Risk(risk) => self.morra.reader.set_risk(risk),
            Setting::Opponent(name) => self.morra.reader.set_opponent(&name),

            Setting::Hash(megabytes) => self.set_hash(megabytes).map_err(Error::Hash)?,
            Setting::Threads(threads) => self.set_threads(threads)?,
            Setting::TablePath(folder) => self.set_tables(folder)?,
            Setting::Seed(seed) => {
                self.morris
                    .lock()
                    .set_seed(if seed == 0 { rand::random() } else { seed });
                self.morra.set_seed(seed);
            }
        }
        Ok(())
    }

    fn set_hash(&mut self, megabytes: usize) -> io::Result<()> {
        let grows = megabytes > self.settings.hash_megabytes;
        let threads = self.settings.morris.threads;
        let _kept_free = grows.then(|| room::reserve_for(threads)).transpose()?;
        self.morris.lock().set_hash(megabytes)?;
        self.settings.hash_megabytes = megabytes;
        Ok(())
    }

    fn set_threads(&mut self, threads: usize) -> Result<(), Error> {
        if threads > self.settings.morris.threads {
            room::try_threads(threads).map_err(|cause| Error::Threads { threads, cause })?;
        }
        self.settings.morris.threads = threads;
        Ok(())
    }

    fn set_tables(&mut self, folder: Option<PathBuf>) -> Result<(), Error> {
        if let Some(path) = folder.clone() {
            check_folder(&path).map_err(|cause| Error::TablePath { path, cause })?;
        }
        self.morra.set_tables(folder.clone());
        self.oracle = morris::TablebaseCache::new(folder);
        self.morris.lock().new_game();
        Ok(())
    }
}

fn switch_twelve(rules: &mut Rules, on: bool) {
    let twelve = Variant::Morris(morris::FastRules::TWELVE.variant());
    if on {
        rules.variant = twelve;
    } else if rules.variant == twelve {
        rules.variant = Variant::Morris(morris::Variant::default());
    }
}

fn load_board(path: Option<PathBuf>) -> Result<Arc<morra::Board>, Error> {
    let Some(path) = path else {
        return Ok(morra::Board::built_in());
    };
    // Reading a pipe or a terminal could hold up the engine for ever, or take its commands.
    let board = if path.exists() && !path.is_file() {
        Err(io::Error::other("it is not a file").into())
    } else {
        morra::Board::load(&path)
    };
    board
        .map(Arc::new)
        .map_err(|cause| Error::Board { path, cause })
}

/// A folder that does not exist yet will do: it is made when something is stored.
fn check_folder(path: &Path) -> io::Result<()> {
    if path.exists() && !path.is_dir() {
        return Err(io::Error::other("it is not a folder"));
    }
    match path.read_dir() {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}
