//! Properties of reading and writing together.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{InputFormat, ReadResult, Record, RecordError, read};
use crate::any::Rules;

const PIECES: &str = "d2|D6|f4|b4|a1|d1|g1|xb4|a7|11|7|2+1|1.|1...|2.|1)|1|*|1-0|½-½|{|}|{é}|(|)|(a1)|;|%|#|!?|$7|-|×|…|\"|\\|[|]|\
    [Event \"a\"]|[White “b\\\"”]|[Result \"0-1\"]|[Site PlayOK]|[Variant morra]|startpos|three 3/3/3 w 3 3|Søren|\u{feff}|\0|\n|\n|\n\n|\r";

fn records(text: &str) -> Vec<Result<Record, RecordError>> {
    let mut records = Vec::new();
    let keep = |reading: ReadResult| {
        records.push(reading.map(|(_, record)| record));
        Ok(())
    };
    read(text.as_bytes(), &Rules::default(), InputFormat::Free, keep).unwrap();
    records
}

#[test]
fn any_text_is_refused_or_gives_pgn_that_reads_back_the_same() {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut accepted = 0;
    for _ in 0..30_000 {
        let mut text = String::new();
        for _ in 0..rng.random_range(1..12) {
            text.extend([
                *pieces.choose(&mut rng).unwrap(),
                [" ", " ", ""].choose(&mut rng).unwrap(),
            ]);
        }
        for record in records(&text).into_iter().flatten() {
            let pgn = record.to_string();
            let again: Vec<_> = records(&pgn)
                .into_iter()
                .map(|again| again.map(|again| again.to_string()))
                .collect();
            assert_eq!(again, [Ok(pgn)], "{text:?}");
            accepted += 1;
        }
    }
    assert!(accepted > 5000, "{accepted}");
}

#[test]
fn long_notes_are_broken_into_lines_and_read_back_the_same() {
    let words = [
        "d2", "1.", "startpos", "1-0", "*", "%", "#", "```", "é", "\u{a0}", "\u{200b}", "", "7",
    ];
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..500 {
        let mut prose = || {
            let mut word = || *words.choose(&mut rng).unwrap();
            let pairs = (0..40).flat_map(|_| ["a ", word(), " "]);
            pairs.chain(["z"]).collect::<String>()
        };
        let (comment, inner, line) = (prose() + " [Event \"a\"] z", prose(), prose());
        let text = format!("[Event \"b\"] 1. d2 {{{comment}}} ({line} {{{inner}}}) d6 *");
        let record = records(&text).remove(0).unwrap();
        let pgn = record.to_string();
        assert!(pgn.lines().all(|line| line.len() < 80), "{pgn}");
        let again = records(&pgn);
        assert_eq!(again.len(), 1, "{pgn}");
        assert_eq!(again[0].as_ref().unwrap().notes, record.notes, "{pgn}");
    }
}
