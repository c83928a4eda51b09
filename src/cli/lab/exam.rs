//! `moriarty lab exam`

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::any::{Game, Move, Rules};
use crate::cli::error::CliError;
use crate::stdio::stdout;
use crate::storage;
use crate::text::decode;
use crate::tournament::{self, Conditions, Entrant};

const MAX_MEBIBYTES: u64 = 16;

/// Count an engine's errors on a set of critical positions of nine
#[derive(Args)]
pub struct Exam {
    /// Lines of a position, its result and the moves that keep it, separated by tabs; - for stdin
    file: PathBuf,
    /// The engine and its limit, in the words that match takes
    #[arg(long, num_args = 1.., required = true, value_name = "KEY=VALUE")]
    engine: Vec<String>,
}

impl Exam {
    pub fn run(self) -> Result<(), CliError> {
        let entrant = Entrant::from_words(1, &[], &self.engine).map_err(CliError::Usage)?;
        let conditions = Conditions::new(Rules::default());
        let bytes = read(&self.file).map_err(|error| CliError::in_file(&self.file, error))?;
        let text = decode(&bytes);
        let (games, answers): (Vec<_>, Vec<_>) = questions(&text, &conditions.rules)
            .map_err(|cause| CliError::in_file(&self.file, cause))?
            .into_iter()
            .unzip();
        let played =
            tournament::first_moves(&entrant, &conditions, &games).map_err(CliError::Failed)?;
        let mut errors = 0;
        for ((game, keeping), played) in games.iter().zip(answers).zip(played) {
            if !keeping.contains(&played) {
                errors += 1;
                let played = game.format_move(&played);
                writeln!(stdout(), "{}\t{played}", game.fen())?;
            }
        }
        Ok(writeln!(
            stdout(),
            "{errors} errors in {} positions",
            games.len()
        )?)
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let source = storage::open(path)?;
    let (mut bytes, most) = (Vec::new(), MAX_MEBIBYTES << 20);
    if source.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is over {MAX_MEBIBYTES} MiB")));
    }
    Ok(bytes)
}

/// Each line's game, with the moves that keep its result.
fn questions(text: &str, rules: &Rules) -> Result<Vec<(Game, Vec<Move>)>, String> {
    let lines = (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let question = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [position, _, keeping] => {
            let game = game(position, rules)?;
            let keeping = keeping
                .split_whitespace()
                .map(|token| game.parse_move(token));
            let keeping = keeping
                .collect::<Result<_, _>>()
                .map_err(|error| error.to_string())?;
            Ok((game, keeping))
        }
        _ => Err("expected three fields, separated by tabs".to_owned()),
    };
    lines
        .map(|(number, line): (u32, _)| {
            question(line).map_err(|cause| format!("line {number}: {cause}"))
        })
        .collect()
}

fn game(position: &str, rules: &Rules) -> Result<Game, String> {
    let game = Game::from_fen(rules, position).map_err(|error| error.to_string())?;
    if game.variant() != rules.variant || game.outcome().is_some() {
        return Err(format!(
            "expected a position of {} in which the game goes on",
            rules.variant
        ));
    }
    Ok(game)
}
