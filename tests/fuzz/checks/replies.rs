//! Input: what an engine prints in a match, heard in each protocol.

use super::common::{accepted, assert_one_line};
use crate::tournament::for_fuzzing::{DeclaredOptions, EngineMessage, Protocol, output_lines};

const PROTOCOLS: [&str; 4] = ["uci", "ugi", "gbgp", "sanmill"];
const SETTINGS: [(&str, &str); 3] = [("Hash", "1"), ("Variant", "nine"), ("Ponder", "true")];

pub fn check(input: &[u8]) -> bool {
    let mut has_moved = false;
    for protocol in PROTOCOLS.map(|name| name.parse::<Protocol>().unwrap()) {
        let mut options = DeclaredOptions::default();
        for message in
            output_lines(input).filter_map(|line| EngineMessage::parse(&line.text, protocol))
        {
            has_moved |= matches!(message, EngineMessage::BestMove(..));
            match message {
                EngineMessage::Option(listed) => options.add(listed),
                EngineMessage::Info(evaluation) | EngineMessage::BestMove(_, evaluation) => {
                    // It goes into a PGN comment as it is.
                    let is_plain = |c: char| c.is_ascii_digit() || "+-./M".contains(c);
                    assert!(evaluation.to_string().chars().all(is_plain), "{evaluation}");
                }
                EngineMessage::Error(text) | EngineMessage::SanmillError(text) => {
                    assert_one_line(text);
                }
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
