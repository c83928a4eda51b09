//! Where stored data lives, and how files are read, and written whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

/// The suffix of a draft, which is a file that is still being written.
const UNFINISHED: &str = ".unfinished";
/// A reader waits for a lock about this many milliseconds, which is far longer than a write takes.
const LOCK_TRIES: u32 = 2000;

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

/// A file to read, or standard input for `-`.
#[cfg(feature = "cli")]
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    if path == "-" {
        return Ok(Box::new(crate::stdio::stdin()));
    }
    let file = File::open(path)?;
    Ok(if path.is_file() {
        Box::new(LockingReader {
            file,
            waits_for_lock: true,
        })
    } else {
        Box::new(file)
    })
}

/// Waits for any writer's lock before each read, so that a file which a match is adding to never
/// ends in half a game. On Windows a read would also fail while a writer holds the lock.
struct LockingReader {
    file: File,
    /// This is cleared once a wait times out, as it does when a script runs us under `flock`.
    waits_for_lock: bool,
}

impl Read for LockingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let lock = |file: &File| {
            self.waits_for_lock = self.waits_for_lock && lock_with_timeout(file);
            self.waits_for_lock
        };
        while_locked(&mut self.file, lock, |file| file.read(buffer))
    }
}

fn lock_with_timeout(file: &File) -> bool {
    for _ in 0..LOCK_TRIES {
        match file.try_lock_shared() {
            Err(TryLockError::WouldBlock) => sleep(Duration::from_millis(1)),
            tried => return tried.is_ok(),
        }
    }
    false
}

/// Does `work` under a lock, or without one if `lock` gets none, as on some network file systems.
pub fn while_locked<T>(
    file: &mut File,
    lock: impl FnOnce(&File) -> bool,
    work: impl FnOnce(&mut File) -> T,
) -> T {
    let is_locked = lock(file);
    let result = work(file);
    if is_locked {
        // Wine reports a failure here even though it releases the lock.
        let _ = file.unlock();
    }
    result
}

/// Creates or replaces a file. Whatever happens meanwhile, it is either as it was or complete.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let path = replaceable(path)?;
    let folder = path.parent().unwrap_or(&path);
    let draft = tempfile::Builder::new()
        .prefix(path.file_name().unwrap_or_default())
        .suffix(UNFINISHED)
        // A temporary file would be private, and this one should have the usual permissions.
        .make_in(folder, |path| File::create_new(path))?;
    let mut buffered = BufWriter::with_capacity(1 << 20, draft.as_file());
    write(&mut buffered)?;
    buffered.into_inner()?.sync_all()?;
    draft.persist(&path)?;
    sync_folder(folder)
}

/// Makes the names in a folder survive a power cut. Syncing a new or renamed file does not do that.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};

    // Windows cannot open a folder as a file.
    if cfg!(not(unix)) {
        return Ok(());
    }
    // The parent of a bare file name is the empty path.
    match File::open(Path::new(".").join(folder)).and_then(|folder| folder.sync_all()) {
        // Some file systems cannot sync a folder, and a folder may be writable but not readable.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}

/// Creates a folder and any missing parents, so that they survive a power cut.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
    let missing: Vec<_> = folder.ancestors().take_while(is_missing).collect();
    fs::create_dir_all(folder)?;
    let mut parents = missing.into_iter().filter_map(Path::parent);
    parents.try_for_each(sync_folder)
}

/// Removes the drafts that a killed [`write_whole`] left in `folder`, among the files whose names
/// pass `is_ours`. The caller must hold a lock that keeps other writers of such files away.
pub fn remove_drafts(folder: &Path, is_ours: impl Fn(&str) -> bool) -> io::Result<()> {
    let is_draft = |name: &str| name.ends_with(UNFINISHED) && is_ours(name);
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_str().is_some_and(is_draft) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// The file that `path` leads to. Renaming onto a link or a device would destroy it.
fn replaceable(path: &Path) -> io::Result<PathBuf> {
    match path.metadata() {
        Ok(found) if found.is_file() => path.canonicalize(),
        Ok(_) => Err(io::Error::other("it is not a plain file")),
        Err(_) if path.is_symlink() => Err(io::Error::other("it is a link that leads nowhere")),
        Err(_) => std::path::absolute(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_folder_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_whole(&path, |file| file.write_all(b"old")).unwrap();
        let fail = |file: &mut dyn Write| file.write_all(b"new").and(Err(io::Error::other("full")));
        assert!(write_whole(&path, fail).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_new_folder_is_created_with_its_parents() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("a/b/c");
        create_folder(&folder).unwrap();
        create_folder(&folder).unwrap();
        assert!(folder.is_dir());
        fs::write(folder.join("file"), "").unwrap();
        assert!(create_folder(&folder.join("file/d")).is_err());
    }

    #[cfg(unix)]
    #[test]
    fn a_sync_needs_its_folder_and_takes_the_empty_path_as_the_current_one() {
        let root = tempfile::tempdir().unwrap();
        sync_folder(root.path()).unwrap();
        sync_folder(Path::new("")).unwrap();
        assert!(sync_folder(&root.path().join("missing")).is_err());
    }

    #[test]
    fn a_reader_waits_for_a_writer_s_lock() {
        let (mut writer, path) = tempfile::NamedTempFile::new().unwrap().into_parts();
        let to_read = path.to_path_buf();
        let reader = while_locked(
            &mut writer,
            |file| file.lock().is_ok(),
            |writer| {
                writer.write_all(b"half").unwrap();
                let reader = std::thread::spawn(move || io::read_to_string(open(&to_read)?));
                sleep(Duration::from_millis(50));
                writer.write_all(b" and half").unwrap();
                reader
            },
        );
        assert_eq!(reader.join().unwrap().unwrap(), "half and half");
    }

    #[cfg(unix)]
    #[test]
    fn a_lock_that_is_never_let_go_does_not_stop_a_reader() {
        let mut kept = tempfile::NamedTempFile::new().unwrap();
        kept.write_all(b"text").unwrap();
        kept.as_file().lock().unwrap();
        assert_eq!(
            io::read_to_string(open(kept.path()).unwrap()).unwrap(),
            "text"
        );
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_and_a_socket_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link, socket] = ["file", "link", "socket"].map(|name| folder.path().join(name));
        let write = |path| write_whole(path, |file| file.write_all(b"new"));
        fs::write(&file, "old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write(&link).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        fs::remove_file(&file).unwrap();
        assert!(write(&link).is_err() && link.is_symlink());

        std::os::unix::net::UnixListener::bind(&socket).unwrap();
        assert!(write(&socket).is_err());
        assert!(!socket.is_file());
    }
}
