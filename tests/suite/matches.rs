//! `match` and `report`, between engines that behave.

use std::fmt::Write;

use serde_json::json;

use crate::commands::{Folder, TINY_BOARD, finish, tag_values};
use crate::harness::BINARY;

/// Its games are the same on every run.
const UNEVEN: &str = "match ENGINE name=deep depth=3 ENGINE name=shallow depth=1 \
    --each option.Hash=1 option.Seed=1 --random-plies 4 --json";

#[test]
fn engines_of_every_dialect_play_each_other_from_a_set_up_position() {
    let folder = Folder::new();
    folder.write(
        "openings",
        "twelve WW./..W/.../B....B/.W./.../B.. b 0 0 0 30 moves a1-d1",
    );
    let report = folder
        .run("match --variant twelve ENGINE tc=600+1 ENGINE proto=ugi \
            ENGINE proto=gbgp tc=600+1 option.SplitCaptures=true --each depth=1 --openings openings --log log --pgn games --json")
        .json();
    assert_eq!(report["games"], 6);
    assert_eq!(
        tag_values(&folder.read("games"), "Termination"),
        ["normal"; 6]
    );
    let log = folder.read("log");
    for sent in [
        "position fen twelve WW./..W/.../B....B/.W./.../B.. b 0 0 0 30 moves a1-d1\n",
        "position pos b:wa7,d3,d7,f6:ba1,a4,g4:30 moves a1-d1\n",
        "go wtime 600000 btime 600000 winc 1000 binc 1000 depth 1\n",
        "go depth 1\n",
        "uginewgame\n",
        "newgame\n",
    ] {
        assert!(log.contains(&format!("> {sent}")), "{sent}");
    }
    assert!(
        log.contains("a1-d1 f6-g7\n")
            && !log.contains("error")
            && !log.contains("> setoption name Seed")
    );
}

#[test]
fn a_ugi_engine_is_waited_for_after_each_step() {
    let folder = Folder::new();
    folder.write("openings", "three WW./BB./... w 1 1 0 3");
    let line = "match --variant three ENGINE name=A ENGINE name=B --each proto=ugi tc=60 \
        --games 1 --openings openings --log log";
    folder.run(line).output();
    let log = folder.read("log");
    let sent = log.lines().filter_map(|line| line.split_once(" A(1) > "));
    let sent: Vec<_> = sent.map(|(_, command)| command).collect();
    let expected = [
        "ugi",
        "setoption name Variant value three",
        "setoption name UCI_Opponent value none none computer B",
        "isready",
        "uginewgame",
        "isready",
        "position fen three WW./BB./... w 1 1 0 3",
        "isready",
        "go p1time 60000 p2time 60000 p1inc 0 p2inc 0",
        "quit",
    ];
    assert_eq!(sent, expected);
}

#[test]
fn a_program_and_its_folder_may_have_spaces_and_backslashes_in_their_paths() {
    let folder = Folder::new();
    let (home, program) = (r"my engines\new one", "engine 1.2");
    std::fs::create_dir_all(folder.path(home)).unwrap();
    let file = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let file = folder.path(home).join(file);
    #[cfg(unix)]
    std::os::unix::fs::symlink(BINARY, file).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(BINARY, file).unwrap();
    let mut command = folder.command("match --each depth=1 --json");
    command
        .args(["--engine", &format!("cmd={home}/{program}")])
        .args([
            "--engine",
            &format!("cmd={program}"),
            &format!("dir={home}"),
        ]);
    let report = finish(&mut command, b"").json();
    assert_eq!(report["games"], 2);
    assert_eq!(report["engines"][0]["forfeits"], json!({}));
    assert_eq!(report["engines"][1]["forfeits"], json!({}));
}

#[test]
fn a_record_holds_the_game_and_what_the_engines_thought() {
    let folder = Folder::new();
    folder.write("openings", "three WW./BB./... w 1 1 0 3");
    let ran = folder.run("match --variant three ENGINE name=A ENGINE name=B --each depth=1 --games 1 --openings openings --pgn games");
    let filters = [
        (r"\d+\.\d{3}s", "[time]"),
        (r#"(Date|Match|GameStartTime) ".*""#, "$1 [...]"),
    ];
    insta::with_settings!({ filters => filters.to_vec() }, {
        insta::assert_snapshot!(format!("{}\n{}\n{}", ran.stderr, ran.stdout, folder.read("games")));
    });
}

#[test]
fn morra_is_played_with_commitments_and_its_record_stands_alone() {
    for players in 2..=4 {
        let folder = Folder::new();
        folder.write("board", TINY_BOARD);
        let engines = "ENGINE ".repeat(players);
        let line = format!(
            "match --variant morra --board board --players {players} --direction ccw {engines} \
            --margin 60000 --pgn games --json"
        );
        let report = folder.run(&line).json();
        std::fs::remove_file(folder.path("board")).unwrap();
        assert_eq!(report["games"], players);
        assert_eq!(folder.run("report games --json").json(), report);
        let games = folder.read("games");
        assert_eq!(tag_values(&games, "Termination"), vec!["normal"; players]);
        assert!(games.replace('\n', " ").contains("1. seal:") && games.contains("open:"));
        for position in folder.run("convert games --to fen").output().lines() {
            assert!(
                position.contains("centre") && position.contains("ccw"),
                "{position}"
            );
            assert_eq!(position.matches(',').count(), players - 1);
        }
    }
}

#[test]
fn each_opening_is_played_from_both_sides() {
    let folder = Folder::new();
    folder.write(
        "openings",
        "\u{feff}# two\r\n1. D2 D6\r\n\r\nposition startpos moves a1\r\n",
    );
    folder
        .run(&format!(
            "{UNEVEN} --games 6 --openings openings --pgn games"
        ))
        .json();
    assert_eq!(
        tag_values(&folder.read("games"), "White"),
        ["deep", "shallow"].repeat(3)
    );
    let lines = folder.run("convert games --to moves").output();
    let games: Vec<Vec<&str>> = lines
        .lines()
        .map(|line| line.split(' ').skip(9).collect())
        .collect();
    assert_eq!(
        [&games[0][..2], &games[2][..1], &games[4][..2]],
        [&["d2", "d6"][..], &["a1"], &["d2", "d6"]]
    );
    assert!(games.chunks(2).all(|pair| pair[0][..5] == pair[1][..5]));
    assert_ne!(games[0][..6], games[4][..6]);
}

#[test]
fn shards_report_the_same_as_the_whole() {
    let folder = Folder::new();
    let line = format!("{UNEVEN} ENGINE name=between depth=2 --games 5");
    let whole = folder.run(&line).json();
    assert_eq!(whole["games"], 15);
    for shard in 1..=3 {
        folder
            .run(&format!(
                "{line} --shard {shard}/3 --concurrency 2 --pgn {shard}.pgn"
            ))
            .json();
    }
    assert_eq!(
        folder.run("report 3.pgn 1.pgn 2.pgn 1.pgn --json").json(),
        whole
    );
}

#[test]
fn a_gauntlet_is_the_first_engine_against_each_other() {
    let report = Folder::new()
        .run(&format!("{UNEVEN} ENGINE depth=1 --tournament gauntlet"))
        .json();
    let games: Vec<_> = report["engines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|engine| &engine["games"])
        .collect();
    assert_eq!(json!(games), json!([4, 2, 2]));
}

#[test]
fn resuming_after_a_cut_anywhere_loses_and_repeats_nothing() {
    let folder = Folder::new();
    let others = "[White \"A\"]\n[Black \"B\"]\n\n1. d2 d6 1-0";
    folder.write("games", others);
    let line = format!("{UNEVEN} --games 6 --pgn games --resume");
    let whole = folder.run(&line).json();
    let games = folder.read("games");
    for kept in [
        others.len() + 9,
        games.len() / 2,
        games.len() - 4,
        games.len(),
    ] {
        folder.write("games", &games[..kept]);
        assert_eq!(folder.run(&line).json(), whole);
        let resumed = folder.read("games");
        assert!(resumed.starts_with(others));
        assert_eq!(
            tag_values(&resumed, "Round"),
            ["1.1", "1.2", "2.1", "2.2", "3.1", "3.2"]
        );
    }
}

#[test]
fn games_are_appended_and_only_those_of_the_same_match_are_resumed() {
    let folder = Folder::new();
    let count = |flags: &str| {
        folder.run(&format!("{UNEVEN} --pgn games {flags}")).json();
        folder.run("report games --json").json()["games"].clone()
    };
    let counts = [
        "",
        "",
        "--resume",
        "--resume --games 4",
        "--resume --seed 2",
    ]
    .map(count);
    assert_eq!(counts, [2, 4, 4, 6, 8]);
}

#[test]
fn a_test_stops_the_match_when_it_is_decided() {
    let folder = Folder::new();
    let line = format!("{UNEVEN} --sprt elo0=0 elo1=100 --pgn games --resume");
    let report = folder.run(&line).json();
    assert_eq!(report["sprt"]["accepted"], "H1");
    assert_eq!(folder.run(&line).json(), report);
    assert_eq!(
        folder
            .run("report games --json --sprt elo0=0 elo1=100")
            .json(),
        report
    );
}

#[test]
fn names_stay_text_and_nothing_reaches_a_shell() {
    let folder = Folder::new();
    let name = r#"a"] [Result "0-1"] \ {$(touch made)} ;é ”]"#;
    let mut command = folder.command("match --each depth=1 --pgn games --json ENGINE");
    command.arg(format!("name={name}")).args([
        "--engine",
        &format!("cmd={BINARY}"),
        "name=two\nlines",
    ]);
    let report = finish(&mut command, b"").json();
    assert_eq!(
        [&report["engines"][0]["name"], &report["engines"][1]["name"]],
        [name, "two lines"]
    );
    assert_eq!(folder.run("report games --json").json(), report);
    let mut command = folder.command("match ENGINE --engine");
    assert_eq!(finish(command.arg("cmd=touch made"), b"").status, 1);
    assert!(!folder.path("made").exists());
}

#[test]
fn report_reads_other_peoples_games() {
    let folder = Folder::new();
    let game = |result, termination| {
        format!(
            "[White \"Anna\"]\n[Black \"Bo\"]\n[Result \"{result}\"]\n\n1. d2 d6 {termination}\n\n"
        )
    };
    let games = [
        ("1-0", "1-0"),
        ("1-0", ""),
        ("*", "*"),
        ("½-½", "1/2-1/2"),
        ("0-1", "1-0"),
        ("0-1", "0-1"),
    ];
    folder.write(
        "games",
        games
            .map(|(result, termination)| game(result, termination))
            .concat(),
    );
    let ran = folder.run("report games");
    insta::assert_snapshot!(format!(
        "{}\n{}\nstatus {}",
        ran.stderr, ran.stdout, ran.status
    ));
}

#[test]
fn a_name_in_a_record_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write("games", "[White \"a\u{1b}[2Jb\"]\n\n1. d2 1-0");
    assert!(folder.run("report games").output().contains(" a [2Jb "));
}

#[test]
fn a_count_just_past_its_limit_is_refused() {
    let folder = Folder::new();
    let to_and_fro = "a1-d1 g7-d7 d1-a1 d7-g7 ".repeat(2499);
    folder.write("long", format!("a1 g7 {to_and_fro} b2 f6 d2"));
    folder.write("many", "a1\n".repeat(1_000_001));
    for (flags, refusal) in [
        ("ENGINE ".repeat(63).as_str(), "2 to 64 engines"),
        ("--games 100000001", "1..=100000000"),
        ("--concurrency 1025", "1..=1024"),
        ("--random-plies 1001", "0..=1000"),
        ("--shard 1/1000001", "1 to 1000000"),
        ("--margin 4294967296", "0..=4294967295"),
        ("--ready-timeout 2592001", "0.001 to 2592000 seconds"),
        ("--sprt elo0=0 elo1=501", "-500 to 500"),
        ("--variant lasker --openings long", "over 10,000 moves"),
        (
            "--variant three --openings many",
            "game 1000001: there are over a million",
        ),
    ] {
        let ran = folder.run(&format!("match ENGINE ENGINE {flags}"));
        assert!(
            ran.status > 0 && ran.stderr.contains(refusal),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn mistakes_are_reported_before_the_first_game() {
    let folder = Folder::new();
    folder.write("slip", "d2 d6\n\nd2 d2\n");
    folder.write("prose", "first opening\nd2 d6\n");
    folder.write("other", "six .../.../..../.../... w 6 6");
    folder.write("over", "nine WW./BBB/.../....../.../.../... w 0 0");
    folder.write("half", "a1 b2 d1 d2 g1");
    folder.write("empty", "# nothing");
    std::fs::hard_link(folder.path("slip"), folder.path("link")).unwrap();
    let mut text = String::new();
    for flags in [
        "",
        "--engine cmd=./missing",
        "--engine name=A",
        "ENGINE option.Colour=red",
        "ENGINE option.Ponder=maybe",
        "ENGINE tc=fast",
        "ENGINE proto=xboard",
        "ENGINE proto=ugi tc=1 depth=3",
        "ENGINE proto=sanmill --variant six",
        "ENGINE --players 3",
        "ENGINE --variant morra --players 3",
        "ENGINE ENGINE --sprt elo0=0 elo1=5",
        "ENGINE --sprt elo0=5",
        "ENGINE --openings slip",
        "ENGINE --openings prose",
        "ENGINE --openings other",
        "ENGINE --openings over",
        "ENGINE --openings half",
        "ENGINE --openings empty",
        "ENGINE --log ./games",
        "ENGINE --log slip --openings slip",
        "ENGINE --log link --openings slip",
        "ENGINE --log -",
    ] {
        let ran = folder.run(&format!("match --pgn games ENGINE {flags}"));
        assert_eq!(ran.stdout, "");
        assert_eq!(
            folder.path("games").metadata().map_or(0, |file| file.len()),
            0
        );
        writeln!(
            text,
            "> match ENGINE {flags}\n{}status {}\n",
            ran.stderr, ran.status
        )
        .unwrap();
    }
    insta::with_settings!({ filters => vec![(r": [^:]*\(os error 2\)", ": [not found]")] }, {
        insta::assert_snapshot!(text);
    });
}
