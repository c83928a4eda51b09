//! `match` keeps the referee and the engines to the same rules, and says when a result means little.

use serde_json::{Value, json};

use crate::commands::{Folder, Ran, TINY_BOARD, book_moves, tag_values};
use crate::harness::{BINARY, REGIONAL_VARIANTS};

/// Its games are the same on every run.
const PAIR: &str =
    "match ENGINE name=A depth=2 ENGINE name=B depth=1 --each option.Hash=1 option.Seed=1";
/// No mill is near, so a low limit on plies draws it.
const QUIET: &str = "nine W.W/B.B/.../....../.../W.W/B.B w 0 0 0 20";

/// Plays a match in which nobody may forfeit, and gives its PGN and its log.
fn play(folder: &Folder, line: &str) -> (String, String) {
    for file in ["games", "log"] {
        folder.write(file, "");
    }
    let report = folder
        .run(&format!("{line} --pgn games --log log --json"))
        .json();
    let games = folder.read("games");
    assert_eq!(
        tag_values(&games, "Termination"),
        vec!["normal"; report["games"].as_u64().unwrap() as usize],
        "{games}"
    );
    assert_eq!(folder.run("report games --json").json(), report);
    (games, folder.read("log"))
}

/// Runs a match that must be refused before its first game, and gives the error.
fn refusal(folder: &Folder, line: &str, status: i32) -> String {
    folder.write("games", "");
    let ran = folder.run(&format!("{line} --pgn games"));
    assert_eq!(
        (ran.status, ran.stdout.as_str()),
        (status, ""),
        "{line}\n{}",
        ran.stderr
    );
    assert_eq!(folder.read("games"), "", "{line}");
    ran.stderr
}

fn warnings(ran: &Ran) -> Vec<&str> {
    let lines = ran.stderr.lines();
    lines.filter(|line| line.starts_with("warning: ")).collect()
}

#[test]
fn a_draw_rule_reaches_the_referee_the_engines_and_the_record() {
    let folder = Folder::new();
    folder.write("openings", QUIET);
    for (game, flag, option, value, reason) in [
        (
            "--openings openings",
            "--draw-plies",
            "DrawPlies",
            "2",
            "Draw",
        ),
        (
            "--openings openings",
            "--draw-repetitions",
            "DrawRepetitions",
            "2",
            "",
        ),
        ("--variant morra", "--max-rounds", "MaxRounds", "2", "Draw"),
    ] {
        let by_option = format!("--each option.{}={value}", option.to_uppercase());
        for words in [format!("{flag} {value}"), by_option] {
            let (games, log) = play(&folder, &format!("{PAIR} {game} {words}"));
            assert_eq!(tag_values(&games, option), [value; 2], "{words}");
            assert!(games.contains(&format!("{{{reason}")), "{games}");
            for engine in ["A(1)", "B(2)"] {
                let sent = format!("{engine} > setoption name {option} value {value}\n");
                assert!(log.contains(&sent), "{sent}");
            }
        }
    }
}

#[test]
fn an_option_that_all_engines_agree_on_is_followed() {
    let folder = Folder::new();
    folder.write("board", TINY_BOARD);
    for (words, expected) in [
        ("--each option.variant=THREE", "three"),
        ("--variant three --each option.UCI_Variant=three", "three"),
        (
            "--each proto=gbgp option.TwelveMensMorris=true --draw-plies 4",
            "twelve",
        ),
        (
            "--each option.Variant=morra option.BoardFile=board option.Direction=ccw",
            "ccw",
        ),
        (
            "ENGINE --variant morra --each option.BoardFile=board option.Players=3",
            "centre",
        ),
    ] {
        play(&folder, &format!("{PAIR} {words} --games 1"));
        let position = folder.run("convert games --to fen").output();
        assert!(position.contains(expected), "{words}: {position}");
    }
}

#[test]
fn an_option_that_contradicts_the_referee_is_refused_with_the_flag_to_use() {
    let folder = Folder::new();
    folder.write("board", TINY_BOARD);
    for (words, flag) in [
        ("option.DrawPlies=20", "--draw-plies"),
        (
            "option.drawplies=20 --each option.DrawPlies=30",
            "--draw-plies",
        ),
        ("--each option.DrawPlies=20 --draw-plies 30", "--draw-plies"),
        ("option.DrawRepetitions=2", "--draw-repetitions"),
        ("option.Variant=six", "--variant"),
        (
            "--each option.Variant=six option.UCI_Variant=three",
            "--variant",
        ),
        ("--each option.Variant=six --variant nine", "--variant"),
        ("proto=gbgp option.TwelveMensMorris=TRUE", "--variant"),
        (
            "proto=gbgp option.TwelveMensMorris=false --variant twelve",
            "--variant",
        ),
        ("option.MaxRounds=5 --variant morra", "--max-rounds"),
        ("option.Players=3 --variant morra", "--players"),
        ("option.Direction=ccw --variant morra", "--direction"),
        ("option.BoardFile=board --variant morra", "--board"),
        (
            "option.BoardFile=<empty> --variant morra --board board",
            "--board",
        ),
        ("proto=sanmill option.NMoveRule=20", "--draw-plies"),
        (
            "proto=sanmill option.ThreefoldRepetitionRule=false",
            "--draw-repetitions",
        ),
        ("proto=sanmill option.piecescount=12", "--variant"),
        ("proto=sanmill option.LeapCaptureEnabled=true", "--variant"),
        ("proto=sanmill option.flyPieceCount=4", "--variant"),
    ] {
        let error = refusal(&folder, &format!("match ENGINE ENGINE {words}"), 2);
        assert!(error.contains(flag) && error.contains("option."), "{error}");
    }
    play(
        &folder,
        &format!("{PAIR} --variant three ENGINE depth=1 option.DrawPlies=100"),
    );
}

#[test]
fn rules_that_sanmill_cannot_play_are_refused_with_the_cause() {
    for (flags, cause) in [
        ("--variant sesotho", "boards"),
        ("--variant nine-safemills", "always safe"),
        ("--variant morra", "does not play morra"),
        ("--draw-plies 0", "10 to 200"),
        ("--draw-repetitions 2", "3 repetitions"),
    ] {
        let error = refusal(
            &Folder::new(),
            &format!("{PAIR} ENGINE proto=sanmill {flags}"),
            1,
        );
        assert!(
            error.contains("Sanmill") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn every_rule_set_is_refereed_in_whole_turns_and_in_single_actions() {
    let folder = Folder::new();
    for variant in REGIONAL_VARIANTS {
        // The longer opening runs past the end of placing, where turns of removals alone occur.
        for plies in [4, 26] {
            let line = format!(
                "match --variant {variant} ENGINE ENGINE option.SplitCaptures=true \
                --each depth=1 tc=600+1 option.Hash=1 --draw-plies 10 --random-plies {plies}"
            );
            let (games, _) = play(&folder, &line);
            assert_eq!(tag_values(&games, "Variant"), [variant; 2]);
        }
    }
}

#[test]
fn a_variant_file_reaches_the_engines_and_its_rules_tell_matches_apart() {
    let folder = Folder::new();
    let define = |more: &str| {
        let rules = "[club]\nbase = 'nine-nofly'\nblocked = 'passes'\n";
        folder.write("own.toml", format!("{rules}{more}"));
    };
    define("");
    folder.write("openings", "club BBB/.W./.../W....W/.../.../W.W b 0 0 0 30");
    let line = format!("{PAIR} --openings openings --draw-plies 6");
    let flags = format!("{line} --variant-file own.toml --variant club");
    let (games, log) = play(&folder, &flags);
    assert_eq!(games.matches("30... pass {").count(), 2, "{games}");
    let path = log
        .find("A(1) > setoption name VariantPath value ")
        .unwrap();
    assert!(
        path < log
            .find("A(1) > setoption name Variant value club\n")
            .unwrap()
    );
    play(
        &folder,
        &format!("{line} --each option.Variant=club option.VariantPath=own.toml"),
    );
    let error = refusal(
        &folder,
        &format!("{flags} --each option.VariantPath=<empty>"),
        2,
    );
    assert!(error.contains("--variant-file"), "{error}");

    define("protection = 'none'");
    let (other_games, _) = play(&folder, &flags);
    assert_ne!(
        tag_values(&other_games, "Match"),
        tag_values(&games, "Match")
    );
    define("men = 99");
    assert!(refusal(&folder, &flags, 1).starts_with("error: own.toml: line 4: "));
}

#[test]
fn other_draw_rules_make_another_match() {
    let folder = Folder::new();
    let tag = |flags: &str| {
        let (games, _) = play(
            &folder,
            &format!("{PAIR} --variant three --games 1 {flags}"),
        );
        tag_values(&games, "Match")[0].to_owned()
    };
    let usual = tag("");
    assert_eq!(
        tag("--draw-plies 100 --draw-repetitions 3 --max-rounds 9"),
        usual
    );
    let (plies, repetitions) = (tag("--draw-plies 2"), tag("--draw-repetitions 2"));
    assert!(plies != usual && repetitions != usual && plies != repetitions);
}

#[test]
fn an_error_during_set_up_ends_the_match_and_is_shown() {
    let folder = Folder::new();
    folder.write("file", "");
    for protocol in ["uci", "ugi", "gbgp"] {
        // The third engine has no part in the first game.
        for others in ["ENGINE", "ENGINE ENGINE"] {
            let line =
                format!("match {others} ENGINE name=C proto={protocol} option.TablePath=file");
            let error = refusal(&folder, &line, 1);
            assert!(
                error.contains("(C): during set-up it says: error: "),
                "{error}"
            );
        }
    }
    let large = "--variant morra --board TESTS/boards/large.toml --players 3";
    let error = refusal(&folder, &format!("{PAIR} ENGINE {large}"), 1);
    assert!(error.contains("too large to solve"), "{error}");
    let error = refusal(
        &folder,
        &format!("{PAIR} option.BoardFile=lost --variant morra"),
        1,
    );
    assert!(error.contains("BoardFile=lost: lost: "), "{error}");
}

#[test]
fn copies_of_games_get_a_warning_with_the_remedy() {
    let folder = Folder::new();
    let line = format!("{PAIR} --draw-plies 10 --games 6 --json");
    let played = folder.run(&format!("{line} --sprt elo0=0 elo1=10 --pgn games"));
    for ran in [played, folder.run("report games --json")] {
        let [warning] = warnings(&ran)[..] else {
            panic!("{}", ran.stderr);
        };
        assert!(warning.contains("4 of 6 games are copies") && warning.contains("--random-plies"));
        assert_eq!(ran.json()["duplicates"], 4);
    }
    let varied = folder.run(&format!("{line} --random-plies 4"));
    assert_eq!(warnings(&varied), [""; 0]);
    assert_eq!(varied.json()["duplicates"], 0);
}

#[test]
fn a_fastchess_command_line_plays_the_match_that_it_means() {
    let folder = Folder::new();
    folder.write("book.epd", "a1 b2\nb1 b2\nc1 b2\na2 b2\n");
    let engines = "-engine cmd=moriarty name=A st=9 -engine cmd=moriarty name=B restart=on";
    let binary = std::path::Path::new(BINARY);
    let mut command = folder.command(&format!(
        "match {engines} -each st=5 plies=1 timemargin=9000 proto=uci args=--strict -variant three \
        -rounds 3 -games 2 -repeat -recover -concurrency 1 -srand 5 -ratinginterval 10 \
        -openings file=book.epd format=epd order=sequential start=3 plies=1 \
        -draw movenumber=40 movecount=8 score=10 -sprt elo0=0 elo1=5 alpha=0.05 beta=0.05 \
        -pgnout file=a.pgn notation=san -log file=log level=trace --json"
    ));
    command
        .arg("-each")
        .arg(format!("dir={}", binary.parent().unwrap().display()));
    let ran = crate::commands::finish(&mut command, b"");
    assert!(
        ran.stderr.contains("warning: -draw has no effect"),
        "{}",
        ran.stderr
    );
    let report: Value = ran.json();
    assert_eq!(
        [&report["games"], &report["sprt"]["model"]],
        [&json!(6), &json!("normalized")]
    );
    let games = folder.read("a.pgn");
    assert_eq!(tag_values(&games, "TimeControl"), ["5/move"; 6]);
    assert_eq!(tag_values(&games, "DepthLimit"), ["1"; 6]);
    assert_eq!(book_moves(&games), ["c1", "c1", "a2", "a2", "a1", "a1"]);
    assert_eq!(folder.read("log").matches(" > uci\n").count(), 1 + 6);
}

#[test]
fn a_fastchess_flag_that_cannot_be_followed_names_ours() {
    let folder = Folder::new();
    for (words, ours) in [
        ("-config file=a.json", "--resume"),
        ("-epdout file=a.epd", "--to fen"),
        ("-pgnout notation=san", "file=FILE"),
        ("-openings format=epd", "file=FILE"),
    ] {
        let error = refusal(&folder, &format!("{PAIR} {words}"), 2);
        assert!(error.contains(ours), "{error}");
    }
}

#[test]
fn a_random_order_of_openings_depends_on_the_seed_alone() {
    let folder = Folder::new();
    folder.write("book", "a1\nb1\nc1\na2\nb2\nc2\n");
    let order = |seed: u32| {
        let flags =
            format!("--variant three --games 12 --openings book order=random --seed {seed}");
        play(&folder, &format!("{PAIR} {flags}"));
        let lines = folder.run("convert games --to moves").output();
        let first = |line: &str| line.split_once(" moves ").unwrap().1[..2].to_owned();
        lines.lines().step_by(2).map(first).collect::<Vec<_>>()
    };
    let mut first = order(1);
    assert_eq!(order(1), first);
    assert_ne!(order(2), first);
    first.sort();
    assert_eq!(first, ["a1", "a2", "b1", "b2", "c1", "c2"]);
}
