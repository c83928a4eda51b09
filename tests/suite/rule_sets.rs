//! The named rule sets and variant files, over the protocol.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::harness::{Engine, field, is_search_info, pipe, snapshot, transcript};

const LOAD_CLUB: &str = "setoption name VariantPath value tests/variants/club.toml";
/// White's `a1` closes two mills, and takes two of Black's three men on the board.
const DOUBLE_MILL: &str = "position fen dasanqi W../.../BBB/W...../.../.../.WW w 4 4";
/// Black's last placement is followed by its first slide.
const TWO_TURNS_RUNNING: &str = "position fen nerenchi WBW/.../.../B....W/.../.../B.W b 0 1 0 12";
/// White's three men cannot move.
const WHITE_IS_BLOCKED: &str = "position fen passing WWW/.B./B..B/.../... w 0 0 0 10";

/// Each row has a variant, its actions, the number of legal actions and the seat before each, and the result.
fn vector_games() -> impl Iterator<Item = Vec<&'static str>> {
    let rows = include_str!("../vectors/rule-sets.tsv").lines();
    rows.filter(|row| !row.starts_with('#'))
        .map(|row| row.split('\t').collect())
}

/// `d2xg7xa1` starts with `d2`, and `xg7xa1` with `xg7`.
fn first_action(turn: &str) -> &str {
    turn[1..].find('x').map_or(turn, |at| &turn[..=at])
}

#[test]
fn the_vectors_games_are_played_action_by_action() {
    let mut engine = Engine::start();
    engine.tell("setoption name DrawRepetitions value 0\nsetoption name Hash value 1");
    for row in vector_games() {
        engine.tell(&format!("setoption name Variant value {}", row[0]));
        let start = engine.query("fen");
        let expected = row[2].split(' ').zip(row[3].chars());
        for (action, (legal, seat)) in row[1].split(' ').zip(expected) {
            let answers = engine.ask(format!("query moves\nquery turn\nmove {action}"));
            let [moves, turn] = &answers[..] else {
                panic!("{action} in {row:?}: {answers:?}")
            };
            let actions: HashSet<_> = moves.split(' ').skip(1).map(first_action).collect();
            assert!(actions.contains(action), "{action} in {row:?}");
            assert_eq!(actions.len().to_string(), legal, "{action} in {row:?}");
            assert_eq!(*turn, format!("response {seat}"), "{action} in {row:?}");
        }
        assert_eq!(engine.query("result"), row[4], "{row:?}");

        let state: Value = engine.query_json("state");
        let turns: Vec<String> = serde_json::from_value(state["moves"].clone()).unwrap();
        engine.tell(&format!("position startpos moves {}", turns.join(" ")));
        assert_eq!(engine.query_json::<Value>("state"), state);
        engine.tell(&format!("undo {}", turns.len()));
        assert_eq!(engine.query("fen"), start);
    }
}

#[test]
fn split_captures_give_one_action_for_each_go_in_every_dialect() {
    let mut variants: Vec<_> = vector_games().map(|row| row[0]).collect();
    variants.dedup();
    for (variant, handshake) in variants.iter().zip(["uci", "ugi", "gbgp"].iter().cycle()) {
        let mut engine = Engine::start();
        engine.ask(handshake);
        engine.tell(&format!(
            "setoption name SplitCaptures value true\nsetoption name Seed value 1
            setoption name Variant value {variant}"
        ));
        while engine.query("gameover") == "false" {
            let action = engine.best_move("movetime 10000 depth 1");
            let legal = engine.query("moves");
            assert!(
                legal.split(' ').any(|turn| first_action(turn) == action),
                "{variant}: {action} is not among {legal}"
            );
            engine.tell(&format!("move {action}"));
        }
    }
}

#[test]
fn a_turn_with_two_removals() {
    snapshot!(transcript(&format!(
        "
        {DOUBLE_MILL}
        go perft 1
        move a1
        query turn
        query moves
        move xc5
        query state
        move xe5
        d
        query state
        move c5
        undo
        query fen
        "
    )));
}

#[test]
fn searchmoves_takes_whole_turns_joined_or_apart() {
    let mut engine = Engine::start();
    let mut searched = |setup: &str, moves: &str| {
        let lines = engine.ask(format!(
            "setoption name MultiPV value 9\n{DOUBLE_MILL} {setup}\ngo depth 1 searchmoves {moves}"
        ));
        let firsts = lines.iter().filter_map(|line| field(line, "pv"));
        let mut firsts: Vec<_> = firsts.map(str::to_owned).collect();
        firsts.sort();
        (firsts.join(" "), lines[0].clone())
    };
    assert_eq!(
        searched("", "a1xc5xd5 a1 xd5 xe5 a1xe5 xc5 g7").0,
        "a1xc5xd5 a1xd5xe5 a1xe5xc5 g7"
    );
    assert_eq!(searched("moves a1", "xc5xd5 xe5xd5").0, "xc5xd5 xe5xd5");
    assert!(
        searched("moves a1", "xe5")
            .0
            .split(' ')
            .all(|turn| turn.starts_with("xe5x"))
    );
    assert_eq!(searched("moves a1 xc5", "xd5 xe5").0, "xd5 xe5");
    assert_eq!(
        searched("", "a1 xc5 g7").1,
        "info string error: illegal move 'a1xc5': a whole turn names every man that it takes"
    );
    assert_eq!(
        searched("", "a1 xc5 xd5 xe5").1,
        "info string error: illegal move 'a1xc5xd5xe5': it names more men than this turn takes"
    );
}

#[test]
fn a_side_with_two_turns_running_keeps_the_turn_and_its_clock() {
    let mut engine = Engine::start();
    engine.tell(&format!(
        "setoption name Ponder value true\n{TWO_TURNS_RUNNING}"
    ));
    let lines = engine.ask("go depth 3 searchmoves d2");
    assert_eq!(
        lines.last().unwrap(),
        "bestmove d2",
        "there is no reply to ponder on"
    );
    engine.tell("move d2");
    assert_eq!(
        [engine.query("turn"), engine.query("p1turn")],
        ["2", "false"]
    );

    // White's clock would outlast the test.
    let lines = engine.ask("go p1time 4000000000 p2time 0");
    assert!(
        field(lines.last().unwrap(), "ponder").is_some(),
        "{lines:?}"
    );
    let lines = engine.ask("go depth 4 wtime 0 btime 4000000000");
    assert_eq!(field(&lines[lines.len() - 2], "depth"), Some("4"));
}

#[test]
fn a_blocked_side_passes() {
    snapshot!(transcript(&format!(
        "
        {LOAD_CLUB}
        {WHITE_IS_BLOCKED}
        query moves
        go perft 2
        move pass
        query state
        move pass
        undo
        query fen
        "
    )));
    let mut engine = Engine::start();
    engine.tell(&format!("{LOAD_CLUB}\n{WHITE_IS_BLOCKED}"));
    assert_eq!(engine.best_move("depth 3"), "pass");
    engine.tell("setoption name SplitCaptures value true");
    assert_eq!(engine.best_move("depth 3 searchmoves pass"), "pass");
}

#[test]
fn perft_of_a_turn_with_too_many_orders_is_by_its_first_action_and_can_be_stopped() {
    let owing = |men: u32| {
        format!("position fen elfilja WWW/WWW/WWW/WWWBBB/BBB/BBB/BBB wx 0 0 0 13 owed={men},1")
    };
    let lines = pipe(format!("{}\ngo perft 1", owing(7)));
    let orders: u64 = (6..=12).product();
    assert_eq!(lines.len(), 13, "{lines:?}");
    assert_eq!(lines[0], format!("xa1: {}", orders / 12));
    assert_eq!(lines[12], format!("nodes {orders}"));
    assert_eq!(
        pipe(format!("{}\ngo perft 3\nstop", owing(9))),
        ["info string error: perft was cut short"]
    );
}

#[test]
fn a_line_of_one_move_gets_a_second_unless_the_game_ends() {
    for variant in ["nine", "morabaraba"] {
        let lines = pipe(format!(
            "setoption name Variant value {variant}\nsetoption name MultiPV value 5\ngo depth 1"
        ));
        let infos: Vec<_> = lines.iter().filter(|line| is_search_info(line)).collect();
        assert_eq!(infos.len(), 5);
        for info in infos {
            assert_eq!(
                info.split(" pv ").last().unwrap().split(' ').count(),
                2,
                "{info}"
            );
        }
    }
    let lines = pipe(
        "position fen nine B.B/B.B/.../....../.../W.W/W.W w 0 0 99 70\ngo depth 1 searchmoves a1-d1",
    );
    assert!(lines[0].ends_with(" pv a1-d1"), "{lines:?}");
}

#[test]
fn variants_and_rules_are_described() {
    snapshot!(transcript(&format!(
        "
        {LOAD_CLUB}
        query variants
        setoption name Variant value morabaraba
        query rules
        setoption name Variant value triangle
        setoption name DrawPlies value 20
        query rules
        setoption name Variant value morra
        query rules
        "
    )));
}

#[test]
fn the_handshake_and_query_variants_list_the_same_names() {
    let mut engine = Engine::start();
    for (load, last) in [("", "morra"), (LOAD_CLUB, "triangle")] {
        engine.tell(load);
        let variants: Value = engine.query_json("variants");
        let variants = variants.as_array().unwrap().iter();
        let names: Vec<_> = variants
            .map(|variant| variant["name"].as_str().unwrap())
            .collect();
        assert_eq!(names.last(), Some(&last));
        let handshake = engine.ask("uci");
        for option in ["Variant", "UCI_Variant"] {
            let choices = names.join(" var ");
            let line = format!("option name {option} type combo default nine var {choices}");
            assert!(handshake.contains(&line), "{handshake:?}");
        }
    }
}

#[test]
fn a_variant_file_defines_variants() {
    snapshot!(transcript(&format!(
        "
        move d2
        {LOAD_CLUB}
        # The game goes on.
        query fen
        setoption name UCI_Variant value Triangle
        move c2
        d
        query board
        go depth 2
        position fen club-nofly 3/3/3/6/3/3/3 w 9 9 moves a1
        ucinewgame
        query fen
        "
    )));
}

#[test]
fn a_refused_variant_file_changes_nothing() {
    snapshot!(transcript(&format!(
        "
        {LOAD_CLUB}
        setoption name Variant value club
        move d2
        setoption name VariantPath value tests/variants/misspelt.toml
        setoption name VariantPath value tests/variants/loop.toml
        setoption name VariantPath value tests/variants
        setoption name VariantPath value tests/boards/small.toml
        setoption name Variant value other
        setoption name Variant value dooz-firstmill
        query fen
        setoption name Variant value triangle
        query fen
        "
    )));
}

#[test]
fn replacing_a_variant_file_restarts_only_a_game_whose_rules_changed() {
    const LOAD_REVISED: &str = "setoption name VariantPath value tests/variants/club-revised.toml";
    snapshot!(transcript(&format!(
        "
        {LOAD_CLUB}
        position fen passing 3/3/4/3/3 w 6 6 moves a1
        {LOAD_REVISED}
        query fen
        setoption name Variant value club
        move a1
        {LOAD_CLUB}
        query fen
        setoption name Variant value triangle
        setoption name VariantPath value <empty>
        query fen
        # Nothing has been played since, so the variant comes back with its file.
        {LOAD_CLUB}
        query fen
        {LOAD_REVISED}
        position fen triangle ./.../... w 3 3
        "
    )));
}

#[test]
fn the_variant_may_be_set_before_its_file() {
    snapshot!(transcript(&format!(
        "
        setoption name Variant value triangle
        setoption name Hash value 1
        {LOAD_CLUB}
        query fen
        setoption name Variant value nine
        setoption name VariantPath value <empty>
        setoption name Variant value triangle
        move d2
        # Play has begun, so the refused name is forgotten.
        {LOAD_CLUB}
        query fen
        "
    )));
}

#[test]
fn a_variant_is_known_by_its_rules_in_the_json_queries() {
    let mut engine = Engine::start();
    engine.tell(&format!("{LOAD_CLUB}\nsetoption name Variant value club"));
    let rules: Value = engine.query_json("rules");
    assert_eq!(
        [&rules["base"], &rules["protection"]],
        [&json!("nine"), &json!("always")]
    );
    assert_eq!(engine.query_json::<Value>("board")["variant"], "club");
}

#[cfg(unix)]
#[test]
fn a_missing_file_a_named_pipe_or_a_device_is_no_variant_file() {
    let folder = crate::harness::scratch();
    let fifo = folder.path().join("fifo");
    let made = std::process::Command::new("mkfifo").arg(&fifo).status();
    assert!(made.unwrap().success());
    let mut engine = Engine::start();
    for (path, cause) in [
        (fifo, "'fifo': it is not a file"),
        ("/dev/null".into(), "'null': it is not a file"),
        (folder.path().join("missing"), "'missing': No such file"),
    ] {
        let answers = engine.ask(format!(
            "setoption name VariantPath value {}",
            path.display()
        ));
        let start = format!("info string error: variant file {cause}");
        assert!(
            matches!(&answers[..], [error] if error.starts_with(&start)),
            "{answers:?}"
        );
    }
}

#[test]
fn a_mate_counts_the_winner_s_own_turns() {
    for (position, moves) in [
        // Black's last placement leaves it no first slide.
        (
            "dasanqi .W./W../.../W....W/.../W.W/BWB w 1 1 0 12 blocked=d2,d3,c3,e3,b4,c4,e4,f4,c5,d5,e5,d6,f6",
            "1",
        ),
        // Black has two turns running between White's two.
        ("dasanqi .../.../WBB/WWWW../.../.WB/W.W w 1 1", "2"),
        // White must remove one of its own three men.
        ("elfilja ..B/.../.B./....W./.W./.../.W. b 0 1", "1"),
    ] {
        let lines = pipe(format!("position fen {position}\ngo mate {moves}\n"));
        let last = lines.iter().rfind(|line| is_search_info(line)).unwrap();
        assert_eq!(field(last, "mate"), Some(moves), "{position}: {last}");
    }
}
