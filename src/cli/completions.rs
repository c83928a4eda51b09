//! `moriarty completions`

use std::io::{self, Write};

use clap::{Args, Command};
use clap_complete::Shell;

use super::problem::Problem;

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
    pub fn run(self, mut command: Command) -> Result<(), Problem> {
        // The generator would panic on a closed stdout.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "moriarty", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
