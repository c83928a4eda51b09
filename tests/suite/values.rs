//! `query values` and `query matrix`, the values that the book gives, and `wdl`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::harness::{Engine, field, is_search_info};
use crate::morra_games::engine_at;

fn morris_values(engine: &mut Engine) -> BTreeMap<String, String> {
    engine.query_json("values")
}

fn list(json: &Value) -> Vec<f64> {
    serde_json::from_value(json.clone()).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close = |(one, other): (&f64, &f64)| (one - other).abs() < 1e-9;
    let are_close = found.len() == expected.len() && found.iter().zip(expected).all(is_close);
    assert!(are_close, "{found:?} is not {expected:?}");
}

#[test]
fn each_move_has_the_value_of_its_line_and_the_best_has_the_position_s() {
    let mut engine = Engine::start();
    engine.tell("setoption name MultiPV value 200");
    let rows = include_str!("../vectors/values-six.tsv").lines().skip(1);
    for (position, value) in rows.filter_map(|line| line.split_once('\t')).step_by(9) {
        engine.tell(&format!("position fen {position}"));
        let values = morris_values(&mut engine);
        let moves: Vec<_> = values.keys().map(String::as_str).collect();
        assert_eq!(moves.join(" "), engine.query("moves"));
        let said = engine.ask("go depth 1");
        let lines: Vec<_> = (said.iter())
            .filter_map(|line| line.split_once(" value ")?.1.split_once(" pv "))
            .collect();
        assert_eq!(lines.len(), values.len(), "{position}");
        assert!(lines.first().is_none_or(|best| best.0 == value));
        for (value, pv) in lines {
            assert_eq!(values[pv.split(' ').next().unwrap()], value, "{position}");
        }
    }
}

#[test]
fn a_move_s_value_counts_the_plies_already_used() {
    let mut engine = Engine::start();
    engine.tell("position fen three .../.../... w 3 3 moves b2 a2 c1 a3 a1 b1");
    let start = engine.query("fen");
    for (clock, value) in [(97, "win 3"), (98, "cursed-win")] {
        let position = start.replace(" 0 0 0 ", &format!(" 0 0 {clock} "));
        engine.tell(&format!("position fen {position}"));
        assert_eq!(morris_values(&mut engine)["c1-c2"], value);
    }
}

#[test]
fn moves_that_nothing_covers_are_unknown_and_a_finished_game_has_none() {
    let mut engine = Engine::start();
    engine.tell("setoption name Variant value sesotho");
    let values = morris_values(&mut engine);
    assert!(values.len() == 25 && values.values().all(|value| value == "unknown"));
    engine.tell("position fen three WW./BB./... w 1 1 moves c3");
    assert_eq!(engine.query("values"), "{}");
    assert_eq!(engine.ask("query matrix")[1], "response error");
}

#[test]
fn the_book_gives_a_value_only_where_the_ply_limit_leaves_it_certain() {
    let mut engine = Engine::start();
    for (limit, after_g7) in [
        (100, "loss 1"),
        (0, "loss 1"),
        (200, "loss 1"),
        (30, "unknown"),
    ] {
        engine.tell(&format!("setoption name DrawPlies value {limit}"));
        engine.tell("position startpos moves a1 a7 g1");
        assert_eq!(engine.query("value"), "draw");
        let values = morris_values(&mut engine);
        assert_eq!([&values["d1"], &values["g7"]], ["draw", after_g7]);
    }
}

#[test]
fn each_book_knows_every_first_move() {
    let mut engine = Engine::start();
    for (name, value, winning_moves) in [
        ("nine", "draw", 0),
        ("nine-nofly", "draw", 0),
        ("lasker", "draw", 0),
        ("twelve", "win 1", 12),
        ("morabaraba", "win 1", 12),
    ] {
        engine.tell(&format!("setoption name Variant value {name}"));
        assert_eq!(engine.query("value"), value, "{name}");
        let values = morris_values(&mut engine);
        let count = |value| values.values().filter(|&found| found == value).count();
        let counts = (count("win 1"), count("draw"));
        assert_eq!(counts, (winning_moves, 24 - winning_moves), "{name}");
    }
}

#[test]
fn with_no_files_white_stays_on_a_winning_line_past_the_book_s_tables() {
    let mut engine = Engine::start();
    engine.tell("setoption name Seed value 1");
    let play = |engine: &mut Engine| {
        let said = engine.ask("go depth 4");
        let played = said.last().unwrap().split(' ').nth(1).unwrap();
        engine.tell(&format!("move {played}"));
        engine.query("value")
    };
    for name in ["twelve", "morabaraba"] {
        engine.tell(&format!("setoption name Variant value {name}"));
        for value in ["loss 1", "win 1"].into_iter().cycle().take(7) {
            assert_eq!(play(&mut engine), value, "{name}");
        }
        // The tables end here, and the lines go on after the likelier defences.
        let (position, mut lines) = (engine.query("fen"), 0);
        for defence in engine.query("moves").split(' ') {
            engine.tell(&format!("position fen {position} moves {defence}"));
            if engine.query("value") == "win 1" {
                assert_eq!(play(&mut engine), "loss 1", "{position} {defence}");
                lines += 1;
            }
        }
        assert!(lines > 0, "{position}");
    }
}

#[test]
fn a_game_that_the_book_calls_lost_is_defended_in_the_same_way_under_any_seed() {
    let mut engine = Engine::start();
    engine.tell("setoption name Variant value twelve");
    let defences: BTreeSet<_> = (1..=8)
        .map(|seed| {
            engine.tell(&format!("setoption name Seed value {seed}\nucinewgame"));
            engine.tell("position startpos moves a1 a4 g1");
            assert_eq!(engine.query("value"), "loss 1");
            engine.ask("go depth 4").pop().unwrap()
        })
        .collect();
    assert_eq!(defences.len(), 1, "{defences:?}");
}

#[test]
fn the_book_goes_by_the_rules_and_not_by_the_name() {
    let folder = crate::commands::Folder::new();
    folder.write(
        "own.toml",
        "[same]\nbase = 'nine'\n[other]\nbase = 'nine'\nblocked = 'draws'",
    );
    let mut engine = Engine::start();
    let path = folder.path("own.toml");
    engine.tell(&format!(
        "setoption name VariantPath value {}",
        path.display()
    ));
    for (name, value) in [("same", "draw"), ("other", "unknown")] {
        engine.tell(&format!("setoption name Variant value {name}"));
        assert_eq!(engine.query("value"), value);
    }
}

#[test]
fn each_place_and_each_sum_has_the_values_that_follow_it() {
    let mut engine = engine_at("startpos");
    for (moves, count) in [("", None), ("a1 a3", Some(7))] {
        engine.tell(&format!("position startpos moves {moves}"));
        let values: BTreeMap<String, Vec<f64>> = engine.query_json("values");
        let places = engine.query("moves").split(' ').count();
        assert_eq!(values.len(), count.unwrap_or(places));
        for (key, scores) in values {
            let round = |sum: u8| format!("{}+{}", sum / 2, sum.div_ceil(2));
            engine.tell(&format!("move {}", key.parse().map_or(key.clone(), round)));
            assert_close(&scores, &engine.query_numbers("value"));
            engine.tell("undo");
        }
    }
}

#[test]
fn the_matrix_agrees_with_the_values_and_the_strategies() {
    // With three players, what one seat gains the other need not lose.
    let mut engine = engine_at("fen morra b1,a4,a2 3 cw 0");
    let matrix: Value = engine.query_json("matrix");
    let values: Value = engine.query_json("values");
    assert_eq!([&matrix["owner"], &matrix["rival"]], [3, 1]);
    let score = |sum: usize, seat: usize| list(&values[sum.to_string()])[seat - 1];
    for own in 0..4 {
        let row = [0, 1, 2, 3].map(|other| score(own + other, 3));
        assert_close(&list(&matrix["payoffs"][own]), &row);
    }
    for (role, seat) in [3, 1].into_iter().enumerate() {
        let strategy = engine.query_numbers(&format!("strategy {seat}"));
        assert_close(&list(&matrix["strategies"][role]), &strategy);
        let others = list(&matrix["strategies"][1 - role]);
        let earned = |own: usize| {
            (0..4)
                .map(|other| others[other] * score(own + other, seat))
                .sum()
        };
        assert_close(&list(&matrix["expected"][role]), &[0, 1, 2, 3].map(earned));
    }
}

#[test]
fn the_matrix_is_refused_unless_a_round_is_on() {
    for position in ["startpos", "fen morra b1,a4 1 cw 0 moves 2+0"] {
        let mut engine = engine_at(position);
        let said = engine.ask("query matrix");
        assert!(said[0].starts_with("info string error"), "{said:?}");
        assert_eq!(said[1], "response error");
    }
    assert_eq!(
        engine_at("fen morra b1,a4 1 cw 0 moves 2+0").query("values"),
        "{}"
    );
}

#[test]
fn analysis_ranks_every_move_by_the_book_even_without_own_book() {
    let mut engine = Engine::start();
    engine.tell("setoption name OwnBook value false\nposition startpos moves a1 a7 g1");
    assert_eq!(field(&engine.ask("go depth 1")[0], "value"), None);
    let values = morris_values(&mut engine);
    let said = engine.ask("setoption name MultiPV value 100\ngo depth 1");
    let lines: Vec<_> = said.iter().filter(|line| is_search_info(line)).collect();
    assert_eq!((lines.len(), field(lines[0], "pv")), (21, Some("d1")));
    for line in lines {
        let value = &values[field(line, "pv").unwrap()];
        assert!(line.contains(&format!(" value {value} pv ")), "{line}");
    }
}

/// The `wdl` of the last line of a search.
fn wdl(engine: &mut Engine, position: &str, limits: &str) -> Vec<u32> {
    let said = engine.ask(format!("position {position}\ngo {limits}"));
    let line = said.iter().rfind(|line| is_search_info(line)).unwrap();
    let after_score = line.split(' ').skip_while(|word| *word != "score").skip(3);
    let words: Vec<_> = after_score.take(4).collect();
    assert_eq!(words[0], "wdl", "{line}");
    words[1..]
        .iter()
        .map(|word| word.parse().unwrap())
        .collect()
}

#[test]
fn wdl_is_sure_only_of_a_proven_result() {
    const START: &str = "fen three .../.../... w 3 3";
    let mut engine = Engine::start();
    assert!(!engine.ask("go depth 1")[0].contains("wdl"));
    engine.tell("setoption name UCI_ShowWDL value true");
    for (moves, expected) in [
        ("", [1000, 0, 0]),
        ("a1", [0, 1000, 0]),
        ("b2", [0, 0, 1000]),
        ("a1 a2 b1 b2 c1", [0, 0, 1000]),
    ] {
        let position = format!("{START} moves {moves}");
        assert_eq!(wdl(&mut engine, &position, "depth 2"), expected, "{moves}");
    }
    // White is five men ahead.
    for variant in ["nine", "nine-nofly", "russian"] {
        let position = format!("fen {variant} B../.W./.../.W..W./.B./.W./WWW w 2 2");
        let rates = wdl(&mut engine, &position, "depth 2");
        assert_eq!(rates.iter().sum::<u32>(), 1000);
        assert!(rates[0] > 800 && rates[1] > 0 && rates[2] > 0, "{rates:?}");
    }
}

#[test]
fn each_named_level_is_a_skill_level_and_a_level_of_play() {
    let mut engine = Engine::start();
    let levels: Vec<Value> = engine.query_json("levels");
    let numbers: Vec<_> = levels.iter().map(|named| named["level"].as_u64()).collect();
    assert!(numbers.is_sorted() && numbers[0] == Some(0) && numbers.last() == Some(&Some(20)));
    let folder = crate::commands::Folder::new();
    let help = folder.run("play --help").output();
    for named in levels {
        let (name, level) = (named["name"].as_str().unwrap(), &named["level"]);
        engine.tell(&format!("setoption name Skill Level value {level}"));
        let said = folder
            .run(&format!("play --variant three --level {name}"))
            .output();
        assert!(
            said.contains(&format!("level {level}")) && help.contains(name),
            "{said}"
        );
    }
}
