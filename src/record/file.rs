//! A PGN file that grows by whole games.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::torn::start_of_torn_game;
use crate::storage::{sync_folder, while_locked};
use crate::text::guess_encoding;

/// Longer than any game that a match writes.
const TAIL_BYTES: u64 = 4 << 20;

/// Each change is made under a lock, so that matches may share one file. Errors name the file.
#[derive(Debug)]
pub struct PgnFile<'a> {
    path: &'a Path,
    file: File,
    /// A pipe or a device can only be written to.
    is_regular: bool,
    /// Up to here the file has been seen, and needs no repair.
    seen_bytes: u64,
    /// A field so that a test can make it fail.
    sync: fn(&File) -> io::Result<()>,
}

impl<'a> PgnFile<'a> {
    /// Opens or creates the file, and drops a game that a kill left half written.
    pub fn open(path: &'a Path) -> io::Result<Self> {
        let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
        // Not in append mode, in which Windows refuses to shorten a file.
        let file = File::options()
            .create(true)
            .truncate(false)
            .read(!is_special)
            .write(true)
            .open(path)
            .map_err(|error| with_path(path, &error))?;
        let mut opened = Self {
            path,
            // Windows has no metadata for its devices, such as NUL.
            is_regular: file.metadata().is_ok_and(|metadata| metadata.is_file()),
            file,
            seen_bytes: 0,
            sync,
        };
        if opened.is_regular {
            opened.locked(|file| {
                repair_tail(file, 0)?;
                // The file may be new, and syncing its games would not save its name.
                let real_path = path.canonicalize().ok();
                real_path
                    .as_deref()
                    .and_then(Path::parent)
                    .map_or(Ok(()), sync_folder)
            })?;
        }
        Ok(opened)
    }

    /// Lets `read` see the games that have not been seen yet, while nobody else writes.
    pub fn read(&mut self, read: impl FnOnce(&mut dyn Read) -> io::Result<()>) -> io::Result<()> {
        if !self.is_regular {
            let cause = io::Error::other("only a regular file can be resumed");
            return Err(with_path(self.path, &cause));
        }
        self.append_if("", |games| read(games).map(|()| false))
            .map(drop)
    }

    /// Adds a game, whole or not at all. It is on the disk when this returns.
    pub fn append(&mut self, game: &str) -> io::Result<()> {
        self.append_if(game, |_| Ok(true)).map(drop)
    }

    /// Shows `is_wanted` the games that others have added, and adds this one if it returns true.
    pub fn append_if(
        &mut self,
        game: &str,
        is_wanted: impl FnOnce(&mut dyn Read) -> io::Result<bool>,
    ) -> io::Result<bool> {
        if !self.is_regular {
            return self.locked(|file| file.write_all(game.as_bytes()).map(|()| true));
        }
        let (seen_bytes, sync) = (self.seen_bytes, self.sync);
        let (is_added, length) = self.locked(|file| {
            let has_shrunk = file.metadata()?.len() < seen_bytes;
            let seen_bytes = if has_shrunk { 0 } else { seen_bytes };
            // Another match may have been killed while it wrote.
            repair_tail(file, seen_bytes)?;
            file.seek(SeekFrom::Start(seen_bytes))?;
            let is_wanted = is_wanted(file)?;
            let length = file.seek(SeekFrom::End(0))?;
            if is_wanted {
                let saved = file.write_all(game.as_bytes()).and_then(|()| sync(file));
                saved.inspect_err(|_| {
                    // If this fails too, the next to open the file repairs it.
                    let _ = file.set_len(length);
                })?;
            }
            Ok((is_wanted, file.stream_position()?))
        })?;
        self.seen_bytes = length;
        Ok(is_added)
    }

    fn locked<T>(&mut self, change: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let result = if self.is_regular {
            while_locked(&mut self.file, |file| file.lock().is_ok(), change)
        } else {
            change(&mut self.file)
        };
        result.map_err(|error| with_path(self.path, &error))
    }
}

/// Waits until the file is on the disk. It is not an error if the file system cannot do that.
fn sync(file: &File) -> io::Result<()> {
    match file.sync_data() {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::InvalidInput | ErrorKind::Unsupported
            ) =>
        {
            Ok(())
        }
        synced => synced,
    }
}

fn with_path(path: &Path, error: &io::Error) -> io::Error {
    io::Error::other(format!("{}: {error}", path.display()))
}

/// Leaves the file empty or ending in a blank line. Its first `sound_bytes` need no repair.
fn repair_tail(file: &mut File, sound_bytes: u64) -> io::Result<()> {
    let length = file.metadata()?.len();
    let start = length.saturating_sub(TAIL_BYTES).max(sound_bytes);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut tail)?;
    if !guess_encoding(&tail).is_ascii_compatible() {
        let cause = "it is in UTF-16, and games are appended in UTF-8";
        return Err(io::Error::other(cause));
    }
    if let Some(torn) = start_of_torn_game(&tail) {
        log::warn!("dropping a game that was cut short");
        tail.truncate(torn);
        file.set_len(start + torn as u64)?;
    }
    file.seek(SeekFrom::End(0))?;
    file.write_all(match tail[..] {
        [] | [.., b'\n', b'\n'] | [.., b'\n', b'\r', b'\n'] => b"",
        [.., b'\n'] => b"\n",
        _ => b"\n\n",
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::NamedTempFile;

    use super::*;

    const GAME: &str =
        "[Event \"Moriarty match\"]\n[Result \"1/2-1/2\"]\n\n1. d2 {0.1s} d6 1/2-1/2\n\n";

    /// Gives what the file has gained from others.
    fn append(file: &mut PgnFile) -> io::Result<String> {
        let mut added = String::new();
        file.append_if(GAME, |text| text.read_to_string(&mut added).map(|_| true))?;
        Ok(added)
    }

    fn after_appending_to(text: impl AsRef<[u8]>) -> io::Result<String> {
        let file = NamedTempFile::new()?;
        fs::write(file.path(), text)?;
        append(&mut PgnFile::open(file.path())?)?;
        fs::read_to_string(file.path())
    }

    #[test]
    fn a_game_cut_at_any_byte_is_dropped_and_a_whole_one_kept() {
        for length in 0..=GAME.len() {
            let text = after_appending_to(format!("{GAME}{}", &GAME[..length])).unwrap();
            let games = if length < GAME.trim_end().len() { 2 } else { 3 };
            assert_eq!(text, GAME.repeat(games), "{length}");
        }
    }

    #[test]
    fn what_another_writer_tears_meanwhile_does_not_spoil_the_next_game() {
        let file = NamedTempFile::new().unwrap();
        let mut ours = PgnFile::open(file.path()).unwrap();
        assert_eq!(append(&mut ours).unwrap(), "");
        fs::write(file.path(), [GAME, GAME, &GAME[..55]].concat()).unwrap();
        assert_eq!(append(&mut ours).unwrap(), GAME);
        assert_eq!(fs::read_to_string(file.path()).unwrap(), GAME.repeat(3));
        fs::write(file.path(), &GAME[..55]).unwrap();
        assert_eq!(append(&mut ours).unwrap(), "");
        assert_eq!(fs::read_to_string(file.path()).unwrap(), GAME);
    }

    #[test]
    fn a_game_that_does_not_reach_the_disk_is_not_added() {
        let file = NamedTempFile::new().unwrap();
        let mut pgn = PgnFile::open(file.path()).unwrap();
        pgn.append(GAME).unwrap();
        pgn.sync = |file| {
            assert_eq!(file.metadata()?.len(), 2 * GAME.len() as u64);
            Err(io::Error::other("the disk has failed"))
        };
        assert!(pgn.append(GAME).is_err());
        assert_eq!(fs::read_to_string(file.path()).unwrap(), GAME);
    }

    #[test]
    fn other_peoples_games_are_left_alone() {
        let unfinished = "[Event \"Club\"]\n\n1. d2";
        assert_eq!(
            after_appending_to(unfinished).unwrap(),
            format!("{unfinished}\n\n{GAME}")
        );
        assert!(after_appending_to(b"\xff\xfe1\0.\0 \0d\x002\0").is_err());
    }
}
