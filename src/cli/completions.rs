//! `moriarty completions`

use std::io::{self, Write};

use clap::{Args, Command};
use clap_complete::Shell;

use super::error::CliError;

const EXAMPLES: &str = "\
Examples, each for the shell's start-up file:
  source <(moriarty completions bash)
  moriarty completions fish | source
  moriarty completions powershell | Out-String | Invoke-Expression";

/// Print a script that completes subcommands and flags in a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(self, command: &Command) -> Result<(), CliError> {
        // The generator would panic on a closed stdout.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut listed(command), "moriarty", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}

/// The command without its hidden flags and subcommands, which the generator would offer too.
fn listed(command: &Command) -> Command {
    let arguments = command
        .get_arguments()
        .filter(|argument| !argument.is_hide_set());
    let subcommands = command
        .get_subcommands()
        .filter(|below| !below.is_hide_set());
    let mut listed = Command::new(command.get_name().to_owned())
        .args(arguments)
        .subcommands(subcommands.map(listed));
    if let Some(about) = command.get_about() {
        listed = listed.about(about.clone());
    }
    if let Some(version) = command.get_version() {
        listed = listed.version(version.to_owned());
    }
    listed
}
