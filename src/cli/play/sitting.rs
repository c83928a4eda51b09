//! One person at the board with the engine, and what each game must provide for that.

use crate::any::{Game, Seat};
use crate::cli::problem::Problem;
use crate::engine::{BlockingEngine, Error};
use crate::morris::Skill;

pub struct Sitting {
    pub engine: BlockingEngine,
    /// The person's.
    pub seat: Seat,
    pub level: Skill,
}

/// The part of a sitting that depends on the game.
pub trait Manners {
    /// What the person is told before the first game.
    fn welcome(&self, sitting: &Sitting) -> Result<String, Problem>;
    fn engine_name(&self, sitting: &Sitting) -> String;
    /// Gives what the person is told.
    fn set_level(&self, sitting: &mut Sitting, level: Skill) -> String;
    fn needs_person(&self, sitting: &Sitting) -> Result<bool, Problem>;
    fn play_engine(&self, sitting: &mut Sitting) -> Result<(), Problem>;
    /// Tells the person what they need for their turn, and gives the prompt.
    fn begin_turn(&self, sitting: &mut Sitting) -> Result<String, Problem>;
    fn play_person(&self, sitting: &mut Sitting, word: &str) -> Result<Attempt, Problem>;
    fn legal_words(&self, sitting: &Sitting) -> Result<Vec<String>, Problem>;
    fn hint(&self, sitting: &mut Sitting) -> Result<String, Problem>;
}

/// What came of a word that was tried as a move.
pub enum Attempt {
    Played,
    /// Why, as the start of a sentence.
    Refused(String),
}

impl Sitting {
    pub fn game(&self) -> Result<&Game, Error> {
        self.engine.game()
    }

    pub fn attempt(&mut self, token: &str) -> Attempt {
        let Err(error) = self.engine.play(token) else {
            return Attempt::Played;
        };
        let mut cause = error.to_string();
        if let Some(first) = cause.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Attempt::Refused(cause)
    }
}
