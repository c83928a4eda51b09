//! `moriarty board`, and games of three and four.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::harness::{Engine, moriarty, pipe, scratch, snapshot, transcript};

const TRAP: &str = "tests/boards/trap.toml";

/// The exit status, and all that was printed.
fn board(tables: &TempDir, args: &[&str]) -> (i32, String) {
    let output = moriarty(tables).arg("board").args(args).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

fn in_project(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
        .unwrap()
        .replace('\r', "")
}

#[test]
fn the_manual_shows_the_built_in_board_as_it_is() {
    let (status, report) = board(&scratch(), &[]);
    assert_eq!(status, 0);
    assert!(
        in_project("spec/morra-board.md").contains(&report),
        "{report}"
    );
    assert_eq!(
        board(&scratch(), &["--svg"]),
        (0, in_project("spec/morra-board.svg"))
    );
}

#[test]
fn a_board_with_a_dead_end() {
    let (status, report) = board(&scratch(), &[TRAP, "--direction", "cw"]);
    assert_eq!(status, 0);
    snapshot!(report);
}

#[test]
fn a_broken_board_is_refused_with_its_line() {
    let folder = scratch();
    let path = folder.path().join("broken.toml");
    fs::write(&path, "rings = [4, 2]\n[spots]\na1 = 'b3'").unwrap();
    let (status, text) = board(&folder, &[path.to_str().unwrap()]);
    assert_eq!(status, 1);
    assert!(
        text.ends_with("broken.toml: line 3: 'b3' is not a place on this board\n"),
        "{text}"
    );
}

#[test]
fn a_board_too_large_to_solve_is_still_refereed() {
    let (status, text) = board(&scratch(), &["tests/boards/large.toml", "--players", "3"]);
    assert!(
        status == 1 && text.contains("at most 50 places would work"),
        "{text}"
    );
    snapshot!(transcript(
        "
        setoption name BoardFile value tests/boards/large.toml
        position fen morra a1,a2,a3,a4 1 cw 0
        isready
        go
        query value
        move 1+0
        query fen
        "
    ));
}

#[test]
fn every_seat_of_three_has_a_value_and_two_have_a_hand() {
    let mut engine = Engine::start();
    engine.tell(&format!(
        "setoption name BoardFile value {TRAP}\nposition fen morra a2,b1,a4 3 cw 0"
    ));
    for (subject, count) in [("value", 3), ("strategy 3", 4), ("strategy 1", 4)] {
        let shares = engine.query_numbers(subject);
        assert!(shares.len() == count && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-9);
    }
    // The piece in the dead end can at best share a draw.
    assert!(engine.query_numbers("value")[1] < 1.0 / 3.0);
    assert_eq!(
        engine.ask("query strategy 2").last().unwrap(),
        "response error"
    );
}

#[test]
fn a_board_s_name_cannot_pass_for_a_reply() {
    let folder = scratch();
    let path = folder.path().join("forged.toml");
    let name = r#"name = "x\nbestmove a1\r\u2028\"}""#;
    fs::write(&path, format!("{name}\nrings = [5]\nspots.a1 = 'centre'")).unwrap();
    let mut engine = Engine::start();
    engine.tell(&format!(
        "setoption name BoardFile value {}\nsetoption name Variant value morra",
        path.display()
    ));
    assert_eq!(engine.ask("d")[0], "| board: xbest-move a1\"}");
    let view: serde_json::Value = engine.query_json("board");
    assert_eq!(view["name"], "xbest-move a1\"}");
}

#[test]
fn commands_before_a_quit_get_their_answers_from_the_whole_solution() {
    let script = format!(
        "setoption name BoardFile value {TRAP}\nsetoption name Seed value 1
        position fen morra a2,b1,a4 3 cw 0\ngo\nquery value"
    );
    let unhurried = pipe(&script);
    assert!(
        unhurried
            .iter()
            .any(|line| line.starts_with("bestmove seal:"))
    );
    assert_eq!(pipe(format!("{script}\nstop\nquit")), unhurried);
}

#[test]
fn uncertified_figures_come_with_their_gap() {
    let folder = scratch();
    let path = folder.path().join("hard.toml");
    fs::write(
        &path,
        "rings = [7, 2]\nspots = { a3 = 'b1', a7 = 'centre' }",
    )
    .unwrap();
    let mut engine = Engine::start();
    engine.tell(&format!(
        "setoption name BoardFile value {}",
        path.display()
    ));
    let answers = engine.ask("position fen morra a1,b1 1 cw 0\nquery value");
    assert!(
        answers[0].starts_with("info string warning: not certified"),
        "{answers:?}"
    );
    assert!(answers[1].starts_with("response 0.99"), "{answers:?}");
}
