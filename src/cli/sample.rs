//! `moriarty sample`: positions with their exact values.

use std::io::{self, BufWriter, Write};

use clap::Args;

use super::error::{CliError, remark};
use super::games::VariantArgs;
use super::records::unwritten;
use super::tables::TablesArg;
use crate::morris::{Tablebase, TablebaseError, Variant};
use crate::sample::{Coverage, SampleKind, Sampler};
use crate::stdio;

const EXAMPLES: &str = "\
Each line is a JSON object with a position (fen), its value, and the value of every move (values).
three and six need no files. Other variants need the tables of 'moriarty solve'.

Examples:
  moriarty sample --variant six --count 1000 --kind critical > exam.jsonl
  moriarty sample --variant nine --count 10 --kind puzzle --seed 7";

/// Print distinct Morris positions with the exact value of every move
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Sample {
    /// How many positions to print
    #[arg(long, value_name = "N")]
    count: u64,
    /// Which positions
    #[arg(long, default_value = "played")]
    kind: SampleKind,
    /// Picks the positions; the same seed gives the same ones
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    tables: TablesArg,
    #[command(flatten)]
    game: VariantArgs,
}

impl Sample {
    pub fn run(self) -> Result<(), CliError> {
        let (variant, _) = self.game.morris()?;
        let tablebase = self.tablebase(&variant)?;
        let mut solve = self.solve_command(&variant);
        let smaller_solve = if tablebase.rules.covers_placing {
            "or with --max-men 5 just those of its smallest endgames"
        } else {
            solve += " --max-men N";
            "for its endgames of up to N men a side"
        };
        let check_tables = || match tablebase.errors().first() {
            Some(error) => Err(CliError::Failed(format!(
                "{error}; '{solve}' makes it again"
            ))),
            None => Ok(()),
        };
        let mut sampler = Sampler::new(&tablebase, &variant, self.kind, self.seed);
        check_tables()?;
        match sampler.coverage() {
            Coverage::None => {
                return Err(CliError::Failed(format!(
                    "there are no tables of {variant}; '{solve}' makes them, {smaller_solve}"
                )));
            }
            Coverage::Partial => remark(format_args!(
                "warning: the tables hold only a part of {variant}, and the sample is from that \
                 part; '{solve}' makes more"
            )),
            Coverage::Whole => {}
        }

        let mut out = BufWriter::with_capacity(1 << 16, stdio::Blocking(io::stdout().lock()));
        let mut given = 0;
        while given < self.count
            && let Some(sampled) = sampler.next()
        {
            out.write_all(format!("{sampled}\n").as_bytes())
                .map_err(unwritten)?;
            given += 1;
        }
        out.flush().map_err(unwritten)?;
        check_tables()?;
        if given < self.count {
            let advice = match sampler.coverage() {
                Coverage::Whole => String::new(),
                _ => format!("; '{solve}' makes more tables"),
            };
            return Err(CliError::Failed(format!(
                "only {given} such positions of {variant} were found{advice}"
            )));
        }
        Ok(())
    }

    fn tablebase(&self, variant: &Variant) -> Result<Tablebase, CliError> {
        let tablebase = match self.tables.folder_to_read() {
            _ if Tablebase::is_solved_in_memory(variant) => Tablebase::solve(variant, None),
            Ok(Some(folder)) if folder.exists() => Tablebase::open(folder, variant),
            // A solve makes the folder too, so that is the advice to give.
            _ => Tablebase::new(variant),
        };
        tablebase.map_err(|error: TablebaseError| CliError::Failed(error.to_string()))
    }

    /// The command that makes the variant's tables where this one looks for them.
    fn solve_command(&self, variant: &Variant) -> String {
        let files = [
            ("--variant-file", self.game.variant_file.as_deref()),
            ("--tables", self.tables.named()),
        ];
        let given = (files.iter()).filter_map(|(flag, path)| Some((flag, (*path)?.display())));
        given.fold(format!("moriarty solve {variant}"), |line, (flag, path)| {
            format!("{line} {flag} {path}")
        })
    }
}
