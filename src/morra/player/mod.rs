//! The engine's side of a game: it picks places and hands, and keeps its seals.

mod adaptive;
mod dice;
mod note;
mod review;
#[cfg(test)]
mod tests;
mod vault;

use std::path::PathBuf;
use std::sync::Arc;

use self::adaptive::Reader;
pub use self::adaptive::Style;
use self::dice::Dice;
pub use self::note::{Lesson, Note};
pub use self::review::{Decision, Review};
use self::vault::Vault;
use super::error::Error;
use super::rules::{Game, HANDS, Hands, Move, Seal, Secret, Stage};
use super::show::StateView;
use super::solver::Solution;

/// The answer to a `go`. Nothing in it gives a sealed hand away.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The token to play.
    pub token: String,
    /// The acting seat's expected score less an even share, in thousandths.
    pub centipoints: i32,
}

/// Plays any seat of any game. It outlives games, since it remembers its seals and its opponents.
#[derive(Debug, Default)]
pub struct Player {
    pub reader: Reader,
    /// Where slow solutions are kept, if anywhere.
    tables: Option<PathBuf>,
    dice: Dice,
    vault: Vault,
    solution: Option<Arc<Solution>>,
    notes: Vec<Note>,
}

impl Player {
    pub fn new(tables: Option<PathBuf>) -> Self {
        Self {
            tables,
            ..Self::default()
        }
    }

    pub fn set_tables(&mut self, tables: Option<PathBuf>) {
        self.tables = tables;
    }

    /// Restarts the random streams from `seed`; 0 means the system's randomness.
    pub fn set_seed(&mut self, seed: u64) {
        self.dice = Dice::new(seed);
    }

    /// Solves the game's board now, which other calls would otherwise do when first they need it.
    pub fn prepare(&mut self, game: &Game) -> Result<(), Error> {
        self.solution(game).map(drop)
    }

    /// The next token of whoever is to act: a place, a seal, an open hand or an opening.
    pub fn choose(&mut self, game: &Game) -> Result<Choice, Error> {
        if game.outcome().is_some() {
            return Err(Error::GameOver);
        }
        let seat = game.turn();
        self.reader.take_seat(game, seat);
        let chosen = match game.stage() {
            _ if game.position().is_placing() => {
                let best = self.solution(game)?.best_starts(game.position());
                Move::Start(best[self.dice.pick(seat, &vec![1.0; best.len()])])
            }
            Stage::Fresh => self.seal(game, seat)?,
            Stage::Sealed(_) => Move::Answer(self.hand(game, seat)?),
            Stage::Answered(seal, rival) => self.open(game, seal, rival)?,
        };
        self.describe(game, seat, &chosen)
    }

    /// Picks a hand for `seat`, one of this round's two, and seals it.
    pub fn choose_for(&mut self, game: &Game, seat: usize) -> Result<Choice, Error> {
        if game.stage() != Stage::Fresh {
            return Err(Error::RoundUnderWay);
        }
        check_has_hand(game, seat)?;
        self.reader.take_seat(game, seat);
        let sealed = self.seal(game, seat)?;
        self.describe(game, seat, &sealed)
    }

    /// Opens the latest seal, of one seat or of any.
    pub fn reveal(&self, seat: Option<usize>) -> Result<Secret, Error> {
        let kept = self.vault.latest(seat).ok_or(Error::NoSeal)?;
        Ok(kept.secret.clone())
    }

    /// As [`Self::reveal`], and plays the round against the hand `other`.
    pub fn reveal_and_play(
        &mut self,
        game: &mut Game,
        seat: Option<usize>,
        other: u8,
    ) -> Result<(Secret, Hands), Error> {
        let kept = self.vault.latest(seat).ok_or(Error::NoSeal)?;
        if usize::from(other) >= HANDS {
            return Err(Error::Hand(other));
        } else if kept.position != *game.position() {
            return Err(Error::StaleSeal);
        } else if game.stage() != Stage::Fresh {
            return Err(Error::RoundUnderWay);
        }
        let (owner, rival) = if kept.seat == kept.position.owner {
            (kept.secret.balls, other)
        } else {
            (other, kept.secret.balls)
        };
        let hands = Hands { owner, rival };
        game.play_token(&hands.to_string())?;
        self.reader.observe(game);
        Ok((kept.secret.clone(), hands))
    }

    /// Each seat's expected score under best play.
    pub fn values(&mut self, game: &Game) -> Result<Vec<f64>, Error> {
        Ok(self
            .disclosed_solution(game)?
            .values(game.position())
            .to_vec())
    }

    /// The probabilities with which `seat` best shows 0, 1, 2 and 3 balls in this round.
    pub fn strategy(&mut self, game: &Game, seat: usize) -> Result<[f64; HANDS], Error> {
        check_has_hand(game, seat)?;
        Ok(self.disclosed_solution(game)?.mix(game.position(), seat))
    }

    /// Best play for `seat` in this round, and what each sum would lead to.
    pub fn lesson(&mut self, game: &Game, seat: usize) -> Result<Lesson, Error> {
        check_has_hand(game, seat)?;
        Ok(Lesson::new(&*self.solution(game)?, game.position(), seat))
    }

    /// What each choice so far has cost.
    pub fn review(&mut self, game: &Game) -> Result<Review, Error> {
        Ok(Review::new(game, &*self.solution(game)?))
    }

    /// All that a GUI shows, for `query state`.
    pub fn state(&mut self, game: &Game) -> StateView {
        // Only the costs of a finished round need the solution.
        let solution = game
            .rounds()
            .next()
            .and_then(|_| self.disclosed_solution(game).ok());
        StateView::new(game, solution.as_deref())
    }

    /// What goes with the answers given since the last call.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.notes)
    }

    fn solution(&mut self, game: &Game) -> Result<Arc<Solution>, Error> {
        let (board, players, direction) = (game.board(), game.players(), game.direction());
        let held = self.solution.take();
        let solution = match held.filter(|held| held.is_for(board, players, direction)) {
            Some(solution) => solution,
            None => Arc::new(Solution::new(
                board,
                players,
                direction,
                self.tables.as_deref(),
            )?),
        };
        Ok(Arc::clone(self.solution.insert(solution)))
    }

    /// The solution, for figures that will be shown: uncertified ones must not pass for exact.
    fn disclosed_solution(&mut self, game: &Game) -> Result<Arc<Solution>, Error> {
        let solution = self.solution(game)?;
        if !solution.is_certified() {
            self.notes.push(Note::Uncertified {
                gap: solution.gap(),
            });
        }
        Ok(solution)
    }

    fn hand(&mut self, game: &Game, seat: usize) -> Result<u8, Error> {
        let solution = self.solution(game)?;
        let lesson = Lesson::new(&solution, game.position(), seat);
        self.notes.push(Note::Lesson(Box::new(lesson)));
        let mix = self.reader.mix(&solution, game.position(), seat);
        Ok(self.dice.pick(seat, &mix) as u8)
    }

    fn seal(&mut self, game: &Game, seat: usize) -> Result<Move, Error> {
        let secret = Secret {
            balls: self.hand(game, seat)?,
            nonce: self.dice.nonce(seat),
        };
        let seal = self.vault.keep(secret, seat, game.position().clone());
        Ok(Move::Seal(seal))
    }

    fn open(&mut self, game: &Game, seal: Seal, rival: u8) -> Result<Move, Error> {
        let kept = self.vault.find(seal).ok_or(Error::ForeignSeal)?;
        let hands = Hands {
            owner: kept.secret.balls,
            rival,
        };
        // If this round ends the game, nobody may send it.
        self.reader.note_round(game.position(), hands);
        Ok(Move::Open(kept.secret.clone()))
    }

    fn describe(&mut self, game: &Game, seat: usize, chosen: &Move) -> Result<Choice, Error> {
        let edge = self.values(game)?[seat] - 1.0 / game.players() as f64;
        Ok(Choice {
            token: chosen.to_string(),
            centipoints: (1000.0 * edge).round() as i32,
        })
    }
}

fn check_has_hand(game: &Game, seat: usize) -> Result<(), Error> {
    let position = game.position();
    if game.outcome().is_some() {
        Err(Error::GameOver)
    } else if position.is_placing() {
        Err(Error::StillPlacing)
    } else if seat != position.owner && seat != position.rival() {
        Err(Error::NoHand(seat))
    } else {
        Ok(())
    }
}
