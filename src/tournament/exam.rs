//! An exam: one engine is asked for a move in positions whose values are known.

use std::fmt::{self, Display, Formatter};
use std::slice;

use serde_json::{Value, json};

use super::engine::{Conditions, EnginePool, Entrant};
use super::forfeit::{AbortError, Forfeit, ForfeitCause, PlayError};
use crate::any::{self, Game};
use crate::morris::Move;
use crate::sample::Question;

/// An engine that crashes, hangs or is late this many times in a row is examined no further.
const MAX_UNANSWERED: u32 = 5;

/// Why an exam has no result.
#[derive(Debug, thiserror::Error)]
pub enum ExamError {
    #[error("the exam was interrupted")]
    Stopped,
    /// The engine cannot be started or set up, or it does not answer.
    #[error("{0}")]
    Engine(String),
}

/// An engine that is being examined in the variant of its conditions.
pub struct Examinee<'a> {
    entrant: &'a Entrant,
    conditions: &'a Conditions,
    pool: EnginePool<'a>,
    has_answered: bool,
    /// How many questions it has left unanswered since its last answer.
    unanswered: u32,
    /// The last of those, and the cause.
    last_unanswered: String,
}

/// An answer that does not keep the result. It displays as a line with tabs between its fields.
pub struct Mistake<'a> {
    question: &'a Question,
    /// The legal move that was played, or why there was none.
    answer: Result<Move, String>,
}

impl<'a> Examinee<'a> {
    pub fn new(entrant: &'a Entrant, conditions: &'a Conditions) -> Self {
        Self {
            entrant,
            conditions,
            pool: EnginePool::new(slice::from_ref(entrant), conditions),
            has_answered: false,
            unanswered: 0,
            last_unanswered: String::new(),
        }
    }

    /// Asks for a whole turn, in a new game. An engine that forfeits is started again for the next.
    pub fn ask<'q>(&mut self, question: &'q Question) -> Result<Option<Mistake<'q>>, ExamError> {
        let entrant = self.entrant;
        let ready = self.pool.client(0).and_then(|client| {
            client.set_up(None)?;
            Ok(client)
        });
        let client = ready.map_err(|error| match error {
            PlayError::Abort(error) => error.into(),
            error => ExamError::Engine(format!("{entrant} is not ready: {error}")),
        })?;
        let mut game = Game::morris(question.position.clone(), &self.conditions.rules);
        let clocks = [entrant.time_control.clock(); 2];
        let answer = match client.play_turn(&mut game, &clocks) {
            Ok(()) => match game.last_move() {
                Some(any::Move::Morris(played)) => Ok(played),
                _ => Err("it gave no move".to_owned()),
            },
            Err(refused) => match refused.error {
                PlayError::Abort(error) => return Err(error.into()),
                error @ (PlayError::Dispute(_)
                | PlayError::Forfeit(Forfeit {
                    cause: ForfeitCause::IllegalMove,
                    ..
                })) => Err(error.to_string()),
                error @ PlayError::Forfeit(_) => {
                    return self.count_unanswered(question, &error).map(Some);
                }
            },
        };
        (self.has_answered, self.unanswered) = (true, 0);
        let is_good = answer
            .as_ref()
            .is_ok_and(|&played| question.is_good(played));
        Ok((!is_good).then_some(Mistake { question, answer }))
    }

    /// Lets the engine quit. One that has answered nothing has no result.
    pub fn finish(self) -> Result<(), ExamError> {
        if !self.has_answered {
            return Err(self.does_not_answer());
        }
        self.pool.quit();
        Ok(())
    }

    fn count_unanswered<'q>(
        &mut self,
        question: &'q Question,
        error: &PlayError,
    ) -> Result<Mistake<'q>, ExamError> {
        self.pool.kill(0);
        self.unanswered += 1;
        self.last_unanswered = format!("at line {} by {error}", question.line);
        if self.unanswered == MAX_UNANSWERED {
            return Err(self.does_not_answer());
        }
        let answer = Err(error.to_string());
        Ok(Mistake { question, answer })
    }

    fn does_not_answer(&self) -> ExamError {
        let (entrant, last) = (self.entrant, &self.last_unanswered);
        ExamError::Engine(format!("{entrant} keeps failing to answer, last {last}"))
    }
}

impl From<AbortError> for ExamError {
    fn from(error: AbortError) -> Self {
        match error {
            AbortError::Stopped => Self::Stopped,
            AbortError::Setup(cause) => Self::Engine(cause),
        }
    }
}

impl Mistake<'_> {
    pub fn json(&self) -> Value {
        let Self { question, answer } = self;
        let played = answer.as_ref().ok();
        let value = played.and_then(|&played| question.value_of(played));
        json!({
            "line": question.line,
            "fen": question.position.to_string(),
            "result": self.result(),
            "best": self.good_moves(),
            "move": played.map(|&played| question.position.format_move(played)),
            "value": value.map(|value| value.to_string()),
            "forfeit": answer.as_ref().err(),
        })
    }

    fn result(&self) -> &'static str {
        self.question.result.game_result_name()
    }

    /// The moves that keep the result, in byte order.
    fn good_moves(&self) -> Vec<String> {
        let (position, moves) = (&self.question.position, self.question.good_moves());
        let mut tokens: Vec<_> = (moves.into_iter())
            .map(|good| position.format_move(good))
            .collect();
        tokens.sort_unstable();
        tokens
    }
}

impl Display for Mistake<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { question, answer } = self;
        let (position, line) = (&question.position, question.line);
        match answer {
            Ok(played) => {
                let value = question.value_of(*played);
                let value = value.map_or("a worse result".into(), |value| value.to_string());
                let played = position.format_move(*played);
                write!(f, "{position}\t{played}\tline {line}: it gets {value}")?;
            }
            Err(cause) => write!(f, "{position}\t-\tline {line}: {cause}")?,
        }
        let (result, good) = (self.result(), self.good_moves().join(" "));
        write!(f, "; the {result} is kept by {good}")
    }
}
