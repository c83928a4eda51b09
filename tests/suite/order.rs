//! The order of answers while searches run.

use std::thread::sleep;
use std::time::Duration;

use crate::harness::{Engine, field, is_search_info, pipe};

/// Bounded, but it would outlast any test.
const LONG_SEARCH: &str = "go movetime 100000000";

/// The first word of each answer, with search output left out.
fn kinds(lines: &[String]) -> Vec<&str> {
    let answers = lines.iter().filter(|line| !is_search_info(line));
    answers
        .map(|line| line.split(' ').next().unwrap())
        .collect()
}

#[test]
fn a_piped_script_gets_every_answer_in_order() {
    let lines = pipe("go depth 5\nquery turn\nmove d2\ngo nodes 2000\nquery turn\nisready");
    assert_eq!(
        kinds(&lines),
        ["bestmove", "response", "bestmove", "response", "readyok"]
    );
    assert!(lines.iter().any(|line| line.starts_with("info depth 5 ")));
    assert_eq!(lines[lines.len() - 2], "response 2");
}

#[test]
fn isready_is_answered_during_any_search() {
    for go in [
        LONG_SEARCH,
        "go infinite",
        "go ponder wtime 1",
        "go perft 30",
    ] {
        let mut engine = Engine::start();
        engine.send(format!("{go}\nisready"));
        assert_eq!(kinds(&engine.read_through("readyok")), ["readyok"], "{go}");
    }
}

#[test]
fn isready_waits_behind_waiting_commands() {
    let lines = pipe(format!("{LONG_SEARCH}\nquery turn\nisready\nstop"));
    assert_eq!(kinds(&lines), ["bestmove", "response", "readyok"]);
    assert_eq!(
        kinds(&pipe("go infinite\nstop\nisready")),
        ["bestmove", "readyok"]
    );
}

#[test]
fn queries_leave_an_unbounded_search_running() {
    for go in [
        "go",
        "go infinite",
        "go infinite depth 1",
        "go ponder movetime 1",
        "go winc 5",
    ] {
        let mut engine = Engine::start();
        let lines = engine.ask(format!(
            "{go}\nquery value\nd\nhelp\nquery nonsense\nisready"
        ));
        let mut kinds = kinds(&lines);
        kinds.dedup();
        assert_eq!(
            kinds,
            ["response", "|", "info", "response", "readyok"],
            "{go}"
        );
        assert!(engine.ask("stop").last().unwrap().starts_with("bestmove"));
    }
}

#[test]
fn an_unknown_variant_is_refused_beside_an_unbounded_search() {
    let lines = Engine::start().ask("go infinite\nsetoption name Variant value chess");
    assert_eq!(kinds(&lines), ["info"]);
}

#[test]
fn other_commands_stop_an_unbounded_search_first() {
    let commands = [
        "move d2",
        "undo 0",
        "position startpos",
        "ucinewgame",
        "debug on",
    ];
    for command in commands.into_iter().chain(["setoption name Hash value 1"]) {
        let lines = Engine::start().ask(format!("go infinite\n{command}"));
        assert_eq!(kinds(&lines), ["bestmove"], "{command}");
    }
    let lines = Engine::start().ask("go infinite\ngo depth nonsense");
    assert_eq!(kinds(&lines), ["bestmove", "info", "bestmove"]);
}

#[test]
fn stop_and_quit_cut_short_every_earlier_search() {
    for last in ["stop", "quit"] {
        let lines = pipe(format!(
            "{LONG_SEARCH}\nmove d2\n{LONG_SEARCH}\nquery turn\ngo\n{last}"
        ));
        assert_eq!(
            kinds(&lines),
            ["bestmove", "bestmove", "response", "bestmove"]
        );
        assert_eq!(
            lines
                .iter()
                .filter(|line| field(line, "depth") == Some("1"))
                .count(),
            3
        );
        assert!(lines.contains(&"response 2".to_owned()));
        assert!(!lines.iter().any(|line| line.contains("none")));
    }
}

#[test]
fn stop_spares_later_searches() {
    let lines = pipe(format!(
        "stop\n{LONG_SEARCH}\nstop\nstop\nmove d2\nquery turn\ngo depth 6"
    ));
    assert_eq!(kinds(&lines), ["bestmove", "response", "bestmove"]);
    assert_eq!(field(&lines[lines.len() - 2], "depth"), Some("6"));
}

#[test]
fn quit_exits_without_reading_on() {
    let mut engine = Engine::start();
    engine.send("query turn\nquit\nquery turn");
    let (lines, status) = engine.await_exit();
    assert_eq!(lines, ["response 1"]);
    assert!(status.success());
}

#[test]
fn end_of_input_stops_an_unbounded_search() {
    for script in [
        "go",
        "go infinite",
        "go ponder depth 2",
        "go depth 3\nundo 0\ngo infinite",
    ] {
        assert_eq!(
            kinds(&pipe(script)).len(),
            script.matches("go").count(),
            "{script}"
        );
    }
}

#[test]
fn infinite_and_ponder_never_answer_early() {
    let won = "position fen three WW./BB./... w 1 1";
    let finished = format!("{won} moves c3");
    for setup in [won, &finished, "setoption name Variant value morra"] {
        for (go, release) in [("go infinite", "stop"), ("go ponder depth 1", "ponderhit")] {
            let mut engine = Engine::start();
            engine.send(format!("{setup}\nisready\n{go}"));
            engine.read_through("readyok");
            sleep(Duration::from_millis(50));
            assert_eq!(kinds(&engine.ask("isready")), ["readyok"], "{setup}, {go}");
            assert_eq!(kinds(&engine.ask(release)), ["bestmove"], "{setup}, {go}");
        }
    }
}

#[test]
fn ponderhit_starts_the_clock_and_does_not_end_an_infinite_search() {
    let lines = Engine::start().ask("go ponder wtime 300 btime 300\nponderhit\nquery turn");
    assert_eq!(kinds(&lines), ["bestmove", "response"]);
    let lines = Engine::start().ask("ponderhit\ngo infinite\nponderhit\nquery turn");
    assert_eq!(kinds(&lines), ["response"]);
}

#[test]
fn a_perft_cut_short_is_an_error_and_no_move() {
    let lines = pipe("go perft 30\nstop");
    assert_eq!(lines, ["info string error: perft was cut short"]);
}

#[test]
fn every_go_in_a_race_gets_one_bestmove() {
    let commands = [
        "go",
        "stop",
        "go ponder movetime 1",
        "ponderhit",
        "go depth 2",
        "isready",
        "d",
    ];
    // Each command is followed by each other one.
    let pairs = commands
        .iter()
        .flat_map(|first| commands.map(|second| [*first, second]));
    let script = pairs.flatten().collect::<Vec<_>>().join("\n");
    let lines = pipe(&script);
    let answered = lines
        .iter()
        .filter(|line| line.starts_with("bestmove"))
        .count();
    assert_eq!(answered, script.matches("go").count());
}
