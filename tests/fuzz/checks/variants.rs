//! Input: a Morris variant file. Each variant that it defines must be played, drawn and recorded.

use super::common::{accepted, assert_one_line};
use super::records::assert_reads_back;
use crate::any::Game;
use crate::morris::{self, DrawRules, Position, Variant, Variants};
use crate::record::Record;

/// Enough for the largest game to get well past placing.
const ACTIONS: usize = 80;

pub fn check(input: &[u8]) -> bool {
    let Some(variants) = accepted(Variants::read(input)) else {
        return false;
    };
    for variant in variants
        .iter()
        .filter(|variant| !variant.is_built_in())
        .take(3)
    {
        assert_one_line(variant.title());
        assert_one_line(variant.description());
        assert_one_line(variant.rules_view(DrawRules::default()));
        assert_eq!(
            Variant::from_definition(variant.name(), &variant.definition()).as_ref(),
            Ok(variant)
        );
        play(variant, &variants, input);
    }
    true
}

/// The file's own bytes choose the actions.
fn play(variant: &Variant, variants: &Variants, choices: &[u8]) {
    let mut game = morris::Game::new(variant.clone());
    for &choice in choices.iter().cycle().take(ACTIONS) {
        let actions = game.position().legal_actions();
        if actions.is_empty() {
            break;
        }
        game.play(actions[usize::from(choice) % actions.len()])
            .unwrap();
        let read = Position::parse(&game.position().to_string(), &Variant::default(), variants);
        assert_eq!(read.as_ref(), Ok(game.position()));
    }
    let game = Game::Morris(game);
    game.drawing().iter().for_each(assert_one_line);
    assert_reads_back(&Record::new(game));
}
