//! Turns each command into calls on the engine, and what comes back into replies.

use std::io::{self, Write};

use super::command::{Command, Kind, Query};
use super::dialect::{self, Dialect};
use super::reply::{Reply, Response};
use crate::engine::{Ending, Engine, Error, Event, Value};
use crate::game::Game;

/// Whether something ended in an error line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    Refused,
}

pub struct Interpreter<W> {
    pub engine: Engine,
    dialect: &'static Dialect,
    output: W,
}

impl<W: Write> Interpreter<W> {
    pub fn new(engine: Engine, output: W) -> Self {
        Self {
            engine,
            dialect: &dialect::UCI,
            output,
        }
    }

    pub fn execute(&mut self, command: Command) -> io::Result<Verdict> {
        let kind = command.kind();
        match self.answer(command) {
            Ok(reply) => self.conclude(reply),
            Err(refusal) => self.refuse(kind, refusal.0),
        }
    }

    /// Passes on news from the search thread.
    pub fn report(&mut self, event: Event) -> io::Result<Verdict> {
        let reply = match event {
            Event::Progress(info) => Some(Reply::Info(info)),
            Event::Finished => {
                self.engine.join_search();
                None
            }
        };
        self.conclude(reply)
    }

    fn answer(&mut self, command: Command) -> Result<Option<Reply>, Refusal> {
        let engine = &mut self.engine;
        match command {
            Command::Handshake(dialect) => {
                self.dialect = dialect;
                return Ok(Some(Reply::Handshake));
            }
            Command::IsReady => {
                engine.prepare()?;
                return Ok(Some(Reply::ReadyOk));
            }
            Command::Go(go) => return Ok(engine.go(&go)?.map(Reply::Info)),
            Command::Reveal { seat, other_hand } => {
                return Ok(Some(Reply::Revealed(Some(
                    engine.reveal(seat, other_hand)?,
                ))));
            }
            Command::Query(query) => return Ok(Some(Reply::Response(respond(engine, query)?))),
            Command::Draw => return Ok(Some(Reply::Drawing(engine.game()?.drawing()))),
            Command::Help => return Ok(Some(Reply::Help)),
            Command::Malformed { reason, .. } => return Err(Refusal(reason)),
            Command::SetOption(setting) => engine.set(setting)?,
            Command::NewGame => engine.new_game()?,
            Command::Position { start, moves } => engine.set_position(start, moves)?,
            Command::Move(moves) => engine.play(&moves)?,
            Command::Undo(count) => engine.undo(count)?,
            Command::Perft(depth) => engine.perft(depth)?,
            Command::Stop | Command::Quit => engine.stop(),
            Command::PonderHit => engine.ponder_hit(),
            Command::Debug => {}
        }
        Ok(None)
    }

    /// Sends any faults met on the way, a reply, and the search's last word if that has become due.
    fn conclude(&mut self, reply: Option<Reply>) -> io::Result<Verdict> {
        let ending = self.engine.take_ending().map(|ending| match ending {
            Ending::Move(best) => Reply::BestMove(best),
            Ending::Perft(Some(counts)) => Reply::Perft(counts),
            Ending::Perft(None) => Reply::Error("perft was cut short".into()),
        });
        let faults = self.engine.take_faults().into_iter().map(Reply::Error);
        let notes = self.engine.take_notes().into_iter().map(Reply::Note);
        self.send(faults.chain(notes).chain(reply).chain(ending))
    }

    /// Sends an error, and then whatever the sender of this kind of command is waiting for.
    fn refuse(&mut self, kind: Kind, reason: String) -> io::Result<Verdict> {
        if kind == Kind::Position {
            self.engine.withhold_position();
        }
        let awaited = match kind {
            Kind::IsReady => Some(Reply::ReadyOk),
            Kind::Go => Some(Reply::BestMove(None)),
            Kind::Query => Some(Reply::Response(Response::Error)),
            Kind::Reveal => Some(Reply::Revealed(None)),
            Kind::Position | Kind::Other => None,
        };
        self.send([Reply::Error(reason)].into_iter().chain(awaited))
    }

    fn send(&mut self, replies: impl Iterator<Item = Reply>) -> io::Result<Verdict> {
        let mut verdict = Verdict::Accepted;
        for reply in replies {
            let text = reply.in_dialect(self.dialect);
            log::debug!("> {text}");
            writeln!(self.output, "{text}")?;
            if matches!(reply, Reply::Error(_)) {
                verdict = Verdict::Refused;
            }
        }
        self.output.flush()?;
        Ok(verdict)
    }
}

/// Why a command was refused, by the grammar or by the engine.
struct Refusal(String);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

fn respond(engine: &mut Engine, query: Query) -> Result<Response, Error> {
    Ok(match query {
        // A manager that sent a bad position ends the game on these two.
        Query::GameOver => {
            Response::Truth(engine.game().map_or(true, |game| game.outcome().is_some()))
        }
        Query::Result => Response::Result(engine.game().ok().and_then(Game::outcome)),
        Query::P1Turn => Response::Truth(engine.game()?.turn() == 0),
        Query::Turn => Response::Seat(engine.game()?.turn()),
        Query::Fen => Response::Text(engine.game()?.fen()),
        Query::Moves => Response::Words(engine.game()?.legal_moves()),
        Query::State => Response::Text(engine.state()?.to_string()),
        Query::Board => Response::Text(engine.board()?.to_string()),
        Query::Strategy(seat) => Response::Fractions(engine.strategy(seat)?),
        Query::Value => match engine.value()? {
            Value::Morris(Some(value)) => Response::Text(value.to_string()),
            Value::Morris(None) => Response::Text("unknown".into()),
            Value::Morra(scores) => Response::Fractions(scores),
        },
    })
}
