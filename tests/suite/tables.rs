//! Solving table files, verifying them and reading values from them.

use std::fs;
use std::path::Path;

use crate::commands::Folder;
use crate::harness::Engine;
use crate::table_files::{FOUR_MEN, engine_on, solved, value, vectors};

#[test]
fn solved_endgames_verify_and_give_the_vectors_values() {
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
fn a_whole_game_is_verified_in_full() {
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

const VARIANT_FILE: &str = "\
[club]
base = 'nine-nofly'
flying = true

[strict]
base = 'nine'
remill-ban = true

[ladder]
lines = ['a1 b1 c1', 'a2 b2 c2', 'a1 a2', 'c1 c2']
men = 3
";

#[test]
fn a_variant_with_the_rules_of_nine_solves_and_uses_its_tables() {
    let tables = Folder::new();
    tables.write("mine.toml", VARIANT_FILE);
    let solve = "solve club --variant-file mine.toml --max-men 3";
    let said = tables.run(solve).output();
    assert!(said.starts_with("club: wrote 1 table"), "{said}");
    let released = include_bytes!("../fixtures/tables-v1/nine.3v3.mtb");
    assert!(fs::read(tables.path("nine.3v3.mtb")).unwrap() == released);

    let mut engine = engine_on(&tables.path(""));
    let file = tables.path("mine.toml");
    engine.tell(&format!(
        "setoption name VariantPath value {}",
        file.display()
    ));
    let (position, expected) = vectors([3, 3]).next().unwrap();
    let mut value_in = |name| value(&mut engine, &position.replace("nine", name));
    assert_eq!(value_in("club"), [format!("response {expected}")]);
    assert_eq!(value_in("strict"), ["response unknown"]);
}

#[test]
fn a_variant_that_cannot_be_solved_is_refused_with_the_reason() {
    let folder = Folder::new();
    folder.write("mine.toml", VARIANT_FILE);
    folder.write("bad.toml", "[club]\nbase = 'nine'\nflyng = true");
    for (arguments, status, reason) in [
        (
            "strict --variant-file mine.toml",
            1,
            "strict cannot be solved: it differs from nine by remill-ban = true",
        ),
        ("ladder --variant-file mine.toml", 1, "only the boards of"),
        ("morabaraba --max-men 4", 1, "remill-ban = true"),
        ("nine-safemills", 1, "protection = \"always\""),
        ("club", 2, "unknown variant 'club'"),
        ("club --variant-file bad.toml", 1, "bad.toml: line 3"),
        ("club --variant-file none.toml", 1, "none.toml"),
    ] {
        let ran = folder.run(&format!("solve {arguments} --tables new"));
        let is_clear = ran.status == status && ran.stderr.contains(reason);
        assert!(is_clear, "{arguments}: {}", ran.stderr);
        assert!(!folder.path("new").exists());
    }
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
