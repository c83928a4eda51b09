//! Commands that wait for a Morra solve, or for another engine's lock, and what cuts them short.

use std::fs::File;
use std::path::Path;

use crate::harness::{Engine, pipe, scratch};
use crate::table_files::engine_on;

/// Solving this takes many seconds.
const FOUR_PLAYERS: &str = "position fen morra a1,a4,a5,a6 1 cw 0";
/// Solving this takes a moment, and its solution is stored under a known name.
const SMALL_GAME: &str = "setoption name BoardFile value tests/boards/trap.toml
    setoption name Seed value 1
    position fen morra a2,b1,a4 1 cw 0 moves 0+0";
const SMALL_GAME_LOCK: &str = "morra-3e829aaf3d6a19c2.lock";
/// This one is large enough for `stop` to cut a `go` short.
const MEDIUM_GAME: &str = "setoption name BoardFile value tests/boards/small.toml
    position fen morra a1,a3,a4 1 cw 0";

const WARNING: &str = "info string warning: not certified";
const WAITING: &str = "info string waiting for the lock";

fn count(lines: &[String], start: &str) -> usize {
    lines.iter().filter(|line| line.starts_with(start)).count()
}

fn has_solution(folder: &Path) -> bool {
    let mut paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths.any(|path| {
        path.extension()
            .is_some_and(|extension| extension == "solution")
    })
}

#[test]
fn a_stopped_go_answers_from_the_strategies_so_far() {
    let tables = scratch();
    let mut engine = engine_on(tables.path());
    engine.send(format!("{FOUR_PLAYERS}\ngo movetime 1\nisready"));
    assert_eq!(engine.read_through("readyok"), ["readyok"]);
    let lines = engine.ask("stop");
    assert_eq!(count(&lines, WARNING), 1, "{lines:?}");
    assert!(lines.last().unwrap().starts_with("bestmove seal:"));
    assert!(engine.ask("reveal 1")[0].starts_with("revealed "));
    assert!(!has_solution(tables.path()));
}

#[test]
fn quit_cuts_short_a_solve_whose_command_can_do_without_it() {
    for (command, answer, warnings) in [
        ("isready", "readyok", 0),
        ("go", "bestmove seal:", 1),
        ("isready\ngo seat 2", "bestmove seal:", 1),
        ("move 0+0\nquery state", "response {", 1),
    ] {
        let tables = scratch();
        let mut engine = engine_on(tables.path());
        engine.send(format!("{FOUR_PLAYERS}\n{command}\nquit"));
        let (lines, status) = engine.await_exit();
        assert!(
            status.success() && lines.last().unwrap().starts_with(answer),
            "{lines:?}"
        );
        assert_eq!(count(&lines, WARNING), warnings, "{lines:?}");
        assert!(!has_solution(tables.path()), "{command}");
    }
}

#[test]
fn a_value_or_a_strategy_is_answered_in_full_whatever_follows() {
    let script = format!("{MEDIUM_GAME}\nquery value\nisready\nquery strategy 1");
    let unhurried = pipe(&script);
    assert_eq!(unhurried.len(), 3, "{unhurried:?}");
    assert_eq!(unhurried[1], "readyok");
    assert_eq!(pipe(format!("{script}\nstop\nquit")), unhurried);

    let after_go = pipe(format!("{MEDIUM_GAME}\ngo\nquery value\nquit"));
    assert!(after_go[after_go.len() - 2].starts_with("bestmove"));
    assert_eq!(after_go.last(), unhurried.first());
}

#[test]
fn the_end_of_input_lets_a_go_finish_its_solve() {
    let lines = pipe(format!("{MEDIUM_GAME}\ngo movetime 1"));
    assert_eq!(
        (count(&lines, WARNING), count(&lines, "bestmove seal:")),
        (0, 1)
    );
}

#[test]
fn a_query_waits_for_the_solve_of_an_unbounded_go_and_leaves_it_running() {
    let finished = format!("{MEDIUM_GAME} moves 0+0\nsetoption name MaxRounds value 1");
    for setup in [MEDIUM_GAME, &finished] {
        let mut engine = Engine::start();
        let lines = engine.ask(format!("{setup}\ngo infinite\nquery turn\nquery value"));
        let counts = ["response", WARNING, "bestmove"].map(|start| count(&lines, start));
        assert_eq!(counts, [2, 0, 0], "{lines:?}");
        assert_eq!(count(&engine.ask("stop"), "bestmove"), 1);
    }
}

#[test]
fn an_engine_that_waits_for_a_lock_says_so_and_obeys_stop_and_quit() {
    let without_info = |mut lines: Vec<String>| {
        lines.retain(|line| !line.starts_with("info depth"));
        lines
    };
    for command in ["isready", "go", "query value", "query state"] {
        let expected = without_info(pipe(format!("{SMALL_GAME}\n{command}")));
        for last in ["stop", "quit"] {
            let tables = scratch();
            let lock = File::create(tables.path().join(SMALL_GAME_LOCK)).unwrap();
            lock.lock().unwrap();
            let mut engine = engine_on(tables.path());
            engine.send(format!("{SMALL_GAME}\n{command}"));
            assert_eq!(engine.read_through(WAITING).len(), 1);
            engine.send(last);
            let (lines, status) = engine.finish();
            assert!(status.success());
            assert_eq!(without_info(lines), expected, "{command}, {last}");
        }
    }
}

#[test]
fn an_engine_goes_on_when_the_lock_is_released() {
    let tables = scratch();
    let lock = File::create(tables.path().join(SMALL_GAME_LOCK)).unwrap();
    lock.lock().unwrap();
    let mut engine = engine_on(tables.path());
    engine.send(format!("{SMALL_GAME}\nisready"));
    engine.read_through(WAITING);
    drop(lock);
    assert_eq!(engine.read_through("readyok"), ["readyok"]);
    assert!(has_solution(tables.path()));
}
