//! Keeps a command from writing into a file that it has another use for.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use same_file::{Handle, is_same_file};

use super::problem::Problem;

/// A flag, and the file that it names if it was given.
pub type Named<'a> = (&'static str, Option<&'a Path>);

/// Reads the name of a file that is to be appended to.
pub fn output_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        let is_a_name = path != Path::new("-");
        is_a_name.then_some(path).ok_or("it takes a file")
    })
}

/// Only files that exist can be told apart. A device or a pipe may be shared.
pub fn check_are_apart(outputs: &[Named], inputs: &[Named]) -> Result<(), Problem> {
    for &(flag, path) in outputs {
        let Some(path) = path.filter(|path| path.is_file()) else {
            continue;
        };
        let is_the_same =
            |other: &Path| other.is_file() && is_same_file(path, other).unwrap_or(false);
        let mut others = outputs.iter().chain(inputs);
        let twin = others.find(|&&(other, path)| other != flag && path.is_some_and(is_the_same));
        if let Some((other, _)) = twin {
            return Err(Problem::Usage(format!(
                "{flag} and {other} name the same file"
            )));
        }
    }
    Ok(())
}

/// With `>>`, a command would read what it writes until the disk was full.
pub fn check_is_not_the_output(path: &Path) -> Result<(), Problem> {
    let file = match path {
        _ if path == "-" => Handle::stdin(),
        _ if path.is_file() => Handle::from_path(path),
        // Opening a named pipe just to look would disturb its writer.
        _ => return Ok(()),
    };
    let (Ok(file), Ok(output)) = (file, Handle::stdout()) else {
        return Ok(());
    };
    // A terminal is rightly both.
    let is_regular = file.as_file().metadata().is_ok_and(|data| data.is_file());
    if is_regular && file == output {
        let cause = "this file is the output too; send the output to another";
        return Err(Problem::in_file(path, cause));
    }
    Ok(())
}
