//! What the standings need to know of a game. It is always read from the game's record,
//! so a match, a resumed match and a report on its file cannot disagree.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::tags::{FORFEIT_TAG, MATCH_TAG, SLOT_TAG, START_TAG};
use crate::record::{Record, SEAT_TAGS, Score};
use crate::text::printable;
use crate::tournament::fault::Cause;
use crate::tournament::schedule::Slot;

#[derive(Clone, Debug)]
pub struct GameResult {
    pub names: Vec<String>,
    pub score: Score,
    /// Why the seat with no points lost, unless it was by the rules.
    pub forfeit: Option<Cause>,
    /// `None` for a game that `match` did not play.
    pub origin: Option<Origin>,
}

/// Which game of which match a record is of.
#[derive(Clone, Debug, Hash)]
pub struct Origin {
    pub match_id: String,
    pub slot: Slot,
    started: String,
}

impl GameResult {
    /// `None` if the game is unfinished.
    pub fn of(record: &Record) -> Result<Option<Self>, String> {
        let origin = Origin::of(record);
        if origin.is_some() && record.ending.is_none() {
            return Err("the record is cut short".into());
        }
        let Some(score) = record.result()? else {
            return Ok(None);
        };
        let name = |tag: &&str| printable(record.tag(tag).unwrap_or(tag)).into_owned();
        let names = SEAT_TAGS[..score.by_seat().len()]
            .iter()
            .map(name)
            .collect();
        let forfeit = Cause::ALL
            .into_iter()
            .find(|cause| record.tag(FORFEIT_TAG) == Some(cause.name()));
        Ok(Some(Self {
            names,
            score,
            forfeit,
            origin,
        }))
    }

    /// The game's slot, if it belongs to this match.
    pub fn slot_in(&self, match_id: &str) -> Option<Slot> {
        self.origin
            .as_ref()
            .filter(|origin| origin.match_id == match_id)
            .map(|origin| origin.slot)
    }
}

impl Origin {
    fn of(record: &Record) -> Option<Self> {
        Some(Self {
            match_id: record.tag(MATCH_TAG)?.to_owned(),
            slot: Slot::parse(record.tag(SLOT_TAG)?)?,
            started: record.tag(START_TAG)?.to_owned(),
        })
    }

    /// The same for copies of one record, and different if the slot was played again.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}
