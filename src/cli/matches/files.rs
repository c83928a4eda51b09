//! Keeps a match from writing into a file that it has another use for.

use std::path::{self, Path, PathBuf};

use crate::cli::problem::Problem;

/// A flag, and the file that it names if it was given.
pub type Named<'a> = (&'static str, Option<&'a Path>);

pub fn check(outputs: &[Named], inputs: &[Named]) -> Result<(), Problem> {
    for &(flag, path) in outputs {
        let Some(path) = path else { continue };
        if path == "-" {
            return Err(Problem::Usage(format!("{flag} takes a file, not '-'")));
        }
        let Some(file) = identity(path) else { continue };
        let mut others = outputs.iter().chain(inputs);
        let is_the_same = |path: Option<&Path>| path.and_then(identity).as_ref() == Some(&file);
        if let Some((other, _)) = others.find(|&&(other, path)| other != flag && is_the_same(path))
        {
            return Err(Problem::Usage(format!(
                "{flag} and {other} name the same file"
            )));
        }
    }
    Ok(())
}

/// `None` for a device or a pipe, which may be shared.
fn identity(path: &Path) -> Option<PathBuf> {
    match path.canonicalize() {
        Ok(path) => path.is_file().then_some(path),
        Err(_) => path::absolute(path).ok(),
    }
}
