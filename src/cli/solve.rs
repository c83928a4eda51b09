//! `moriarty solve`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use indicatif::{DecimalBytes, HumanDuration, ProgressBar, ProgressStyle};

use super::error::{CliError, remark};
use super::games::read_variant_file;
use super::tables::{TablesArg, so_many_tables};
use crate::any::Rules;
use crate::morris::solver::folder::{FolderError, FolderEvent, solve_into_folder};
use crate::morris::solver::{Kernels, PackedTable, Plan, SolveError};
use crate::morris::tablebase::{PlyLimit, TableRules};
use crate::morris::{DrawRules, Game, Position, Tablebase, Variant};
use crate::stdio::stdout;

const EXAMPLES: &str = "\
A whole game on the large board takes minutes, and gigabytes of memory.
A solve first says what it needs, and does not start without that memory and disk space.
If it is cut short, the same command goes on from the last finished table.

Examples:
  moriarty solve nine
  moriarty solve nine --draw-plies 50
  moriarty solve twelve --max-men 6 --tables ./tables";

/// The time left is estimated once this much has been spent.
const TIME_TO_MEASURE: Duration = Duration::from_secs(2);
/// A solve that has this long to go then says so.
const LONG_SOLVE: Duration = Duration::from_mins(1);

/// Solve a Morris variant, or its endgames, into table files
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    /// The variant, such as nine or twelve-nofly
    variant: String,
    /// A variant file that defines the variant
    #[arg(long, value_name = "FILE")]
    variant_file: Option<PathBuf>,
    #[command(flatten)]
    tables: TablesArg,
    /// Solve only the moving phase, with at most N men a side
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(3..=12))]
    max_men: Option<u8>,
    /// How many plies with no placement and no capture draw the game, or 0 for no limit
    #[arg(long, value_name = "N", default_value_t = DrawRules::USUAL.plies)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(Rules::MAX_DRAW_PLIES)))]
    draw_plies: u32,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Use no vector instructions. The files are the same
    #[arg(long)]
    portable: bool,
    /// Print each new moving-phase table's counts of values, tab-separated
    #[arg(long)]
    counts: bool,
}

impl Solve {
    pub fn run(self) -> Result<(), CliError> {
        let variant = self.variant()?;
        let rules = self.rules(&variant)?;
        let folder = self.tables.folder()?;
        let kernels = self.kernels();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        let pool = pool
            .build()
            .map_err(|error| CliError::Failed(format!("cannot start the threads: {error}")))?;
        let mut progress = SolveProgress::new(&self);
        let solved = pool.install(|| {
            let mut report = |event: FolderEvent<'_>| progress.show(event);
            solve_into_folder(&folder, rules, self.max_men, kernels, &mut report)
        });
        progress.bar.finish_and_clear();
        let tablebase = solved.map_err(|error| CliError::Failed(with_advice(&error)))?;
        let summary = format!(
            "{}: wrote {} in {:.1} s; {} now holds {}{}",
            variant,
            so_many_tables(progress.written),
            progress.started.elapsed().as_secs_f64(),
            folder.display(),
            describe(&tablebase),
            start_value(&tablebase, &variant),
        );
        if self.counts {
            remark(summary);
        } else {
            writeln!(stdout(), "{summary}")?;
        }
        Ok(())
    }

    fn variant(&self) -> Result<Variant, CliError> {
        let variants = read_variant_file(self.variant_file.as_deref()).map_err(CliError::Failed)?;
        let variant = variants.get(&self.variant);
        variant.map_err(|error| CliError::Usage(error.to_string()))
    }

    fn rules(&self, variant: &Variant) -> Result<TableRules, CliError> {
        let rules = TableRules::to_solve(variant, self.max_men).map_err(|error| {
            let advice =
                TableRules::of(variant).map(|rules| format!(" with --max-men {}", rules.fast.men));
            CliError::Failed(format!("{error}{}", advice.unwrap_or_default()))
        })?;
        Ok(rules.with_limit(PlyLimit::of(self.draw_plies)))
    }

    fn kernels(&self) -> Kernels {
        if self.portable {
            Kernels::Portable
        } else {
            Kernels::Best
        }
    }
}

fn with_advice(error: &FolderError) -> String {
    match error {
        FolderError::LaterVersion(_) => format!("{error}, so name another folder with --tables"),
        FolderError::Solve(SolveError::TooLarge {
            needed,
            available,
            max_men,
        }) => format!(
            "this solve needs {} of memory and {} of disk, and there are {} and {}; {}",
            DecimalBytes(needed.memory),
            DecimalBytes(needed.disk),
            DecimalBytes(available.memory),
            DecimalBytes(available.disk),
            max_men.map_or("no smaller one would fit".to_owned(), |men| format!(
                "--max-men {men} would fit"
            ))
        ),
        FolderError::Write { .. } | FolderError::Solve(_) => error.to_string(),
    }
}

fn describe(tablebase: &Tablebase) -> String {
    let bytes = tablebase.present().map(|table| tablebase.size(table)).sum();
    let tables = so_many_tables(tablebase.present().count());
    format!("{tables} in {}", DecimalBytes(bytes))
}

/// The end of the summary line, which is empty if only endgames are solved.
fn start_value(tablebase: &Tablebase, variant: &Variant) -> String {
    let draw_rules = DrawRules {
        plies: tablebase.rules.limit.0.into(),
        ..DrawRules::USUAL
    };
    let dtz = tablebase.probe_game(&Game::from_position(
        Position::start(variant.clone()),
        draw_rules,
    ));
    dtz.map_or(String::new(), |dtz| {
        format!("; the start position is: {dtz}")
    })
}

/// Shows a progress bar on a terminal, and otherwise prints a line for each table.
struct SolveProgress {
    bar: ProgressBar,
    started: Instant,
    written: usize,
    wanted: usize,
    /// When the plan was made, and the work began.
    planned: Instant,
    has_warned: bool,
    prints_counts: bool,
}

impl SolveProgress {
    fn new(solve: &Solve) -> Self {
        let template = "{elapsed_precise} [{wide_bar}] {percent}%, {msg}";
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(1).with_style(style.progress_chars("=> "));
        Self {
            bar,
            started: Instant::now(),
            written: 0,
            wanted: 0,
            planned: Instant::now(),
            has_warned: false,
            prints_counts: solve.counts,
        }
    }

    fn show(&mut self, event: FolderEvent<'_>) {
        match event {
            FolderEvent::WaitingForLock => {
                remark("Waiting for another solve in this folder");
            }
            FolderEvent::Corrupt(error) => remark(format_args!("Found an unusable {error}")),
            FolderEvent::Planned(plan) if plan.wanted.is_empty() => {}
            FolderEvent::Planned(plan) => self.show_plan(plan),
            FolderEvent::Progress(work) => self.show_work(work),
            FolderEvent::Written(packed) => self.show_table(packed),
        }
    }

    fn show_plan(&mut self, plan: &Plan) {
        self.wanted = plan.wanted.len();
        let (memory, disk) = (
            DecimalBytes(plan.needs.memory),
            DecimalBytes(plan.needs.disk),
        );
        remark(format_args!(
            "Solving {} with {memory} of memory and room for {disk} on disk",
            so_many_tables(self.wanted)
        ));
        self.planned = Instant::now();
        self.bar.set_length(plan.work());
        self.bar.enable_steady_tick(Duration::from_millis(500));
    }

    /// The share of the work that is done.
    fn done(&self) -> f64 {
        self.bar.position() as f64 / self.bar.length().unwrap_or(1) as f64
    }

    /// The time that the rest of the work takes, at the speed measured so far.
    fn time_left(&self) -> Option<Duration> {
        let (spent, done) = (self.planned.elapsed(), self.done());
        (spent >= TIME_TO_MEASURE && done > 0.0 && done < 1.0)
            .then(|| spent.mul_f64((1.0 - done) / done))
    }

    fn show_work(&mut self, work: u64) {
        self.bar.inc(work);
        if let Some(left) = self
            .time_left()
            .filter(|&left| left >= LONG_SOLVE && !self.has_warned)
        {
            self.has_warned = true;
            self.bar.suspend(|| {
                remark(format_args!(
                    "At this speed it takes about {} more. If you stop it, the same command goes on \
                     from the last finished table; --max-men 6 solves just the endgames, in seconds",
                    HumanDuration(left)
                ));
            });
        }
    }

    fn show_table(&mut self, packed: &PackedTable<'_>) {
        self.written += 1;
        if self.written == self.wanted {
            // A table's work is reported only after the table is written.
            self.bar.set_position(self.bar.length().unwrap_or(1));
        }
        let mut status = format!(
            "table {} of {} ({})",
            self.written, self.wanted, packed.material
        );
        if let Some(left) = self.time_left() {
            status = format!("{status}, about {} left", HumanDuration(left));
        }
        if io::stderr().is_terminal() {
            self.bar.set_message(status);
        } else {
            remark(format_args!("{:3.0}% {status}", 100.0 * self.done()));
        }
        if self.prints_counts && !packed.material.is_placing() {
            // The solve goes on even if nobody is reading its output any more.
            let _ = self.bar.suspend(|| print_counts(packed));
        }
    }
}

fn print_counts(packed: &PackedTable<'_>) -> io::Result<()> {
    let (mover, other) = (packed.material.mover, packed.material.other);
    let counts = packed.counts().map(|count| count.to_string()).join("\t");
    let max_dtz = packed.max_dtz;
    writeln!(stdout(), "{mover}\t{other}\t{counts}\t{max_dtz}")
}
