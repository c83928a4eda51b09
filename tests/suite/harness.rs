//! Drives the real binary.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Write as _};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_moriarty");

/// Only a hang takes this long, however loaded the machine.
const TIMEOUT: Duration = Duration::from_mins(2);

/// An unknown command: its error comes after the answers to everything before it.
const MARKER: &str = "end-of-answers";

/// The binary, run from the project's root with `tables` as its tables folder.
pub fn moriarty(tables: &TempDir) -> Command {
    let mut command = Command::new(BINARY);
    command
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env("MORIARTY_TABLES", tables.path())
        // The scripts that stand in for other engines run this one.
        .env("REAL_ENGINE", BINARY)
        .env_remove("RUST_LOG");
    command
}

pub fn scratch() -> TempDir {
    TempDir::new().expect("a scratch folder")
}

/// The built-in regional rule sets.
pub const REGIONAL_VARIANTS: [&str; 11] = [
    "morabaraba",
    "sesotho",
    "russian",
    "dooz",
    "nerenchi",
    "chamgonu",
    "zhiqi",
    "dasanqi",
    "chengsanqi",
    "mulmulan",
    "elfilja",
];

/// A running engine.
pub struct Engine {
    child: Child,
    input: Option<ChildStdin>,
    output: Receiver<String>,
    _tables: TempDir,
}

impl Engine {
    pub fn start() -> Self {
        Self::start_with(|_| {})
    }

    pub fn start_with(configure: impl FnOnce(&mut Command)) -> Self {
        let tables = scratch();
        let mut command = moriarty(&tables);
        configure(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let mut child = command.spawn().expect("the engine starts");
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap()).ok()));
        Self {
            input: child.stdin.take(),
            child,
            output,
            _tables: tables,
        }
    }

    #[cfg(target_os = "linux")]
    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// Sends one or more lines without waiting for anything.
    pub fn send(&mut self, lines: impl AsRef<[u8]>) {
        let bytes = [lines.as_ref(), b"\n"].concat();
        self.input
            .as_mut()
            .unwrap()
            .write_all(&bytes)
            .expect("the engine reads");
    }

    /// The output up to and including the first line that contains `text`.
    pub fn read_through(&mut self, text: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.contains(text)) {
            let line = self.read_line();
            lines.push(line.unwrap_or_else(|| panic!("no '{text}' in {lines:#?}")));
        }
        lines
    }

    /// Sends lines and returns their answers. A bounded search is awaited, an unbounded one is not.
    pub fn ask(&mut self, lines: impl AsRef<[u8]>) -> Vec<String> {
        self.send([lines.as_ref(), b"\n", MARKER.as_bytes()].concat());
        let mut answers = self.read_through(MARKER);
        answers.pop();
        answers
    }

    /// Sends commands that must be accepted in silence.
    pub fn tell(&mut self, lines: &str) {
        assert_eq!(self.ask(lines), [""; 0], "after {lines}");
    }

    /// What follows `response`.
    pub fn query(&mut self, subject: &str) -> String {
        let answers = self.ask(format!("query {subject}"));
        assert_eq!(answers.len(), 1, "{answers:?}");
        answers[0]
            .strip_prefix("response")
            .expect("a response")
            .trim()
            .to_owned()
    }

    /// The answer to a query that gives JSON.
    pub fn query_json<T: DeserializeOwned>(&mut self, subject: &str) -> T {
        serde_json::from_str(&self.query(subject)).unwrap()
    }

    /// The answer to a query that gives a list of numbers.
    pub fn query_numbers(&mut self, subject: &str) -> Vec<f64> {
        let answer = self.query(subject);
        answer
            .split(' ')
            .map(|word| word.parse().unwrap())
            .collect()
    }

    /// The names of the variants that the handshake lists.
    pub fn variants(&mut self) -> Vec<String> {
        let handshake = self.ask("uci");
        let is_listing = |line: &&String| line.starts_with("option name Variant ");
        let listing = handshake.iter().find(is_listing).unwrap();
        listing.split(" var ").skip(1).map(String::from).collect()
    }

    /// The move that a `go` with these limits answers.
    pub fn best_move(&mut self, limits: &str) -> String {
        self.send(format!("go {limits}"));
        let answers = self.read_through("bestmove");
        assert!(
            !answers.iter().any(|line| line.contains("error")),
            "{answers:?}"
        );
        answers
            .last()
            .unwrap()
            .split(' ')
            .nth(1)
            .unwrap()
            .to_owned()
    }

    /// Ends the input, and returns the rest of the output with the exit status.
    pub fn finish(mut self) -> (Vec<String>, ExitStatus) {
        self.input = None;
        self.await_exit()
    }

    /// The rest of the output and the exit status, of an engine that exits by itself.
    pub fn await_exit(mut self) -> (Vec<String>, ExitStatus) {
        let lines = std::iter::from_fn(|| self.read_line()).collect();
        (lines, self.child.wait().unwrap())
    }

    fn read_line(&mut self) -> Option<String> {
        match self.output.recv_timeout(TIMEOUT) {
            Ok(line) => Some(line),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("the engine hangs"),
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Pipes a whole script through the engine, which must exit with status 0.
pub fn pipe(script: impl AsRef<[u8]>) -> Vec<String> {
    let mut engine = Engine::start();
    engine.send(script);
    let (lines, status) = engine.finish();
    assert!(status.success(), "{status}");
    lines
}

pub fn is_search_info(line: &str) -> bool {
    line.starts_with("info depth")
}

/// The word after `name` in a line.
pub fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').skip_while(|word| *word != name).nth(1)
}

/// Compares a transcript with its snapshot, which need not repeat the script in its header.
macro_rules! snapshot {
    ($transcript:expr) => {
        insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!($transcript) })
    };
}
pub(crate) use snapshot;

/// Each line of a script, marked `>`, with its answers. Whatever tuning may change is redacted.
pub fn transcript(script: &str) -> String {
    interleave(script, |mut answers| {
        // The list of options stands in one snapshot only.
        answers.retain(|line| !is_search_info(line) && !line.starts_with("option "));
        let redact = |line: String| match field(&line, "bestmove") {
            None | Some("none" | "(none)") => line,
            Some(token) if token.starts_with("seal:") => "bestmove seal:[hash]".into(),
            Some(_) => "bestmove [move]".into(),
        };
        answers.into_iter().map(redact).collect()
    })
}

/// A transcript for positions with one right answer: it keeps the move and the final score.
pub fn forced_transcript(script: &str) -> String {
    interleave(script, |mut answers| {
        let last_info = answers.iter().rfind(|line| is_search_info(line)).cloned();
        answers.retain(|line| !is_search_info(line));
        if let Some(info) = last_info {
            let score = info.split(' ').skip_while(|word| *word != "score").take(3);
            answers.insert(
                0,
                format!("info [...] {}", score.collect::<Vec<_>>().join(" ")),
            );
        }
        answers
    })
}

fn interleave(script: &str, redact: impl Fn(Vec<String>) -> Vec<String>) -> String {
    let mut engine = Engine::start();
    let mut text = String::new();
    for line in script.trim().lines().map(str::trim) {
        match line.chars().next() {
            None | Some('#') => writeln!(text, "{line}").unwrap(),
            Some(_) => writeln!(text, "> {line}").unwrap(),
        }
        for mut answer in redact(engine.ask(line)) {
            if let Some(start) = answer.find("TablePath type string default ") {
                answer.replace_range(start.., "TablePath type string default [folder]");
            }
            writeln!(
                text,
                "{}",
                answer.replace(env!("CARGO_PKG_VERSION"), "[version]")
            )
            .unwrap();
        }
    }
    let (rest, status) = engine.finish();
    assert!(rest.is_empty() && status.success(), "{rest:?}, {status}");
    text
}
