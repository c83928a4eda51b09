//! A session of any number of games: whose turn it is, and what each typed line does.

use std::fmt::Display;

use super::console::{self, Console, say, wrap};
use super::input::{HELP, Input};
use super::scoresheet::Scoresheet;
use super::state::{DeclaredEnd, PlayState, Sides, acting_seats};
use crate::any::Game;
use crate::cli::error::CliError;
use crate::morris::Skill;
use crate::record::GamePoints;
use crate::tournament::GameClock;

/// The part of a session that depends on the game. It holds the game and the engine's player.
pub trait GameUi {
    /// A copy of the game in progress.
    fn game(&self) -> Game;
    /// What the person is told before the first game.
    fn welcome(&self) -> String;
    /// The rules and a key to the diagram, with a paragraph on each line.
    fn rules(&self) -> String;
    fn diagram(&self) -> Vec<String>;
    /// The moves so far, in numbered lines.
    fn history(&self) -> Vec<String>;
    fn engine_name(&self) -> String;
    /// Returns what the person is told.
    fn set_level(&mut self, level: Skill) -> String;
    /// Does any slow work, such as solving the game, before the first move.
    fn prepare(&mut self) -> Result<(), CliError>;
    fn new_game(&mut self);
    /// Takes back one move.
    fn undo(&mut self);
    /// Plays the engine's move within the time on its clock, and describes it.
    fn play_engine(&mut self, clock: Option<GameClock>) -> Result<(), CliError>;
    /// Tells the person what they need for their turn, and returns the prompt.
    fn begin_turn(&mut self) -> Result<String, CliError>;
    fn play_person(&mut self, word: &str) -> Result<MoveAttempt, CliError>;
    /// What the person may type as a move.
    fn legal_words(&self) -> Vec<String>;
    fn hint(&mut self) -> Result<String, CliError>;
    /// Why the engine declines the draw that the person offers, or `None` if it accepts.
    fn objection_to_a_draw(&mut self) -> Result<Option<&'static str>, CliError>;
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

/// One person's games against the engine, or several people's against each other.
pub struct PlaySession<'a> {
    ui: Box<dyn GameUi>,
    /// Its game is a copy of the UI's.
    state: PlayState,
    console: Console,
    scoresheet: &'a Scoresheet,
}

impl<'a> PlaySession<'a> {
    pub fn new(
        ui: Box<dyn GameUi>,
        state: PlayState,
        scoresheet: &'a Scoresheet,
    ) -> Result<Self, CliError> {
        Ok(Self {
            ui,
            state,
            console: Console::new()?,
            scoresheet,
        })
    }

    /// Plays until the person leaves. The last game is left on the scoresheet.
    pub fn run(mut self) -> Result<(), CliError> {
        say(wrap(&self.ui.welcome()))?;
        say("Type 'rules' if the game is new to you, and 'help' for the other commands.")?;
        if self.state.game.length() > 0 {
            self.show_history()?;
        }
        self.ui.prepare()?;
        loop {
            if let Some(clocks) = &mut self.state.clocks {
                clocks.start();
            }
            if !self.state.is_over() && !self.is_persons_turn(&self.state.game) {
                self.play_engine()?;
                continue;
            }
            self.draw_board()?;
            let prompt = match self.result() {
                Some(result) => say(result).map(|()| "new, undo or quit> ".into())?,
                None => self.ui.begin_turn()?,
            };
            if self.ask(&prompt)? == Next::Quit {
                return Ok(());
            }
        }
    }

    fn is_persons_turn(&self, game: &Game) -> bool {
        !self.state.sides.acting(game).is_empty()
    }

    fn update_scoresheet(&self) {
        let record = self.state.record(&self.ui.engine_name());
        self.scoresheet.update(record);
    }

    fn play_engine(&mut self) -> Result<(), CliError> {
        let seats = acting_seats(&self.state.game);
        let clock = (self.state.clocks.as_ref()).map(|clocks| clocks.of_seat(seats[0]));
        let played = self.ui.play_engine(clock);
        // The move is recorded even if printing it failed. One that ends the game is never late.
        let game = self.ui.game();
        if game.outcome().is_none() {
            self.state.charge(&seats);
        }
        self.state.advance(game);
        self.update_scoresheet();
        played
    }

    fn draw_board(&self) -> Result<(), CliError> {
        console::draw(&self.ui.diagram())?;
        let clocks = self.state.clocks.as_ref();
        clocks.map_or(Ok(()), |clocks| say(clocks.describe(&self.state.game)))
    }

    fn show_history(&self) -> Result<(), CliError> {
        match &self.ui.history()[..] {
            [] => say("Nothing has been played yet."),
            lines => say(lines.join("\n")),
        }
    }

    /// A sentence or two on how the game has ended, if it has.
    fn result(&self) -> Option<String> {
        let game = &self.state.game;
        let verdict = |winner| match winner {
            None => "It is a draw".into(),
            Some(seat) if self.state.sides == Sides::One(seat) => "You win".into(),
            Some(seat) => format!("{} wins", game.seat_name(seat)),
        };
        let Some(end) = &self.state.declared_end else {
            let verdict = verdict(game.outcome()?.winner);
            return Some(format!("{verdict}: {}.", self.ui.end_reason()?));
        };
        let (cause, result) = (end.cause(game), end.result(game.seats()));
        let mut points = result.by_seat().iter();
        Some(match points.position(|&points| points == GamePoints::WIN) {
            None => format!("{cause}. The result is {result}."),
            winner => format!("{cause}. {}.", verdict(winner)),
        })
    }

    /// Repeats the prompt until the game changes or the person leaves.
    fn ask(&mut self, prompt: &str) -> Result<Next, CliError> {
        loop {
            let (line, was_over) = (self.console.ask(prompt), self.state.is_over());
            self.state
                .charge(&self.state.sides.acting(&self.state.game));
            self.update_scoresheet();
            let input = line?.map_or(Input::Quit, |line| Input::parse(&line));
            // What was typed too late is not played.
            if self.state.is_over() && !was_over && input != Input::Quit {
                return Ok(Next::Continue);
            }
            let next = self.execute(input);
            self.update_scoresheet();
            if !matches!(next, Ok(Next::AskAgain)) {
                return next;
            }
        }
    }

    fn execute(&mut self, input: Input) -> Result<Next, CliError> {
        match input {
            Input::Quit => return Ok(Next::Quit),
            Input::New => return self.new_game(),
            Input::Undo => return self.undo(),
            Input::Move(_) | Input::Hint | Input::Moves | Input::Draw | Input::Resign
                if self.state.is_over() =>
            {
                say("The game is over: type new, undo or quit.")?;
            }
            Input::Move(word) => return self.try_move(&word),
            Input::Draw => return self.offer_draw(),
            Input::Resign => {
                let seat = self.state.sides.acting(&self.state.game)[0];
                self.state.declare(DeclaredEnd::Resignation(seat));
                return Ok(Next::Continue);
            }
            Input::Hint => say(self.ui.hint()?)?,
            Input::Moves => say(self.ui.legal_words().join(" "))?,
            Input::History => self.show_history()?,
            Input::Board => self.draw_board()?,
            Input::Rules => say(wrap(&self.ui.rules()))?,
            Input::Level(_) if self.state.sides == Sides::All => {
                say("Moriarty has no side in this game.")?;
            }
            Input::Level(level) => say(self.ui.set_level(level))?,
            Input::Help => say(HELP)?,
            Input::Invalid(advice) => say(advice)?,
            Input::Empty => {}
        }
        Ok(Next::AskAgain)
    }

    fn try_move(&mut self, word: &str) -> Result<Next, CliError> {
        let attempt = self.ui.play_person(word);
        if let Ok(MoveAttempt::Illegal(cause)) = attempt {
            say(format_args!("{cause}. Type 'moves' for a list, or 'help'."))?;
            return Ok(Next::AskAgain);
        }
        // The move is recorded even if printing it failed.
        self.state.advance(self.ui.game());
        attempt.map(|_| Next::Continue)
    }

    fn offer_draw(&mut self) -> Result<Next, CliError> {
        if self.state.sides != Sides::All
            && let Some(objection) = self.ui.objection_to_a_draw()?
        {
            say(format_args!("Moriarty declines: {objection}."))?;
            return Ok(Next::AskAgain);
        }
        self.state.declare(DeclaredEnd::Agreement);
        Ok(Next::Continue)
    }

    /// Takes back a declared end if there is one, and else the person's last turn.
    fn undo(&mut self) -> Result<Next, CliError> {
        let mut game = self.state.game.clone();
        if self.state.declared_end.is_none() {
            loop {
                if game.length() == 0 {
                    say("You have no move to take back.")?;
                    return Ok(Next::AskAgain);
                }
                game.undo();
                if self.is_persons_turn(&game) && !game.is_in_a_round() {
                    break;
                }
            }
        }
        for _ in game.length()..self.state.game.length() {
            self.ui.undo();
        }
        self.state.rewind(game);
        Ok(Next::Continue)
    }

    fn new_game(&mut self) -> Result<Next, CliError> {
        let saved = self.scoresheet.save();
        self.ui.new_game();
        self.state.restart(self.ui.game());
        saved.map(|()| Next::Continue)
    }
}
