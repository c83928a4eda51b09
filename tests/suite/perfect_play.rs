//! Playing and scoring by a tablebase.

use crate::harness::{Engine, field};
use crate::table_files::{FOUR_MEN, engine_on, solved, value, vectors};

#[test]
fn every_move_gets_its_value() {
    let mut engine = Engine::start();
    engine.tell("setoption name MultiPV value 100\nposition fen three .../.../... w 3 3");
    let lines = engine.ask("go depth 5");
    let mut values: Vec<_> = lines
        .iter()
        .filter_map(|line| {
            Some((
                field(line, "pv")?,
                field(line, "value")?,
                field(line, "cp")?,
            ))
        })
        .collect();
    assert_eq!(values.len(), 9);
    assert_eq!(values.remove(0), ("b2", "win", "19999"));
    values.sort_unstable();
    let corner = |point| (point, "draw", "0");
    let side = |point| (point, "loss", "-19999");
    assert_eq!(
        values,
        [
            corner("a1"),
            side("a2"),
            corner("a3"),
            side("b1"),
            side("b3"),
            corner("c1"),
            side("c2"),
            corner("c3")
        ]
    );
}

#[test]
fn a_search_for_a_mate_gives_up_no_result() {
    let mut engine = Engine::start();
    let rows = include_str!("../vectors/values-six.tsv").lines().skip(1);
    let mut tried = 0;
    for (position, expected) in rows.filter_map(|line| line.split_once('\t')) {
        let (limits, after) = match expected.split(' ').next() {
            Some("win") => ("mate 1", "loss"),
            // The tablebase rules out a mate, so even this is answered at once.
            Some("draw") => ("mate 50", "draw"),
            _ => continue,
        };
        engine.tell(&format!("position fen {position}"));
        let played = engine.best_move(limits);
        engine.tell(&format!("move {played}"));
        assert!(engine.query("value").starts_with(after), "{position}");
        tried += 1;
        if tried == 100 {
            return;
        }
    }
    panic!("only {tried} positions");
}

#[test]
fn lines_of_an_endgame_in_memory_come_best_first() {
    let mut engine = Engine::start();
    engine.tell("setoption name MultiPV value 100");
    for (position, _) in vectors([4, 3]).chain(vectors([4, 4])) {
        let said = engine.ask(format!("position fen {position}\ngo depth 1"));
        let scores: Vec<i32> = said
            .iter()
            .filter_map(|line| field(line, "cp")?.parse().ok())
            .collect();
        assert!(scores.is_sorted_by(|one, other| one >= other), "{said:?}");
        assert_eq!(
            field(&said[0], "pv").unwrap_or("(none)"),
            field(said.last().unwrap(), "bestmove").unwrap(),
            "{position}"
        );
    }
}

#[test]
fn only_a_proven_value_gets_a_solved_score() {
    let mut engine = Engine::start();
    engine.tell("setoption name DrawPlies value 2");
    let position = "twelve .../.../W../.B.BWB/.W./B../W.. bx 0 0";
    let said = engine.ask(format!(
        "position fen {position}\ngo depth 1 searchmoves xa1"
    ));
    assert_eq!(
        (field(&said[0], "cp"), field(&said[0], "value")),
        (Some("-18999"), None)
    );
}

#[test]
fn a_capture_that_is_owed_may_lead_into_the_tables() {
    let tables = solved(FOUR_MEN);
    let mut engine = engine_on(&tables.path(""));
    let known = value(&mut engine, "nine WWW/B.B/.../B....B/.W./.B./... wx 0 0");
    let said = engine.ask("go depth 1");
    let given = known[0].replace("response", "value");
    assert!(said[0].contains(&format!("{given} pv x")), "{said:?}");
}

#[test]
fn a_win_with_a_slower_way_round_a_repetition_is_not_called_a_draw() {
    const GAME: &str = "nine .BW/W../W../.B..BW/.BB/W.W/.B. w 0 0 0 1 \
        moves c5-d5 d3-c3 d5-c5 c3-d3 c5-d5 d3-c3";
    let tables = solved("solve nine --max-men 6");
    let mut engine = engine_on(&tables.path(""));
    let said = engine.ask(format!("position fen {GAME}\ngo depth 1 searchmoves b2-d2"));
    assert!(said[0].contains(" value loss 10 "), "{said:?}");
    let said = engine.ask("move b2-d2\ngo depth 1");
    assert!(said[0].contains(" value win 9 "), "{said:?}");
}
