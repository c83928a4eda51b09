//! Records as earlier releases wrote them. Every later release must open them whole.

use std::fs;

use crate::commands::Folder;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

#[test]
fn records_of_version_1_are_read_whole() {
    assert_are_read_whole(&format!("{FIXTURES}/records-v1"));
}

#[test]
fn records_that_carry_their_rules_are_read_whole() {
    assert_are_read_whole(&format!("{FIXTURES}/records-v1-rules"));
}

#[test]
fn games_that_play_saved_are_read_whole_and_resumed() {
    assert_are_read_whole(&format!("{FIXTURES}/play-v1"));
    for (name, expected) in [
        ("unfinished", "You are Black, against Moriarty level 7."),
        ("unfinished", "Time left: White 1:30:29, Black 1:"),
        ("morra", "You are seat 2 of 2."),
        ("morra", "Time left: Seat 1 1:31:"),
        ("resigned", "You play both sides."),
        ("resigned", "Black wins."),
        ("lost-on-time", "Black wins."),
    ] {
        let resume = format!("play --resume TESTS/fixtures/play-v1/{name}.pgn");
        let shown = Folder::new().run(&resume).output();
        assert!(shown.contains(expected), "{name}:\n{shown}");
    }
}

fn assert_are_read_whole(fixtures: &str) {
    let read = |name: &str| fs::read_to_string(format!("{fixtures}/{name}")).unwrap();
    let (folder, positions) = (Folder::new(), read("positions.tsv"));
    let rows: Vec<_> = (positions.lines().skip(1))
        .map(|row| row.split_once('\t').unwrap())
        .collect();
    assert_eq!(rows.len() + 1, fs::read_dir(fixtures).unwrap().count());
    for (name, position) in rows {
        let stored = read(name);
        folder.write(name, &stored);
        let convert = |form| folder.run(&format!("convert {name} --to {form}")).output();
        assert_eq!(convert("fen").trim_end(), position, "{name}");
        // Every tag, move, annotation and result comes out again.
        let pgn = convert("pgn");
        assert!(pgn.lines().eq(stored.lines()), "{name}:\n{pgn}");
    }
}
