//! Records and boards that are sent through the protocol as text.

use std::fs;
use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use crate::commands::Folder;
use crate::harness::{Engine, snapshot, transcript};

fn encoded(file: impl AsRef<[u8]>) -> String {
    percent_encode(file.as_ref(), NON_ALPHANUMERIC).to_string()
}

fn records(engine: &mut Engine, file: impl AsRef<[u8]>) -> Value {
    engine.query_json(&format!("records {}", encoded(file)))
}

#[test]
fn a_text_is_read_without_changing_the_game() {
    snapshot!(transcript(
        r#"
        move a1
        query records
        query records Club%20night:%201.%20d2%20d6?!%20{slow}%20(1...%20f4)%202.%20f4%201-0
        query records Title%0A[Event%20"Cup"]%0A[Round%20"?"]%0A[Variant%20"morra"]%0Aa1%20a5%201+0
        # A bad game leaves the others readable, and its advice names no flag.
        query records 1.%20d2%20d6%202.%20d2-d3%20*%0A1.%20g7%20*
        query records %20
        query records d2 d6
        query fen
        # Where a record is silent, the options decide.
        setoption name Variant value three
        setoption name DrawPlies value 20
        query records b2
        "#
    ));
}

#[test]
fn the_rules_of_a_record_or_a_board_last_for_its_game() {
    snapshot!(transcript(
        r#"
        position record [Variant%20"club"]%0A[VariantRules%20"base='six',men=4"]%0A[DrawPlies%20"9"]%0Aa1%20a5 moves c1
        undo 2
        query records
        ucinewgame
        query records
        setoption name Players value 3
        position board name="tiny"%0Arings=[4]%0Aspots.a4="centre" moves a1 a2
        query records
        position startpos
        query fen
        # Each refusal is that of any other position.
        position record 1.%20d2%20d2
        query records
        position record %0A
        position record
        position record d2 moves d2
        position board rings=[4]%0Aspots.a9="centre"
        query gameover
        "#
    ));
}

#[test]
fn every_form_gives_the_pgn_that_convert_writes() {
    let (mut engine, folder) = (Engine::start(), Folder::new());
    let vectors = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/vectors");
    let mut compared = 0;
    for kind in ["records", "posted-records"] {
        for entry in fs::read_dir(vectors.join(kind)).unwrap() {
            let file = fs::read(entry.unwrap().path()).unwrap();
            folder.write("game", &file);
            let written = folder.run("convert game --to pgn").stdout;
            let games = records(&mut engine, &file);
            let games = games.as_array().unwrap().iter();
            let answered: String = games.filter_map(|game| game["pgn"].as_str()).collect();
            assert_eq!(answered, written);
            compared += usize::from(!written.is_empty());
        }
    }
    assert!(compared > 10, "{compared}");
}

#[test]
fn names_come_back_unchanged_and_cannot_pass_for_a_reply() {
    let mut engine = Engine::start();
    let name = "Søren bestmove a\u{2028}b\u{85}c";
    let text = format!("[White \"{name}\"]\nd2");
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [text.as_bytes(), &utf16] {
        let line = engine.query(&format!("records {}", encoded(file)));
        assert!(!line.contains("bestmove") && !line.contains(['\u{2028}', '\u{85}']));
        assert_eq!(
            records(&mut engine, file)[0]["tags"],
            json!({ "White": name })
        );
    }
}

#[test]
fn a_text_may_hold_a_thousand_games() {
    let mut engine = Engine::start();
    let games = |count| "1. d2 *\n".repeat(count);
    assert_eq!(
        records(&mut engine, games(1000)).as_array().unwrap().len(),
        1000
    );
    assert_eq!(
        engine.ask(format!("query records {}", encoded(games(1001)))),
        [
            "info string error: a text may hold at most 1000 games",
            "response error"
        ]
    );
    engine.tell(&format!("position record {}", encoded(games(1001))));
}
