//! The clocks of a game with `--tc`, one for each seat.

use std::time::{Duration, Instant};

use crate::any::{Game, Seat};
use crate::record::Record;
use crate::tournament::{ClockSetting, GameClock, MAX_SECONDS, TimeLimit, in_seconds, seconds};

const CONTROL_TAG: &str = "TimeControl";
/// The seconds that each seat has left, in an unfinished game.
const CLOCKS_TAG: &str = "Clocks";
/// A clock with less than this shows tenths of a second.
const SHORT_OF_TIME: Duration = Duration::from_secs(20);

pub struct Clocks {
    setting: ClockSetting,
    now: Vec<GameClock>,
    /// The clocks at the start of each turn, with the game's length then. It is never empty.
    turns: Vec<(usize, Vec<GameClock>)>,
    /// The time up to here has been charged.
    since: Instant,
}

/// Reads `S+INC`. Periods are refused, since a resumed game could not tell where in one it is.
pub fn parse_setting(text: &str) -> Result<ClockSetting, String> {
    let setting = text.parse::<ClockSetting>().ok();
    (setting.filter(|setting| setting.clock().moves_to_go().is_none())).ok_or_else(|| {
        format!(
            "expected up to {MAX_SECONDS} seconds for the game and for each move, \
             as in 300+2, 5:00+2 or 300"
        )
    })
}

impl Clocks {
    /// Full clocks, from this point of the game on.
    pub fn new(setting: ClockSetting, game: &Game) -> Self {
        Self::showing(setting, vec![setting.clock(); game.seats()], game)
    }

    /// The clocks as [`Self::tags`] left them in a record.
    pub fn of_record(record: &Record) -> Option<Self> {
        let setting = parse_setting(record.tag(CONTROL_TAG)?).ok()?;
        let clock = |left| {
            let mut clock = setting.clock();
            clock.left = seconds(left)?;
            Some(clock)
        };
        let now = record.tag(CLOCKS_TAG)?.split_whitespace().map(clock);
        let now: Vec<_> = now.collect::<Option<_>>()?;
        (now.len() == record.game.seats()).then(|| Self::showing(setting, now, &record.game))
    }

    fn showing(setting: ClockSetting, now: Vec<GameClock>, game: &Game) -> Self {
        Self {
            setting,
            turns: vec![(game.length(), now.clone())],
            now,
            since: Instant::now(),
        }
    }

    pub fn setting(&self) -> ClockSetting {
        self.setting
    }

    pub fn of_seat(&self, seat: Seat) -> GameClock {
        self.now[seat]
    }

    /// The time from now on goes to the next [`Self::charge`].
    pub fn start(&mut self) {
        self.since = Instant::now();
    }

    /// Takes the time that has passed off these seats' clocks, and gives the first that has run out.
    pub fn charge(&mut self, seats: &[Seat]) -> Option<Seat> {
        let passed = self.since.elapsed();
        self.since += passed;
        for &seat in seats {
            self.now[seat].spend(passed);
        }
        (seats.iter().copied()).find(|&seat| self.now[seat].left.is_zero())
    }

    /// Gives these seats their increment, for the turn that has brought the game to this length.
    pub fn end_turn(&mut self, seats: &[Seat], length: usize) {
        for &seat in seats {
            self.now[seat].end_turn();
        }
        self.turns.push((length, self.now.clone()));
    }

    /// Sets the clocks as they were when the game had this length, or else as early as is known.
    pub fn rewind(&mut self, length: usize) {
        let kept = self.turns.partition_point(|&(then, _)| then <= length);
        self.turns.truncate(kept.max(1));
        if let Some((then, clocks)) = self.turns.last_mut() {
            *then = length.min(*then);
            self.now.clone_from(clocks);
        }
    }

    /// A line that shows every clock.
    pub fn describe(&self, game: &Game) -> String {
        let clocks = self.now.iter().enumerate();
        let clocks: Vec<_> = clocks
            .map(|(seat, clock)| format!("{} {}", game.seat_name(seat), clock_text(clock.left)))
            .collect();
        format!("Time left: {}", clocks.join(", "))
    }

    pub fn tags(&self, is_finished: bool) -> Vec<(&'static str, String)> {
        let mut tags = vec![(CONTROL_TAG, TimeLimit::Clock(self.setting).to_string())];
        if !is_finished {
            let left = |clock: &GameClock| in_seconds(clock.left).to_string();
            let left: Vec<_> = self.now.iter().map(left).collect();
            tags.push((CLOCKS_TAG, left.join(" ")));
        }
        tags
    }
}

/// A time as a chess clock shows it.
fn clock_text(time: Duration) -> String {
    let seconds = time.as_secs();
    let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    match hours {
        0 if time < SHORT_OF_TIME => format!("0:{seconds:02}.{}", time.subsec_millis() / 100),
        0 => format!("{minutes}:{seconds:02}"),
        _ => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_shows_hours_or_tenths_only_where_they_matter() {
        let times = [0, 19_990, 20_000, 299_999, 3_661_000].map(Duration::from_millis);
        let shown = ["0:00.0", "0:19.9", "0:20", "4:59", "1:01:01"];
        assert_eq!(times.map(clock_text), shown);
    }
}
