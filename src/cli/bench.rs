//! `moriarty bench`

use std::io::Write;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};

use super::error::CliError;
use crate::morris::{
    DrawRules, Game, Limits, MAX_THREADS, Position, Searcher, Signals, TablebaseCache,
};
use crate::stdio::stdout;

const EXAMPLES: &str = "\
With one thread the node count changes only when the search does. No table files are used.

Examples:
  moriarty bench
  moriarty bench --depth 18 --threads 2";

const HASH_MEGABYTES: usize = 16;

/// From the opening to the flying endgame, in each variant that is not solved at once.
const POSITIONS: [&str; 10] = [
    "nine .../.../.../....../.../.../... w 9 9",
    "nine .../.BW/.../.B..W./.../.WB/... w 6 6",
    "nine .B./WBW/.W./.B.BWB/.../.WB/.W. w 3 3",
    "nine .BW/WBW/.WB/WB.BWB/.../BWB/.W. w 0 0",
    "nine W.B/.BW/.W./WB.BW./.B./.WB/.W. b 0 0",
    "nine B../.WB/.../WB..W./.W./.B./W.B w 0 0",
    "nine .W./B.W/.../.B..W./.../WWB/.W. b 0 0",
    "nine-nofly .B./WB./.W./.W.BW./.B./WB./... w 0 0",
    "twelve .../WB./.../.B..W./..B/.W./... w 9 9",
    "lasker .../.BW/.../.B..WB/.W./.WB/... w 6 6",
];

/// Search a fixed set of Morris positions, and print the nodes and the speed
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    /// The depth of each search
    #[arg(long, value_name = "N", default_value_t = 13, value_parser = value_parser!(u32).range(1..=100))]
    depth: u32,
    /// How many threads search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: u16,
}

impl Bench {
    pub fn run(self) -> Result<(), CliError> {
        let (mut searcher, tablebases) = (
            Searcher::with_hash(HASH_MEGABYTES)?,
            TablebaseCache::default(),
        );
        searcher.options_mut().threads = self.threads.into();
        searcher.options_mut().own_book = false;
        let (limits, signals) = (Limits::depth(self.depth), Signals::default());
        let (mut nodes, mut time) = (0, Duration::ZERO);
        for text in POSITIONS {
            let position = text.parse::<Position>().map_err(CliError::failed)?;
            let game = Game::from_position(position, DrawRules::USUAL);
            searcher.new_game();
            searcher.prepare(&game);
            tablebases.prepare(&game);
            let started = Instant::now();
            let result = tablebases.search(&mut searcher, &game, &limits, &signals, |_| {});
            nodes += result.map_or(0, |result| result.info.nodes);
            time += started.elapsed();
        }
        let speed = nodes as f64 / time.as_secs_f64();
        Ok(writeln!(
            stdout(),
            "{nodes} nodes {speed:.0} nps {} ms",
            time.as_millis()
        )?)
    }
}
