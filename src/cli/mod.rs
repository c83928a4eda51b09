//! The command line. Each subcommand has a file: arguments in, text out.

use std::io::{self, BufReader, BufWriter};
use std::process::ExitCode;

use clap::Parser;

use crate::protocol::{self, OnError, Verdict};

const EXAMPLES: &str = "\
With no subcommand, moriarty speaks a UCI-like protocol on stdin and stdout; type 'help' there.

Example:
  printf 'position startpos moves d2 d6\\ngo movetime 500\\n' | moriarty";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    /// Exit with status 1 at the first protocol error
    #[arg(long)]
    strict: bool,
}

/// Does what the process's arguments ask, and gives its exit status.
#[must_use]
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    speak_protocol(if cli.strict {
        OnError::Quit
    } else {
        OnError::GoOn
    })
}

fn speak_protocol(on_error: OnError) -> ExitCode {
    let (input, output) = (BufReader::new(io::stdin()), BufWriter::new(io::stdout()));
    match protocol::run(input, output, on_error) {
        Ok(Verdict::Accepted) => ExitCode::SUCCESS,
        Ok(Verdict::Refused) => ExitCode::FAILURE,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
