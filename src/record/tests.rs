//! Properties of reading and writing together.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::game::Rules;

const PIECES: &str = "d2|D6|f4|b4|a1|d1|g1|xb4|a7|11|7|2+1|1.|1...|2.|1)|1|*|1-0|½-½|{|}|{é}|(|)|(a1)|;|%|#|!?|$7|-|×|…|\"|\\|[|]|\
    [Event \"a\"]|[White “b\\\"”]|[Result \"0-1\"]|[Site PlayOK]|[Variant morra]|startpos|three 3/3/3 w 3 3|Søren|\u{feff}|\0|\n|\n|\n\n|\r";

fn records(text: &str) -> Vec<Result<Record, BadRecord>> {
    let mut records = Vec::new();
    let keep = |reading: Reading| {
        records.push(reading.map(|(_, record)| record));
        Ok(())
    };
    read(text.as_bytes(), &Rules::default(), Layout::Free, keep).unwrap();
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
