//! `moriarty solve`

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use indicatif::{DecimalBytes, HumanDuration, ProgressBar, ProgressStyle};

use super::problem::{Problem, remark};
use super::tables::{TablesArg, so_many_tables};
use crate::morris::tables::{self, BuildError, Kernels, Milestone, Plan, Product, Tables};
use crate::morris::{Position, Variant};

const EXAMPLES: &str = "\
All of nine takes minutes and 6 GB of memory. All of twelve needs more, and has not been tried.
A solve first says what it needs, and does not start without that memory and disk space.
If it is cut short, the same command goes on from the last finished table.

Examples:
  moriarty solve nine
  moriarty solve twelve --max-men 6 --tables ./tables";

/// A solve that is expected to take this long says so before it starts.
const LONG_SOLVE: Duration = Duration::from_mins(1);

/// Solve a Morris variant, or its endings, into table files
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    /// The variant, such as nine or twelve-nofly
    variant: Variant,
    #[command(flatten)]
    tables: TablesArg,
    /// Solve only the moving phase, with at most N men a side
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(3..=12))]
    max_men: Option<u8>,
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
    pub fn run(self) -> Result<(), Problem> {
        let folder = self.tables.folder()?;
        let kernels = self.kernels();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        let pool = pool
            .build()
            .map_err(|error| Problem::Failed(format!("cannot start the threads: {error}")))?;
        let mut progress = Progress::new(&self);
        let built = pool.install(|| {
            tables::build(
                &folder,
                self.variant.fast_rules().expect("SHIM"),
                self.max_men,
                kernels,
                &mut |step| {
                    progress.show(step);
                },
            )
        });
        progress.bar.finish_and_clear();
        let tables = built.map_err(|error| Problem::Failed(with_advice(&error)))?;
        let summary = format!(
            "{}: wrote {} in {:.1} s; {} now holds {}{}",
            self.variant,
            so_many_tables(progress.written),
            progress.started.elapsed().as_secs_f64(),
            folder.display(),
            describe(&tables),
            start_value(&tables),
        );
        if self.counts {
            remark(format_args!("{summary}"));
        } else {
            writeln!(io::stdout(), "{summary}")?;
        }
        Ok(())
    }

    fn kernels(&self) -> Kernels {
        if self.portable {
            Kernels::Portable
        } else {
            Kernels::Best
        }
    }
}

fn with_advice(error: &BuildError) -> String {
    match error {
        BuildError::SlidesWhilePlacing(_) => format!("{error}; --max-men solves its endings"),
        BuildError::LaterFile(_) => format!("{error}, so name another folder with --tables"),
        BuildError::NoRoom {
            need,
            have,
            fitting,
        } => format!(
            "this solve needs {} of memory and {} of disk, and there are {} and {}; {}",
            DecimalBytes(need.memory),
            DecimalBytes(need.disk),
            DecimalBytes(have.memory),
            DecimalBytes(have.disk),
            fitting.map_or("no smaller one would fit".to_owned(), |men| format!(
                "--max-men {men} would fit"
            ))
        ),
        BuildError::Write { .. } | BuildError::Solve(_) => error.to_string(),
    }
}

fn describe(tables: &Tables) -> String {
    let bytes = tables.present().map(|table| tables.size(table)).sum();
    format!(
        "{} in {}",
        so_many_tables(tables.present().count()),
        DecimalBytes(bytes)
    )
}

fn start_value(tables: &Tables) -> String {
    let value = tables.value_of(&Position::start(tables.variant.variant()));
    value.map_or(String::new(), |value| {
        format!("; the start position is: {value}")
    })
}

/// A bar on a terminal, and a line for each table elsewhere.
struct Progress {
    bar: ProgressBar,
    started: Instant,
    written: usize,
    wanted: usize,
    kernels: Kernels,
    prints_counts: bool,
}

impl Progress {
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
            kernels: solve.kernels(),
            prints_counts: solve.counts,
        }
    }

    fn show(&mut self, milestone: Milestone<'_>) {
        match milestone {
            Milestone::Waiting => remark(format_args!("Waiting for another solve in this folder")),
            Milestone::Unusable(fault) => remark(format_args!("Found an unusable {fault}")),
            Milestone::Planned(plan) if plan.wanted.is_empty() => {}
            Milestone::Planned(plan) => self.show_plan(plan),
            Milestone::Progress(work) => self.bar.inc(work),
            Milestone::Written(product) => self.show_table(product),
        }
    }

    fn show_plan(&mut self, plan: &Plan) {
        self.wanted = plan.wanted.len();
        let (memory, disk) = (DecimalBytes(plan.memory), DecimalBytes(plan.disk));
        remark(format_args!(
            "Solving {} with {memory} of memory and room for {disk} on disk",
            so_many_tables(self.wanted)
        ));
        let duration = plan.duration(self.kernels);
        if duration >= LONG_SOLVE {
            remark(format_args!(
                "That may take {} or more. If you stop it, the same command goes on from the last \
                 finished table; --max-men 6 solves just the endings, in seconds",
                HumanDuration(duration)
            ));
        }
        self.bar.set_length(plan.work());
        self.bar.enable_steady_tick(Duration::from_millis(500));
    }

    fn show_table(&mut self, product: &Product) {
        self.written += 1;
        let length = self.bar.length().unwrap_or(1);
        if self.written == self.wanted {
            // Its own work is counted only after it is written.
            self.bar.set_position(length);
        }
        let done = self.bar.position() as f64 / length as f64;
        let mut status = format!(
            "table {} of {} ({})",
            self.written, self.wanted, product.material
        );
        // The first tables are too small to tell by.
        if done > 0.01 && done < 1.0 {
            let left = self.started.elapsed().mul_f64((1.0 - done) / done);
            status = format!("{status}, about {} left", HumanDuration(left));
        }
        if io::stderr().is_terminal() {
            self.bar.set_message(status);
        } else {
            remark(format_args!("{:3.0}% {status}", 100.0 * done));
        }
        if self.prints_counts && !product.material.is_placing() {
            // A reader that has gone away is no reason to lose the solve.
            let _ = self.bar.suspend(|| print_counts(product));
        }
    }
}

fn print_counts(product: &Product) -> io::Result<()> {
    let (mover, other) = (product.material.mover, product.material.other);
    let counts = product.counts.map(|count| count.to_string()).join("\t");
    let longest = product.longest;
    writeln!(io::stdout(), "{mover}\t{other}\t{counts}\t{longest}")
}
