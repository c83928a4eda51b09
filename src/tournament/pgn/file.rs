//! The PGN file of a match, which grows by whole games.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::tags::EVENT;

/// Longer than any game that a match writes.
const TAIL_BYTES: u64 = 4 << 20;

/// Each change is made under a lock, so that shards may share one file. Errors name the file.
#[derive(Debug)]
pub struct PgnFile<'a> {
    path: &'a Path,
    file: File,
    /// A pipe or a terminal can only be written to.
    is_regular: bool,
}

impl<'a> PgnFile<'a> {
    /// Opens or creates the file, and drops a game that a kill left half written.
    pub fn open(path: &'a Path) -> io::Result<Self> {
        let is_regular = path.metadata().map_or(true, |metadata| metadata.is_file());
        // Not in append mode, in which Windows refuses to shorten a file.
        let file = File::options()
            .create(true)
            .truncate(false)
            .read(is_regular)
            .write(true)
            .open(path);
        let mut file = Self {
            path,
            file: file.map_err(|error| naming(path, &error))?,
            is_regular,
        };
        if is_regular {
            file.locked(mend)?;
        }
        Ok(file)
    }

    pub fn append(&mut self, game: &str) -> io::Result<()> {
        if !self.is_regular {
            return self.locked(|file| file.write_all(game.as_bytes()));
        }
        self.locked(|file| {
            let length = file.seek(SeekFrom::End(0))?;
            file.write_all(game.as_bytes())
                .or_else(|error| file.set_len(length).and(Err(error)))
        })
    }

    /// Lends out the file from its start, while nobody else writes to it.
    pub fn read<T>(&mut self, read: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        self.locked(|file| file.rewind().and_then(|()| read(file)))
    }

    fn locked<T>(&mut self, change: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        // Some network file systems have no locks; one match at a time works there too.
        let is_locked = self.is_regular && self.file.lock().is_ok();
        let result = change(&mut self.file);
        let unlocked = if is_locked {
            self.file.unlock()
        } else {
            Ok(())
        };
        unlocked
            .and(result)
            .map_err(|error| naming(self.path, &error))
    }
}

fn naming(path: &Path, error: &io::Error) -> io::Error {
    io::Error::other(format!("{}: {error}", path.display()))
}

/// Leaves the file empty or ending in a blank line, ready for another game.
fn mend(file: &mut File) -> io::Result<()> {
    let start = file.metadata()?.len().saturating_sub(TAIL_BYTES);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut tail)?;
    if !crate::text::guess_encoding(&tail).is_ascii_compatible() {
        return Err(io::Error::other(
            "it is in UTF-16, and games are appended in UTF-8",
        ));
    }
    if let Some(torn) = torn_game(&tail) {
        log::warn!("dropping a game that was cut short");
        tail.truncate(torn);
        file.set_len(start + torn as u64)?;
    }
    let line_feeds = tail
        .iter()
        .rev()
        .take_while(|&&byte| byte == b'\n')
        .take(2)
        .count();
    file.seek(SeekFrom::End(0))?;
    file.write_all(if tail.is_empty() {
        b""
    } else {
        &b"\n\n"[line_feeds..]
    })
}

/// Where the last game starts, if a match wrote it and it stops before its result.
fn torn_game(tail: &[u8]) -> Option<usize> {
    let first_line = format!("[Event \"{EVENT}\"]\n");
    let opens_a_game = |&start: &usize| {
        let rest = &tail[start..];
        let follows = |ending: &[u8]| start == 0 || tail[..start].ends_with(ending);
        (follows(b"\n") && rest.starts_with(b"[Event "))
            || (follows(b"\n\n") && first_line.as_bytes().starts_with(rest))
    };
    let start = (0..tail.len()).rev().find(opens_a_game)?;
    let game = String::from_utf8_lossy(&tail[start..]);
    let is_ours = game.starts_with(&first_line) || first_line.starts_with(&*game);
    let result = game
        .lines()
        .find_map(|line| line.strip_prefix("[Result \"")?.strip_suffix("\"]"));
    let is_whole = result.is_some_and(|result| game.split_whitespace().any(|word| word == result));
    (is_ours && !is_whole).then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: &str =
        "[Event \"Moriarty match\"]\n[Result \"1/2-1/2\"]\n\n1. d2 {0.1s} d6 1/2-1/2\n\n";

    fn after_appending_to(text: &[u8]) -> io::Result<String> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(file.path(), text)?;
        PgnFile::open(file.path())?.append(GAME)?;
        std::fs::read_to_string(file.path())
    }

    #[test]
    fn a_game_cut_at_any_byte_is_dropped_and_a_whole_one_kept() {
        for length in 0..=GAME.len() {
            let text = after_appending_to(format!("{GAME}{}", &GAME[..length]).as_bytes()).unwrap();
            assert_eq!(
                text,
                GAME.repeat(if length < GAME.trim_end().len() { 2 } else { 3 }),
                "{length}"
            );
        }
    }

    #[test]
    fn other_peoples_games_are_left_alone() {
        let unfinished = "[Event \"Club\"]\n\n1. d2";
        assert_eq!(
            after_appending_to(unfinished.as_bytes()).unwrap(),
            format!("{unfinished}\n\n{GAME}")
        );
        assert!(after_appending_to(b"\xff\xfe1\0.\0 \0d\x002\0").is_err());
    }
}
