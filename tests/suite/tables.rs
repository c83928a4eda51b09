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
        ("solve three --draw-plies 10001", "10000"),
        ("verify --sample 0", "zero"),
        ("bench --depth 101", "1..=100"),
        ("bench --threads 257", "1..=256"),
        ("lab train nine file --games 10000001", "1..=10000000"),
        ("lab openings --plies 19", "1..=18"),
        ("lab openings --count 65536", "0..=65535"),
    ] {
        let ran = Folder::new().run(line);
        ran.assert_fails(2, range);
    }
}

#[test]
fn a_placing_phase_with_rules_of_its_own_is_refused_before_anything_is_written() {
    let folder = Folder::new();
    let ran = folder.run("solve chamgonu --tables new");
    ran.assert_fails(1, "--max-men");
    assert!(!folder.path("new").exists());
}

const VARIANT_FILE: &str = "\
[club]
base = 'nine-nofly'
flying = true

[strict]
base = 'nine'
blocked = 'draws'

[early]
base = 'lasker'
men = 4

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
    let released = include_bytes!("../fixtures/tables-v2/nine.3v3.mtb");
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
            "strict cannot be solved: the solver does not handle blocked = \"draws\"",
        ),
        ("ladder --variant-file mine.toml", 1, "only the boards of"),
        ("russian --max-men 4", 1, "one-time-mills = true"),
        ("morabaraba-safemills", 1, "where mills are always safe"),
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
fn files_of_every_format_version_still_open() {
    for (folder, coverage, rule_sets) in [("tables-v1", "--full", 2), ("tables-v2", "", 4)] {
        let verify = format!("verify --tables TESTS/fixtures/{folder} {coverage}");
        let said = Folder::new().run(&verify).output();
        let has_all = said.contains("nine: 1 table") && said.contains("three: 3 tables");
        assert!(has_all && said.lines().count() == rule_sets, "{said}");
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut engine = engine_on(&root.join("tests/fixtures").join(folder));
        assert!(vectors([3, 3]).count() > 10);
        for (position, expected) in vectors([3, 3]) {
            assert_eq!(
                value(&mut engine, position),
                [format!("response {expected}")]
            );
        }
    }
}

/// Between them, these have slides with men in hand, the re-mill ban, and both ply limits.
#[test]
fn every_kind_of_table_of_version_2_still_opens() {
    let verify = "verify --tables TESTS/fixtures/tables-v2-kinds --full";
    assert_eq!(
        Folder::new().run(verify).output(),
        "six-earlyslides: 16 tables checked, 35395 positions proved\n\
         six-noprotection-remillban-endgame4-plies12: 14 tables checked, 242627 positions proved\n"
    );
}

/// The tables that these lead to are too large to keep, so they cannot be verified. But the engine
/// checks every block of such small files when it opens them.
#[test]
fn tables_of_a_board_that_fills_up_still_open() {
    let kinds = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/tables-v2-kinds");
    let mut engine = engine_on(&kinds.join("full-board"));
    let file = kinds.join("variants.toml");
    engine.tell(&format!(
        "setoption name VariantPath value {}",
        file.display()
    ));
    let rows = include_str!("../fixtures/tables-v2-kinds/full-board/values.tsv");
    for row in rows.lines().skip(1) {
        let (position, expected) = row.split_once('\t').unwrap();
        assert_eq!(
            value(&mut engine, position),
            [format!("response {expected}")]
        );
    }
}

#[test]
fn a_file_of_version_1_is_kept_and_built_on() {
    let (tables, old) = (
        Folder::new(),
        include_bytes!("../fixtures/tables-v1/nine.3v3.mtb"),
    );
    tables.write("nine.3v3.mtb", old);
    let said = tables.run(FOUR_MEN).output();
    assert!(said.contains("wrote 3 tables"), "{said}");
    assert!(fs::read(tables.path("nine.3v3.mtb")).unwrap() == old);
    tables.run("verify").output();
}

#[test]
fn games_with_the_same_endgames_share_their_files() {
    let tables = solved(FOUR_MEN);
    let said = tables.run("solve lasker --max-men 4").output();
    assert!(said.contains("wrote 0 tables"), "{said}");
    tables.write("mine.toml", VARIANT_FILE);
    let said = tables.run("solve early --variant-file mine.toml").output();
    assert!(
        said.contains("wrote 77 tables") && said.contains("the start position is"),
        "{said}"
    );
    let said = tables.run("verify --sample 20").output();
    assert!(said.contains("lasker: 81 tables"), "{said}");

    let mut engine = engine_on(&tables.path(""));
    for (position, expected) in vectors([4, 3]).take(20) {
        for name in ["lasker", "twelve-plain"] {
            let said = value(&mut engine, &position.replace("nine", name));
            assert_eq!(said, [format!("response {expected}")], "{name}");
        }
    }
}

#[test]
fn tables_for_another_ply_limit_are_used_under_that_limit() {
    let tables = solved(FOUR_MEN);
    tables.run("solve nine --max-men 4 --draw-plies 8").output();
    let said = tables.run("verify --sample 50").output();
    assert!(
        said.contains("nine: 4") && said.contains("nine-plies8: 4"),
        "{said}"
    );
    let mut engine = engine_on(&tables.path(""));
    engine.tell("setoption name DrawPlies value 8");
    let mut cursed = 0;
    for (position, expected) in vectors([3, 3]).filter(|(position, _)| position.ends_with(" 0 1")) {
        let expected = match expected.split_once(' ') {
            Some(("win", plies)) if plies.parse::<u32>().unwrap() > 8 => "cursed-win",
            Some(("loss", plies)) if plies.parse::<u32>().unwrap() > 8 => "blessed-loss",
            _ => expected,
        };
        cursed += usize::from(expected.contains('-'));
        assert_eq!(
            value(&mut engine, position),
            [format!("response {expected}")]
        );
    }
    assert!(cursed > 0);
    // The tables for 100 plies cannot tell this, since a longer win follows the capture.
    let mut wins = vectors([3, 4])
        .chain(vectors([4, 3]))
        .filter(|(_, value)| value.starts_with("win"));
    assert!(wins.all(|(position, _)| value(&mut engine, position) != ["response unknown"]));
}

#[test]
fn the_engine_wins_by_the_tables_on_the_general_path() {
    for variant in ["morabaraba", "nine-safemills", "chamgonu"] {
        let tables = solved(&format!("solve {variant} --max-men 5"));
        let mut engine = engine_on(&tables.path(""));
        let positions = [[5, 4], [5, 3], [4, 3], [3, 3]]
            .into_iter()
            .flat_map(vectors);
        let fresh = positions.filter(|(position, _)| position.ends_with(" 0 1"));
        let mut positions = fresh.map(|(position, _)| position.replace("nine", variant));
        let mut games = 0;
        while games < 4
            && let Some(position) = positions.next()
        {
            let said = value(&mut engine, &position).concat();
            if !said.starts_with("response win") || said == "response win 1" {
                continue;
            }
            let winner = engine.query("turn");
            while engine.query("gameover") == "false" {
                let is_winning = engine.query("value").starts_with("win");
                assert_eq!(is_winning, engine.query("turn") == winner, "{position}");
                let played = engine.best_move("depth 1");
                engine.tell(&format!("move {played}"));
            }
            assert_eq!(engine.query("value"), "loss 0", "{position}");
            assert_ne!(engine.query("turn"), winner, "{position}");
            games += 1;
        }
        assert_eq!(games, 4, "{variant}");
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
