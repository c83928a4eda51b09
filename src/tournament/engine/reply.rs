//! What an engine prints while it thinks.

use std::fmt::{self, Display};

use super::dialect::Dialect;

/// From the side of the engine that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Centipawns(i64),
    /// Moves to the end of the game, negative for a loss.
    Mate(i64),
}

/// The latest that an engine has said of its search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Thinking {
    pub score: Option<Score>,
    pub depth: Option<u32>,
}

impl Thinking {
    /// Takes in a line, and gives the move if the line names it. Anything unknown is ignored.
    pub fn hear<'a>(&mut self, line: &'a str, dialect: Dialect) -> Option<&'a str> {
        let mut words = line.split_whitespace();
        match words.next()? {
            "bestmove" => return Some(words.next().unwrap_or_default()),
            "info" => {}
            _ => return None,
        }
        let mut heard = *self;
        let mut best = None;
        while let Some(word) = words.next() {
            match word {
                "depth" => heard.depth = words.next().and_then(|depth| depth.parse().ok()),
                "score" => heard.score = score(words.next(), words.next(), dialect),
                "multipv" if words.next() != Some("1") => return None,
                "bestmove" if dialect == Dialect::Sanmill => best = words.next(),
                "string" => break,
                _ => {}
            }
        }
        *self = heard;
        best
    }
}

fn score(kind: Option<&str>, value: Option<&str>, dialect: Dialect) -> Option<Score> {
    let value = i64::from(value?.parse::<i32>().ok()?);
    match kind? {
        "cp" | "eval" => Some(Score::Centipawns(value)),
        "mate" if dialect == Dialect::Ugi => Some(Score::Mate(value / 2 + value % 2)),
        "mate" | "win" => Some(Score::Mate(value)),
        _ => None,
    }
}

impl Score {
    pub fn negated(self) -> Self {
        match self {
            Self::Centipawns(value) => Self::Centipawns(-value),
            Self::Mate(moves) => Self::Mate(-moves),
        }
    }
}

impl Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(value) => write!(f, "{:+.2}", value as f64 / 100.0),
            Self::Mate(moves) => write!(f, "{}M{}", if moves > 0 { '+' } else { '-' }, moves.abs()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(dialect: Dialect, output: &str) -> (String, Option<u32>, Option<&str>) {
        let mut thinking = Thinking::default();
        let best = output.lines().find_map(|line| thinking.hear(line, dialect));
        (
            thinking
                .score
                .map(|score| score.to_string())
                .unwrap_or_default(),
            thinking.depth,
            best,
        )
    }

    #[test]
    fn keeps_the_latest_of_the_best_line() {
        let output = "info depth 1 score cp 5\ninfo depth 2 multipv 1 score cp -35 pv d2\n\
            info depth 2 multipv 2 score cp -90\ninfo string depth 9 bestmove a1\ninfo nodes 7\nbestmove d2 ponder d6";
        assert_eq!(
            heard(Dialect::Uci, output),
            ("-0.35".into(), Some(2), Some("d2"))
        );
    }

    #[test]
    fn understands_each_dialect() {
        assert_eq!(heard(Dialect::Ugi, "info score mate 5").0, "+M3");
        assert_eq!(heard(Dialect::Ugi, "info score mate -4").0, "-M2");
        assert_eq!(heard(Dialect::Gbgp, "info score eval 120").0, "+1.20");
        assert_eq!(heard(Dialect::Gbgp, "info score win -2").0, "-M2");
        let line = "info depth 9 score cp 4 nodes 1 bestmove xg7";
        assert_eq!(
            heard(Dialect::Sanmill, line),
            ("+0.04".into(), Some(9), Some("xg7"))
        );
        assert_eq!(heard(Dialect::Uci, line).2, None);
    }

    #[test]
    fn nonsense_is_no_score() {
        assert_eq!(
            heard(Dialect::Uci, "info depth -1 score cp 99999999999\nbestmove"),
            (String::new(), None, Some(""))
        );
    }
}
