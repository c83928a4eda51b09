//! The running totals of a match.

use std::collections::{HashMap, HashSet};

use super::elo::{GamePair, Pairs};
use super::report::{EngineReport, MatchReport};
use super::sprt::Sprt;
use crate::record::GamePoints;
use crate::tournament::forfeit::ForfeitCause;
use crate::tournament::pgn::GameResult;
use crate::tournament::schedule::GameSlot;

#[derive(Debug, Default)]
pub struct Standings {
    games: u64,
    fingerprints: HashSet<u64>,
    duplicates: u64,
    adjudications: u64,
    engines: HashMap<String, Tally>,
    /// By match and pair.
    open_pairs: HashMap<(String, u64), OpenPair>,
}

/// A pair that still lacks a leg. The tallies count it as far as it goes.
#[derive(Debug, Default)]
struct OpenPair {
    legs: Vec<u64>,
    by_engine: HashMap<String, GamePair>,
}

#[derive(Debug, Default)]
struct Tally {
    first_seat: Option<FirstSeat>,
    wins: u64,
    draws: u64,
    losses: u64,
    opponents: u64,
    forfeits: [u64; ForfeitCause::ALL.len()],
    pairs: Pairs,
}

/// Sorting by this gives the order of the command line, in whatever order the games are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum FirstSeat {
    Entered(usize),
    Scheduled(GameSlot, usize),
    Read(u64, usize),
}

impl Standings {
    /// Standings that list these engines from the start.
    pub fn of(names: impl IntoIterator<Item = String>) -> Self {
        let tally = |index| Tally {
            first_seat: Some(FirstSeat::Entered(index)),
            ..Tally::default()
        };
        let engines = names
            .into_iter()
            .enumerate()
            .map(|(index, name)| (name, tally(index)))
            .collect();
        Self {
            engines,
            ..Self::default()
        }
    }

    pub fn add(&mut self, result: &GameResult) {
        self.games += 1;
        self.adjudications += u64::from(result.is_adjudicated);
        if let Some(fingerprint) = result.fingerprint {
            self.duplicates += u64::from(!self.fingerprints.insert(fingerprint));
        }
        let mut open = self.take_pair(result).unwrap_or_default();
        let seats = result.names.iter().zip(result.score.by_seat());
        for (seat, (name, &points)) in seats.enumerate() {
            let here = match &result.id {
                Some(id) => FirstSeat::Scheduled(id.slot, seat),
                None => FirstSeat::Read(self.games, seat),
            };
            let tally = self.engines.entry(name.clone()).or_default();
            tally.first_seat = Some(tally.first_seat.map_or(here, |first| first.min(here)));
            tally.count(points, result);
            let pair = open.by_engine.entry(name.clone()).or_default();
            tally.pairs.extend(pair, points);
        }
        if let Some(id) = &result.id {
            open.legs.push(id.slot.leg);
            if open.legs.len() < result.names.len() {
                let key = (id.match_id.clone(), id.slot.pair);
                self.open_pairs.insert(key, open);
            }
        }
    }

    /// A test, if one is given, is of the first engine.
    pub fn report(&self, sprt: Option<Sprt>) -> MatchReport {
        let mut tallies: Vec<_> = self.engines.iter().collect();
        tallies.sort_by_key(|&(name, tally)| (tally.first_seat, name));
        let engines: Vec<_> = tallies
            .into_iter()
            .map(|(name, tally)| tally.report(name.clone()))
            .collect();
        let sprt = sprt
            .zip(engines.first())
            .map(|(test, first)| test.status(first.pentanomial));
        MatchReport {
            games: self.games,
            duplicates: self.duplicates,
            adjudications: self.adjudications,
            engines,
            sprt,
        }
    }

    /// The pair that a game continues. A leg that is played again begins another.
    fn take_pair(&mut self, result: &GameResult) -> Option<OpenPair> {
        let id = result.id.as_ref()?;
        self.open_pairs
            .remove(&(id.match_id.clone(), id.slot.pair))
            .filter(|open| !open.legs.contains(&id.slot.leg))
    }
}

impl Tally {
    fn count(&mut self, points: GamePoints, result: &GameResult) {
        self.opponents += result.names.len() as u64 - 1;
        match points {
            GamePoints::WIN => self.wins += 1,
            GamePoints::NONE => self.losses += 1,
            _ => self.draws += 1,
        }
        if let (GamePoints::NONE, Some(cause)) = (points, result.forfeit) {
            self.forfeits[cause as usize] += 1;
        }
    }

    fn report(&self, name: String) -> EngineReport {
        let games = self.wins + self.draws + self.losses;
        let rating = self.pairs.rating(self.opponents as f64 / games as f64);
        let forfeits = ForfeitCause::ALL.map(|cause| (cause.name(), self.forfeits[cause as usize]));
        EngineReport {
            name,
            games,
            wins: self.wins,
            draws: self.draws,
            losses: self.losses,
            score: self.pairs.score(),
            elo: rating.elo,
            elo_low: rating.low,
            elo_high: rating.high,
            pentanomial: self.pairs.pentanomial(),
            forfeits: forfeits
                .into_iter()
                .filter(|&(_, count)| count > 0)
                .collect(),
        }
    }
}
