//! Checks that keep a command from writing into a file that it also reads, or writes twice.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use same_file::{Handle, is_same_file};

use super::error::CliError;

/// A flag, and the file that it names if it was given.
pub type FileFlag<'a> = (&'static str, Option<&'a Path>);

/// Parses a flag that must name a real file. It refuses `-`, which elsewhere means stdin.
pub fn named_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        let is_a_name = path != Path::new("-");
        is_a_name.then_some(path).ok_or("it takes a file")
    })
}

/// Refuses an output that is the same file as an input or another output. Only regular files that
/// exist are compared, so a device or a pipe may be shared.
pub fn check_files_differ(outputs: &[FileFlag], inputs: &[FileFlag]) -> Result<(), CliError> {
    for &(flag, path) in outputs {
        let Some(path) = path.filter(|path| path.is_file()) else {
            continue;
        };
        let is_the_same =
            |other: &Path| other.is_file() && is_same_file(path, other).unwrap_or(false);
        let mut others = outputs.iter().chain(inputs);
        let twin = others.find(|&&(other, path)| other != flag && path.is_some_and(is_the_same));
        if let Some((other, _)) = twin {
            return Err(CliError::Usage(format!(
                "{flag} and {other} name the same file"
            )));
        }
    }
    Ok(())
}

/// Refuses a file that stdout also goes to. With `>>`, a command would otherwise read its own output
/// until the disk was full.
pub fn check_is_not_the_output(path: &Path) -> Result<(), CliError> {
    let file = match path {
        _ if path == "-" => Handle::stdin(),
        _ if path.is_file() => Handle::from_path(path),
        // Opening a named pipe just to look would disturb its writer.
        _ => return Ok(()),
    };
    let (Ok(file), Ok(output)) = (file, Handle::stdout()) else {
        return Ok(());
    };
    // A terminal may well be both the input and the output.
    let is_regular = file.as_file().metadata().is_ok_and(|data| data.is_file());
    if is_regular && file == output {
        let cause = "this file is the output too; send the output to another";
        return Err(CliError::in_file(path, cause));
    }
    Ok(())
}
