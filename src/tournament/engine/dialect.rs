//! What the referee says to an engine, in each protocol.

use std::str::FromStr;

use super::sanmill;
use crate::any::{Game, Seat, Variant};
use crate::text::echo;
use crate::tournament::limits::{Clock, Limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Uci,
    Ugi,
    Gbgp,
    Sanmill,
}

impl FromStr for Dialect {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_lowercase().as_str() {
            "uci" => Ok(Self::Uci),
            "ugi" => Ok(Self::Ugi),
            "gbgp" => Ok(Self::Gbgp),
            "sanmill" => Ok(Self::Sanmill),
            _ => Err(format!(
                "proto is uci, ugi, gbgp or sanmill, not '{}'",
                echo(name)
            )),
        }
    }
}

impl Dialect {
    pub fn handshake(self) -> &'static str {
        match self {
            Self::Uci | Self::Sanmill => "uci",
            Self::Ugi => "ugi",
            Self::Gbgp => "gbgp",
        }
    }

    pub fn handshake_done(self) -> &'static str {
        match self {
            Self::Uci | Self::Sanmill => "uciok",
            Self::Ugi => "ugiok",
            Self::Gbgp => "gbgpok",
        }
    }

    /// UGI promises an `isready` after the options and after each position, not only before a game.
    pub fn awaits_each_step(self) -> bool {
        self == Self::Ugi
    }

    /// Refuses limits that the dialect's `go` cannot express.
    pub fn check(self, limits: Limits) -> Result<(), String> {
        if self == Self::Ugi && limits.count() > 1 {
            return Err("proto=ugi takes only one of movetime, tc, depth and nodes".into());
        }
        Ok(())
    }

    pub fn new_game(self) -> &'static str {
        match self {
            Self::Uci | Self::Sanmill => "ucinewgame",
            Self::Ugi => "uginewgame",
            Self::Gbgp => "newgame",
        }
    }

    /// The options by which only this dialect's engines learn the rules.
    pub fn options(self, variant: &Variant) -> Result<Vec<(&'static str, String)>, String> {
        match (self, variant) {
            (Self::Gbgp, Variant::Morris(variant)) if variant.to_string() == "twelve" => {
                Ok(vec![("TwelveMensMorris", "true".into())])
            }
            (Self::Sanmill, _) => sanmill::options(variant),
            _ => Ok(Vec::new()),
        }
    }

    /// `moves` are the game's moves as text, with a space before each.
    pub fn position(self, game: &Game, moves: &str) -> String {
        let mut line = match (self, game) {
            _ if game.has_usual_start() => "position startpos".to_owned(),
            (Self::Gbgp, Game::Morris(game)) => {
                format!("position pos {}", game.start().to_piece_lists())
            }
            (Self::Sanmill, Game::Morris(game)) => {
                format!("position fen {}", game.start().to_sanmill())
            }
            _ => format!("position fen {}", game.start_fen()),
        };
        match self {
            _ if moves.is_empty() => {}
            Self::Sanmill => line.extend([" moves", &moves.replace('x', " x")]),
            _ => line.extend([" moves", moves]),
        }
        line
    }

    /// `clocks` has an entry for each seat.
    pub fn go(self, limits: Limits, clocks: &[Option<Clock>], seat: Seat) -> String {
        let mut fields = Vec::new();
        if self != Self::Sanmill {
            // An engine with no clock is shown none: its opponent's alone would mean "move at once".
            if let Some(own) = clocks[seat] {
                fields = self.clock_fields(own, clocks);
            }
            fields.extend(
                limits
                    .move_time()
                    .map(|time| ("movetime", time.as_millis())),
            );
        }
        fields.extend(limits.depth.map(|depth| ("depth", depth.into())));
        fields.extend(limits.nodes.map(|nodes| ("nodes", nodes.into())));
        fields.iter().fold("go".to_owned(), |line, (word, value)| {
            format!("{line} {word} {value}")
        })
    }

    /// The protocols know two clocks. Where there are not just two, an engine's own stands for both.
    fn clock_fields(self, own: Clock, clocks: &[Option<Clock>]) -> Vec<(&'static str, u128)> {
        let pair = match *clocks {
            [Some(first), Some(second)] => [first, second],
            _ => [own; 2],
        };
        // UGI rules out a time of 0, and many UCI engines take it for no limit.
        let times = pair.map(|clock| clock.left.as_millis().max(1));
        let increments = pair.map(|clock| clock.increment().as_millis());
        let values = times.into_iter().chain(increments);
        if self == Self::Ugi {
            let words = ["p1time", "p2time", "p1inc", "p2inc"];
            return words.into_iter().zip(values).collect();
        }
        let words = ["wtime", "btime", "winc", "binc", "movestogo"];
        let values = values.chain(own.moves_to_go().map(u128::from));
        let fields = words.into_iter().zip(values);
        fields.filter(|&(_, value)| value > 0).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::tournament::limits::Time;

    fn timed(control: &str) -> Limits {
        Limits {
            time: Some(Time::Clock(control.parse().unwrap())),
            ..Limits::default()
        }
    }

    #[test]
    fn each_dialect_gets_the_clock_fields_that_it_defines() {
        let limits = timed("40/2");
        let mut spent = timed("1+0.5").clock().unwrap();
        spent.spend(Duration::from_secs(9));
        let go = |dialect: Dialect| dialect.go(limits, &[limits.clock(), Some(spent)], 0);
        let uci = "go wtime 2000 btime 1 binc 500 movestogo 40";
        assert_eq!(go(Dialect::Uci), uci);
        assert_eq!(go(Dialect::Gbgp), uci);
        assert_eq!(
            go(Dialect::Ugi),
            "go p1time 2000 p2time 1 p1inc 0 p2inc 500"
        );
        assert_eq!(go(Dialect::Sanmill), "go");
    }

    #[test]
    fn an_engine_sees_two_clocks_or_none() {
        let deep = Limits {
            depth: Some(8),
            ..Limits::default()
        };
        let clocks = [None, timed("2+1").clock()];
        assert_eq!(Dialect::Uci.go(deep, &clocks, 0), "go depth 8");
        assert_eq!(
            Dialect::Ugi.go(timed("2+1"), &clocks, 1),
            "go p1time 2000 p2time 2000 p1inc 1000 p2inc 1000"
        );
    }
}
