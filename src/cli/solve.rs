//! `moriarty solve`

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU8;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use indicatif::{DecimalBytes, HumanDuration, ProgressBar, ProgressStyle};

use super::problem::{Problem, remark};
use super::tables::{TablesArg, so_many_tables};
use crate::morris::tables::{self, Kernels, Milestone, Product, Tables};
use crate::morris::{Position, Variant};

const EXAMPLES: &str = "\
If it is cut short, the same command goes on from the last finished table.

Examples:
  moriarty solve nine
  moriarty solve twelve --max-men 6 --tables ./tables";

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
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU8>,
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
        let kernels = if self.portable {
            Kernels::Portable
        } else {
            Kernels::Best
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, |threads| threads.get().into()));
        let pool = pool
            .build()
            .map_err(|error| Problem::Failed(format!("cannot start the threads: {error}")))?;
        let mut progress = Progress::new(self.counts);
        let built = pool.install(|| {
            tables::build(&folder, self.variant, self.max_men, kernels, &mut |step| {
                progress.show(step);
            })
        });
        progress.bar.finish_and_clear();
        let tables = built.map_err(|error| Problem::Failed(error.to_string()))?;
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
    let value = tables.value_of(&Position::start(tables.variant));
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
    prints_counts: bool,
}

impl Progress {
    fn new(prints_counts: bool) -> Self {
        let template = "{elapsed_precise} [{wide_bar}] {percent}%, {msg}";
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(1).with_style(style.progress_chars("=> "));
        Self {
            bar,
            started: Instant::now(),
            written: 0,
            wanted: 0,
            prints_counts,
        }
    }

    fn show(&mut self, milestone: Milestone<'_>) {
        match milestone {
            Milestone::Waiting => remark(format_args!("Waiting for another solve in this folder")),
            Milestone::Unusable(fault) => remark(format_args!("Found an unusable {fault}")),
            Milestone::Planned(plan) if plan.wanted.is_empty() => {}
            Milestone::Planned(plan) => {
                self.wanted = plan.wanted.len();
                let (memory, disk) = (DecimalBytes(plan.memory), DecimalBytes(plan.disk));
                remark(format_args!(
                    "Solving {} with {memory} of memory and room for {disk} on disk",
                    so_many_tables(self.wanted)
                ));
                self.bar.set_length(plan.work());
                self.bar.enable_steady_tick(Duration::from_millis(500));
            }
            Milestone::Progress(work) => self.bar.inc(work),
            Milestone::Written(product) => self.show_table(product),
        }
    }

    fn show_table(&mut self, product: &Product) {
        self.written += 1;
        if self.written == self.wanted {
            // Its own work is counted only after it is written.
            self.bar.set_position(self.bar.length().unwrap_or(1));
        }
        let done = self.bar.position() as f64 / self.bar.length().unwrap_or(1) as f64;
        let left =
            Duration::try_from_secs_f64(self.started.elapsed().as_secs_f64() * (1.0 - done) / done);
        // The first tables are too small to tell by.
        let left = left
            .ok()
            .filter(|_| done > 0.01 && done < 1.0)
            .map_or(String::new(), |left| {
                format!(", about {} left", HumanDuration(left))
            });
        let status = format!(
            "table {} of {} ({}){left}",
            self.written, self.wanted, product.material
        );
        if io::stderr().is_terminal() {
            self.bar.set_message(status);
        } else {
            remark(format_args!("{:3.0}% {status}", 100.0 * done));
        }
        if self.prints_counts && !product.material.is_placing() {
            let counts = product.counts.map(|count| count.to_string()).join("\t");
            let (table, longest) = (product.material, product.longest);
            // A reader that has gone away is no reason to lose the solve.
            let _ = self.bar.suspend(|| {
                writeln!(
                    io::stdout(),
                    "{}\t{}\t{counts}\t{longest}",
                    table.mover,
                    table.other
                )
            });
        }
    }
}
