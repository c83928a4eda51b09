//! The tools for work on the engine: `bench`, and `lab`, which makes the built-in data.

use std::fs;

use crate::commands::Folder;
use crate::table_files::{FOUR_MEN, solved};

const BOOK: &[u8] = include_bytes!("../../src/morris/player/nine.book");

/// A folder with the tables that the book holds, which only a full solve could make again.
fn first_plies() -> Folder {
    const MEN_AT: usize = 42;
    let tables = Folder::new();
    let mut rest = BOOK.strip_prefix(b"MoriBok\x01").unwrap();
    while let Some((length, after)) = rest.split_first_chunk() {
        let file;
        (file, rest) = after.split_at(u32::from_le_bytes(*length) as usize);
        let [mover, other, mover_hand, other_hand] = *file[MEN_AT..].first_chunk().unwrap();
        let name = format!("nine.{mover}+{mover_hand}v{other}+{other_hand}.mtb");
        tables.write(&name, file);
    }
    tables
}

#[test]
fn bench_repeats_its_node_count() {
    let nodes = || {
        let said = Folder::new().run("bench --depth 5").output();
        said.split(' ').next().unwrap().parse::<u64>().unwrap()
    };
    assert!(nodes() > 1000);
    assert_eq!(nodes(), nodes());
}

#[test]
fn the_lab_is_not_offered_to_players() {
    let folder = Folder::new();
    assert!(!folder.run("--help").output().contains("  lab "));
    assert!(folder.run("lab --help").output().contains("moriarty lab"));
}

#[test]
fn the_book_is_made_again_from_its_tables() {
    let tables = first_plies();
    tables.run("lab book nine.book").output();
    assert!(fs::read(tables.path("nine.book")).unwrap() == BOOK);
}

#[test]
fn the_networks_and_books_take_under_six_megabytes() {
    let files = ["evaluation", "player"].into_iter().flat_map(|module| {
        fs::read_dir(format!(
            "{}/src/morris/{module}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
    });
    let paths = files.map(|file| file.unwrap().path());
    let data = paths.filter(|path| {
        path.extension()
            .is_some_and(|it| it == "net" || it == "book")
    });
    let bytes: u64 = data.map(|path| path.metadata().unwrap().len()).sum();
    assert!((1..6_000_000).contains(&bytes), "{bytes}");
}

#[test]
fn training_repeats_byte_for_byte() {
    let tables = solved(FOUR_MEN);
    let [first, second] = ["first", "second"].map(|name| {
        tables
            .run(&format!("lab train nine {name} --games 20"))
            .output();
        fs::read(tables.path(name)).unwrap()
    });
    assert!(first.starts_with(b"MoriNet\x01") && first == second);
}

#[test]
fn any_rule_set_on_three_squares_is_trained_with_or_without_tables() {
    let tables = solved(FOUR_MEN);
    for (variant, labels) in [
        ("lasker", "--endgames-of nine"),
        ("nine", "--quick-probes --weight-bits 5"),
        ("dasanqi", "--no-tables"),
    ] {
        let ran = tables.run(&format!("lab train {variant} net --games 20 {labels}"));
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        assert!(
            fs::read(tables.path("net"))
                .unwrap()
                .starts_with(b"MoriNet\x01")
        );
    }
    for (task, cause) in [
        ("train six net --games 1 --no-tables", "three squares"),
        (
            "train twelve net --games 1 --endgames-of nine",
            "different boards",
        ),
        ("book file", "the whole game"),
    ] {
        let ran = tables.run(&format!("lab {task}"));
        assert!(
            ran.status != 0 && ran.stderr.contains(cause),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_win_rate_model_is_fitted_beside_the_others_and_then_checked() {
    let folder = Folder::new();
    let run = |variant, flags| {
        folder.run(&format!(
            "lab wdl {variant} models.toml --games 4 --nodes 50 {flags}"
        ))
    };
    assert!(
        run("russian", "--check")
            .stderr
            .contains("no model of russian")
    );
    run("russian", "").output();
    run("dooz", "").output();
    let models = fs::read_to_string(folder.path("models.toml")).unwrap();
    assert!(
        models.contains("[russian]") && models.contains("[dooz]"),
        "{models}"
    );
    assert!(
        run("russian", "--check")
            .output()
            .contains("The widest gap for draw is")
    );
}

#[test]
fn openings_are_as_many_as_asked_for() {
    let tables = first_plies();
    let openings = tables.run("lab openings --count 5").output();
    assert_eq!(openings.matches(" w 7 7 0 3\n").count(), 5, "{openings}");
    let too_many = tables.run("lab openings --count 5 --plies 1");
    assert!(
        too_many.stderr.contains("only 4 such"),
        "{}",
        too_many.stderr
    );
}

#[test]
fn critical_positions_make_an_exam() {
    let tables = solved(FOUR_MEN);
    // White must fly to g7, or Black does and takes a man.
    let position = "nine BB./B../.../....../W../.W./..W w 0 0 0 30";
    tables.write("game.pgn", format!("[FEN \"{position}\"]\n\n30. g1-g7 *\n"));
    let set = tables.run("lab critical game.pgn").output();
    let row = format!("{position}\twin\t");
    assert!(set.contains(&row) && set.ends_with("-g7\n"), "{set}");

    tables.write("set.tsv", format!("{set}{row}g1-d1\n"));
    for exam in ["exam", "lab exam"] {
        let marks = tables
            .run(&format!("{exam} set.tsv ENGINE depth=2"))
            .output();
        assert!(marks.ends_with("1 error in 2 positions\n"), "{marks}");
    }
}

#[test]
fn the_lab_refuses_missing_and_damaged_tables() {
    let folder = Folder::new();
    let refusals = |cause| {
        for task in [
            "train nine file --games 1",
            "book file",
            "openings",
            "critical -",
        ] {
            let ran = folder.run(&format!("lab {task}"));
            ran.assert_fails(1, cause);
        }
    };
    refusals("no tables of nine");
    folder.write("nine.3v3.mtb", "");
    refusals("nine.3v3.mtb: it is cut short");
}
