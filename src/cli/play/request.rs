//! What a typed line asks for.

use crate::morris::Skill;
use crate::record::plain;

pub const HELP: &str = "\
hint      suggest a move
undo      take back your last turn
moves     list what you may play
board     draw the board again
rules     explain the game
level N   Morris: set the engine's level, from 0 to 20
new       start again
quit      leave, as Ctrl-D and Ctrl-C do";

const WORDS: [(&str, Request); 10] = [
    ("hint", Request::Hint),
    ("undo", Request::Undo),
    ("moves", Request::Moves),
    ("board", Request::Board),
    ("rules", Request::Rules),
    ("new", Request::New),
    ("help", Request::Help),
    ("?", Request::Help),
    ("quit", Request::Quit),
    ("exit", Request::Quit),
];
/// Longer than any command or move, and short enough to compare with each.
const LONGEST_SLIP: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    Nothing,
    Hint,
    Undo,
    Moves,
    Board,
    Rules,
    Level(Skill),
    New,
    Help,
    Quit,
    /// Perhaps a move, in plain spelling: the engine will say.
    Move(String),
    /// A slip, with advice.
    Slip(String),
}

impl Request {
    pub fn read(line: &str) -> Self {
        let word = plain(line);
        if let Some((_, request)) = WORDS.iter().find(|(known, _)| *known == word) {
            return request.clone();
        }
        if let Some(number) = word.strip_prefix("level") {
            let advice = |cause| Self::Slip(format!("After 'level', {cause}."));
            return level(number).map_or_else(advice, Self::Level);
        }
        match nearest_command(&word) {
            _ if word.is_empty() => Self::Nothing,
            Some(command) => Self::Slip(format!("Did you mean '{command}'?")),
            None => Self::Move(word.into_owned()),
        }
    }
}

pub fn level(text: &str) -> Result<Skill, &'static str> {
    let level = text.parse().ok().map(Skill);
    level
        .filter(|&level| level <= Skill::FULL)
        .ok_or("give a number from 0 to 20")
}

fn nearest_command(word: &str) -> Option<&'static str> {
    if word.len() > LONGEST_SLIP || !word.chars().all(char::is_alphabetic) {
        return None;
    }
    let is_near = |known: &&str| known.starts_with(word) || strsim::osa_distance(word, known) == 1;
    let commands = WORDS.iter().map(|&(known, _)| known);
    commands.filter(|known| known.len() > 1).find(is_near)
}
