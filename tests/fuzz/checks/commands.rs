//! Input: any bytes, read as protocol commands but not executed.

use std::ops::ControlFlow;

use super::common::assert_one_line;
use crate::protocol::for_fuzzing::{Command, read_commands};

pub fn check(input: &[u8]) -> bool {
    let commands = read(input);
    let mut all_are_valid = !commands.is_empty();
    for command in commands {
        if let Command::Malformed { cause, .. } = command {
            assert_one_line(&cause);
            assert!(!cause.to_string().contains("bestmove"), "{cause}");
            all_are_valid = false;
        }
    }
    all_are_valid
}

pub(super) fn read(input: &[u8]) -> Vec<Command> {
    let mut commands = Vec::new();
    let read = read_commands(input, |queued| {
        commands.push(queued.command);
        ControlFlow::Continue(())
    });
    read.unwrap();
    commands
}
