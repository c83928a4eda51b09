//! `moriarty match`

mod fastchess;
mod rule_options;
mod scoreboard;

use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, value_parser};

pub use self::fastchess::translate_fastchess;
pub use self::rule_options::agreed_rules;
use self::scoreboard::Scoreboard;
use super::engine::open_log;
use super::error::CliError;
use super::files::{check_files_differ, named_file};
use super::games::RulesArgs;
use super::report::ReportArgs;
use super::signals;
use crate::any::Rules;
use crate::tournament::{
    self, Conditions, Entrant, MAX_SECONDS, MatchSchedule, OpeningBook, OpeningSuite, RandomPlies,
    Shard, Tournament, TournamentFormat,
};

const MAX_GAMES: u32 = 100_000_000;
const MAX_ENGINES: usize = 64;

const EXAMPLES: &str = "\
Keys of --engine and --each:
  cmd=PATH  arg=A  dir=D  name=N  proto=uci|ugi|gbgp|sanmill  option.NAME=VALUE
  movetime=MS  tc=[MOVES/]SECONDS[+INC]  depth=N  nodes=N     (default: movetime=100)
  and fastchess's args='A B'  st=SECONDS  plies=N  timemargin=MS  restart=on|off

fastchess's flags are accepted too, as in -engine, -each, -rounds, -pgnout file=F and -sprt.

Examples:
  moriarty match --engine cmd=./new --engine cmd=./old --each tc=1+0.01 \\
      --random-plies 4 --sprt elo0=0 elo1=10 --concurrency 2 --pgn test.pgn --resume
  moriarty match --variant morra --games 100 --engine cmd=moriarty --engine cmd=python3 arg=bot.py";

/// Play engines against each other
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Match {
    #[command(flatten)]
    engines: EngineListArgs,
    /// Keys for every engine; an engine's own overrule them
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<String>,
    /// Games for each pairing [default: one from each seat, or with --sprt until it is decided]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_GAMES)))]
    games: Option<u32>,
    /// Play --games this many times over, so by default this many openings from each seat
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_GAMES)))]
    rounds: Option<u32>,
    /// Who meets whom
    #[arg(long, value_name = "FORMAT", default_value = "roundrobin")]
    tournament: TournamentFormat,
    /// Games played at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Start from these in turn: PGN, or a position or a list of moves on each line. Any of order=random, plies=N and start=N may follow
    #[arg(long, num_args = 1.., action = ArgAction::Set, value_name = "FILE")]
    openings: Vec<PathBuf>,
    /// Add this many random moves to each opening
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=1000))]
    random_plies: u32,
    /// Picks the random moves, and a random order of the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Play only share K of N of the games
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    /// Append each game to this file
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    pgn: Option<PathBuf>,
    /// Count this match's games in the PGN file, and play only the rest
    #[arg(long, requires = "pgn")]
    resume: bool,
    /// How late an engine may be: on each move with movetime, and over the game on a clock
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    margin: u32,
    /// How long to wait for a handshake, for readyok, or for a move with no time limit
    #[arg(long, value_name = "S", default_value = "120", value_parser = seconds)]
    ready_timeout: Duration,
    /// Append every line exchanged to this file
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    log: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    style: ReportArgs,
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    tournament::seconds(text)
        .filter(|time| !time.is_zero())
        .ok_or_else(|| format!("expected 0.001 to {MAX_SECONDS} seconds"))
}

impl Match {
    pub fn run(mut self) -> Result<(), CliError> {
        let mut plan = self.plan()?;
        let is_interrupted = Arc::default();
        signals::set_on_interrupt(&is_interrupted)?;
        signals::set_on_interrupt(&plan.conditions.stop)?;
        let mut scoreboard = Scoreboard::new(&mut plan);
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
            return Err(CliError::Interrupted(Some(message)));
        }
        Ok(())
    }

    fn plan(&mut self) -> Result<Tournament, CliError> {
        let sprt = self.style.sprt()?;
        let entrants = self.entrants()?;
        let rules = agreed_rules(&mut self.rules, &entrants)?;
        let seats = rules.players;
        if !(seats..=MAX_ENGINES).contains(&entrants.len()) {
            return Err(CliError::Usage(format!(
                "this game needs {seats} to {MAX_ENGINES} engines, each after an --engine"
            )));
        }
        if sprt.is_some() && entrants.len() > 2 {
            return Err(CliError::Usage("--sprt compares two engines".into()));
        }
        let games = self.games_per_pairing(seats as u32, sprt.is_some())?;
        let book = (!self.openings.is_empty())
            .then(|| OpeningBook::from_words(&self.openings))
            .transpose()
            .map_err(|cause| CliError::Usage(format!("--openings: {cause}")))?;
        let file = book.as_ref().map(|book| book.path.as_path());
        self.check_files(file)?;
        let random = RandomPlies {
            plies: self.random_plies,
            seed: self.seed,
        };
        let openings = OpeningSuite::load(&rules, book.as_ref(), random)
            .map_err(|error| CliError::in_file(file.unwrap_or("openings".as_ref()), error))?;
        let conditions = self.conditions(rules)?;
        // The log exists now, so it can be told from a PGN file that does not.
        self.check_files(file)?;
        Ok(Tournament {
            schedule: MatchSchedule::new(self.tournament, entrants.len(), seats, games, self.shard),
            entrants,
            openings,
            conditions,
            concurrency: self.concurrency.into(),
            sprt,
            pgn: self.pgn.clone(),
            resume: self.resume,
        })
    }

    /// `None` to play until the SPRT is decided.
    fn games_per_pairing(&self, seats: u32, has_sprt: bool) -> Result<Option<u32>, CliError> {
        if has_sprt && self.games.or(self.rounds).is_none() {
            return Ok(None);
        }
        let games = (self.games.unwrap_or(seats)).saturating_mul(self.rounds.unwrap_or(1));
        if games > MAX_GAMES {
            let message = format!("--rounds gives over {MAX_GAMES} games for each pairing");
            return Err(CliError::Usage(message));
        }
        Ok(Some(games))
    }

    fn check_files(&self, openings: Option<&Path>) -> Result<(), CliError> {
        check_files_differ(
            &[
                ("--pgn", self.pgn.as_deref()),
                ("--log", self.log.as_deref()),
            ],
            &[
                ("--openings", openings),
                ("--variant-file", self.rules.variant_file.as_deref()),
                ("--board", self.rules.board.as_deref()),
            ],
        )
    }

    fn entrants(&self) -> Result<Vec<Entrant>, CliError> {
        let entrant = |(number, words): (usize, &Vec<String>)| {
            Entrant::from_words(number, &self.each, words)
                .map_err(|cause| CliError::Usage(format!("engine {number}: {cause}")))
        };
        (1..).zip(&self.engines.0).map(entrant).collect()
    }

    fn conditions(&self, rules: Rules) -> Result<Conditions, CliError> {
        let absolute = |file: &Option<PathBuf>| file.as_deref().map(path::absolute).transpose();
        let mut conditions = Conditions::new(rules);
        conditions.board_file = absolute(&self.rules.board)?;
        conditions.variant_file = absolute(&self.rules.variant_file)?;
        conditions.margin = Duration::from_millis(self.margin.into());
        conditions.ready_timeout = self.ready_timeout;
        conditions.log = self.log.as_deref().map(open_log).transpose()?;
        Ok(conditions)
    }
}

/// The words of each `--engine`, which clap's derive would run together.
struct EngineListArgs(Vec<Vec<String>>);

impl Args for EngineListArgs {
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

impl FromArgMatches for EngineListArgs {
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
