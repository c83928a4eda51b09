//! `convert`, on records as people save them.

use std::fmt::Write;

use crate::commands::{Folder, Ran, finish};
use crate::harness::Engine;

pub const AFTER_FOUR: &str = "nine .../.B./.../.B..W./.../.W./... w 7 7 0 3\n";

pub fn convert(input: impl AsRef<[u8]>, flags: &str) -> Ran {
    finish(
        &mut Folder::new().command(&format!("convert - {flags}")),
        input.as_ref(),
    )
}

/// Each vector's text, and the line that gives its final position.
fn vectors() -> Vec<(String, String)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/records");
    let read = |name: &str| std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
    let vector = |line: &str| {
        line.split_once('\t')
            .map(|(name, fen)| (read(name), format!("{fen}\n")))
    };
    let vectors: Vec<_> = read("expected.tsv")
        .lines()
        .skip(1)
        .filter_map(vector)
        .collect();
    assert_eq!(vectors.len(), 6);
    vectors
}

#[test]
fn every_vector_gives_its_position_however_it_is_saved() {
    for (text, expected) in vectors() {
        let plain = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(order).collect::<Vec<_>>()
        };
        let typeset = plain
            .replace('-', "–")
            .replace('x', "×")
            .replace(' ', "\u{a0}");
        for bytes in [
            text.into_bytes(),
            plain.replace('\n', "\r").into_bytes(),
            plain.replace('\n', " \t\r\n\r\n").into_bytes(),
            plain.to_uppercase().into_bytes(),
            plain.replace('-', " - ").replace('x', " x ").into_bytes(),
            encoding_rs::WINDOWS_1252.encode(&typeset).0.into_owned(),
            utf16(&format!("\u{feff}{typeset}"), u16::to_le_bytes),
            utf16(&plain, u16::to_be_bytes),
        ] {
            assert_eq!(
                convert(&bytes, "--to fen").output(),
                expected,
                "{}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn joined_vectors_survive_every_conversion() {
    let (texts, positions): (Vec<_>, String) = vectors().into_iter().unzip();
    let joined = texts.join("\n");
    assert_eq!(convert(&joined, "--to fen").output(), positions);
    for form in ["pgn", "moves", "fen"] {
        let flags = format!("--to {form}");
        let converted = convert(&joined, &flags).output();
        assert_eq!(convert(&converted, &flags).output(), converted);
        assert_eq!(convert(&converted, "--to fen").output(), positions);
    }
}

#[test]
fn position_accepts_the_lines_as_they_are() {
    let records =
        "[Variant \"Six Men's Morris\"]\n1. a1 *\n\nd2 d6 *\nmorra a1,a2 2 ccw 4 moves 2+1";
    let mut engine = Engine::start();
    let mut reached = String::new();
    for line in convert(records, "--to moves").output().lines() {
        engine.tell(&format!("position {line}"));
        writeln!(reached, "{}", engine.query("fen")).unwrap();
    }
    assert_eq!(reached.lines().count(), 3);
    assert_eq!(reached, convert(records, "--to fen").output());
}

#[test]
fn position_takes_sanmills_text() {
    let mut engine = Engine::start();
    engine.tell("position fen ********/@***O***/******** w p p 1 8 1 8 0 0 -1 -1 -1 -1 0 0 2 ids:nodes moves f4 b4");
    assert_eq!(engine.query("fen"), AFTER_FOUR.trim());
}

#[test]
fn one_game_is_read_however_it_is_written() {
    for text in [
        "d2 d6 f4 b4",
        "1.d2,d6,2.f4,b4.",
        "```text\nd2 d6 f4 b4\n```",
        "1) d2 d6\n2) f4 b4",
        "No;White;Black\n1;d2;d6\n2;\"f4\";\"b4\"\n;;\n",
        "| 1 | d2 | d6 |\n| 2 | f4 | b4 |",
        "1. d2 2. d6 3. f4 4. b4",
        "1. d2\n1. d6\n2. f4\n2. b4",
        "1.\nd2 d6\n2.\nf4 b4",
        "Final, table B2 (1.3.2026)\n=====\nMoves: d2 d6 f4 b4",
        "1. d2!! {a\n[Note \"b\"]\n\n1. c} 1... d6 $14 (1... a1 (1... g1 *) 2. a4) ; rest\n% escaped\n2. f4 b4 1-0\nSent from my phone",
        "1. 20 5 2. 14 11",
        "20 5 14 11",
        "[\nWhite\n\n\"A\"\n][Black\n\"B\"] 1 d2 1... d6 2 . f4\x0bb4*",
        "; 1. a1 is weaker\n[Event \"A\"] 1. d2 d6 ;a1\n2. f4 b4 *",
        "[FEN \"startpos\"]\n1. d2 d6 2. f4 b4",
        "d2 d6 f4 b4 1-0 (Black resigns) *",
        "[GameType \"70,0\"]\n1 . 20 5 2.\n14 11",
        "[FEN \"********/@***O***/******** w p p 1 8 1 8 0 0 0 2\"]\n[Result *]\n1. f4 b4",
        "nine .../.../.../....../.../.W./... b 8 9 0 1\n1... d6 2. f4 b4",
    ] {
        assert_eq!(convert(text, "--to fen").output(), AFTER_FOUR, "{text}");
    }
}

#[test]
fn bare_lists_are_told_apart() {
    let (whole, _) = vectors().swap_remove(3);
    for (text, games) in [
        ("1. d2 d6\n1. a1 a4\n".to_owned(), 2),
        ("Game 1\n1. d2 d6\nGame 2\n1. a1 a4".to_owned(), 2),
        ("d2 d6 1-0 d2 d6 0-1".to_owned(), 2),
        ("[Event \"A\"]\n\n[Event \"B\"]\n".to_owned(), 2),
        ("d2 d6\n\na1 a4".to_owned(), 1),
        (whole.repeat(3), 3),
        (String::new(), 0),
    ] {
        assert_eq!(
            convert(&text, "--to fen").output().lines().count(),
            games,
            "{text}"
        );
    }
}

#[test]
fn pgn_keeps_all_that_was_written() {
    let records = r#"Søren's game
1. D2 d6?! {too
slow} $14 (1... a1 {or} (1... g1) 2. a4) 2. a1 b4 3. d1 b6 4. d3 {a mill} xb6! ; and {so} on
1-0 {resigned}

[White "A \"B\" C\\D"]
[Annotator "E"]
[GameType "70,0"]
[FEN "********/****O***/******** b p p 1 8 0 9 0 0 -1 -1 -1 -1 0 0 1 ids:nodes"]
1... 5 (1... 1) 2. 14 {An opening brace, {, is only text in a comment, and one that is too long
for any line is broken between its words.} *

[Variant "morra"]
[BoardName "tiny"]
[Rings "4"]
[Spots "a4-centre"]
a1 a3 1. 0+1 2. 1+0"#;
    insta::assert_snapshot!(convert(records, "--to pgn").output());
}

#[test]
fn a_board_of_many_spots_fits_the_lines_of_pgn() {
    let spots: Vec<_> = (1..=99).map(|place| format!("a{place}-centre")).collect();
    let (spots, fen) = (spots.join(" "), "morra centre,a1 2 cw 1\n");
    let tags = format!("[Variant \"morra\"] [Rings \"99\"] [Spots \"{spots}\"]");
    let pgn = convert(format!("{tags} a98 a1 1. 1+0"), "--to pgn").output();
    assert!(pgn.lines().all(|line| line.len() < 255), "{pgn}");
    assert_eq!(pgn.matches("-centre").count(), 99);
    assert_eq!(convert(&pgn, "--to pgn").output(), pgn);
    assert_eq!(convert(&pgn, "--to fen").output(), fen);
}

#[test]
fn draw_rules_are_carried_in_tags_that_win_over_flags() {
    let draws = "--to pgn --draw-plies 2 --draw-repetitions 0 --max-rounds 1";
    let morris = "nine ..B/BB./.../...B../WW./.W./W.. w 0 0 moves a1-a4 g7-d7";
    for (text, tags) in [
        (morris, "[DrawPlies \"2\"]\n[DrawRepetitions \"0\"]\n[FEN"),
        ("[Variant \"morra\"] a1 a2 1. 0+0", "[MaxRounds \"1\"]"),
    ] {
        let pgn = convert(text, draws).output();
        assert!(pgn.contains(tags) && pgn.ends_with(" 1/2-1/2\n\n"), "{pgn}");
        let other_draws = "--to pgn --draw-plies 9 --draw-repetitions 9 --max-rounds 9";
        assert_eq!(convert(&pgn, other_draws).output(), pgn);
        let usual = convert(text, "--to pgn").output();
        assert!(
            !usual.contains("[Draw") && !usual.contains("[Max"),
            "{usual}"
        );
    }
}

#[test]
fn a_users_variant_travels_with_its_record() {
    let folder = Folder::new();
    folder.write("old.toml", "[club]\nmen = 5\nprotection = 'always'");
    folder.write("new.toml", "[club]\nmen = 7");
    folder.write(
        "list.txt",
        "[Variant \"Club\"] [FEN \"club 3/3/3/6/3/3/W2 b 4 5\"] 1... d6",
    );
    let pgn = folder
        .run("convert list.txt --to pgn --variant-file old.toml")
        .output();
    folder.write("game.pgn", &pgn);
    for flags in [
        "",
        "--variant-file new.toml",
        "--variant-file new.toml --variant club",
    ] {
        assert_eq!(
            folder
                .run(&format!("convert game.pgn --to pgn {flags}"))
                .output(),
            pgn
        );
    }
    let position = folder.run("convert game.pgn --to fen").output();
    assert_eq!(position, "club .../.B./.../....../.../.../W.. w 4 4 0 2\n");
}

#[test]
fn a_bad_game_is_named_and_the_others_are_read() {
    let good = "[Event \"Good\"]\n1. d2 d6 2. f4 b4 *\n\n";
    let mut errors = String::new();
    for bad in [
        "[Event \"Bad\"]\n1. d2 d6\n2. f4 d2 3. a1 *",
        "1. d2 d6 2. f4 oops 3. a1",
        "1. z9 d6",
        "1. d2 d6\nand then\n2. f4 b4",
        "1. d2 d6 2. f4 3. a1 a4",
        "1. a1 b2 2. d1 d2 3. g1 f2",
        "1. 20 5 2. 20",
        "1. 20 5 2. 25",
        "1 20 5 2 14 11",
        "1. d2 {open\nd6",
        "1. d2 (1. d6\nd2",
        "1. d2 d6 ) *",
        "[White \"A]\n1. d2 *",
        "[White \"A\"]\n[White \"B\"]\n1. d2 *",
        "[Variant \"Chess\"]\n1. d2 *",
        "[DrawPlies \"many\"]\n1. d2 *",
        "[Variant \"club\"]\n[VariantRules \"men = 20\"]\n1. d2 *",
        "[VariantRules \"men = 5\"]\n1. d2 *",
        "[GameType \"20,0\"]\n1. 11-15 *",
        "[Variant \"six\"]\n[FEN \"three 3/3/3 w 3 3\"]\n*",
        "[Variant \"morra\"]\n[Rings \"4\"]\n[Spots \"a9-centre\"]\n*",
        "nine .../.../... w 9 9",
        "[White \"A\"\n[Black \"B\"]\n1. d2 *",
        "[SetUp \"1\"]\n1. d2 *",
        "[SetUp \"0\"]\n[FEN \"three W2/3/3 b 2 3\"]\n*",
        "[Variant \"morra\"]\n[Spots \"a4-centre\"]\na1 a2 *",
        "[Result \"1-0\"]\n1. d2 0-1",
        "[Result \"1-1\"]\n1. d2 *",
    ] {
        let ran = convert(format!("{good}{bad}\n\n{good}"), "--to fen");
        assert_eq!(
            (ran.status, ran.stdout),
            (1, AFTER_FOUR.repeat(2)),
            "{bad:.60}\n{}",
            ran.stderr
        );
        writeln!(errors, "{:.60}\n{}", bad.replace('\n', "⏎"), ran.stderr).unwrap();
    }
    insta::assert_snapshot!(errors);
}

#[test]
fn each_limit_is_exact() {
    let nested = |depth| format!("1. d2 {}{} *", "(".repeat(depth), ")".repeat(depth));
    let marks = |items: usize| format!("1. d2 {} *", "! ".repeat(items - 1));
    let line = |bytes: usize| format!("1. d2\n{{{}}}\n*", "x".repeat(bytes - 2));
    let text = |bytes: usize| {
        let comment = |bytes| format!("{{{}}}\n", "x".repeat(bytes));
        format!(
            "1. d2\n{}{}*",
            comment(1 << 19).repeat(7),
            comment(bytes - (7 << 19) - 2)
        )
    };
    let tags = |count| (0..count).fold("*".into(), |rest, tag| format!("[T{tag} \"\"]\n{rest}"));
    let title = |bytes| format!("{}\n1. d2 *", "x".repeat(bytes));
    check_limit(nested, 64, "variations nest over 64 deep");
    check_limit(marks, 100_000, "a game has at most 100000 moves and notes");
    check_limit(line, 1 << 20, "the line is over 1 MiB");
    check_limit(text, 4 << 20, "a game has at most 4 MiB of text");
    check_limit(tags, 256, "a game has at most 256 tags");
    check_limit(title, 64 << 10, "the text before the game is over 64 KiB");
}

/// A game that is just within a limit is read, and one that is just past it is refused by name.
fn check_limit(game: impl Fn(usize) -> String, limit: usize, refusal: &str) {
    let pgn = convert(game(limit), "--to pgn").output();
    assert!(pgn.ends_with("*\n\n"), "{refusal}");
    let games = game(limit + 1) + "\n\n[Event \"Good\"] d2 d6 f4 b4";
    let ran = convert(games, "--to fen");
    assert_eq!((ran.status, &*ran.stdout), (1, AFTER_FOUR), "{refusal}");
    assert!(ran.stderr.trim_end().ends_with(refusal), "{}", ran.stderr);
}

#[test]
fn the_longest_game_reads_back_once_it_has_numbers() {
    let shuffle = "a1-a4 g7-d7 a4-a1 d7-g7 ".repeat(100_000 / 4);
    let list = format!("nine ..B/BB./.../...B../WW./.W./W.. w 0 0 moves {shuffle}");
    let pgn = convert(list, "--to pgn").output();
    assert!(
        convert(pgn, "--to fen")
            .output()
            .ends_with(" 100000 50001\n")
    );
}

#[test]
fn a_file_that_is_no_record_is_an_error() {
    let ran = convert("Dear Anna,\nsee you on Tuesday.", "--to fen");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    let ran = Folder::new().run("convert missing.pgn --to fen");
    assert!(
        ran.status == 1 && ran.stderr.starts_with("error: missing.pgn: "),
        "{}",
        ran.stderr
    );
}
