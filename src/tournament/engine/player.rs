//! A running engine: shake hands, set options, start a game, ask for a move.

use std::mem;
use std::time::{Duration, Instant};

use super::conditions::Conditions;
use super::dialect::Dialect;
use super::entrant::{Entrant, usable_name};
use super::options::Options;
use super::process::Process;
use super::reply::{Reply, Score, Thinking};
use super::sanmill;
use crate::any::Game;
use crate::tournament::fault::{Cause, Failure, Halt};
use crate::tournament::limits::{Clock, in_seconds};

const OPPONENT: &str = "UCI_Opponent";
/// UCI has a manager turn these off when it neither ponders nor analyses.
const OFF_IN_A_MATCH: [&str; 2] = ["Ponder", "UCI_AnalyseMode"];

pub struct Player<'a> {
    process: Process,
    entrant: &'a Entrant,
    conditions: &'a Conditions,
    options: Options,
    /// The `setoption` commands that go out before the next game.
    unsent: Vec<String>,
    /// What the engine calls itself.
    pub name: Option<String>,
}

/// A token that an engine wants to play.
#[derive(Clone, Debug)]
pub struct Answer {
    pub token: String,
    pub thinking: Thinking,
    pub time: Duration,
}

/// A `go` that has not been answered yet.
struct Search {
    started: Instant,
    thinking: Thinking,
}

impl<'a> Player<'a> {
    /// Starts an engine, shakes hands, and checks that it takes the options that it is to get.
    pub fn start(entrant: &'a Entrant, conditions: &'a Conditions) -> Result<Self, Failure> {
        let refusal = |cause| Halt::CannotEnter(format!("{entrant}: {cause}"));
        let process = Process::spawn(entrant, conditions)
            .map_err(|error| refusal(format!("cannot start {}: {error}", entrant.program())))?;
        let mut player = Self {
            process,
            entrant,
            conditions,
            options: Options::default(),
            unsent: Vec::new(),
            name: None,
        };
        player.shake_hands()?;
        player.unsent = player.option_commands().map_err(refusal)?;
        Ok(player)
    }

    /// Sends whatever precedes a game, and waits until the engine is ready.
    pub fn begin_game(&mut self, opponents: &str) -> Result<(), Failure> {
        let mut options = mem::take(&mut self.unsent);
        if !self.entrant.sets_option(OPPONENT) {
            let opponent = format!("none none computer {opponents}");
            options.extend(self.options.command(OPPONENT, &opponent));
        }
        let mut commands: Vec<_> = options.iter().map(String::as_str).collect();
        if self.entrant.dialect.awaits_each_step() {
            self.synchronise(&mem::take(&mut commands))?;
        }
        commands.push(self.entrant.dialect.new_game());
        self.synchronise(&commands)
    }

    /// Asks for the next token. `clocks` has an entry for each seat.
    pub fn think(
        &mut self,
        game: &Game,
        moves: &str,
        clocks: &[Option<Clock>],
    ) -> Result<Answer, Failure> {
        let (dialect, seat) = (self.entrant.dialect, game.turn());
        let position = dialect.position(game, moves);
        let go = dialect.go(self.entrant.limits, clocks, seat);
        let mut search = if dialect.awaits_each_step() {
            self.synchronise(&[&position])?;
            self.begin_search(&[&go])?
        } else {
            self.begin_search(&[&position, &go])?
        };
        if dialect != Dialect::Sanmill {
            return self.await_answer(&mut search, clocks[seat]);
        }
        let mut answer = self.await_sanmill(&mut search, clocks[seat])?;
        // It scores from White's side, and everyone else from the mover's.
        if seat == 1 {
            answer.thinking.score = answer.thinking.score.map(Score::negated);
        }
        Ok(answer)
    }

    pub fn dismiss(self) {
        self.process.finish("quit");
    }

    fn shake_hands(&mut self) -> Result<(), Failure> {
        let dialect = self.entrant.dialect;
        self.process.send(&[dialect.handshake()])?;
        let deadline = Instant::now() + self.conditions.patience;
        loop {
            match self.next_reply(deadline, dialect.handshake_done())? {
                Reply::HandshakeDone => return Ok(()),
                Reply::Option(listed) => self.options.add(listed),
                Reply::Name(name) => self.name = usable_name(&name),
                _ => {}
            }
        }
    }

    /// The commands that set the referee's options, where listed, and then the user's.
    fn option_commands(&self) -> Result<Vec<String>, String> {
        let (options, variant) = (&self.options, &self.conditions.rules.variant);
        let mut wanted = self.conditions.options();
        wanted.extend(self.entrant.dialect.options(variant)?);
        let wrongly_on = OFF_IN_A_MATCH.iter().filter(|name| options.is_on(name));
        wanted.extend(wrongly_on.map(|&name| (name, "false".to_owned())));
        let is_superseded = |name| name == "UCI_Variant" && options.has("Variant");
        wanted.retain(|&(name, _)| options.has(name) && !is_superseded(name));
        let referees = wanted.iter().map(|(name, value)| (*name, value));
        let users = self.entrant.options.iter();
        referees
            .chain(users.map(|(name, value)| (name.as_str(), value)))
            .map(|(name, value)| options.command(name, value))
            .collect()
    }

    /// Sends `commands` and `isready`, and waits for `readyok`.
    fn synchronise(&mut self, commands: &[&str]) -> Result<(), Failure> {
        self.process.send(&[commands, &["isready"]].concat())?;
        let deadline = Instant::now() + self.conditions.patience;
        while self.next_reply(deadline, "readyok")? != Reply::Ready {}
        Ok(())
    }

    /// Past the deadline the engine hangs, for want of the `awaited` word.
    fn next_reply(&mut self, deadline: Instant, awaited: &str) -> Result<Reply, Failure> {
        while let Some(line) = self.process.receive(deadline)?
            && line.arrived <= deadline
        {
            if let Some(reply) = Reply::parse(&line.text, self.entrant.dialect) {
                return Ok(reply);
            }
        }
        let seconds = in_seconds(self.conditions.patience);
        Err(Cause::Hang.because(format!("no {awaited} within {seconds} s")))
    }

    fn begin_search(&mut self, commands: &[&str]) -> Result<Search, Failure> {
        let started = Instant::now();
        self.process.send(commands)?;
        Ok(Search {
            started,
            thinking: Thinking::default(),
        })
    }

    fn await_answer(
        &mut self,
        search: &mut Search,
        clock: Option<Clock>,
    ) -> Result<Answer, Failure> {
        let time = self.entrant.limits.move_time();
        let (allowed, cause) = match time.or(clock.map(|clock| clock.left)) {
            Some(time) => (time + self.conditions.margin, Cause::Time),
            None => (self.conditions.patience, Cause::Hang),
        };
        self.listen(search, allowed)?
            .filter(|answer| answer.time <= allowed)
            .ok_or_else(|| cause.because(format!("no move within {} ms", allowed.as_millis())))
    }

    fn await_sanmill(
        &mut self,
        search: &mut Search,
        clock: Option<Clock>,
    ) -> Result<Answer, Failure> {
        if let Some(time) = sanmill::search_time(self.entrant.limits, clock) {
            if let Some(answer) = self.listen(search, time)? {
                return Ok(answer);
            }
            self.process.send(&["stop"])?;
        }
        let answer = self.await_answer(search, clock)?;
        // A `stop` that came just too late has its own answer, which is not the next move.
        self.synchronise(&[])?;
        Ok(answer)
    }

    /// The answer, unless `limit` passes first.
    fn listen(&mut self, search: &mut Search, limit: Duration) -> Result<Option<Answer>, Failure> {
        while let Some(line) = self.process.receive(search.started + limit)? {
            // What the engine printed before it was asked is about an earlier position.
            let Some(time) = line.arrived.checked_duration_since(search.started) else {
                continue;
            };
            match Reply::parse(&line.text, self.entrant.dialect) {
                Some(Reply::Info(later)) => search.thinking.update(later),
                Some(Reply::Move(token, last)) => {
                    search.thinking.update(last);
                    return Ok(Some(Answer {
                        token,
                        thinking: search.thinking,
                        time,
                    }));
                }
                Some(Reply::Error(code)) => {
                    let detail = format!("it gives the error '{code}' for a move");
                    return Err(Cause::IllegalMove.because(detail));
                }
                _ => {}
            }
            if time > limit {
                break;
            }
        }
        Ok(None)
    }
}
