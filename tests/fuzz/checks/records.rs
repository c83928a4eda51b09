//! Input: a file of games, as `convert`, `analyse`, `report`, and `match` with its openings read it.

use super::common::{accepted, assert_one_line};
use crate::any::Rules;
use crate::record::{self, InputFormat, ReadResult, Record};
use crate::tournament::for_fuzzing::start_of_torn_game;
use crate::tournament::{GameResult, Standings};

pub fn check(input: &[u8]) -> bool {
    assert!(start_of_torn_game(input).is_none_or(|start| start < input.len()));
    let [games, openings] =
        [InputFormat::Free, InputFormat::GamePerLine].map(|layout| read(input, layout));
    let mut standings = Standings::of([]);
    for record in games.iter().chain(&openings) {
        assert_reads_back(record);
        if let Some(Some(result)) = accepted(GameResult::of(record)) {
            standings.add(&result);
        }
    }
    let report = standings.report(None).to_string();
    report.split('\n').for_each(assert_one_line);
    !games.is_empty()
}

/// What we write is one game, the same one, which we would write the same way again.
pub(super) fn assert_reads_back(record: &Record) {
    let pgn = record.to_string();
    let [again] = &read(pgn.as_bytes(), InputFormat::Free)[..] else {
        panic!("not one game:\n{pgn}");
    };
    assert_eq!(again.position_line(), record.position_line(), "{pgn}");
    assert_eq!(again.to_string(), pgn);
}

fn read(input: &[u8], layout: InputFormat) -> Vec<Record> {
    let mut records = Vec::new();
    let keep = |reading: ReadResult| {
        records.extend(accepted(reading).map(|(_, record)| record));
        Ok(())
    };
    accepted(record::read(input, &Rules::default(), layout, keep));
    records
}
