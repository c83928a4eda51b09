//! All of Morra's use of files: board files, and solutions that are kept in the tables folder.
//!
//! Whatever goes wrong with that folder only costs time, as the board is then solved afresh.
//! Without the `fs` feature nobody names a folder, and only the solution in memory is kept.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::error::Error;
use super::rules::{Board, BoardError, Game};
use super::solver::{DecodeError, Progress, Solution, file};
#[cfg(feature = "fs")]
use crate::storage::{create_folder, remove_drafts, write_whole};

/// How often a waiting engine tries the lock again and polls its stop flag.
const LOCK_INTERVAL: Duration = Duration::from_millis(10);

impl Board {
    /// Reads a board file, as [`Self::read`] does.
    pub(crate) fn load(path: &Path) -> Result<Self, BoardError> {
        Self::read(File::open(path)?)
    }
}

/// What [`SolutionCache::get_with`] is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SolveStatus {
    /// Another process is solving this game, and holds the lock on its file. This is sent once.
    WaitingForLock,
    Solving(Progress),
}

/// Finds the solution of a game: in memory, in the tables folder, or by solving it.
///
/// Clones share the solution in memory, so one thread can solve while another asks what is ready.
#[derive(Clone, Debug, Default)]
pub struct SolutionCache {
    folder: Option<PathBuf>,
    /// The latest complete solution.
    held: Arc<Mutex<Option<Arc<Solution>>>>,
}

impl SolutionCache {
    /// A cache that keeps slow solutions in `folder`, if there is one.
    pub fn new(folder: Option<PathBuf>) -> Self {
        let held = Arc::default();
        Self { folder, held }
    }

    pub fn set_folder(&mut self, folder: Option<PathBuf>) {
        self.folder = folder;
    }

    /// The game's solution if it is in memory. This never waits for a solve.
    pub fn held(&self, game: &Game) -> Option<Arc<Solution>> {
        self.lock().clone().filter(|held| held.is_for(game))
    }

    /// The game's solution if it is in memory or stored. This neither solves nor waits for a lock.
    pub fn find(&self, game: &Game) -> Option<Arc<Solution>> {
        self.held(game).or_else(|| {
            // Frees the memory of another game's solution first.
            self.lock().take();
            Solution::check_size(game).ok()?;
            let path = self.folder.as_ref()?.join(file::name(game));
            let stored = Arc::new(load(&path, game).ok()?);
            *self.lock() = Some(Arc::clone(&stored));
            Some(stored)
        })
    }

    /// The game's complete solution, however long that takes.
    pub fn get(&self, game: &Game) -> Result<Arc<Solution>, Error> {
        self.get_with(game, &AtomicBool::new(false), |_| {})
    }

    /// The game's solution, or the strategies so far if `stop` is set while it solves or waits.
    /// Those are neither held nor stored. A stored solution is read whatever `stop` says.
    pub fn get_with(
        &self,
        game: &Game,
        stop: &AtomicBool,
        mut on_status: impl FnMut(SolveStatus) + Send,
    ) -> Result<Arc<Solution>, Error> {
        if let Some(held) = self.held(game) {
            return Ok(held);
        }
        // Frees the memory of another game's solution first.
        self.lock().take();
        Solution::check_size(game)?;
        let solution = Arc::new(match &self.folder {
            #[cfg(feature = "fs")]
            Some(folder) if !Solution::is_quick(game) => {
                load_or_solve(folder, game, stop, &mut on_status)?
            }
            _ => solve(game, stop, &mut on_status)?,
        });
        if !solution.was_stopped() {
            *self.lock() = Some(Arc::clone(&solution));
        }
        Ok(solution)
    }

    fn lock(&self) -> MutexGuard<'_, Option<Arc<Solution>>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

type OnStatus<'a> = &'a mut (dyn FnMut(SolveStatus) + Send);

/// Why the folder has no solution to offer.
#[derive(Debug, thiserror::Error)]
enum LoadError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Invalid(#[from] DecodeError),
}

impl LoadError {
    /// Whether a file is there that another user or a later release may have a use for.
    fn must_keep_file(&self) -> bool {
        match self {
            Self::Unreadable(cause) => cause.kind() != io::ErrorKind::NotFound,
            Self::Invalid(cause) => matches!(cause, DecodeError::LaterVersion(_)),
        }
    }
}

fn solve(game: &Game, stop: &AtomicBool, on_status: OnStatus) -> Result<Solution, Error> {
    Solution::solve_with(game, stop, |progress| {
        on_status(SolveStatus::Solving(progress));
    })
}

/// Reads the stored solution if it is sound. Otherwise solves the game, and stores the result.
#[cfg(feature = "fs")]
fn load_or_solve(
    folder: &Path,
    game: &Game,
    stop: &AtomicBool,
    on_status: OnStatus,
) -> Result<Solution, Error> {
    let name = file::name(game);
    let path = folder.join(&name);
    if let Ok(solution) = load(&path, game) {
        return Ok(solution);
    }
    // Engines that start together take turns, so that only the first one solves.
    let lock = create_folder(folder)
        .and_then(|()| wait_for_lock(&path.with_extension("lock"), stop, on_status));
    match load(&path, game) {
        Ok(solution) => return Ok(solution),
        Err(cause) if cause.must_keep_file() => {
            log::error!("{}: {cause}; solving without it", path.display());
            drop(lock);
            return solve(game, stop, on_status);
        }
        Err(cause) => log::info!("{}: {cause}; solving", path.display()),
    }
    if lock.is_ok()
        && let Err(cause) = remove_drafts(folder, |draft| draft.starts_with(&name))
    {
        log::warn!("cannot tidy {}: {cause}", folder.display());
    }
    let solution = solve(game, stop, on_status)?;
    if let Some(bytes) = solution.to_bytes()
        && let Err(cause) = write_whole(&path, |draft| draft.write_all(&bytes))
    {
        log::error!("cannot keep the solution in {}: {cause}", path.display());
    }
    Ok(solution)
}

/// Takes the lock, which lasts as long as the file is open. It fails if `stop` is set first.
fn wait_for_lock(path: &Path, stop: &AtomicBool, on_status: OnStatus) -> io::Result<File> {
    // Opening a named pipe would block, beyond the reach of `stop`.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("it is not a file"));
    }
    let file = File::create(path)?;
    let mut has_waited = false;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(cause),
            Err(TryLockError::WouldBlock) => {}
        }
        if !std::mem::replace(&mut has_waited, true) {
            on_status(SolveStatus::WaitingForLock);
        }
        if stop.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        std::thread::sleep(LOCK_INTERVAL);
    }
}

fn load(path: &Path, game: &Game) -> Result<Solution, LoadError> {
    // This comes before opening, which would block for ever on a named pipe.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file").into());
    }
    let past_the_end = file::length(game) + 1;
    let mut bytes = Vec::with_capacity(past_the_end);
    let mut source = File::open(path)?.take(past_the_end as u64);
    source.read_to_end(&mut bytes)?;
    Ok(Solution::from_bytes(game, &bytes)?)
}

#[cfg(all(test, feature = "fs"))]
mod tests {
    use std::fs::{self, File};
    use std::path::Path;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::thread;

    use super::{Solution, SolutionCache, SolveStatus, file, load_or_solve};
    use crate::morra::rules::{Board, Direction, Game};
    use crate::morra::testing::{board, stored_solution};

    fn trap() -> Game {
        Game::new(board("trap"), 2, Direction::Clockwise).unwrap()
    }

    /// Whether the game had to be solved.
    fn solves(folder: &Path, game: &Game) -> bool {
        let mut solved = false;
        let mut on_status = |status| solved |= matches!(status, SolveStatus::Solving(_));
        let found = load_or_solve(folder, game, &AtomicBool::new(false), &mut on_status);
        assert!(found.unwrap().to_bytes() == Solution::solve(game).unwrap().to_bytes());
        solved
    }

    #[test]
    fn a_solution_is_found_again_by_the_board_s_content_and_the_direction() {
        let folder = tempfile::tempdir().unwrap();
        let solves_edited = |from, to, direction| {
            let edited = Board::parse(&board("trap").to_toml().replace(from, to)).unwrap();
            solves(folder.path(), &Game::new(edited, 2, direction).unwrap())
        };
        assert!(solves(folder.path(), &trap()));
        assert!(!solves_edited("trap", "renamed", Direction::Clockwise));
        assert!(solves_edited("a3", "a4", Direction::Clockwise));
        assert!(solves_edited("trap", "trap", Direction::Anticlockwise));
    }

    #[test]
    fn a_damaged_file_is_solved_again_and_replaced() {
        let (folder, trap) = (tempfile::tempdir().unwrap(), trap());
        for length in [0, file::length(&trap), file::length(&trap) + 1] {
            fs::write(folder.path().join(file::name(&trap)), vec![0; length]).unwrap();
            assert!(solves(folder.path(), &trap));
            assert!(!solves(folder.path(), &trap));
        }
    }

    #[test]
    fn only_this_solution_s_drafts_are_removed() {
        let (folder, trap) = (tempfile::tempdir().unwrap(), trap());
        let drafts = [file::name(&trap), "morra-0.solution".to_owned()]
            .map(|name| folder.path().join(name + "x1y2z3.unfinished"));
        for draft in &drafts {
            fs::write(draft, "MORRA").unwrap();
        }
        assert!(solves(folder.path(), &trap));
        assert_eq!(drafts.map(|draft| draft.exists()), [false, true]);
    }

    #[test]
    fn of_engines_that_start_together_only_one_solves() {
        let (folder, trap) = (tempfile::tempdir().unwrap(), trap());
        let solved = thread::scope(|scope| {
            let engines = [(); 4].map(|()| scope.spawn(|| solves(folder.path(), &trap)));
            engines.map(|engine| usize::from(engine.join().unwrap()))
        });
        assert_eq!(solved.iter().sum::<usize>(), 1);
    }

    #[test]
    fn a_folder_that_cannot_be_made_only_costs_time() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert!(solves(file.path(), &trap()));
    }

    #[test]
    fn a_stopped_solve_is_neither_held_nor_stored() {
        let (folder, (game, bytes)) = (tempfile::tempdir().unwrap(), stored_solution());
        let path = folder.path().join(file::name(&game));
        let cache = SolutionCache::new(Some(folder.path().to_owned()));
        let stop = AtomicBool::new(false);
        let stopped = cache.get_with(&game, &stop, |_| stop.store(true, Ordering::Relaxed));
        assert!(stopped.unwrap().was_stopped());
        assert!(cache.held(&game).is_none() && !path.exists());

        let complete = cache.clone().get(&game).unwrap();
        assert!(Arc::ptr_eq(&complete, &cache.held(&game).unwrap()));
        assert!(fs::read(path).unwrap() == bytes);
        assert!(cache.held(&trap()).is_none());

        let other_engine = SolutionCache::new(Some(folder.path().to_owned()));
        let stored = other_engine.get_with(&game, &stop, |_| {}).unwrap();
        assert!(stored.is_certified());
    }

    #[test]
    fn waiting_for_the_lock_is_reported_and_can_be_stopped() {
        let (folder, (game, _)) = (tempfile::tempdir().unwrap(), stored_solution());
        let path = folder.path().join(file::name(&game));
        let lock = File::create(path.with_extension("lock")).unwrap();
        lock.lock().unwrap();
        let cache = SolutionCache::new(Some(folder.path().to_owned()));
        let (stop, mut statuses) = (AtomicBool::new(false), Vec::new());
        let stopped = cache.get_with(&game, &stop, |status| {
            statuses.push(status);
            stop.store(true, Ordering::Relaxed);
        });
        assert!(stopped.unwrap().was_stopped() && !path.exists());
        assert_eq!(statuses, [SolveStatus::WaitingForLock]);

        let mut lock = Some(lock);
        let solved = cache.get_with(&game, &AtomicBool::new(false), |_| drop(lock.take()));
        assert!(solved.unwrap().is_certified() && path.exists());
    }
}
