//! The referee's side of the conversation with one running engine: the handshake, the options,
//! the start of a game, and the request for a move.

use std::mem;
use std::time::{Duration, Instant};

use super::conditions::Conditions;
use super::entrant::{Entrant, usable_name};
use super::message::{EngineMessage, MoveEvaluation};
use super::options::DeclaredOptions;
use super::process::{EngineProcess, OutputLine};
use super::sanmill;
use crate::any::{Game, Move, Rules, Seat};
use crate::morra;
use crate::text::echo;
use crate::tournament::forfeit::{AbortError, Forfeit, ForfeitCause, PlayError};
use crate::tournament::time_control::{GameClock, TimeControl, in_seconds};

const OPPONENT: &str = "UCI_Opponent";
/// An engine that has not finished its handshake after this long gets a hint.
const HANDSHAKE_HINT_DELAY: Duration = Duration::from_secs(3);
/// Later answers may have real work behind them, so their hint waits longer.
const HINT_DELAY: Duration = Duration::from_secs(8);
const FLUSH_HINT: &str = "an engine must end each line with a newline and flush its output";

pub struct EngineClient<'a> {
    process: EngineProcess,
    entrant: &'a Entrant,
    conditions: &'a Conditions,
    options: DeclaredOptions,
    /// The `setoption` commands that go out before the next game.
    unsent: Vec<String>,
    /// Whether the engine has answered a `go`, which shows that it flushes its output.
    has_moved: bool,
    /// What the engine calls itself.
    pub name: Option<String>,
    /// The limits of each `go`, which start as the entrant's.
    pub time_control: TimeControl,
    /// How late it may be.
    pub margin: Duration,
}

/// An engine's answer to `go`, before the referee has checked it.
#[derive(Clone, Debug)]
pub struct BestMoveAnswer {
    pub token: String,
    pub evaluation: MoveEvaluation,
    pub time: Duration,
    /// The last error that the engine reported while it was asked for this move.
    pub error: Option<String>,
}

impl BestMoveAnswer {
    /// Plays it, if the rules allow it.
    pub fn play_in(&self, game: &mut Game) -> Result<(), PlayError> {
        let played = match game.parse_move(&self.token) {
            // The rules take a whole round as one move, but an engine may not choose the other hand.
            Ok(Move::Morra(morra::Move::Round(_))) => Err(Forfeit {
                cause: ForfeitCause::IllegalMove,
                detail: format!("'{}': a round goes by three steps", echo(&self.token)),
            }),
            parsed => (parsed.and_then(|played| game.play(played))).map_err(Forfeit::from),
        };
        played.map_err(|mut forfeit| {
            if let Some(error) = &self.error {
                forfeit.detail = format!("{}; before that it said '{error}'", forfeit.detail);
            }
            PlayError::Forfeit(forfeit)
        })
    }
}

/// Whether the turn that `seat` has begun still lacks a removal.
pub fn owes_removal(game: &Game, seat: Seat) -> bool {
    game.owes_capture() && game.turn() == seat && game.outcome().is_none()
}

/// Why an engine did not finish a turn.
pub struct TurnError {
    pub error: PlayError,
    /// The answer that the rules refused, if that is the cause.
    pub answer: Option<Box<BestMoveAnswer>>,
}

impl From<PlayError> for TurnError {
    fn from(error: PlayError) -> Self {
        Self {
            error,
            answer: None,
        }
    }
}

/// A `go` that has not been answered yet.
struct PendingSearch {
    started: Instant,
    evaluation: MoveEvaluation,
    error: Option<String>,
}

impl<'a> EngineClient<'a> {
    /// Starts an engine, shakes hands, and checks that it takes the options that it is to get.
    pub fn start(entrant: &'a Entrant, conditions: &'a Conditions) -> Result<Self, PlayError> {
        let process = EngineProcess::spawn(entrant, conditions).map_err(|error| {
            let cause = format!("cannot start {}: {error}", entrant.program());
            setup_error(entrant, &cause)
        })?;
        let mut client = Self {
            process,
            entrant,
            conditions,
            options: DeclaredOptions::default(),
            unsent: Vec::new(),
            has_moved: false,
            name: None,
            time_control: entrant.time_control,
            margin: entrant.margin.unwrap_or(conditions.margin),
        };
        client.shake_hands()?;
        let commands = client.options.commands_for(entrant, conditions);
        client.unsent = commands.map_err(|cause| setup_error(entrant, &cause))?;
        Ok(client)
    }

    /// Sends whatever precedes a game, and waits until the engine is ready.
    /// An error that it reports meanwhile ends the match, since its games would mean nothing.
    pub fn set_up(&mut self, opponents: Option<&str>) -> Result<(), PlayError> {
        let dialect = self.entrant.protocol.dialect;
        let mut options = mem::take(&mut self.unsent);
        if let Some(opponents) = opponents.filter(|_| self.entrant.option(OPPONENT).is_none()) {
            let opponent = format!("none none computer {opponents}");
            options.extend(self.options.command(OPPONENT, &opponent));
        }
        let mut commands: Vec<_> = options.iter().map(String::as_str).collect();
        if dialect.awaits_each_step {
            self.send_setup(&mem::take(&mut commands))?;
        }
        commands.push(dialect.new_game);
        self.send_setup(&commands)
    }

    /// Asks for the next move. `moves` are the game's moves as text, with a space before each,
    /// and `clocks` has an entry for each seat.
    pub fn best_move(
        &mut self,
        game: &Game,
        moves: &str,
        clocks: &[Option<GameClock>],
    ) -> Result<BestMoveAnswer, PlayError> {
        let (protocol, seat) = (self.entrant.protocol, game.turn());
        let position = protocol.position(game, moves);
        let go = protocol.go(self.time_control, clocks, seat);
        let mut search = if protocol.dialect.awaits_each_step {
            let error = self.synchronise(&[&position])?;
            self.begin_search(&[&go], error)?
        } else {
            self.begin_search(&[&position, &go], None)?
        };
        let answer = if self.entrant.is_sanmill() {
            self.await_sanmill(&mut search, game, clocks[seat])?
        } else {
            self.await_answer(&mut search, clocks[seat])?
        };
        self.has_moved = true;
        self.check_for_dispute(game, &answer)?;
        Ok(answer)
    }

    /// Asks for a move and plays it, and goes on until no removal is owed.
    pub fn play_turn(
        &mut self,
        game: &mut Game,
        clocks: &[Option<GameClock>],
    ) -> Result<(), TurnError> {
        let seat = game.turn();
        if self.entrant.is_sanmill()
            && sanmill::forced_pass(game).is_some_and(|pass| game.play(pass).is_ok())
        {
            return Ok(());
        }
        loop {
            let answer = self.best_move(game, &move_list(game), clocks)?;
            answer.play_in(game).map_err(|error| TurnError {
                error,
                answer: Some(Box::new(answer)),
            })?;
            if !owes_removal(game, seat) {
                return Ok(());
            }
        }
    }

    /// The lines that it has been sent, if its process keeps them.
    pub fn transcript(&self) -> Option<&[String]> {
        self.process.transcript.as_deref()
    }

    /// The process, for commands that a match does not send.
    pub fn process(&mut self) -> &mut EngineProcess {
        &mut self.process
    }

    /// Tells whether the engine ends by itself. It is allowed at least `margin` to do so.
    pub fn quit(self, margin: Duration) -> bool {
        self.process.finish("quit", margin)
    }

    fn shake_hands(&mut self) -> Result<(), PlayError> {
        let dialect = self.entrant.protocol.dialect;
        let sent = self.process.send(&[dialect.handshake])?;
        loop {
            let awaited = dialect.handshake_done;
            match self.next_message(sent, awaited, HANDSHAKE_HINT_DELAY)?.0 {
                EngineMessage::HandshakeDone => return Ok(()),
                EngineMessage::Option(declared) => self.options.add(declared),
                EngineMessage::Name(name) => self.name = usable_name(&name),
                EngineMessage::Error(error) => return Err(self.reported_error(&error)),
                _ => {}
            }
        }
    }

    /// Like [`Self::synchronise`], but the first error ends the wait and the match.
    fn send_setup(&mut self, commands: &[&str]) -> Result<(), PlayError> {
        let sent = self.process.send(&[commands, &["isready"]].concat())?;
        loop {
            match self.next_message(sent, "readyok", HINT_DELAY)? {
                (EngineMessage::Ready, _) => return Ok(()),
                // An error from before these commands may be about the previous game.
                (EngineMessage::Error(error), arrived) if arrived >= sent || !self.has_moved => {
                    return Err(self.reported_error(&error));
                }
                _ => {}
            }
        }
    }

    fn reported_error(&self, error: &str) -> PlayError {
        setup_error(self.entrant, &format!("during set-up it says: {error}"))
    }

    /// Sends `commands` and `isready`, and waits for `readyok`. Gives the last error before it.
    fn synchronise(&mut self, commands: &[&str]) -> Result<Option<String>, PlayError> {
        let sent = self.process.send(&[commands, &["isready"]].concat())?;
        let mut last_error = None;
        loop {
            match self.next_message(sent, "readyok", HINT_DELAY)?.0 {
                EngineMessage::Ready => return Ok(last_error),
                EngineMessage::Error(error) => last_error = Some(error),
                _ => {}
            }
        }
    }

    /// The next message, with its time of arrival. The engine hangs if the `awaited` word is overdue.
    fn next_message(
        &mut self,
        sent: Instant,
        awaited: &str,
        hint_delay: Duration,
    ) -> Result<(EngineMessage, Instant), PlayError> {
        let deadline = sent + self.conditions.ready_timeout;
        while let Some(line) = self.receive(sent, deadline, awaited, hint_delay)?
            && line.arrived <= deadline
        {
            if let Some(message) = EngineMessage::parse(&line.text, self.entrant.protocol) {
                return Ok((message, line.arrived));
            }
        }
        let seconds = in_seconds(self.conditions.ready_timeout);
        let detail = format!("no {awaited} within {seconds} s");
        Err(self.overdue(ForfeitCause::Hang, &detail))
    }

    /// The next line, unless `deadline` passes first. Output that is stuck in a buffer looks like
    /// a hang, so a new engine that is silent for `hint_delay` gets a hint long before it forfeits.
    fn receive(
        &mut self,
        sent: Instant,
        deadline: Instant,
        awaited: &str,
        hint_delay: Duration,
    ) -> Result<Option<OutputLine>, PlayError> {
        let hint_time = sent.max(self.process.last_heard()) + hint_delay;
        if !self.has_moved && hint_time < deadline {
            if let Some(line) = self.process.receive(hint_time)? {
                return Ok(Some(line));
            }
            let (engine, seconds) = (self.entrant, hint_delay.as_secs());
            self.conditions.warn(&format!(
                "{engine} has been silent for {seconds} s, and its {awaited} is awaited; \
                 if it is not busy, note that {FLUSH_HINT}"
            ));
        }
        self.process.receive(deadline)
    }

    /// A forfeit for an answer that did not come, with what the engine printed in its place.
    fn overdue(&self, cause: ForfeitCause, detail: &str) -> PlayError {
        cause.because(match self.process.last_line() {
            Some(line) => format!("{detail}; its last line was '{line}'"),
            None if self.has_moved => format!("{detail}; it printed nothing"),
            None => format!("{detail}; it printed nothing, and {FLUSH_HINT}"),
        })
    }

    fn begin_search(
        &mut self,
        commands: &[&str],
        error: Option<String>,
    ) -> Result<PendingSearch, PlayError> {
        Ok(PendingSearch {
            started: self.process.send(commands)?,
            evaluation: MoveEvaluation::default(),
            error,
        })
    }

    fn await_answer(
        &mut self,
        search: &mut PendingSearch,
        clock: Option<GameClock>,
    ) -> Result<BestMoveAnswer, PlayError> {
        let margin = self.margin;
        let (allowed, cause) = match (self.time_control.move_time(), clock) {
            (Some(time), _) => (time + margin, ForfeitCause::Time),
            (None, Some(clock)) => (clock.allowance(margin), ForfeitCause::Time),
            (None, None) => (self.conditions.ready_timeout, ForfeitCause::Hang),
        };
        let answer = self.listen(search, allowed)?;
        answer
            .filter(|answer| answer.time <= allowed)
            .ok_or_else(|| {
                let earlier = match clock.map_or(0, |clock| clock.lateness().as_millis()) {
                    0 => String::new(),
                    late => format!(", after it had used {late} ms of the margin"),
                };
                let detail = format!("no move within {} ms{earlier}", allowed.as_millis());
                self.overdue(cause, &detail)
            })
    }

    /// Sanmill overshoots any time that it is given, so the referee stops its search.
    fn await_sanmill(
        &mut self,
        search: &mut PendingSearch,
        game: &Game,
        clock: Option<GameClock>,
    ) -> Result<BestMoveAnswer, PlayError> {
        let control = self.time_control;
        let time = sanmill::search_time(control, clock);
        let early = time.map(|time| self.listen(search, time)).transpose()?;
        let is_stopped = matches!(early, Some(None));
        if is_stopped {
            self.process.send(&["stop"])?;
        }
        let mut answer = if let Some(answer) = early.flatten() {
            answer
        } else {
            let answer = self.await_answer(search, clock)?;
            // A `stop` that came just too late has its own answer, which is not the next move.
            self.synchronise(&[])?;
            answer
        };
        let reached_its_depth = control.depth.is_some() && control.nodes.is_none() && !is_stopped;
        answer.evaluation = sanmill::corrected(answer.evaluation, game, reached_its_depth);
        Ok(answer)
    }

    /// The answer, unless `limit` passes first.
    fn listen(
        &mut self,
        search: &mut PendingSearch,
        limit: Duration,
    ) -> Result<Option<BestMoveAnswer>, PlayError> {
        let (started, protocol) = (search.started, self.entrant.protocol);
        // Silence is no surprise while an engine still has time to think.
        let hint_delay = match self.time_control.time {
            Some(_) => limit,
            None => HINT_DELAY,
        };
        while let Some(line) = self.receive(started, started + limit, "bestmove", hint_delay)? {
            // What the engine printed before it was asked is about an earlier position.
            let Some(time) = line.arrived.checked_duration_since(started) else {
                continue;
            };
            match EngineMessage::parse(&line.text, protocol) {
                Some(EngineMessage::Info(later)) => search.evaluation.update(later),
                Some(EngineMessage::Error(error)) => search.error = Some(error),
                Some(EngineMessage::BestMove(token, last)) => {
                    search.evaluation.update(last);
                    return Ok(Some(BestMoveAnswer {
                        token,
                        evaluation: search.evaluation,
                        time,
                        error: search.error.take(),
                    }));
                }
                Some(EngineMessage::SanmillError(code)) => return Err(sanmill::refusal(&code)),
                _ => {}
            }
            if time > limit {
                break;
            }
        }
        Ok(None)
    }

    /// An engine that gives no move is not to blame if the game is over by the rules that it knows.
    fn check_for_dispute(&self, game: &Game, answer: &BestMoveAnswer) -> Result<(), PlayError> {
        if game.parse_move(&answer.token).is_ok() {
            return Ok(());
        }
        if self.entrant.is_sanmill() {
            return sanmill::check_for_dispute(game, &answer.token);
        }
        let mut as_it_knows = game.clone();
        as_it_knows.set_draw_rules(&self.known_draw_rules());
        match as_it_knows.outcome() {
            Some(_) => Err(PlayError::Dispute(
                "it could not be told the draw rules, and by the usual ones the game is over"
                    .into(),
            )),
            None => Ok(()),
        }
    }

    /// The match's rules, with the usual value of each draw rule that the engine has no option for.
    fn known_draw_rules(&self) -> Rules {
        let (mut known, usual) = (self.conditions.rules.clone(), Rules::default());
        if !self.options.has("DrawPlies") {
            known.draws.plies = usual.draws.plies;
        }
        if !self.options.has("DrawRepetitions") {
            known.draws.repetitions = usual.draws.repetitions;
        }
        if !self.options.has("MaxRounds") {
            known.max_rounds = usual.max_rounds;
        }
        known
    }
}

/// The game's moves as text, with a space before each.
pub fn move_list(game: &Game) -> String {
    let tokens = game.tokens();
    tokens.iter().flat_map(|token| [" ", token]).collect()
}

fn setup_error(entrant: &Entrant, cause: &str) -> PlayError {
    AbortError::Setup(format!("{entrant}: {cause}")).into()
}
