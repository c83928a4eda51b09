//! Where stored data lives, and how a file is written whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Ends the name of a file that is still being written.
pub const UNFINISHED: &str = ".unfinished";

/// The tables folder when no flag or option names one: `MORIARTY_TABLES`, or the user's data folder.
pub fn default_tables_folder() -> Option<PathBuf> {
    let named = std::env::var_os("MORIARTY_TABLES").filter(|folder| !folder.is_empty());
    let usual = || {
        Some(
            directories::BaseDirs::new()?
                .data_local_dir()
                .join("moriarty")
                .join("tables"),
        )
    };
    named.map(PathBuf::from).or_else(usual)
}

/// Creates or replaces a file. Whatever happens meanwhile, it is either as it was or complete.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let draft = tempfile::Builder::new()
        .prefix(path.file_name().unwrap_or_default())
        .suffix(UNFINISHED)
        // A plain file, which unlike a temporary one is as readable as the user's other files.
        .make_in(folder.unwrap_or(Path::new(".")), |path| {
            std::fs::File::create_new(path)
        })?;
    let mut buffered = BufWriter::with_capacity(1 << 20, draft.as_file());
    write(&mut buffered)?;
    buffered.into_inner()?.sync_all()?;
    draft.persist(path)?;
    Ok(())
}
