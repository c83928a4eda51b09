//! The flags that enter one engine, for `check` and `exam`.

use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{ArgAction, Args};

use super::error::{CliError, warn};
use super::files::named_file;
use super::matches::seconds;
use super::signals;
use crate::any::Rules;
use crate::tournament::{Conditions, EngineLog, Entrant};

#[derive(Args)]
pub struct EngineArgs {
    /// The engine: cmd=PATH, and any of arg=A, dir=D, proto=P, option.NAME=VALUE and a limit
    #[arg(long, num_args = 1.., action = ArgAction::Set, required = true, value_name = "KEY=VALUE")]
    engine: Vec<String>,
    /// How late a move may be [default: 250 in check, 1000 in exam]
    #[arg(long, value_name = "MS")]
    margin: Option<u32>,
    /// How long to wait for an answer that has no time limit [default: 120, but 10 in a check with two players]
    #[arg(long, value_name = "S", value_parser = seconds)]
    ready_timeout: Option<Duration>,
    /// Append every line exchanged to this file
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    log: Option<PathBuf>,
}

/// What a subcommand uses for the flags and the limit that are left out.
pub struct EngineDefaults {
    pub move_time: Duration,
    pub margin: Duration,
    pub ready_timeout: Duration,
}

impl EngineDefaults {
    pub const CHECK: Self = Self {
        move_time: Duration::from_millis(10),
        margin: Duration::from_millis(250),
        ready_timeout: Duration::from_secs(10),
    };
    /// These are the same as in a match.
    pub const EXAM: Self = Self {
        move_time: Duration::from_millis(100),
        margin: Duration::from_secs(1),
        ready_timeout: Duration::from_mins(2),
    };
}

impl EngineArgs {
    pub fn entrant(&self, defaults: &EngineDefaults) -> Result<Entrant, CliError> {
        Entrant::alone(&self.engine, defaults.move_time)
            .map_err(|cause| CliError::Usage(format!("--engine: {cause}")))
    }

    pub fn log(&self) -> Option<&Path> {
        self.log.as_deref()
    }

    /// The conditions for the engine. From now on an interrupt sets their `stop` flag, so that the
    /// engine is ended before we exit.
    pub fn conditions(
        &self,
        defaults: &EngineDefaults,
        rules: Rules,
        variant_file: Option<&Path>,
        board_file: Option<&Path>,
    ) -> Result<Conditions, CliError> {
        let mut conditions = Conditions::new(rules);
        conditions.variant_file = variant_file.map(path::absolute).transpose()?;
        conditions.board_file = board_file.map(path::absolute).transpose()?;
        let margin = self.margin.map(|time| Duration::from_millis(time.into()));
        conditions.margin = margin.unwrap_or(defaults.margin);
        conditions.ready_timeout = self.ready_timeout.unwrap_or(defaults.ready_timeout);
        conditions.on_warning = Box::new(|warning| warn(warning));
        conditions.log = self.log().map(open_log).transpose()?;
        signals::set_on_interrupt(&conditions.stop)?;
        Ok(conditions)
    }
}

/// Opens the file that `--log` names.
pub fn open_log(path: &Path) -> Result<Arc<EngineLog>, CliError> {
    let log = EngineLog::open(path).map_err(|error| CliError::in_file(path, error))?;
    Ok(Arc::new(log))
}

/// Warns if the log could not be written to its end.
pub fn warn_of_log_failure(conditions: &Conditions) {
    if let Some(failure) = conditions.log.as_ref().and_then(|log| log.failure()) {
        conditions.warn(&format!("the log is incomplete: {failure}"));
    }
}
