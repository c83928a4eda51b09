//! `moriarty check`: tests another engine's protocol and rules.

use std::io::Write;
use std::slice;

use clap::Args;

use super::engine::{EngineArgs, EngineDefaults, warn_of_log_failure};
use super::error::CliError;
use super::files::check_files_differ;
use super::games::RulesArgs;
use super::matches::agreed_rules;
use crate::{stdio, tournament};

const EXAMPLES: &str = "\
--engine takes the keys that it takes in 'moriarty match'.
The exit status is 0 if the engine passes, and 1 if not.
Each failure names the rule, and gives the lines that reproduce it.

Examples:
  moriarty check --engine cmd=./my-engine
  moriarty check --engine cmd=python3 arg=bot.py --variant morra
  moriarty check --engine cmd=./my-engine proto=ugi --variant morabaraba --json";

/// Test an engine's handshake, positions, timekeeping and rules
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    #[command(flatten)]
    engine: EngineArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesArgs,
}

impl Check {
    pub fn run(mut self) -> Result<(), CliError> {
        let mut defaults = EngineDefaults::CHECK;
        let entrant = self.engine.entrant(&defaults)?;
        let rules = agreed_rules(&mut self.rules, slice::from_ref(&entrant))?;
        // Before it is ready, an engine may have to solve Morra-board for this many players.
        if rules.players > 2 {
            defaults.ready_timeout = EngineDefaults::EXAM.ready_timeout;
        }
        let (variant_file, board) = (
            self.rules.variant_file.as_deref(),
            self.rules.board.as_deref(),
        );
        let inputs = [("--variant-file", variant_file), ("--board", board)];
        check_files_differ(&[("--log", self.engine.log())], &inputs)?;
        let conditions = (self.engine).conditions(&defaults, rules, variant_file, board)?;

        let report = tournament::check(&entrant, &conditions);
        if conditions.is_stopped() {
            let message = "the check was interrupted".into();
            return Err(CliError::Interrupted(Some(message)));
        }
        warn_of_log_failure(&conditions);
        let written = if self.json {
            writeln!(stdio::stdout(), "{}", report.json())
        } else {
            write!(stdio::stdout(), "{report}")
        };
        // The status tells the verdict even if the reader of the report has gone.
        match written.map_err(CliError::from) {
            Ok(()) | Err(CliError::OutputClosed) if !report.has_passed() => Err(CliError::Reported),
            other => other,
        }
    }
}
