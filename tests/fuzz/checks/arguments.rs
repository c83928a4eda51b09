//! Input: a word on each line, read as the settings of `match` and as what is typed in `play`.

use std::time::Duration;

use super::common::{accepted, assert_one_line};
use crate::cli::PlayInput;
use crate::tournament::{Entrant, Shard, Sprt};

pub fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let words: Vec<_> = text.lines().map(String::from).collect();
    for word in &words {
        accepted(word.parse::<Shard>());
        if let PlayInput::Invalid(advice) = PlayInput::parse(word) {
            assert_one_line(advice);
        }
    }
    is_an_engine(&words) || is_a_test(&words)
}

fn is_an_engine(words: &[String]) -> bool {
    let Some(entrant) = accepted(Entrant::from_words(1, &[], words)) else {
        return false;
    };
    assert_one_line(&entrant);
    if let Some(mut clock) = entrant.time_control.clock() {
        for _ in 0..100 {
            clock.spend(Duration::from_millis(1));
            clock.end_turn();
        }
    }
    true
}

fn is_a_test(words: &[String]) -> bool {
    let Some(test) = accepted(Sprt::from_words(words)) else {
        return false;
    };
    for pairs in [[0; 5], [0, 0, 0, 0, 9], [0, 0, 9, 0, 0], [3, 20, 50, 24, 4]] {
        assert!(test.status(pairs).llr.is_finite(), "{pairs:?}");
    }
    true
}
