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
fn invalid_utf8_is_refused_like_any_other_error() {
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

/// Pipes as a parent process may leave them. Only Unix can tell a closed one without writing to it.
#[cfg(unix)]
mod pipes {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;
    use std::process::Stdio;
    use std::thread::sleep;
    use std::time::Duration;

    use crate::harness::{moriarty, scratch};
    use crate::processes::await_that;

    /// Our end of a connection, and the engine's, which is non-blocking.
    fn non_blocking_pair() -> (UnixStream, OwnedFd) {
        let (ours, engines) = UnixStream::pair().unwrap();
        engines.set_nonblocking(true).unwrap();
        (ours, engines.into())
    }

    #[test]
    fn non_blocking_streams_lose_nothing() {
        let ((mut input, stdin), (mut output, stdout)) = (non_blocking_pair(), non_blocking_pair());
        let tables = scratch();
        let spawned = moriarty(&tables).stdin(stdin).stdout(stdout).spawn();
        let mut child = spawned.unwrap();
        // The engine finds its input empty between the commands, and its output full after them.
        input.write_all(b"isready\n").unwrap();
        output.read_exact(&mut [0; "readyok\n".len()]).unwrap();
        sleep(Duration::from_millis(50));
        let queries = "query board\n".repeat(2000);
        input.write_all(queries.as_bytes()).unwrap();
        drop(input);
        sleep(Duration::from_millis(300));

        let lines: Vec<_> = BufReader::new(output).lines().map(Result::unwrap).collect();
        assert_eq!(lines.len(), 2000);
        assert!(lines[0].starts_with("response {") && lines.iter().all(|line| *line == lines[0]));
        assert!(child.wait().unwrap().success());
    }

    #[test]
    fn a_subcommand_waits_on_a_non_blocking_input() {
        let (mut input, stdin) = non_blocking_pair();
        let tables = scratch();
        let mut command = moriarty(&tables);
        let command = command.args(["convert", "-", "--to", "moves"]).stdin(stdin);
        let child = command
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        sleep(Duration::from_millis(200));
        input.write_all(b"1. d2 d6\n").unwrap();
        drop(input);
        let output = child.wait_with_output().unwrap();
        assert!(output.stdout.ends_with(b" moves d2 d6\n"), "{output:?}");
    }

    #[test]
    fn silent_work_ends_once_both_pipes_are_closed() {
        for work in [
            "go perft 30",
            "setoption name Skill Level value 19\ngo movetime 100000000\ngo perft 30",
            "position fen morra a1,a4,a5,a6 1 cw 0\nquery value",
        ] {
            let tables = scratch();
            let mut command = moriarty(&tables);
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
            let mut child = command.spawn().unwrap();
            writeln!(child.stdin.take().unwrap(), "query turn\n{work}").unwrap();
            let mut output = BufReader::new(child.stdout.take().unwrap());
            output.read_line(&mut String::new()).unwrap();
            drop(output);
            await_that("the engine exits", || child.try_wait().unwrap().is_some());
            assert!(child.wait().unwrap().success(), "{work}");
            let mut files = tables.path().read_dir().unwrap();
            let is_solution = |name: &str| name.contains(".solution");
            assert!(!files.any(|file| is_solution(&file.unwrap().file_name().to_string_lossy())));
        }
    }

    #[test]
    fn a_script_that_only_closes_stdin_gets_its_full_answer() {
        let lines = crate::harness::pipe("go movetime 400\ngo perft 5");
        assert_eq!(lines.last().unwrap(), "nodes 5140800");
    }
}
