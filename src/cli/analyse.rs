//! `moriarty analyse`: a verdict on each move of recorded games.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

use super::error::{CliError, solve_notices, warn_of_unused_tables};
use super::games::RulesArgs;
use super::records::{VisitError, for_each_game};
use super::tables::TablesArg;
use crate::analysis::{Analyser, Totals};
use crate::morra::SolutionCache;
use crate::morris::TablebaseCache;
use crate::stdio;

const EXAMPLES: &str = "\
A verdict is exact where tables reach: always in three and six, and in a larger game after
'moriarty solve'. Elsewhere it comes from a search, and is labelled so.
The game flags apply to records that do not say what they are.
A position with no moves gets the value of each move that could come next.

Examples:
  moriarty analyse game.pgn
  moriarty analyse playok.txt --to pgn > annotated.pgn
  moriarty analyse match.pgn --totals
  echo 'a1 b1 b2 a2 c3' | moriarty analyse - --variant three --to json";

/// Find the moves that changed a game's result; in Morra, what each hand cost
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Analyse {
    /// Games in any form that convert reads; - for stdin
    file: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORM", default_value = "summary")]
    to: Form,
    /// Write only each player's totals over the file, as a summary or as JSON
    #[arg(long)]
    totals: bool,
    /// How many positions to search for each move that no table reaches
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    tables: TablesArg,
    #[command(flatten)]
    rules: RulesArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Form {
    /// Text for reading
    Summary,
    /// The games, with marks, comments and the better lines added
    Pgn,
    /// A line a game, with a verdict on every move
    Json,
}

impl Analyse {
    pub fn run(self) -> Result<(), CliError> {
        if self.totals && self.to == Form::Pgn {
            return Err(CliError::Usage("--totals has no form in PGN".into()));
        }
        let folder = self.tables.folder_to_read()?;
        let tablebases = TablebaseCache::new(folder.clone());
        let solutions = SolutionCache::new(folder);
        let mut analyser = Analyser::new(tablebases.clone(), solutions, self.nodes);
        let (mut out, mut totals) = (stdio::stdout(), Totals::default());
        let read = for_each_game(&self.file, &self.rules.rules()?, |location, record| {
            let analysis = analyser.analyse(location.game, record, solve_notices());
            warn_of_unused_tables(&tablebases);
            let analysis = analysis.map_err(|error| VisitError::BadGame(error.to_string()))?;
            totals.add(&analysis);
            let text = match self.to {
                _ if self.totals => return Ok(()),
                Form::Summary => format!("{analysis}\n"),
                Form::Pgn => analysis.annotated().to_string(),
                Form::Json => format!("{}\n", analysis.json()),
            };
            Ok(out.write_all(text.as_bytes())?)
        });
        // Bad games have been reported, and the totals are of the others.
        if matches!(read, Ok(()) | Err(CliError::Reported)) {
            match self.to {
                Form::Summary if self.totals || totals.games() > 1 => write!(out, "{totals}"),
                Form::Json if self.totals => writeln!(out, "{}", totals.json()),
                _ => Ok(()),
            }
            .map_err(CliError::in_output)?;
        }
        read
    }
}
