//! `moriarty report`

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::problem::{Problem, remark};
use super::records::{Setback, check_is_not_the_output, for_each_game};
use crate::game::Rules;
use crate::tournament::{self, GameResult, Sprt, Standings};

const EXAMPLES: &str = "\
Examples:
  moriarty report games.pgn
  moriarty report shard-*.pgn --json";

/// Report on finished games, as match does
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

impl Report {
    pub fn run(self) -> Result<(), Problem> {
        let sprt = self.style.sprt()?;
        for file in &self.files {
            check_is_not_the_output(file)?;
        }
        let (mut standings, mut seen) = (Standings::default(), HashSet::new());
        let (mut unfinished, mut copies, mut verdict) = (0, 0, Ok(()));
        for file in &self.files {
            let read = for_each_game(file, &Rules::default(), |_, record| {
                match GameResult::of(&record).map_err(Setback::BadGame)? {
                    None => unfinished += 1,
                    Some(GameResult {
                        origin: Some(origin),
                        ..
                    }) if !seen.insert(origin.digest()) => copies += 1,
                    Some(result) => standings.add(result),
                }
                Ok(())
            });
            if let Err(problem) = read {
                problem.report();
                verdict = Err(Problem::Reported);
            }
        }
        for (count, what) in [
            (unfinished, "unfinished games"),
            (copies, "copies of other games"),
        ] {
            if count > 0 {
                remark(format_args!("Left out {what}: {count}"));
            }
        }
        let report = standings.report(sprt);
        if sprt.is_some() && report.engines.len() > 2 {
            return Err(Problem::Failed(
                "--sprt compares two engines, and these games have more".into(),
            ));
        }
        self.style.print(&report)?;
        verdict
    }
}

impl ReportArgs {
    pub fn sprt(&self) -> Result<Option<Sprt>, Problem> {
        let sprt = (!self.sprt.is_empty())
            .then(|| Sprt::from_words(&self.sprt))
            .transpose();
        sprt.map_err(|cause| Problem::Usage(format!("--sprt: {cause}")))
    }

    pub fn print(&self, report: &tournament::Report) -> io::Result<()> {
        let text = if self.json {
            serde_json::to_string(report)? + "\n"
        } else {
            report.to_string()
        };
        io::stdout().write_all(text.as_bytes())
    }
}
