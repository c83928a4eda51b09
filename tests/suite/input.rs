//! Lines as people and programs really send them.

use std::io::Write;
use std::process::Stdio;

use crate::harness::{Engine, moriarty, pipe, scratch};

const MEBIBYTE: usize = 1 << 20;

#[test]
fn untidy_lines_mean_the_same() {
    let tidy =
        pipe("setoption name Move Overhead value 5\nposition startpos moves d2 d6\nquery fen");
    let untidy = pipe(
        b"\xef\xbb\xbfSetOption  NAME move\tOVERHEAD Value 5 \r\n\r\n \t\n  # caf\xe9\n\
          \tPOSITION\tStartPos  MOVES D2\xc2\xa0d6\r\nQuery FEN\r",
    );
    assert_eq!(
        tidy,
        ["response nine .../.B./.../....../.../.W./... w 8 8 0 2"]
    );
    assert_eq!(untidy, tidy);
}

#[test]
fn invalid_utf8_is_refused_like_any_other_fault() {
    assert_eq!(
        pipe(b"\xff\xfe\ngo depth \xff\nposition startpos moves d\xc3\nquery gameover"),
        [
            "info string error: '\u{fffd}\u{fffd}' is not valid UTF-8",
            "info string error: '\u{fffd}' is not valid UTF-8",
            "bestmove (none)",
            "info string error: 'd\u{fffd}' is not valid UTF-8",
            "response true",
        ]
    );
}

#[test]
fn an_echo_has_no_control_characters() {
    let lines = pipe("\x1b[2Jbest\0move");
    assert_eq!(lines, ["info string error: unknown command '[2Jbest-move'"]);
}

#[test]
fn a_line_may_be_one_mebibyte_and_no_more() {
    let mut engine = Engine::start();
    for ending in ["", "\r"] {
        let padded = |length: usize| format!("query turn{}{ending}", " ".repeat(length - 10));
        assert_eq!(engine.ask(padded(MEBIBYTE)), ["response 1"]);
        for length in [MEBIBYTE + 1, MEBIBYTE + 2, 3 * MEBIBYTE] {
            let answers = engine.ask(padded(length));
            assert!(answers[0].ends_with("is over 1 MiB"), "{answers:?}");
            assert_eq!(answers[1..], ["response error"]);
        }
    }
}

#[test]
fn a_flood_behind_a_search_is_answered_in_full() {
    let long_line = format!("query turn{}\n", " ".repeat(MEBIBYTE / 2));
    let lines = pipe(format!("go movetime 100\n{}", long_line.repeat(40)));
    assert_eq!(
        lines.iter().filter(|line| *line == "response 1").count(),
        40
    );
}

#[test]
fn a_closed_stdout_ends_the_engine_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let tables = scratch();
    let mut command = moriarty(&tables);
    command
        .stdin(Stdio::piped())
        .stdout(writer)
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"go infinite\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn logs_go_to_stderr() {
    let folder = scratch();
    let log = folder.path().join("log");
    let file = std::fs::File::create(&log).unwrap();
    let mut engine =
        Engine::start_with(|command| _ = command.env("RUST_LOG", "debug").stderr(file));
    engine.send("query turn");
    assert_eq!(engine.finish().0, ["response 1"]);
    assert!(
        std::fs::read_to_string(log)
            .unwrap()
            .contains("< query turn")
    );
}
