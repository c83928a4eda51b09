//! Making a book from a rule set's solution.

use std::error::Error;

use super::book::Book;
use crate::morris::tablebase::{Material, Tablebase};

pub fn make_book(tablebase: &Tablebase) -> Result<Vec<u8>, Box<dyn Error>> {
    let tables = Material::stored(tablebase.rules).filter(|table| table.mover_hand >= 6);
    let files = tables.map(|table| tablebase.bytes(table));
    Ok(Book::write(files.collect::<Result<_, _>>()?, Vec::new())?)
}
