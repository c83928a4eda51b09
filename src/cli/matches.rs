//! `moriarty match`

use std::path::{self, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, value_parser};

use super::games::RulesArgs;
use super::problem::Problem;
use super::report::ReportArgs;
use super::scoreboard::Scoreboard;
use crate::game::Rules;
use crate::tournament::{
    self, Conditions, Entrant, Format, Log, MAX_SECONDS, Openings, Schedule, Shard,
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
    #[arg(long, value_name = "FILE")]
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
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    style: ReportArgs,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.001..=f64::from(MAX_SECONDS)).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or(format!("expected 0.001 to {MAX_SECONDS} seconds"))
}

impl Match {
    pub fn run(self) -> Result<(), Problem> {
        let plan = self.plan()?;
        let interrupted = stop_on_interrupt(Arc::clone(&plan.conditions.stop))?;
        let scoreboard = Scoreboard::new(plan.schedule.total(), self.pgn.as_deref());
        let report = plan.run(|event| scoreboard.show(&event));
        drop(scoreboard);
        self.style.print(&report?)?;
        if interrupted.load(Ordering::Relaxed) {
            let advice = if self.pgn.is_some() {
                "; --resume goes on from here"
            } else {
                ""
            };
            return Err(Problem::Interrupted(Some(format!(
                "the match was interrupted{advice}"
            ))));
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
        let openings = Openings::load(&rules, file, self.random_plies, self.seed);
        Ok(tournament::Match {
            schedule: Schedule::new(self.tournament, entrants.len(), seats, games, self.shard),
            entrants,
            openings: openings
                .map_err(|error| Problem::in_file(file.unwrap_or("openings".as_ref()), error))?,
            conditions: self.conditions(&rules)?,
            concurrency: self.concurrency.into(),
            sprt,
            pgn: self.pgn.clone(),
            resume: self.resume,
        })
    }

    fn entrants(&self, seats: usize) -> Result<Vec<Entrant>, Problem> {
        if !(seats..=MAX_ENGINES).contains(&self.engines.0.len()) {
            return Err(Problem::Usage(format!(
                "this game needs {seats} to {MAX_ENGINES} engines, each after an --engine"
            )));
        }
        let entrant = |(number, words): (u32, &Vec<String>)| {
            Entrant::from_words(&self.each, words)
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

/// Has Ctrl-C and requests to end set `stop`, and gives a flag that only they set.
fn stop_on_interrupt(stop: Arc<AtomicBool>) -> Result<Arc<AtomicBool>, Problem> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&interrupted);
    ctrlc::set_handler(move || {
        flag.store(true, Ordering::Relaxed);
        stop.store(true, Ordering::Relaxed);
    })
    .map_err(|error| Problem::Failed(error.to_string()))?;
    Ok(interrupted)
}

/// The words of each `--engine`, which clap's derive would run together.
struct Engines(Vec<Vec<String>>);

impl Args for Engines {
    fn augment_args(command: clap::Command) -> clap::Command {
        let engine = Arg::new("engine")
            .long("engine")
            .num_args(1..)
            .action(ArgAction::Append)
            .required(true);
        command.arg(
            engine
                .value_name("KEY=VALUE")
                .help("An engine; give one for each"),
        )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = matches
            .get_occurrences::<String>("engine")
            .into_iter()
            .flatten();
        Ok(Self(
            occurrences.map(|words| words.cloned().collect()).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}
