//! Input: what an engine prints in a match, heard in each dialect.

use super::common::{accepted, assert_one_line};
use crate::tournament::for_fuzzing::{Dialect, Options, Reply, lines};

const DIALECTS: [Dialect; 4] = [Dialect::Uci, Dialect::Ugi, Dialect::Gbgp, Dialect::Sanmill];
const SETTINGS: [(&str, &str); 3] = [("Hash", "1"), ("Variant", "nine"), ("Ponder", "true")];

pub fn check(input: &[u8]) -> bool {
    let mut has_moved = false;
    for dialect in DIALECTS {
        let mut options = Options::default();
        for reply in lines(input).filter_map(|line| Reply::parse(&line.text, dialect)) {
            has_moved |= matches!(reply, Reply::Move(..));
            match reply {
                Reply::Option(listed) => options.add(listed),
                Reply::Info(mut thinking) | Reply::Move(_, mut thinking) => {
                    thinking.score = thinking.score.map(|score| score.negated().negated());
                    // It goes into a PGN comment as it is.
                    let is_plain = |c: char| c.is_ascii_digit() || "+-./M".contains(c);
                    assert!(thinking.to_string().chars().all(is_plain), "{thinking}");
                }
                Reply::Error(code) => assert_one_line(code),
                _ => {}
            }
        }
        for (name, value) in SETTINGS {
            if let Some(command) = accepted(options.command(name, value)) {
                assert_one_line(command);
            }
        }
    }
    has_moved
}
