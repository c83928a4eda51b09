//! The terminal, or the pipes that stand in for it: reading lines, and writing text and boards.

use std::fmt::Display;
use std::io::{self, IsTerminal, Stdin, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::cli::error::CliError;
use crate::stdio::{self, Blocking};
use crate::text::echo;
use crate::text::lines::{ByteLines, LoneCr};

/// This is far more than any move or command needs.
const MAX_PIPED_LINE_BYTES: usize = 1024;
const PARAGRAPH_WIDTH: usize = 79;

const SEATS: [AnsiColor; 4] = [
    AnsiColor::Yellow,
    AnsiColor::Cyan,
    AnsiColor::Green,
    AnsiColor::Magenta,
];
const LAST_MOVE: Style = AnsiColor::Red.on_default().bold();
const BOARD: Style = Style::new().dimmed();

/// Where the person's lines come from.
pub enum Console {
    Terminal(Box<DefaultEditor>),
    /// The line editor can read a pipe too, but it sets no limit on a line's length.
    Pipe(ByteLines<Blocking<Stdin>>),
}

impl Console {
    pub fn new() -> Result<Self, CliError> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe(ByteLines::with_lone_cr(
                stdio::stdin(),
                LoneCr::IsText,
            )));
        }
        let config = Config::builder().auto_add_history(true).build();
        let editor = DefaultEditor::with_config(config).map_err(unreadable)?;
        Ok(Self::Terminal(Box::new(editor)))
    }

    /// The next line, or `None` at the end of input.
    pub fn ask(&mut self, prompt: &str) -> Result<Option<String>, CliError> {
        let editor = match self {
            Self::Terminal(editor) => editor,
            Self::Pipe(pipe) => return ask_pipe(pipe, prompt),
        };
        match editor.readline(prompt) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof) => Ok(None),
            Err(ReadlineError::Interrupted) => Err(CliError::Interrupted(None)),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Ok(Some(char::REPLACEMENT_CHARACTER.into()))
            }
            Err(error) => Err(unreadable(error)),
        }
    }
}

/// Reads a line from a pipe, and echoes it after the prompt as a terminal would.
fn ask_pipe(pipe: &mut ByteLines<impl io::Read>, prompt: &str) -> Result<Option<String>, CliError> {
    let Some(line) = pipe.read().map_err(unreadable)? else {
        return Ok(None);
    };
    if line.len() > MAX_PIPED_LINE_BYTES {
        let cause = format!("a line is over {MAX_PIPED_LINE_BYTES} bytes");
        return Err(unreadable(cause));
    }
    let line = String::from_utf8_lossy(line).into_owned();
    say(format_args!("{prompt}{}", echo(&line)))?;
    Ok(Some(line))
}

/// Writes a line. Its colours are dropped unless the terminal and the user want them.
pub fn say(line: impl Display) -> Result<(), CliError> {
    let line = format!("{line}\n");
    Ok(match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => write!(stdio::stdout(), "{}", anstream::adapter::strip_str(&line)),
        // An older Windows console needs the colour codes turned into system calls.
        _ if cfg!(windows) => anstream::stdout().write_all(line.as_bytes()),
        _ => stdio::stdout().write_all(line.as_bytes()),
    }?)
}

/// Breaks each line of `text` so that it fits a terminal.
pub fn wrap(text: &str) -> String {
    textwrap::fill(text, PARAGRAPH_WIDTH)
}

/// Writes a board's diagram, indented and in colour.
pub fn draw(diagram: &[String]) -> Result<(), CliError> {
    let indented = diagram.iter().map(|line| format!("  {line}"));
    let lines: Vec<_> = indented.map(|line| paint(line.trim_end())).collect();
    say(format_args!("\n{}\n", lines.join("\n")))
}

/// Adds colour and line-drawing characters. Nothing is shown by colour alone.
fn paint(line: &str) -> String {
    let seat = |seat: usize| SEATS[seat].on_default().bold();
    // A digit is a Morra piece only inside brackets. Elsewhere it is part of a name.
    let mut is_bracketed = false;
    let painted = line.chars().map(|symbol| {
        is_bracketed = matches!(symbol, '(' | '[') || (is_bracketed && symbol != ' ');
        let (style, glyph) = match symbol {
            'W' => (seat(0), symbol),
            'B' => (seat(1), symbol),
            '1'..='4' if is_bracketed => (seat(symbol as usize - '1' as usize), symbol),
            '[' | ']' => (LAST_MOVE, symbol),
            'x' if is_bracketed => (LAST_MOVE, '×'),
            '.' => (Style::new(), '·'),
            '>' => (BOARD, '→'),
            '-' => (BOARD, '─'),
            '|' => (BOARD, '│'),
            '/' | '\\' => (BOARD, symbol),
            _ => (Style::new(), symbol),
        };
        format!("{style}{glyph}{style:#}")
    });
    painted.collect()
}

fn unreadable(cause: impl Display) -> CliError {
    CliError::Failed(format!("cannot read the input: {cause}"))
}
