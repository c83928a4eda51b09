//! The person's terminal, or the pipes that stand in for it.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::cli::problem::Problem;
use crate::text::echo;

pub struct Console {
    editor: DefaultEditor,
}

impl Console {
    pub fn new() -> Result<Self, Problem> {
        let config = Config::builder().auto_add_history(true).build();
        let editor = DefaultEditor::with_config(config).map_err(failure)?;
        Ok(Self { editor })
    }

    /// The next line, or `None` at the end of input.
    pub fn ask(&mut self, prompt: &str) -> Result<Option<String>, Problem> {
        let line = match self.editor.readline(prompt) {
            Ok(line) => line,
            Err(ReadlineError::Eof) => return Ok(None),
            Err(ReadlineError::Interrupted) => return Err(Problem::Interrupted(None)),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                char::REPLACEMENT_CHARACTER.into()
            }
            Err(error) => return Err(failure(error)),
        };
        if !io::stdin().is_terminal() {
            say(format_args!("{prompt}{}", echo(&line)))?;
        }
        Ok(Some(line))
    }
}

/// Writes a line. Its colours are dropped unless the terminal and the user want them.
pub fn say(line: impl Display) -> Result<(), Problem> {
    Ok(anstream::stdout().write_all(format!("{line}\n").as_bytes())?)
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
fn failure(error: ReadlineError) -> Problem {
    Problem::Failed(format!("cannot read the terminal: {error}"))
}
