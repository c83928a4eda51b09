//! Morris at the terminal.

use std::time::Duration;

use super::console::say;
use super::sitting::{Attempt, Manners, Sitting};
use crate::analysis::Worth;
use crate::any::Game;
use crate::cli::problem::Problem;
use crate::engine::{Error, Go, Setting, Thought};
use crate::morris::{self, Color, Skill};

const THINKING_TIME: Duration = Duration::from_millis(400);

pub struct Morris;

impl Manners for Morris {
    fn welcome(&self, sitting: &Sitting) -> Result<String, Problem> {
        let game = sitting.game()?;
        Ok(format!(
            "Morris ({}). You are {}, against {}.",
            game.variant(),
            game.seat_name(sitting.seat),
            self.engine_name(sitting)
        ))
    }

    fn engine_name(&self, sitting: &Sitting) -> String {
        format!("Moriarty level {}", sitting.level.0)
    }

    fn set_level(&self, sitting: &mut Sitting, level: Skill) -> String {
        sitting.level = level;
        format!("You now play {}.", self.engine_name(sitting))
    }

    fn needs_person(&self, sitting: &Sitting) -> Result<bool, Problem> {
        Ok(sitting.game()?.turn() == sitting.seat)
    }

    fn play_engine(&self, sitting: &mut Sitting) -> Result<(), Problem> {
        let Thought { token, .. } = think(sitting, sitting.level)?;
        sitting.engine.play(&token)?;
        say(format_args!("Moriarty plays {token}."))
    }

    fn begin_turn(&self, sitting: &mut Sitting) -> Result<String, Problem> {
        let position = game(sitting)?.position().clone();
        for color in [Color::White, Color::Black] {
            let (placed, held) = (position.men(color).len(), position.hand(color));
            say(format_args!(
                "{color}: {placed} on the board, {held} in hand"
            ))?;
        }
        let legal = self.legal_words(sitting)?;
        let example = |slides: bool| legal.iter().find(|word| word.contains('-') == slides);
        let task = match (example(false), example(true)) {
            (Some(victim), _) if position.owes_capture() => format!("A mill! Take, as in {victim}"),
            (Some(place), Some(slide)) => format!("Place or move, as in {place} or {slide}"),
            (Some(place), None) => format!("Place, as in {place}"),
            (None, Some(slide)) => format!("Move, as in {slide}"),
            (None, None) => String::new(),
        };
        Ok(format!("{}. {task}> ", position.move_number()))
    }

    fn play_person(&self, sitting: &mut Sitting, word: &str) -> Result<Attempt, Problem> {
        let is_bare_victim = sitting.game()?.owes_capture() && word.len() == "g7".len();
        let cross = if is_bare_victim { "x" } else { "" };
        Ok(sitting.attempt(&format!("{cross}{word}")))
    }

    fn legal_words(&self, sitting: &Sitting) -> Result<Vec<String>, Problem> {
        Ok(sitting.game()?.legal_tokens())
    }

    fn hint(&self, sitting: &mut Sitting) -> Result<String, Problem> {
        let Thought { token, info } = think(sitting, Skill::FULL)?;
        Ok(match info.as_ref().map(Worth::of) {
            Some(worth) if worth.is_exact() => format!("Try {token}: with best play it {worth}."),
            Some(worth) => format!("Try {token}: by search it {worth}."),
            None => format!("Try {token}."),
        })
    }
}

fn think(sitting: &mut Sitting, level: Skill) -> Result<Thought, Error> {
    sitting.engine.set(Setting::Skill(level))?;
    sitting.engine.think(&Go {
        move_time: Some(THINKING_TIME),
        ..Go::default()
    })
}

fn game(sitting: &Sitting) -> Result<&morris::Game, Error> {
    match sitting.game()? {
        Game::Morris(game) => Ok(game),
        Game::Morra(_) => Err(Error::MorrisOnly("play")),
    }
}
