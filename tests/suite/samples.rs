//! `sample` and `exam`

use std::collections::HashSet;

use moriarty::morris::{Color, Move, Position};
use serde_json::{Value, json};

use crate::commands::{Folder, finish};
use crate::harness::Engine;
use crate::table_files::{FOUR_MEN, engine_on, solved};

const KINDS: [&str; 4] = ["played", "uniform", "critical", "puzzle"];
/// White wins by c3 alone.
const WIN_IN_ONE: &str = r#"{"fen":"three WW./BB./... w 1 1 0 3","values":{"a1":"loss 1","b1":"loss 1","c1":"loss 1","c2":"draw","c3":"win 1"}}"#;

fn sample(folder: &Folder, flags: &str) -> Vec<Value> {
    let text = folder.run(&format!("sample {flags}")).output();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn fen(line: &Value) -> &str {
    line["fen"].as_str().unwrap()
}

/// Each move with its result, where a cursed win and a blessed loss are draws.
fn results(line: &Value) -> Vec<(&str, &str)> {
    let values = line["values"].as_object().unwrap().iter();
    values
        .map(|(played, value)| (played.as_str(), result(value)))
        .collect()
}

fn result(value: &Value) -> &str {
    let words = value.as_str().unwrap().split_once(' ');
    words.map_or("draw", |(result, _)| result)
}

fn assert_distinct_and_as_the_queries_say(lines: &[Value], engine: &mut Engine) {
    let without_counts = |line| fen(line).rsplitn(3, ' ').last().unwrap();
    let distinct: HashSet<_> = lines.iter().map(without_counts).collect();
    assert_eq!(distinct.len(), lines.len());
    for line in lines {
        engine.tell(&format!("position fen {}", fen(line)));
        assert_eq!(line["value"], engine.query("value"), "{line}");
        assert_eq!(line["values"].to_string(), engine.query("values"), "{line}");
        assert_eq!(engine.query("gameover"), "false");
    }
}

#[test]
fn every_kind_has_distinct_positions_with_the_values_that_the_queries_give() {
    let (folder, mut engine) = (Folder::new(), Engine::start());
    for variant in ["three", "six"] {
        for kind in KINDS {
            let lines = sample(
                &folder,
                &format!("--variant {variant} --kind {kind} --count 100"),
            );
            assert_eq!(lines.len(), 100);
            assert_distinct_and_as_the_queries_say(&lines, &mut engine);
            assert!(
                lines
                    .iter()
                    .all(|line| line.get("solution").is_some() == (kind == "puzzle"))
            );
        }
    }
}

#[test]
fn a_sample_under_another_ply_limit_says_so_and_the_exam_follows_it() {
    let folder = solved("solve nine --max-men 3 --draw-plies 4");
    let refusal = folder.run("sample --count 1").stderr;
    assert!(refusal.contains("which --draw-plies 4 uses"), "{refusal}");
    let refusal = folder.run("sample --count 1 --draw-plies 0").stderr;
    assert!(refusal.contains("solve nine --draw-plies 0'"), "{refusal}");

    let mut engine = engine_on(&folder.path(""));
    engine.tell("setoption name DrawPlies value 4");
    for variant in ["six", "nine"] {
        let flags = format!("--variant {variant} --kind uniform --count 200 --draw-plies 4");
        let lines = sample(&folder, &flags);
        assert_distinct_and_as_the_queries_say(&lines, &mut engine);
        assert!(lines.iter().all(|line| line["draw_plies"] == 4));
        let text: Vec<_> = lines.iter().map(Value::to_string).collect();
        assert!(text.concat().contains("cursed-win"), "{variant}");
        folder.write("exam.jsonl", [WIN_IN_ONE, &text[0]].join("\n"));
    }
    let marks = folder
        .run("exam exam.jsonl --log log ENGINE depth=1")
        .output();
    assert_eq!(marks, "0 errors in 2 positions\n");
    let log = folder.read("log");
    assert_eq!(log.matches("name DrawPlies value 4").count(), 1, "{log}");
}

#[test]
fn a_seed_repeats_a_sample_and_a_longer_one_extends_it() {
    let folder = Folder::new();
    for kind in KINDS {
        let run = |flags| sample(&folder, &format!("--variant three --kind {kind} {flags}"));
        let first = run("--count 20 --seed 5");
        assert_eq!(first, run("--count 30 --seed 5")[..20]);
        assert_ne!(first, run("--count 20 --seed 6"));
    }
}

#[test]
fn at_least_half_of_the_moves_of_a_critical_position_throw_the_result_away() {
    for line in sample(
        &Folder::new(),
        "--variant three --kind critical --count 300",
    ) {
        let (results, best) = (results(&line), result(&line["value"]));
        let keeping = results.iter().filter(|(_, result)| *result == best).count();
        assert!(keeping > 0 && 2 * keeping <= results.len(), "{line}");
    }
}

#[test]
fn a_uniform_sample_runs_out_after_every_position() {
    let ran = Folder::new().run("sample --variant three --kind uniform --count 10000");
    // The same count by brute force: the arrangements that fit the hands, with no mill and a move.
    let mut live = 0;
    for cells in 0..3_u32.pow(9) {
        let cell = |index: u32| ['.', 'W', 'B'][(cells / 3_u32.pow(index) % 3) as usize];
        let rows = [0, 3, 6].map(|first| (first..first + 3).map(cell).collect::<String>());
        let board = rows.join("/");
        let [white, black] = ['W', 'B'].map(|man| 3_usize.checked_sub(board.matches(man).count()));
        for turn in ["w", "b"] {
            let text = white
                .zip(black)
                .map(|(white, black)| format!("three {board} {turn} {white} {black}"));
            let position = text.and_then(|text| text.parse::<Position>().ok());
            live += usize::from(position.is_some_and(|position| position.outcome().is_none()));
        }
    }
    assert_eq!(ran.stdout.lines().collect::<HashSet<_>>().len(), live);
    let refusal = format!("error: only {live} such positions of three were found\n");
    assert_eq!((ran.status, ran.stderr), (1, refusal));
}

/// Whether `played` lets `winner` capture or win within `plies`, before the other side captures.
/// It knows only the rules.
fn forces(position: &Position, played: Move, winner: Color, plies: usize) -> bool {
    let mut next = position.clone();
    next.play(played).unwrap();
    if played.is_capture() {
        return position.turn() == winner;
    }
    if let Some(outcome) = next.outcome() {
        return outcome.winner == Some(winner);
    }
    let goes_on = |reply| forces(&next, reply, winner, plies - 1);
    plies > 1
        && if next.turn() == winner {
            next.legal_moves().into_iter().any(goes_on)
        } else {
            next.legal_moves().into_iter().all(goes_on)
        }
}

fn confirm_puzzle(line: &Value) {
    let mut position: Position = fen(line).parse().unwrap();
    let solution: Vec<String> = serde_json::from_value(line["solution"].clone()).unwrap();
    let (winner, plies) = (position.turn(), solution.len());
    let mut winning = results(line);
    winning.retain(|(_, result)| *result == "win");
    assert_eq!(winning, [(solution[0].as_str(), "win")], "{line}");

    let mut forcing = position.legal_moves();
    forcing.retain(|&first| forces(&position, first, winner, plies));
    assert_eq!(
        forcing,
        [position.parse_move(&solution[0]).unwrap()],
        "{line}"
    );
    for (ply, token) in solution.iter().enumerate() {
        let played = position.parse_move(token).unwrap();
        assert!(forces(&position, played, winner, plies - ply), "{line}");
        position.play(played).unwrap();
        let is_end = played.is_capture() || position.outcome().is_some();
        assert_eq!(is_end, ply + 1 == plies, "{line}");
    }
}

#[test]
fn a_search_with_no_table_confirms_each_puzzle() {
    for (variant, count) in [("three", 200), ("six", 1000)] {
        let flags = format!("--variant {variant} --kind puzzle --count {count}");
        let lines = sample(&Folder::new(), &flags);
        assert_eq!(lines.len(), count);
        lines.iter().for_each(confirm_puzzle);
    }
}

#[test]
fn a_sample_is_from_the_tables_that_there_are() {
    let tables = solved(FOUR_MEN);
    let mut engine = engine_on(&tables.path(""));
    for kind in KINDS {
        let ran = tables.run(&format!("sample --kind {kind} --count 30"));
        assert!(
            ran.stderr.contains("'moriarty solve nine' makes more"),
            "{}",
            ran.stderr
        );
        let lines = ran.output();
        let lines: Vec<Value> = lines
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        assert_eq!(lines.len(), 30);
        assert_distinct_and_as_the_queries_say(&lines, &mut engine);
    }
}

#[test]
fn rule_sets_of_the_general_path_are_sampled_and_examined() {
    for variant in ["morabaraba", "nine-safemills", "chamgonu"] {
        let tables = solved(&format!("solve {variant} --max-men 4"));
        let mut engine = engine_on(&tables.path(""));
        for kind in ["played", "critical"] {
            let flags = format!("--variant {variant} --kind {kind} --count 20");
            assert_distinct_and_as_the_queries_say(&sample(&tables, &flags), &mut engine);
        }
        let flags = format!("--variant {variant} --kind puzzle --count 10");
        let puzzles = sample(&tables, &flags);
        puzzles.iter().for_each(confirm_puzzle);
        let lines: Vec<_> = puzzles.iter().map(Value::to_string).collect();
        tables.write("exam.jsonl", lines.join("\n"));
        let marks = tables.run("exam exam.jsonl ENGINE depth=1").output();
        assert_eq!(marks, "0 errors in 10 positions\n");
    }
}

#[test]
fn a_sample_that_the_tables_cannot_give_names_the_solve() {
    let folder = Folder::new();
    folder.write("mine.toml", "[mine]\nbase = 'nine'");
    for (flags, advice) in [
        ("--variant nine", "'moriarty solve nine'"),
        (
            "--variant twelve --kind uniform --tables new",
            "'moriarty solve twelve --tables new'",
        ),
        (
            "--variant mine --variant-file mine.toml",
            "'moriarty solve mine --variant-file mine.toml'",
        ),
        (
            "--variant chamgonu",
            "'moriarty solve chamgonu --max-men N'",
        ),
        #[cfg(unix)]
        ("--tables a;b", "'moriarty solve nine --tables 'a;b''"),
        ("--tables mine.toml", "mine.toml: it is not a folder"),
        ("--variant sesotho", "sesotho cannot be solved"),
    ] {
        let ran = folder.run(&format!("sample --count 1 {flags}"));
        assert!(ran.stderr.contains(advice), "{}", ran.stderr);
        assert_eq!((ran.status, &*ran.stdout), (1, ""));
    }
    folder.write("nine.3v3.mtb", "");
    let ran = folder.run("sample --count 1");
    ran.assert_fails(1, "nine.3v3.mtb: it is cut short");
    assert_eq!(folder.run("sample --count 1 --variant morra").status, 2);
}

#[test]
fn a_perfect_player_makes_no_error_in_any_dialect_or_mix_of_variants() {
    let folder = Folder::new();
    let lines = ["three", "three-plain"].map(|variant| {
        let line = format!("sample --variant {variant} --kind critical --count 20");
        folder.run(&line).output()
    });
    folder.write("exam.jsonl", [&*lines[0], &lines[1], &lines[0]].concat());
    for protocol in ["uci", "ugi", "gbgp"] {
        let marks = folder.run(&format!(
            "exam exam.jsonl --json ENGINE proto={protocol} depth=1"
        ));
        assert_eq!(
            marks.json(),
            json!({ "positions": 60, "errors": 0, "mistakes": [] })
        );
    }
}

#[test]
fn each_error_is_listed_with_its_value_and_the_moves_that_keep_the_result() {
    let folder = Folder::new();
    let swapped = WIN_IN_ONE.replace(
        r#""c2":"draw","c3":"win 1""#,
        r#""c2":"win 9","C3":"cursed-win""#,
    );
    let slower = WIN_IN_ONE.replace(
        r#""c2":"draw","c3":"win 1""#,
        r#""c2":"win 1","c3":"win 9""#,
    );
    folder.write(
        "exam.jsonl",
        format!(
            "\u{feff}# a title\r\n{WIN_IN_ONE}\r\n\r\n{swapped}\r\n// a note\r\n{slower}\r\n```"
        ),
    );
    assert_eq!(
        folder.run("exam exam.jsonl ENGINE depth=1").output(),
        "three WW./BB./... w 1 1 0 3\tc3\tline 4: it gets cursed-win; the win is kept by c2\n\
         1 error in 3 positions\n"
    );
    let marks = folder.run("exam exam.jsonl --json ENGINE depth=1").json();
    let mistake = json!({
        "line": 4, "fen": "three WW./BB./... w 1 1 0 3", "result": "win", "best": ["c2"],
        "move": "c3", "value": "cursed-win", "forfeit": null,
    });
    assert_eq!(
        marks,
        json!({ "positions": 3, "errors": 1, "mistakes": [mistake] })
    );
}

#[test]
fn columns_may_be_in_quotes() {
    let folder = Folder::new();
    folder.write(
        "exam.tsv",
        "\"three WW./BB./... w 1 1\"\t\"win\"\t\"c3\"\r\n",
    );
    let marks = folder.run("exam exam.tsv ENGINE depth=1").output();
    assert_eq!(marks, "0 errors in 1 position\n");
}

#[test]
fn an_exam_of_the_first_version_is_read() {
    let exam = "exam TESTS/fixtures/sample-v1/sample.jsonl --json ENGINE depth=1";
    let marks = Folder::new().run(exam).json();
    assert_eq!(
        (&marks["positions"], &marks["errors"]),
        (&json!(6), &json!(0))
    );
}

#[test]
fn a_stored_exam_keeps_its_variants_and_ply_limits() {
    let exam = "exam TESTS/fixtures/sample-v1-rules/sample.jsonl --json ENGINE depth=1 \
        --variant-file TESTS/fixtures/tables-v2-kinds/variants.toml";
    assert_eq!(
        Folder::new().run(exam).json(),
        json!({ "positions": 4, "errors": 0, "mistakes": [] })
    );
}

#[test]
fn a_bad_line_is_named_before_any_engine_starts() {
    let folder = Folder::new();
    let changed = |old, new| WIN_IN_ONE.replace(old, new);
    for (line, cause) in [
        (WIN_IN_ONE[..40].to_owned(), "bad JSON at column 40"),
        (changed("values", "worth"), "missing field `values`"),
        (changed("WW./BB.", "WW./BB"), "bad board"),
        (
            changed("WW./BB./... w 1 1", "WWW/BB./... b 0 1"),
            "in which the game goes on",
        ),
        (
            changed("three WW./BB./... w 1 1 0 3", "morra a1,a2 1 cw 0"),
            "a position of Morris",
        ),
        (changed("\"a1\"", "\"a2\""), "illegal move 'a2'"),
        (
            changed("\"a1\":\"loss 1\",", ""),
            "the legal move a1 has no value",
        ),
        (
            changed("\"a1\"", "\"A1\":\"draw\",\"a1\""),
            "the move a1 has two values",
        ),
        (
            changed("\"c3\"", "\"c3\":\"draw\",\"c3\""),
            "the move c3 has two values",
        ),
        (changed("draw", "unknown"), "for 'c2', not 'unknown'"),
        ("three WW./BB./... w 1 1".into(), "expected a JSON object"),
        (
            "three WW./BB./... w 1 1\twon\tc3".into(),
            "expected win, draw or loss",
        ),
        (
            "three WW./BB./... w 1 1\twin\t\"\"".into(),
            "expected the moves that keep",
        ),
        ("{".into(), "must be whole on its line"),
        (
            changed("\"values", "\"draw_plies\":10001,\"values"),
            "draw_plies is at most",
        ),
        ("#".repeat((1 << 20) + 1), "over 1 MiB"),
    ] {
        folder.write("exam.jsonl", format!("{WIN_IN_ONE}\n\n{line}\n"));
        let ran = folder.run("exam exam.jsonl --engine cmd=./no-such-engine");
        let is_named = ran.stderr.starts_with("error: exam.jsonl: line 3: ");
        assert!(is_named && ran.stderr.contains(cause), "{}", ran.stderr);
        assert_eq!(ran.status, 1);
    }
    let empty = finish(&mut folder.command("exam - ENGINE"), b"\n");
    assert_eq!(empty.stderr, "error: -: it holds no position\n");
}

#[cfg(unix)]
#[test]
fn an_illegal_move_is_an_error_and_an_engine_that_never_answers_has_no_result() {
    use crate::processes::{FAULTY, await_end_of};

    let folder = Folder::new();
    folder.write("exam.jsonl", format!("{WIN_IN_ONE}\n").repeat(7));
    let exam = format!("exam exam.jsonl --margin 60000 {FAULTY}");
    let marks = folder.run(&format!("{exam} arg=illegal --json")).json();
    assert_eq!(marks["errors"], 7);
    assert_eq!(
        marks["mistakes"][6]["forfeit"],
        "illegal move: 'd4': this board has no point d4"
    );

    let ran = folder.run(&format!("{exam} arg=crash arg=ids"));
    ran.assert_fails(1, "at line 5 by crash");
    await_end_of(&folder.read("ids"));
}
