//! What the tests of table files have in common.

use std::path::Path;

use crate::commands::Folder;
use crate::harness::Engine;

/// A solve of four tables that takes a moment.
pub const FOUR_MEN: &str = "solve nine --max-men 4";

/// A fresh tables folder, after a solve.
pub fn solved(solve: &str) -> Folder {
    let tables = Folder::new();
    tables.run(solve).output();
    tables
}

pub fn engine_on(folder: &Path) -> Engine {
    Engine::start_with(|command| _ = command.env("MORIARTY_TABLES", folder))
}

/// The vectors' positions with these men on the board, the mover's or not, and their values.
pub fn vectors(men: [usize; 2]) -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = include_str!("../vectors/values-nine.tsv")
        .lines()
        .skip(1)
        .filter_map(|line| line.split_once('\t'));
    rows.filter(move |(position, _)| ['W', 'B'].map(|man| position.matches(man).count()) == men)
}

pub fn value(engine: &mut Engine, position: &str) -> Vec<String> {
    engine.ask(format!("position fen {position}\nquery value"))
}
