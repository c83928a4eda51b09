//! Runs subcommands of the real binary in a scratch folder.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::{BINARY, moriarty, scratch};

/// The flags for Morra on a board that is quick to solve.
pub const SMALL_MORRA: &str = "--variant morra --board TESTS/boards/small.toml";
/// A board file on which even a game of four is solved at once.
pub const TINY_BOARD: &str = "name = 'tiny'\nrings = [4]\n[spots]\na2 = 'centre'";

/// A scratch folder, which is both the working folder and the tables folder.
pub struct Folder(TempDir);

/// The exit status and the output of a finished command.
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(scratch())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// In `line`, `ENGINE` enters our own engine, and `TESTS` is the folder of the tests.
    pub fn command(&self, line: &str) -> Command {
        let mut command = moriarty(&self.0);
        for word in line.split_whitespace() {
            match word {
                "ENGINE" => command.args(["--engine", &format!("cmd={BINARY}")]),
                _ => command
                    .arg(word.replace("TESTS", concat!(env!("CARGO_MANIFEST_DIR"), "/tests"))),
            };
        }
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        finish(&mut self.command(line), b"")
    }
}

/// Runs a command to its end, with `input` on stdin.
pub fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let Some(status) = output.status.code() else {
        panic!("ended by {}: {stderr}", output.status);
    };
    Ran {
        status,
        stdout,
        stderr,
    }
}

impl Ran {
    /// The output of a command that must have succeeded.
    pub fn output(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    /// Checks the exit status, and that stderr contains `text`.
    #[track_caller]
    pub fn assert_fails(&self, status: i32, text: &str) {
        let stderr = &self.stderr;
        assert_eq!(self.status, status, "{stderr}");
        assert!(stderr.contains(text), "no '{text}' in {stderr}");
    }

    pub fn json(self) -> Value {
        serde_json::from_str(&self.output()).unwrap()
    }
}

/// The value of a tag in each game that has it.
pub fn tag_values<'a>(pgn: &'a str, name: &str) -> Vec<&'a str> {
    let start = format!("[{name} \"");
    pgn.lines()
        .filter_map(|line| line.strip_prefix(&start)?.strip_suffix("\"]"))
        .collect()
}

/// The moves of a match's games that came from their openings.
pub fn book_moves(pgn: &str) -> Vec<&str> {
    let words: Vec<_> = pgn.split_whitespace().collect();
    let marked = words.windows(2).filter(|pair| pair[1] == "{book}");
    marked.map(|pair| pair[0]).collect()
}
