//! Input: a Morra board file. One that is accepted must be written back, played on and recorded.

use std::sync::Arc;

use super::common::{accepted, play_through};
use super::records::assert_reads_back;
use crate::any::{Game, Rules, Variant};
use crate::morra::Board;
use crate::record::Record;

const MOVES: &str = "a1 a2 a1 0+1 1+1 0+0 3+3 2+1 2+2 3+2";

pub fn check(input: &[u8]) -> bool {
    let Some(board) = accepted(Board::read(input)) else {
        return false;
    };
    assert_eq!(Board::parse(&board.to_toml()).unwrap(), board);
    let rules = Rules {
        variant: Variant::Morra,
        board: Arc::new(board),
        players: 3,
        ..Rules::default()
    };
    let game = Game::new(&rules).unwrap();
    play_through(game.clone(), &rules, MOVES);
    assert_reads_back(&Record {
        title: String::new(),
        tags: Vec::new(),
        game,
        annotations: Vec::new(),
        termination: None,
    });
    true
}
