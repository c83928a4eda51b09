//! Board files and stored solutions: those of the first release, and folders that give trouble.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::commands::{Folder, finish};
use crate::harness::Engine;

/// The solution of the board `trap` for three players, clockwise, as the first release stored it.
const NAME: &str = "morra-3e829aaf3d6a19c2.solution";
const STORED: &[u8] =
    include_bytes!("../fixtures/morra-solution-v1/morra-3e829aaf3d6a19c2.solution");
const QUESTION: &str = "setoption name BoardFile value trap.toml
    position fen morra a2,b1,a4 1 cw 0
    query value
    query strategy 2";
const GAP_AT: usize = 44;

/// A tables folder that holds the board, and `solution` if there is one.
fn folder_with(solution: Option<&[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("trap.toml", include_str!("../boards/trap.toml"));
    solution.inspect(|bytes| folder.write(NAME, bytes));
    folder
}

/// Reads the answers to the question from the fixture, as `spec/morra-solver.md` describes.
fn stored_answers() -> Vec<f64> {
    let (places, a2, b1, a4) = (6, 1, 4, 3);
    let state = (a2 * places + b1) * places + a4;
    let strategies_at = GAP_AT + 8;
    let values_at = strategies_at + 64 * places * places * places;
    let doubles = |at: usize, count| STORED[at..].as_chunks().0.iter().take(count);
    let answers =
        doubles(values_at + 32 * state, 3).chain(doubles(strategies_at + 64 * state + 32, 4));
    answers.map(|&bytes| f64::from_le_bytes(bytes)).collect()
}

/// Has an engine answer the question, checks the answers, and returns what it logged.
#[track_caller]
fn log_of_right_answers(command: &mut Command) -> String {
    let ran = finish(command, QUESTION.as_bytes());
    let log = ran.stderr.clone();
    let output = ran.output();
    let words = output.split_whitespace().filter(|&word| word != "response");
    let answers: Vec<f64> = words.map(|word| word.parse().expect(&output)).collect();
    let expected = stored_answers();
    let is_right = |(answer, expected): (&f64, &f64)| (answer - expected).abs() < 1e-11;
    assert!(
        answers.len() == expected.len() && answers.iter().zip(&expected).all(is_right),
        "{answers:?} is not {expected:?}"
    );
    log
}

#[track_caller]
fn has_to_solve(folder: &Folder) -> bool {
    log_of_right_answers(folder.command("").env("RUST_LOG", "info")).contains("; solving")
}

fn drafts(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".unfinished")).collect()
}

/// The fixture with other bytes at one place, and the checksum to go with them.
fn crafted(at: usize, other: &[u8]) -> Vec<u8> {
    let mut bytes = STORED[..STORED.len() - 4].to_vec();
    bytes[at..at + other.len()].copy_from_slice(other);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn a_board_file_of_the_first_release_is_read() {
    let mut engine = Engine::start();
    engine.tell("setoption name BoardFile value tests/fixtures/board-v1/board.toml");
    engine.tell("position fen morra a1,c1 1 cw 0 moves 1+0 0+2");
    assert_eq!(engine.query("fen"), "morra b1,centre 1 cw 2");
    let board: Value = engine.query_json("board");
    assert_eq!(board["name"], "Søren’s <first> & \"best\"");
    assert_eq!(board["rings"], json!([5, 4, 3]));
    assert_eq!(
        board["spots"],
        json!({"a2": "b1", "a5": "c3", "b1": "a4", "b3": "c1", "c2": "centre", "c3": "centre"})
    );
}

#[test]
fn a_solution_of_the_first_release_is_used() {
    assert!(!has_to_solve(&folder_with(Some(STORED))));
    // Only the file can be the source of a wider gap.
    let folder = folder_with(Some(&crafted(GAP_AT, &0.009_85_f64.to_le_bytes())));
    let report = folder.run("board trap.toml --players 3").output();
    assert!(report.contains("gains at most 9.9e-3"), "{report}");
}

#[test]
fn a_solution_that_is_missing_cut_or_made_up_is_solved_once_more() {
    let not_a_number = crafted(GAP_AT + 8, &f64::NAN.to_le_bytes());
    for bytes in [None, Some(&STORED[..100]), Some(&not_a_number)] {
        let folder = folder_with(bytes);
        assert!(has_to_solve(&folder));
        assert!(!has_to_solve(&folder));
    }
}

#[test]
fn a_solution_of_a_later_version_is_named_and_left_alone() {
    let later = b"MORRASOL\x02\0\0\0 and whatever that version holds";
    let folder = folder_with(Some(later));
    let log = log_of_right_answers(&mut folder.command(""));
    assert!(
        log.contains(&format!("{NAME}: it is of version 2")),
        "{log}"
    );
    assert_eq!(fs::read(folder.path(NAME)).unwrap(), later);
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_serves_what_it_holds_and_otherwise_costs_time() {
    for solution in [Some(STORED), None] {
        let folder = folder_with(solution);
        let mut command = folder.unprivileged_command("");
        folder.set_mode("", 0o555);
        let log = log_of_right_answers(&mut command);
        folder.set_mode("", 0o755);
        assert_eq!(
            log.contains("Permission denied"),
            solution.is_none(),
            "{log}"
        );
        assert_eq!(folder.path(NAME).exists(), solution.is_some());
    }
}

#[cfg(unix)]
#[test]
fn a_solution_that_does_not_fit_leaves_nothing_behind() {
    let folder = folder_with(None);
    let log = log_of_right_answers(&mut folder.command_after("ulimit -f 8", ""));
    assert!(log.contains("File too large"), "{log}");
    assert!(!folder.path(NAME).exists() && drafts(&folder).is_empty());
}

/// Kills engines as soon as they start to write, and returns how many left a draft.
fn kill_while_writing(times: usize) -> usize {
    let folder = folder_with(None);
    let mut caught = 0;
    for _ in 0..times {
        let old = drafts(&folder);
        let has_new_draft = || drafts(&folder).iter().any(|draft| !old.contains(draft));
        let mut command = folder.command("board trap.toml --players 3");
        let mut engine = command.stdout(Stdio::null()).spawn().unwrap();
        while !has_new_draft() && engine.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        engine.kill().unwrap();
        engine.wait().unwrap();
        caught += usize::from(has_new_draft());
        assert!(drafts(&folder).len() <= 1);
        if folder.path(NAME).exists() {
            assert!(!has_to_solve(&folder));
            fs::remove_file(folder.path(NAME)).unwrap();
        }
    }
    assert!(has_to_solve(&folder) && drafts(&folder).is_empty());
    caught
}

#[test]
fn engines_killed_while_writing_leave_one_draft_at_most() {
    kill_while_writing(5);
}

#[test]
#[ignore = "the long form, which needs a disk slow enough to be caught at work"]
fn many_engines_killed_while_writing_leave_one_draft_at_most() {
    let caught = kill_while_writing(50);
    println!("{caught} of 50 left a draft");
    assert!(caught >= 2);
}
