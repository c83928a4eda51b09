//! `analyse`

use std::fmt::Write;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::commands::{Folder, Ran, SMALL_MORRA, finish, tag_values};
use crate::harness::{Engine, snapshot};
use crate::table_files::{FOUR_MEN, solved};

/// White throws away the win, Black the draw, and White finishes.
const THREE: &str =
    "[Variant \"three\"]\n[White \"A\u{1b}[31m\"]\n1. a1 {corner} b1 2. b2 a2 3. c3";
const MORRA: &str = "a1 a3 1. 0+0 2. 3+3 3. 2+1";

fn analyse(games: &str, flags: &str) -> Ran {
    let folder = Folder::new();
    finish(
        &mut folder.command(&format!("analyse - {flags}")),
        games.as_bytes(),
    )
}

fn json_lines(ran: Ran) -> Vec<Value> {
    let text = ran.output();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn words(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|word| word.as_str().unwrap())
        .collect()
}

#[test]
fn a_solved_game_is_judged_exactly() {
    let both = analyse(THREE, "").output() + &analyse(THREE, "--to pgn").output();
    // Which of several equal continuations is shown depends on tuning.
    let continuation = r"(1\. a1|1\. b2|2\.\.\. c3)( \d\.|[ -][a-c]\d)+";
    let filters = vec![(continuation, "$1 [...]"), (r"\n\(", " ("), (r"\n\{", " {")];
    insta::with_settings!({ filters => filters }, { snapshot!(both) });
}

#[test]
fn morra_gives_the_cost_of_each_choice() {
    snapshot!(
        analyse(MORRA, SMALL_MORRA).output()
            + &analyse(MORRA, &format!("{SMALL_MORRA} --to pgn")).output()
    );
}

#[test]
fn annotating_twice_adds_nothing() {
    for (game, flags) in [(THREE, ""), (MORRA, SMALL_MORRA)] {
        let once = analyse(game, &format!("{flags} --to pgn")).output();
        let twice = analyse(&once, "--to pgn").output();
        assert_eq!(twice, once);
    }
}

#[test]
fn the_best_move_has_the_value_in_the_vectors_and_every_line_is_legal() {
    let vectors = include_str!("../vectors/values-six.tsv").lines().skip(1);
    let vectors = vectors.filter_map(|line| line.split_once('\t')).step_by(7);
    let (mut engine, mut games, mut expected) = (Engine::start(), String::new(), Vec::new());
    for (position, value) in vectors {
        engine.tell(&format!("position fen {position}"));
        if let Some(first) = engine.query("moves").split_whitespace().next() {
            writeln!(games, "{position} moves {first}").unwrap();
            expected.push((position, value));
        }
    }
    let analyses = json_lines(analyse(&games, "--to json"));
    assert_eq!(analyses.len(), expected.len());
    let mut mistakes = 0;
    for (analysis, (position, value)) in analyses.iter().zip(expected) {
        let turn = &analysis["moves"][0];
        assert_eq!(turn["basis"], "exact");
        assert_eq!(turn["best"]["value"], value, "{position}");
        let has_changed = turn["played"]["result"] != turn["best"]["result"];
        assert_eq!(turn["mistake"], has_changed, "{position}");
        mistakes += usize::from(has_changed);
        for line in [&turn["played"]["line"], &turn["best"]["line"]] {
            engine.tell(&format!(
                "position fen {position} moves {}",
                words(line).join(" ")
            ));
        }
    }
    assert!(mistakes > 0);
}

#[test]
fn without_tables_a_verdict_is_labelled_as_search() {
    // Black does not stop a second mill.
    let summary = analyse("d2 d6 f4 b4 f2 a7 b2xd6 g7 f6xa7", "--nodes 5000").output();
    let verdict = summary
        .lines()
        .find(|line| line.contains("4... g7? scores -"));
    assert!(
        verdict.is_some_and(|line| line.ends_with("(search)")),
        "{summary}"
    );
    assert!(summary.contains("exactly: 7; by search: 2."), "{summary}");
}

#[test]
fn the_book_judges_the_first_plies_exactly() {
    let game = "1. a1 a7 2. g1 g7 3. d1xa7";
    let summary = analyse(game, "--nodes 2000").output();
    assert!(
        summary.contains("2... g7? loses, where d1 draws (exact)"),
        "{summary}"
    );
    assert!(
        summary.contains("White 0, Black 1. Judged exactly: 5;"),
        "{summary}"
    );
    // A stricter ply limit might save Black.
    let strict = analyse(game, "--nodes 2000 --draw-plies 20 --to json").json();
    assert_eq!(strict["moves"][3]["mistake"], true);
    assert_eq!(strict["moves"][3]["basis"], "search");
}

#[test]
fn a_proven_end_is_exact() {
    // Both sides have three men, which the engine solves in memory. Black does not stop a mill.
    let game = "nine B../.../.B./B....W/.../.../WW. b 0 0 0 20 moves a7-b6 g4-g1xb6";
    let analysis = analyse(game, "--to json --nodes 5000").json();
    let [mistake, mill] = [0, 1].map(|index| &analysis["moves"][index]);
    assert_eq!(mistake["played"]["mate_plies"], -2);
    assert_eq!(mill["played"]["mate_plies"], 1);
    assert_eq!([&mistake["basis"], &mill["basis"]], ["exact"; 2]);
}

#[test]
fn a_game_past_the_limit_is_refused() {
    let shuffle = "a1-b1 c3-b3 b1-a1 b3-c3 ".repeat(5000 / 4);
    let game = format!("three B.B/WBW/W.. w 0 0 moves {shuffle}");
    let longest = analyse(&game, "--to json --nodes 1").json();
    assert_eq!(longest["moves"].as_array().unwrap().len(), 5000);
    let ran = analyse(&format!("{game} a1-b1"), "");
    let refusal = "error: -: line 1, game 1: a game of over 5000 plies is not analysed\n";
    assert_eq!((ran.status, &*ran.stderr), (1, refusal));
}

#[test]
fn a_hand_costs_what_query_state_says() {
    let mut engine = Engine::start();
    engine.tell("setoption name BoardFile value tests/boards/small.toml");
    engine.tell("position fen morra -,- 1 cw 0 moves a1 a3");
    let analysis = analyse(MORRA, &format!("{SMALL_MORRA} --to json")).json();
    let choices = analysis["choices"].as_array().unwrap()[2..].chunks(2);
    assert_eq!(choices.len(), 3);
    for (round, choices) in ["0+0", "3+3", "2+1"].into_iter().zip(choices) {
        engine.tell(&format!("move {round}"));
        let state: Value = engine.query_json("state");
        for (hand, choice) in state["round"]["hands"]
            .as_array()
            .unwrap()
            .iter()
            .zip(choices)
        {
            assert_eq!(hand["seat"], choice["seat"]);
            let [told, found] = [hand, choice].map(|side| side["cost"].as_f64().unwrap());
            assert!((told - found).abs() < 1e-6, "{round}");
        }
    }
}

#[test]
fn odd_games_are_judged_as_far_as_they_go() {
    let shuffle = "a1-a4 g7-d7 a4-a1 d7-g7 ".repeat(3);
    let games = format!(
        "nine ..B/BB./.../...B../WW./.W./W.. w 0 0 0 20 moves {shuffle}\n\
         position startpos moves a1 a7 d1 d7 g1\n\
         nine BB./.../.../....../.../.../WWW wx 6 7 0 3 moves xa7\n"
    );
    let analyses = json_lines(analyse(&games, "--to json --nodes 500"));
    let lengths = analyses
        .iter()
        .map(|game| game["moves"].as_array().unwrap().len());
    assert_eq!(lengths.collect::<Vec<_>>(), [12, 4, 1]);
}

#[test]
fn a_win_that_avoids_the_repetition_is_not_called_a_draw() {
    // After 3... d3-c3, Black's fastest win would repeat a position for the third time.
    let game = "nine .BW/W../W../.B..BW/.BB/W.W/.B. w 0 0 0 1 moves \
        c5-d5 d3-c3 d5-c5 c3-d3 c5-d5 d3-c3 d5-d6 d1-a1 d6-d5";
    let tables = solved("solve nine --max-men 6");
    let analysis = finish(&mut tables.command("analyse - --to json"), game.as_bytes()).json();
    let turn = &analysis["moves"][5];
    assert_eq!(turn["move"], "d3-c3");
    assert_eq!(turn["played"]["result"], "win", "{turn}");
    assert_eq!(turn["mistake"], false);
}

#[test]
fn a_proof_of_the_played_move_alone_is_not_exact() {
    // The capture leads into the tables, and the other moves do not.
    let game = "nine BB./.../B.B/B....W/.../.W./WW. w 0 0 0 20 moves g4-g1xe5";
    let tables = solved(FOUR_MEN);
    let analysis = finish(&mut tables.command("analyse - --to json"), game.as_bytes()).json();
    let turn = &analysis["moves"][0];
    assert_eq!(turn["basis"], "search", "{turn}");
}

#[test]
fn the_draw_rules_come_from_the_flags_or_the_record() {
    // White's last move wins, but only in three plies.
    let game = "[Variant \"three\"]\n1. b2 a2 2. c1 a3 3. a1 b1 4. c1-c2";
    let tagged = format!("[DrawPlies \"2\"]\n{game}");
    for (game, flags, value) in [
        (game, "", "win 3"),
        (game, "--draw-plies 2", "cursed-win"),
        (&tagged, "", "cursed-win"),
    ] {
        let analysis = analyse(game, &format!("{flags} --to json")).json();
        assert_eq!(analysis["moves"][6]["played"]["value"], value, "{flags}");
    }
    let pgn = analyse(game, "--draw-plies 2 --to pgn").output();
    assert_eq!(tag_values(&pgn, "DrawPlies"), ["2"]);
}

#[test]
fn every_rule_set_is_judged_turn_by_turn_and_its_pgn_reads_back() {
    let mut games = String::new();
    let mut last_variant = "";
    for row in include_str!("../vectors/rule-sets.tsv").lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        if std::mem::replace(&mut last_variant, fields[0]) != fields[0] {
            writeln!(games, "[Variant \"{}\"]\n{} *\n", fields[0], fields[1]).unwrap();
        }
    }
    let analyses = json_lines(analyse(&games, "--to json --nodes 300"));
    assert!(analyses.len() >= 11);
    let mut engine = Engine::start();
    for analysis in &analyses {
        let start = analysis["start"].as_str().unwrap();
        engine.tell(&format!("position fen {start}"));
        for turn in analysis["moves"].as_array().unwrap() {
            let state: Value = engine.query_json("state");
            assert_eq!(turn["seat"], state["turn"], "{turn}");
            assert_eq!(turn["move"], turn["played"]["line"][0]);
            for line in [words(&turn["played"]["line"]), words(&turn["best"]["line"])] {
                engine.tell(&format!("move {}", line.join(" ")));
                engine.tell(&format!("undo {}", line.len()));
            }
            engine.tell(&format!("move {}", turn["move"].as_str().unwrap()));
        }
    }
    let annotated = analyse(&games, "--to pgn --nodes 300").output();
    assert!(annotated.contains("$2"), "{annotated}");
    assert_eq!(
        analyse(&annotated, "--to pgn --nodes 300").output(),
        annotated
    );
}

#[test]
fn a_pass_and_a_variant_file_are_analysed() {
    let folder = Folder::new();
    folder.write(
        "mine.toml",
        "[path]\nmen = 3\nflying = false\nblocked = 'passes'\n\
         lines = ['a1 b1', 'b1 c1', 'c1 d1', 'd1 e1', 'e1 f1', 'f1 g1']",
    );
    folder.write("game.txt", "a1 d1 b1 e1 c1 f1 pass f1-g1 pass");
    let line = "analyse game.txt --variant-file mine.toml --variant path --nodes 300";
    let pgn = folder.run(&format!("{line} --to pgn")).output();
    let analysis = analyse(&pgn, "--to json --nodes 300").json();
    let turns = analysis["moves"].as_array().unwrap();
    assert_eq!(turns.len(), 9);
    assert_eq!(turns[8]["best"]["line"][0], "pass");
    assert_eq!(turns[8]["number"], 5);
}

#[test]
fn a_game_that_goes_on_past_the_endgame_limit_is_judged_to_its_end() {
    let moves = "a1-b6 g7-f4 b6-c3 f4-e5 c3-g4 e5-b4 g4-d6 b4-f2 d6-c4 f2-e3 c4-a1 e3-g7 a1-b6";
    let game = format!("morabaraba B.B/.../.W./....../.../.B./WW. w 0 0 0 30 moves {moves}");
    let analysis = analyse(&game, "--to json --nodes 300").json();
    assert_eq!(analysis["moves"].as_array().unwrap().len(), 13);
}

#[test]
fn a_turn_with_millions_of_orders_is_judged() {
    let turn = "xg4xa7xe4xd7xb4xg7xf6xb6xd6";
    let start = "elfilja BBB/BBB/BBW/WBWBWB/WWW/WWW/WWB wx 0 0 0 13 owed=9,1";
    let analysis = analyse(&format!("{start} moves {turn}"), "--to json --nodes 300").json();
    let judged = &analysis["moves"][0];
    assert_eq!(judged["played"]["line"][0], turn);
    assert_eq!(words(&judged["best"]["line"])[0].len(), turn.len());
}

#[test]
fn a_wait_for_another_process_s_solve_is_announced() {
    let folder = Folder::new();
    folder.write("game.txt", "a1 a3 a5");
    let line = format!("analyse game.txt {SMALL_MORRA} --players 3");
    let analysis = folder.run(&line).output();
    let files = fs::read_dir(folder.path("")).unwrap();
    let mut paths = files.map(|entry| entry.unwrap().path());
    let solution = paths.find(|path| path.extension().is_some_and(|end| end == "solution"));
    let solution = solution.unwrap();
    fs::remove_file(&solution).unwrap();
    let lock = fs::File::create(solution.with_extension("lock")).unwrap();
    lock.lock().unwrap();

    let mut command = folder.command(&line);
    let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut notices = BufReader::new(child.stderr.take().unwrap()).lines();
    let notice = notices.next().unwrap().unwrap();
    assert!(
        notice.starts_with("Waiting for another process"),
        "{notice}"
    );
    drop(lock);
    assert_eq!(
        child.wait_with_output().unwrap().stdout,
        analysis.as_bytes()
    );
}

#[test]
fn a_bad_game_is_named_and_the_others_are_analysed() {
    let ran = analyse("1. a1 a1 *\n1. b2 a1 *\n", "--variant three");
    ran.assert_fails(1, "line 1, game 1, move 1: illegal move 'a1'");
    assert!(ran.stdout.starts_with("Game 2: "), "{}", ran.stdout);
}

#[test]
fn totals_add_up_each_players_errors_over_a_file() {
    let game = |white: &str, black: &str, moves: &str| {
        format!("[Variant \"three\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n{moves}\n\n")
    };
    let games = [
        game("Ann", "Bob", "1. a1 b1 2. b2 a2 3. c3 1-0"),
        game("Bob", "Ann", "1. b2 a1 2. a1 *"),
        game("Bob", "Ann", "1. a1 b2 2. b1 a2 *"),
        game("Bob", "Bob", "1. b2 a2 *"),
        "three WW./BB./... w 1 1\n".into(),
    ]
    .concat();
    let ran = analyse(&games, "--to json");
    assert_eq!(ran.status, 1, "the second game is bad");
    let mut expected = json!({ "Ann": [0, 0], "Bob": [0, 0] });
    for line in ran.stdout.lines() {
        let game: Value = serde_json::from_str(line).unwrap();
        for turn in game["moves"].as_array().unwrap() {
            let name = &game["players"][turn["seat"].as_u64().unwrap() as usize - 1];
            let counts = &mut expected[name.as_str().unwrap()];
            let add = |count: &Value, more: bool| count.as_u64().unwrap() + u64::from(more);
            *counts = json!([
                add(&counts[0], true),
                add(&counts[1], turn["mistake"] == true)
            ]);
        }
    }
    let totals = analyse(&games, "--totals --to json").stdout;
    let totals: Value = serde_json::from_str(&totals).unwrap();
    for name in ["Ann", "Bob"] {
        let own = &totals["morris"][name];
        assert_eq!(json!([own["moves"], own["mistakes"]]), expected[name]);
    }
    let table = analyse(&games, "--totals").stdout;
    assert!(analyse(&games, "").stdout.ends_with(&table));
    snapshot!(table + &analyse(MORRA, &format!("{SMALL_MORRA} --totals")).output());
}

#[test]
fn each_verdict_has_the_position_that_it_was_made_in() {
    let analysis = analyse(THREE, "--to json").json();
    let mut engine = Engine::start();
    engine.tell("setoption name Variant value three");
    for turn in analysis["moves"].as_array().unwrap() {
        assert_eq!(turn["fen"], engine.query("fen"));
        engine.tell(&format!("move {}", turn["move"].as_str().unwrap()));
    }
    let choices = &analyse(MORRA, &format!("{SMALL_MORRA} --to json")).json()["choices"];
    assert_eq!(choices[1]["fen"], "morra a1,- 2 cw 0");
    assert_eq!(choices[3]["fen"], "morra a1,a3 1 cw 0");
}

#[test]
fn a_bare_position_gets_the_values_that_the_queries_give() {
    let mut engine = Engine::start();
    for position in [
        "three W../.B./... w 2 2",
        "morra a1,- 2 cw 0",
        "morra a1,a5 1 cw 0",
    ] {
        let analysis = analyse(position, "--to json").json();
        engine.tell(&format!("position fen {position}"));
        assert_eq!(analysis["values"].to_string(), engine.query("values"));
        let annotated = analyse(position, "--to pgn").output();
        assert!(annotated.contains("{Values: "), "{annotated}");
        assert_eq!(analyse(&annotated, "--to pgn").output(), annotated);
    }
    let summary = analyse("three WW./BB./... w 1 1", "").output();
    let rows: Vec<_> = summary.lines().collect();
    assert_eq!(rows[0], "Game 1: three WW./BB./... w 1 1 0 1");
    assert!(rows[2].starts_with("  c3  win 1 (exact) "), "{summary}");
    assert_eq!(summary.matches("(exact)").count(), 5);
}

#[test]
fn a_move_of_a_bare_position_that_no_table_reaches_is_searched() {
    let analysis = analyse(
        "russian BB./.../.../....../.../.../WW. w 7 7",
        "--to json --nodes 2000",
    )
    .json();
    let lines = analysis["lines"].as_array().unwrap();
    assert_eq!(
        (lines.len(), &analysis["values"]["g7"]),
        (21, &json!("unknown"))
    );
    assert!(
        lines
            .iter()
            .all(|line| line["basis"] == "search" && line["move"] == line["line"][0])
    );
    assert!(lines.is_sorted_by_key(|line| -line["cp"].as_i64().unwrap()));
    assert!(
        lines[0]["move"].as_str().unwrap().starts_with("g1x"),
        "{analysis}"
    );
}
