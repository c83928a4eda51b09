//! The books of a match: its PGN file and its standings, kept in step.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use super::pgn::{GameResult, PgnFile};
use super::schedule::{Schedule, Slot};
use super::stats::{Report, Sprt, Standings};
use crate::game::Rules;
use crate::record::{self, BadRecord, Layout, Reading, Record};

pub struct Ledger<'a> {
    file: Option<PgnFile<'a>>,
    standings: Standings,
    sprt: Option<Sprt>,
}

/// What an earlier run left in the file.
#[derive(Default)]
pub struct Recalled {
    pub played: HashSet<Slot>,
    pub other_games: u64,
}

impl<'a> Ledger<'a> {
    pub fn open(names: &[String], pgn: Option<&'a Path>, sprt: Option<Sprt>) -> io::Result<Self> {
        Ok(Self {
            file: pgn.map(PgnFile::open).transpose()?,
            standings: Standings::of(names.to_vec()),
            sprt,
        })
    }

    /// Counts the games of this match and schedule that the file holds, each slot once.
    pub fn recall(
        &mut self,
        match_id: &str,
        schedule: &Schedule,
        mut unreadable: impl FnMut(&BadRecord),
    ) -> io::Result<Recalled> {
        let mut recalled = Recalled::default();
        let each = |reading| {
            match result_of(reading) {
                Ok(Some(result)) if let Some(slot) = result.slot_in(match_id) => {
                    if schedule.contains(slot) && recalled.played.insert(slot) {
                        self.standings.add(result);
                    }
                }
                Ok(_) => recalled.other_games += 1,
                Err(bad) => unreadable(&bad),
            }
            Ok(())
        };
        if let Some(file) = &mut self.file {
            file.read(|file| record::read(file, &Rules::default(), Layout::Free, each))?;
        }
        Ok(recalled)
    }

    /// A game counts only once it is in the file.
    pub fn enter(&mut self, record: &Record) -> io::Result<GameResult> {
        let result = GameResult::of(record)
            .ok()
            .flatten()
            .expect("the referee gives every game a result");
        if let Some(file) = &mut self.file {
            file.append(&record.to_string())?;
        }
        self.standings.add(result.clone());
        Ok(result)
    }

    pub fn report(&self) -> Report {
        self.standings.report(self.sprt)
    }
}

fn result_of(reading: Reading) -> Result<Option<GameResult>, BadRecord> {
    let (place, record) = reading?;
    GameResult::of(&record).map_err(|cause| BadRecord { place, cause })
}
