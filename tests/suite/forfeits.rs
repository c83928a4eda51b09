//! `match` against engines that misbehave. They are shell scripts, so these tests need Unix.
#![cfg(unix)]

use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::commands::{Folder, tag_values};

const FAULTY: &str = "--engine name=Faulty cmd=sh arg=TESTS/suite/faulty_engine.sh";

/// Plays two games, which the faulty engine must both lose for `cause`, and gives the records.
fn forfeits(fault: &str, flags: &str, cause: &str) -> String {
    let folder = Folder::new();
    let report = folder
        .run(&format!(
            "match {FAULTY} arg={fault} arg=ids {flags} --pgn games --json"
        ))
        .json();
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

/// An opponent that never gets to move, so that a short `--ready-timeout` cannot catch an honest engine.
fn against_its_like(fault: &str) -> String {
    let folder = Folder::new();
    let line = format!(
        "match {FAULTY} arg={fault} {FAULTY} arg={fault} --each depth=1 --ready-timeout 0.3 --pgn games"
    );
    folder.run(&line).output();
    let games = folder.read("games");
    assert_eq!(tag_values(&games, "Forfeit"), ["hang"; 2]);
    games
}

fn await_that(what: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_mins(1);
    while !condition() {
        assert!(Instant::now() < deadline, "never: {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

fn await_end_of(ids: &str) {
    for id in ids.lines() {
        await_that("the process ends", || !is_running(id));
    }
}

/// An orphan that nobody has reaped yet does not count.
fn is_running(id: &str) -> bool {
    if cfg!(target_os = "linux") {
        let state = std::fs::read_to_string(format!("/proc/{id}/stat"));
        return state.is_ok_and(|state| !state.contains(") Z "));
    }
    let state = Command::new("ps")
        .args(["-o", "stat=", "-p", id])
        .output()
        .unwrap()
        .stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

fn signal(name: &str, id: &str) {
    let kill = Command::new("sh")
        .args(["-c", "kill -s $0 $1", name, id])
        .status();
    assert!(kill.unwrap().success());
}

/// A match whose first engine is stuck in a child process of its own.
fn stuck_match(folder: &Folder) -> Child {
    folder.write("ids", "");
    let mut command = folder.command(&format!(
        "match {FAULTY} arg=hang arg=ids ENGINE --each depth=1 --pgn games"
    ));
    let child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    await_that("the engine hangs", || {
        folder.read("ids").lines().count() == 2
    });
    child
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
    assert!(against_its_like("no-handshake").contains("hang: no uciok within 0.3 s"));
    against_its_like("never-ready");
    against_its_like("hang");
}

#[test]
fn a_flood_of_lines_or_an_endless_one() {
    assert!(forfeits("lines", "depth=1 ENGINE depth=1", "flood").contains("over 100,000 lines"));
    assert!(forfeits("line", "depth=1 ENGINE depth=1", "flood").contains("a line over 1 MiB"));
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
fn a_false_seal() {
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
fn an_interrupt_ends_every_descendant_and_blames_nobody() {
    for name in ["INT", "TERM"] {
        let folder = Folder::new();
        let mut child = stuck_match(&folder);
        signal(name, &child.id().to_string());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        await_end_of(&folder.read("ids"));
        assert_eq!(folder.read("games"), "");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn engines_die_with_a_match_that_is_killed_outright() {
    let folder = Folder::new();
    let mut child = stuck_match(&folder);
    child.kill().unwrap();
    child.wait().unwrap();
    let ids = folder.read("ids");
    let (engine, its_child) = ids.trim().split_once('\n').unwrap();
    await_end_of(engine);
    signal("KILL", its_child);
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
