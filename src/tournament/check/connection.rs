//! The requests that a check makes of an engine, which is started again whenever it has been ended.

use std::time::{Duration, Instant};

use super::perft::Divide;
use crate::any::{Game, Move};
use crate::morra::{self, HANDS};
use crate::text::echo;
use crate::tournament::engine::{
    Conditions, EngineClient, EngineMessage, Entrant, TurnError, move_list, quotable,
};
use crate::tournament::forfeit::{Forfeit, ForfeitCause, PlayError};
use crate::tournament::time_control::{GameClock, TimeControl};

/// How long an answer is awaited that the engine is free not to give.
const OPTIONAL_ANSWER_TIME: Duration = Duration::from_secs(1);
/// How long an unbounded search runs before `stop`.
const SEARCH_TIME: Duration = Duration::from_millis(200);
/// How long the answer to `stop` may take, beside the margin.
const STOP_TIME: Duration = Duration::from_secs(1);
/// What engines put after `bestmove` when they have no move.
const NO_MOVE: [&str; 5] = ["(none)", "none", "0000", "draw", ""];

pub struct Connection<'a> {
    entrant: &'a Entrant,
    conditions: &'a Conditions,
    client: Option<EngineClient<'a>>,
    /// The lines that were sent to the last copy of the engine, once that has ended.
    last_transcript: Vec<String>,
    /// How many hands of Morra-board have been shown to the engine.
    hands_shown: usize,
}

impl<'a> Connection<'a> {
    pub fn new(entrant: &'a Entrant, conditions: &'a Conditions) -> Self {
        Self {
            entrant,
            conditions,
            client: None,
            last_transcript: Vec::new(),
            hands_shown: 0,
        }
    }

    /// Starts the engine and shakes hands. It gives the engine's own name.
    pub fn start(&mut self) -> Result<Option<String>, PlayError> {
        Ok(self.client()?.name.clone())
    }

    pub fn kill(&mut self) {
        self.last_transcript = self.transcript();
        self.client = None;
    }

    /// Tells whether the engine ends by itself.
    pub fn quit(&mut self) -> bool {
        let is_ready = self.new_game().is_ok();
        self.last_transcript = self.transcript();
        self.last_transcript.push("quit".into());
        let margin = self.margin();
        self.client.take().is_some_and(|client| client.quit(margin)) && is_ready
    }

    /// The lines that set the engine up, and those of its current game.
    pub fn transcript(&self) -> Vec<String> {
        let current = self.client.as_ref().and_then(EngineClient::transcript);
        current.unwrap_or(&self.last_transcript).to_vec()
    }

    pub fn new_game(&mut self) -> Result<&mut EngineClient<'a>, PlayError> {
        let new_game = self.entrant.protocol.dialect.new_game;
        let client = self.client()?;
        if let Some(sent) = &mut client.process().transcript
            && let Some(last_game) = sent.iter().position(|line| line == new_game)
        {
            sent.truncate(last_game);
        }
        client.set_up(None)?;
        Ok(client)
    }

    /// Has the engine play a whole turn under its own limits. Speed is not tested here, so it may be
    /// as late as the ready timeout. In Morra-board, a commitment is answered and must then be revealed.
    pub fn play(&mut self, game: &mut Game, continues_game: bool) -> Result<(), TurnError> {
        let (control, timeout) = (self.entrant.time_control, self.conditions.ready_timeout);
        let clocks = vec![control.clock(); game.seats()];
        let hand = Move::Morra(morra::Move::Answer((self.hands_shown % HANDS) as u8));
        if !continues_game || self.client.is_none() {
            self.new_game()?;
        }
        let client = self.client()?;
        (client.time_control, client.margin) = (control, timeout);
        let mut played = client.play_turn(game, &clocks);
        let has_sealed = matches!(game.last_move(), Some(Move::Morra(morra::Move::Commit(_))));
        if played.is_ok() && has_sealed && game.play(hand).is_ok() {
            played = client.play_turn(game, &clocks);
            self.hands_shown += 1;
        }
        if let Err(TurnError { error, .. }) = &mut played
            && let PlayError::Forfeit(Forfeit { cause, .. }) = error
            && *cause == ForfeitCause::Time
        {
            *cause = ForfeitCause::Hang;
        }
        played
    }

    /// Asks for a move under other limits than the engine's own, and holds it to them.
    pub fn move_in_time(
        &mut self,
        game: &Game,
        control: TimeControl,
        clocks: &[Option<GameClock>],
    ) -> Result<(), PlayError> {
        let margin = self.margin();
        let client = self.new_game()?;
        (client.time_control, client.margin) = (control, margin);
        client.best_move(game, &move_list(game), clocks).map(drop)
    }

    /// A referee would take a second `bestmove` for the answer to its next `go`.
    pub fn check_for_second_move(&mut self) -> Result<(), PlayError> {
        if self.has_move_before_ready(&[])? {
            return Err(ForfeitCause::IllegalMove.because("one go gets two lines of bestmove"));
        }
        Ok(())
    }

    /// Stops an unbounded search, and then an idle engine. It returns any departure from the
    /// protocol that is too slight to disturb a match.
    pub fn stop(&mut self, game: &Game) -> Result<Option<&'static str>, PlayError> {
        let (go, allowed) = (
            self.entrant.protocol.go_infinite(),
            STOP_TIME + self.margin(),
        );
        let sent = self.set_up_and_send(game, go)?;
        if self.best_move_by(sent + SEARCH_TIME)?.is_some() {
            self.check_for_second_move()?;
            self.has_move_before_ready(&["stop"])?;
            return Ok(Some("it answers an unbounded go without waiting for stop"));
        }
        let sent = self.client()?.process().send(&["stop"])?;
        if self.best_move_by(sent + allowed)?.is_none() {
            let detail = format!("no bestmove within {} ms of stop", allowed.as_millis());
            return Err(ForfeitCause::Time.because(detail));
        }
        self.check_for_second_move()?;
        let answers_when_idle = self.has_move_before_ready(&["stop"])?;
        Ok(answers_when_idle.then_some("it answers bestmove to a stop when it is not searching"))
    }

    /// The move that the engine gives in a finished game, if it gives one.
    pub fn move_after_the_end(&mut self, game: &Game) -> Result<Option<String>, PlayError> {
        let control = TimeControl::per_move(SEARCH_TIME / 10);
        let go = (self.entrant.protocol).go(control, &vec![None; game.seats()], game.turn());
        let sent = self.set_up_and_send(game, &go)?;
        let token = self.best_move_by(sent + OPTIONAL_ANSWER_TIME + self.margin())?;
        let token = token.ok_or_else(|| ForfeitCause::Hang.because("it does not answer go"))?;
        Ok((!is_no_move(&token)).then(|| echo(&token)))
    }

    /// An engine without perft may ignore the command, search, or crash, and is then ended.
    pub fn has_perft(&mut self, start: &Game) -> bool {
        let wait = OPTIONAL_ANSWER_TIME + self.margin();
        let has_perft = self.perft_within(start, 1, wait).is_ok();
        if !has_perft {
            self.kill();
        }
        has_perft
    }

    pub fn perft(&mut self, game: &Game, depth: u32) -> Result<Divide, PlayError> {
        self.perft_within(game, depth, self.conditions.ready_timeout)
    }

    /// What follows `response`.
    pub fn query(&mut self, game: &Game, subject: &str) -> Result<String, PlayError> {
        let sent = self.set_up_and_send(game, &format!("query {subject}"))?;
        let deadline = sent + OPTIONAL_ANSWER_TIME + self.margin();
        let response = |line: &str| Some(quotable(line.trim_start().strip_prefix("response")?));
        let answer = self.await_line(deadline, response)?;
        answer.ok_or_else(|| ForfeitCause::Hang.because("it gives no response"))
    }

    fn client(&mut self) -> Result<&mut EngineClient<'a>, PlayError> {
        Ok(match &mut self.client {
            Some(client) => client,
            vacant => {
                self.last_transcript = vec![self.entrant.protocol.dialect.handshake.to_owned()];
                let client = vacant.insert(EngineClient::start(self.entrant, self.conditions)?);
                client.process().transcript = Some(self.last_transcript.clone());
                client
            }
        })
    }

    fn margin(&self) -> Duration {
        self.entrant.margin.unwrap_or(self.conditions.margin)
    }

    /// Starts a new game, sets up `game` and sends `command`. Returns the time of sending.
    fn set_up_and_send(&mut self, game: &Game, command: &str) -> Result<Instant, PlayError> {
        let position = self.entrant.protocol.position(game, &move_list(game));
        self.new_game()?.process().send(&[&position, command])
    }

    fn perft_within(
        &mut self,
        game: &Game,
        depth: u32,
        wait: Duration,
    ) -> Result<Divide, PlayError> {
        let sent = self.set_up_and_send(game, &format!("go perft {depth}"))?;
        let (protocol, mut divide) = (self.entrant.protocol, Divide::default());
        let end = self.await_line(sent + wait, |line| {
            match EngineMessage::parse(line, protocol) {
                Some(EngineMessage::BestMove(..) | EngineMessage::Error(_)) => {
                    let detail = format!("go perft gets '{}'", quotable(line));
                    Some(Err(PlayError::Dispute(detail)))
                }
                _ => divide.read_line(line).then_some(Ok(())),
            }
        })?;
        end.unwrap_or_else(|| Err(ForfeitCause::Hang.because("go perft gets no total")))?;
        Ok(divide)
    }

    fn best_move_by(&mut self, deadline: Instant) -> Result<Option<String>, PlayError> {
        let protocol = self.entrant.protocol;
        self.await_line(deadline, |line| {
            match EngineMessage::parse(line, protocol)? {
                EngineMessage::BestMove(token, _) => Some(token),
                EngineMessage::SanmillError(_) => Some(String::new()),
                _ => None,
            }
        })
    }

    /// Sends `commands` and `isready`, and tells whether a `bestmove` comes before `readyok`.
    fn has_move_before_ready(&mut self, commands: &[&str]) -> Result<bool, PlayError> {
        let (protocol, timeout) = (self.entrant.protocol, self.conditions.ready_timeout);
        let sent = (self.client()?.process()).send(&[commands, &["isready"]].concat())?;
        let mut has_move = false;
        let ready = self.await_line(sent + timeout, |line| {
            let message = EngineMessage::parse(line, protocol)?;
            has_move |= matches!(message, EngineMessage::BestMove(..));
            (message == EngineMessage::Ready).then_some(())
        })?;
        ready.ok_or_else(|| ForfeitCause::Hang.because("no readyok after its bestmove"))?;
        Ok(has_move)
    }

    /// Passes lines to `read` until it returns a value, or until the deadline passes.
    fn await_line<T>(
        &mut self,
        deadline: Instant,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<Option<T>, PlayError> {
        let process = self.client()?.process();
        while let Some(line) = process.receive(deadline)? {
            let found = read(&line.text);
            if found.is_some() || line.arrived > deadline {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

/// Whether the word after `bestmove` says that there is no move.
pub fn is_no_move(token: &str) -> bool {
    NO_MOVE.iter().any(|word| word.eq_ignore_ascii_case(token))
}
