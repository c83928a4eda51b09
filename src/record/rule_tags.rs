//! The tags that say which game a record is of and where it starts, read and written.

use std::borrow::Cow;
use std::cell::RefCell;
use std::iter;
use std::sync::Arc;

use super::tags;
use crate::any::{Game, Rules, Variant};
use crate::morra::{Board, BoardError};
use crate::morris::DrawRules;
use crate::text::echo;

const VARIANT: &str = "Variant";
const SET_UP: &str = "SetUp";
const FEN: &str = "FEN";
const BOARD: &str = "BoardName";
const RINGS: &str = "Rings";
/// A long list goes on in `Spots2`, `Spots3` and so on.
const SPOTS: &str = "Spots";
/// So that no line is longer than the 255 characters that PGN allows.
const SPOTS_A_TAG: usize = 20;
/// The rules that draw a game by counting, each with its greatest value.
const DRAW_PLIES: (&str, u32) = ("DrawPlies", 10_000);
const DRAW_REPETITIONS: (&str, u32) = ("DrawRepetitions", 100);
const MAX_ROUNDS: (&str, u32) = ("MaxRounds", 1_000_000);
/// `PlayOK`'s code for the game, with its options after a comma.
pub const GAME_TYPE: &str = "GameType";
const PLAYOK_MORRIS: &str = "70";

pub struct GameLoader<'a> {
    defaults: &'a Rules,
    /// The games of a file mostly share one board.
    last_board: RefCell<Option<KnownBoard>>,
}

struct KnownBoard {
    text: String,
    board: Arc<Board>,
}

impl<'a> GameLoader<'a> {
    pub fn new(defaults: &'a Rules) -> Self {
        Self {
            defaults,
            last_board: RefCell::default(),
        }
    }

    /// The game that these tags describe, from `position` if there is one.
    pub fn game(&self, tags: &[(String, String)], position: Option<&str>) -> Result<Game, String> {
        let tag = |name| value(tags, name);
        let rules = self.rules(tags)?;
        let game = match position.or(tag(FEN)) {
            None if tag(SET_UP) == Some("1") => {
                return Err("the SetUp tag is 1, but there is no FEN tag".into());
            }
            // Some managers write the usual start as a word.
            None | Some("startpos") => Game::new(&rules),
            Some(fen) => Game::from_fen(&rules, fen),
        };
        let game = game.map_err(|error| error.to_string())?;
        if tag(VARIANT).is_some() && rules.variant != game.variant() {
            let (named, found) = (rules.variant, game.variant());
            return Err(format!(
                "the Variant tag says {named}, but the position is of {found}"
            ));
        }
        if tag(SET_UP) == Some("0") && !game.has_usual_start() {
            return Err("the SetUp tag is 0, but the position is not the usual start".into());
        }
        Ok(game)
    }

    fn rules(&self, tags: &[(String, String)]) -> Result<Rules, String> {
        let tag = |name| value(tags, name);
        if let Some(kind) = tag(GAME_TYPE)
            && kind.split(',').next() != Some(PLAYOK_MORRIS)
        {
            let kind = echo(kind);
            return Err(format!(
                "GameType '{kind}' is not PlayOK's Morris, which is {PLAYOK_MORRIS}"
            ));
        }
        let mut rules = self.defaults.clone();
        if let Some(name) = tag(VARIANT) {
            rules.variant = variant_called(name)?;
        }
        for ((name, most), rule) in [
            (DRAW_PLIES, &mut rules.draws.plies),
            (DRAW_REPETITIONS, &mut rules.draws.repetitions),
            (MAX_ROUNDS, &mut rules.max_rounds),
        ] {
            if let Some(text) = tag(name) {
                let number = text.parse().ok().filter(|&number| number <= most);
                *rule = number.ok_or_else(|| {
                    let text = echo(text);
                    format!("the {name} tag is '{text}', and not a number from 0 to {most}")
                })?;
            }
        }
        match (tag(RINGS), tag(SPOTS)) {
            (None, None) => {}
            (Some(rings), Some(_)) => {
                let lists = tags.iter().filter(|(name, _)| is_spots_tag(name));
                let spots = lists.flat_map(|(_, list)| list.split_whitespace());
                rules.board = self.board(board_text(tag(BOARD), rings, spots))?;
            }
            _ => return Err("a board needs both a Rings and a Spots tag".into()),
        }
        Ok(rules)
    }

    fn board(&self, text: String) -> Result<Arc<Board>, String> {
        let mut last = self.last_board.borrow_mut();
        if let Some(known) = last.as_ref().filter(|known| known.text == text) {
            return Ok(Arc::clone(&known.board));
        }
        let board = Arc::new(Board::parse(&text).map_err(|error| match error {
            BoardError::Invalid { cause, .. } => format!("bad Rings or Spots tag: {cause}"),
            other => other.to_string(),
        })?);
        Ok(Arc::clone(&last.insert(KnownBoard { text, board }).board))
    }
}

/// An empty tag says nothing.
fn value<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    Some(tags::find(tags, name)?.trim()).filter(|value| !value.is_empty())
}

/// Whether [`tags_of`] takes the place of this tag.
pub fn is_setup_tag(name: &str) -> bool {
    let others = [VARIANT, SET_UP, FEN, BOARD, RINGS, GAME_TYPE];
    let draws = [DRAW_PLIES.0, DRAW_REPETITIONS.0, MAX_ROUNDS.0];
    is_spots_tag(name)
        || others
            .iter()
            .chain(&draws)
            .any(|known| known.eq_ignore_ascii_case(name))
}

fn is_spots_tag(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.eq_ignore_ascii_case(SPOTS)
}

/// The tags that let a record of this game stand alone.
pub fn tags_of(game: &Game) -> Vec<(Cow<'static, str>, String)> {
    let mut tags = vec![(VARIANT.into(), game.variant().to_string())];
    if matches!(game, Game::Morra(_)) || !game.has_usual_start() {
        tags.extend([
            (SET_UP.into(), "1".to_owned()),
            (FEN.into(), game.start_fen()),
        ]);
    }
    if let Game::Morris(game) = game {
        let (draws, usual) = (game.draw_rules(), DrawRules::default());
        if draws.plies != usual.plies {
            tags.push((DRAW_PLIES.0.into(), draws.plies.to_string()));
        }
        if draws.repetitions != usual.repetitions {
            tags.push((DRAW_REPETITIONS.0.into(), draws.repetitions.to_string()));
        }
    }
    if let Game::Morra(game) = game {
        let board = game.board();
        let rings: Vec<_> = board.rings().iter().map(u8::to_string).collect();
        let spots: Vec<_> = board
            .spots()
            .map(|(from, to)| format!("{from}-{to}"))
            .collect();
        tags.extend([
            (BOARD.into(), board.name().to_owned()),
            (RINGS.into(), rings.join(" ")),
        ]);
        let later_names = (2..).map(|number| format!("{SPOTS}{number}").into());
        let names = iter::once(SPOTS.into()).chain(later_names);
        let lists = spots.chunks(SPOTS_A_TAG).map(|list| list.join(" "));
        tags.extend(lists.zip(names).map(|(list, name)| (name, list)));
    }
    tags
}

/// The board file that the tags stand for, so that a board is checked in one place.
fn board_text<'a>(name: Option<&str>, rings: &str, spots: impl Iterator<Item = &'a str>) -> String {
    let quoted = toml::Value::from;
    let rings: Vec<_> = rings.split_whitespace().collect();
    let mut lines = vec![format!("rings = [{}]", rings.join(","))];
    lines.extend(name.map(|name| format!("name = {}", quoted(name))));
    lines.extend(spots.map(|spot| {
        let (from, to) = spot.split_once('-').unwrap_or((spot, ""));
        format!("spots.{} = {}", quoted(from), quoted(to))
    }));
    lines.join("\n")
}

/// A variant by our name for it, or by the name that people use.
fn variant_called(name: &str) -> Result<Variant, String> {
    let letters: String = name
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .collect::<String>()
        .to_ascii_lowercase();
    let family = ["mensmorris", "menmorris", "morris", "board"]
        .iter()
        .find_map(|noun| letters.strip_suffix(noun));
    let ours = match family.unwrap_or(&letters) {
        "" | "9" | "standard" | "mill" if !letters.is_empty() => "nine",
        "3" => "three",
        "6" => "six",
        "12" => "twelve",
        other => other,
    };
    name.parse::<Variant>()
        .or_else(|error| ours.parse().map_err(|_| error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_go_by_their_everyday_names() {
        for (name, ours) in [
            ("Nine Men’s Morris", "nine"),
            ("12 men's morris", "twelve"),
            ("Lasker Morris", "lasker"),
            ("Morra-board", "morra"),
            ("SIX-nofly", "six-nofly"),
        ] {
            assert_eq!(variant_called(name).unwrap().to_string(), ours);
        }
        assert_eq!(
            variant_called("Morabaraba").unwrap_err(),
            "unknown variant 'Morabaraba'"
        );
    }
}
