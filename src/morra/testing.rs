//! Helpers for the tests of Morra-board.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::Error;
use super::rules::{Board, Direction, Game};
use super::solver::{Solution, file};

fn test_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests")
        .join(path)
}

pub fn board(name: &str) -> Arc<Board> {
    let file = File::open(test_file(&format!("boards/{name}.toml"))).unwrap();
    Arc::new(Board::read(file).unwrap())
}

/// A game, and the bytes that the first release stored as its solution.
pub fn stored_solution() -> (Game, Vec<u8>) {
    let game = Game::new(board("trap"), 3, Direction::Clockwise).unwrap();
    let path = test_file("fixtures/morra-solution-v1").join(file::name(&game));
    (game, fs::read(path).unwrap())
}

pub fn solved(game: &Game) -> Arc<Solution> {
    Arc::new(Solution::solve(game).unwrap())
}

/// Plays the words of `moves`.
pub fn play(game: &mut Game, moves: &str) -> Result<(), Error> {
    let mut words = moves.split_whitespace();
    words.try_for_each(|word| game.play(word.parse()?))
}

/// The rows of a file of vectors.
pub fn vectors<const N: usize>(name: &str) -> Vec<[String; N]> {
    let text = fs::read_to_string(test_file(&format!("vectors/{name}"))).unwrap();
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
