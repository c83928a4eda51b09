//! What a line from an engine means.

use std::fmt::{self, Display};
use std::str::SplitWhitespace;

use super::commands::Protocol;
use super::options::DeclaredOption;
use crate::protocol::dialect::DIALECTS;
use crate::text::{echo, printable};

/// How much of an engine's line a forfeit or an error repeats.
const MAX_QUOTED_CHARS: usize = 300;
/// How Sanmill begins an `info string` when it cannot follow an option.
const SANMILL_SETUP_ERRORS: [&str; 3] = [
    "unsupported setoption",
    "perfect database init failed",
    "perfect database unsupported",
];

#[derive(Debug, PartialEq, Eq)]
pub enum EngineMessage {
    Name(String),
    Option(DeclaredOption),
    /// `uciok`, or the dialect's word for it.
    HandshakeDone,
    Ready,
    Info(MoveEvaluation),
    /// The token, with what the same line says of the search.
    BestMove(String, MoveEvaluation),
    /// The text of an `info string error`.
    Error(String),
    /// The code of an error that Sanmill gives in place of a move.
    SanmillError(String),
}

/// What an engine has said of its search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveEvaluation {
    pub score: Option<ReportedScore>,
    pub depth: Option<u32>,
}

/// From the side of the engine that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportedScore {
    Centipawns(i64),
    /// Moves to the end of the game, negative for a loss.
    Mate(i64),
}

impl EngineMessage {
    /// `None` for a line that the referee has no use for.
    ///
    /// As UCI asks, unknown words at the start are skipped. They are not skipped before a move,
    /// since engines often mention their best move in debugging output.
    pub fn parse(line: &str, protocol: Protocol) -> Option<Self> {
        let mut words = line.trim_start_matches('\u{feff}').split_whitespace();
        let mut is_first = true;
        loop {
            return match words.next()? {
                "id" => after("name", words).map(|name| Self::Name(name.join(" "))),
                "option" => {
                    after("name", words).map(|words| Self::Option(DeclaredOption::parse(&words)))
                }
                "readyok" => Some(Self::Ready),
                "info" => info(words, protocol)
                    .filter(|message| is_first || matches!(message, Self::Info(_))),
                "bestmove" => is_first.then(|| {
                    let token = words.next().unwrap_or_default();
                    Self::BestMove(token.to_owned(), MoveEvaluation::default())
                }),
                word if word == protocol.dialect.handshake_done => Some(Self::HandshakeDone),
                _ => {
                    is_first = false;
                    continue;
                }
            };
        }
    }
}

/// The start of an engine's line, made safe to show.
pub fn quotable(line: &str) -> String {
    let start: String = line.trim().chars().take(MAX_QUOTED_CHARS).collect();
    printable(&start).into_owned()
}

/// The rest of the words, if they begin with `first`.
fn after<'a>(first: &str, mut words: SplitWhitespace<'a>) -> Option<Vec<&'a str>> {
    (words.next()? == first).then(|| words.collect())
}

fn info(mut words: SplitWhitespace, protocol: Protocol) -> Option<EngineMessage> {
    let mut evaluation = MoveEvaluation::default();
    while let Some(word) = words.next() {
        match word {
            "depth" => evaluation.depth = words.next().and_then(|depth| depth.parse().ok()),
            "score" => evaluation.score = score(&mut words, protocol),
            "multipv" if words.next() != Some("1") => return None,
            "bestmove" if protocol == Protocol::SANMILL => {
                let token = words.next()?.to_owned();
                return Some(EngineMessage::BestMove(token, evaluation));
            }
            "string" => {
                let text = words.collect::<Vec<_>>().join(" ");
                return error(&text, protocol).or(Some(EngineMessage::Info(evaluation)));
            }
            _ => {}
        }
    }
    Some(EngineMessage::Info(evaluation))
}

/// Takes no word unless the first is a kind of score, in any dialect.
fn score(words: &mut SplitWhitespace, protocol: Protocol) -> Option<ReportedScore> {
    let kind = words.clone().next()?;
    let is_mate = DIALECTS.iter().any(|dialect| dialect.mate == kind);
    if !is_mate && !DIALECTS.iter().any(|dialect| dialect.estimate == kind) {
        return None;
    }
    let value = i64::from(words.nth(1)?.parse::<i32>().ok()?);
    Some(match is_mate {
        true if protocol.dialect.mate_counts_plies => ReportedScore::Mate(value / 2 + value % 2),
        true => ReportedScore::Mate(value),
        false => ReportedScore::Centipawns(value),
    })
}

/// Reads the text of an `info string`, if it reports an error.
fn error(text: &str, protocol: Protocol) -> Option<EngineMessage> {
    let is_sanmill = protocol == Protocol::SANMILL;
    if is_sanmill && let Some(json) = text.strip_prefix("sanmill_error") {
        let error: serde_json::Value = serde_json::from_str(json).unwrap_or_default();
        let code = error["code"].as_str().unwrap_or_default();
        return Some(EngineMessage::SanmillError(echo(code)));
    }
    let first_word = text.split([' ', ':', ',', '!']).next()?;
    let is_sanmills = |start: &&str| is_sanmill && text.starts_with(start);
    let is_error =
        first_word.eq_ignore_ascii_case("error") || SANMILL_SETUP_ERRORS.iter().any(is_sanmills);
    is_error.then(|| EngineMessage::Error(quotable(text)))
}

impl MoveEvaluation {
    pub fn update(&mut self, later: Self) {
        self.score = later.score.or(self.score);
        self.depth = later.depth.or(self.depth);
    }
}

/// `SCORE/DEPTH`, as chess managers write it, less what the engine did not say.
impl Display for MoveEvaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.score {
            Some(ReportedScore::Centipawns(value)) => write!(f, "{:+.2}", value as f64 / 100.0)?,
            Some(ReportedScore::Mate(moves @ 1..)) => write!(f, "+M{moves}")?,
            Some(ReportedScore::Mate(moves)) => write!(f, "-M{}", moves.abs())?,
            None => {}
        }
        self.depth.map_or(Ok(()), |depth| write!(f, "/{depth}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ugi() -> Protocol {
        "ugi".parse().unwrap()
    }

    /// The evaluation and then the move, as far as the output gives them.
    fn heard(protocol: Protocol, output: &str) -> String {
        let mut evaluation = MoveEvaluation::default();
        for line in output.lines() {
            match EngineMessage::parse(line, protocol) {
                Some(EngineMessage::Info(later)) => evaluation.update(later),
                Some(EngineMessage::BestMove(token, last)) => {
                    evaluation.update(last);
                    return format!("{evaluation} '{token}'");
                }
                _ => {}
            }
        }
        evaluation.to_string()
    }

    #[test]
    fn keeps_the_latest_of_the_best_line() {
        let output = "info depth 1 score cp 5\n\
            info depth 2 multipv 1 score cp -35 pv d2\n\
            info depth 2 multipv 2 score cp -90\n\
            info string depth 9 bestmove a1\n\
            info nodes 7\n\
            bestmove d2 ponder d6";
        assert_eq!(heard(Protocol::UCI, output), "-0.35/2 'd2'");
    }

    #[test]
    fn understands_each_dialect() {
        let with_move = "info depth 9 score cp 4 nodes 1 bestmove xg7";
        for (protocol, line, expected) in [
            (ugi(), "info score mate 5", "+M3"),
            (ugi(), "info score mate -4", "-M2"),
            ("gbgp".parse().unwrap(), "info score eval 120", "+1.20"),
            ("gbgp".parse().unwrap(), "info score win -2", "-M2"),
            (Protocol::SANMILL, with_move, "+0.04/9 'xg7'"),
            (Protocol::SANMILL, "info score 0 bestmove none", " 'none'"),
            (Protocol::UCI, with_move, "+0.04/9"),
        ] {
            assert_eq!(heard(protocol, line), expected, "{line}");
        }
        let error = r#"info string sanmill_error {"code": "no move"}"#;
        let code = EngineMessage::SanmillError("no move".into());
        assert_eq!(EngineMessage::parse(error, Protocol::SANMILL), Some(code));
    }

    #[test]
    fn unknown_words_are_skipped() {
        for line in ["\u{feff}uciok", " \tuciok ", "joho uciok", "uciok joho"] {
            let reply = EngineMessage::parse(line, Protocol::UCI);
            assert_eq!(reply, Some(EngineMessage::HandshakeDone), "{line}");
        }
        assert_eq!(EngineMessage::parse("uciok", ugi()), None);
        assert_eq!(heard(Protocol::UCI, "joho info depth 3"), "/3");
    }

    #[test]
    fn the_word_bestmove_inside_a_line_is_no_move() {
        for protocol in [Protocol::UCI, ugi(), Protocol::SANMILL] {
            for line in [
                "no bestmove",
                "debug: bestmove a1",
                "[search] new bestmove a1 ponder a4",
                "bestmoves bestmove a1",
                "info string bestmove a1",
                "sent info bestmove a1",
            ] {
                let output = format!("{line}\n \tbestmove d2");
                assert_eq!(heard(protocol, &output), " 'd2'", "{line}");
            }
        }
    }

    #[test]
    fn an_error_is_known_by_its_first_word() {
        let error = |line: &str| match EngineMessage::parse(line, Protocol::UCI) {
            Some(EngineMessage::Error(error)) => Some(error),
            _ => None,
        };
        for said in ["error: no file", "ERROR no file", "Error:no file", "error"] {
            assert_eq!(error(&format!("info string {said}")).as_deref(), Some(said));
        }
        for line in [
            "info string no error",
            "info string errors: 0",
            "info string",
        ] {
            assert_eq!(error(line), None);
        }
    }

    #[test]
    fn nonsense_is_no_score() {
        let output = "info depth -1 score cp 99999999999\ninfo score\nbestmove";
        assert_eq!(heard(Protocol::UCI, output), " ''");
        let least = "info score mate -2147483648";
        assert_eq!(heard(Protocol::UCI, least), "-M2147483648");
    }
}
