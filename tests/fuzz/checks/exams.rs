//! Input: the file of an exam.

use crate::morris::{Variant, Variants};
use crate::sample::read_questions;

pub fn check(input: &[u8]) -> bool {
    let Ok(questions) = read_questions(input, &Variant::default(), &Variants::default()) else {
        return false;
    };
    for question in questions {
        let good = question.good_moves();
        assert!(!good.is_empty());
        for played in good {
            question.position.clone().play(played).unwrap();
            assert!(question.is_good(played));
        }
    }
    true
}
