//! Who meets whom, in which seats and from which opening.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::number;

const MAX_SHARDS: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "lower")]
pub enum TournamentFormat {
    /// Every engine meets every other.
    RoundRobin,
    /// The first engine meets every other.
    Gauntlet,
}

/// Share `K` of `N` of a schedule. It is made of whole pairs.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

/// A game's place in the schedule, written `PAIR.LEG` and counted there from 1.
///
/// A pair is one opening played by one set of engines, with a leg for each rotation of the seats.
/// A slot means the same game however many games, shards or threads the match has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameSlot {
    pub pair: u64,
    pub leg: u64,
}

#[derive(Debug)]
pub struct MatchSchedule {
    pairings: Vec<Vec<usize>>,
    seats: u64,
    /// Games for each pairing; `None` to go on until stopped.
    games: Option<u32>,
    shard: Shard,
}

impl MatchSchedule {
    /// There must be an engine for each seat.
    pub fn new(
        format: TournamentFormat,
        engines: usize,
        seats: usize,
        games: Option<u32>,
        shard: Shard,
    ) -> Self {
        let mut pairings = vec![Vec::new()];
        for _ in 0..seats {
            pairings = pairings
                .iter()
                .flat_map(|seated| with_one_more(seated, engines))
                .collect();
        }
        pairings.retain(|pairing| format == TournamentFormat::RoundRobin || pairing[0] == 0);
        Self {
            pairings,
            seats: seats as u64,
            games,
            shard,
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = GameSlot> + Send {
        let openings = self
            .games
            .map_or(u64::MAX, |games| u64::from(games).div_ceil(self.seats));
        (self.shard.index..openings.saturating_mul(self.pairings()))
            .step_by(self.shard.count as usize)
            .flat_map(|pair| (0..self.seats).map(move |leg| GameSlot { pair, leg }))
            .filter(|&slot| self.contains(slot))
    }

    pub fn contains(&self, slot: GameSlot) -> bool {
        let earlier_games = self
            .opening(slot)
            .saturating_mul(self.seats)
            .saturating_add(slot.leg);
        slot.leg < self.seats
            && slot.pair % self.shard.count == self.shard.index
            && self
                .games
                .is_none_or(|games| earlier_games < u64::from(games))
    }

    /// The number of games, if the schedule has an end.
    pub fn total(&self) -> Option<u64> {
        let Shard { index, count } = self.shard;
        let pairs = |openings: u64| {
            (openings * self.pairings())
                .saturating_sub(index)
                .div_ceil(count)
        };
        let games = u64::from(self.games?);
        let (openings, odd_legs) = (games / self.seats, games % self.seats);
        Some(pairs(openings) * (self.seats - odd_legs) + pairs(openings + 1) * odd_legs)
    }

    pub fn pairings(&self) -> u64 {
        self.pairings.len() as u64
    }

    /// Every pairing plays the same openings in the same order.
    pub fn opening(&self, slot: GameSlot) -> u64 {
        slot.pair / self.pairings()
    }

    /// The engine in each seat.
    pub fn seating(&self, slot: GameSlot) -> Vec<usize> {
        let mut seating = self.pairings[(slot.pair % self.pairings()) as usize].clone();
        seating.rotate_left(slot.leg as usize);
        seating
    }
}

fn with_one_more(seated: &[usize], engines: usize) -> impl Iterator<Item = Vec<usize>> {
    (seated.last().map_or(0, |last| last + 1)..engines).map(move |next| [seated, &[next]].concat())
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (share, count) = text.split_once('/').ok_or("a shard is K/N, as in 1/4")?;
        let count = number("N", count, 1..=MAX_SHARDS)?;
        Ok(Self {
            index: number("K", share, 1..=count)? - 1,
            count,
        })
    }
}

impl GameSlot {
    pub fn parse(text: &str) -> Option<Self> {
        let from_one = |text: &str| text.parse::<u64>().ok()?.checked_sub(1);
        let (pair, leg) = text.split_once('.')?;
        Some(Self {
            pair: from_one(pair)?,
            leg: from_one(leg)?,
        })
    }
}

impl Display for GameSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.pair + 1, self.leg + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(
        format: TournamentFormat,
        engines: usize,
        seats: usize,
        games: u32,
        shard: &str,
    ) -> Vec<String> {
        let schedule =
            MatchSchedule::new(format, engines, seats, Some(games), shard.parse().unwrap());
        let describe = |slot| {
            let seating: String = schedule
                .seating(slot)
                .iter()
                .map(usize::to_string)
                .collect();
            format!("{seating}@{}", schedule.opening(slot))
        };
        assert_eq!(schedule.total(), Some(schedule.slots().count() as u64));
        schedule.slots().map(describe).collect()
    }

    #[test]
    fn each_opening_is_played_from_every_seat() {
        assert_eq!(
            games(TournamentFormat::RoundRobin, 3, 2, 3, "1/1").join(" "),
            "01@0 10@0 02@0 20@0 12@0 21@0 01@1 02@1 12@1"
        );
        assert_eq!(
            games(TournamentFormat::Gauntlet, 3, 2, 2, "1/1").join(" "),
            "01@0 10@0 02@0 20@0"
        );
        assert_eq!(
            games(TournamentFormat::RoundRobin, 3, 3, 4, "1/1").join(" "),
            "012@0 120@0 201@0 012@1"
        );
    }

    #[test]
    fn shards_share_out_the_whole_schedule() {
        let mut whole = games(TournamentFormat::RoundRobin, 4, 2, 7, "1/1");
        let mut shared: Vec<_> = (1..=5)
            .flat_map(|k| games(TournamentFormat::RoundRobin, 4, 2, 7, &format!("{k}/5")))
            .collect();
        whole.sort();
        shared.sort();
        assert_eq!(whole.len(), 6 * 7);
        assert_eq!(shared, whole);
    }

    #[test]
    fn refuses_a_shard_outside_its_count() {
        for text in ["0/2", "3/2", "1/0", "1/1000001", "1", "a/b"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
