//! One person at the board, for any number of games: whose turn it is, and what their words do.

use super::console::{Console, say};
use super::paint::paint;
use super::request::{HELP, Request};
use super::scoresheet::Scoresheet;
use super::{morra, morris, rules};
use crate::cli::problem::{Problem, warn_of_faults};
use crate::engine::{BlockingEngine, Error};
use crate::game::{Game, Outcome, Seat};
use crate::morris::Skill;

pub struct Sitting {
    pub engine: BlockingEngine,
    pub console: Console,
    pub scoresheet: Scoresheet,
    /// The person's.
    pub seat: Seat,
    pub level: Skill,
    /// The game's length before each of the person's turns.
    pub decisions: Vec<usize>,
}

/// The part of a sitting that depends on the game.
pub trait Manners {
    /// What the person is told before the first game.
    fn welcome(&self, sitting: &Sitting) -> Result<String, Problem>;
    fn engine_name(&self, sitting: &Sitting) -> String;
    fn needs_person(&self, sitting: &Sitting) -> Result<bool, Problem>;
    fn play_engine(&self, sitting: &mut Sitting) -> Result<(), Problem>;
    /// Tells the person what they need for their turn, and gives the prompt.
    fn begin_turn(&self, sitting: &mut Sitting) -> Result<String, Problem>;
    fn play_person(&self, sitting: &mut Sitting, word: &str) -> Result<Attempt, Problem>;
    fn legal_words(&self, sitting: &Sitting) -> Result<Vec<String>, Problem>;
    fn hint(&self, sitting: &mut Sitting) -> Result<String, Problem>;
}

/// What came of a word that was tried as a move.
pub type Attempt = Result<(), String>;

#[derive(PartialEq, Eq)]
enum Next {
    AskAgain,
    /// The game has changed.
    GoOn,
    Leave,
}

impl Sitting {
    pub fn game(&self) -> Result<&Game, Error> {
        self.engine.game()
    }

    pub fn run(&mut self) -> Result<(), Problem> {
        let manners: &dyn Manners = match self.game()? {
            Game::Morris(_) => &morris::Morris,
            Game::Morra(_) => &morra::Morra,
        };
        say(manners.welcome(self)?)?;
        say("Type 'rules' if the game is new to you, and 'help' for the other commands.")?;
        self.engine.prepare()?;
        loop {
            let name = manners.engine_name(self);
            self.scoresheet.note(self.game()?, self.seat, &name);
            warn_of_faults(&self.engine);
            let outcome = self.game()?.outcome();
            if outcome.is_none() && !manners.needs_person(self)? {
                manners.play_engine(self)?;
                continue;
            }
            self.draw()?;
            let prompt = match outcome {
                Some(outcome) => self.announce(outcome)?,
                None => manners.begin_turn(self)?,
            };
            if self.converse(manners, &prompt)? == Next::Leave {
                return Ok(());
            }
        }
    }

    fn converse(&mut self, manners: &dyn Manners, prompt: &str) -> Result<Next, Problem> {
        while let Some(line) = self.console.ask(prompt)? {
            let next = self.obey(manners, Request::read(&line))?;
            if next != Next::AskAgain {
                return Ok(next);
            }
        }
        Ok(Next::Leave)
    }

    fn obey(&mut self, manners: &dyn Manners, request: Request) -> Result<Next, Problem> {
        let is_over = self.game()?.outcome().is_some();
        match request {
            Request::Quit => return Ok(Next::Leave),
            Request::New => return self.start_again(),
            Request::Undo => return self.undo(),
            Request::Move(_) | Request::Hint | Request::Moves if is_over => {
                say("The game is over: type new, undo or quit.")?;
            }
            Request::Move(word) => return self.try_move(manners, &word),
            Request::Hint => say(manners.hint(self)?)?,
            Request::Moves => say(manners.legal_words(self)?.join(" "))?,
            Request::Board => self.draw()?,
            Request::Rules => say(rules::of(self.game()?))?,
            Request::Level(level) => {
                self.level = level;
                say(format_args!("You now play {}.", manners.engine_name(self)))?;
            }
            Request::Help => say(HELP)?,
            Request::Slip(advice) => say(advice)?,
            Request::Nothing => {}
        }
        Ok(Next::AskAgain)
    }

    fn try_move(&mut self, manners: &dyn Manners, word: &str) -> Result<Next, Problem> {
        let length = self.game()?.length();
        if let Err(cause) = manners.play_person(self, word)? {
            say(format_args!("{cause}. Type 'moves' for a list, or 'help'."))?;
            return Ok(Next::AskAgain);
        }
        // A capture joins the move before it, and is no turn of its own.
        if self.game()?.length() > length {
            self.decisions.push(length);
        }
        Ok(Next::GoOn)
    }

    fn undo(&mut self) -> Result<Next, Problem> {
        let Some(length) = self.decisions.pop() else {
            say("You have no move to take back.")?;
            return Ok(Next::AskAgain);
        };
        let count = self.game()?.length() - length;
        self.engine.undo(count)?;
        Ok(Next::GoOn)
    }

    fn start_again(&mut self) -> Result<Next, Problem> {
        self.scoresheet.save()?;
        self.decisions.clear();
        self.engine.new_game()?;
        Ok(Next::GoOn)
    }

    fn draw(&self) -> Result<(), Problem> {
        let lines = self.game()?.diagram().into_iter();
        let lines: Vec<_> = lines.map(|line| format!("  {line}")).collect();
        let painted: Vec<_> = lines.iter().map(|line| paint(line.trim_end())).collect();
        say(format_args!("\n{}\n", painted.join("\n")))
    }

    /// Says how the game ended, and gives the prompt.
    fn announce(&self, Outcome { winner, reason }: Outcome) -> Result<String, Problem> {
        let result = match winner {
            None => "It is a draw".into(),
            Some(seat) if seat == self.seat => "You win".into(),
            Some(seat) => format!("{} wins", self.game()?.seat_name(seat)),
        };
        say(format_args!("{result}: {}.", rules::explain(reason)))?;
        Ok("new, undo or quit> ".into())
    }
}

/// A refusal by the engine as the start of a sentence.
pub fn as_attempt(played: Result<(), Error>) -> Attempt {
    played.map_err(|error| {
        let mut message = error.to_string();
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        message
    })
}
