//! The course of a sitting, for any number of games: whose turn it is, and what the person's words do.

use super::console::{Console, say};
use super::paint::paint;
use super::request::{HELP, Request};
use super::scoresheet::Scoresheet;
use super::sitting::{Attempt, Manners, Sitting};
use super::{morra, morris, rules};
use crate::any::{Game, Outcome};
use crate::cli::problem::{Problem, warn_of_faults};
use crate::engine::Error;

struct Dialogue<'a> {
    sitting: Sitting,
    manners: &'static dyn Manners,
    console: Console,
    scoresheet: &'a Scoresheet,
    /// The game's length before each of the person's turns.
    decisions: Vec<usize>,
}

#[derive(PartialEq, Eq)]
enum Next {
    AskAgain,
    /// The game has changed.
    GoOn,
    Leave,
}

/// Plays until the person leaves. The last game is left on the scoresheet.
pub fn hold(sitting: Sitting, scoresheet: &Scoresheet) -> Result<(), Problem> {
    let manners: &dyn Manners = match sitting.game()? {
        Game::Morris(_) => &morris::Morris,
        Game::Morra(_) => &morra::Morra,
    };
    let mut dialogue = Dialogue {
        sitting,
        manners,
        console: Console::new()?,
        scoresheet,
        decisions: Vec::new(),
    };
    dialogue.run()
}

impl Dialogue<'_> {
    fn game(&self) -> Result<&Game, Error> {
        self.sitting.game()
    }

    fn run(&mut self) -> Result<(), Problem> {
        say(self.manners.welcome(&self.sitting)?)?;
        say("Type 'rules' if the game is new to you, and 'help' for the other commands.")?;
        self.sitting.engine.prepare()?;
        loop {
            self.note()?;
            warn_of_faults(&self.sitting.engine);
            let outcome = self.game()?.outcome();
            if outcome.is_none() && !self.manners.needs_person(&self.sitting)? {
                let played = self.manners.play_engine(&mut self.sitting);
                self.note().and(played)?;
                continue;
            }
            self.draw()?;
            let prompt = match outcome {
                Some(outcome) => self.announce(outcome)?,
                None => self.manners.begin_turn(&mut self.sitting)?,
            };
            if self.converse(&prompt)? == Next::Leave {
                return Ok(());
            }
        }
    }

    /// Also for when telling of a move has failed, since the move itself was played.
    fn note(&self) -> Result<(), Problem> {
        let name = self.manners.engine_name(&self.sitting);
        self.scoresheet.note(self.game()?, self.sitting.seat, &name);
        Ok(())
    }

    fn converse(&mut self, prompt: &str) -> Result<Next, Problem> {
        while let Some(line) = self.console.ask(prompt)? {
            let next = self.obey(Request::read(&line))?;
            if next != Next::AskAgain {
                return Ok(next);
            }
        }
        Ok(Next::Leave)
    }

    fn obey(&mut self, request: Request) -> Result<Next, Problem> {
        let is_over = self.game()?.outcome().is_some();
        match request {
            Request::Quit => return Ok(Next::Leave),
            Request::New => return self.start_again(),
            Request::Undo => return self.undo(),
            Request::Move(_) | Request::Hint | Request::Moves if is_over => {
                say("The game is over: type new, undo or quit.")?;
            }
            Request::Move(word) => return self.try_move(&word),
            Request::Hint => say(self.manners.hint(&mut self.sitting)?)?,
            Request::Moves => say(self.manners.legal_words(&self.sitting)?.join(" "))?,
            Request::Board => self.draw()?,
            Request::Rules => say(rules::of(self.game()?))?,
            Request::Level(level) => say(self.manners.set_level(&mut self.sitting, level))?,
            Request::Help => say(HELP)?,
            Request::Slip(advice) => say(advice)?,
            Request::Nothing => {}
        }
        Ok(Next::AskAgain)
    }

    fn try_move(&mut self, word: &str) -> Result<Next, Problem> {
        let length = self.game()?.length();
        let attempt = self.manners.play_person(&mut self.sitting, word);
        if let Attempt::Refused(cause) = self.note().and(attempt)? {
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
        self.sitting.engine.undo(count)?;
        Ok(Next::GoOn)
    }

    fn start_again(&mut self) -> Result<Next, Problem> {
        self.scoresheet.save()?;
        self.decisions.clear();
        self.sitting.engine.new_game()?;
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
            Some(seat) if seat == self.sitting.seat => "You win".into(),
            Some(seat) => format!("{} wins", self.game()?.seat_name(seat)),
        };
        say(format_args!("{result}: {}.", rules::explain(reason)))?;
        Ok("new, undo or quit> ".into())
    }
}
