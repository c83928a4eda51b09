//! Plays one game. Engines are trusted about nothing.

use super::engine::{Answer, Pool};
use super::fault::{Cause, Failure, Fault, Halt};
use super::limits::{Clock, Limits};
use crate::any::{Error, Game, Outcome, Seat};
use crate::record::Note;
use crate::text::echo;

/// An engine in its seat.
pub struct Contestant<'a> {
    pub engine: usize,
    pub name: &'a str,
    pub limits: Limits,
}

#[derive(Debug)]
pub enum Verdict {
    ByRules(Outcome),
    Forfeit(Seat, Fault),
}

#[derive(Debug)]
pub struct Played {
    pub game: Game,
    /// A comment on each move.
    pub notes: Vec<(usize, Note)>,
    pub verdict: Verdict,
}

struct Referee<'a, 'b> {
    pool: &'a mut Pool<'b>,
    contestants: &'a [Contestant<'a>],
    clocks: Vec<Option<Clock>>,
    game: Game,
    /// The game's moves as text, with a space before each.
    moves: String,
    notes: Vec<(usize, Note)>,
}

/// Plays on from `opening` to the end.
pub fn play(opening: Game, contestants: &[Contestant], pool: &mut Pool) -> Result<Played, Halt> {
    let mut referee = Referee::new(opening, contestants, pool);
    let verdict = match referee.run() {
        Ok(outcome) => Verdict::ByRules(outcome),
        Err((_, Failure::Halt(halt))) => return Err(halt),
        Err((seat, Failure::Fault(fault))) => {
            referee.pool.expel(contestants[seat].engine);
            Verdict::Forfeit(seat, fault)
        }
    };
    Ok(Played {
        game: referee.game,
        notes: referee.notes,
        verdict,
    })
}

/// Has the side to move play one whole turn.
pub fn first_move(
    opening: Game,
    contestants: &[Contestant],
    pool: &mut Pool,
) -> Result<String, Failure> {
    let seat = opening.turn();
    pool.player(contestants[seat].engine)?.begin_game("")?;
    let mut referee = Referee::new(opening, contestants, pool);
    referee.take_turn(seat)?;
    Ok(referee.game.last_token().unwrap_or_default())
}

impl<'a, 'b> Referee<'a, 'b> {
    fn new(opening: Game, contestants: &'a [Contestant<'a>], pool: &'a mut Pool<'b>) -> Self {
        Self {
            pool,
            contestants,
            clocks: contestants
                .iter()
                .map(|contestant| contestant.limits.clock())
                .collect(),
            moves: opening
                .tokens()
                .iter()
                .flat_map(|played| [" ", played])
                .collect(),
            notes: (1..=opening.length())
                .map(|count| (count, Note::Comment("book".into())))
                .collect(),
            game: opening,
        }
    }

    /// An error comes with the seat that was being waited for.
    fn run(&mut self) -> Result<Outcome, (Seat, Failure)> {
        for (seat, contestant) in self.contestants.iter().enumerate() {
            let others = self
                .contestants
                .iter()
                .filter(|other| other.engine != contestant.engine);
            let mut opponents: Vec<_> = others.map(|other| other.name).collect();
            opponents.sort_unstable();
            self.pool
                .player(contestant.engine)
                .and_then(|player| player.begin_game(&opponents.join(", ")))
                .map_err(|failure| (seat, failure))?;
        }
        loop {
            if let Some(outcome) = self.game.outcome() {
                return Ok(outcome);
            }
            let seat = self.game.turn();
            self.take_turn(seat).map_err(|failure| (seat, failure))?;
        }
    }

    fn take_turn(&mut self, seat: Seat) -> Result<(), Failure> {
        let mut answer = self.take_token(seat)?;
        if self.game.owes_capture() {
            answer.time += self.take_token(seat)?.time;
        }
        if let Some(clock) = &mut self.clocks[seat] {
            clock.end_turn();
        }
        let comment = format!("{} {:.3}s", answer.thinking, answer.time.as_secs_f64());
        self.notes
            .push((self.game.length(), Note::Comment(comment)));
        Ok(())
    }

    fn take_token(&mut self, seat: Seat) -> Result<Answer, Failure> {
        let player = self.pool.player(self.contestants[seat].engine)?;
        let answer = player.think(&self.game, &self.moves, &self.clocks)?;
        if let Some(clock) = &mut self.clocks[seat] {
            clock.spend(answer.time);
        }
        let is_second_half = self.game.owes_capture();
        judge(&mut self.game, &answer.token)?;
        if is_second_half {
            self.moves.truncate(self.moves.rfind(' ').unwrap_or(0));
        }
        // In our own spelling, so that one engine's habits cannot trip another.
        self.moves
            .extend([" ", &self.game.last_token().unwrap_or_default()]);
        Ok(answer)
    }
}

/// Plays a token if an engine may give it here.
fn judge(game: &mut Game, token: &str) -> Result<(), Failure> {
    // The rules take a whole round as one token, but an owner may not choose the other hand.
    if matches!(game, Game::Morra(_)) && token.contains('+') {
        return Err(
            Cause::IllegalMove.because(format!("'{}': a round goes by three steps", echo(token)))
        );
    }
    game.play_token(token).map_err(|error| {
        let cause = match &error {
            Error::Morra(error) if error.is_false_seal() => Cause::FalseSeal,
            _ => Cause::IllegalMove,
        };
        cause.because(error.to_string().trim_start_matches("illegal move "))
    })
}
