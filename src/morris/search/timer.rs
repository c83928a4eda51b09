//! How long to think.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::limits::{Clock, Limits, Signals};

/// How many more moves a game is taken to last when the clock does not say.
const EXPECTED_MOVES: u32 = 28;
/// A move may run to this many times its share, to finish an iteration.
const OVERRUN: u32 = 3;
/// Kept on the clock, because a busy machine can hold up any move by tens of milliseconds.
const RESERVE: Duration = Duration::from_millis(300);

#[derive(Debug)]
pub struct Timer<'a> {
    signals: &'a Signals,
    started: Instant,
    /// When the time became our own: at the start, or when pondering ended.
    counting_since: OnceLock<Instant>,
    /// No iteration starts after this.
    soft: Option<Duration>,
    /// The search stops wherever it is.
    hard: Option<Duration>,
}

impl<'a> Timer<'a> {
    pub fn new(limits: &Limits, overhead: Duration, signals: &'a Signals) -> Self {
        let (soft, hard) = limits.clock.map(|clock| budget(clock, overhead)).unzip();
        let timer = Self {
            signals,
            started: Instant::now(),
            counting_since: OnceLock::new(),
            soft,
            hard: hard.into_iter().chain(limits.move_time).min(),
        };
        timer.used();
        timer
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn must_stop(&self) -> bool {
        self.signals.stop.load(Relaxed) || self.is_past(self.hard)
    }

    /// Whether another iteration is worth starting. A forced move is worth no time on a clock.
    pub fn may_deepen(&self, choices: usize) -> bool {
        let soft = self
            .soft
            .map(|soft| if choices > 1 { soft } else { Duration::ZERO });
        !self.must_stop() && !self.is_past(soft)
    }

    fn is_past(&self, limit: Option<Duration>) -> bool {
        limit.is_some_and(|limit| self.used().is_some_and(|used| used >= limit))
    }

    fn used(&self) -> Option<Duration> {
        let is_ours = !self.signals.pondering.load(Relaxed);
        is_ours.then(|| self.counting_since.get_or_init(Instant::now).elapsed())
    }
}

/// The soft and the hard limit for one move.
fn budget(clock: Clock, overhead: Duration) -> (Duration, Duration) {
    let left = clock.remaining.saturating_sub(overhead);
    // Inside the reserve it moves almost at once, until increments have filled that again.
    let usable = left.saturating_sub(RESERVE).max(left / 32);
    let moves = clock
        .moves_to_go
        .map_or(EXPECTED_MOVES, |moves| moves.clamp(1, EXPECTED_MOVES));
    // Each later move pays the overhead too, out of its increment.
    let share = (usable / moves).saturating_add(clock.increment.saturating_sub(overhead / 2));
    let most = if moves == 1 {
        usable / 4 * 3
    } else {
        usable / 4
    };
    let hard = share.saturating_mul(OVERRUN).min(most);
    ((share / 5 * 3).min(hard), hard)
}

#[cfg(test)]
mod tests {
    use super::{Clock, Duration, RESERVE, budget};

    #[test]
    fn the_reserve_outlasts_any_game_with_an_increment() {
        let [overhead, increment, lag] = [10, 10, 5].map(Duration::from_millis);
        let mut remaining = Duration::from_secs(1);
        for _ in 0..500 {
            let clock = Clock {
                remaining,
                increment,
                moves_to_go: None,
            };
            remaining = (remaining + increment).saturating_sub(budget(clock, overhead).1 + lag);
            assert!(remaining >= RESERVE);
        }
    }

    #[test]
    fn a_move_never_takes_the_whole_clock() {
        let overhead = Duration::from_millis(10);
        for (remaining, increment) in [
            (0, 5000),
            (9, 0),
            (50, 1000),
            (60_000, 0),
            (u64::MAX, u64::MAX),
        ] {
            for moves_to_go in [None, Some(0), Some(1), Some(40)] {
                let [remaining, increment] = [remaining, increment].map(Duration::from_millis);
                let (soft, hard) = budget(
                    Clock {
                        remaining,
                        increment,
                        moves_to_go,
                    },
                    overhead,
                );
                assert!(soft <= hard && hard <= remaining.saturating_sub(overhead));
            }
        }
    }
}
