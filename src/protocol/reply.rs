//! From a [`Reply`] to its text in a dialect.

use std::fmt::{self, Display, Formatter};

use super::dialect::Dialect;
use super::error::Error;
use super::options;
use crate::any::{Outcome, Seat};
use crate::engine::{BestMove, Branch, Info, Perft, Revealed, Value};
use crate::morra::{Lesson, Note, rounded_up};
use crate::morris::Score;
use crate::text::one_line;

/// Like a drawing, it has a bar before each line, so that none can be taken for a reply.
const HELP: &str = include_str!("help.txt");

pub enum Reply {
    Handshake,
    ReadyOk,
    Info(Info),
    Note(Note),
    BestMove(Option<BestMove>),
    Perft(Perft),
    Revealed(Option<Revealed>),
    Response(Response),
    Drawing(Vec<String>),
    Help,
    Error(Error),
}

/// The answer to a query.
pub enum Response {
    Truth(bool),
    Seat(Seat),
    Result(Option<Outcome>),
    Position(String),
    Moves(Vec<String>),
    Json(serde_json::Value),
    Value(Value),
    Strategy(Vec<f64>),
    Error,
}

impl Reply {
    /// One or more lines, without the last one's ending.
    pub fn in_dialect(&self, dialect: &Dialect) -> impl Display {
        fmt::from_fn(move |f| match self {
            Self::Handshake => handshake(f, dialect),
            Self::ReadyOk => write!(f, "readyok"),
            Self::Info(report) => info(f, report, dialect),
            Self::Note(Note::Lesson(taught)) => lesson(f, taught),
            Self::Note(Note::Uncertified { gap }) => {
                let gap = rounded_up(*gap);
                write!(
                    f,
                    "info string warning: not certified, a best reply may gain {gap}"
                )
            }
            Self::BestMove(best) => best_move(f, best.as_ref(), dialect),
            Self::Perft(Perft { branches, total }) => {
                for Branch { token, lines } in branches {
                    writeln!(f, "{token}: {lines}")?;
                }
                write!(f, "nodes {total}")
            }
            Self::Revealed(None) => write!(f, "revealed none"),
            Self::Revealed(Some(Revealed { secret, round })) => {
                write!(f, "revealed {} nonce {}", secret.balls, secret.nonce)?;
                field(f, "move", round.as_ref())
            }
            Self::Response(answer) => response(f, answer),
            Self::Drawing(lines) => write!(f, "{}", lines.join("\n")),
            Self::Help => write!(f, "{}", HELP.trim_end()),
            Self::Error(cause) => write!(f, "info string error: {}", one_line(&cause.to_string())),
        })
    }
}

fn handshake(f: &mut Formatter<'_>, dialect: &Dialect) -> fmt::Result {
    writeln!(f, "id name Moriarty {}", env!("CARGO_PKG_VERSION"))?;
    writeln!(f, "id author the Moriarty authors")?;
    options::listed_in(dialect).try_for_each(|option| writeln!(f, "{option}"))?;
    write!(f, "{}ok", dialect.handshake)
}

fn info(f: &mut Formatter<'_>, info: &Info, dialect: &Dialect) -> fmt::Result {
    write!(f, "info depth {}", info.depth)?;
    field(f, "seldepth", info.selective_depth)?;
    field(f, "multipv", info.rank)?;
    match info.score {
        Score::Centipawns(points) => write!(f, " score {} {points}", dialect.estimate)?,
        Score::Mate { plies } => {
            let moves = plies.signum() * plies.unsigned_abs().div_ceil(2) as i32;
            let distance = if dialect.mate_counts_plies {
                plies
            } else {
                moves
            };
            write!(f, " score {} {distance}", dialect.mate)?;
        }
    }
    let per_second = u128::from(info.nodes) * 1_000_000 / info.time.as_micros().max(1);
    write!(
        f,
        " nodes {} nps {per_second} time {}",
        info.nodes,
        info.time.as_millis()
    )?;
    field(f, "value", info.value)?;
    field(f, "pv", (!info.pv.is_empty()).then(|| info.pv.join(" ")))
}

fn lesson(f: &mut Formatter<'_>, lesson: &Lesson) -> fmt::Result {
    write!(f, "info string seat {} equilibrium", lesson.seat + 1)?;
    lesson
        .equilibrium
        .iter()
        .try_for_each(|odds| write!(f, " {odds:.6}"))?;
    for (sum, (pieces, expected)) in lesson.sums.iter().enumerate() {
        let pieces: Vec<String> = pieces.iter().map(ToString::to_string).collect();
        write!(
            f,
            "\ninfo string sum {sum} pieces {} expects {expected:.6}",
            pieces.join(",")
        )?;
    }
    Ok(())
}

fn best_move(f: &mut Formatter<'_>, best: Option<&BestMove>, dialect: &Dialect) -> fmt::Result {
    let Some(BestMove { token, ponder }) = best else {
        return write!(f, "bestmove {}", dialect.no_move);
    };
    write!(f, "bestmove {token}")?;
    field(
        f,
        "ponder",
        ponder.as_ref().filter(|_| dialect.names_ponder_move),
    )
}

fn response(f: &mut Formatter<'_>, response: &Response) -> fmt::Result {
    write!(f, "response")?;
    match response {
        Response::Truth(truth) => write!(f, " {truth}"),
        Response::Seat(seat) => write!(f, " {}", seat + 1),
        Response::Result(None) => write!(f, " none"),
        Response::Result(Some(outcome)) => match outcome.winner {
            Some(seat) => write!(f, " p{}win", seat + 1),
            None => write!(f, " draw"),
        },
        Response::Position(position) => write!(f, " {position}"),
        Response::Moves(moves) => moves.iter().try_for_each(|token| write!(f, " {token}")),
        Response::Json(object) => write!(f, " {object}"),
        Response::Value(Value::Morris(Some(value))) => write!(f, " {value}"),
        Response::Value(Value::Morris(None)) => write!(f, " unknown"),
        Response::Value(Value::Morra(parts)) | Response::Strategy(parts) => {
            parts.iter().try_for_each(|part| write!(f, " {part:.12}"))
        }
        Response::Error => write!(f, " error"),
    }
}

fn field(f: &mut Formatter<'_>, name: &str, value: Option<impl Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {name} {value}"))
}
