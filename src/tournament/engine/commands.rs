//! The `position` and `go` commands that the referee sends, in each protocol.

use std::str::FromStr;

use super::sanmill;
use crate::any::{Game, Seat};
use crate::morris::{Color, Position};
use crate::protocol::dialect::{DIALECTS, Dialect, GBGP, UCI};
use crate::text::echo;
use crate::tournament::time_control::{GameClock, TimeControl};

/// The value of `proto`: one of the dialects, or UCI with Sanmill's habits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Protocol {
    pub dialect: &'static Dialect,
    is_sanmill: bool,
}

impl Default for Protocol {
    fn default() -> Self {
        Self::UCI
    }
}

impl FromStr for Protocol {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let is_named = |dialect: &&Dialect| dialect.handshake.eq_ignore_ascii_case(name);
        match DIALECTS.into_iter().find(is_named) {
            Some(dialect) => Ok(Self {
                dialect,
                is_sanmill: false,
            }),
            None if name.eq_ignore_ascii_case("sanmill") => Ok(Self::SANMILL),
            None => Err(format!(
                "proto is uci, ugi, gbgp or sanmill, not '{}'",
                echo(name)
            )),
        }
    }
}

impl Protocol {
    pub const UCI: Self = Self {
        dialect: &UCI,
        is_sanmill: false,
    };
    pub const SANMILL: Self = Self {
        dialect: &UCI,
        is_sanmill: true,
    };

    /// Refuses a time control that its `go` cannot express.
    pub fn check(self, control: TimeControl) -> Result<(), String> {
        if self.dialect.has_one_limit && control.count() > 1 {
            let name = self.dialect.handshake;
            return Err(format!(
                "proto={name} takes only one of movetime, tc, depth and nodes"
            ));
        }
        Ok(())
    }

    /// `moves` are the game's moves as text, with a space before each.
    pub fn position(self, game: &Game, moves: &str) -> String {
        let start = match game {
            Game::Morris(game) if self.is_sanmill => return sanmill::position(game),
            _ if game.has_usual_start() => "startpos".to_owned(),
            Game::Morris(game)
                if self.dialect.uses_piece_lists && fits_piece_lists(game.start_position()) =>
            {
                format!("pos {}", game.start_position().to_piece_lists())
            }
            _ => format!("fen {}", game.start_fen()),
        };
        match moves {
            "" => format!("position {start}"),
            _ => format!("position {start} moves{moves}"),
        }
    }

    /// `clocks` has an entry for each seat.
    pub fn go(self, control: TimeControl, clocks: &[Option<GameClock>], seat: Seat) -> String {
        let mut fields = Vec::new();
        if !self.is_sanmill {
            // An engine with no clock is shown none: its opponent's alone would mean "move at once".
            if let Some(own) = clocks[seat] {
                fields = self.clock_fields(own, clocks);
            }
            let move_time = control.move_time();
            fields.extend(move_time.map(|time| ("movetime", time.as_millis())));
        }
        fields.extend(control.depth.map(|depth| ("depth", depth.into())));
        fields.extend(control.nodes.map(|nodes| ("nodes", nodes.into())));
        fields.iter().fold("go".to_owned(), |line, (word, value)| {
            format!("{line} {word} {value}")
        })
    }

    /// The `go` that only `stop` ends.
    pub fn go_infinite(self) -> &'static str {
        // GBGP has no word for it.
        if self.dialect == &GBGP {
            "go"
        } else {
            "go infinite"
        }
    }

    /// The protocols know two clocks. Where there are not just two, an engine's own stands for both.
    fn clock_fields(
        self,
        own: GameClock,
        clocks: &[Option<GameClock>],
    ) -> Vec<(&'static str, u128)> {
        let pair = match *clocks {
            [Some(first), Some(second)] => [first, second],
            _ => [own; 2],
        };
        // UGI rules out a time of 0, and many UCI engines take it for no limit.
        let times = pair.map(|clock| clock.left.as_millis().max(1));
        let increments = pair.map(|clock| clock.increment().as_millis());
        let values = times.into_iter().chain(increments);
        let mut fields: Vec<_> = self.dialect.clock_words.into_iter().zip(values).collect();
        if !self.dialect.has_one_limit {
            fields.retain(|&(_, value)| value > 0);
            fields.extend(own.moves_to_go().map(|moves| ("movestogo", moves.into())));
        }
        fields
    }
}

/// Piece lists leave the hands to be worked out, and have no place for the state of the regional games.
fn fits_piece_lists(position: &Position) -> bool {
    let variant = position.variant();
    let hands = |position: &Position| Color::BOTH.map(|color| position.hand(color));
    let read_back = Position::from_piece_lists(&position.to_piece_lists(), variant);
    variant.fast_rules().is_some() && read_back.is_ok_and(|read| hands(&read) == hands(position))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::tournament::time_control::TimeLimit;

    fn protocol(name: &str) -> Protocol {
        name.parse().unwrap()
    }

    fn timed(control: &str) -> TimeControl {
        TimeControl {
            time: Some(TimeLimit::Clock(control.parse().unwrap())),
            ..TimeControl::default()
        }
    }

    #[test]
    fn each_dialect_gets_the_clock_fields_that_it_defines() {
        let control = timed("40/2");
        let mut spent = timed("1+0.5").clock().unwrap();
        spent.spend(Duration::from_secs(9));
        let go = |protocol: Protocol| protocol.go(control, &[control.clock(), Some(spent)], 0);
        let uci = "go wtime 2000 btime 1 binc 500 movestogo 40";
        assert_eq!(go(Protocol::UCI), uci);
        assert_eq!(go(protocol("gbgp")), uci);
        assert_eq!(
            go(protocol("ugi")),
            "go p1time 2000 p2time 1 p1inc 0 p2inc 500"
        );
        assert_eq!(go(Protocol::SANMILL), "go");
    }

    #[test]
    fn a_position_that_piece_lists_cannot_hold_is_sent_as_a_fen() {
        for (fen, form) in [
            ("nine W../B../.../....../.../.../... w 8 8 0 2", "pos"),
            ("nine W../B../.../....../.../.../... w 5 5 0 2", "pos"),
            ("lasker W../B../.../....../.../.../... w 9 5 0 2", "fen"),
            ("russian W../B../.../....../.../.../... w 8 8 0 2", "fen"),
        ] {
            let game = Game::from_fen(&crate::any::Rules::default(), fen).unwrap();
            let position = protocol("gbgp").position(&game, "");
            assert!(
                position.starts_with(&format!("position {form} ")),
                "{position}"
            );
        }
    }

    #[test]
    fn an_engine_sees_two_clocks_or_none() {
        let deep = TimeControl {
            depth: Some(8),
            ..TimeControl::default()
        };
        let clocks = [None, timed("2+1").clock()];
        assert_eq!(Protocol::UCI.go(deep, &clocks, 0), "go depth 8");
        assert_eq!(
            protocol("ugi").go(timed("2+1"), &clocks, 1),
            "go p1time 2000 p2time 2000 p1inc 1000 p2inc 1000"
        );
    }
}
