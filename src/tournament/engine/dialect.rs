//! What the referee says to an engine, in each protocol.

use std::fmt::Write;
use std::str::FromStr;
use std::time::Duration;

use crate::game::{Game, Variant};
use crate::morris;
use crate::text::echo;
use crate::tournament::limits::{Clock, Limits};

/// Sanmill's strongest play without its database.
const SANMILL_STRENGTH: [(&str, &str); 7] = [
    ("SkillLevel", "30"),
    ("Algorithm", "2"),
    ("DeveloperMode", "false"),
    ("DrawOnHumanExperience", "true"),
    ("MoveTimeMs", "0"),
    ("IDSEnabled", "true"),
    ("StrictFailurePolicy", "true"),
];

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
    /// The first command. The engine ends its answer with this word and `ok`.
    pub fn handshake(self) -> &'static str {
        match self {
            Self::Uci | Self::Sanmill => "uci",
            Self::Ugi => "ugi",
            Self::Gbgp => "gbgp",
        }
    }

    pub fn new_game(self) -> &'static str {
        match self {
            Self::Uci | Self::Sanmill => "ucinewgame",
            Self::Ugi => "uginewgame",
            Self::Gbgp => "newgame",
        }
    }

    /// The options by which only this dialect's engines learn the rules.
    pub fn options(self, variant: Variant) -> Result<Vec<(&'static str, String)>, String> {
        match (self, variant) {
            (Self::Gbgp, Variant::Morris(morris::Variant::TWELVE)) => {
                Ok(vec![("TwelveMensMorris", "true".into())])
            }
            (Self::Sanmill, Variant::Morris(morris))
                if morris.men() >= 9 && !morris.first_mill_wins() =>
            {
                const FULL_BOARD_DRAWS: &str = "4";
                let rules = [
                    ("PiecesCount", morris.men().to_string()),
                    (
                        "HasDiagonalLines",
                        morris.board().has_diagonals().to_string(),
                    ),
                    (
                        "MayMoveInPlacingPhase",
                        morris.slides_while_placing().to_string(),
                    ),
                    ("MayFly", morris.has_flying().to_string()),
                    ("BoardFullAction", FULL_BOARD_DRAWS.into()),
                ];
                Ok(SANMILL_STRENGTH
                    .into_iter()
                    .map(|(name, value)| (name, value.into()))
                    .chain(rules)
                    .collect())
            }
            (Self::Sanmill, _) => Err(format!("Sanmill does not play {variant}")),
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

    /// `clocks` are the first player's and the second's.
    pub fn go(
        self,
        limits: Limits,
        clocks: [Option<Clock>; 2],
        moves_to_go: Option<u32>,
    ) -> String {
        let mut line = "go".to_owned();
        let mut add = |word: &str, value: Option<u128>| {
            if let Some(value) = value {
                let _ = write!(line, " {word} {value}");
            }
        };
        if self != Self::Sanmill {
            let (times, increments) = match self {
                Self::Ugi => (["p1time", "p2time"], ["p1inc", "p2inc"]),
                _ => (["wtime", "btime"], ["winc", "binc"]),
            };
            for (word, clock) in times.into_iter().zip(clocks) {
                add(word, clock.map(|clock| clock.left.as_millis()));
            }
            for (word, clock) in increments.into_iter().zip(clocks) {
                add(word, clock.map(|clock| clock.increment().as_millis()));
            }
            add("movestogo", moves_to_go.map(u128::from));
            add("movetime", limits.move_time().map(|time| time.as_millis()));
        }
        add("depth", limits.depth.map(u128::from));
        add("nodes", limits.nodes.map(u128::from));
        line
    }

    /// Sanmill overshoots any time that it is given, so the referee keeps its time with `stop`.
    pub fn stop_after(self, limits: Limits, clock: Option<Clock>) -> Option<Duration> {
        let share = |clock: Clock| {
            (clock.left / clock.moves_to_go().unwrap_or(30) + clock.increment()).min(clock.left / 2)
        };
        limits
            .move_time()
            .or(clock.map(share))
            .filter(|_| self == Self::Sanmill)
    }
}
