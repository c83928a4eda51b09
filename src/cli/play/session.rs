//! A session of any number of games: whose turn it is, and what each typed line does.

use std::fmt::Display;

use super::console::{self, Console, say, wrap};
use super::input::{HELP, Input};
use super::scoresheet::Scoresheet;
use crate::any::{Game, Seat};
use crate::cli::error::CliError;
use crate::morris::Skill;

/// The part of a session that depends on the game. It holds the game and the engine's player.
pub trait GameUi {
    /// A copy of the game in progress.
    fn game(&self) -> Game;
    /// What the person is told before the first game.
    fn welcome(&self) -> String;
    /// The rules and a key to the diagram, with a paragraph on each line.
    fn rules(&self) -> String;
    fn engine_name(&self) -> String;
    /// Returns what the person is told.
    fn set_level(&mut self, level: Skill) -> String;
    /// Does any slow work, such as solving the game, before the first move.
    fn prepare(&mut self) -> Result<(), CliError>;
    fn new_game(&mut self);
    /// Takes back one move.
    fn undo(&mut self);
    fn is_persons_turn(&self) -> bool;
    /// Plays the engine's move, and describes it.
    fn play_engine(&mut self) -> Result<(), CliError>;
    /// Tells the person what they need for their turn, and returns the prompt.
    fn begin_turn(&mut self) -> Result<String, CliError>;
    fn play_person(&mut self, word: &str) -> Result<MoveAttempt, CliError>;
    /// What the person may type as a move.
    fn legal_words(&self) -> Vec<String>;
    fn hint(&mut self) -> Result<String, CliError>;
    /// Why the game has ended, in words that follow "You win:", or `None` while it goes on.
    fn end_reason(&self) -> Option<String>;
}

/// What came of trying a word as a move.
pub enum MoveAttempt {
    Played,
    /// The cause, as a sentence without its full stop.
    Illegal(String),
}

impl MoveAttempt {
    pub fn illegal(error: impl Display) -> Self {
        let mut cause = error.to_string();
        if let Some(first) = cause.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Self::Illegal(cause)
    }
}

/// What the session does after a typed line.
#[derive(PartialEq, Eq)]
enum Next {
    AskAgain,
    /// The game has changed, so the engine may have to move.
    Continue,
    Quit,
}

/// One person's games against the engine.
pub struct PlaySession<'a> {
    ui: Box<dyn GameUi>,
    person: Seat,
    console: Console,
    scoresheet: &'a Scoresheet,
    /// The UI's game as of the last [`Self::refresh`].
    game: Game,
    /// The game's length before each of the person's turns, which is where `undo` goes back to.
    undo_points: Vec<usize>,
}

impl<'a> PlaySession<'a> {
    pub fn new(
        ui: Box<dyn GameUi>,
        person: Seat,
        scoresheet: &'a Scoresheet,
    ) -> Result<Self, CliError> {
        Ok(Self {
            game: ui.game(),
            ui,
            person,
            console: Console::new()?,
            scoresheet,
            undo_points: Vec::new(),
        })
    }

    /// Plays until the person leaves. The last game is left on the scoresheet.
    pub fn run(mut self) -> Result<(), CliError> {
        say(self.ui.welcome())?;
        say("Type 'rules' if the game is new to you, and 'help' for the other commands.")?;
        self.ui.prepare()?;
        loop {
            self.refresh();
            let result = self.result();
            if result.is_none() && !self.ui.is_persons_turn() {
                let played = self.ui.play_engine();
                // The move is recorded even if printing it failed.
                self.refresh();
                played?;
                continue;
            }
            console::draw(&self.game.diagram())?;
            let prompt = match result {
                Some(result) => say(result).map(|()| "new, undo or quit> ".into())?,
                None => self.ui.begin_turn()?,
            };
            if self.ask(&prompt)? == Next::Quit {
                return Ok(());
            }
        }
    }

    /// Catches up with the UI's game, here and on the scoresheet.
    fn refresh(&mut self) {
        self.game = self.ui.game();
        let engine = self.ui.engine_name();
        self.scoresheet.update(&self.game, self.person, &engine);
    }

    /// A sentence on how the game has ended, if it has.
    fn result(&self) -> Option<String> {
        let result = match self.game.outcome()?.winner {
            None => "It is a draw".into(),
            Some(seat) if seat == self.person => "You win".into(),
            Some(seat) => format!("{} wins", self.game.seat_name(seat)),
        };
        Some(format!("{result}: {}.", self.ui.end_reason()?))
    }

    /// Repeats the prompt until the game changes or the person leaves.
    fn ask(&mut self, prompt: &str) -> Result<Next, CliError> {
        while let Some(line) = self.console.ask(prompt)? {
            let next = self.execute(Input::parse(&line))?;
            if next != Next::AskAgain {
                return Ok(next);
            }
        }
        Ok(Next::Quit)
    }

    fn execute(&mut self, input: Input) -> Result<Next, CliError> {
        match input {
            Input::Quit => return Ok(Next::Quit),
            Input::New => return self.new_game(),
            Input::Undo => return self.undo(),
            Input::Move(_) | Input::Hint | Input::Moves if self.game.outcome().is_some() => {
                say("The game is over: type new, undo or quit.")?;
            }
            Input::Move(word) => return self.try_move(&word),
            Input::Hint => say(self.ui.hint()?)?,
            Input::Moves => say(self.ui.legal_words().join(" "))?,
            Input::Board => console::draw(&self.game.diagram())?,
            Input::Rules => say(wrap(&self.ui.rules()))?,
            Input::Level(level) => say(self.ui.set_level(level))?,
            Input::Help => say(HELP)?,
            Input::Invalid(advice) => say(advice)?,
            Input::Empty => {}
        }
        Ok(Next::AskAgain)
    }

    fn try_move(&mut self, word: &str) -> Result<Next, CliError> {
        let length = self.game.length();
        let attempt = self.ui.play_person(word);
        self.refresh();
        if let MoveAttempt::Illegal(cause) = attempt? {
            say(format_args!("{cause}. Type 'moves' for a list, or 'help'."))?;
            return Ok(Next::AskAgain);
        }
        // A removal that continues a turn adds no move, so it is taken back with that turn.
        if self.game.length() > length {
            self.undo_points.push(length);
        }
        Ok(Next::Continue)
    }

    fn undo(&mut self) -> Result<Next, CliError> {
        let Some(length) = self.undo_points.pop() else {
            say("You have no move to take back.")?;
            return Ok(Next::AskAgain);
        };
        for _ in length..self.game.length() {
            self.ui.undo();
        }
        Ok(Next::Continue)
    }

    fn new_game(&mut self) -> Result<Next, CliError> {
        self.scoresheet.save()?;
        self.undo_points.clear();
        self.ui.new_game();
        Ok(Next::Continue)
    }
}
