//! Keeps the PGN file of a match and its standings in step, and resumes a match from its file.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;

use super::pgn::GameResult;
use super::schedule::{GameSlot, MatchSchedule};
use super::stats::{MatchReport, Sprt, Standings};
use crate::any::Rules;
use crate::record::{self, InputFormat, PgnFile, ReadResult, Record, RecordError};

pub struct Ledger<'a> {
    file: Option<PgnFile<'a>>,
    /// Set when resuming. The match's games in the file then count, whichever run has saved them.
    resume: Option<SavedGames<'a>>,
    standings: Standings,
    sprt: Option<Sprt>,
}

impl<'a> Ledger<'a> {
    pub fn open(names: &[String], pgn: Option<&'a Path>, sprt: Option<Sprt>) -> io::Result<Self> {
        Ok(Self {
            file: pgn.map(PgnFile::open).transpose()?,
            resume: None,
            standings: Standings::of(names.to_vec()),
            sprt,
        })
    }

    /// Counts the games that the file holds already.
    pub fn resume(
        &mut self,
        mut resume: SavedGames<'a>,
        unreadable: impl FnMut(&RecordError),
    ) -> io::Result<&SavedGames<'a>> {
        if let Some(file) = &mut self.file {
            file.read(|games| resume.read(games, &mut self.standings, unreadable))?;
        }
        Ok(self.resume.insert(resume))
    }

    /// A game counts only once it is in the file.
    /// It is dropped, with `None`, if another run of a resumed match has saved its slot first.
    pub fn enter(&mut self, record: &Record) -> io::Result<Option<GameResult>> {
        let result = GameResult::of(record)
            .ok()
            .flatten()
            .expect("the referee gives every game a result");
        if let Some(file) = &mut self.file {
            let is_saved = file.append_if(&record.to_string(), |added| {
                let Some(resume) = &mut self.resume else {
                    return Ok(true);
                };
                resume.read(added, &mut self.standings, |_| {})?;
                Ok(resume.claim(&result))
            })?;
            if !is_saved {
                return Ok(None);
            }
        }
        self.standings.add(&result);
        Ok(Some(result))
    }

    pub fn report(&self) -> MatchReport {
        self.standings.report(self.sprt)
    }
}

/// The games that have been found in the file so far, so that none is played or saved twice.
pub struct SavedGames<'a> {
    match_id: &'a str,
    schedule: &'a MatchSchedule,
    pub played: HashSet<GameSlot>,
    /// The number of games that are unfinished or of other matches.
    pub other_games: u64,
}

impl<'a> SavedGames<'a> {
    pub fn new(match_id: &'a str, schedule: &'a MatchSchedule) -> Self {
        Self {
            match_id,
            schedule,
            played: HashSet::new(),
            other_games: 0,
        }
    }

    /// Adds each game of the text that is [new](Self::claim) to the standings.
    pub fn read(
        &mut self,
        text: impl Read,
        standings: &mut Standings,
        mut unreadable: impl FnMut(&RecordError),
    ) -> io::Result<()> {
        record::read(text, &Rules::default(), InputFormat::Free, |parsed| {
            match result_of(parsed) {
                Ok(Some(result)) if self.claim(&result) => standings.add(&result),
                Ok(Some(result)) if result.slot_in(self.match_id).is_some() => {}
                Ok(_) => self.other_games += 1,
                Err(bad) => unreadable(&bad),
            }
            Ok(())
        })
    }

    /// Whether a game is the first to fill a slot of this match and schedule.
    fn claim(&mut self, result: &GameResult) -> bool {
        let slot = result.slot_in(self.match_id);
        slot.is_some_and(|slot| self.schedule.contains(slot) && self.played.insert(slot))
    }
}

fn result_of(parsed: ReadResult) -> Result<Option<GameResult>, RecordError> {
    let (location, record) = parsed?;
    GameResult::of(&record).map_err(|cause| RecordError::new(location, cause))
}
