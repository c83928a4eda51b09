//! What a line from an engine means.

use std::fmt::{self, Display};
use std::str::SplitWhitespace;

use super::dialect::Dialect;
use super::options::Listed;
use crate::text::echo;

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Name(String),
    Option(Listed),
    /// `uciok`, or the dialect's word for it.
    HandshakeDone,
    Ready,
    Info(Thinking),
    /// The token, with what the same line says of the search.
    Move(String, Thinking),
    /// The code of an error that Sanmill gives in place of a move.
    Error(String),
}

/// What an engine has said of its search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Thinking {
    pub score: Option<Score>,
    pub depth: Option<u32>,
}

/// From the side of the engine that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Centipawns(i64),
    /// Moves to the end of the game, negative for a loss.
    Mate(i64),
}

impl Reply {
    /// `None` for a line that the referee has no use for. As UCI asks, unknown words are skipped.
    pub fn parse(line: &str, dialect: Dialect) -> Option<Self> {
        let line = line.trim_start_matches('\u{feff}').trim_start();
        let mut words = line.split_whitespace();
        loop {
            return match words.next()? {
                "id" => after("name", words).map(|name| Self::Name(name.join(" "))),
                "option" => after("name", words).map(|words| Self::Option(Listed::parse(&words))),
                "readyok" => Some(Self::Ready),
                "info" => info(words, dialect),
                // In the middle of an engine's chatter, the word alone is not yet a move.
                "bestmove" if line.starts_with("bestmove") || is_a_move(words.clone()) => {
                    let token = words.next().unwrap_or_default();
                    Some(Self::Move(token.to_owned(), Thinking::default()))
                }
                word if word == dialect.handshake_done() => Some(Self::HandshakeDone),
                _ => continue,
            };
        }
    }
}

/// The rest of the words, if they begin with `first`.
fn after<'a>(first: &str, mut words: SplitWhitespace<'a>) -> Option<Vec<&'a str>> {
    (words.next()? == first).then(|| words.collect())
}

fn is_a_move(mut words: SplitWhitespace) -> bool {
    words.next().is_some() && words.next().is_none_or(|word| word == "ponder")
}

fn info(mut words: SplitWhitespace, dialect: Dialect) -> Option<Reply> {
    let mut thinking = Thinking::default();
    while let Some(word) = words.next() {
        match word {
            "depth" => thinking.depth = words.next().and_then(|depth| depth.parse().ok()),
            "score" => thinking.score = score(&mut words, dialect),
            "multipv" if words.next() != Some("1") => return None,
            "bestmove" if dialect == Dialect::Sanmill => {
                return Some(Reply::Move(words.next()?.to_owned(), thinking));
            }
            "string" if dialect == Dialect::Sanmill => return sanmill_error(words),
            "string" => break,
            _ => {}
        }
    }
    Some(Reply::Info(thinking))
}

/// Takes no word unless the first is a kind of score.
fn score(words: &mut SplitWhitespace, dialect: Dialect) -> Option<Score> {
    let score: fn(i64) -> Score = match words.clone().next()? {
        "cp" | "eval" => Score::Centipawns,
        "mate" if dialect == Dialect::Ugi => |plies| Score::Mate(plies / 2 + plies % 2),
        "mate" | "win" => Score::Mate,
        _ => return None,
    };
    Some(score(words.nth(1)?.parse::<i32>().ok()?.into()))
}

fn sanmill_error(words: SplitWhitespace) -> Option<Reply> {
    let json = after("sanmill_error", words)?.join(" ");
    let error: serde_json::Value = serde_json::from_str(&json).unwrap_or_default();
    let code = error["code"].as_str().unwrap_or_default();
    Some(Reply::Error(echo(code)))
}

impl Thinking {
    pub fn update(&mut self, later: Self) {
        self.score = later.score.or(self.score);
        self.depth = later.depth.or(self.depth);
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

/// `SCORE/DEPTH`, as chess managers write it, less what the engine did not say.
impl Display for Thinking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.score {
            Some(Score::Centipawns(value)) => write!(f, "{:+.2}", value as f64 / 100.0)?,
            Some(Score::Mate(moves @ 1..)) => write!(f, "+M{moves}")?,
            Some(Score::Mate(moves)) => write!(f, "-M{}", moves.abs())?,
            None => {}
        }
        self.depth.map_or(Ok(()), |depth| write!(f, "/{depth}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The thinking and then the move, as far as the output gives them.
    fn heard(dialect: Dialect, output: &str) -> String {
        let mut thinking = Thinking::default();
        for line in output.lines() {
            match Reply::parse(line, dialect) {
                Some(Reply::Info(later)) => thinking.update(later),
                Some(Reply::Move(token, last)) => {
                    thinking.update(last);
                    return format!("{thinking} '{token}'");
                }
                _ => {}
            }
        }
        thinking.to_string()
    }

    #[test]
    fn keeps_the_latest_of_the_best_line() {
        let output = "info depth 1 score cp 5\n\
            info depth 2 multipv 1 score cp -35 pv d2\n\
            info depth 2 multipv 2 score cp -90\n\
            info string depth 9 bestmove a1\n\
            info nodes 7\n\
            bestmove d2 ponder d6";
        assert_eq!(heard(Dialect::Uci, output), "-0.35/2 'd2'");
    }

    #[test]
    fn understands_each_dialect() {
        let with_move = "info depth 9 score cp 4 nodes 1 bestmove xg7";
        for (dialect, line, expected) in [
            (Dialect::Ugi, "info score mate 5", "+M3"),
            (Dialect::Ugi, "info score mate -4", "-M2"),
            (Dialect::Gbgp, "info score eval 120", "+1.20"),
            (Dialect::Gbgp, "info score win -2", "-M2"),
            (Dialect::Sanmill, with_move, "+0.04/9 'xg7'"),
            (Dialect::Sanmill, "info score 0 bestmove none", " 'none'"),
            (Dialect::Uci, with_move, "+0.04/9"),
        ] {
            assert_eq!(heard(dialect, line), expected, "{line}");
        }
        let error = r#"info string sanmill_error {"code": "no move"}"#;
        let code = Reply::Error("no move".into());
        assert_eq!(Reply::parse(error, Dialect::Sanmill), Some(code));
    }

    #[test]
    fn unknown_words_are_skipped() {
        for line in ["\u{feff}uciok", " \tuciok ", "joho uciok", "uciok joho"] {
            let reply = Reply::parse(line, Dialect::Uci);
            assert_eq!(reply, Some(Reply::HandshakeDone), "{line}");
        }
        assert_eq!(Reply::parse("uciok", Dialect::Ugi), None);
        let output = "no bestmove\nthe bestmove so far is a1\njoho info depth 3\njoho bestmove d2";
        assert_eq!(heard(Dialect::Uci, output), "/3 'd2'");
    }

    #[test]
    fn nonsense_is_no_score() {
        let output = "info depth -1 score cp 99999999999\ninfo score\nbestmove";
        assert_eq!(heard(Dialect::Uci, output), " ''");
        let least = "info score mate -2147483648";
        assert_eq!(heard(Dialect::Uci, least), "-M2147483648");
    }
}
