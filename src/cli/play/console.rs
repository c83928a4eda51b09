//! The person's terminal, or the pipes that stand in for it.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::cli::problem::Problem;
use crate::text::echo;

/// Far more than any move or command.
const MAX_PIPED_LINE_BYTES: usize = 1024;

pub enum Console {
    Terminal(Box<DefaultEditor>),
    /// The editor would read a pipe too, but it stores a line of any length.
    Pipe,
}

impl Console {
    pub fn new() -> Result<Self, Problem> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe);
        }
        let config = Config::builder().auto_add_history(true).build();
        let editor = DefaultEditor::with_config(config).map_err(unreadable)?;
        Ok(Self::Terminal(Box::new(editor)))
    }

    /// The next line, or `None` at the end of input.
    pub fn ask(&mut self, prompt: &str) -> Result<Option<String>, Problem> {
        let Self::Terminal(editor) = self else {
            return ask_pipe(prompt);
        };
        match editor.readline(prompt) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof) => Ok(None),
            Err(ReadlineError::Interrupted) => Err(Problem::Interrupted(None)),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Ok(Some(char::REPLACEMENT_CHARACTER.into()))
            }
            Err(error) => Err(unreadable(error)),
        }
    }
}

/// Shows the prompt and the line, as a terminal would.
fn ask_pipe(prompt: &str) -> Result<Option<String>, Problem> {
    let mut bytes = Vec::new();
    let mut input = io::stdin().lock().take(MAX_PIPED_LINE_BYTES as u64 + 1);
    if input.read_until(b'\n', &mut bytes).map_err(unreadable)? == 0 {
        return Ok(None);
    }
    let line = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
    if line.len() > MAX_PIPED_LINE_BYTES {
        let cause = format!("a line is over {MAX_PIPED_LINE_BYTES} bytes");
        return Err(unreadable(cause));
    }
    let line = String::from_utf8_lossy(line).into_owned();
    say(format_args!("{prompt}{}", echo(&line)))?;
    Ok(Some(line))
}

/// Writes a line. Its colours are dropped unless the terminal and the user want them.
pub fn say(line: impl Display) -> Result<(), Problem> {
    Ok(anstream::stdout().write_all(format!("{line}\n").as_bytes())?)
}

fn unreadable(cause: impl Display) -> Problem {
    Problem::Failed(format!("cannot read the input: {cause}"))
}
