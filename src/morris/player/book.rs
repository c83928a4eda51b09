//! The opening book of `nine`: the tables of its first plies, built in.
//!
//! It knows every position of those plies and not just chosen lines, so no opponent can leave it early.

use std::sync::LazyLock;

use rand::Rng;
use rand::seq::SliceRandom;

use super::ranking::{Ranking, best_of};
use crate::morris::rules::{FastRules, Game, Move};
use crate::morris::tablebase::{Material, PlyLimit, Tablebase};

const MAGIC_AND_VERSION: &[u8; 8] = b"MoriBok\x01";
/// The book has the tables of Black's turns for as long as Black has this many men in hand.
const FEWEST_IN_HAND: u8 = 6;

pub(super) static NINE: LazyLock<Option<Tablebase>> =
    LazyLock::new(|| read(include_bytes!("nine.book")));

/// Keeps a random half of the best moves, for the search to choose among. Outside the book it
/// keeps all the moves.
pub(super) fn shortlist(game: &Game, moves: &mut Vec<Move>, rng: &mut impl Rng) {
    let position = game.position();
    if position.variant().fast_rules() == Some(FastRules::NINE)
        && position.layout().other_hand >= FEWEST_IN_HAND
        && let Some(book) = &*NINE
        && let Some(ranking) = Ranking::new(book, game, moves, &|| false)
    {
        let best = best_of(&ranking.moves).iter();
        *moves = best.map(|ranked| ranked.played).collect();
        moves.shuffle(rng);
        moves.truncate(moves.len().div_ceil(2));
    }
}

/// The book's file: the magic and version, then each table's file after its length in four bytes.
#[cfg(feature = "lab")]
pub fn make(tablebase: &Tablebase) -> Result<Vec<u8>, crate::morris::TableError> {
    let mut book = MAGIC_AND_VERSION.to_vec();
    for table in contents() {
        let file = tablebase.bytes(table)?;
        book.extend((file.len() as u32).to_le_bytes());
        book.extend(file);
    }
    Ok(book)
}

fn read(book: &'static [u8]) -> Option<Tablebase> {
    let mut rest = book.strip_prefix(MAGIC_AND_VERSION)?;
    let mut tablebase = Tablebase::empty(FastRules::NINE, PlyLimit::USUAL);
    for _ in contents() {
        let (length, after) = rest.split_first_chunk()?;
        let (file, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        tablebase.add_table(file).ok()?;
        rest = after;
    }
    Some(tablebase)
}

fn contents() -> impl Iterator<Item = Material> {
    Material::stored(FastRules::NINE).filter(|table| table.mover_hand >= FEWEST_IN_HAND)
}
