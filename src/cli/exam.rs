//! `moriarty exam`: an engine's errors on positions whose values are known.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::engine::{EngineArgs, EngineDefaults, warn_of_log_failure};
use super::error::CliError;
use super::files::{check_files_differ, check_is_not_the_output};
use super::games::VariantArgs;
use crate::any::{Rules, Variant};
use crate::sample::{Question, read_questions};
use crate::text::so_many;
use crate::tournament::{ExamError, Examinee};
use crate::{stdio, storage};

const EXAMPLES: &str = "\
An error is a move that changes the result, an illegal move, or no move at all.
--engine takes the keys that it takes in 'moriarty match', and the default limit is movetime=100.

Examples:
  moriarty sample --variant six --count 200 --kind critical > exam.jsonl
  moriarty exam exam.jsonl --engine cmd=python3 arg=bot.py movetime=50";

/// Count and list an engine's errors on the positions of a sample
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Exam {
    /// Lines that 'moriarty sample' wrote, or a position, its result and its good moves with tabs between them; - for stdin
    file: PathBuf,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: VariantArgs,
}

impl Exam {
    pub fn run(self) -> Result<(), CliError> {
        let entrant = self.engine.entrant(&EngineDefaults::EXAM)?;
        let (variant, variants) = self.game.morris()?;
        let variant_file = self.game.variant_file.as_deref();
        check_is_not_the_output(&self.file)?;
        let inputs = [
            ("FILE", Some(&*self.file)),
            ("--variant-file", variant_file),
        ];
        check_files_differ(&[("--log", self.engine.log())], &inputs)?;
        let source = storage::open(&self.file).map_err(Into::into);
        let questions = source.and_then(|source| read_questions(source, &variant, &variants));
        let mut questions = questions.map_err(|error| CliError::in_file(&self.file, error))?;

        let rules = Rules {
            variants,
            ..Rules::default()
        };
        let defaults = &EngineDefaults::EXAM;
        let mut conditions = (self.engine).conditions(defaults, rules, variant_file, None)?;
        // An engine is told its rules when it starts, so the positions of each rule set go together.
        let variant_of = |question: &Question| question.position.variant().clone();
        let compare = |one: &Question, other: &Question| {
            let by_variant = variant_of(one).name().cmp(variant_of(other).name());
            by_variant.then(one.draw_rules.plies.cmp(&other.draw_rules.plies))
        };
        questions.sort_by(compare);
        let (mut out, mut errors, mut listed) = (stdio::stdout(), 0, Vec::new());
        for group in questions.chunk_by(|one, other| compare(one, other).is_eq()) {
            conditions.rules.variant = Variant::Morris(variant_of(&group[0]));
            conditions.rules.draws = group[0].draw_rules;
            let mut examinee = Examinee::new(&entrant, &conditions);
            for question in group {
                let Some(mistake) = examinee.ask(question)? else {
                    continue;
                };
                errors += 1;
                if self.json {
                    listed.push(mistake.json());
                } else {
                    writeln!(out, "{mistake}")?;
                }
            }
            examinee.finish()?;
        }

        warn_of_log_failure(&conditions);
        let positions = questions.len();
        let written: io::Result<()> = if self.json {
            let summary = json!({ "positions": positions, "errors": errors, "mistakes": listed });
            writeln!(out, "{summary}")
        } else {
            let (errors, positions) = (so_many(errors, "error"), so_many(positions, "position"));
            writeln!(out, "{errors} in {positions}")
        };
        Ok(written?)
    }
}

impl From<ExamError> for CliError {
    fn from(error: ExamError) -> Self {
        match error {
            ExamError::Stopped => Self::Interrupted(Some(error.to_string())),
            ExamError::Engine(cause) => Self::Failed(cause),
        }
    }
}
