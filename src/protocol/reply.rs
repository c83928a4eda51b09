//! The engine's replies, and their text in each dialect.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use super::dialect::Dialect;
use super::error::CommandError;
use super::game::CurrentGame;
use super::options::{self, Settings};
use super::perft::PerftCounts;
use super::response::Response;
use crate::any::{Game, Move, Outcome, Seat, Variant};
use crate::morra::{self, RoundAnalysis, rounded_up};
use crate::morris::{self, Info, Score};
use crate::text::one_line;

/// Like a drawing, it has a bar before each line, so that none can be taken for a reply.
const HELP: &str = include_str!("help.txt");

pub enum Reply {
    Handshake,
    ReadyOk,
    /// A line of a Morris search.
    Info(Info),
    /// An `info` line for a score that took no search.
    Score {
        depth: u32,
        score: Score,
        pv: Option<morra::Move>,
    },
    /// A Morra seat's mixed strategy, and the outcome of each sum.
    Round(Box<RoundAnalysis>),
    /// A warning that a best response may gain this much against the Morra strategies.
    Uncertified(f64),
    WaitingForLock,
    /// How far a Morra solve has got.
    Solving(morra::Progress),
    /// A notice that a variant file has changed the variant.
    NewGame(Variant),
    /// The move, if there is one, and the reply to ponder on.
    BestMove(Option<Move>, Option<morris::Move>),
    Perft(PerftCounts),
    /// The secret, unless `reveal` was refused, and the round if it was played.
    Revealed(Option<morra::Secret>, Option<morra::Hands>),
    Response(Response),
    Drawing(Vec<String>),
    Help,
    Error(CommandError),
}

impl Reply {
    /// The score of a finished game, from which some managers learn the result. There is none if
    /// the seat to move has won, since no score can say that.
    pub fn final_score(outcome: Outcome, turn: Seat) -> Option<Self> {
        let score = match outcome.winner {
            None => Score::Centipawns(0),
            Some(winner) if winner == turn => return None,
            Some(_) => Score::Mate { plies: 0 },
        };
        let (depth, pv) = (0, None);
        Some(Self::Score { depth, score, pv })
    }

    /// Some managers take a score of 0 with a one-move `pv` for a drawn game, so that score gets
    /// no `pv`.
    pub fn morra_score(centipoints: i32, played: &morra::Move) -> Self {
        Self::Score {
            depth: 1,
            score: Score::Centipawns(centipoints),
            pv: (centipoints != 0).then(|| played.clone()),
        }
    }
}

/// All that decides how a reply is worded.
#[derive(Clone, Copy)]
pub struct ReplyFormat<'a> {
    pub dialect: &'a Dialect,
    pub settings: &'a Settings,
    /// The game that the reply's moves belong to.
    pub current: &'a CurrentGame,
}

impl<'a> ReplyFormat<'a> {
    /// One or more lines, with no line break after the last.
    pub fn display(self, reply: &'a Reply) -> impl Display {
        fmt::from_fn(move |f| match reply {
            Reply::Handshake => self.handshake(f),
            Reply::ReadyOk => write!(f, "readyok"),
            Reply::Info(info) => self.info(f, info),
            Reply::Score { depth, score, pv } => {
                write!(f, "info depth {depth}")?;
                self.score(f, *score)?;
                // In Morris only a finished game has a score that took no search.
                self.wdl(f, |_| {
                    if score.is_decisive() {
                        [0, 0, 1000]
                    } else {
                        [0, 1000, 0]
                    }
                })?;
                nodes_and_time(f, 0, Duration::ZERO)?;
                field(f, "pv", pv.as_ref())
            }
            Reply::Round(analysis) => round(f, analysis),
            Reply::Uncertified(gap) => write!(
                f,
                "info string warning: not certified, a best reply may gain {}",
                rounded_up(*gap)
            ),
            Reply::WaitingForLock => write!(
                f,
                "info string waiting for the lock of another engine that is solving this game"
            ),
            Reply::Solving(progress) => write!(
                f,
                "info string solving attempt {} percent {:.0}",
                progress.attempt,
                100.0 * progress.fraction
            ),
            Reply::NewGame(variant) => {
                write!(f, "info string VariantPath starts a new game of {variant}")
            }
            Reply::BestMove(best, ponder) => self.best_move(f, best.as_ref(), *ponder),
            Reply::Perft(counts) => self.perft(f, counts),
            Reply::Revealed(None, _) => write!(f, "revealed none"),
            Reply::Revealed(Some(secret), hands) => {
                write!(f, "revealed {} nonce {}", secret.balls, secret.nonce)?;
                field(f, "move", hands.as_ref())
            }
            Reply::Response(response) => write!(f, "{response}"),
            Reply::Drawing(lines) => write!(f, "{}", lines.join("\n")),
            Reply::Help => write!(f, "{}", HELP.trim_end()),
            Reply::Error(error) => write!(f, "info string error: {}", one_line(&error.to_string())),
        })
    }

    fn handshake(self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "id name Moriarty {}", env!("CARGO_PKG_VERSION"))?;
        writeln!(f, "id author the Moriarty authors")?;
        for option in options::listed_in(self.dialect, &self.current.rules().variants) {
            writeln!(f, "{option}")?;
        }
        write!(f, "{}", self.dialect.handshake_done)
    }

    fn info(self, f: &mut Formatter<'_>, info: &Info) -> fmt::Result {
        write!(
            f,
            "info depth {} seldepth {}",
            info.depth, info.selective_depth
        )?;
        let has_several_lines = self.settings.search.multi_pv > 1;
        field(f, "multipv", has_several_lines.then_some(info.multi_pv))?;
        self.score(f, info.score)?;
        if info.is_lower_bound {
            write!(f, " lowerbound")?;
        }
        self.wdl(f, |game| morris::win_rates(game.position(), info))?;
        nodes_and_time(f, info.nodes, info.time)?;
        field(f, "value", info.value)?;
        let pv: Vec<_> = info.pv.iter().flat_map(|&turn| self.tokens(turn)).collect();
        field(f, "pv", (!pv.is_empty()).then(|| pv.join(" ")))
    }

    fn score(self, f: &mut Formatter<'_>, score: Score) -> fmt::Result {
        let dialect = self.dialect;
        let (unit, number) = match score {
            Score::Centipawns(centipawns) => (dialect.estimate, centipawns),
            Score::Mate { plies } if dialect.mate_counts_plies => (dialect.mate, plies),
            Score::Mate { plies } => {
                let moves = match self.current.game() {
                    Ok(Game::Morris(game)) => score.mate_in_moves(game.position()),
                    _ => None,
                };
                (dialect.mate, moves.unwrap_or(plies))
            }
        };
        write!(f, " score {unit} {number}")
    }

    /// The field `wdl` of a Morris game, if it is wanted.
    fn wdl(
        self,
        f: &mut Formatter<'_>,
        rates: impl FnOnce(&morris::Game) -> [u16; 3],
    ) -> fmt::Result {
        match self.current.game() {
            Ok(Game::Morris(game)) if self.settings.show_wdl => {
                let [win, draw, loss] = rates(game);
                write!(f, " wdl {win} {draw} {loss}")
            }
            _ => Ok(()),
        }
    }

    fn best_move(
        self,
        f: &mut Formatter<'_>,
        best: Option<&Move>,
        ponder: Option<morris::Move>,
    ) -> fmt::Result {
        let tokens = match best {
            None => vec![self.dialect.no_move.to_owned()],
            Some(&Move::Morris(turn)) => self.tokens(turn),
            Some(played) => vec![self.text(played)],
        };
        write!(f, "bestmove {}", tokens[0])?;
        // After a part of its turn the engine moves again, so there is no reply to ponder on.
        let ponder = ponder.filter(|_| self.dialect.names_ponder_move && tokens.len() == 1);
        field(f, "ponder", ponder.map(|turn| self.tokens(turn).remove(0)))
    }

    fn perft(self, f: &mut Formatter<'_>, counts: &PerftCounts) -> fmt::Result {
        let by_move = counts.by_move.iter();
        let mut lines: Vec<_> = by_move.map(|(first, n)| (self.text(first), n)).collect();
        lines.sort_unstable();
        for (first, count) in lines {
            writeln!(f, "{first}: {count}")?;
        }
        write!(f, "nodes {}", counts.total)
    }

    /// A Morris turn as one token, or under `SplitCaptures` as one for each of its actions.
    fn tokens(self, turn: morris::Move) -> Vec<String> {
        let text = |part| self.text(&Move::Morris(part));
        if self.settings.split_captures {
            turn.actions().map(|action| text(action.into())).collect()
        } else {
            vec![text(turn)]
        }
    }

    fn text(self, played: &Move) -> String {
        let game = self.current.game();
        game.expect("the game stays until its moves are written")
            .format_move(played)
    }
}

/// The fields `nodes`, `nps` and `time`.
fn nodes_and_time(f: &mut Formatter<'_>, nodes: u64, time: Duration) -> fmt::Result {
    let per_second = u128::from(nodes) * 1_000_000 / time.as_micros().max(1);
    write!(
        f,
        " nodes {nodes} nps {per_second} time {}",
        time.as_millis()
    )
}

fn round(f: &mut Formatter<'_>, analysis: &RoundAnalysis) -> fmt::Result {
    write!(f, "info string seat {} equilibrium", analysis.seat + 1)?;
    for probability in analysis.equilibrium {
        write!(f, " {probability:.6}")?;
    }
    for (sum, (pieces, expected)) in analysis.sums.iter().enumerate() {
        let pieces: Vec<String> = pieces.iter().map(ToString::to_string).collect();
        let pieces = pieces.join(",");
        write!(
            f,
            "\ninfo string sum {sum} pieces {pieces} expects {expected:.6}"
        )?;
    }
    Ok(())
}

fn field(f: &mut Formatter<'_>, name: &str, value: Option<impl Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {name} {value}"))
}
