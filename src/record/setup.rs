//! The tags that say which game a record is of and where it starts, read and written.

use std::cell::RefCell;
use std::sync::Arc;

use super::find_tag;
use crate::game::{Game, Rules, Variant};
use crate::morra::{Board, BoardError};
use crate::text::echo;

const VARIANT: &str = "Variant";
const SET_UP: &str = "SetUp";
const FEN: &str = "FEN";
const BOARD: &str = "BoardName";
const RINGS: &str = "Rings";
const SPOTS: &str = "Spots";
/// `PlayOK`'s code for the game, with its options after a comma.
const GAME_TYPE: &str = "GameType";

/// The tags that [`tags_of`] takes the place of.
pub const TAGS: [&str; 7] = [VARIANT, SET_UP, FEN, BOARD, RINGS, SPOTS, GAME_TYPE];

pub struct Setup<'a> {
    defaults: &'a Rules,
    /// With its text. The games of a file mostly share one board.
    last_board: RefCell<Option<(String, Arc<Board>)>>,
}

impl<'a> Setup<'a> {
    pub fn new(defaults: &'a Rules) -> Self {
        Self {
            defaults,
            last_board: RefCell::default(),
        }
    }

    /// The game that these tags describe, from `position` if there is one.
    pub fn game(&self, tags: &[(String, String)], position: Option<&str>) -> Result<Game, String> {
        let tag = |name| {
            find_tag(tags, name)
                .map(str::trim)
                .filter(|value| !value.is_empty())
        };
        if let Some(kind) = tag(GAME_TYPE).filter(|kind| kind.split(',').next() != Some("70")) {
            return Err(format!(
                "GameType '{}' is not PlayOK's Morris, which is 70",
                echo(kind)
            ));
        }
        let named = tag(VARIANT).map(variant_called).transpose()?;
        let mut rules = Rules {
            variant: named.unwrap_or(self.defaults.variant),
            ..self.defaults.clone()
        };
        if let Some(rings) = tag(RINGS) {
            rules.board = self.board(board_text(
                tag(BOARD),
                rings,
                tag(SPOTS).unwrap_or_default(),
            ))?;
        }
        // Some managers write the usual start as a word.
        let fen = tag(FEN).filter(|&fen| fen != "startpos");
        let game = position
            .or(fen)
            .map_or_else(|| Game::new(&rules), |fen| Game::from_fen(&rules, fen));
        let game = game.map_err(|error| error.to_string())?;
        match named {
            Some(named) if named != game.variant() => Err(format!(
                "the Variant tag says {named}, but the position is of {}",
                game.variant()
            )),
            _ => Ok(game),
        }
    }

    fn board(&self, text: String) -> Result<Arc<Board>, String> {
        let mut last = self.last_board.borrow_mut();
        if let Some((_, board)) = last.as_ref().filter(|(known, _)| *known == text) {
            return Ok(Arc::clone(board));
        }
        let board = Board::parse(&text).map_err(|error| match error {
            BoardError::Invalid { cause, .. } => format!("bad Rings or Spots tag: {cause}"),
            other => other.to_string(),
        })?;
        Ok(Arc::clone(&last.insert((text, Arc::new(board))).1))
    }
}

/// The tags that let a record of this game stand alone.
pub fn tags_of(game: &Game) -> Vec<(&'static str, String)> {
    let mut tags = vec![(VARIANT, game.variant().to_string())];
    if matches!(game, Game::Morra(_)) || !game.has_usual_start() {
        tags.extend([(SET_UP, "1".to_owned()), (FEN, game.start_fen())]);
    }
    if let Game::Morra(game) = game {
        let board = game.board();
        let rings: Vec<_> = board.rings().iter().map(u8::to_string).collect();
        let spots: Vec<_> = board
            .spots()
            .map(|(from, to)| format!("{from}-{to}"))
            .collect();
        tags.extend([
            (BOARD, board.name().to_owned()),
            (RINGS, rings.join(" ")),
            (SPOTS, spots.join(" ")),
        ]);
    }
    tags
}

/// The board file that the tags stand for, so that a board is checked in one place.
fn board_text(name: Option<&str>, rings: &str, spots: &str) -> String {
    let quoted = toml::Value::from;
    let rings: Vec<_> = rings.split_whitespace().collect();
    let mut lines = vec![format!("rings = [{}]", rings.join(","))];
    lines.extend(name.map(|name| format!("name = {}", quoted(name))));
    lines.extend(spots.split_whitespace().map(|spot| {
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
