//! A running engine: shake hands, set options, start a game, ask for a move.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::conditions::Conditions;
use super::dialect::Dialect;
use super::entrant::Entrant;
use super::options::Options;
use super::process::{Line, Process};
use super::reply::{Score, Thinking};
use crate::game::Game;
use crate::text::echo;
use crate::tournament::fault::{Cause, Failure};
use crate::tournament::limits::{Clock, Limits};

const OPPONENT: &str = "UCI_Opponent";

pub struct Player<'a> {
    process: Process,
    entrant: &'a Entrant,
    conditions: &'a Conditions,
    options: Options,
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

impl<'a> Player<'a> {
    pub fn spawn(entrant: &'a Entrant, conditions: &'a Conditions) -> io::Result<Self> {
        let process = Process::spawn(
            entrant,
            conditions.log.as_ref(),
            Arc::clone(&conditions.stop),
        )?;
        Ok(Self {
            process,
            entrant,
            conditions,
            options: Options::default(),
            name: None,
        })
    }

    pub fn shake_hands(&mut self) -> Result<(), Failure> {
        let handshake = self.entrant.dialect.handshake();
        self.process.send(handshake.to_owned())?;
        let (options, name) = (&mut self.options, &mut self.name);
        await_word(
            &mut self.process,
            &format!("{handshake}ok"),
            self.conditions.patience,
            |line| match &line.split_whitespace().collect::<Vec<_>>()[..] {
                ["id", "name", words @ ..] => {
                    *name = Some(words.join(" ").chars().take(100).collect());
                }
                ["option", "name", words @ ..] => options.list(words),
                _ => {}
            },
        )
    }

    /// The commands that set the referee's options, where listed, and then the user's.
    pub fn option_commands(&self) -> Result<Vec<String>, String> {
        let mut rules = self.conditions.options();
        rules.extend(
            self.entrant
                .dialect
                .options(self.conditions.rules.variant)?,
        );
        let is_superseded = |name| name == "UCI_Variant" && self.options.has("Variant");
        let referees = rules
            .iter()
            .map(|(name, value)| (*name, value))
            .filter(|&(name, _)| self.options.has(name) && !is_superseded(name));
        let users = self
            .entrant
            .options
            .iter()
            .map(|(name, value)| (name.as_str(), value));
        referees
            .chain(users)
            .map(|(name, value)| self.options.command(name, value))
            .collect()
    }

    /// Sends `commands` and whatever else precedes a game, and waits until the engine is ready.
    pub fn begin_game(
        &mut self,
        mut commands: Vec<String>,
        opponents: &str,
    ) -> Result<(), Failure> {
        let is_users = self
            .entrant
            .options
            .iter()
            .any(|(name, _)| name.eq_ignore_ascii_case(OPPONENT));
        if !is_users {
            commands.extend(
                self.options
                    .command(OPPONENT, &format!("none none computer {opponents}")),
            );
        }
        commands.push(self.entrant.dialect.new_game().to_owned());
        self.synchronise(commands)
    }

    /// Asks for the next token. `clocks` has an entry for each seat.
    pub fn think(
        &mut self,
        game: &Game,
        moves: &str,
        clocks: &[Option<Clock>],
    ) -> Result<Answer, Failure> {
        let Entrant {
            dialect, limits, ..
        } = *self.entrant;
        let own = clocks[game.turn()];
        // The protocols know two clocks, so with more seats an engine sees its own in both.
        let pair = clocks.try_into().unwrap_or([own; 2]);
        let go = dialect.go(limits, pair, own.and_then(Clock::moves_to_go));
        let request = format!("{}\n{go}", dialect.position(game, moves));
        let started = Instant::now();
        self.process.send(request)?;

        let mut search = Search {
            dialect,
            started,
            thinking: Thinking::default(),
        };
        if let Some(budget) = dialect.stop_after(limits, own) {
            if let Some(answer) = search.listen(&mut self.process, budget)? {
                return Ok(answer.seen_from(game, dialect));
            }
            self.process.send("stop".to_owned())?;
        }
        let (allowed, cause) = self.allowance(limits, own);
        let late = || cause.because(format!("no move within {} ms", allowed.as_millis()));
        let answer = search
            .listen(&mut self.process, allowed)?
            .filter(|answer| answer.time <= allowed)
            .ok_or_else(late)?;
        if dialect == Dialect::Sanmill {
            // A `stop` that came just too late has its own answer, which is not the next move.
            self.synchronise(Vec::new())?;
        }
        Ok(answer.seen_from(game, dialect))
    }

    pub fn dismiss(self) {
        self.process.finish("quit");
    }

    fn allowance(&self, limits: Limits, clock: Option<Clock>) -> (Duration, Cause) {
        match limits.move_time().or(clock.map(|clock| clock.left)) {
            Some(time) => (time + self.conditions.margin, Cause::Time),
            None => (self.conditions.patience, Cause::Hang),
        }
    }

    fn synchronise(&mut self, mut commands: Vec<String>) -> Result<(), Failure> {
        commands.push("isready".to_owned());
        self.process.send(commands.join("\n"))?;
        await_word(
            &mut self.process,
            "readyok",
            self.conditions.patience,
            |_| {},
        )
    }
}

/// Reads up to a line that is just `word`, and shows the others to `other`.
fn await_word(
    process: &mut Process,
    word: &str,
    patience: Duration,
    mut other: impl FnMut(&str),
) -> Result<(), Failure> {
    let deadline = Instant::now() + patience;
    while let Some(line) = process
        .receive(deadline)?
        .filter(|line| line.arrived <= deadline)
    {
        match line.text.trim_start_matches('\u{feff}').trim() {
            text if text == word => return Ok(()),
            text => other(text),
        }
    }
    Err(Cause::Hang.because(format!("no {word} within {} s", patience.as_secs_f64())))
}

/// One `go` that is being listened to.
struct Search {
    dialect: Dialect,
    started: Instant,
    thinking: Thinking,
}

impl Search {
    /// The answer, unless `limit` passes first.
    fn listen(
        &mut self,
        process: &mut Process,
        limit: Duration,
    ) -> Result<Option<Answer>, Failure> {
        while let Some(Line { text, arrived }) = process.receive(self.started + limit)? {
            let time = arrived.saturating_duration_since(self.started);
            if let Some(token) = self.thinking.hear(&text, self.dialect) {
                return Ok(Some(Answer {
                    token: token.to_owned(),
                    thinking: self.thinking,
                    time,
                }));
            }
            if let Some(error) = text.strip_prefix("info string sanmill_error ") {
                let error: serde_json::Value = serde_json::from_str(error).unwrap_or_default();
                let code = echo(error["code"].as_str().unwrap_or_default());
                return Err(
                    Cause::IllegalMove.because(format!("it gives the error '{code}' for a move"))
                );
            }
            if time > limit {
                break;
            }
        }
        Ok(None)
    }
}

impl Answer {
    /// Sanmill scores from White's side, and everyone else from the mover's.
    fn seen_from(mut self, game: &Game, dialect: Dialect) -> Self {
        if dialect == Dialect::Sanmill && game.turn() == 1 {
            self.thinking.score = self.thinking.score.map(Score::negated);
        }
        self
    }
}
