//! What the tests of this module share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::rules::{Board, Game};

fn test_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests")
        .join(path)
}

pub fn board(name: &str) -> Arc<Board> {
    Arc::new(Board::load(&test_file(&format!("boards/{name}.toml"))).unwrap())
}

/// The bytes of a solution that version 1 stored.
pub fn stored_solution(name: &str) -> Vec<u8> {
    std::fs::read(test_file("fixtures/morra-solution-v1").join(name)).unwrap()
}

/// The rows of a file of vectors.
pub fn vectors<const N: usize>(name: &str) -> Vec<[String; N]> {
    let text = std::fs::read_to_string(test_file(&format!("vectors/{name}"))).unwrap();
    let fields = |line: &str| line.split('\t').map(str::to_owned).collect::<Vec<_>>();
    let rows: Vec<_> = text
        .lines()
        .skip(1)
        .map(|line| fields(line).try_into().unwrap())
        .collect();
    assert!(!rows.is_empty());
    rows
}

/// A game on the small board.
pub fn game(fen: &str) -> Game {
    Game::from_fen(board("small"), fen).unwrap()
}
