//! The opening book: the solution's first plies, built in.
//!
//! It knows every position of those plies and not just chosen lines, so no opponent can leave it early.

use std::borrow::Cow;
use std::sync::LazyLock;

use rand::Rng;
use rand::seq::SliceRandom;

use super::ranking::{Ranking, best_of};
use crate::morris::rules::{FastRules, Game, MoveList};
use crate::morris::tables::{Fault, Judge, Limit, Material, Tables};

const MAGIC_AND_VERSION: &[u8; 8] = b"MoriBok\x01";
/// The book has the tables of Black's turns for as long as Black has this many men in hand.
const FEWEST_IN_HAND: u8 = 6;

pub(super) static NINE: LazyLock<Option<Tables>> =
    LazyLock::new(|| read(include_bytes!("nine.book")));

/// Keeps a random half of the best moves, for the search to choose among. Outside the book it
/// keeps them all.
pub fn shortlist(game: &Game, moves: &mut MoveList, dice: &mut impl Rng) {
    let position = game.position();
    if position.fast() != FastRules::NINE || position.layout().other_hand < FEWEST_IN_HAND {
        return;
    }
    let Some(book) = &*NINE else { return };
    if let Some(rated) = Ranking::new(Judge::new(book, game.draw_rules()), game).rate(moves) {
        *moves = best_of(&rated).iter().map(|rated| rated.played).collect();
        moves.shuffle(dice);
        moves.truncate(moves.len().div_ceil(2));
    }
}

/// The book's file: the magic and version, then each table's file after its length in four bytes.
pub fn make(tables: &Tables) -> Result<Vec<u8>, Fault> {
    let mut book = MAGIC_AND_VERSION.to_vec();
    for table in contents() {
        let file = tables.bytes(table)?;
        book.extend((file.len() as u32).to_le_bytes());
        book.extend(file);
    }
    Ok(book)
}

fn read(book: &'static [u8]) -> Option<Tables> {
    let mut rest = book.strip_prefix(MAGIC_AND_VERSION)?;
    let mut tables = Tables::empty(FastRules::NINE, Limit::USUAL);
    for table in contents() {
        let (length, after) = rest.split_first_chunk()?;
        let (file, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        tables.insert_bytes(table, Cow::Borrowed(file)).ok()?;
        rest = after;
    }
    Some(tables)
}

fn contents() -> impl Iterator<Item = Material> {
    Material::stored(FastRules::NINE).filter(|table| table.mover_hand >= FEWEST_IN_HAND)
}
