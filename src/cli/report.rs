//! `moriarty report`

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::error::{CliError, remark, warn};
use super::files::check_is_not_the_output;
use super::records::{VisitError, for_each_game};
use crate::any::Rules;
use crate::record::Record;
use crate::stdio;
use crate::tournament::{GameResult, MatchReport, Sprt, Standings};

const EXAMPLES: &str = "\
Examples:
  moriarty report games.pgn
  moriarty report shard-*.pgn --json";

/// Print the standings and ratings of the games in PGN files
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Report {
    /// Files of games; - for stdin
    #[arg(value_name = "PGN", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    style: ReportArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Report")]
pub struct ReportArgs {
    /// Test the first of two engines: elo0=E elo1=E, and any of alpha=P beta=P model=logistic|normalized
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    sprt: Vec<String>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

/// Counts finished games. A record that it is given twice counts once.
#[derive(Default)]
struct GameCounter {
    standings: Standings,
    seen: HashSet<u64>,
    unfinished: u64,
    copies: u64,
}

impl GameCounter {
    fn add(&mut self, record: &Record) -> Result<(), String> {
        let Some(result) = GameResult::of(record)? else {
            self.unfinished += 1;
            return Ok(());
        };
        match &result.id {
            Some(id) if !self.seen.insert(id.digest()) => self.copies += 1,
            _ => self.standings.add(&result),
        }
        Ok(())
    }

    fn tell_what_was_left_out(&self) {
        for (count, what) in [
            (self.unfinished, "unfinished games"),
            (self.copies, "copies of other games"),
        ] {
            if count > 0 {
                remark(format_args!("Left out {what}: {count}"));
            }
        }
    }
}

impl Report {
    pub fn run(self) -> Result<(), CliError> {
        let sprt = self.style.sprt()?;
        for file in &self.files {
            check_is_not_the_output(file)?;
        }
        let (mut counter, mut status) = (GameCounter::default(), Ok(()));
        for file in &self.files {
            let read = for_each_game(file, &Rules::default(), |_, record| {
                counter.add(&record).map_err(VisitError::BadGame)
            });
            if let Err(error) = read {
                error.report();
                status = Err(CliError::Reported);
            }
        }
        counter.tell_what_was_left_out();
        let report = counter.standings.report(sprt);
        if sprt.is_some() && report.engines.len() > 2 {
            return Err(CliError::Failed(
                "--sprt compares two engines, and these games have more".into(),
            ));
        }
        self.style.print(&report)?;
        status
    }
}

impl ReportArgs {
    pub fn sprt(&self) -> Result<Option<Sprt>, CliError> {
        let sprt = (!self.sprt.is_empty())
            .then(|| Sprt::from_words(&self.sprt))
            .transpose();
        sprt.map_err(|cause| CliError::Usage(format!("--sprt: {cause}")))
    }

    /// Prints the report, and then on stderr any reason to doubt it.
    pub fn print(&self, report: &MatchReport) -> io::Result<()> {
        let text = if self.json {
            serde_json::to_string(report)? + "\n"
        } else {
            report.to_string()
        };
        let written = stdio::stdout().write_all(text.as_bytes());
        for warning in report.warnings() {
            warn(warning);
        }
        written
    }
}
