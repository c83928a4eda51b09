//! `check`, on our own engine and on bots with one flaw each.

use serde_json::Value;

use crate::commands::{Folder, Ran};

/// On a loaded machine, only a hang takes this long.
const PATIENT: &str = "--ready-timeout 120 --margin 1500";

fn check(line: &str) -> Ran {
    Folder::new().run(&format!("check {line}"))
}

/// The report, whose verdict must be that of the exit status.
fn report(line: &str) -> Value {
    let ran = check(&format!("--json {line}"));
    let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    assert_eq!(report["passed"], ran.status == 0, "{report}");
    assert!(ran.status <= 1, "{}", ran.stderr);
    report
}

fn with_status<'a>(report: &'a Value, status: &str) -> Vec<&'a Value> {
    let checks = report["checks"].as_array().unwrap().iter();
    checks.filter(|check| check["status"] == status).collect()
}

fn names<'a>(report: &'a Value, status: &str) -> Vec<&'a str> {
    let checks = with_status(report, status).into_iter();
    checks
        .map(|check| check["name"].as_str().unwrap())
        .collect()
}

#[test]
fn our_own_engine_passes_in_every_dialect() {
    for (protocol, game, rule) in [
        ("uci", "--variant three", "first-mill-wins"),
        ("ugi", "--variant elfilja", "queries"),
        ("gbgp", "--variant twelve-firstmill", "men"),
        (
            "uci",
            "--variant passing --variant-file TESTS/variants/bots.toml",
            "blocked",
        ),
        (
            "ugi",
            "--variant morra --players 3 --board TESTS/boards/small.toml",
            "seals",
        ),
    ] {
        let report = report(&format!("{PATIENT} {game} ENGINE proto={protocol} depth=1"));
        let passed = names(&report, "passed");
        let is_clean = names(&report, "warning").is_empty() && report["complete"] == true;
        assert!(report["passed"] == true && is_clean, "{report}");
        for name in [rule, "position-fen", "clock", "stop", "perft", "game-over"] {
            assert!(passed.contains(&name), "{name}: {report}");
        }
    }
}

#[test]
fn a_program_that_does_not_start_fails() {
    let ran = check("--engine cmd=./no-such-engine");
    assert!(
        ran.stdout.contains("cannot start './no-such-engine'"),
        "{}",
        ran.stdout
    );
    assert_eq!(ran.status, 1);
    assert_eq!(check("--engine name=Nameless").status, 2);
}

#[cfg(unix)]
mod bots {
    use super::*;
    use crate::harness::Engine;
    use crate::processes::{FAULTY, await_end_of, await_that, signal};

    /// Enters `bot.sh` with these arguments.
    fn bot(arguments: &str) -> String {
        let arguments = arguments.split_whitespace();
        arguments.fold(
            "--engine cmd=sh arg=TESTS/suite/bot.sh".into(),
            |line, argument| format!("{line} arg={argument}"),
        )
    }

    /// The bot must fail the check of this name, and no other.
    fn failure(game: &str, arguments: &str, name: &str) -> Value {
        let report = report(&format!("{PATIENT} {game} {}", bot(arguments)));
        assert_eq!(names(&report, "failed"), [name], "{arguments}: {report}");
        with_status(&report, "failed")[0].clone()
    }

    fn input(failure: &Value) -> Vec<&str> {
        let lines = failure["input"].as_array().unwrap().iter();
        lines.map(|line| line.as_str().unwrap()).collect()
    }

    #[test]
    fn a_minimal_bot_passes() {
        let report = report(&format!("{PATIENT} {}", bot("")));
        assert!(
            report["passed"] == true && report["complete"] == true,
            "{report}"
        );
        assert_eq!(names(&report, "warning"), ["stop"]);
        assert!(names(&report, "skipped").contains(&"perft"), "{report}");
        for rule in ["flying", "protection", "sliding", "mills", "draw-rules"] {
            assert!(names(&report, "passed").contains(&rule), "{rule}: {report}");
        }
    }

    #[test]
    fn a_bot_that_gives_each_removal_by_itself_passes() {
        let line = format!("{PATIENT} --variant dasanqi {}", bot("rules=dasanqi split"));
        let report = report(&line);
        assert!(
            report["passed"] == true && report["complete"] == true,
            "{report}"
        );
    }

    #[test]
    fn a_bot_that_cannot_fly_is_caught_where_the_only_moves_are_flights() {
        let failure = failure("", "rules=nine-nofly", "flying");
        let cause = failure["cause"].as_str().unwrap();
        assert!(cause.ends_with("as if no side could fly"), "{cause}");
        let ["uci", "ucinewgame", "isready", position, "go movetime 10"] = input(&failure)[..]
        else {
            panic!("{failure}");
        };
        let mut engine = Engine::start();
        engine.tell(position);
        assert_ne!(engine.query("moves"), "");
        engine.tell(&position.replace("nine", "nine-nofly"));
        assert_eq!(engine.query("moves"), "");
    }

    #[test]
    fn a_bot_that_takes_from_mills_is_caught_however_it_chooses() {
        for style in ["", "search"] {
            let failure = failure("", &format!("rules=takesfrommills {style}"), "protection");
            let cause = failure["cause"].as_str().unwrap();
            assert!(
                cause.contains("is in a mill, and other men are not"),
                "{cause}"
            );
        }
    }

    #[test]
    fn each_wrong_rule_of_nine_is_named() {
        for (arguments, name) in [
            ("rules=nine-safemills", "protection"),
            ("rules=takestwo", "double-mill-takes-two"),
            ("rules=tenmen", "men"),
            ("flaw=takes-nothing", "mills"),
            ("flaw=lacks-a-slide", "sliding"),
            ("flaw=draws-early", "draw-rules"),
        ] {
            failure("", arguments, name);
        }
    }

    #[test]
    fn each_wrong_rule_of_another_variant_is_named() {
        for (variant, rules, name) in [
            ("nine-nofly", "nine", "flying"),
            ("morabaraba", "noban", "remill-ban"),
            ("russian", "paystwice", "one-time-mills"),
            ("nerenchi", "whiteslides", "first-to-slide"),
            ("chamgonu", "nothingblocked", "placing-mill"),
        ] {
            failure(
                &format!("--variant {variant}"),
                &format!("rules={rules}"),
                name,
            );
        }
    }

    #[test]
    fn a_flaw_that_spoils_several_tests_is_named_once() {
        let passing = "passing --variant-file TESTS/variants/bots.toml";
        for (variant, rules, name) in [
            ("nine", "diagonals", "lines"),
            ("nine", "slidesearly", "slide-while-placing"),
            ("mulmulan", "nointervention", "intervention"),
            ("dooz", "fullisdrawn", "full-board"),
            (passing, "nine-nofly", "blocked"),
            (passing, "nine-nofly perft", "blocked"),
        ] {
            let (game, rules) = (format!("--variant {variant}"), format!("rules={rules}"));
            failure(&game, &rules, name);
        }
    }

    #[test]
    fn two_flaws_are_both_named() {
        let report = report(&format!("{PATIENT} {}", bot("rules=twoflaws")));
        assert_eq!(
            names(&report, "failed"),
            ["flying", "protection"],
            "{report}"
        );
    }

    #[test]
    fn perft_shows_moves_that_are_missing() {
        // This bot spares the men in mills, so all of its own moves are legal.
        let arguments = "rules=sparesmills perft";
        let failure = failure("--variant russian", arguments, "protection");
        let cause = failure["cause"].as_str().unwrap();
        assert!(cause.contains("it leaves out"), "{cause}");
        assert_eq!(input(&failure).last(), Some(&"go perft 1"));
    }

    #[test]
    fn each_flaw_in_the_protocol_is_named() {
        for (flaw, name) in [
            ("answers-twice", "go"),
            ("ignores-fen", "position-fen"),
            ("ignores-stop", "stop"),
            ("ignores-movetime", "movetime"),
            ("wrong-clock", "clock"),
        ] {
            failure("", &format!("flaw={flaw}"), name);
        }
        let report = report(&format!("{PATIENT} {}", bot("flaw=ignores-moves")));
        assert_eq!(names(&report, "failed")[0], "position-moves");
        assert_eq!(report["complete"], false);
    }

    #[test]
    fn morra_shows_a_false_seal() {
        for (fault, failed) in [("false-seal", "seals"), ("whole-round", "position-moves")] {
            let report = report(&format!("{PATIENT} --variant morra {FAULTY} arg={fault}"));
            assert!(names(&report, "failed").contains(&failed), "{report}");
        }
    }

    #[test]
    fn an_engine_that_hangs_crashes_or_floods_fails_with_the_cause_and_is_ended() {
        for (fault, timeout, name, cause) in [
            ("no-handshake", 1, "handshake", "hang: no uciok"),
            ("never-ready", 2, "isready", "hang: no readyok"),
            ("hang", 2, "go", "hang: no move"),
            ("crash", 120, "go", "crash: exit status: 3; out of {cheese}"),
            ("lines", 120, "go", "flood: over 100,000 lines"),
            ("line", 120, "go", "flood: a line over 1 MiB"),
        ] {
            let folder = Folder::new();
            let ran = folder.run(&format!(
                "check --ready-timeout {timeout} {FAULTY} arg={fault} arg=ids"
            ));
            let is_named = ran
                .stdout
                .contains(&format!("Faulty fails in nine: {name}.\n"));
            assert!(is_named && ran.stdout.contains(cause), "{}", ran.stdout);
            assert_eq!(ran.status, 1);
            await_end_of(&folder.read("ids"));
        }
    }

    #[test]
    fn an_interrupt_ends_the_engine_and_gives_no_verdict() {
        let folder = Folder::new();
        let mut command = folder.command(&format!("check {PATIENT} {FAULTY} arg=hang arg=ids"));
        let child = command
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        let ids = || std::fs::read_to_string(folder.path("ids")).unwrap_or_default();
        await_that("the engine hangs", || ids().lines().count() == 2);
        signal("INT", &child.id().to_string());
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), &*output.stdout),
            (Some(130), &b""[..])
        );
        await_end_of(&ids());
    }
}
