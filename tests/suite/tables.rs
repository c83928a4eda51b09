//! Table files: solving, verifying and playing by them, whole and damaged.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use tempfile::TempDir;

use crate::harness::{Engine, field, moriarty, scratch};

const SOLVE: [&str; 4] = ["solve", "nine", "--max-men", "4"];

fn run(tables: &TempDir, arguments: &[&str]) -> (Option<i32>, String) {
    let Output {
        status,
        stdout,
        stderr,
    } = moriarty(tables).args(arguments).output().unwrap();
    (
        status.code(),
        String::from_utf8([stdout, stderr].concat()).unwrap(),
    )
}

fn solved() -> TempDir {
    let tables = scratch();
    assert_eq!(run(&tables, &SOLVE).0, Some(0));
    tables
}

fn files(tables: &TempDir) -> BTreeMap<String, Vec<u8>> {
    let paths = fs::read_dir(tables)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .map(|path| {
            (
                path.file_name().unwrap().to_str().unwrap().to_owned(),
                fs::read(&path).unwrap(),
            )
        })
        .collect()
}

fn engine_on(folder: &Path) -> Engine {
    Engine::start_with(|command| _ = command.env("MORIARTY_TABLES", folder))
}

/// The vectors' positions with these men on the board, the mover's or not, and their values.
fn vectors(men: [usize; 2]) -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = include_str!("../vectors/values-nine.tsv")
        .lines()
        .skip(1)
        .filter_map(|line| line.split_once('\t'));
    rows.filter(move |(position, _)| ['W', 'B'].map(|man| position.matches(man).count()) == men)
}

fn value(engine: &mut Engine, position: &str) -> Vec<String> {
    engine.ask(format!("position fen {position}\nquery value"))
}

#[test]
fn solved_endings_verify_and_give_the_vectors_values() {
    let tables = solved();
    let (status, said) = run(&tables, &["verify"]);
    assert_eq!(
        (status, said.as_str()),
        (Some(0), "nine: 4 tables checked, 4000 positions proved\n")
    );
    let mut engine = Engine::start();
    engine.tell(&format!(
        "setoption name TablePath value {}",
        tables.path().display()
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
    let tables = scratch();
    let (_, said) = run(&tables, &["solve", "three"]);
    assert!(said.contains("the start position is: win 1\n"), "{said}");
    let (status, said) = run(&tables, &["verify", "--full"]);
    assert!(
        status == Some(0) && said.starts_with("three: 3 tables checked"),
        "{said}"
    );
}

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
            // The tables rule a mate out, so even this is answered at once.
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
fn lines_of_an_ending_in_memory_come_best_first() {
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
fn only_a_sure_value_gets_a_solved_score() {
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
    let tables = solved();
    let mut engine = engine_on(tables.path());
    let known = value(&mut engine, "nine WWW/B.B/.../B....B/.W./.B./... wx 0 0");
    let said = engine.ask("go depth 1");
    let given = known[0].replace("response", "value");
    assert!(said[0].contains(&format!("{given} pv x")), "{said:?}");
}

#[test]
fn verify_names_a_missing_file_and_proves_something() {
    let tables = solved();
    assert_eq!(run(&tables, &["verify", "--sample", "0"]).0, Some(2));
    fs::remove_file(tables.path().join("nine.3v4.mtb")).unwrap();
    let (status, said) = run(&tables, &["verify"]);
    assert!(
        status == Some(1) && said.contains("nine.3v4.mtb: it is missing"),
        "{said}"
    );
    assert_eq!(said.lines().count(), 1, "{said}");
}

#[test]
fn a_bad_file_is_named_left_unused_and_made_again() {
    type Damage = fn(&mut Vec<u8>, &[u8]);
    let damages: [(Damage, &str); 7] = [
        (|file, _| file.truncate(file.len() / 2), "cut short"),
        (|file, _| file.clear(), "cut short"),
        (|file, _| *file.last_mut().unwrap() ^= 1, "is damaged"),
        (|file, _| file[70] ^= 1, "list of blocks is damaged"),
        (|file, _| file[8] = 2, "format version 2"),
        (
            |file, _| *file = b"a letter".to_vec(),
            "not a Moriarty table",
        ),
        (|file, other| *file = other.to_vec(), "another table"),
    ];
    let tables = solved();
    let (whole, path) = (files(&tables), tables.path().join("nine.4v3.mtb"));
    let (position, _) = vectors([4, 3])
        .find(|(position, value)| position.contains(" w ") && *value == "draw")
        .unwrap();
    for (damage, cause) in damages {
        let mut file = whole["nine.4v3.mtb"].clone();
        damage(&mut file, &whole["nine.3v4.mtb"]);
        fs::write(&path, file).unwrap();
        let is_named = |said: &str| said.contains("nine.4v3.mtb") && said.contains(cause);

        let mut engine = engine_on(tables.path());
        let answers = value(&mut engine, position);
        assert!(
            answers.contains(&"response unknown".to_owned()),
            "{answers:?}"
        );
        assert!(
            answers
                .iter()
                .any(|line| line.starts_with("info string error: ") && is_named(line)),
            "{answers:?}"
        );
        assert_ne!(engine.best_move("depth 3"), "(none)");

        let (status, said) = run(&tables, &["verify"]);
        assert!(status == Some(1) && is_named(&said), "{said}");
        let (status, said) = run(&tables, &SOLVE);
        assert!(
            status == Some(0) && said.contains("wrote 1 table"),
            "{said}"
        );
        assert!(files(&tables) == whole);
    }
}

#[test]
fn a_file_cut_short_while_open_gives_no_wrong_value() {
    let tables = solved();
    let mut engine = engine_on(tables.path());
    let mut rows = vectors([4, 4]);
    let (position, expected) = rows.next().unwrap();
    assert_eq!(
        value(&mut engine, position),
        [format!("response {expected}")]
    );
    fs::File::options()
        .write(true)
        .open(tables.path().join("nine.4v4.mtb"))
        .unwrap()
        .set_len(100)
        .unwrap();
    let mut said = Vec::new();
    for (position, expected) in rows {
        let mut answers = value(&mut engine, position);
        said.extend(answers.extract_if(.., |line| line.starts_with("info")));
        assert!(
            answers == ["response unknown"] || answers == [format!("response {expected}")],
            "{answers:?}"
        );
    }
    assert!(
        said.len() == 1 && said[0].contains("nine.4v4.mtb: it is cut short"),
        "{said:?}"
    );
}

#[test]
fn killed_and_rival_solves_end_in_the_same_files() {
    let (whole, tables) = (files(&solved()), scratch());
    let start = || {
        moriarty(&tables)
            .args(SOLVE)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for milliseconds in [3, 10, 20, 40, 60] {
        let mut solve = start();
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        solve.kill().unwrap();
        solve.wait().unwrap();
    }
    fs::write(tables.path().join("nine.4v4.mtbAb12Cd.unfinished"), "half").unwrap();
    for mut solve in [start(), start()] {
        assert!(solve.wait().unwrap().success());
    }
    assert!(files(&tables) == whole);
}

#[cfg(target_os = "linux")]
#[test]
fn a_solve_without_room_says_so_and_loses_nothing() {
    let tables = scratch();
    let limited = |limit: &str, arguments: &str| {
        let script = format!("ulimit {limit}; exec \"$0\" {arguments} --threads 2");
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_moriarty")])
            .env("MORIARTY_TABLES", tables.path())
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let said = limited("-v 1000000", "solve nine");
    assert!(
        said.contains("GB of memory") && said.contains("would fit"),
        "{said}"
    );
    let said = limited("-f 8", &SOLVE.join(" "));
    assert!(said.contains("cannot write"), "{said}");
    assert_eq!(run(&tables, &SOLVE).0, Some(0));
    assert!(files(&tables) == files(&solved()));
}

#[test]
fn files_of_format_version_1_still_open() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/tables-v1");
    let (status, said) = run(
        &scratch(),
        &["verify", "--tables", folder.to_str().unwrap()],
    );
    assert!(
        status == Some(0) && said.contains("nine: 1 table") && said.contains("three: 3 tables"),
        "{said}"
    );
    let mut engine = engine_on(&folder);
    for (position, expected) in vectors([3, 3]) {
        assert_eq!(
            value(&mut engine, position),
            [format!("response {expected}")]
        );
    }
}

#[test]
fn bench_repeats_its_node_count() {
    let nodes = || {
        run(&scratch(), &["bench", "--depth", "5"])
            .1
            .split(' ')
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    assert!(nodes() > 1000);
    assert_eq!(nodes(), nodes());
}
