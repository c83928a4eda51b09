//! `match` against engines that misbehave. They are shell scripts, so these tests need Unix.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::commands::{Folder, finish, tag_values};
use crate::processes::{FAULTY, await_end_of};

/// Plays two games, which the faulty engine must both lose for `cause`, and gives the records.
fn forfeits(fault: &str, flags: &str, cause: &str) -> String {
    let folder = Folder::new();
    let line = format!("match {FAULTY} arg={fault} arg=ids {flags} --pgn games --json");
    let ran = folder.run(&line);
    for stderr in [&ran.stderr, &folder.run("report games").stderr] {
        assert!(
            stderr.contains("warning: 2 of 2 games ended in a forfeit")
                && !stderr.contains("copies")
        );
    }
    let report = ran.json();
    assert_eq!(report["engines"][0]["losses"], 2);
    assert_eq!(report["engines"][0]["forfeits"], json!({ cause: 2 }));
    let games = folder.read("games");
    assert_eq!(tag_values(&games, "Forfeit"), [cause; 2]);
    assert_eq!(folder.run("report games --json").json(), report);
    assert!(
        folder.read("ids").lines().count() >= 2,
        "it is started again"
    );
    await_end_of(&folder.read("ids"));
    games
}

/// Plays a faulty engine against a copy of itself, since a short `--ready-timeout` might catch an honest one.
fn against_itself(fault: &str) -> String {
    let folder = Folder::new();
    let line = format!(
        "match {FAULTY} arg={fault} {FAULTY} arg={fault} --each depth=1 --ready-timeout 0.3 --pgn games"
    );
    folder.run(&line).output();
    let games = folder.read("games");
    assert_eq!(tag_values(&games, "Forfeit"), ["hang"; 2]);
    games
}

#[test]
fn a_crash() {
    let games = forfeits("crash", "ENGINE depth=1", "crash");
    assert!(
        games.contains("{Faulty forfeits by crash: exit status: 3; out of (cheese)}"),
        "{games}"
    );
}

#[test]
fn a_hang_at_any_stage() {
    assert!(against_itself("no-handshake").contains("hang: no uciok within 0.3 s"));
    against_itself("never-ready");
    against_itself("hang");
}

#[test]
fn odd_output_is_no_forfeit() {
    let folder = Folder::new();
    folder.write("openings", "three WW./BB./... w 1 1 0 3");
    let odd = "--engine cmd=sh arg=TESTS/suite/odd_engine.sh";
    let line = format!(
        "match --variant three {odd} option.o50000=-7 ENGINE --each depth=1 --games 1 \
        --openings openings --pgn games --log log"
    );
    folder.run(&line).output();
    let (games, log) = (folder.read("games"), folder.read("log"));
    let name = format!("\u{fffd} [1m{}", "0".repeat(95));
    assert_eq!(tag_values(&games, "White"), [name]);
    assert_eq!(tag_values(&games, "Termination"), ["normal"]);
    assert!(games.contains("3. c3 {/7 "), "{games}");
    assert!(log.contains("> setoption name o50000 value -7\n"));
    assert!(log.contains("sh(1) > setoption name Ponder value false\n"));
    assert!(log.len() < 6 << 20, "only the start of stderr is logged");
}

#[test]
fn a_flood_of_lines_or_an_endless_one() {
    assert!(forfeits("lines", "depth=1 ENGINE depth=1", "flood").contains("over 100,000 lines"));
    assert!(forfeits("line", "depth=1 ENGINE depth=1", "flood").contains("a line over 1 MiB"));
    assert!(forfeits("bytes", "depth=1 ENGINE depth=1", "flood").contains("over 16 MiB"));
}

#[test]
fn an_illegal_move_or_none() {
    let games = forfeits("illegal", "depth=1 ENGINE depth=1", "illegal move");
    assert!(
        games.contains("{Faulty forfeits by illegal move: 'd4': this board has no point d4}"),
        "{games}"
    );
    forfeits("none", "depth=1 ENGINE depth=1", "illegal move");
}

#[test]
fn running_out_of_time() {
    assert!(
        forfeits("late", "movetime=30 ENGINE depth=1 --margin 20", "time")
            .contains("no move within 50 ms")
    );
    let games = forfeits("hang", "tc=0.3+1 ENGINE depth=1 --margin 0", "time");
    assert_eq!(tag_values(&games, "Termination"), ["time forfeit"; 2]);
}

#[test]
fn lateness_adds_up_on_a_clock() {
    // Each move takes 300 ms, which the margin would cover if it were granted every time.
    let flags = "tc=0.1+0.01 ENGINE depth=1 --margin 1000";
    let games = forfeits("slow", flags, "time").replace('\n', " ");
    assert!(games.contains("ms of the margin"), "{games}");
}

#[test]
fn a_forfeit_quotes_what_the_engine_said_instead() {
    let flags = "movetime=500 ENGINE depth=1 --margin 0";
    let games = forfeits("misspelt", flags, "time").replace('\n', " ");
    assert!(
        games.contains("its last line was 'best_move f4'"),
        "{games}"
    );
    let games = forfeits("excuse", "depth=1 ENGINE depth=1", "illegal move").replace('\n', " ");
    assert!(games.contains("it said 'error: no such game'"), "{games}");
}

#[test]
fn a_silent_engine_gets_a_hint_long_before_it_forfeits() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("match {FAULTY} arg=no-handshake ENGINE"));
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    let hint = first.unwrap().unwrap();
    assert!(
        hint.starts_with("warning: engine 1 (Faulty) has been silent for 3 s"),
        "{hint}"
    );
    assert!(hint.contains("flush"), "{hint}");
}

#[test]
fn an_engine_that_cannot_be_told_a_rule_gets_one_warning() {
    for (flags, option) in [
        ("--variant three", Some("Variant")),
        ("--draw-plies 2", Some("DrawPlies")),
        ("--draw-repetitions 2", Some("DrawRepetitions")),
        ("--variant morra --direction ccw", Some("Direction")),
        ("--variant morra --max-rounds 7", Some("MaxRounds")),
        ("", None),
    ] {
        let line = format!("match {FAULTY} arg=none {FAULTY} name=Other arg=none {flags}");
        let stderr = Folder::new().run(&line).stderr;
        let warning = format!("(Faulty) lists no option {}", option.unwrap_or_default());
        assert_eq!(
            stderr.matches(&warning).count(),
            option.iter().len(),
            "{stderr}"
        );
    }
}

#[test]
fn an_engine_that_was_not_told_a_draw_rule_does_not_forfeit_by_it() {
    let folder = Folder::new();
    folder.write(
        "openings",
        "nine W.W/B.B/.../....../.../W.W/B.B w 0 0 99 70",
    );
    let line = format!(
        "match ENGINE {FAULTY} arg=no-options --each depth=1 --draw-plies 200 --games 1 \
        --openings openings --pgn games --json"
    );
    let ran = folder.run(&line);
    assert!(
        ran.stderr.contains("1 of 1 games could not be played out"),
        "{}",
        ran.stderr
    );
    assert_eq!(ran.json()["adjudications"], 1);
    let games = folder.read("games");
    assert_eq!(tag_values(&games, "Termination"), ["adjudication"]);
    assert_eq!(tag_values(&games, "Result"), ["1/2-1/2"]);
}

#[test]
fn a_false_commitment() {
    let flags = "depth=1 ENGINE depth=1 --variant morra";
    assert!(
        forfeits("false-seal", flags, "false seal")
            .contains("'open:1:a': it does not match the seal")
    );
    let report = Folder::new()
        .run(&format!("match {FAULTY} arg=honest {flags} --json"))
        .json();
    assert_eq!(report["engines"][0]["forfeits"], json!({}));
}

#[test]
fn choosing_both_hands() {
    let games = forfeits(
        "whole-round",
        "depth=1 ENGINE depth=1 --variant morra",
        "illegal move",
    );
    assert!(
        games.contains("'2+1': a round goes by three steps"),
        "{games}"
    );
}

#[test]
fn with_three_seats_the_others_share_the_point() {
    let folder = Folder::new();
    let engine = format!("{FAULTY} arg=honest");
    folder.run(&format!("match {FAULTY} arg=crash {engine} {engine} --each depth=1 --variant morra --players 3 --pgn games")).output();
    assert_eq!(
        tag_values(&folder.read("games"), "Result"),
        ["0-1/2-1/2", "1/2-1/2-0", "1/2-0-1/2"]
    );
}

#[test]
fn sanmill_is_stopped_by_the_referee_and_takes_in_a_second_step() {
    let folder = Folder::new();
    folder.write(
        "openings",
        "twelve WW./BB./.../....../.../.../... w 10 10 0 3",
    );
    let sanmill = "--engine cmd=sh arg=TESTS/suite/sanmill_stand_in.sh proto=sanmill";
    let line = format!(
        "match --variant twelve {sanmill} name=A arg=g7 arg=xb6 {sanmill} name=B arg=a1 \
        --each movetime=1 --margin 60000 --games 1 --openings openings --log log --pgn games"
    );
    folder.run(&line).output();
    let (log, games) = (folder.read("log"), folder.read("games"));
    let sent: Vec<_> = log
        .lines()
        .filter_map(|line| Some(line.split_once(" A(1) > ")?.1))
        .collect();
    insta::with_settings!({ filters => vec![(r"\d+\.\d{3}s", "[time]")] }, {
        insta::assert_snapshot!(format!("{}\n\n{}", sent.join("\n"), games.split_once("\n\n").unwrap().1));
    });
}

#[test]
fn sanmill_is_told_the_rules_and_a_dispute_over_them_is_no_forfeit() {
    for answer in ["refuse", "draw"] {
        let folder = Folder::new();
        folder.write(
            "openings",
            "morabaraba W.W/B.B/.../....../.../W.W/B.B w 0 0 0 20 moves a7-d7",
        );
        let mut command = folder.command(&format!(
            "match --variant morabaraba --draw-plies 150 ENGINE depth=1 --engine cmd=sh \
            arg=TESTS/suite/sanmill_stand_in.sh arg={answer} proto=sanmill name=S movetime=1 \
            --margin 60000 --games 1 --openings openings --log log --pgn games --json"
        ));
        let options = "NMoveRule EndgameNMoveRule RestrictRepeatedMillsFormation";
        let report = finish(command.env("MORE_OPTIONS", options), b"").json();
        assert_eq!(report["engines"][1]["forfeits"], json!({}));
        let (log, games) = (folder.read("log"), folder.read("games"));
        assert_eq!(tag_values(&games, "Termination"), ["adjudication"]);
        assert!(
            games.replace('\n', " ").contains("S's rules differ"),
            "{games}"
        );
        for (option, value) in options.split(' ').zip(["150", "10", "true"]) {
            assert!(
                log.contains(&format!("> setoption name {option} value {value}\n")),
                "{option}"
            );
        }
    }
}
