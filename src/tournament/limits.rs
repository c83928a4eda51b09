//! How long an engine may think, and the clock that holds it to that.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

use super::key_value::number;
use crate::text::echo;

/// Thirty days, which keeps every sum of times far from overflow.
pub const MAX_SECONDS: u32 = 30 * 24 * 3600;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub time: Option<Time>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    PerMove(Duration),
    Clock(TimeControl),
}

/// `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// After this many turns the base time is added again.
    moves: Option<u32>,
    base: Duration,
    increment: Duration,
}

/// One seat's clock during a game.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    control: TimeControl,
    turns: u32,
    pub left: Duration,
}

impl Limits {
    /// These limits, or 100 ms a move if there are none.
    pub fn or_usual(self) -> Self {
        let usual = Self {
            time: Some(Time::PerMove(Duration::from_millis(100))),
            ..self
        };
        if self == Self::default() { usual } else { self }
    }

    pub fn clock(self) -> Option<Clock> {
        match self.time? {
            Time::Clock(control) => Some(Clock {
                control,
                turns: 0,
                left: control.base,
            }),
            Time::PerMove(_) => None,
        }
    }

    /// The time for a move, if it is fixed.
    pub fn move_time(self) -> Option<Duration> {
        match self.time? {
            Time::PerMove(time) => Some(time),
            Time::Clock(_) => None,
        }
    }
}

impl Clock {
    pub fn increment(self) -> Duration {
        self.control.increment
    }

    pub fn moves_to_go(self) -> Option<u32> {
        self.control.moves.map(|moves| moves - self.turns % moves)
    }

    pub fn spend(&mut self, time: Duration) {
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

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seconds = |text| {
            number("", text, 0.0..=f64::from(MAX_SECONDS))
                .ok()
                .map(Duration::from_secs_f64)
        };
        let read = || {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(number("", moves, 1..=u32::MAX).ok()?), rest),
                None => (None, text),
            };
            let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            let (minutes, base) = base.split_once(':').unwrap_or(("0", base));
            let (base, increment) = (seconds(minutes)? * 60 + seconds(base)?, seconds(increment)?);
            (!base.is_zero()).then_some(Self {
                moves,
                base,
                increment,
            })
        };
        read().ok_or_else(|| {
            format!(
                "tc takes seconds, as in 10+0.1, 1:30 or 40/60, not '{}'",
                echo(text)
            )
        })
    }
}

/// As PGN's `TimeControl` tag has it, with `0.1/move` for a fixed time.
impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PerMove(time) => write!(f, "{}/move", time.as_secs_f64()),
            Self::Clock(TimeControl {
                moves,
                base,
                increment,
            }) => {
                if let Some(moves) = moves {
                    write!(f, "{moves}/")?;
                }
                write!(f, "{}", base.as_secs_f64())?;
                if increment.is_zero() {
                    Ok(())
                } else {
                    write!(f, "+{}", increment.as_secs_f64())
                }
            }
        }
    }
}

impl Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.time.map(|time| time.to_string()),
            self.depth.map(|depth| format!("depth {depth}")),
            self.nodes.map(|nodes| format!("nodes {nodes}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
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
        ] {
            assert_eq!(Time::Clock(text.parse().unwrap()).to_string(), shown);
        }
        for text in [
            "", "0", "-1", "1+", "1+-1", "0/60", "nan", "inf", "1e30", "1,5",
        ] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_clock_gains_its_increment_and_each_new_period() {
        let time = Some(Time::Clock("2/10+1".parse().unwrap()));
        let mut clock = Limits {
            time,
            ..Limits::default()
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
}
