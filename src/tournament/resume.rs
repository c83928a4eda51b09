//! Finds the games of a match in its PGN file, so that none is played or saved twice.

use std::collections::HashSet;
use std::io::{self, Read};

use super::pgn::GameResult;
use super::schedule::{Schedule, Slot};
use super::stats::Standings;
use crate::any::Rules;
use crate::record::{self, BadRecord, Layout, Reading};

/// What is known of the file so far.
pub struct Resume<'a> {
    match_id: &'a str,
    schedule: &'a Schedule,
    pub played: HashSet<Slot>,
    /// Those that are unfinished or of other matches.
    pub other_games: u64,
}

impl<'a> Resume<'a> {
    pub fn new(match_id: &'a str, schedule: &'a Schedule) -> Self {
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
        mut unreadable: impl FnMut(&BadRecord),
    ) -> io::Result<()> {
        record::read(text, &Rules::default(), Layout::Free, |reading| {
            match result_of(reading) {
                Ok(Some(result)) if self.claim(&result) => standings.add(&result),
                Ok(Some(result)) if result.slot_in(self.match_id).is_some() => {}
                Ok(_) => self.other_games += 1,
                Err(bad) => unreadable(&bad),
            }
            Ok(())
        })
    }

    /// Whether a game is the first to fill a slot of this match and schedule.
    pub fn claim(&mut self, result: &GameResult) -> bool {
        let slot = result.slot_in(self.match_id);
        slot.is_some_and(|slot| self.schedule.contains(slot) && self.played.insert(slot))
    }
}

fn result_of(reading: Reading) -> Result<Option<GameResult>, BadRecord> {
    let (place, record) = reading?;
    GameResult::of(&record).map_err(|cause| BadRecord { place, cause })
}
