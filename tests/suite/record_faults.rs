//! `convert`, `analyse` and `play`, when what they write cannot be written.

use std::io::{self, BufRead, BufReader, Write};
use std::process::Stdio;

use crate::commands::{Folder, finish};

const GAME: &str = "[Variant \"three\"]\n1. b2 a1 *\n\n";
const WRITERS: [&str; 4] = [
    "convert games.pgn --to pgn",
    "convert games.pgn --to fen",
    "analyse games.pgn",
    "analyse games.pgn --to json",
];
/// No file may grow past one block, of 512 or 1,024 bytes.
const SIZE_LIMIT: &str = "ulimit -f 1";

#[test]
fn output_that_does_not_fit_is_an_error() {
    let folder = Folder::new();
    // One fails as the output is flushed, and the other on the way.
    for games in [50, 5000] {
        folder.write("games.pgn", GAME.repeat(games));
        for writer in WRITERS {
            let prelude = format!("{SIZE_LIMIT}; exec > out");
            let ran = finish(&mut folder.command_after(&prelude, writer), b"");
            assert_eq!((ran.status, ran.stderr.lines().count()), (1, 1), "{writer}");
            let names_the_output = ran.stderr.starts_with("error: cannot write the output: ");
            assert!(names_the_output, "{}", ran.stderr);
        }
    }
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    let folder = Folder::new();
    folder.write("games.pgn", GAME.repeat(5000));
    for writer in WRITERS.into_iter().chain(["play"]) {
        let (_, closed) = io::pipe().unwrap();
        let output = folder.command(writer).stdout(closed).output().unwrap();
        assert!(output.status.success(), "{writer}: {output:?}");
        assert!(output.stderr.is_empty(), "{writer}: {output:?}");
    }
}

#[test]
fn a_game_is_saved_to_its_last_move_when_the_output_closes() {
    let folder = Folder::new();
    let mut command = folder.command("play --variant three --pgn games.pgn");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"b2\n").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("[B]")));
    drop(lines);
    // It may have noticed already.
    let _ = input.write_all(b"board\n");
    drop(input);
    assert!(child.wait().unwrap().success());
    let position = folder.run("convert games.pgn --to fen").output();
    assert!(position.ends_with(" w 2 2 0 2\n"), "{position}");
}

#[test]
fn a_game_that_does_not_fit_is_printed_and_the_file_is_left_as_it_was() {
    let folder = Folder::new();
    let mut command = folder.command_after(SIZE_LIMIT, "play --variant three --pgn games.pgn");
    let ran = finish(&mut command, "b2\nnew\n".repeat(10).as_bytes());
    assert_eq!(ran.status, 1);
    let (told, error) = ran.stderr.split_once("error: games.pgn: ").unwrap();
    assert!(error.ends_with("the game is above\n"), "{error}");

    let count = |file| {
        let positions = folder.run(&format!("convert {file} --to fen")).output();
        positions.lines().count()
    };
    assert!(count("games.pgn") > 0);
    assert_eq!(count("games.pgn"), told.matches("Saved the game").count());
    assert!(folder.read("games.pgn").ends_with(" *\n\n"));
    folder.write("printed.pgn", &told[told.find("[Event").unwrap()..]);
    assert_eq!(count("printed.pgn"), 1);
}

#[test]
fn a_read_only_folder_or_file_is_refused_before_the_game() {
    let folder = Folder::new();
    folder.write("old.pgn", GAME);
    folder.set_mode("old.pgn", 0o444);
    let commands = ["new.pgn", "old.pgn"].map(|file| {
        let line = format!("play --pgn {file}");
        (file, folder.unprivileged_command(&line))
    });
    folder.set_mode("", 0o555);
    let runs = commands.map(|(file, mut command)| (file, finish(&mut command, b"d2\n")));
    folder.set_mode("", 0o755);
    for (file, ran) in runs {
        assert_eq!((ran.status, &*ran.stdout), (1, ""));
        let refusal = format!("error: {file}: Permission denied");
        assert!(ran.stderr.starts_with(&refusal), "{}", ran.stderr);
    }
    assert_eq!(folder.read("old.pgn"), GAME);
}

#[test]
fn records_are_read_from_a_read_only_folder() {
    let folder = Folder::new();
    folder.write("games.pgn", GAME);
    folder.set_mode("games.pgn", 0o444);
    let commands = WRITERS.map(|writer| folder.unprivileged_command(writer));
    folder.set_mode("", 0o555);
    let runs = commands.map(|mut command| finish(&mut command, b""));
    folder.set_mode("", 0o755);
    for ran in runs {
        assert_eq!(ran.stderr, "");
        assert!(ran.output().contains("three"));
    }
}

#[test]
fn a_file_of_games_is_never_the_output_too() {
    let folder = Folder::new();
    folder.write("games.pgn", GAME);
    std::fs::hard_link(folder.path("games.pgn"), folder.path("link.pgn")).unwrap();
    let others = [
        "convert - --to pgn",
        "report games.pgn",
        "play --pgn games.pgn",
    ];
    for line in WRITERS.into_iter().chain(others) {
        let prelude = format!("{SIZE_LIMIT}; exec < games.pgn >> link.pgn");
        let ran = finish(&mut folder.command_after(&prelude, line), b"");
        assert_eq!(ran.status, 1, "{line}");
        assert!(ran.stderr.contains("is the output too"), "{}", ran.stderr);
        assert_eq!(folder.read("games.pgn"), GAME, "{line}");
    }
}
