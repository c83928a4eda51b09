//! Solving table files, verifying them and reading values from them.

use std::fs;
use std::path::Path;

use crate::commands::Folder;
use crate::harness::Engine;
use crate::table_files::{FOUR_MEN, engine_on, solved, value, vectors};

#[test]
fn solved_endings_verify_and_give_the_vectors_values() {
    let tables = solved(FOUR_MEN);
    assert_eq!(
        tables.run("verify").output(),
        "nine: 4 tables checked, 4000 positions proved\n"
    );
    let mut engine = Engine::start();
    engine.tell(&format!(
        "setoption name TablePath value {}",
        tables.path("").display()
    ));
    let known: Vec<_> = [[3, 3], [3, 4], [4, 3], [4, 4]]
        .into_iter()
        .flat_map(vectors)
        .collect();
    assert!(known.len() > 100);
    for (position, expected) in &known {
        assert_eq!(
            value(&mut engine, position),
            [format!("response {expected}")],
            "{position}"
        );
    }
    let (beyond, _) = vectors([5, 4]).next().unwrap();
    assert_eq!(value(&mut engine, beyond), ["response unknown"]);
    assert_eq!(
        value(&mut engine, &known[0].0.replace("nine", "nine-nofly")),
        ["response unknown"]
    );
    engine.tell("setoption name TablePath value <empty>");
    assert_eq!(value(&mut engine, known[0].0), ["response unknown"]);
}

#[test]
fn a_whole_game_is_proved_in_full() {
    let tables = Folder::new();
    let said = tables.run("solve three").output();
    assert!(said.ends_with("the start position is: win 1\n"), "{said}");
    let full = tables.run("verify --full").output();
    assert!(full.starts_with("three: 3 tables checked"), "{full}");
    let beyond_all = format!("verify --sample {}", usize::MAX);
    assert_eq!(tables.run(&beyond_all).output(), full);
}

#[test]
fn verify_names_a_missing_file_and_a_stray_one() {
    let tables = solved(FOUR_MEN);
    fs::rename(tables.path("nine.3v4.mtb"), tables.path("mine.mtb")).unwrap();
    let ran = tables.run("verify");
    let said: Vec<_> = ran.stderr.lines().collect();
    assert_eq!((ran.status, said.len()), (1, 2), "{said:?}");
    assert!(said[0].contains("mine.mtb: its name is not"), "{said:?}");
    assert!(said[1].contains("nine.3v4.mtb: it is missing"), "{said:?}");
}

#[test]
fn a_number_out_of_range_is_refused_with_the_range() {
    for (line, range) in [
        ("solve nine --max-men 2", "3..=12"),
        ("solve nine --max-men 13", "3..=12"),
        ("solve three --threads 0", "1..=256"),
        ("solve three --threads 257", "1..=256"),
        ("verify --sample 0", "zero"),
        ("bench --depth 101", "1..=100"),
        ("bench --threads 257", "1..=256"),
        ("lab train nine file --games 10000001", "1..=10000000"),
        ("lab openings --plies 19", "1..=18"),
        ("lab openings --count 65536", "0..=65535"),
    ] {
        let ran = Folder::new().run(line);
        assert!(
            ran.status == 2 && ran.stderr.contains(range),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn all_of_lasker_is_refused_before_anything_is_written() {
    let folder = Folder::new();
    let ran = folder.run("solve lasker --tables new");
    assert!(
        ran.status == 1 && ran.stderr.contains("--max-men"),
        "{}",
        ran.stderr
    );
    assert!(!folder.path("new").exists());
}

#[test]
fn files_of_format_version_1_still_open() {
    let said = Folder::new()
        .run("verify --full --tables TESTS/fixtures/tables-v1")
        .output();
    assert!(
        said.contains("nine: 1 table") && said.contains("three: 3 tables"),
        "{said}"
    );
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut engine = engine_on(&root.join("tests/fixtures/tables-v1"));
    assert!(vectors([3, 3]).count() > 10);
    for (position, expected) in vectors([3, 3]) {
        assert_eq!(
            value(&mut engine, position),
            [format!("response {expected}")]
        );
    }
}

#[cfg(unix)]
#[test]
fn verify_names_a_link_that_leads_nowhere() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("nowhere", folder.path("three.3v3.mtb")).unwrap();
    let ran = folder.run("verify");
    let is_named = ran.stderr.contains("three.3v3.mtb: it is a link");
    assert!(ran.status == 1 && is_named, "{}", ran.stderr);
}
