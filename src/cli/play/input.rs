//! A line that the person types: a command, a move or invalid input.

use crate::morris::Skill;
use crate::record::plain;

pub const HELP: &str = "\
hint      suggest a move
undo      take back your last turn
moves     list what you may play
history   list what has been played
board     draw the board again
rules     explain the game
draw      offer a draw
resign    give the game up
level N   Morris: set the engine's level, from 0 to 20
new       start again
quit      leave, as Ctrl-D and Ctrl-C do";

const COMMANDS: [(&str, Input); 14] = [
    ("hint", Input::Hint),
    ("undo", Input::Undo),
    ("moves", Input::Moves),
    ("history", Input::History),
    ("list", Input::History),
    ("board", Input::Board),
    ("rules", Input::Rules),
    ("draw", Input::Draw),
    ("resign", Input::Resign),
    ("new", Input::New),
    ("help", Input::Help),
    ("?", Input::Help),
    ("quit", Input::Quit),
    ("exit", Input::Quit),
];
/// A longer word is no misspelt command, so its edit distance is not worth computing.
const LONGEST_TYPO: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Empty,
    Hint,
    Undo,
    Moves,
    History,
    Board,
    Rules,
    Draw,
    Resign,
    Level(Skill),
    New,
    Help,
    Quit,
    /// Any other word, in lower case and without blanks. The game decides whether it is a move.
    Move(String),
    /// A misspelt or incomplete command, with advice for the person.
    Invalid(String),
}

impl Input {
    pub fn parse(line: &str) -> Self {
        let word = plain(line);
        if let Some((_, command)) = COMMANDS.iter().find(|(known, _)| *known == word) {
            return command.clone();
        }
        if let Some(number) = word.strip_prefix("level") {
            let advice = |cause| Self::Invalid(format!("After 'level', {cause}."));
            return parse_level(number).map_or_else(advice, Self::Level);
        }
        match nearest_command(&word) {
            _ if word.is_empty() => Self::Empty,
            Some(command) => Self::Invalid(format!("Did you mean '{command}'?")),
            None => Self::Move(word.into_owned()),
        }
    }
}

/// Reads a level's number or its name.
pub fn parse_level(text: &str) -> Result<Skill, &'static str> {
    let level = text.parse().ok().map(Skill).or_else(|| Skill::named(text));
    level
        .filter(|&level| level <= Skill::FULL)
        .ok_or("give a number from 0 to 20, or a name such as beginner")
}

/// The command that `word` abbreviates, or misses by one letter.
fn nearest_command(word: &str) -> Option<&'static str> {
    if word.len() > LONGEST_TYPO || !word.chars().all(char::is_alphabetic) {
        return None;
    }
    let is_near = |known: &&str| known.starts_with(word) || strsim::osa_distance(word, known) == 1;
    let commands = COMMANDS.iter().map(|&(known, _)| known);
    commands.filter(|known| known.len() > 1).find(is_near)
}
