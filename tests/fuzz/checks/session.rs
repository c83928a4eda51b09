//! Input: protocol commands for a whole engine, which must give every answer that it owes.

use std::io::Cursor;

use super::commands::read;
use super::common::{assert_one_line, test_file};
use crate::protocol::for_fuzzing::{Command, CommandKind, Setting, StartPosition};
use crate::protocol::{self, SessionOptions};

const AWAITED: [(CommandKind, &str); 4] = [
    (CommandKind::Go, "bestmove "),
    (CommandKind::IsReady, "readyok"),
    (CommandKind::Query, "response"),
    (CommandKind::Reveal, "revealed "),
];

pub fn check(input: &[u8]) -> bool {
    let script = script(input);
    let commands = read(&script);
    let mut output = Vec::new();
    protocol::run(Cursor::new(script), &mut output, SessionOptions::default()).unwrap();

    let output = String::from_utf8(output).unwrap();
    for line in output.split('\n') {
        assert_one_line(line);
        assert!(line.rfind("bestmove").is_none_or(|at| at == 0), "{line}");
    }
    for (kind, answer) in AWAITED {
        let asked = commands.iter().filter(|command| command.kind() == kind);
        let answered = output.lines().filter(|line| line.starts_with(answer));
        assert_eq!(asked.count(), answered.count(), "{kind:?}\n{output}");
    }
    !output.contains("error")
}

/// The input's harmless lines, for a small engine, and a `quit` that cuts every search short.
fn script(input: &[u8]) -> Vec<u8> {
    let mut script = format!(
        "setoption name Hash value 1\n\
         setoption name TablePath value <empty>\n\
         setoption name BoardFile value {}\n",
        test_file("boards/trap.toml").display()
    )
    .into_bytes();
    for line in input.split(|&byte| byte == b'\n') {
        let line = [line, b"\n"].concat();
        if read(&line).iter().all(is_harmless) {
            script.extend(line);
        }
    }
    script.extend(b"quit\n");
    script
}

/// The fuzzer may not choose files or boards, use up the machine, or leave early.
fn is_harmless(command: &Command) -> bool {
    match command {
        Command::SetOption(
            Setting::TablePath(_)
            | Setting::BoardFile(_)
            | Setting::VariantPath(_)
            | Setting::Hash(_),
        )
        | Command::Position {
            start: StartPosition::Board(_) | StartPosition::Record(_),
            ..
        }
        | Command::Quit => false,
        Command::SetOption(Setting::Threads(threads)) => *threads <= 2,
        _ => true,
    }
}
