//! Turns each command into calls on the engine, and what comes back into replies.

use std::io::{self, Write};

use super::command::{Command, Kind, Query};
use super::dialect::{self, Dialect};
use super::error::Error;
use super::reply::{Reply, Response};
use crate::any::Game;
use crate::engine::{Activity, Ending, Engine, Event};

/// Whether something ended in an error line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    Refused,
}

pub struct Interpreter<W> {
    engine: Engine,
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

    pub fn activity(&self) -> Activity {
        self.engine.activity()
    }

    pub fn execute(&mut self, command: Command) -> io::Result<Verdict> {
        let kind = command.kind();
        match self.answer(command) {
            Ok(reply) => self.conclude(reply),
            Err(error) => self.refuse(kind, error),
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

    fn answer(&mut self, command: Command) -> Result<Option<Reply>, Error> {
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
                let revealed = engine.reveal(seat, other_hand)?;
                return Ok(Some(Reply::Revealed(Some(revealed))));
            }
            Command::Query(query) => return Ok(Some(Reply::Response(respond(engine, query)?))),
            Command::Draw => return Ok(Some(Reply::Drawing(engine.game()?.drawing()))),
            Command::Help => return Ok(Some(Reply::Help)),
            Command::Malformed { cause, .. } => return Err(cause.into()),
            Command::SetOption(setting) => engine.set(setting)?,
            Command::NewGame => engine.new_game()?,
            Command::Position { start, moves } => engine.set_position(start, moves)?,
            Command::Move(moves) => engine.play(&moves)?,
            Command::Undo(count) => engine.undo(count)?,
            Command::Perft(depth) => engine.perft(depth)?,
            Command::Stop | Command::Quit => engine.stop(),
            Command::PonderHit => engine.ponder_hit(),
            Command::Ignored => {}
        }
        Ok(None)
    }

    /// Sends any faults met on the way, the replies, and the search's last word if that is now due.
    fn conclude(&mut self, replies: impl IntoIterator<Item = Reply>) -> io::Result<Verdict> {
        let ending = self.engine.take_ending().map(|ending| match ending {
            Ending::Move(best) => Reply::BestMove(best),
            Ending::Perft(Some(counts)) => Reply::Perft(counts),
            Ending::Perft(None) => Reply::Error(Error::PerftCutShort),
        });
        let faults = self.engine.take_faults().into_iter();
        let faults = faults.map(|fault| Reply::Error(Error::Table(fault)));
        let notes = self.engine.take_notes().into_iter().map(Reply::Note);
        self.send(faults.chain(notes).chain(replies).chain(ending))
    }

    /// Sends an error, and then whatever the sender of this kind of command is waiting for.
    fn refuse(&mut self, kind: Kind, error: Error) -> io::Result<Verdict> {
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
        self.conclude([Reply::Error(error)].into_iter().chain(awaited))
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

fn respond(engine: &mut Engine, query: Query) -> Result<Response, Error> {
    Ok(match query {
        // A manager that sent a bad position ends the game on these two.
        Query::GameOver => {
            Response::Truth(engine.game().map_or(true, |game| game.outcome().is_some()))
        }
        Query::Result => Response::Result(engine.game().ok().and_then(Game::outcome)),
        Query::P1Turn => Response::Truth(engine.game()?.turn() == 0),
        Query::Turn => Response::Seat(engine.game()?.turn()),
        Query::Fen => Response::Position(engine.game()?.fen()),
        Query::Moves => Response::Moves(engine.game()?.legal_tokens()),
        Query::State => Response::Json(engine.state()?),
        Query::Board => Response::Json(engine.board()?),
        Query::Value => Response::Value(engine.value()?),
        Query::Strategy(seat) => Response::Strategy(engine.strategy(seat)?),
    })
}
