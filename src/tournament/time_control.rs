//! How long an engine may think, and the clock that holds it to that.

use std::fmt::{self, Display};
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use crate::text::echo;

/// Thirty days, which keeps every sum of times far from overflow.
pub const MAX_SECONDS: u32 = 30 * 24 * 3600;

/// What limits an engine's searches throughout a game: any of time, depth and nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeControl {
    pub time: Option<TimeLimit>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeLimit {
    PerMove(Duration),
    Clock(ClockSetting),
}

/// `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClockSetting {
    /// After this many turns the base time is added again.
    moves: Option<NonZeroU32>,
    base: Duration,
    increment: Duration,
}

/// One seat's clock during a game.
#[derive(Clone, Copy, Debug)]
pub struct GameClock {
    control: ClockSetting,
    turns: u32,
    pub left: Duration,
    /// The sum of the times by which its moves have overrun it. No increment pays that back.
    lateness: Duration,
}

impl TimeControl {
    /// A fixed time for each move, and no other limit.
    pub fn per_move(time: Duration) -> Self {
        Self {
            time: Some(TimeLimit::PerMove(time)),
            ..Self::default()
        }
    }

    /// One clock for the whole game, and no other limit.
    pub fn sudden_death(base: Duration) -> Self {
        let clock = ClockSetting {
            moves: None,
            base,
            increment: Duration::ZERO,
        };
        Self {
            time: Some(TimeLimit::Clock(clock)),
            ..Self::default()
        }
    }

    /// How many of the three limits are set.
    pub fn count(self) -> usize {
        let set = [
            self.time.is_some(),
            self.depth.is_some(),
            self.nodes.is_some(),
        ];
        set.into_iter().filter(|&is_set| is_set).count()
    }

    pub fn clock(self) -> Option<GameClock> {
        match self.time? {
            TimeLimit::Clock(control) => Some(control.clock()),
            TimeLimit::PerMove(_) => None,
        }
    }

    /// The time for a move, if it is fixed.
    pub fn move_time(self) -> Option<Duration> {
        match self.time? {
            TimeLimit::PerMove(time) => Some(time),
            TimeLimit::Clock(_) => None,
        }
    }
}

impl GameClock {
    pub fn increment(self) -> Duration {
        self.control.increment
    }

    pub fn moves_to_go(self) -> Option<u32> {
        self.control
            .moves
            .map(|moves| moves.get() - self.turns % moves)
    }

    pub fn lateness(self) -> Duration {
        self.lateness
    }

    /// The most that the next move may take. The `margin` is for the whole game.
    pub fn allowance(self, margin: Duration) -> Duration {
        self.left + margin.saturating_sub(self.lateness)
    }

    pub fn spend(&mut self, time: Duration) {
        self.lateness += time.saturating_sub(self.left);
        self.left = self.left.saturating_sub(time);
    }

    pub fn end_turn(&mut self) {
        if self.moves_to_go() == Some(1) {
            self.left += self.control.base;
        }
        self.left += self.control.increment;
        self.turns += 1;
    }
}

impl ClockSetting {
    /// A clock at the start of a game.
    pub fn clock(self) -> GameClock {
        GameClock {
            control: self,
            turns: 0,
            left: self.base,
            lateness: Duration::ZERO,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let (moves, rest) = match text.split_once('/') {
            Some((moves, rest)) => (Some(moves.parse().ok()?), rest),
            None => (None, text),
        };
        let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let (minutes, base) = base.split_once(':').unwrap_or(("0", base));
        let base = seconds(minutes)? * 60 + seconds(base)?;
        let is_playable = !base.is_zero() && base <= Duration::from_secs(MAX_SECONDS.into());
        is_playable.then_some(Self {
            moves,
            base,
            increment: seconds(increment)?,
        })
    }
}

/// Reads a time from 0 to [`MAX_SECONDS`], and rounds it to the milliseconds that engines are told.
pub fn seconds(text: &str) -> Option<Duration> {
    let seconds: f64 = text.parse().ok()?;
    let is_in_range = (0.0..=f64::from(MAX_SECONDS)).contains(&seconds);
    is_in_range.then(|| Duration::from_millis((seconds * 1000.0).round() as u64))
}

/// Prints as the shortest decimal. `Duration::as_secs_f64` does not: it makes 1.14 into 1.1400000000000001.
pub fn in_seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

impl FromStr for ClockSetting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text).ok_or_else(|| {
            let text = echo(text);
            format!(
                "tc takes 0.001 to {MAX_SECONDS} seconds, for 1 move or more, as in 10+0.1, 1:30 or 40/60, not '{text}'"
            )
        })
    }
}

/// As PGN's `TimeControl` tag has it, with `0.1/move` for a fixed time. The `Match` tag depends on it.
impl Display for TimeLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PerMove(time) => write!(f, "{}/move", in_seconds(*time)),
            Self::Clock(ClockSetting {
                moves,
                base,
                increment,
            }) => {
                if let Some(moves) = moves {
                    write!(f, "{moves}/")?;
                }
                write!(f, "{}", in_seconds(*base))?;
                if increment.is_zero() {
                    Ok(())
                } else {
                    write!(f, "+{}", in_seconds(*increment))
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_time_controls() {
        for (text, shown) in [
            ("1+0.01", "1+0.01"),
            ("1:30", "90"),
            ("40/60+0.5", "40/60+0.5"),
            ("5+0", "5"),
            ("1.14+1.1181", "1.14+1.118"),
        ] {
            assert_eq!(TimeLimit::Clock(text.parse().unwrap()).to_string(), shown);
        }
        for text in [
            "", "0", "-1", "1+", "1+-1", "0/60", "nan", "inf", "1e30", "1,5", "0.0004",
        ] {
            assert!(text.parse::<ClockSetting>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_clock_gains_its_increment_and_each_new_period() {
        let time = Some(TimeLimit::Clock("2/10+1".parse().unwrap()));
        let mut clock = TimeControl {
            time,
            ..TimeControl::default()
        }
        .clock()
        .unwrap();
        for (spent, left, to_go) in [(4, 7, 1), (2, 16, 2), (20, 1, 1)] {
            clock.spend(Duration::from_secs(spent));
            clock.end_turn();
            assert_eq!(
                (clock.left.as_secs(), clock.moves_to_go()),
                (left, Some(to_go))
            );
        }
    }

    #[test]
    fn lateness_adds_up_and_no_increment_repays_it() {
        let control = TimeControl {
            time: Some(TimeLimit::Clock("1+1".parse().unwrap())),
            ..TimeControl::default()
        };
        let (mut clock, margin) = (control.clock().unwrap(), Duration::from_secs(5));
        for (spent, allowed) in [(3, 4), (0, 5), (4, 2), (2, 1)] {
            clock.spend(Duration::from_secs(spent));
            clock.end_turn();
            assert_eq!(clock.allowance(margin).as_secs(), allowed);
        }
    }
}
