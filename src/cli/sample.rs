//! `moriarty sample`: positions with their exact values.

use std::fmt::Write as _;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::Args;

use super::error::{CliError, warn};
use super::games::{VariantArgs, draw_plies};
use super::tables::TablesArg;
use crate::morris::solver::solve_in_memory;
use crate::morris::tablebase::folder::FolderListing;
use crate::morris::tablebase::{PlyLimit, TableRules};
use crate::morris::{DrawRules, Tablebase, Variant};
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
    /// The values are for a draw after this many plies with no placement or capture; 0 for never
    #[arg(long, value_name = "N", value_parser = draw_plies, default_value_t = DrawRules::USUAL.plies)]
    draw_plies: u32,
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
                    "there are no tables of {variant}; '{solve}' makes them, {smaller_solve}{}",
                    self.other_limit(tablebase.rules).unwrap_or_default()
                )));
            }
            Coverage::Partial => warn(format_args!(
                "the tables hold only a part of {variant}, and the sample is from that \
                 part; '{solve}' makes more"
            )),
            Coverage::Whole => {}
        }

        let mut out = BufWriter::with_capacity(1 << 16, stdio::Blocking(io::stdout().lock()));
        let (mut given, mut line) = (0, String::new());
        while given < self.count
            && let Some(sampled) = sampler.next()
        {
            line.clear();
            let _ = writeln!(line, "{sampled}");
            out.write_all(line.as_bytes())
                .map_err(CliError::in_output)?;
            given += 1;
        }
        out.flush().map_err(CliError::in_output)?;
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
        let rules = TableRules::solvable(variant).map_err(CliError::failed)?;
        let rules = rules.with_limit(PlyLimit::of(self.draw_plies));
        if Tablebase::is_solved_in_memory(variant) {
            let solved = solve_in_memory(rules, None);
            return solved.map_err(CliError::failed);
        }
        // A folder that is missing holds no tables, and a solve makes it too.
        let folder = self.tables.folder()?;
        if folder.is_file() {
            return Err(CliError::in_file(&folder, "it is not a folder"));
        }
        Ok(Tablebase::open_folder(&folder, rules))
    }

    /// Advice for the user, if the folder holds tables of these rules for another ply limit.
    fn other_limit(&self, rules: TableRules) -> Option<String> {
        let listing = FolderListing::read(&self.tables.folder().ok()?).ok()?;
        let is_alike =
            |other: &TableRules| *other != rules && other.with_limit(rules.limit) == rules;
        let plies = listing.rule_sets.into_iter().find(is_alike)?.limit.0;
        Some(format!(
            ". The folder has tables for another limit, which --draw-plies {plies} uses"
        ))
    }

    /// The command that makes the variant's tables where this one looks for them.
    fn solve_command(&self, variant: &Variant) -> String {
        let is_usual = self.draw_plies == DrawRules::USUAL.plies;
        let flags = [
            (
                "--variant-file",
                self.game.variant_file.as_deref().map(quoted),
            ),
            ("--tables", self.tables.named().map(quoted)),
            (
                "--draw-plies",
                (!is_usual).then(|| self.draw_plies.to_string()),
            ),
        ];
        let given = (flags.into_iter()).filter_map(|(flag, value)| Some((flag, value?)));
        given.fold(
            format!("moriarty solve {variant}"),
            |line, (flag, value)| format!("{line} {flag} {value}"),
        )
    }
}

/// A path as one word of a command.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    match shlex::try_quote(&text) {
        // The shells of Windows know only double quotes, which no path there can contain.
        Ok(word) if cfg!(windows) && word != text => format!("\"{text}\""),
        Ok(word) => word.into(),
        Err(_) => text,
    }
}
