//! The command line. Each subcommand has a file or a folder, which takes arguments and prints text.
//!
//! The subcommands share the other files:
//!
//! | file | job |
//! |---|---|
//! | `games`, `tables`, `engine` | the flags that choose the rules, the tables folder and one engine |
//! | `records` | going through the games of a file |
//! | `files` | refusing an output file that is also an input |
//! | `error` | errors, warnings and exit statuses |
//! | `signals` | Ctrl-C and other signals |

mod analyse;
mod bench;
mod board;
mod check;
mod completions;
mod convert;
mod engine;
mod error;
mod exam;
mod files;
mod games;
mod lab;
mod matches;
mod play;
mod records;
mod report;
mod sample;
mod signals;
mod solve;
mod tables;
mod verify;

use std::ffi::OsString;
use std::io::BufWriter;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::error::CliError;
#[cfg(any(test, fuzzing))]
pub use self::play::Input as PlayInput;
use crate::protocol::{self, SessionEnd, SessionOptions};
use crate::stdio;

const EXAMPLES: &str = "\
With no subcommand, moriarty speaks a UCI-like protocol on stdin and stdout; type 'help' there.

Examples:
  moriarty play
  printf 'position startpos moves d2 d6\\ngo movetime 500\\n' | moriarty";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    /// Exit with status 1 at the first protocol error
    #[arg(long)]
    strict: bool,
    #[command(subcommand)]
    command: Option<Subcommands>,
}

#[derive(Subcommand)]
enum Subcommands {
    Play(play::Play),
    Analyse(analyse::Analyse),
    Solve(solve::Solve),
    Verify(verify::Verify),
    Match(Box<matches::Match>),
    Report(report::Report),
    Check(check::Check),
    Sample(sample::Sample),
    Exam(exam::Exam),
    Convert(convert::Convert),
    Board(board::Describe),
    Bench(bench::Bench),
    Lab(lab::Lab),
    Completions(completions::Completions),
}

/// Runs the `moriarty` command with the process's arguments, and returns its exit status.
///
/// It takes over the standard streams and Ctrl-C, and after `--help` or bad usage it exits.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     moriarty::run()
/// }
/// ```
#[must_use]
pub fn run() -> ExitCode {
    // Windows' shells leave wildcards to the program.
    run_with(wild::args_os()).into()
}

/// [`run`] with these arguments, of which the first is the program's name.
pub fn run_with(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match matches::translate_fastchess(arguments) {
        Ok(arguments) => Cli::parse_from(arguments),
        Err(error) => return error.report(),
    };
    signals::survive_file_size_limit();
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    share_one_arena_under_a_memory_cap();
    let done = match cli.command {
        None => speak_protocol(cli.strict),
        Some(Subcommands::Play(command)) => command.run(),
        Some(Subcommands::Analyse(command)) => command.run(),
        Some(Subcommands::Solve(command)) => command.run(),
        Some(Subcommands::Verify(command)) => command.run(),
        Some(Subcommands::Bench(command)) => command.run(),
        Some(Subcommands::Lab(command)) => command.run(),
        Some(Subcommands::Match(command)) => command.run(),
        Some(Subcommands::Report(command)) => command.run(),
        Some(Subcommands::Check(command)) => command.run(),
        Some(Subcommands::Sample(command)) => command.run(),
        Some(Subcommands::Exam(command)) => command.run(),
        Some(Subcommands::Convert(command)) => command.run(),
        Some(Subcommands::Board(command)) => command.run(),
        Some(Subcommands::Completions(command)) => command.run(&Cli::command()),
    };
    done.map_or_else(|error| error.report(), |()| 0)
}

/// Under `ulimit -v`, makes all threads allocate from one arena.
///
/// glibc reserves 64 MB of address space for each thread's own arena. A thread that could not get one
/// tries again at every allocation, so it may take the room that a check has just found to be free.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn share_one_arena_under_a_memory_cap() {
    let mut limit = libc::rlimit {
        rlim_cur: libc::RLIM_INFINITY,
        rlim_max: libc::RLIM_INFINITY,
    };
    // SAFETY: the first call only fills in `limit`, and the second takes no pointer.
    unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &raw mut limit);
        if limit.rlim_cur != libc::RLIM_INFINITY {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

fn speak_protocol(is_strict: bool) -> Result<(), CliError> {
    let options = SessionOptions {
        is_strict,
        is_output_closed: Some(stdio::is_stdout_closed),
    };
    match protocol::run(stdio::stdin(), BufWriter::new(stdio::stdout()), options)? {
        SessionEnd::InputEnded => Ok(()),
        SessionEnd::StrictError => Err(CliError::Reported),
    }
}
