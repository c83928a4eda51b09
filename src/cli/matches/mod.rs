//! `moriarty match`

mod engines;
mod scoreboard;

use std::path::{self, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use clap::{Args, value_parser};

use self::engines::Engines;
use self::scoreboard::Scoreboard;
use super::files::{check_are_apart, output_file};
use super::games::RulesArgs;
use super::problem::Problem;
use super::report::ReportArgs;
use super::signals;
use crate::any::Rules;
use crate::tournament::{
    self, Conditions, Entrant, Format, Log, MAX_SECONDS, Openings, RandomPlies, Schedule, Shard,
};

const MAX_ENGINES: usize = 64;

const EXAMPLES: &str = "\
Keys of --engine and --each:
  cmd=PATH  arg=A  dir=D  name=N  proto=uci|ugi|gbgp|sanmill  option.NAME=VALUE
  movetime=MS  tc=[MOVES/]SECONDS[+INC]  depth=N  nodes=N     (default: movetime=100)

Examples:
  moriarty match --engine cmd=./new --engine cmd=./old --each tc=1+0.01 \\
      --random-plies 4 --sprt elo0=0 elo1=10 --concurrency 2 --pgn test.pgn --resume
  moriarty match --variant morra --games 100 --engine cmd=moriarty --engine cmd=python3 arg=bot.py";

/// Play engines against each other
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Match {
    #[command(flatten)]
    engines: Engines,
    /// Keys for every engine; an engine's own overrule them
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<String>,
    /// Games for each pairing [default: one from each seat, or with --sprt until it is decided]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000_000))]
    games: Option<u32>,
    /// Who meets whom
    #[arg(long, value_name = "FORMAT", default_value = "roundrobin")]
    tournament: Format,
    /// Games played at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Start from these in turn: PGN, or a position or a list of moves on each line
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Add this many random moves to each opening
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=1000))]
    random_plies: u32,
    /// Picks the random moves
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Play only share K of N of the games
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    /// Append each game to this file
    #[arg(long, value_name = "FILE", value_parser = output_file())]
    pgn: Option<PathBuf>,
    /// Count this match's games in the PGN file, and play only the rest
    #[arg(long, requires = "pgn")]
    resume: bool,
    /// How late a move may be
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    margin: u32,
    /// How long to wait for a handshake, for readyok, or for a move with no time limit
    #[arg(long, value_name = "S", default_value = "120", value_parser = seconds)]
    ready_timeout: Duration,
    /// Append every line exchanged to this file
    #[arg(long, value_name = "FILE", value_parser = output_file())]
    log: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    style: ReportArgs,
}

fn seconds(text: &str) -> Result<Duration, String> {
    tournament::seconds(text)
        .filter(|time| !time.is_zero())
        .ok_or_else(|| format!("expected 0.001 to {MAX_SECONDS} seconds"))
}

impl Match {
    pub fn run(self) -> Result<(), Problem> {
        let plan = self.plan()?;
        let is_interrupted = Arc::default();
        signals::set_on_interrupt(&is_interrupted)?;
        signals::set_on_interrupt(&plan.conditions.stop)?;
        let mut scoreboard = Scoreboard::new(&plan);
        let report = plan.run(|event| scoreboard.show(&event));
        scoreboard.finish();
        self.style.print(&report?)?;
        if is_interrupted.load(Ordering::Relaxed) {
            let advice = if self.pgn.is_some() {
                "; --resume goes on from here"
            } else {
                ""
            };
            let message = format!("the match was interrupted{advice}");
            return Err(Problem::Interrupted(Some(message)));
        }
        Ok(())
    }

    fn plan(&self) -> Result<tournament::Match, Problem> {
        let (rules, sprt) = (self.rules.rules()?, self.style.sprt()?);
        let seats = rules.players;
        let entrants = self.entrants(seats)?;
        if sprt.is_some() && entrants.len() > 2 {
            return Err(Problem::Usage("--sprt compares two engines".into()));
        }
        let games = self.games.or(sprt.is_none().then_some(seats as u32));
        let file = self.openings.as_deref();
        self.check_files()?;
        let random = RandomPlies {
            plies: self.random_plies,
            seed: self.seed,
        };
        let openings = Openings::load(&rules, file, random)
            .map_err(|error| Problem::in_file(file.unwrap_or("openings".as_ref()), error))?;
        let conditions = self.conditions(&rules)?;
        // The log exists now, so it can be told from a PGN file that does not.
        self.check_files()?;
        Ok(tournament::Match {
            schedule: Schedule::new(self.tournament, entrants.len(), seats, games, self.shard),
            entrants,
            openings,
            conditions,
            concurrency: self.concurrency.into(),
            sprt,
            pgn: self.pgn.clone(),
            resume: self.resume,
        })
    }

    fn check_files(&self) -> Result<(), Problem> {
        check_are_apart(
            &[
                ("--pgn", self.pgn.as_deref()),
                ("--log", self.log.as_deref()),
            ],
            &[
                ("--openings", self.openings.as_deref()),
                ("--board", self.rules.board.as_deref()),
            ],
        )
    }

    fn entrants(&self, seats: usize) -> Result<Vec<Entrant>, Problem> {
        if !(seats..=MAX_ENGINES).contains(&self.engines.0.len()) {
            return Err(Problem::Usage(format!(
                "this game needs {seats} to {MAX_ENGINES} engines, each after an --engine"
            )));
        }
        let entrant = |(number, words): (usize, &Vec<String>)| {
            Entrant::from_words(number, &self.each, words)
                .map_err(|cause| Problem::Usage(format!("engine {number}: {cause}")))
        };
        (1..).zip(&self.engines.0).map(entrant).collect()
    }

    fn conditions(&self, rules: &Rules) -> Result<Conditions, Problem> {
        // Engines may run in other folders.
        let board_file = self
            .rules
            .board
            .as_deref()
            .map(path::absolute)
            .transpose()?;
        let log = self
            .log
            .as_deref()
            .map(|path| Log::open(path).map_err(|error| Problem::in_file(path, error)));
        Ok(Conditions {
            rules: rules.clone(),
            board_file,
            margin: Duration::from_millis(self.margin.into()),
            patience: self.ready_timeout,
            log: log.transpose()?.map(Arc::new),
            stop: Arc::default(),
        })
    }
}
