//! What several checks share.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::any::{Game, Rules};

pub fn test_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests")
        .join(name)
}

/// Text from outside must not end a line or steer a terminal when it is repeated.
pub fn assert_one_line(text: impl Display) {
    let text = text.to_string();
    assert!(!text.contains(char::is_control), "{text:?}");
}

/// The value, or else nothing once the refusal is seen to be fit to print.
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(assert_one_line).ok()
}

/// Plays the tokens that are legal, and checks the game at each step.
pub fn play_through(mut game: Game, rules: &Rules, tokens: &str) {
    assert_is_sound(&mut game, rules);
    for token in tokens.split_whitespace() {
        let before = (game.fen(), game.length());
        if accepted(game.play_token(token)).is_some() {
            assert_is_sound(&mut game, rules);
        } else {
            assert_eq!((game.fen(), game.length()), before);
        }
    }
    let mut replayed = Game::from_fen(rules, &game.start_fen()).unwrap();
    replayed.play_all(&game.tokens().join(" ")).unwrap();
    assert_eq!(replayed.fen(), game.fen());
    game.drawing().iter().for_each(assert_one_line);
}

/// The position reads back as itself, and every move that it lists can be played.
fn assert_is_sound(game: &mut Game, rules: &Rules) {
    let fen = game.fen();
    assert_eq!(Game::from_fen(rules, &fen).unwrap().fen(), fen);
    for token in game.legal_tokens() {
        game.clone().play_token(&token).unwrap();
    }
}
