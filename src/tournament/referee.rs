//! Plays one game. Engines are trusted about nothing.

use super::engine::{BestMoveAnswer, EnginePool, Entrant, owes_removal, sanmill};
use super::forfeit::{AbortError, Forfeit, PlayError};
use super::time_control::GameClock;
use crate::any::{Game, Move, Outcome, Seat};
use crate::record::Annotation;

/// With its draw rules off a game need not end, and a `position` line must stay under 1 MiB.
const MAX_MOVE_LIST_BYTES: usize = 1_000_000;
/// Every move is sent again with each later one, so a longer game would take hours.
const MAX_MOVES: usize = 30_000;

/// An engine in its seat.
#[derive(Clone, Copy)]
pub struct Contestant<'a> {
    /// Its index among the entrants.
    pub engine: usize,
    pub name: &'a str,
    pub entrant: &'a Entrant,
}

/// How a game ended.
#[derive(Debug)]
pub enum Termination {
    ByRules(Outcome),
    Forfeit(Seat, Forfeit),
    /// The game could not be played out, for this reason, and is scored as a draw.
    Adjudication(String),
}

#[derive(Debug)]
pub struct PlayedGame {
    pub game: Game,
    /// A comment on each move.
    pub notes: Vec<(usize, Annotation)>,
    pub termination: Termination,
    /// What happened in the game that an engine's own rules would have handled differently.
    pub rules_difference: Option<&'static str>,
}

struct Referee<'a, 'b> {
    pool: &'a mut EnginePool<'b>,
    contestants: &'a [Contestant<'a>],
    clocks: Vec<Option<GameClock>>,
    game: Game,
    /// The game's moves in our own spelling, so that one engine's habits cannot trip another.
    /// Each has a space before it.
    move_list: String,
    /// Where the last move begins in `move_list`.
    last_move_start: usize,
    notes: Vec<(usize, Annotation)>,
}

/// Plays on from `opening` to the end.
pub fn play(
    opening: Game,
    contestants: &[Contestant],
    pool: &mut EnginePool,
) -> Result<PlayedGame, AbortError> {
    let mut referee = Referee::new(opening, contestants, pool);
    let termination = match referee.run() {
        Ok(termination) => termination,
        Err((_, PlayError::Abort(error))) => return Err(error),
        Err((seat, PlayError::Forfeit(forfeit))) => {
            referee.pool.kill(contestants[seat].engine);
            Termination::Forfeit(seat, forfeit)
        }
        Err((seat, PlayError::Dispute(cause))) => {
            let Contestant { engine, name, .. } = contestants[seat];
            referee.pool.kill(engine);
            Termination::Adjudication(format!("{name}'s rules differ from the referee's: {cause}"))
        }
    };
    for contestant in contestants {
        referee.pool.end_game(contestant.engine);
    }
    let has_sanmill = contestants.iter().any(|seat| seat.entrant.is_sanmill());
    let difference = has_sanmill.then(|| sanmill::rules_difference(&referee.game));
    Ok(PlayedGame {
        game: referee.game,
        notes: referee.notes,
        termination,
        rules_difference: difference.flatten(),
    })
}

impl<'a, 'b> Referee<'a, 'b> {
    fn new(opening: Game, contestants: &'a [Contestant<'a>], pool: &'a mut EnginePool<'b>) -> Self {
        let clock = |contestant: &Contestant| contestant.entrant.time_control.clock();
        let mut referee = Self {
            pool,
            contestants,
            clocks: contestants.iter().map(clock).collect(),
            move_list: String::new(),
            last_move_start: 0,
            notes: (1..=opening.length())
                .map(|count| (count, Annotation::Comment("book".into())))
                .collect(),
            game: opening,
        };
        for played in referee.game.moves() {
            referee.list_move(&played);
        }
        referee
    }

    /// An error comes with the seat that was being waited for.
    fn run(&mut self) -> Result<Termination, (Seat, PlayError)> {
        for (seat, contestant) in self.contestants.iter().enumerate() {
            let others = self
                .contestants
                .iter()
                .filter(|other| other.engine != contestant.engine);
            let mut opponents: Vec<_> = others.map(|other| other.name).collect();
            opponents.sort_unstable();
            self.pool
                .client(contestant.engine)
                .and_then(|client| client.set_up(Some(&opponents.join(", "))))
                .map_err(|error| (seat, error))?;
        }
        loop {
            if let Some(outcome) = self.game.outcome() {
                return Ok(Termination::ByRules(outcome));
            }
            if self.game.length() >= MAX_MOVES || self.move_list.len() >= MAX_MOVE_LIST_BYTES {
                return Ok(Termination::Adjudication("the game is too long".into()));
            }
            let seat = self.game.turn();
            self.take_turn(seat).map_err(|error| (seat, error))?;
        }
    }

    /// An engine may give its turn whole or in parts, and is asked until no removal is owed.
    fn take_turn(&mut self, seat: Seat) -> Result<(), PlayError> {
        let is_sanmill = self.contestants[seat].entrant.is_sanmill();
        if is_sanmill && let Some(pass) = sanmill::forced_pass(&self.game) {
            self.play(|game| game.play(pass))
                .expect("the pass is legal");
        } else {
            let mut first = self.ask_and_play(seat)?;
            while owes_removal(&self.game, seat) {
                first.time += self.ask_and_play(seat)?.time;
            }
            let comment = format!("{} {:.3}s", first.evaluation, first.time.as_secs_f64());
            self.notes
                .push((self.game.length(), Annotation::Comment(comment)));
        }
        if let Some(clock) = &mut self.clocks[seat] {
            clock.end_turn();
        }
        Ok(())
    }

    fn ask_and_play(&mut self, seat: Seat) -> Result<BestMoveAnswer, PlayError> {
        let client = self.pool.client(self.contestants[seat].engine)?;
        let answer = client.best_move(&self.game, &self.move_list, &self.clocks)?;
        if let Some(clock) = &mut self.clocks[seat] {
            clock.spend(answer.time);
        }
        self.play(|game| answer.play_in(game))?;
        Ok(answer)
    }

    /// Lets `step` play a move, and lists that move.
    fn play<E>(&mut self, step: impl FnOnce(&mut Game) -> Result<(), E>) -> Result<(), E> {
        let length = self.game.length();
        step(&mut self.game)?;
        // The game joins a removal to the part of the turn that came before it.
        if self.game.length() == length {
            self.move_list.truncate(self.last_move_start);
        }
        if let Some(last) = self.game.last_move() {
            self.list_move(&last);
        }
        Ok(())
    }

    fn list_move(&mut self, played: &Move) {
        self.last_move_start = self.move_list.len();
        self.move_list.extend([" ", &self.game.format_move(played)]);
    }
}
