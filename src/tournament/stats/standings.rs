//! The running totals of a match.

use std::collections::{BTreeMap, HashMap};

use super::elo::{Pair, Pairs};
use super::report::{EngineReport, Report};
use super::sprt::Sprt;
use crate::record::Points;
use crate::tournament::fault::Cause;
use crate::tournament::pgn::GameResult;
use crate::tournament::schedule::Slot;

#[derive(Clone, Debug, Default)]
pub struct Standings {
    games: u64,
    engines: HashMap<String, Tally>,
    /// The legs so far of pairs that lack some, by match and pair.
    open_pairs: BTreeMap<(String, u64), Vec<GameResult>>,
}

#[derive(Clone, Debug, Default)]
struct Tally {
    first_seat: Option<FirstSeat>,
    wins: u64,
    draws: u64,
    losses: u64,
    opponents: u64,
    forfeits: [u64; Cause::ALL.len()],
    pairs: Pairs,
}

/// Sorting by this gives the order of the command line, in whatever order the games are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum FirstSeat {
    Entered(usize),
    Scheduled(Slot, usize),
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

    pub fn add(&mut self, result: GameResult) {
        self.games += 1;
        for (seat, (name, &points)) in result.names.iter().zip(result.score.by_seat()).enumerate() {
            let scheduled = result
                .origin
                .as_ref()
                .map(|origin| FirstSeat::Scheduled(origin.slot, seat));
            let here = scheduled.unwrap_or(FirstSeat::Read(self.games, seat));
            let tally = self.engines.entry(name.clone()).or_default();
            tally.first_seat = Some(tally.first_seat.map_or(here, |first| first.min(here)));
            tally.count(points, &result);
        }
        self.pair_up(result);
    }

    /// A test, if one is given, is of the first engine.
    pub fn report(&self, sprt: Option<Sprt>) -> Report {
        let mut closed = self.clone();
        self.open_pairs.values().for_each(|legs| closed.close(legs));
        let mut tallies: Vec<_> = closed.engines.into_iter().collect();
        tallies.sort_by(|(a_name, a), (b_name, b)| {
            (a.first_seat, a_name).cmp(&(b.first_seat, b_name))
        });
        let engines: Vec<_> = tallies
            .into_iter()
            .map(|(name, tally)| tally.report(name))
            .collect();
        let sprt = sprt
            .zip(engines.first())
            .map(|(test, first)| test.weigh(first.pentanomial));
        Report {
            games: self.games,
            engines,
            sprt,
        }
    }

    fn pair_up(&mut self, result: GameResult) {
        let Some(origin) = &result.origin else {
            return self.close(&[result]);
        };
        let (key, slot, seats) = (
            (origin.match_id.clone(), origin.slot.pair),
            origin.slot,
            result.names.len(),
        );
        let mut legs = self.open_pairs.remove(&key).unwrap_or_default();
        let is_replayed = legs
            .iter()
            .filter_map(|leg| leg.origin.as_ref())
            .any(|leg| leg.slot == slot);
        if is_replayed {
            self.close(&std::mem::take(&mut legs));
        }
        legs.push(result);
        if legs.len() >= seats {
            self.close(&legs);
        } else {
            self.open_pairs.insert(key, legs);
        }
    }

    fn close(&mut self, legs: &[GameResult]) {
        let mut pairs: HashMap<&String, Pair> = HashMap::new();
        for (name, &points) in legs
            .iter()
            .flat_map(|leg| leg.names.iter().zip(leg.score.by_seat()))
        {
            let pair = pairs.entry(name).or_default();
            pair.games += 1;
            pair.points += points;
        }
        for (name, pair) in pairs {
            self.engines
                .entry(name.clone())
                .or_default()
                .pairs
                .add(pair);
        }
    }
}

impl Tally {
    fn count(&mut self, points: Points, result: &GameResult) {
        self.opponents += result.names.len() as u64 - 1;
        match points {
            Points::WIN => self.wins += 1,
            Points::NONE => self.losses += 1,
            _ => self.draws += 1,
        }
        if let (Points::NONE, Some(cause)) = (points, result.forfeit) {
            self.forfeits[cause as usize] += 1;
        }
    }

    fn report(self, name: String) -> EngineReport {
        let games = self.wins + self.draws + self.losses;
        let rating = self.pairs.rating(self.opponents as f64 / games as f64);
        let forfeits = Cause::ALL.map(|cause| (cause.name(), self.forfeits[cause as usize]));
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
