//! Time management: where the time comes from, and how much of it a move may take.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::limits::{Limits, Signals};
use crate::morris::rules::Color;
use crate::yielding::yield_point;

/// How many more moves a game is assumed to last when the limits do not say.
const EXPECTED_MOVES: u32 = 28;
/// A move may take this many times its share of the clock, to finish an iteration.
const OVERRUN: u32 = 3;
/// This much stays on the clock, because a busy machine can delay any move by tens of milliseconds.
const RESERVE: Duration = Duration::from_millis(300);

/// Tells a [`Searcher`](crate::morris::Searcher) the time.
pub trait TimeSource: Send + Sync {
    /// The time since some fixed moment. It must never go back, and is asked for often.
    fn now(&self) -> Duration;
}

/// The system's time, by [`Instant`]. A searcher uses it by default, where the platform has it.
#[derive(Debug, Default)]
pub struct InstantTime(OnceLock<Instant>);

impl TimeSource for InstantTime {
    fn now(&self) -> Duration {
        self.0.get_or_init(Instant::now).elapsed()
    }
}

/// Time that stands still, for a platform on which [`Instant`] would panic.
struct FrozenTime;

impl TimeSource for FrozenTime {
    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

pub fn default_time_source() -> Arc<dyn TimeSource> {
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        Arc::new(FrozenTime)
    } else {
        Arc::new(InstantTime::default())
    }
}

/// Decides when one search has to end, by the time or by a signal.
pub struct Timer<'a> {
    source: &'a dyn TimeSource,
    signals: &'a Signals,
    began_pondering: bool,
    started: Duration,
    /// When the mover's own time began: at the start, or at the ponder hit.
    counting_since: OnceLock<Duration>,
    /// No iteration starts after this.
    soft_limit: Option<Duration>,
    /// The search stops after this, wherever it is.
    hard_limit: Option<Duration>,
}

impl<'a> Timer<'a> {
    pub fn start(
        source: &'a dyn TimeSource,
        signals: &'a Signals,
        limits: &Limits,
        mover: Color,
        overhead: Duration,
    ) -> Self {
        let (soft_limit, hard_limit) = time_budget(limits, mover, overhead).unzip();
        let timer = Self {
            source,
            signals,
            began_pondering: limits.ponder,
            started: source.now(),
            counting_since: OnceLock::new(),
            soft_limit,
            hard_limit: hard_limit.into_iter().chain(limits.move_time).min(),
        };
        timer.used();
        timer
    }

    pub fn elapsed(&self) -> Duration {
        self.source.now().saturating_sub(self.started)
    }

    /// About how long the move should take, if that is limited.
    pub fn allowance(&self) -> Option<Duration> {
        self.soft_limit.into_iter().chain(self.hard_limit).min()
    }

    pub fn must_stop(&self) -> bool {
        yield_point();
        self.has_run_out()
    }

    /// [`Self::must_stop`] with no yield point, for a caller that passes one later.
    pub fn has_run_out(&self) -> bool {
        self.signals.is_stopped() || self.is_past(self.hard_limit)
    }

    /// Whether another iteration is worth starting. On a clock, a forced move is played at once.
    pub fn may_deepen(&self, choices: usize) -> bool {
        let soft_limit = self
            .soft_limit
            .map(|limit| if choices > 1 { limit } else { Duration::ZERO });
        !self.must_stop() && !self.is_past(soft_limit)
    }

    fn is_past(&self, limit: Option<Duration>) -> bool {
        limit.is_some_and(|limit| self.used().is_some_and(|used| used >= limit))
    }

    /// How much of the mover's own time is gone, or `None` while pondering.
    fn used(&self) -> Option<Duration> {
        (!self.began_pondering || self.signals.is_ponder_hit()).then(|| {
            let now = self.source.now();
            now.saturating_sub(*self.counting_since.get_or_init(|| now))
        })
    }
}

/// The soft and the hard limit for one move, if the game is on a clock.
fn time_budget(limits: &Limits, mover: Color, overhead: Duration) -> Option<(Duration, Duration)> {
    if limits.time == [None; 2] {
        return None;
    }
    let remaining = limits.time[mover as usize].unwrap_or_default();
    let left = remaining.saturating_sub(overhead);
    // Inside the reserve it moves almost at once, until increments have filled the reserve again.
    let usable = left.saturating_sub(RESERVE).max(left / 32);
    let moves = limits
        .moves_to_go
        .filter(|&moves| moves > 0)
        .map_or(EXPECTED_MOVES, |moves| moves.min(EXPECTED_MOVES));
    // Each later move pays the overhead too, out of its increment.
    let increment = limits.increment[mover as usize].saturating_sub(overhead / 2);
    let share = (usable / moves).saturating_add(increment);
    let most = if moves == 1 {
        usable / 4 * 3
    } else {
        usable / 4
    };
    let hard = share.saturating_mul(OVERRUN).min(most);
    Some(((share / 5 * 3).min(hard), hard))
}

#[cfg(test)]
mod tests {
    use super::{Color, Duration, Limits, RESERVE, time_budget};

    const OVERHEAD: Duration = Duration::from_millis(10);

    fn budget(time: Duration, increment: Duration, moves_to_go: Option<u32>) -> [Duration; 2] {
        let limits = Limits {
            time: [None, Some(time)],
            increment: [Duration::ZERO, increment],
            moves_to_go,
            ..Limits::default()
        };
        time_budget(&limits, Color::Black, OVERHEAD).unwrap().into()
    }

    #[test]
    fn the_reserve_outlasts_any_game_with_an_increment() {
        let [increment, lag] = [10, 5].map(Duration::from_millis);
        let mut time = Duration::from_secs(1);
        for _ in 0..500 {
            let [_, hard] = budget(time, increment, None);
            time = (time + increment).saturating_sub(hard + lag);
            assert!(time >= RESERVE);
        }
    }

    #[test]
    fn a_move_never_takes_the_whole_clock() {
        for clock in [[0, 5000], [9, 0], [50, 1000], [60_000, 0], [u64::MAX; 2]] {
            for moves_to_go in [None, Some(0), Some(1), Some(40)] {
                let [time, increment] = clock.map(Duration::from_millis);
                let [soft, hard] = budget(time, increment, moves_to_go);
                assert!(soft <= hard && hard <= time.saturating_sub(OVERHEAD));
            }
        }
    }
}
